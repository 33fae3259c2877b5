//! A gRPC server for one seat, with the one method `hansa.v1.Referee/Play`.

use std::future::Future;
use std::io::{self, ErrorKind};
use std::net::TcpListener;
use std::os::fd::AsRawFd;
use std::os::unix::net::UnixListener;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use bytes::{Buf, Bytes, BytesMut};
use h2::server::{self, SendResponse};
use h2::{RecvStream, SendStream};
use hansa_core::messages::BotMessage;
use http::{HeaderMap, HeaderValue, Response};

use super::socket::Socket;
use super::{Inbox, Offers, Transport};
use crate::reply::{self, Status, MAX_MESSAGE_BYTES};
use crate::sys::{self, Interest};
use crate::Fault;

pub const METHOD: &str = "/hansa.v1.Referee/Play";
const CONFIRM_HEADER: &str = "hansa-confirm";
pub const KEEP_SETUP_HEADER: &str = "hansa-keep-setup";
const PREFIX_BYTES: usize = 5;
const MAX_PEERS: usize = 8;
const MAX_STREAMS: u32 = 8;
const MAX_HEADER_BYTES: u32 = 16 * 1024;
/// Clients refuse larger metadata.
const MAX_REASON_BYTES: usize = 2000;

pub enum Listener {
    /// Only one bot can reach it, so a bad hello is that bot's fault.
    Private(UnixListener),
    /// Anyone may dial it, so a bad hello is refused and is nobody's fault.
    Public(TcpListener),
}

pub struct Server {
    listener: Listener,
    token: String,
    /// Oldest first.
    peers: Vec<Peer>,
}

/// One HTTP/2 connection.
struct Peer {
    socket: Socket,
    http2: Http2,
    /// Streams whose first message is still to come.
    callers: Vec<Caller>,
    /// The stream that was admitted. At most one peer has it.
    bot: Option<BotStream>,
}

enum Http2 {
    Handshake(Box<server::Handshake<Socket>>),
    Open(Box<server::Connection<Socket, Bytes>>),
    Closed,
}

struct Caller {
    reader: Reader,
    respond: SendResponse<Bytes>,
    offers: Offers,
}

struct BotStream {
    reader: Reader,
    writer: SendStream<Bytes>,
    /// `h2` drops its clone of this once it has written it.
    last_sent: Option<Bytes>,
}

/// Splits a stream into gRPC's length-prefixed messages.
pub struct Reader {
    stream: RecvStream,
    buffer: BytesMut,
}

impl Server {
    pub fn new(listener: Listener, token: String) -> io::Result<Server> {
        match &listener {
            Listener::Private(listener) => listener.set_nonblocking(true)?,
            Listener::Public(listener) => listener.set_nonblocking(true)?,
        }
        Ok(Server { listener, token, peers: Vec::new() })
    }

    fn accept(&mut self) -> io::Result<()> {
        let accepted = match &self.listener {
            Listener::Private(listener) => listener.accept().and_then(|(s, _)| Socket::new(s)),
            Listener::Public(listener) => listener.accept().and_then(|(stream, _)| {
                stream.set_nodelay(true).ok(); // it fails only if the peer has already left
                Socket::new(stream)
            }),
        };
        let socket = match accepted {
            Err(e) if matches!(e.kind(), ErrorKind::WouldBlock | ErrorKind::ConnectionAborted) => {
                return Ok(())
            }
            other => other?,
        };
        if self.peers.len() == MAX_PEERS {
            self.peers.remove(usize::from(self.peers[0].bot.is_some()));
        }
        let handshake = server::Builder::new()
            .max_concurrent_streams(MAX_STREAMS)
            .max_header_list_size(MAX_HEADER_BYTES)
            .handshake(socket.clone());
        let http2 = Http2::Handshake(Box::new(handshake));
        self.peers.push(Peer { socket, http2, callers: Vec::new(), bot: None });
        Ok(())
    }

    fn with_bot(&mut self, write: impl FnOnce(&mut BotStream)) {
        if let Some(peer) = self.peers.iter_mut().find(|peer| peer.bot.is_some()) {
            peer.bot.as_mut().map(write);
            peer.drive();
            peer.socket.flush();
        }
    }
}

