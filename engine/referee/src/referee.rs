//! One game as a state machine with no I/O: next request, submit a reply and its time, forfeit.

use hansa_core::messages::{self, referee_message::Kind, BotMessage};
use hansa_core::{ActionId, Game, Illegal, Rules, Score, Seat};
use prost::Message;

use crate::clock::Clock;
use crate::{reply, Fault};

const MAX_NOTE_CHARACTERS: usize = 200;

/// What one seat is told at the start, and is then held to.
#[derive(Clone, Debug)]
pub struct SeatTerms {
    /// Its own limits, with any time factor applied.
    pub limits: messages::Limits,
    /// For the bot's own random choices.
    pub seed: u32,
    /// False for a seat that may take as long as it likes.
    pub has_clock: bool,
    /// The newest revision of the rules that the bot's own engine can load.
    pub engine_revision: u32,
}

/// A decision that a bot has to make.
#[derive(Debug)]
pub struct Request {
    /// Whose it is.
    pub seat: Seat,
    /// The `RefereeMessage` to send.
    pub message: Vec<u8>,
    /// The seconds that the reply may take.
    pub allowed: f64,
    /// Whether it is the first request of a move.
    pub starts_move: bool,
}

/// A move in which a bot was asked.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TimedMove {
    /// Whose it was.
    pub seat: Seat,
    /// The number of actions before it.
    pub at: usize,
    /// What the seat was charged.
    pub seconds: f64,
}

/// What a bot said about a reply.
#[derive(Clone, Debug, PartialEq)]
pub struct Note {
    /// Whose it was.
    pub seat: Seat,
    /// The number of actions before that reply.
    pub at: usize,
    /// Cut to 200 characters.
    pub text: String,
}

struct SeatState {
    terms: SeatTerms,
    clock: Clock,
    requests: u32,
    /// How many of the game's actions it has been told.
    told: usize,
    /// Its current move, as an index of `Referee::moves`.
    current_move: usize,
}

/// Asks for decisions, judges the replies, and plays for seats that have forfeited.
pub struct Referee {
    game: Game,
    seats: Vec<SeatState>,
    /// The seat and id of every action so far.
    played: Vec<(u32, u32)>,
    moves: Vec<TimedMove>,
    notes: Vec<Note>,
}

impl Referee {
    /// Takes over `game`, to which the actions `played` have led. `terms` has an entry for each seat.
    pub fn new(game: Game, played: Vec<(u32, u32)>, terms: Vec<SeatTerms>) -> Referee {
        let seat = |terms: SeatTerms| {
            let clock = Clock::new(terms.limits.move_time, terms.limits.bank, terms.has_clock);
            SeatState { terms, clock, requests: 0, told: 0, current_move: 0 }
        };
        let seats = terms.into_iter().map(seat).collect();
        Referee { game, seats, played, moves: Vec::new(), notes: Vec::new() }
    }

    /// The game so far.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The moves so far, in the order in which they began.
    pub fn moves(&self) -> &[TimedMove] {
        &self.moves
    }

    /// The notes so far.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The closest rules that a seat's own engine can load.
    pub(crate) fn rules_shown_to(&self, seat: Seat) -> Rules {
        self.game.for_engine(self.seats[seat.index()].terms.engine_revision).rules().clone()
    }

    /// The `RefereeMessage` that opens the game for a seat, with the `Setup` of `rules` if given.
    pub(crate) fn game_start(&self, seat: Seat, rules: Option<&Rules>) -> Vec<u8> {
        let terms = &self.seats[seat.index()].terms;
        let (seat, limits, seed) = (seat.index() as u32, Some(terms.limits), terms.seed);
        let rest = messages::GameStart { setup: None, seat, limits, seed }.encode_to_vec();
        // The setup is large and already encoded. It is field 1, as `game_start` is.
        let setup = rules.map(Rules::to_wire).unwrap_or_default();
        let setup_key = rules.map(|_| first_field_of(setup.len())).unwrap_or_default();
        let start_key = first_field_of(setup_key.len() + setup.len() + rest.len());
        [start_key, setup_key, setup, rest].concat()
    }

