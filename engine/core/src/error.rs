//! Why an input was refused.

use std::fmt;

use crate::Illegal;

/// What is wrong with a file or message, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Flaw {
    /// A path such as `routes[3].houses`; empty for the whole.
    pub place: String,
    /// What is wrong there.
    pub cause: String,
}

impl Flaw {
    pub(crate) fn new(place: &str, cause: impl Into<String>) -> Self {
        Self { place: place.to_owned(), cause: cause.into() }
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.place.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.place, self.cause)
    }
}

/// Any refusal of the engine. It prints as words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// There is no such edition, board, seat, deal or combination of them.
    Setup(String),
    /// A board file is faulty.
    Board(Flaw),
    /// A record is malformed.
    Record(Flaw),
    /// A `State` message describes no position of the game.
    State(Flaw),
    /// A text names no action of the board.
    Notation(String),
    /// The rules forbid the action now.
    Illegal {
        /// The reason, as data.
        why: Illegal,
        /// Who tried what, and the reason in words.
        message: String,
    },
    /// A well-formed record does not follow the rules.
    Diverged {
        /// How many of its actions do.
        at: usize,
        /// What goes wrong there.
        message: String,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Board(flaw) => write!(f, "the board is faulty: {flaw}"),
            Error::Record(flaw) => write!(f, "the record is faulty: {flaw}"),
            Error::State(flaw) => write!(f, "the state is not a position of this game: {flaw}"),
            Error::Setup(message)
            | Error::Notation(message)
            | Error::Illegal { message, .. }
            | Error::Diverged { message, .. } => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}
