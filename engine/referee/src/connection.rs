//! One bot, as the game loop sees it: a transport, and the processes to pause.

use std::io::{self, PipeReader, PipeWriter};
use std::net::TcpListener;
use std::os::fd::RawFd;
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::time::Duration;

use hansa_core::messages::BotMessage;
use hansa_core::{Rules, Seat};

use crate::transport::grpc::{Listener, Server};
use crate::transport::lines::Pipes;
use crate::transport::{Inbox, Transport};
use crate::{sys, Fault, Referee};

/// The referee's end of one bot's connection. It lasts as long as the bot's process.
#[derive(Default)]
pub struct Connection {
    /// `None` once it is closed.
    transport: Option<Box<dyn Transport>>,
    inbox: Inbox,
    /// The bot's processes, for its CPU time.
    pub pids: Vec<i32>,
    /// Their process groups. With none, the bot is never paused.
    pub groups: Vec<i32>,
    /// The pipe with the bot's log. A wait ends when it has something to read.
    pub log: Option<RawFd>,
    /// The rules of the last `Setup` that it was sent, if it keeps that.
    kept_rules: Option<Rules>,
    has_run: bool,
    is_paused: bool,
}

impl Connection {
    /// Serves gRPC on a Unix socket, for a bot that the referee starts.
    ///
    /// The file's name must end in `@localhost`. gRPC's C core sends the percent-encoded path as
    /// the request's authority, which HTTP allows only before an `@`.
    pub fn unix(path: &Path, token: String) -> io::Result<Connection> {
        Server::new(Listener::Private(UnixListener::bind(path)?), token).map(Connection::new)
    }

    /// Serves gRPC on a TCP port, for a bot that its author starts.
    pub fn tcp(host: &str, port: u16, token: String) -> io::Result<Connection> {
        Server::new(Listener::Public(TcpListener::bind((host, port))?), token).map(Connection::new)
    }

    /// Speaks JSON lines. Also gives the program's standard input and output.
    pub fn pipes() -> io::Result<(Connection, PipeReader, PipeWriter)> {
        Pipes::new().map(|(pipes, stdin, stdout)| (Connection::new(pipes), stdin, stdout))
    }

    fn new(transport: impl Transport + 'static) -> Connection {
        Connection { transport: Some(Box::new(transport)), has_run: true, ..Default::default() }
    }

    /// Whether the bot has said hello.
    pub fn said_hello(&self) -> bool {
        self.inbox.said_hello
    }

    /// The first thing that went wrong on this connection.
    pub fn fault(&self) -> Option<&Fault> {
        self.inbox.fault.as_ref()
    }

    /// Sends a `RefereeMessage` that needs no answer. `wait` writes what does not fit at once.
    pub fn send(&mut self, message: &[u8]) {
        self.inbox.unconfirmed += u32::from(self.inbox.offers.confirms);
        self.write(message);
    }

    /// Sends a seat's `GameStart`, without the large `Setup` if the bot still has the same one.
    pub fn send_start(&mut self, referee: &Referee, seat: Seat) {
        let rules = referee.rules_shown_to(seat);
        let is_kept = self.kept_rules.as_ref().is_some_and(|kept| is_same(kept, &rules));
        self.send(&referee.game_start(seat, (!is_kept).then_some(&rules)));
        self.kept_rules = self.inbox.offers.keeps_setup.then_some(rules);
    }

    /// False while a bot that confirms such messages has yet to deal with one.
    pub fn is_confirmed(&self) -> bool {
        self.inbox.unconfirmed == 0
    }

    fn write(&mut self, message: &[u8]) {
        if let (Some(transport), None) = (&mut self.transport, &self.inbox.fault) {
            transport.send(message, &mut self.inbox);
        }
    }

    /// Whether all that was sent has been written.
    pub fn is_flushed(&self) -> bool {
        self.transport.as_ref().is_none_or(|transport| transport.is_flushed())
    }

    /// Ends the bot's input, with the reason if it has forfeited. Nothing more is read from it.
    pub fn end(&mut self, reason: Option<&str>) {
        self.inbox.fail(Fault::Disconnected);
        if let Some(transport) = &mut self.transport {
            transport.end(reason);
        }
    }

    /// Frees its descriptors, and forgets the bot's processes.
    pub fn close(&mut self) {
        *self = Connection::default();
        self.inbox.fail(Fault::Disconnected);
    }

    /// Stops the bot's processes.
    pub fn pause(&mut self) {
        self.is_paused = !self.groups.is_empty();
        self.groups.iter().for_each(|&group| sys::signal_group(group, sys::SIGSTOP));
    }

    /// Lets them run, if they were paused.
    pub fn resume(&mut self) {
        self.has_run = true;
        if std::mem::take(&mut self.is_paused) {
            self.groups.iter().for_each(|&group| sys::signal_group(group, sys::SIGCONT));
        }
    }

    /// Whether the bot has been allowed to run since `clear_has_run`.
    pub fn has_run(&self) -> bool {
        self.has_run
    }

    /// Forgets that the bot has run, if it is paused now.
    pub fn clear_has_run(&mut self) {
        self.has_run = !self.is_paused;
    }

    /// The seconds that the bot's live processes have computed, where the system tells that.
    pub fn cpu_time(&self) -> Option<f64> {
        self.pids.iter().filter_map(|&pid| sys::cpu_time(pid)).reduce(|a, b| a + b)
    }

    pub(crate) fn can_be_paused(&self) -> bool {
        !self.is_paused && !self.groups.is_empty()
    }

    pub(crate) fn ask(&mut self, request: &[u8]) {
        self.inbox.asked = true;
        self.write(request);
    }

    pub(crate) fn has_outcome(&self) -> bool {
        self.inbox.answer.is_some() || self.inbox.fault.is_some()
    }

    /// The answer to the last request, or the fault that came in its place.
    pub(crate) fn take_outcome(&mut self) -> Option<Result<BotMessage, Fault>> {
        self.inbox.answer.take().map(Ok).or_else(|| self.inbox.fault.clone().map(Err))
    }
}

fn is_same(one: &Rules, other: &Rules) -> bool {
    let terms = |rules: &Rules| (rules.edition(), rules.revision(), rules.seat_count());
    terms(one) == terms(other) && one.board().hash() == other.board().hash()
}

/// Waits until a bot that is not paused can be read or written, and does so. True if a log is ready.
pub fn wait(bots: &mut [&mut Connection], timeout: Duration) -> io::Result<bool> {
    wait_for_some(bots, timeout, |_, bot| !bot.is_paused)
}

/// The same, for the bots that `is_served` picks by their index.
pub(crate) fn wait_for_some(
    bots: &mut [&mut Connection],
    timeout: Duration,
    is_served: impl Fn(usize, &Connection) -> bool,
) -> io::Result<bool> {
    let mut interests = Vec::with_capacity(8);
    let mut ends = Vec::with_capacity(bots.len());
    for (index, bot) in bots.iter().enumerate().filter(|(index, bot)| is_served(*index, bot)) {
        interests.push(sys::interest(bot.log.unwrap_or(-1), true, false));
        bot.transport.iter().for_each(|transport| transport.interests(&mut interests));
        ends.push((index, interests.len()));
    }
    sys::poll(&mut interests, timeout)?;
    let (mut start, mut log_is_ready) = (0, false);
    for (index, end) in ends {
        let bot = &mut *bots[index];
        log_is_ready |= interests[start].revents != 0;
        if let Some(transport) = &mut bot.transport {
            transport.step(&interests[start + 1..end], &mut bot.inbox)?;
        }
        start = end;
    }
    Ok(log_is_ready)
}