    /// Plays forced and forfeited decisions, up to one that a bot has to make. `None` at the end.
    pub fn next_request(&mut self) -> Option<Request> {
        let seat = loop {
            let seat = self.game.state().to_act()?;
            match self.automatic_action(seat) {
                Some(id) => self.apply(seat, id.0.into()).expect("a listed action is accepted"),
                None => break seat,
            }
        };
        let state = &mut self.seats[seat.index()];
        let starts_move = state.clock.turn_to(self.game.move_number());
        if starts_move {
            state.current_move = self.moves.len();
            self.moves.push(TimedMove { seat, at: self.played.len(), seconds: 0.0 });
        }
        state.requests += 1;
        let news = &self.played[std::mem::replace(&mut state.told, self.played.len())..];
        let (clock, shown) = (&state.clock, self.game.for_engine(state.terms.engine_revision));
        let message = shown.request_wire(state.requests, news, clock.time_left(), clock.bank());
        Some(Request { seat, message, allowed: clock.allowed(), starts_move })
    }

    /// Plays the answer to the last request, which took `seconds`. After a fault, call `forfeit`.
    pub fn submit(&mut self, seat: Seat, answer: &BotMessage, seconds: f64) -> Result<(), Fault> {
        self.charge(seat, seconds);
        let state = &self.seats[seat.index()];
        if state.clock.bank() < 0.0 {
            return Err(self.timeout(seat));
        }
        let reply = reply::reply_to(state.requests, answer)?;
        if !reply.note.is_empty() {
            let text = reply.note.chars().take(MAX_NOTE_CHARACTERS).collect();
            self.notes.push(Note { seat, at: self.played.len(), text });
        }
        let move_number = self.game.move_number();
        for &action in &reply.actions {
            self.apply(seat, action)?;
            if self.game.state().to_act() != Some(seat) || self.game.move_number() != move_number {
                break;
            }
        }
        Ok(())
    }

    /// Charges a seat for its last request. `submit` does this for one that was answered.
    pub fn charge(&mut self, seat: Seat, seconds: f64) {
        let state = &mut self.seats[seat.index()];
        state.clock.used += seconds;
        self.moves[state.current_move].seconds = state.clock.used;
    }

    /// The fault of a seat that has run out of time.
    pub fn timeout(&self, seat: Seat) -> Fault {
        self.seats[seat.index()].clock.timeout()
    }

    /// Ranks a seat last, and plays for it from now on.
    pub fn forfeit(&mut self, seat: Seat) {
        self.game.forfeit(seat);
    }

    /// The `RefereeMessage` that closes the game for a seat. `None` until the game is over.
    pub fn game_end(&self, seat: Seat) -> Option<Vec<u8>> {
        let outcome = self.game.outcome()?;
        let result = messages::Result {
            scores: outcome.scores.iter().map(score_message).collect(),
            ranks: outcome.ranks.iter().map(|&rank| rank.into()).collect(),
            ending: outcome.ending_names().into_iter().map(Into::into).collect(),
        };
        let news = self.played[self.seats[seat.index()].told..].iter();
        let played = news.map(|&(seat, action)| messages::Played { seat, action }).collect();
        let kind = Some(Kind::GameEnd(messages::GameEnd { result: Some(result), played }));
        Some(messages::RefereeMessage { kind }.encode_to_vec())
    }

    fn automatic_action(&self, seat: Seat) -> Option<ActionId> {
        if self.game.has_forfeited(seat) {
            return self.game.stand_in();
        }
        let legal = self.game.legal();
        let mut ids = legal.iter();
        ids.next().filter(|_| ids.next().is_none())
    }

    fn apply(&mut self, seat: Seat, action: u32) -> Result<(), Fault> {
        let board = self.game.rules().board();
        let known =
            u16::try_from(action).ok().filter(|&id| usize::from(id) < board.actions().size());
        match known {
            Some(id) => self.game.apply(ActionId(id)).map_err(|error| error.to_string()),
            None => {
                Err(format!("{action} is not an action. {}", Illegal::NoSuchAction.explain(board)))
            }
        }
        .map_err(|reason| Fault::Illegal(format!("It sent the id {action}: {reason}")))?;
        self.played.push((seat.index() as u32, action));
        Ok(())
    }
}

/// What goes before an encoded message of `length` bytes, to make it field 1 of another.
fn first_field_of(length: usize) -> Vec<u8> {
    let mut key = vec![1 << 3 | 2];
    prost::encode_length_delimiter(length, &mut key).expect("a Vec grows");
    key
}

fn score_message(score: &Score) -> messages::Score {
    let [play, abilities, markers, table, cities, network, regions, total] =
        score.named().map(|(_, points)| points.into());
    messages::Score { play, abilities, markers, table, cities, network, regions, total }
}
