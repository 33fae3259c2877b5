//! The native game loop, for `hansa.referee`.

use std::os::fd::{IntoRawFd, RawFd};
use std::path::PathBuf;
use std::time::Duration;

use hansa_core::messages::Limits;
use hansa_core::Seat;
use hansa_referee::{bench, json, Fault, Referee, SeatTerms, Stop};
use prost::Message;
use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;

use crate::game::Game;

pyo3::import_exception!(hansa.referee.faults, BotFault);
pyo3::import_exception!(hansa.referee.events, Disconnected);
pyo3::import_exception!(hansa.referee.events, Oversized);
pyo3::import_exception!(hansa.referee.events, Timeout);

fn raised(fault: Fault) -> PyErr {
    match fault {
        Fault::Disconnected => Disconnected::new_err(()),
        Fault::Illegal(detail) => BotFault::new_err(("illegal", detail)),
        Fault::Protocol(detail) => BotFault::new_err(("protocol", detail)),
        Fault::Oversized(bytes) => Oversized::new_err((bytes,)),
        Fault::Timeout { used, move_time, bank } => Timeout::new_err((used, move_time, bank)),
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds.clamp(0.0, 3600.0))
}

#[pyclass(module = "hansa._engine")]
pub struct Connection(hansa_referee::Connection);

#[pymethods]
impl Connection {
    #[staticmethod]
    fn unix(path: PathBuf, token: String) -> PyResult<Self> {
        Ok(Connection(hansa_referee::Connection::unix(&path, token)?))
    }

    #[staticmethod]
    fn tcp(host: &str, port: u16, token: String) -> PyResult<Self> {
        Ok(Connection(hansa_referee::Connection::tcp(host, port, token)?))
    }

    #[staticmethod]
    fn pipes() -> PyResult<(Self, RawFd, RawFd)> {
        let (connection, stdin, stdout) = hansa_referee::Connection::pipes()?;
        Ok((Connection(connection), stdin.into_raw_fd(), stdout.into_raw_fd()))
    }

    #[getter]
    fn said_hello(&self) -> bool {
        self.0.said_hello()
    }

    #[getter]
    fn is_flushed(&self) -> bool {
        self.0.is_flushed()
    }

    #[getter]
    fn is_confirmed(&self) -> bool {
        self.0.is_confirmed()
    }

    #[getter]
    fn is_open(&self) -> bool {
        self.0.fault().is_none()
    }

    fn check(&self) -> PyResult<()> {
        self.0.fault().map_or(Ok(()), |fault| Err(raised(fault.clone())))
    }

    fn set_processes(&mut self, pids: Vec<i32>, groups: Vec<i32>) {
        (self.0.pids, self.0.groups) = (pids, groups);
    }

    fn set_log(&mut self, log: Option<RawFd>) {
        self.0.log = log;
    }

    fn pause(&mut self) {
        self.0.pause();
    }

    fn resume(&mut self) {
        self.0.resume();
    }

    #[getter]
    fn has_run(&self) -> bool {
        self.0.has_run()
    }

    fn clear_has_run(&mut self) {
        self.0.clear_has_run();
    }

    fn cpu_time(&self) -> Option<f64> {
        self.0.cpu_time()
    }

    fn send(&mut self, message: &[u8]) {
        self.0.send(message);
    }

    fn end(&mut self, reason: Option<&str>) {
        self.0.end(reason);
    }

    fn close(&mut self) {
        self.0.close();
    }

    fn bare_round_trips(&mut self, request: &[u8], seconds: f64) -> PyResult<f64> {
        bench::bare_round_trips(&mut self.0, request, duration(seconds))
            .map_err(|error| PyOSError::new_err(error.to_string()))
    }
}

#[pyclass(module = "hansa._engine")]
pub struct GameLoop(hansa_referee::GameLoop);

#[derive(FromPyObject)]
struct Terms {
    move_time: f64,
    bank: f64,
    memory_mib: u32,
    cores: u32,
    seed: u32,
    has_clock: bool,
    engine_revision: u32,
}

#[pymethods]
impl GameLoop {
    #[new]
    fn new(game: &Game, played: Vec<(u32, u32)>, seats: Vec<Terms>) -> Self {
        let terms = |terms: Terms| {
            let Terms { move_time, bank, memory_mib, cores, seed, has_clock, engine_revision } =
                terms;
            let limits = Limits { move_time, bank, memory_mib, cores };
            SeatTerms { limits, seed, has_clock, engine_revision }
        };
        let seats = seats.into_iter().map(terms).collect();
        GameLoop(hansa_referee::GameLoop::new(Referee::new(game.0.clone(), played, seats)))
    }

