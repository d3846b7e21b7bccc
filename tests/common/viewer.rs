//! A viewer that mirrors a world from either form of its socket, written from the manual.

use std::collections::BTreeMap;
use std::io::Read;

use bytes::{Buf, Bytes};
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use super::server::{PATIENCE, Server};

/// Values of the cells that are not empty, and species of the figures, by x and y.
#[derive(Debug, Default, PartialEq)]
pub struct Picture {
    pub tick: u64,
    pub cells: BTreeMap<(i64, i64), u64>,
    pub figures: BTreeMap<(i64, i64), String>,
}

impl Picture {
    /// What REST says that the world looks like.
    pub fn of(server: &Server, name: &str) -> Self {
        let summary = server.summary(name);
        let usual_view = if summary["params"]["border"] == "endless" { "?view=0,0,256,256" } else { "" };
        let cells = read_cells(&server.text(&format!("{name}/grid{usual_view}")), (0, 0));
        let mut picture = Self { tick: number(&summary["tick"]), cells, ..Self::default() };
        if summary["model"] != "nature" {
            let mut agents = server.ok("GET", &format!("{name}/agents?format=json"), "");
            // Of a crowd, the species that is listed last is drawn.
            let rank =
                |agent: &Value| summary["stats"].as_object().unwrap().keys().position(|stat| agent["species"] == *stat);
            agents.as_array_mut().unwrap().sort_by_key(rank);
            picture.figures = figures(&agents);
        }
        picture
    }

    /// What REST says that the 128 x 128 cells around a place on the plane look like.
    pub fn around(server: &Server, name: &str, (x, y): (i64, i64)) -> Self {
        let (left, top) = (x - 64, y - 64);
        let cells = read_cells(&server.text(&format!("{name}/grid?view={left},{top},128,128")), (left, top));
        Self { tick: server.tick(name), cells, ..Self::default() }
    }

    /// The cells as a viewer at this level has them, if they all have one value.
    pub fn in_blocks(&self, level: u8) -> Self {
        let block = |(&(x, y), &value): (&(i64, i64), &u64)| ((x >> level << level, y >> level << level), value);
        Self { tick: self.tick, cells: self.cells.iter().map(block).collect(), ..Self::default() }
    }
}

