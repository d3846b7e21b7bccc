//! The JSON form of the socket, which scripts read. It is part of the public contract.

use serde::Serialize;

use crate::sim::{Extent, Looks, Point, StatValues};

/// One frame: the whole view if it is `full`, and else the cells that have changed.
#[derive(Serialize)]
#[serde(tag = "type", rename = "frame")]
pub struct JsonFrame<'a> {
    pub tick: u64,
    pub full: bool,
    pub width: u32,
    pub height: u32,
    /// Where the cells of an endless plane are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extent: Option<Extent>,
    pub cells: Vec<(i64, i64, u8)>,
    pub figures: Vec<JsonFigure<'a>>,
    pub stats: StatValues,
}

/// An agent that is drawn on top of the cells.
#[derive(Serialize, PartialEq)]
pub struct JsonFigure<'a> {
    #[serde(flatten)]
    pub at: Point,
    pub species: &'a str,
    #[serde(flatten)]
    pub looks: Option<&'a Looks>,
}
