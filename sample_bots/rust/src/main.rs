//! Connects to the referee and passes each request to the strategy in `strategy.rs`.

mod strategy;

/// The protocol's messages, generated from its `.proto` files.
#[allow(dead_code, clippy::all)]
mod messages {
    include!("hansa.v1.rs");
}

use std::error::Error;
use std::process::ExitCode;

use hansa_core::{Rng, Rules, State};
use prost::Message;
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Endpoint;
use tonic::{Code, Streaming};

use messages::{bot_message, referee_message, BotMessage, Hello, RefereeMessage, Reply};
use strategy::Strategy;

type Fallible<T> = Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let (Ok(address), Ok(token)) = (std::env::var("HANSA_ADDRESS"), std::env::var("HANSA_TOKEN"))
    else {
        eprintln!(
            "Set HANSA_ADDRESS and HANSA_TOKEN as `hansa play external greedy greedy` prints them."
        );
        return ExitCode::FAILURE;
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    if let Err(error) = runtime.expect("a runtime starts").block_on(play(&address, token)) {
        eprintln!("Cannot play at {address}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

/// Answers requests, game after game, until the referee ends the stream.
async fn play(address: &str, token: String) -> Fallible<()> {
    let (sender, outbox) = mpsc::unbounded_channel();
    // If a send fails, the next read gives the reason.
    let send = |kind| sender.send(BotMessage { kind: Some(kind) }).ok();
    send(bot_message::Kind::Hello(Hello { protocol: 1, token }));
    let mut inbox = dial(address, outbox).await?;

    let mut last_setup = None;
    let mut game: Option<(Rules, Rng, Strategy)> = None;
    loop {
        let message = match inbox.message().await {
            Ok(Some(message)) => message,
            Ok(None) => return Ok(()),
            Err(status) if game.is_some() && referee_left(status.code()) => return Ok(()),
            Err(status) => return Err(status.message().into()),
        };
        match message.kind {
            Some(referee_message::Kind::GameStart(mut start)) => {
                let rules = match &start.setup {
                    Some(setup) => Rules::from_wire(&setup.encode_to_vec())?,
                    None => game.ok_or("the first game has no setup")?.0,
                };
                start.setup = start.setup.or(last_setup);
                let shuffler = Rng::new(!u64::from(start.seed));
                game = Some((rules.clone(), shuffler, Strategy::new(rules, &start)));
                last_setup = start.setup;
            }
            Some(referee_message::Kind::Request(mut request)) => {
                let (rules, shuffler, strategy) = game.as_mut().ok_or("no game has started")?;
                let public = request.state.get_or_insert_default().encode_to_vec();
                let state = State::from_wire(rules, &public, shuffler)?;
                let actions = vec![strategy.choose(&state, &request).0.into()];
                let reply = Reply { number: request.number, actions, note: String::new() };
                send(bot_message::Kind::Reply(reply));
            }
            _ => {}
        }
    }
}

async fn dial(
    address: &str,
    outbox: mpsc::UnboundedReceiver<BotMessage>,
) -> Fallible<Streaming<RefereeMessage>> {
    let scheme = if address.starts_with("unix:") { "" } else { "http://" };
    let channel = Endpoint::from_shared(format!("{scheme}{address}"))?.connect().await?;
    let mut client = tonic::client::Grpc::new(channel);
    client.ready().await?;
    let mut messages = tonic::Request::new(UnboundedReceiverStream::new(outbox));
    // With this, the large setup is sent again only if it changes.
    messages.metadata_mut().insert("hansa-keep-setup", "1".parse()?);
    let method = "/hansa.v1.Referee/Play".try_into()?;
    let call = client.streaming(messages, method, tonic_prost::ProstCodec::default());
    Ok(call.await.map_err(|status| status.message().to_owned())?.into_inner())
}

fn referee_left(code: Code) -> bool {
    matches!(code, Code::Unavailable | Code::Cancelled | Code::Unknown)
}