    #[getter]
    fn game(&self) -> Game {
        Game(self.0.referee().game().clone())
    }

    #[getter]
    fn asked(&self) -> usize {
        self.0.asked().index()
    }

    #[getter]
    fn moves(&self) -> Vec<[usize; 3]> {
        let moves = self.0.referee().moves().iter();
        moves.map(|each| [each.seat.index(), each.at, (each.seconds * 1e6) as usize]).collect()
    }

    #[getter]
    fn notes(&self) -> Vec<(usize, usize, &str)> {
        let notes = self.0.referee().notes().iter();
        notes.map(|note| (note.seat.index(), note.at, &*note.text)).collect()
    }

    fn charged(&self, seat: usize) -> f64 {
        let moves = self.0.referee().moves().iter();
        moves.filter(|each| each.seat.index() == seat).map(|each| each.seconds).sum()
    }

    fn send_start(&self, seat: usize, bot: &mut Connection) {
        bot.0.send_start(self.0.referee(), self.seat(seat));
    }

    fn send_end(&self, seat: usize, bot: &mut Connection) {
        if let Some(message) = self.0.referee().game_end(self.seat(seat)) {
            bot.0.send(&message);
        }
    }

    fn run(&mut self, mut bots: Vec<PyRefMut<'_, Connection>>, seconds: f64) -> PyResult<&str> {
        match self.0.run(&mut native(&mut bots), duration(seconds))? {
            Stop::Over => Ok("over"),
            Stop::Poll => Ok("poll"),
            Stop::Inspect => Ok("inspect"),
            Stop::Fault(fault) => Err(raised(fault)),
        }
    }

    fn excuse(&mut self, seconds: f64) {
        self.0.excuse(seconds);
    }

    fn forfeit(&mut self, seat: usize) -> usize {
        self.0.forfeit(self.seat(seat));
        self.0.referee().game().decisions()
    }

    fn cpu_time_of_move(&self, bot: &Connection) -> Option<f64> {
        self.0.cpu_time_of_move(&bot.0)
    }
}

impl GameLoop {
    fn seat(&self, index: usize) -> Seat {
        self.0.referee().game().rules().seat(index).expect("the driver counts the seats")
    }
}

fn native<'a>(bots: &'a mut [PyRefMut<'_, Connection>]) -> Vec<&'a mut hansa_referee::Connection> {
    bots.iter_mut().map(|bot| &mut bot.0).collect()
}

#[pyfunction]
fn wait_for_bots(mut bots: Vec<PyRefMut<'_, Connection>>, seconds: f64) -> PyResult<bool> {
    Ok(hansa_referee::wait(&mut native(&mut bots), duration(seconds))?)
}

#[pyfunction]
fn message_to_line(message: &[u8]) -> PyResult<Vec<u8>> {
    let mut line = Vec::new();
    json::write_line(message, &mut line)
        .ok_or_else(|| PyValueError::new_err("these bytes are not a RefereeMessage"))?;
    Ok(line)
}

#[pyfunction]
fn line_to_message(line: &[u8]) -> PyResult<Option<Vec<u8>>> {
    let message = json::read_line(line).map_err(PyValueError::new_err)?;
    Ok(message.map(|message| message.encode_to_vec()))
}

#[pyfunction]
fn bench_bot(socket: PathBuf, token: String) -> PyResult<()> {
    bench::trivial_bot(&socket, token).map_err(|error| PyOSError::new_err(error.to_string()))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("MAX_MESSAGE_BYTES", hansa_referee::MAX_MESSAGE_BYTES)?;
    module.add("MAX_LINE_BYTES", json::MAX_LINE_BYTES)?;
    module.add_class::<Connection>()?;
    module.add_class::<GameLoop>()?;
    module.add_function(wrap_pyfunction!(wait_for_bots, module)?)?;
    module.add_function(wrap_pyfunction!(message_to_line, module)?)?;
    module.add_function(wrap_pyfunction!(line_to_message, module)?)?;
    module.add_function(wrap_pyfunction!(bench_bot, module)?)
}
