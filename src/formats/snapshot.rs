//! Snapshots: a whole world as JSON. Every format that was ever released must go on loading.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use xxhash_rust::xxh3::Xxh3Default;

use super::kind::FileKind;
use super::packing::{pack, unpack};
use super::text::has;
use super::{Loaded, is_json, read_with};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::custom::{Declaration, ModelFile, SavedProgram};
use crate::sim::life::Rules;
use crate::sim::state::{AgentTable, Columns, Contents, damaged};
use crate::sim::{Color, ENGINE_VERSION, ModelName, Params, SavedScript, Script, State};

const FORMAT: u64 = 1;
const CHECKSUM: &str = "checksum";

/// A snapshot file of format 1, without its checksum.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Format1 {
    format: u64,
    engine_version: u32,
    model: ModelName,
    params: Params,
    seed: u64,
    tick: u64,
    /// Four words in hexadecimal: as numbers, JavaScript would round them.
    generator: [String; 4],
    facts: Params,
    cells: Packed,
    agents: Agents1,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    species: Vec<Species1>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    program: Option<Program1>,
    /// The text of the rule file that Life's `rule` names, packed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
}

/// The file of a user's model in a snapshot of format 1.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Program1 {
    source: Arc<str>,
    declaration: Arc<Declaration>,
    seed: u64,
    /// Its memory, packed. `script/api/model/js/driver.js` lays it out.
    memory: String,
}

impl Program1 {
    fn of(SavedProgram { file, seed, memory }: &SavedProgram) -> Self {
        Self {
            source: file.source.clone(),
            declaration: file.declaration.clone(),
            seed: *seed,
            memory: pack(memory.as_bytes()),
        }
    }

    fn unpack(self, room: &mut u64) -> Result<SavedProgram> {
        let Self { source, declaration, seed, memory } = self;
        let memory = String::from_utf8(unpack_within(&memory, room)?).map_err(damaged)?.into();
        Ok(SavedProgram { file: ModelFile { source, declaration }, seed, memory })
    }
}

/// A user's species in a snapshot of format 1.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Species1 {
    name: String,
    owner: Option<String>,
    source: String,
    /// What a source in Java was compiled to, packed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    seed: u64,
    benched: Option<String>,
    glyph: String,
    color: Color,
    /// Its memory, packed. `script/runtime/js/memory.js` lays it out.
    memory: String,
}

impl Species1 {
    fn of(saved: &SavedScript) -> Self {
        let SavedScript { script: Script { name, owner, source, code }, seed, benched, memory, glyph, color } =
            saved.clone();
        let (source, glyph, memory) = (source.to_string(), glyph.into(), pack(memory.as_bytes()));
        Self { name, owner, source, code: code.map(|code| pack(code.as_bytes())), seed, benched, glyph, color, memory }
    }

    fn unpack(self, room: &mut u64) -> Result<SavedScript> {
        let Self { name, owner, source, code, seed, benched, glyph, color, memory } = self;
        let mut text =
            |packed: String| String::from_utf8(unpack_within(&packed, room)?).map(Arc::from).map_err(damaged);
        let (memory, code) = (text(memory)?, code.map(text).transpose()?);
        let script = Script { name, owner, source: source.into(), code };
        Ok(SavedScript { script, seed, benched, memory, glyph: glyph.into(), color })
    }
}

/// The table of agents in a snapshot of format 1.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Agents1 {
    count: usize,
    last_id: u64,
    columns: Packed,
}

/// Columns by name, each as [`pack`] writes it.
type Packed = BTreeMap<String, String>;

/// Whether a file means to be a snapshot, even if it is damaged.
pub(super) fn is_snapshot(text: &str) -> bool {
    is_json(text) && ["\"format\"", "\"engine_version\""].iter().any(|key| has(text, key))
}