impl Transport for Server {
    fn send(&mut self, message: &[u8], inbox: &mut Inbox) {
        self.with_bot(|bot| {
            let framed = frame(message);
            bot.last_sent = Some(framed.clone());
            if bot.writer.send_data(framed, false).is_err() {
                inbox.fail(Fault::Disconnected);
            }
        });
    }

    fn is_flushed(&self) -> bool {
        self.peers.iter().all(|peer| {
            let last_sent = peer.bot.as_ref().and_then(|bot| bot.last_sent.as_ref());
            last_sent.is_none_or(|last| last.is_unique() && peer.socket.is_flushed())
        })
    }

    fn end(&mut self, reason: Option<&str>) {
        let trailers =
            reason.map_or(trailers(Status::Ok, ""), |why| trailers(Status::Aborted, why));
        self.with_bot(|bot| drop(bot.writer.send_trailers(trailers)));
    }

    fn interests(&self, interests: &mut Vec<Interest>) {
        let listener = match &self.listener {
            Listener::Private(listener) => listener.as_raw_fd(),
            Listener::Public(listener) => listener.as_raw_fd(),
        };
        interests.push(sys::interest(listener, true, false));
        interests.extend(self.peers.iter().map(|peer| peer.socket.interest()));
    }

    fn step(&mut self, interests: &[Interest], inbox: &mut Inbox) -> io::Result<()> {
        let is_public = matches!(self.listener, Listener::Public(_));
        for (peer, interest) in self.peers.iter_mut().zip(&interests[1..]) {
            if interest.revents == 0 {
                continue;
            }
            peer.socket.polled(interest);
            peer.drive();
            if let Some(fault) = peer.admit(&self.token, inbox).filter(|_| !is_public) {
                inbox.fail(fault);
            }
            peer.read_from_bot(inbox);
            // A bot that has answered is about to be paused, so its acknowledgements can wait.
            if inbox.answer.is_none() || is_public {
                peer.drive();
                peer.socket.flush();
            }
            if matches!(peer.http2, Http2::Closed) && peer.bot.is_some() {
                inbox.fail(Fault::Disconnected);
            }
        }
        self.peers.retain(|peer| !matches!(peer.http2, Http2::Closed));
        if interests[0].revents != 0 {
            self.accept()?;
        }
        Ok(())
    }
}

impl Peer {
    /// Lets `h2` read and write, and takes the streams that it has opened.
    fn drive(&mut self) {
        let mut context = Context::from_waker(Waker::noop());
        loop {
            match &mut self.http2 {
                Http2::Handshake(handshake) => match Pin::new(handshake).poll(&mut context) {
                    Poll::Ready(Ok(open)) => self.http2 = Http2::Open(Box::new(open)),
                    Poll::Ready(Err(_)) => self.http2 = Http2::Closed,
                    Poll::Pending => return,
                },
                Http2::Open(open) => match open.poll_accept(&mut context) {
                    Poll::Ready(Some(Ok((request, respond)))) if request.uri().path() == METHOD => {
                        let offers = Offers {
                            confirms: request.headers().contains_key(CONFIRM_HEADER),
                            keeps_setup: request.headers().contains_key(KEEP_SETUP_HEADER),
                        };
                        let reader = Reader::new(request.into_body());
                        self.callers.push(Caller { reader, respond, offers });
                    }
                    Poll::Ready(Some(Ok((_, respond)))) => {
                        refuse(respond, Status::Unimplemented, &format!("Call {METHOD}."));
                    }
                    Poll::Ready(_) => self.http2 = Http2::Closed,
                    Poll::Pending => return,
                },
                Http2::Closed => return,
            }
        }
    }

