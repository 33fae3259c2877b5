//! For `hansa bench`: a trivial native bot, and a bare stream to compare the referee with.

use std::error::Error;
use std::future::Future;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::pin::{pin, Pin};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use hansa_core::messages::{bot_message::Kind, BotMessage, Hello, Reply};
use prost::Message;

use crate::reply::PROTOCOL;
use crate::transport::grpc::{frame, Reader, KEEP_SETUP_HEADER, METHOD};
use crate::transport::socket::Socket;
use crate::{sys, wait, Connection};

const WINDOW_BYTES: u32 = 1 << 20;

/// The fields of a `RefereeMessage` that the trivial bot needs. Decoding skips the others.
#[derive(Message)]
struct Incoming {
    #[prost(message, optional, tag = "2")]
    request: Option<Decision>,
}

#[derive(Message)]
struct Decision {
    #[prost(uint32, tag = "1")]
    number: u32,
    #[prost(uint32, repeated, tag = "4")]
    legal: Vec<u32>,
}

/// Plays the first legal action, over gRPC on a Unix socket, until the referee ends the stream.
pub fn trivial_bot(path: &Path, token: String) -> Result<(), Box<dyn Error + Send + Sync>> {
    let socket = Socket::new(UnixStream::connect(path)?)?;
    let mut context = Context::from_waker(Waker::noop());
    let handshake = h2::client::Builder::new()
        .initial_window_size(WINDOW_BYTES)
        .initial_connection_window_size(WINDOW_BYTES)
        .handshake(socket.clone());
    let Poll::Ready(opened) = pin!(handshake).poll(&mut context) else {
        return Err("the handshake only writes, so it cannot wait".into());
    };
    let (mut client, mut http2) = opened?;
    let call = http::Request::post(format!("http://localhost{METHOD}"));
    let call = call.header(KEEP_SETUP_HEADER, "1").body(())?;
    let (mut response, mut writer) = client.send_request(call, false)?;
    let mut send = |kind| writer.send_data(frame(&BotMessage { kind }.encode_to_vec()), false);
    send(Some(Kind::Hello(Hello { protocol: PROTOCOL, token })))?;

    let mut reader = None;
    while Pin::new(&mut http2).poll(&mut context).is_pending() {
        socket.flush();
        let mut interest = [socket.interest()];
        sys::poll(&mut interest, Duration::MAX)?;
        socket.polled(&interest[0]);
        if Pin::new(&mut http2).poll(&mut context).is_ready() {
            break;
        }
        if reader.is_none() {
            if let Poll::Ready(response) = Pin::new(&mut response).poll(&mut context) {
                reader = Some(Reader::new(response?.into_body()));
            }
        }
        while let Some(next) = reader.as_mut().and_then(|r| r.next(usize::MAX).transpose()) {
            let Ok(message) = next else { return Ok(()) };
            if let Some(Decision { number, mut legal }) = Incoming::decode(message)?.request {
                legal.truncate(1);
                send(Some(Kind::Reply(Reply { number, actions: legal, note: String::new() })))?;
            }
        }
    }
    Ok(())
}

/// Round trips a second with one fixed request: no game and no clock, but the bot is paused at each.
pub fn bare_round_trips(
    bot: &mut Connection,
    request: &[u8],
    duration: Duration,
) -> Result<f64, Box<dyn Error + Send + Sync>> {
    let (start, mut count) = (Instant::now(), 0);
    while start.elapsed() < duration {
        bot.ask(request);
        bot.resume();
        while !bot.has_outcome() {
            wait(&mut [bot], Duration::MAX)?;
        }
        bot.pause();
        bot.take_outcome().transpose().map_err(|fault| format!("the bot failed: {fault:?}"))?;
        count += 1;
    }
    Ok(f64::from(count) / start.elapsed().as_secs_f64())
}