/// Writes a snapshot for a user. One that could not be loaded again is refused now, not when it is needed.
pub fn write(state: &State) -> Result<Vec<u8>> {
    let bytes = write_any_size(state);
    if bytes.len() > LIMITS.file_bytes {
        let most = LIMITS.file_bytes >> 20;
        return Err(
            Code::TooLarge.because(format!("The snapshot would be larger than {most} MiB, the most for a file."))
        );
    }
    Ok(bytes)
}

pub fn write_any_size(state: &State) -> Vec<u8> {
    let packed = |columns: &Columns| columns.iter().map(|(name, bytes)| (name.clone(), pack(bytes))).collect();
    let Contents { facts, cells, agents, scripts, program, rule_file } = &state.contents;
    let (words, _) = state.generator.as_chunks::<8>();
    let snapshot = Format1 {
        format: FORMAT,
        engine_version: ENGINE_VERSION,
        model: state.model,
        params: state.params.clone(),
        seed: state.seed,
        tick: state.tick,
        generator: std::array::from_fn(|word| format!("{:016x}", u64::from_le_bytes(words[word]))),
        facts: facts.clone(),
        cells: packed(cells),
        agents: Agents1 { count: agents.count, last_id: agents.last_id, columns: packed(&agents.columns) },
        species: scripts.iter().map(Species1::of).collect(),
        program: program.as_ref().map(Program1::of),
        rule_file: rule_file.as_ref().map(|rules| pack(rules.to_text().as_bytes())),
    };
    let mut document = serde_json::to_value(snapshot).expect("a snapshot is valid JSON");
    document[CHECKSUM] = checksum(&document).into();
    format!("{document:#}\n").into_bytes()
}

/// Reads a user's snapshot. [`crate::sim::World::restore`] checks that the state makes sense.
pub fn read(bytes: &[u8]) -> Result<Loaded<State>> {
    // Only a great many agents unpack to more than a file may hold, and they deflate badly.
    let loaded = read_with(bytes, |text| {
        FileKind::Snapshot.expect(text)?;
        read_within(text, LIMITS.file_bytes.max(text.len() * 4) as u64)
    });
    loaded.map_err(|why| if why.code == Code::BadFile { Refusal { code: Code::BadSnapshot, ..why } } else { why })
}

pub fn read_any_size(bytes: &[u8]) -> Result<State> {
    Ok(read_within(str::from_utf8(bytes).map_err(damaged)?, u64::MAX)?.value)
}

fn read_within(text: &str, mut room: u64) -> Result<Loaded<State>> {
    let snapshot: Format1 = serde_json::from_value(verified(parse(text)?)?).map_err(damaged)?;
    let Format1 {
        engine_version,
        model,
        params,
        seed,
        tick,
        generator,
        facts,
        cells,
        agents,
        species,
        program,
        rule_file,
        ..
    } = snapshot;
    let cells = unpack_all(cells, &mut room)?;
    let agents =
        AgentTable { count: agents.count, last_id: agents.last_id, columns: unpack_all(agents.columns, &mut room)? };
    let scripts = species.into_iter().map(|species| species.unpack(&mut room)).collect::<Result<_>>()?;
    let program = program.map(|program| program.unpack(&mut room)).transpose()?;
    let rule_file = rule_file.map(|packed| read_rule_file(&packed, &mut room)).transpose()?;
    let contents = Contents { facts, cells, agents, scripts, program, rule_file };
    let mut loaded =
        Loaded::plain(State { model, params, seed, tick, generator: read_generator(&generator)?, contents });
    if engine_version != ENGINE_VERSION {
        loaded.notes.push(format!(
            "The snapshot was saved by engine version {engine_version}, and this is {ENGINE_VERSION}. \
             The world is as it was, but its future may differ."
        ));
    }
    Ok(loaded)
}

fn not_a_snapshot() -> Refusal {
    Code::BadSnapshot
        .because("This is not a snapshot, which is JSON with a \"format\". Is it a grid or an agents file?")
}

