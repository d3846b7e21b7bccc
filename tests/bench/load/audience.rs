//! Viewers that speak the page's binary form, all on one thread.
//!
//! Some keep every message, to be decoded afterwards: doing it meanwhile would take the server's core.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use biotope::internal::sim::Position;
use biotope::internal::stream::Mirror;
use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio::runtime::Runtime;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use crate::common::server::{PATIENCE, Server, VIEWER};
use crate::common::viewer::Picture;

/// As the page does, with frames as small as these.
const FRAMES_PER_ACK: u32 = 16;
const RECORDING: usize = 50;
/// A frame's status follows its version, epoch and length.
const STATUS_START: usize = 9;

#[derive(Default)]
pub struct Log {
    /// When each tick was first seen.
    pub arrivals: Vec<(u64, Instant)>,
    /// Empty for most viewers.
    pub recorded: Vec<Message>,
}

enum Order {
    /// Answered at the first frame.
    Connect(oneshot::Sender<()>),
    Stall(Duration),
    LeaveAt(u64),
}

pub struct Audience {
    runtime: Runtime,
    viewers: Vec<(mpsc::UnboundedSender<Order>, JoinHandle<Log>)>,
}

pub fn one_thread() -> Runtime {
    tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap()
}

/// The default buffer is 128 KiB, and is cleared before each read.
pub fn small_buffers() -> Option<WebSocketConfig> {
    Some(WebSocketConfig::default().read_buffer_size(4096).write_buffer_size(0))
}

impl Audience {
    pub fn new() -> Self {
        Self { runtime: one_thread(), viewers: Vec::new() }
    }

    /// They watch the world `w`, and arrive a hundred at a time.
    pub fn add(&mut self, server: &Server, count: usize) {
        let end = self.viewers.len() + count;
        for first in (self.viewers.len()..end).step_by(100) {
            for number in first..end.min(first + 100) {
                let (orders, inbox) = mpsc::unbounded_channel();
                let watching = watch(server.address.clone(), inbox, number % RECORDING == 0);
                self.viewers.push((orders, self.runtime.spawn(watching)));
            }
            self.reconnect(first..self.viewers.len());
        }
    }

    /// With no goodbye. Returns when each has a frame again.
    pub fn reconnect(&self, who: Range<usize>) {
        let order = |(orders, _): &(mpsc::UnboundedSender<Order>, _)| {
            let (done, waiting) = oneshot::channel();
            orders.send(Order::Connect(done)).unwrap();
            waiting
        };
        Vec::from_iter(self.viewers[who].iter().map(order)).into_iter().for_each(|one| one.blocking_recv().unwrap());
    }

    pub fn stall(&self, who: Range<usize>, time: Duration) {
        self.viewers[who].iter().for_each(|(orders, _)| orders.send(Order::Stall(time)).unwrap());
    }

    pub fn leave_at(self, tick: u64) -> Vec<Log> {
        self.viewers.iter().for_each(|(orders, _)| orders.send(Order::LeaveAt(tick)).unwrap());
        let logs = futures_util::future::try_join_all(self.viewers.into_iter().map(|(_, watching)| watching));
        self.runtime.block_on(async { tokio::time::timeout(PATIENCE, logs).await }).expect("all catch up").unwrap()
    }
}

async fn connect(address: &str) -> WebSocketStream<TcpStream> {
    let mut request = format!("ws://{address}/api/worlds/w/live").into_client_request().unwrap();
    request.headers_mut().insert("Sec-WebSocket-Protocol", format!("biotope, key.{VIEWER}").parse().unwrap());
    let stream = TcpStream::connect(address).await.unwrap();
    client_async_with_config(request, stream, small_buffers()).await.unwrap().0
}

async fn watch(address: String, mut orders: mpsc::UnboundedReceiver<Order>, records: bool) -> Log {
    let Some(Order::Connect(first)) = orders.recv().await else { panic!("a viewer connects first") };
    let (mut socket, mut waiting) = (connect(&address).await, Some(first));
    let (mut log, mut frames, mut last_tick) = (Log::default(), 0, None);
    while last_tick.is_none() || log.arrivals.last().map(|&(tick, _)| tick) != last_tick {
        let message = tokio::select! {
            Some(message) = socket.next() => message.unwrap(),
            Some(order) = orders.recv() => {
                match order {
                    Order::Connect(done) => (socket, waiting, frames) = (connect(&address).await, Some(done), 0),
                    Order::Stall(time) => tokio::time::sleep(time).await,
                    Order::LeaveAt(tick) => last_tick = Some(tick),
                }
                continue;
            }
            else => break,
        };
        if let Message::Binary(frame) = &message {
            let tick = tick_of(frame);
            if log.arrivals.last().is_none_or(|&(seen, _)| seen != tick) {
                log.arrivals.push((tick, Instant::now()));
            }
            waiting.take().map(|done| done.send(()));
            frames += 1;
            if frames % FRAMES_PER_ACK == 0 {
                socket.send(Message::text(json!({"ack": FRAMES_PER_ACK}).to_string())).await.unwrap();
            }
        }
        log.recorded.extend(records.then_some(message));
    }
    log
}

fn tick_of(frame: &Bytes) -> u64 {
    #[derive(Deserialize)]
    struct Status {
        tick: u64,
    }
    Status::deserialize(&mut serde_json::Deserializer::from_slice(&frame[STATUS_START..])).unwrap().tick
}

/// Each recorded frame against the server's own grid and agents at that tick. Counts the viewers and frames.
pub fn compare(logs: &[Log], server: &Server) -> (usize, usize) {
    let (mut truths, mut frames) = (BTreeMap::new(), 0);
    let recordings = Vec::from_iter(logs.iter().map(|log| &log.recorded).filter(|messages| !messages.is_empty()));
    for messages in &recordings {
        let (mut mirror, mut heading) = (Mirror::default(), Value::Null);
        for message in *messages {
            match message {
                Message::Text(text) if text.contains(r#""type":"world""#) => heading = text.parse().unwrap(),
                Message::Binary(frame) => {
                    mirror.receive(frame).unwrap();
                    let truth = truths.entry(tick_of(frame)).or_insert_with_key(|tick| {
                        server.ok("POST", "w/seek", json!({"tick": tick}));
                        Picture::of(server, "w")
                    });
                    assert!(picture(&mirror, &heading) == *truth, "a wrong frame at tick {}", truth.tick);
                    frames += 1;
                }
                _ => {}
            }
        }
    }
    (recordings.len(), frames)
}

fn picture(mirror: &Mirror, heading: &Value) -> Picture {
    let (described, side) = (&heading["description"], |name: &str| heading["params"][name].as_i64().unwrap());
    let mut picture = Picture { tick: mirror.status["tick"].as_u64().unwrap(), ..Picture::default() };
    for (x, y) in (0..side("width")).flat_map(|x| (0..side("height")).map(move |y| (x, y))) {
        let block = mirror.block(Position { x, y });
        if block.ground != 0 {
            picture.cells.insert((x, y), described["palette"][usize::from(block.ground)]["value"].as_u64().unwrap());
        }
        if let Some(thing) = block.figure {
            picture.figures.insert((x, y), described["legend"][usize::from(thing)]["name"].as_str().unwrap().into());
        }
    }
    picture
}