    /// Admits or refuses each stream whose first message has come. Gives the first refusal.
    fn admit(&mut self, token: &str, inbox: &mut Inbox) -> Option<Fault> {
        let mut first_refusal = None;
        for Caller { mut reader, mut respond, offers } in std::mem::take(&mut self.callers) {
            let refusal = match reader.next_message() {
                Ok(None) => {
                    self.callers.push(Caller { reader, respond, offers });
                    continue;
                }
                Err(Fault::Disconnected) => continue,
                Err(fault) => Some((Status::InvalidArgument, fault)),
                Ok(Some(first)) => {
                    let second = "It opened a second stream for one seat.";
                    let is_taken = inbox.said_hello || inbox.fault.is_some();
                    reply::refusal(&first, token)
                        .or_else(|| is_taken.then(|| (Status::AlreadyExists, second.into())))
                        .map(|(status, detail)| (status, Fault::Protocol(detail)))
                }
            };
            if let Some((status, fault)) = refusal {
                let detail =
                    if let Fault::Protocol(detail) = &fault { detail } else { "Too large." };
                refuse(respond, status, detail);
                first_refusal.get_or_insert(fault);
            } else if let Ok(writer) = respond.send_response(response(HeaderMap::new()), false) {
                self.bot = Some(BotStream { reader, writer, last_sent: None });
                (inbox.said_hello, inbox.offers) = (true, offers);
            }
        }
        first_refusal
    }

    fn read_from_bot(&mut self, inbox: &mut Inbox) {
        let Some(BotStream { reader, .. }) = &mut self.bot else { return };
        while inbox.fault.is_none() {
            match reader.next_message() {
                Ok(Some(message)) => inbox.receive(message),
                Ok(None) => return,
                Err(fault) => inbox.fail(fault),
            }
        }
        reader.discard();
    }
}

impl Reader {
    pub fn new(stream: RecvStream) -> Reader {
        Reader { stream, buffer: BytesMut::new() }
    }

    fn next_message(&mut self) -> Result<Option<BotMessage>, Fault> {
        self.next(MAX_MESSAGE_BYTES)?.map(|bytes| reply::decode(&bytes)).transpose()
    }

    /// The next whole message, if it has come. One over `limit` is refused by its prefix alone.
    pub fn next(&mut self, limit: usize) -> Result<Option<BytesMut>, Fault> {
        loop {
            if let Some(message) = unframe(&mut self.buffer, limit)? {
                return Ok(Some(message));
            }
            match self.stream.poll_data(&mut Context::from_waker(Waker::noop())) {
                Poll::Ready(Some(Ok(data))) => {
                    self.stream.flow_control().release_capacity(data.len()).ok();
                    self.buffer.extend_from_slice(&data);
                }
                Poll::Ready(_) => return Err(Fault::Disconnected),
                Poll::Pending => return Ok(None),
            }
        }
    }

    /// Empty frames escape flow control, so they would pile up in a stream that nobody reads.
    fn discard(&mut self) {
        let mut context = Context::from_waker(Waker::noop());
        while let Poll::Ready(Some(Ok(_))) = self.stream.poll_data(&mut context) {}
    }
}

pub fn frame(message: &[u8]) -> Bytes {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat().into()
}

/// Takes the first message off `buffer`, if all of it is there.
pub fn unframe(buffer: &mut BytesMut, limit: usize) -> Result<Option<BytesMut>, Fault> {
    let Some(&[compressed, a, b, c, d]) = buffer.first_chunk() else { return Ok(None) };
    let length = u32::from_be_bytes([a, b, c, d]) as usize;
    if compressed != 0 {
        return Err(Fault::Protocol("It sent a compressed message. Turn compression off.".into()));
    }
    if length > limit {
        return Err(Fault::Oversized(length));
    }
    Ok((buffer.len() - PREFIX_BYTES >= length).then(|| {
        buffer.advance(PREFIX_BYTES);
        buffer.split_to(length)
    }))
}

fn refuse(mut respond: SendResponse<Bytes>, status: Status, reason: &str) {
    respond.send_response(response(trailers(status, reason)), true).ok();
}

fn response(mut headers: HeaderMap) -> Response<()> {
    headers.insert("content-type", HeaderValue::from_static("application/grpc"));
    let mut response = Response::new(());
    *response.headers_mut() = headers;
    response
}

fn trailers(status: Status, reason: &str) -> HeaderMap {
    let percent_encoded = |byte: u8| match byte {
        b' '..=b'~' if byte != b'%' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    let reason: String = reason.bytes().take(MAX_REASON_BYTES).map(percent_encoded).collect();
    let mut trailers = HeaderMap::new();
    trailers.insert("grpc-status", (status as u16).into());
    if let Ok(reason) = HeaderValue::try_from(reason.trim()) {
        trailers.insert("grpc-message", reason);
    }
    trailers
}
