//! `ctl watch`: follows a world's socket, and comes back when the connection drops.

use std::io::Write;
use std::time::Duration;

use anyhow::{Result, bail};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};

use super::client::CONNECTING;
use super::screen::Screen;
use super::viewport::Viewport;
use super::{Client, WorldArg};
use crate::cli::io::process::Signals;
use crate::cli::io::terminal::unless_cut_off;
use crate::limits::LIMITS;
use crate::printable::printable;
use crate::stream::Mirror;

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

const RETRY: Duration = Duration::from_secs(1);
/// Close codes from here on say that coming back is of no use.
const FINAL_CODES: u16 = 4000;

// The arguments of `ctl watch`.
#[derive(clap::Args)]
#[group(id = "watch")]
pub struct Args {
    #[command(flatten)]
    world: WorldArg,
    /// Stop after this many frames [default: at Ctrl+C]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    frames: Option<u64>,
    /// With --json: the cells to follow [default: 0,0,256,256]
    #[arg(long, value_name = "X,Y,WIDTH,HEIGHT", value_delimiter = ',', allow_hyphen_values = true, requires = "json")]
    view: Vec<i64>,
}

/// A running `ctl watch`, which outlasts its connections.
struct Watch<'a> {
    client: &'a Client,
    url: String,
    /// The screen, or `None` if frames are printed as JSON.
    screen: Option<Screen>,
    frames_left: u64,
}

impl Args {
    pub fn run(&self, client: &Client, as_json: bool) -> Result<()> {
        let view = Vec::from_iter(self.view.iter().map(i64::to_string)).join(",");
        let query = match (as_json, view.is_empty()) {
            (false, _) => String::new(),
            (true, true) => "?format=json".to_owned(),
            (true, false) => format!("?format=json&view={view}"),
        };
        let url = client.base.replacen("http", "ws", 1) + &self.world.route("/live") + &query;
        let screen = (!as_json).then(|| Screen::new(&self.world.world, self.frames.is_none()));
        let mut watch = Watch { client, url, screen, frames_left: self.frames.unwrap_or(u64::MAX) };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let watched = runtime.block_on(async {
            let mut signals = Signals::listen()?;
            tokio::select! {
                watched = watch.run() => watched,
                () = signals.next() => Ok(()),
            }
        });
        watched.or_else(|error| Ok(unless_cut_off(Err(error.downcast()?))?))
    }
}

impl Watch<'_> {
    async fn run(&mut self) -> Result<()> {
        // A server that was never there is a mistake. One that goes away may be restarting.
        let mut socket = self.connect().await?.map_err(|why| self.client.unreachable(why))?;
        loop {
            self.follow(&mut socket).await?;
            if self.frames_left == 0 {
                let _ = socket.close(None).await;
                return Ok(());
            }
            eprintln!("\nThe connection was lost. Reconnecting...");
            socket = loop {
                sleep(RETRY).await;
                if let Ok(socket) = self.connect().await? {
                    break socket;
                }
            };
        }
    }

    /// Opens the socket. The inner error is one that trying again may mend.
    async fn connect(&self) -> Result<Result<Socket, String>> {
        let mut request = self.url.as_str().into_client_request()?;
        if let Some(key) = self.client.authorization() {
            request.headers_mut().insert("authorization", key.try_into()?);
        }
        let most = Some(LIMITS.file_bytes);
        let any_size = WebSocketConfig::default().max_frame_size(most).max_message_size(most);
        Ok(match timeout(CONNECTING, connect_async_with_config(request, Some(any_size), true)).await {
            Ok(Ok((socket, _))) => Ok(socket),
            Ok(Err(Error::Http(answer))) => {
                let refusal = self.client.refusal(answer.status().as_u16(), answer.body().as_deref().unwrap_or(&[]));
                if !answer.status().is_server_error() {
                    bail!(refusal);
                }
                Err(refusal.to_string())
            }
            Ok(Err(why)) => Err(why.to_string()),
            Err(_) => Err("no answer".to_owned()),
        })
    }

    /// Shows frames until enough were shown, or the connection is lost.
    async fn follow(&mut self, socket: &mut Socket) -> Result<()> {
        let (mut mirror, mut heading, mut asked) = (Mirror::default(), Value::Null, None::<Viewport>);
        // The server pings, so silence means that it is gone.
        while self.frames_left > 0
            && let Ok(Some(Ok(message))) = timeout(LIMITS.silent_socket, socket.next()).await
        {
            match (message, &mut self.screen) {
                (Message::Close(Some(close)), _) if u16::from(close.code) >= FINAL_CODES => {
                    bail!(printable(&close.reason))
                }
                (Message::Text(frame), None) => {
                    writeln!(std::io::stdout(), "{}", printable(&frame))?;
                    self.frames_left -= 1;
                }
                (Message::Text(text), Some(_)) => {
                    heading = serde_json::from_str(&text)
                        .ok()
                        .filter(|news: &Value| news["type"] == "world")
                        .unwrap_or(heading);
                }
                (Message::Binary(frame), Some(screen)) => {
                    mirror.receive(&frame)?;
                    if let Some(viewport) = asked.filter(|viewport| mirror.holds(viewport.view().tiles())) {
                        screen.draw(&heading, &mirror, viewport)?;
                        self.frames_left -= 1;
                    }
                    let wanted = Viewport::choose(&heading, &mirror.status, asked);
                    // Asking for a view brings a frame, even from a paused world.
                    if asked.replace(wanted) != Some(wanted) {
                        let _ = socket.send(Message::text(json!({"view": wanted.view()}).to_string())).await;
                    }
                    let _ = socket.send(Message::text(json!({"ack": u32::MAX}).to_string())).await;
                }
                _ => {}
            }
        }
        Ok(())
    }
}
