//! The protobuf messages of the bot protocol, as bytes.

mod packed;
mod read;
mod saved;
mod setup;
mod write;

use prost::Message;

use crate::{messages, Board, Edition, Error, Flaw, Game, Rng, Rules, State, Word, RULES_REVISION};

/// Many times the size of any real `State`.
const MAX_STATE_BYTES: usize = 64 * 1024;

/// A value's number in its protobuf enum. Those have the same order, after "unspecified".
fn number<W: Word + PartialEq>(word: W) -> i32 {
    W::ALL.iter().take_while(|&&other| other != word).count() as i32 + 1
}

fn numbers<W: Word + PartialEq>(words: impl IntoIterator<Item = W>) -> Vec<i32> {
    words.into_iter().map(number).collect()
}

impl Rules {
    /// The `hansa.v1.Setup` message: the board and the table of actions.
    pub fn to_wire(&self) -> Vec<u8> {
        let head = messages::Setup {
            edition: self.edition().to_string(),
            rules: self.revision(),
            seats: self.seat_count() as u32,
            ..Default::default()
        };
        // Protobuf merges concatenated messages, so the large part is encoded once for each board.
        let board = self.board();
        let body = board.message.get_or_init(|| setup::body(board).encode_to_vec());
        [&head.encode_to_vec()[..], body].concat()
    }

    /// The rules of a `hansa.v1.Setup` message. An unknown revision is read as the current one.
    pub fn from_wire(setup: &[u8]) -> Result<Rules, Error> {
        let setup = messages::Setup::decode(setup)
            .map_err(|error| Error::Setup(format!("these bytes are not a Setup: {error}")))?;
        let board = Board::from_json(&setup.board.unwrap_or_default().source)?;
        let revision = Some(setup.rules).filter(|at| (1..=RULES_REVISION).contains(at));
        let (edition, seats) = (Edition::named(&setup.edition)?, setup.seats as usize);
        Rules::at_revision(revision.unwrap_or(RULES_REVISION), edition, Some(board), seats)
    }
}

impl State {
    /// The `hansa.v1.State` message. It holds nothing that S8 hides.
    pub fn to_wire(&self, rules: &Rules) -> Vec<u8> {
        write::state(self, rules).encode_to_vec()
    }

    /// The position of a `hansa.v1.State` message, with the hidden markers shuffled by `rng`.
    ///
    /// The message is checked in full: play can continue from any state that this returns.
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
        let played =
            played.iter().map(|&(seat, action)| messages::Played { seat, action }).collect();
        let mut request = Vec::with_capacity(2048);
        messages::Request { number, ..Default::default() }.encode_raw(&mut request);
        packed::push_field(
            2,
            &packed::state(write::state(self.state(), self.rules())),
            &mut request,
        );
        messages::Request { played, ..Default::default() }.encode_raw(&mut request);
        packed::push_field(4, &packed::ids(&self.legal()), &mut request);
        messages::Request { time_left, bank_left, ..Default::default() }.encode_raw(&mut request);
        let mut message = Vec::with_capacity(request.len() + 4);
        packed::push_field(2, &request, &mut message);
        message
    }
}
