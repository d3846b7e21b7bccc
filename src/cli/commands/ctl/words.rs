//! The server's answers, for people to read.

use std::time::Duration;

use indicatif::HumanDuration;
use serde::Deserialize;
use serde_json::Value;

use crate::cli::io::terminal::{aligned, stat_lines};
use crate::engine::ModelFailure;
use crate::printable::printable;
use crate::sim::{Count, StatValue, StatValues};

/// Writes a value as it would be typed.
pub fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => printable(text),
        Value::Array(items) => Vec::from_iter(items.iter().map(plain)).join(","),
        _ => printable(&value.to_string()),
    }
}

pub fn notes(summary: &Value) -> impl Iterator<Item = String> {
    summary["notes"].as_array().into_iter().flatten().map(plain)
}

/// Says whether a world runs and is locked, from its summary or from the socket's world message.
pub fn state(world: &Value) -> String {
    let pace = match (&world["running"], &world["fps"]) {
        (Value::Bool(false), _) => "paused".to_owned(),
        (_, Value::Number(fps)) => format!("running at {fps}/s"),
        (_, fps) => format!("running at {}", plain(fps)),
    };
    pace + if world["locked"] == true { ", drawing locked" } else { "" }
}

pub fn worlds(list: &Value) -> String {
    let worlds = list.as_array().map_or(&[][..], Vec::as_slice);
    let width = worlds.iter().map(|world| plain(&world["name"]).chars().count()).fold("world".len(), usize::max);
    let line = |[name, model, tick, viewers, state]: [String; 5]| {
        format!("{name:width$}  {model:8}  {tick:>10}  {viewers:>7}  {state}")
    };
    let row = |world: &Value| {
        let [name, model, tick, viewers] = ["name", "model", "tick", "viewers"].map(|field| plain(&world[field]));
        line([name, model, tick, viewers, state(world)])
    };
    let head = line(["world", "model", "tick", "viewers", "state"].map(str::to_owned));
    Vec::from_iter([head].into_iter().chain(worlds.iter().map(row))).join("\n")
}

/// Writes the trash as a table. `now` is in Unix seconds.
pub fn trash(list: &Value, now: u64) -> String {
    let row = |item: &Value| {
        let age = Duration::from_secs(now.saturating_sub(item["time"].as_u64().unwrap_or(now)));
        let [id, kind, name, world, by, what] =
            ["id", "kind", "name", "world", "by", "what"].map(|field| plain(&item[field]));
        vec![id, kind, name, world, by, format!("{} ago", HumanDuration(age)), what]
    };
    let head = ["id", "kind", "name", "world", "by", "when", "what"].map(String::from).to_vec();
    match list.as_array().filter(|items| !items.is_empty()) {
        Some(items) => aligned(&Vec::from_iter([head].into_iter().chain(items.iter().map(row))), usize::MAX),
        None => "The trash is empty.".to_owned(),
    }
}

/// Writes classes as a table. One that has no players' link shows its page.
pub fn classes(classes: &[Value]) -> String {
    let row = |class: &Value| {
        let [id, name, players, worlds] = ["id", "name", "players", "worlds"].map(|field| plain(&class[field]));
        let (code, link) = match (&class["archived"], &class["code"]) {
            (Value::Bool(true), _) => ("archived".to_owned(), &class["page"]),
            (_, Value::Null) => (String::new(), &class["page"]),
            (_, code) => (plain(code), &class["link"]),
        };
        vec![id, name, players, worlds, code, plain(link)]
    };
    let head = ["id", "class", "players", "worlds", "code", "link"].map(String::from).to_vec();
    aligned(&Vec::from_iter([head].into_iter().chain(classes.iter().map(row))), usize::MAX)
}

pub fn world(summary: &Value) -> String {
    let why = match summary["stopped"].as_str() {
        Some("until") => ", where the condition held",
        Some("model") => ", where the model stopped",
        Some("interrupted") => ", where another command interrupted it",
        _ => "",
    };
    let value = |count: &Value| match count.as_u64() {
        Some(whole) => StatValue::Large(whole.into()),
        None => StatValue::Plain(Count(count.as_f64().unwrap_or(f64::NAN))),
    };
    let stats = StatValues(fields(&summary["stats"]).map(|(name, count)| (name, value(count))).collect());
    let [name, tick] = ["name", "tick"].map(|field| plain(&summary[field]));
    let mistake =
        ModelFailure::deserialize(&summary["mistake"]).map(|why| format!("\n{}", printable(&why.to_string())));
    format!("{name} at tick {tick}{why}: {}{}{}", state(summary), stat_lines(&stats), mistake.unwrap_or_default())
}

pub fn world_in_full(summary: &Value) -> String {
    let [viewers, seed] = ["viewers", "seed"].map(|field| plain(&summary[field]));
    let [first, last] = ["first", "last"].map(|end| plain(&summary["history"][end]));
    let params: String =
        fields(&summary["params"]).map(|(name, value)| format!("\n  {name}={}", plain(value))).collect();
    format!("{}\n{viewers} watching, seed {seed}, history from tick {first} to {last}{params}", world(summary))
}

fn fields(object: &Value) -> impl Iterator<Item = (String, &Value)> {
    object.as_object().into_iter().flatten().map(|(name, value)| (printable(name), value))
}