/// The cells of a grid file that are not empty, with its first cell at `left` and `top`.
fn read_cells(file: &str, (left, top): (i64, i64)) -> BTreeMap<(i64, i64), u64> {
    let mut cells = BTreeMap::new();
    for (y, row) in (top..).zip(file.lines()) {
        let values = (left..).zip(row.split(';')).filter(|(_, value)| *value != "0");
        cells.extend(values.map(|(x, value)| ((x, y), value.parse::<u64>().unwrap())));
    }
    cells
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

fn signed(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

fn figures(list: &Value) -> BTreeMap<(i64, i64), String> {
    let entry = |one: &Value| ((signed(&one["x"]), signed(&one["y"])), one["species"].as_str().unwrap().to_owned());
    list.as_array().unwrap().iter().map(entry).collect()
}

#[derive(Default)]
struct Tile {
    version: u32,
    width: usize,
    level: u8,
    ground: Vec<u8>,
    figures: Vec<(i64, i64, usize)>,
}

pub struct Viewer {
    socket: WebSocketStream<MaybeTlsStream<TcpStream>>,
    pub picture: Picture,
    /// The last JSON frame, or the last binary frame's status.
    pub frame: Value,
    pub heading: Value,
    pub curve: Value,
    pub people: Value,
    pub acknowledges: bool,
    /// How many tiles came whole, and how many as diffs.
    pub keyframes: usize,
    pub diffs: usize,
    /// The size of all binary frames so far.
    pub bytes: usize,
    epoch: u32,
    tiles: BTreeMap<(i64, i64), Tile>,
}

impl Viewer {
    pub async fn join(server: &Server, name: &str, query: &str) -> Self {
        let url = format!("ws://{}/api/worlds/{name}/live{query}", server.address);
        Self::open(&url, &server.key).await.unwrap()
    }

    /// Names its key as a browser does. Fails with the refusal's status.
    pub async fn open(url: &str, key: &str) -> Result<Self, u16> {
        let mut request = url.into_client_request().unwrap();
        if !key.is_empty() {
            request.headers_mut().insert("Sec-WebSocket-Protocol", format!("biotope, key.{key}").parse().unwrap());
        }
        match connect_async(request).await {
            Ok((socket, _)) => Ok(Self::over(socket)),
            Err(Error::Http(answer)) => Err(answer.status().as_u16()),
            Err(error) => panic!("{url}: {error}"),
        }
    }

    fn over(socket: WebSocketStream<MaybeTlsStream<TcpStream>>) -> Self {
        Self {
            socket,
            picture: Picture::default(),
            frame: Value::Null,
            heading: Value::Null,
            curve: Value::Null,
            people: Value::Null,
            acknowledges: true,
            keyframes: 0,
            diffs: 0,
            bytes: 0,
            epoch: 0,
            tiles: BTreeMap::new(),
        }
    }

    pub async fn say(&mut self, message: Value) {
        self.socket.send(Message::text(message.to_string())).await.unwrap();
    }

    pub async fn ping(&mut self) {
        self.socket.send(Message::Ping("anyone there?".into())).await.unwrap();
    }

    pub async fn message(&mut self) -> Message {
        tokio::time::timeout(PATIENCE, self.socket.next()).await.expect("a message comes").unwrap().unwrap()
    }

    /// Reads up to the Close frame, and returns its code.
    pub async fn close_code(&mut self) -> u16 {
        loop {
            if let Message::Close(frame) = self.message().await {
                return frame.unwrap().code.into();
            }
        }
    }

    /// Pings as a page does until the socket is closed, and returns the code.
    pub async fn ping_until_closed(&mut self) -> u16 {
        loop {
            self.say(json!({"ping": true})).await;
            if let Message::Close(frame) = self.message().await {
                return frame.unwrap().code.into();
            }
            // A socket may send only so many messages a second.
            tokio::time::sleep(std::time::Duration::from_millis(20)).await;
        }
    }

    pub async fn next_frame(&mut self) {
        loop {
            match self.message().await {
                Message::Text(text) => match serde_json::from_str::<Value>(&text).unwrap() {
                    frame if frame["type"] == "frame" => return self.apply_json(frame),
                    heading if heading["type"] == "world" => self.heading = heading,
                    people if people["type"] == "people" => self.people = people["people"].clone(),
                    curve => self.curve = curve,
                },
                Message::Binary(frame) => break self.apply_binary(frame),
                Message::Close(why) => panic!("the socket was closed: {why:?}"),
                _ => {}
            }
        }
        if self.acknowledges {
            self.say(json!({"ack": u32::MAX})).await;
        }
    }

    /// Takes a binary frame without decoding it.
    pub async fn skim_frame(&mut self) {
        while !self.message().await.is_binary() {}
        self.say(json!({"ack": u32::MAX})).await;
    }

    pub async fn reach(&mut self, wanted: &Picture) {
        while self.frame.is_null() || self.picture != *wanted {
            self.next_frame().await;
        }
    }

    fn apply_json(&mut self, frame: Value) {
        if frame["full"] == true {
            self.picture.cells.clear();
            self.keyframes += 1;
        } else {
            self.diffs += 1;
        }
        for cell in frame["cells"].as_array().unwrap() {
            let place = (signed(&cell[0]), signed(&cell[1]));
            let before = match number(&cell[2]) {
                0 => self.picture.cells.remove(&place),
                value => self.picture.cells.insert(place, value),
            };
            assert_ne!(before.unwrap_or(0), cell[2], "a cell was sent that had not changed");
        }
        (self.picture.tick, self.picture.figures) = (number(&frame["tick"]), figures(&frame["figures"]));
        self.frame = frame;
    }

    fn apply_binary(&mut self, mut bytes: Bytes) {
        self.bytes += bytes.len();
        assert_eq!(bytes.get_u8(), 2, "the version");
        let epoch = bytes.get_u32_le();
        if std::mem::replace(&mut self.epoch, epoch) != epoch {
            self.tiles.clear();
        }
        self.frame = serde_json::from_slice(&counted(&mut bytes)).unwrap();
        while bytes.has_remaining() {
            self.apply_tile(&mut bytes);
        }
        self.picture = self.draw();
    }

    fn apply_tile(&mut self, bytes: &mut Bytes) {
        let [column, row, level, width, height, bits, base, version, length] = [(); 9].map(|()| varint(bytes) as usize);
        let [x, y] = [column, row].map(|zigzag| zigzag as i64).map(|n| if n % 2 == 0 { n / 2 } else { -(n + 1) / 2 });
        let (x, y, level, base, version) =
            ((x * 256) << level, (y * 256) << level, level as u8, base as u32, version as u32);
        let mut body = Vec::new();
        if length > 0 {
            flate2::read::DeflateDecoder::new(&bytes.split_to(length)[..]).read_to_end(&mut body).unwrap();
        }

        self.tiles.retain(|_, tile| tile.level == level);
        let tile = self.tiles.entry((x, y)).or_default();
        if base == 0 {
            *tile = Tile { width, level, ground: vec![0; width * height], ..Tile::default() };
            self.keyframes += 1;
        } else {
            assert_eq!(base, tile.version, "a diff's base");
            self.diffs += 1;
        }
        for (cell, index) in tile.ground.iter_mut().enumerate() {
            *index ^= (body[cell * bits / 8] >> (cell * bits % 8)) & (0xff >> (8 - bits));
        }
        tile.version = version;
        tile.figures = read_figures(Bytes::from(body).slice((width * height * bits).div_ceil(8)..));
    }

    /// A block is drawn at its top-left cell.
    fn draw(&self) -> Picture {
        let description = &self.heading["description"];
        let values =
            Vec::from_iter(description["palette"].as_array().unwrap().iter().map(|shade| number(&shade["value"])));
        let mut picture = Picture { tick: number(&self.frame["tick"]), ..Picture::default() };
        for (&(left, top), tile) in &self.tiles {
            let cell = |x: i64, y: i64| (left + (x << tile.level), top + (y << tile.level));
            for (block, &index) in tile.ground.iter().enumerate().filter(|(_, index)| **index != 0) {
                picture
                    .cells
                    .insert(cell((block % tile.width) as i64, (block / tile.width) as i64), values[index as usize]);
            }
            for &(x, y, thing) in &tile.figures {
                picture.figures.insert(cell(x, y), description["legend"][thing]["name"].as_str().unwrap().into());
            }
        }
        picture
    }
}

fn varint(bytes: &mut Bytes) -> u64 {
    let byte = u64::from(bytes.get_u8());
    if byte < 128 { byte } else { byte - 128 + 128 * varint(bytes) }
}

/// Bytes that follow their length.
fn counted(bytes: &mut Bytes) -> Bytes {
    let length = bytes.get_u32_le() as usize;
    bytes.split_to(length)
}

fn read_figures(mut bytes: Bytes) -> Vec<(i64, i64, usize)> {
    if bytes.is_empty() {
        return Vec::new();
    }
    let styles: Vec<(usize, Value)> = serde_json::from_slice(&counted(&mut bytes)).unwrap();
    let count = bytes.len() / 4;
    let (xs, ys) = (bytes.split_to(count), bytes.split_to(count));
    xs.iter().zip(&ys).map(|(&x, &y)| (x.into(), y.into(), styles[bytes.get_u16_le() as usize].0)).collect()
}