fn parse(text: &str) -> Result<Params> {
    // Parsed JSON takes many times the room of its text, except for long strings.
    let mut values = memchr::memchr3_iter(b',', b'[', b'{', text.as_bytes());
    if !text.trim_start().starts_with('{') || values.nth(LIMITS.snapshot_values).is_some() {
        return Err(not_a_snapshot());
    }
    serde_json::from_str(text).map_err(|error| {
        let refusal = if error.is_eof() { damaged("it is cut short. Copy or save it again") } else { damaged(&error) };
        refusal.on_line(error.line() as u64)
    })
}

/// The document without its checksum, if the format is known and the checksum is right.
fn verified(mut fields: Params) -> Result<Value> {
    match fields.get("format").and_then(Value::as_u64) {
        Some(FORMAT) => {}
        Some(newer) if newer > FORMAT => {
            let detail =
                format!("The snapshot has format {newer}, and this biotope reads up to {FORMAT}. Update biotope.");
            return Err(Code::BadSnapshot.because(detail));
        }
        _ => return Err(not_a_snapshot()),
    }
    let claimed = fields.shift_remove(CHECKSUM);
    let document = Value::Object(fields);
    if claimed != Some(checksum(&document).into()) {
        return Err(Code::BadSnapshot.because(
            "The snapshot was edited or damaged: its checksum does not match. \
             To change a world, load the snapshot as it was saved, then set its parameters.",
        ));
    }
    Ok(document)
}

fn unpack_all(packed: Packed, room: &mut u64) -> Result<Columns> {
    packed.into_iter().map(|(name, text)| Ok((name, unpack_within(&text, room)?))).collect()
}

fn unpack_within(text: &str, room: &mut u64) -> Result<Vec<u8>> {
    let too_large =
        || Code::TooLarge.because(format!("The snapshot unpacks to more than {} MiB.", LIMITS.file_bytes >> 20));
    let bytes = unpack(text, *room).ok_or_else(|| damaged("a column cannot be unpacked"))?;
    *room = room.checked_sub(bytes.len() as u64).ok_or_else(too_large)?;
    Ok(bytes)
}

fn read_rule_file(packed: &str, room: &mut u64) -> Result<Rules> {
    let text = String::from_utf8(unpack_within(packed, room)?).map_err(damaged)?;
    text.parse().map_err(|why: Refusal| damaged(why.detail.trim_end_matches('.')))
}

fn read_generator(words: &[String; 4]) -> Result<[u8; 32]> {
    let mut state = [0; 32];
    for (bytes, word) in state.as_chunks_mut::<8>().0.iter_mut().zip(words) {
        *bytes = u64::from_str_radix(word, 16).map_err(|_| damaged("its generator is not hexadecimal"))?.to_le_bytes();
    }
    Ok(state)
}

/// Returns a snapshot's checksum. It covers what the document means, not how it is spelled, so a snapshot that went
/// through another program's JSON writer still loads. `engine_version` is a remark about the world, not part of it.
pub fn checksum(document: &Value) -> String {
    let mut hasher = Xxh3Default::new();
    digest(document, &mut hasher);
    format!("{:016x}", hasher.digest())
}

fn digest(value: &Value, hasher: &mut Xxh3Default) {
    let mut put = |kind: u8, number: u64, text: &str| {
        hasher.update(&[kind]);
        hasher.update(&number.to_le_bytes());
        hasher.update(text.as_bytes());
    };
    match value {
        Value::Null => put(b'0', 0, ""),
        Value::Bool(truth) => put(b'b', u64::from(*truth), ""),
        Value::Number(number) => put(b'n', number.as_f64().unwrap_or_default().to_bits(), ""),
        Value::String(text) => put(b's', text.len() as u64, text),
        Value::Array(items) => {
            put(b'a', items.len() as u64, "");
            items.iter().for_each(|item| digest(item, hasher));
        }
        Value::Object(fields) => {
            let covered = fields.iter().filter(|(name, _)| *name != "engine_version" && *name != CHECKSUM);
            let sorted = BTreeMap::from_iter(covered);
            put(b'o', sorted.len() as u64, "");
            for (name, field) in sorted {
                digest(&name.as_str().into(), hasher);
                digest(field, hasher);
            }
        }
    }
}
