//! The baseline: a process that only writes recorded frames to its sockets, in a plain loop.

use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use futures_util::StreamExt;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::{Message, WebSocket};

use crate::audience::{one_thread, small_buffers};
use crate::{WINDOW, cpu_time};

pub const FLAG: &str = "--bare-writer";

/// How many sockets, frames a second, and each frame's bytes.
type Script = (usize, u32, Vec<Vec<u8>>);

/// In seconds.
pub fn cpu_per_frame(recorded: &[Message], viewers: usize, fps: u32) -> f64 {
    let count = (WINDOW.as_secs() * u64::from(fps)) as usize;
    let frames = on_the_wire(recorded);
    let script: Script = (viewers, fps, frames[frames.len().saturating_sub(count)..].to_vec());
    let mut command = Command::new(std::env::current_exe().unwrap());
    let mut writer = command.arg(FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writer.stdin.take().unwrap().write_all(&serde_json::to_vec(&script).unwrap()).unwrap();
    let mut lines = BufReader::new(writer.stdout.take().unwrap()).lines().map(Result::unwrap);
    let (address, runtime) = (lines.next().unwrap(), one_thread());
    for _ in 0..viewers {
        let stream = runtime.block_on(tokio::net::TcpStream::connect(&address)).unwrap();
        runtime.spawn(async {
            let mut socket = WebSocketStream::from_raw_socket(stream, Role::Client, small_buffers()).await;
            while let Some(Ok(_)) = socket.next().await {}
        });
    }
    let cpu: f64 = lines.next().unwrap().parse().unwrap();
    writer.wait().unwrap();
    cpu / (viewers * script.2.len()) as f64
}

/// Each frame with the text messages before it, as the server's socket wrote them.
fn on_the_wire(recorded: &[Message]) -> Vec<Vec<u8>> {
    let written = |messages: &[Message]| {
        let mut socket = WebSocket::from_raw_socket(Cursor::new(Vec::new()), Role::Server, None);
        messages.iter().filter(|message| !message.is_ping()).for_each(|one| socket.send(one.clone()).unwrap());
        socket.get_ref().get_ref().clone()
    };
    recorded.split_inclusive(Message::is_binary).map(written).collect()
}

/// Prints its address, and at the end the CPU time that the writing took.
pub fn serve() {
    let (viewers, fps, frames): Script = serde_json::from_reader(std::io::stdin().lock()).unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    println!("{}", listener.local_addr().unwrap());
    let mut sockets = Vec::from_iter(listener.incoming().take(viewers).map(Result::unwrap));
    sockets.iter().for_each(|socket| socket.set_nodelay(true).unwrap());
    let (started, cpu) = (Instant::now(), cpu_time(std::process::id()));
    for (number, frame) in (1..).zip(frames) {
        std::thread::sleep((Duration::from_secs(number) / fps).saturating_sub(started.elapsed()));
        sockets.iter_mut().for_each(|socket| socket.write_all(&frame).unwrap());
    }
    println!("{}", cpu_time(std::process::id()) - cpu);
}
