//! The two ways to reach a bot: gRPC on a socket, and JSON lines on a pair of pipes.
//!
//! Neither ever blocks, and each reads a bounded amount in one step. The caller polls their
//! descriptors, so it can check a deadline between any two steps.

pub mod grpc;
pub mod lines;
pub mod socket;

use std::io;

use hansa_core::messages::{bot_message::Kind, BotMessage, Reply};

use crate::sys::Interest;
use crate::Fault;

/// What a bot has opted in to, with the metadata of its call.
#[derive(Clone, Copy, Default)]
pub struct Offers {
    /// It answers `GameStart` and `GameEnd`, each with an empty reply.
    pub confirms: bool,
    /// It keeps a `Setup` until it is sent another.
    pub keeps_setup: bool,
}

/// What has come from a bot.
#[derive(Default)]
pub struct Inbox {
    pub said_hello: bool,
    pub offers: Offers,
    /// How many confirmations are still to come.
    pub unconfirmed: u32,
    /// Whether a request is waiting for its answer.
    pub asked: bool,
    pub answer: Option<BotMessage>,
    /// Its first fault. An answer that came before it still counts.
    pub fault: Option<Fault>,
}

impl Inbox {
    pub fn receive(&mut self, message: BotMessage) {
        if self.unconfirmed > 0 && message.kind == Some(Kind::Reply(Reply::default())) {
            self.unconfirmed -= 1;
        } else if std::mem::take(&mut self.asked) && self.fault.is_none() {
            self.answer = Some(message);
        } else {
            let detail = "It sent a message unasked. Send one Reply for each Request.";
            self.fail(Fault::Protocol(detail.into()));
        }
    }

    pub fn fail(&mut self, fault: Fault) {
        self.fault.get_or_insert(fault);
    }
}

/// Carries messages to and from one bot.
pub trait Transport: Send + Sync {
    /// Queues an encoded `RefereeMessage`, and writes as much of it as the bot will take.
    fn send(&mut self, message: &[u8], inbox: &mut Inbox);

    /// Whether all that was sent has been written.
    fn is_flushed(&self) -> bool;

    /// Ends the bot's input, with the reason if it has forfeited.
    fn end(&mut self, reason: Option<&str>);

    /// Adds what it is waiting for.
    fn interests(&self, interests: &mut Vec<Interest>);

    /// Reads and writes what it can, given its polled `interests`. An error is the machine's.
    fn step(&mut self, interests: &[Interest], inbox: &mut Inbox) -> io::Result<()>;
}
