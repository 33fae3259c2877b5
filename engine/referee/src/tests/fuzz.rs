//! Seeded mutation fuzzing of all that reads a bot's bytes. `HANSA_FUZZ_SECONDS=120` runs longer.

use std::io::Write;
use std::time::{Duration, Instant};

use hansa_core::Rng;

use super::*;
use crate::json::{read_line, write_line};
use crate::{reply, wait, Fault};

const SPLICES: &[&[u8]] = &[
    b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01",
    b"\x00\x00\x00\x00",
    b"\x0b\x0b\x0b",
    b"1e999",
    b"-0",
    b"null",
    b"[[[[",
    b"\\ud800",
    "\u{feff}é\u{1b}".as_bytes(),
];

/// Mutations of `samples`: flipped, cut, repeated and spliced bytes.
fn mutations(samples: Vec<Vec<u8>>, count: usize) -> impl Iterator<Item = Vec<u8>> {
    let seconds = std::env::var("HANSA_FUZZ_SECONDS").map_or(0, |text| text.parse().unwrap());
    let (start, mut rng) = (Instant::now(), Rng::new(1));
    let mut below = move |limit: usize| rng.below(limit);
    let cases = (0..).take_while(move |&case| case < count || start.elapsed().as_secs() < seconds);
    cases.map(move |_| {
        let mut bytes = samples[below(samples.len())].clone();
        for _ in 0..below(4) {
            let at = below(bytes.len() + 1);
            let end = (at + below(12)).min(bytes.len());
            let replacement = match below(5) {
                0 => Vec::new(),
                1 => bytes[at..end].repeat(2 + below(200)),
                2 => SPLICES[below(SPLICES.len())].to_vec(),
                3 => bytes[at..end].iter().map(|byte| byte ^ (below(8) == 0) as u8).collect(),
                _ => (at..end).map(|_| below(256) as u8).collect(),
            };
            bytes.splice(at..end, replacement);
        }
        bytes
    })
}

#[test]
fn any_bytes_are_a_reply_that_is_played_or_a_fault() {
    let noted = Reply { number: 1, actions: vec![136, 137, 0], note: "é".repeat(300) };
    let samples = [reply(1, &[0]), BotMessage { kind: Some(Kind::Reply(noted)) }];
    let (mut played, mut faults) = (0, 0);
    for bytes in mutations(samples.map(|message| message.encode_to_vec()).into(), 5000) {
        let mut referee = referee(3, 1.0, 0.0);
        let seat = referee.next_request().unwrap().seat;
        match reply::decode(&bytes).and_then(|answer| referee.submit(seat, &answer, 0.0)) {
            Ok(()) => played += usize::from(referee.game().decisions() > 0),
            Err(Fault::Protocol(detail) | Fault::Illegal(detail)) if detail.len() < 500 => {
                faults += 1
            }
            Err(other) => panic!("{other:?} for {bytes:?}"),
        }
        assert!(referee.notes().iter().all(|note| note.text.chars().count() <= 200));
    }
    assert!(played > 500 && faults > 500, "{played} played, {faults} faults");
}

#[test]
fn any_line_is_a_reply_or_a_short_explanation() {
    let samples = [
        &br#"{"reply":{"number":1,"actions":[136,137.0,"0"],"note":"a \"plan\""}}"#[..],
        br#"{"hello":{"protocol":1}}"#,
    ];
    let (mut replies, mut refusals) = (0, 0);
    for line in mutations(samples.map(<[u8]>::to_vec).into(), 20_000) {
        match read_line(&line) {
            Ok(message) => replies += usize::from(message.is_some()),
            Err(detail) => {
                assert!(detail.chars().count() < 450, "{detail}");
                refusals += 1;
            }
        }
    }
    assert!(replies > 2000 && refusals > 2000, "{replies} replies, {refusals} refusals");
}

#[test]
fn any_bytes_from_a_referee_give_valid_json_or_nothing() {
    let request = referee(3, 1.0, 0.0).next_request().unwrap().message;
    let mut written = 0;
    for bytes in mutations(vec![request], 1000) {
        let mut lines = Vec::new();
        if write_line(&bytes, &mut lines).is_some() {
            for line in lines.split_inclusive(|&byte| byte == b'\n') {
                serde_json::from_slice::<serde_json::Value>(line).unwrap();
                written += 1;
            }
        }
    }
    assert!(written > 200);
}

#[test]
fn any_bytes_on_a_socket_end_in_a_fault_or_in_no_hello() {
    let ping = http2_frame(PING, 0, 0, &[1; 8]);
    let sample = [opening(), ping, data_frame(&reply(1, &[0]))].concat();
    let (mut admitted, mut refused) = (0, 0);
    for bytes in mutations(vec![sample], 1000) {
        let (mut connection, mut bot) = dialled();
        bot.set_nonblocking(true).unwrap();
        for part in bytes.chunks(bytes.len() / 3 + 1) {
            bot.write_all(part).ok();
            serve(&mut connection, 3);
        }
        drop(bot);
        serve(&mut connection, 100);

        assert!(!connection.said_hello() || connection.fault().is_some(), "{bytes:?}");
        *if connection.said_hello() { &mut admitted } else { &mut refused } += 1;
    }
    assert!(admitted > 100 && refused > 100, "{admitted} admitted, {refused} refused");
}

fn serve(connection: &mut Connection, steps: usize) {
    for _ in 0..steps {
        wait(&mut [connection], Duration::ZERO).unwrap();
    }
}
