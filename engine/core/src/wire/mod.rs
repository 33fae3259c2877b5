//! The protobuf messages of the bot protocol, as bytes.

mod messages;
mod read;
mod setup;
mod write;

use prost::Message;

use crate::{
    ActionId, Board, Deal, Edition, Error, Flaw, Game, Markers, Rng, Rules, State, Word,
    RULES_REVISION,
};

/// Many times the size of any real `State`.
const MAX_STATE_BYTES: usize = 64 * 1024;

/// A value's number in its protobuf enum. Those have the same order, after "unspecified".
fn number<W: Word + PartialEq>(word: W) -> u32 {
    W::ALL.iter().take_while(|&&other| other != word).count() as u32 + 1
}

fn numbers<W: Word + PartialEq>(words: impl IntoIterator<Item = W>) -> Vec<u32> {
    words.into_iter().map(number).collect()
}

impl Rules {
    /// The `hansa.v1.Setup` message: the board and the table of actions.
    pub fn to_wire(&self) -> Vec<u8> {
        let head = messages::SetupHead {
            edition: self.edition().to_string(),
            rules: RULES_REVISION,
            seats: self.seat_count() as u32,
            board: None,
        };
        let board = self.board();
        let body = board.message.get_or_init(|| setup::body(board).encode_to_vec());
        [&head.encode_to_vec()[..], body].concat()
    }

    /// The rules of a `hansa.v1.Setup` message.
    pub fn from_wire(setup: &[u8]) -> Result<Rules, Error> {
        let head = messages::SetupHead::decode(setup)
            .map_err(|error| Error::Setup(format!("these bytes are not a Setup: {error}")))?;
        let board = Board::from_json(&head.board.unwrap_or_default().source)?;
        Rules::new(Edition::named(&head.edition)?, Some(board), head.seats as usize)
    }
}

impl State {
    /// The `hansa.v1.State` message. It holds nothing that S8 hides.
    pub fn to_wire(&self, rules: &Rules) -> Vec<u8> {
        write::state(self, rules).encode_to_vec()
    }

    /// The position of a `hansa.v1.State` message, with the hidden markers shuffled by `rng`.
    ///
    /// The message is checked in full: play can go on from any state that this returns.
    pub fn from_wire(rules: &Rules, state: &[u8], rng: &mut Rng) -> Result<State, Error> {
        let flaw = |cause| Error::State(Flaw::new("", cause));
        if state.len() > MAX_STATE_BYTES {
            return Err(flaw(format!("it is larger than {MAX_STATE_BYTES} bytes")));
        }
        let message = messages::State::decode(state).map_err(|error| flaw(error.to_string()))?;
        let mut state = read::state(&message, rules).map_err(Error::State)?;
        state.resample(rng);
        Ok(state)
    }
}

impl Game {
    /// A game at the position of a request, with the hidden markers shuffled by `seed`.
    pub fn from_wire(rules: Rules, state: &[u8], seed: u64) -> Result<Game, Error> {
        let state = State::from_wire(&rules, state, &mut Rng::new(seed))?;
        Ok(Game::at(rules, state))
    }

    /// A `hansa.v1.RefereeMessage` with the request for the seat to act.
    /// `played` holds pairs of a seat and an action id; times are in seconds.
    pub fn request_wire(
        &self,
        number: u32,
        played: &[(u32, u32)],
        time_left: f64,
        bank_left: f64,
    ) -> Vec<u8> {
        let legal = self.legal();
        let mut ids = Vec::with_capacity(legal.len());
        legal.iter().for_each(|id| ids.push(id.0.into()));
        let request = messages::Request {
            number,
            state: Some(write::state(self.state(), self.rules())),
            played: played
                .iter()
                .map(|&(seat, action)| messages::Played { seat, action })
                .collect(),
            legal: ids,
            time_left,
            bank_left,
        };
        messages::RefereeMessage { request: Some(request) }.encode_to_vec()
    }

    /// The whole game, hidden markers included, for another process of the same release.
    pub fn to_bytes(&self) -> Vec<u8> {
        let (rules, board) = (self.rules(), self.rules().board());
        let mut saved = messages::SavedGame {
            edition: rules.edition().to_string(),
            seats: rules.seat_count() as u32,
            actions: self.history().iter().map(|id| id.0.into()).collect(),
            forfeited: rules.seats().map(|seat| self.has_forfeited(seat)).collect(),
            ..Default::default()
        };
        if board.is_built_in() {
            saved.built_in_board = board.id().to_owned();
        } else {
            saved.board_source = board.json().to_owned();
        }
        if let Some(deal) = self.deal() {
            saved.taverns = numbers(deal.taverns().iter().copied());
            saved.hidden = numbers(deal.bag().iter().copied());
        } else {
            saved.position = Some(write::state(self.state(), rules));
            saved.hidden = numbers(self.state().hidden_order().iter().copied());
        }
        saved.encode_to_vec()
    }

    /// The game that [`to_bytes`](Self::to_bytes) saved.
    pub fn from_bytes(bytes: &[u8]) -> Result<Game, Error> {
        let damaged = |cause: &dyn ToString| {
            Error::Setup(format!("these bytes are not a saved game: {}", cause.to_string()))
        };
        let saved = messages::SavedGame::decode(bytes).map_err(|error| damaged(&error))?;
        let board = match &*saved.built_in_board {
            "" => Board::from_json(&saved.board_source)?,
            id => Board::built_in(id)?,
        };
        let rules = Rules::new(Edition::named(&saved.edition)?, Some(board), saved.seats as usize)?;
        let markers = |numbers: &[u32]| read::words(numbers, "markers").map_err(|f| damaged(&f));
        let hidden = markers(&saved.hidden)?;
        let mut ids = saved.actions.iter().map(|&id| ActionId(id.try_into().unwrap_or(u16::MAX)));
        let mut game;
        if let Some(position) = &saved.position {
            let mut state = read::state(position, &rules).map_err(Error::State)?;
            if Markers::of(&hidden) != Some(state.hidden_markers()) {
                return Err(damaged(&"its hidden markers do not fit its position"));
            }
            state.set_hidden_order(&hidden);
            game = Game::at(rules.clone(), state);
            ids.for_each(|id| game.history.push(id));
        } else {
            let deal = Deal::new(rules.edition(), &markers(&saved.taverns)?, &hidden)?;
            game = Game::with_deal(rules.clone(), &deal);
            ids.try_for_each(|id| game.apply(id))?;
        }
        let forfeited = rules.seats().zip(&saved.forfeited).filter(|(_, &out)| out);
        forfeited.for_each(|(seat, _)| game.forfeit(seat));
        Ok(game)
    }
}
