//! From a file's bytes to its text. Every reader starts here.

use std::borrow::Cow;
use std::io::{self, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use flate2::read::MultiGzDecoder;

use super::{Loaded, bad_file};
use crate::limits::{LIMITS, in_words};
use crate::refusal::{Code, Result};

const GZIP: &[u8] = b"\x1f\x8b";
/// Enough of a file to tell what it is.
const SAMPLE_BYTES: usize = 4096;
/// Enough to get past any comments and titles, so that a huge file is not read again for each question.
const HEAD_BYTES: usize = 2 << 20;

pub fn decode(bytes: &[u8]) -> Result<Loaded<Cow<'_, str>>> {
    decode_within(bytes, LIMITS.file_bytes)
}

/// `most` is how far it may unpack.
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

/// It is measured first, so that too large a file takes no memory.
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
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((unmarked_encoding(bytes), 0));
    let (bytes, mut notes) = (&bytes[mark..], Vec::new());
    let mut text = match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => text,
        None if encoding == UTF_8 => {
            notes.push("The file is not UTF-8, so it was read as Windows-1252.".to_owned());
            WINDOWS_1252.decode_without_bom_handling(bytes).0
        }
        None => return Err(bad_file(1, "This UTF-16 text is damaged or cut short. Save it again.")),
    };
    // Some editors add a mark of their own, and DOS ended a file with Ctrl+Z.
    let bare = text.trim_start_matches('\u{feff}').trim_end_matches(['\x1a', '\0']);
    if let Some(place) = memchr::memchr(0, bare.as_bytes()) {
        let line = 1 + line_ends(&bare.as_bytes()[..place]);
        return Err(bad_file(line, "This is not text. Save it as plain text: a sheet as CSV, and a pattern as RLE."));
    }
    if bare.len() < text.len() {
        text = bare.to_owned().into();
    }
    Ok(Loaded { notes, ..Loaded::plain(text) })
}

/// Our files are mostly ASCII, so in UTF-16 every other byte is 0.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    let (pairs, _) = bytes[..bytes.len().min(SAMPLE_BYTES)].as_chunks::<2>();
    let is_mostly = |test: fn(&&[u8; 2]) -> bool| pairs.iter().filter(test).count() * 4 > pairs.len() * 3;
    match () {
        () if is_mostly(|pair| matches!(pair, [1..=255, 0])) => UTF_16LE,
        () if is_mostly(|pair| matches!(pair, [0, 1..=255])) => UTF_16BE,
        () => UTF_8,
    }
}

/// What the file is, and what to do instead.
fn other_kind(bytes: &[u8]) -> Option<String> {
    const AS_CSV: &str = "Open it in a spreadsheet, and save the sheet as CSV.";
    const UNPACK: &str = "Unpack it, and load the file inside.";
    const NO_PICTURES: &str = "Cells cannot be read from a picture. Load CSV, or a pattern such as RLE.";
    const AS_TEXT: &str = "Copy the table or the pattern in it, and save that as plain text.";
    let head = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let has = |part: &str| head.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part.as_bytes()));
    let (kind, advice) = match head.strip_prefix("\u{feff}".as_bytes()).unwrap_or(head).trim_ascii_start() {
        [b'P', b'K', 3, 4, ..] if has("word/") || has("opendocument.text") => ("a word processor's document", AS_TEXT),
        [b'P', b'K', 3, 4, ..]
            if ["xl/", "[Content_Types]", "docProps/", "opendocument", ".iwa"].into_iter().any(has) =>
        {
            ("a workbook", AS_CSV)
        }
        [0xd0, 0xcf, 0x11, 0xe0, ..] => ("a workbook, or another Office document", AS_CSV),
        [b'P', b'K', 3, 4, ..] => ("a ZIP archive", UNPACK),
        [0x1f, 0x8b, ..] => ("gzip within gzip", UNPACK),
        [0xfd, b'7', b'z', ..] | [b'7', b'z', 0xbc, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => ("an archive", UNPACK),
        [b'B', b'Z', b'h', _, b'1', b'A', ..] | [b'R', b'a', b'r', b'!', 0x1a, ..] => ("an archive", UNPACK),
        _ if head.get(257..262) == Some(b"ustar") => ("a tar archive", UNPACK),
        [0x89, b'P', b'N', b'G', ..] => ("a PNG picture", NO_PICTURES),
        [0xff, 0xd8, 0xff, ..] => ("a JPEG picture", NO_PICTURES),
        [b'G', b'I', b'F', b'8', _, b'a', ..] => ("a GIF picture", NO_PICTURES),
        [b'B', b'M', _, _, _, _, 0, 0, ..] | [b'I', b'I', b'*', 0, ..] => ("a picture", NO_PICTURES),
        [b'R', b'I', b'F', b'F', ..] if has("WEBP") => ("a WebP picture", NO_PICTURES),
        [b'<', ..] if has("<svg") => ("an SVG picture", NO_PICTURES),
        [b'<', ..] if has("spreadsheet") || has("office:excel") => ("a workbook", AS_CSV),
        [b'<', ..] if has("<html") || has("<table") || has("<?xml") => ("a web page, or other markup", AS_TEXT),
        [b'%', b'P', b'D', b'F', ..] => ("a PDF document", AS_TEXT),
        [b'{', b'\\', b'r', b't', b'f', ..] => ("rich text (RTF)", AS_TEXT),
        [b'S', b'Q', b'L', b'i', b't', b'e', b' ', b'f', ..] => (
            "a SQLite database",
            "If it is a world, put it into the data folder's worlds/ while the server is stopped.",
        ),
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => ("UTF-32 text", "Save it as UTF-8."),
        _ => return None,
    };
    Some(format!("This is {kind}. {advice}"))
}

/// Much faster than `str::contains` on a huge text.
pub fn has(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// Counts LF, CRLF and lone CR.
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
