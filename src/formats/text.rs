//! From a file's bytes to its text. Every reader starts here.

use std::borrow::Cow;
use std::io::{self, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};
use flate2::read::MultiGzDecoder;
use infer::MatcherType;

use super::{Loaded, bad_file};
use crate::limits::{LIMITS, in_words};
use crate::refusal::{Code, Result};

const GZIP: &[u8] = b"\x1f\x8b";
/// Enough of a file to tell what it is.
const SAMPLE_BYTES: usize = 4096;
/// How much of a file is searched for its first lines. It is enough to get past any comments and titles, so that a huge
/// file is not read again for each question.
const HEAD_BYTES: usize = 2 << 20;

pub fn decode(bytes: &[u8]) -> Result<Loaded<Cow<'_, str>>> {
    decode_within(bytes, LIMITS.file_bytes)
}

/// Turns a file's bytes into text, whatever their encoding. A gzip file may unpack to `most` bytes.
pub fn decode_within(bytes: &[u8], most: usize) -> Result<Loaded<Cow<'_, str>>> {
    if !is_packed(bytes) {
        return decode_plain(bytes);
    }
    let bytes = unpack(bytes, most)?;
    let text = decode_plain(&bytes)?;
    if matches!(text.value, Cow::Borrowed(same) if same.len() == bytes.len()) {
        return Ok(Loaded::plain(String::from_utf8(bytes).expect("it was just read as UTF-8").into()));
    }
    Ok(text.map(|text| text.into_owned().into()))
}

pub fn is_packed(bytes: &[u8]) -> bool {
    bytes.starts_with(GZIP)
}

/// Unpacks gzip. It is measured first, so that too large a file takes no memory.
fn unpack(bytes: &[u8], most: usize) -> Result<Vec<u8>> {
    let damaged =
        |_| bad_file(1, "This gzip file is damaged or cut short. Copy it again; with curl, use --data-binary.");
    let mut counted = io::BufReader::with_capacity(1 << 18, MultiGzDecoder::new(bytes).take(most as u64 + 1));
    let length = io::copy(&mut counted, &mut io::sink()).map_err(damaged)? as usize;
    if length > most {
        return Err(Code::TooLarge.because(format!("A file may unpack to at most {}.", in_words(most))));
    }
    let mut unpacked = vec![0; length];
    MultiGzDecoder::new(bytes).read_exact(&mut unpacked).map_err(damaged)?;
    Ok(unpacked)
}

fn decode_plain(bytes: &[u8]) -> Result<Loaded<Cow<'_, str>>> {
    if let Some(advice) = other_kind(bytes) {
        return Err(bad_file(1, advice));
    }
    // The detector is slow, and ASCII tells it nothing. So it gets a sample from where that ends.
    let rest = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(SAMPLE_BYTES)..];
    let sample = &rest[..rest.len().min(17 * SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == rest.len());
    let (mut text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
    // Some editors add a mark of their own, and DOS ended a file with Ctrl+Z.
    let bare = text.trim_start_matches('\u{feff}').trim_end_matches(['\x1a', '\0']);
    if let Some(place) = memchr::memchr(0, bare.as_bytes()) {
        let line = 1 + line_ends(&bare.as_bytes()[..place]);
        return Err(bad_file(line, "This is not plain text. Save it as UTF-8: a sheet as CSV, and a pattern as RLE."));
    }
    if bare.len() < text.len() {
        text = bare.to_owned().into();
    }
    let is_guessed = encoding.output_encoding() != UTF_8;
    let note = is_guessed.then(|| format!("The file is not UTF-8, so it was read as {}.", encoding.name()));
    Ok(Loaded { notes: note.into_iter().collect(), ..Loaded::plain(text) })
}

/// What a foreign file is, and what to do instead.
fn other_kind(bytes: &[u8]) -> Option<String> {
    let kind = infer::get(bytes)?;
    let (name, is_binary) = (kind.extension().to_uppercase(), bytes.iter().take(SAMPLE_BYTES).any(|&byte| byte == 0));
    Some(match (kind.matcher_type(), kind.extension()) {
        (_, "pdf" | "rtf" | "html" | "xml") => {
            format!("This is {name}. Copy the table or the pattern in it, and save that as plain text.")
        }
        // Some signatures are just two letters, with which a title may begin too.
        _ if !is_binary => return None,
        (MatcherType::Doc, _) => {
            "This is a workbook, or another office document. Open it, and save the sheet as CSV.".to_owned()
        }
        (MatcherType::Image, _) => {
            format!("This is a {name} picture, and cells cannot be read from one. Load CSV or RLE.")
        }
        (_, "sqlite") => {
            "This is a SQLite database. If it is a world, put it into the data folder's worlds/.".to_owned()
        }
        (MatcherType::Archive, _) => format!("This is a {name} archive. Unpack it, and load the file inside."),
        _ => format!("This is a file of the type {name}. Load a sheet as CSV, or a pattern as RLE."),
    })
}

/// Whether a text contains a part. This is much faster than `str::contains` on a huge text.
pub fn has(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// Counts line ends: LF, CRLF and lone CR.
pub fn line_ends(text: &[u8]) -> u64 {
    let ends = text.iter().filter(|byte| matches!(byte, b'\r' | b'\n')).count();
    let pairs = if text.contains(&b'\r') { text.windows(2).filter(|pair| pair == b"\r\n").count() } else { 0 };
    (ends - pairs) as u64
}

/// Each line with its number, whatever ends it. CR CR LF, from writing CRLF in text mode on Windows, is one end.
pub fn lines(mut text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    (1..).map_while(move |number| {
        let (line, rest) = text.split_at(memchr::memchr2(b'\r', b'\n', text.as_bytes()).unwrap_or(text.len()));
        let end = match rest.as_bytes() {
            [] if line.is_empty() => return None,
            [b'\r', b'\r', b'\n', ..] => 3,
            [b'\r', b'\n', ..] => 2,
            rest => rest.len().min(1),
        };
        text = &rest[end..];
        Some((number, line))
    })
}

/// The first lines that are not blank, trimmed, and cut off if they are very long.
pub fn first_lines(text: &str) -> impl Iterator<Item = (u64, &str)> + Clone {
    let filled = lines(start_of(text, HEAD_BYTES))
        .map(|(number, line)| (number, line.trim()))
        .filter(|(_, line)| !line.is_empty());
    filled.map(|(number, line)| (number, start_of(line, 16 * SAMPLE_BYTES)))
}

fn start_of(line: &str, bytes: usize) -> &str {
    &line[..(0..=bytes.min(line.len())).rfind(|&end| line.is_char_boundary(end)).unwrap_or(0)]
}
