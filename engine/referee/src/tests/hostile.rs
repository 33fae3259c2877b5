//! Bots that flood, trickle or never read, over real sockets and pipes. Each loses only its own game.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Duration;

use super::*;
use crate::{bench, wait, Fault, GameLoop, Stop};

/// The fault of a bot in the first seat. The other seats are never asked.
fn first_fault(mut bot: Connection, move_time: f64) -> Fault {
    let mut game = GameLoop::new(referee(3, move_time, 0.0));
    bot.send_start(game.referee(), game.asked());
    let [mut second, mut third] = <[Connection; 2]>::default();
    loop {
        match game.run(&mut [&mut bot, &mut second, &mut third], Duration::from_millis(20)).unwrap()
        {
            Stop::Fault(fault) => return fault,
            Stop::Over => panic!("it finished the game"),
            Stop::Poll | Stop::Inspect => {}
        }
    }
}

/// Writes `start`, and then `repeated` until the referee hangs up.
fn flood(mut to: impl Write + Send + 'static, start: Vec<u8>, repeated: Vec<u8>, pause: Duration) {
    thread::spawn(move || {
        let mut result = to.write_all(&start);
        while result.is_ok() {
            thread::sleep(pause);
            result = to.write_all(&repeated);
        }
    });
}

fn over_grpc(start: &[u8], repeated: Vec<u8>, pause: Duration, move_time: f64) -> Fault {
    let (mut connection, mut bot) = dialled();
    // A flood that came with the hello could close the connection first, and no game would start.
    bot.write_all(&opening()).unwrap();
    while !connection.said_hello() {
        wait(&mut [&mut connection], Duration::from_millis(1)).unwrap();
    }
    flood(bot, start.to_vec(), repeated, pause);
    first_fault(connection, move_time)
}

fn over_pipes(repeated: &[u8], pause: Duration, move_time: f64) -> Fault {
    let (mut connection, mut stdin, stdout) = Connection::pipes().unwrap();
    stdin.read_exact(&mut [0; br#"{"hello":{"protocol":1}}"#.len() + 1]).unwrap();
    flood(stdout, Vec::new(), repeated.to_vec(), pause);
    while !connection.said_hello() && connection.fault().is_none() {
        wait(&mut [&mut connection], Duration::from_millis(1)).unwrap();
    }
    first_fault(connection, move_time)
}

const SLOWLY: Duration = Duration::from_millis(5);
const AT_ONCE: Duration = Duration::ZERO;

#[test]
fn a_huge_message_is_refused_by_its_prefix() {
    let prefix = http2_frame(DATA, 0, 1, &[0, 0xff, 0xff, 0xff, 0xff]);

    let fault = over_grpc(&prefix, http2_frame(DATA, 0, 1, &[0]), SLOWLY, 60.0);

    assert_eq!(fault, Fault::Oversized(u32::MAX as usize));
}

#[test]
fn a_trickled_message_or_line_runs_out_of_time() {
    let prefix = http2_frame(DATA, 0, 1, &[0, 0, 0, 0xff, 0xff]);

    let message = over_grpc(&prefix, http2_frame(DATA, 0, 1, &[0]), SLOWLY, 0.1);
    let line = over_pipes(b"{", SLOWLY, 0.1);

    assert!(matches!((message, line), (Fault::Timeout { .. }, Fault::Timeout { .. })));
}

#[test]
fn a_flood_that_holds_no_message_does_not_stop_the_clock() {
    let frames = [
        http2_frame(PING, 0, 0, &[0; 8]),
        http2_frame(SETTINGS, 0, 0, &[]),
        http2_frame(DATA, 0, 1, &[]),
        http2_frame(0xee, 0, 0, &[0; 100]),
    ];
    for frame in frames {
        let fault = over_grpc(&[], frame.repeat(1000), AT_ONCE, 0.1);
        assert!(matches!(fault, Fault::Timeout { .. } | Fault::Disconnected), "{fault:?}");
    }
    for line in ["\n", "{\"hello\":{}}\n"] {
        let fault = over_pipes(line.repeat(1000).as_bytes(), AT_ONCE, 0.1);
        assert!(matches!(fault, Fault::Timeout { .. }), "{fault:?}");
    }
}

#[test]
fn an_endless_line_is_cut_off() {
    let fault = over_pipes(&[b'['; 4096], AT_ONCE, 60.0);

    assert!(matches!(fault, Fault::Protocol(detail) if detail.len() < 500));
}

#[test]
fn a_bot_that_never_reads_its_replies_to_pings_is_no_longer_read() {
    let (mut connection, mut bot) = dialled();
    bot.write_all(&opening()).unwrap();
    bot.set_nonblocking(true).unwrap();
    let pings = http2_frame(PING, 0, 0, &[0; 8]).repeat(100);

    let mut taken = 0;
    for _ in 0..5000 {
        taken += bot.write(&pings).unwrap_or(0);
        wait(&mut [&mut connection], Duration::ZERO).unwrap();
    }

    assert!(connection.said_hello() && taken < 2 << 20, "{taken} bytes were taken");
}

#[test]
fn idle_connections_do_not_keep_the_bots_out() {
    let mut connections = Vec::new();
    let mut idle = Vec::new();
    let bots: Vec<_> = (0..3)
        .map(|_| {
            let path = socket_path();
            connections.push(Connection::unix(&path, TOKEN.into()).unwrap());
            idle.extend((0..20).map(|_| UnixStream::connect(&path).unwrap()));
            thread::spawn(move || {
                bench::trivial_bot(&path, TOKEN.into()).unwrap();
                std::fs::remove_file(path).unwrap();
            })
        })
        .collect();
    let mut connections: Vec<_> = connections.iter_mut().collect();
    while !connections.iter().all(|bot| bot.said_hello()) {
        wait(&mut connections, Duration::from_secs(1)).unwrap();
    }

    let mut game = GameLoop::new(referee(3, 60.0, 0.0));
    loop {
        match game.run(&mut connections, Duration::from_secs(1)).unwrap() {
            Stop::Over => break,
            stop => assert!(!matches!(stop, Stop::Fault(_)), "{stop:?}"),
        }
    }

    assert_eq!(game.referee().moves().len(), 600);
    connections.iter_mut().for_each(|bot| bot.end(None));
    bots.into_iter().for_each(|bot| bot.join().unwrap());
}
