//! The one CSV reader. Grids, rules and agents all come through it.

use csv::{ReaderBuilder, StringRecord};

use super::bad_file;
use crate::limits::LIMITS;
use crate::refusal::{Code, Result};

pub struct Table<'a> {
    text: &'a [u8],
    reader: csv::Reader<&'a [u8]>,
    record: StringRecord,
    /// How far lines have been counted: a place in `text`, and its line.
    counted: (usize, u64),
}

pub struct Row<'a> {
    pub line: u64,
    record: &'a StringRecord,
    /// How many fields there are, not counting blank ones at the end.
    pub width: usize,
}

impl<'a> Row<'a> {
    /// Without the spaces around them.
    pub fn fields(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.record.iter().take(self.width).map(bare)
    }

    /// Blank if the row is too short.
    pub fn field(&self, place: usize) -> &'a str {
        self.record.get(place).map_or("", bare)
    }
}

/// The reader leaves quotes in place if a space comes before them.
#[inline]
fn bare(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(field, str::trim)
}

impl<'a> Table<'a> {
    pub fn new(text: &'a str) -> Result<Self> {
        let separator = find_separator(text);
        check_row_lengths(text, separator)?;
        let text = text.as_bytes();
        let reader = ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text);
        Ok(Self { text, reader, record: StringRecord::new(), counted: (0, 1) })
    }

    /// The next line that is not blank. A row of bare separators has a width of 0.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        loop {
            let start = self.reader.position().byte() as usize;
            let read = self.reader.read_record(&mut self.record);
            let line = self.line_at(start);
            if !read.map_err(|error| bad_file(line, format!("This is not CSV: {error}.")))? {
                return Ok(None);
            }
            // The reader would take the whole rest of the file as that one field.
            let raw = &self.text[start..self.reader.position().byte() as usize];
            if self.record.as_slice().contains(['\n', '\r'])
                && raw.iter().filter(|&&byte| byte == b'"').count() % 2 == 1
            {
                return Err(bad_file(line, "A quote is opened here and never closed."));
            }
            let blank_end = self.record.iter().rev().take_while(|field| bare(field).is_empty()).count();
            let width = self.record.len() - blank_end;
            if width > 0 || self.record.len() > 1 {
                return Ok(Some(Row { line, record: &self.record, width }));
            }
        }
    }

    /// The next row that holds something.
    pub fn next_filled_row(&mut self) -> Result<Option<Row<'_>>> {
        loop {
            match self.next_row()?.map(|row| (row.line, row.width)) {
                None => return Ok(None),
                Some((_, 0)) => {}
                Some((line, width)) => return Ok(Some(Row { line, record: &self.record, width })),
            }
        }
    }

    /// The reader's own line numbers miss skipped lines and lone carriage returns.
    fn line_at(&mut self, start: usize) -> u64 {
        let start = start + self.text[start..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let (from, line) = self.counted;
        self.counted = (start, line + line_ends(&self.text[from..start]));
        self.counted.1
    }
}

/// Counts LF, CRLF and lone CR.
pub fn line_ends(text: &[u8]) -> u64 {
    let ends = text.iter().filter(|byte| matches!(byte, b'\r' | b'\n')).count();
    let pairs = if text.contains(&b'\r') { text.windows(2).filter(|pair| pair == b"\r\n").count() } else { 0 };
    (ends - pairs) as u64
}

/// Semicolons and tabs come before commas, because fields between them may hold commas.
fn find_separator(text: &str) -> u8 {
    let in_use = |text: &str| {
        let unquoted = |separator: &u8| text.split('"').step_by(2).any(|part| part.contains(char::from(*separator)));
        [b';', b'\t', b','].into_iter().find(unquoted)
    };
    // A header knows best: free text further down may hold any of them.
    let header = text.trim_start().split(['\r', '\n']).next().filter(|line| line.contains(char::is_alphabetic));
    header.and_then(|header| in_use(header.trim_end())).or_else(|| in_use(text)).unwrap_or(b',')
}

/// The reader takes eight bytes for each field of a row, so a huge row is refused first.
fn check_row_lengths(text: &str, separator: u8) -> Result<()> {
    let most = LIMITS.row_fields;
    let too_long = |line: &&str| line.len() > most && line.bytes().filter(|&byte| byte == separator).count() > most;
    match text.split('\n').flat_map(|line| line.split('\r')).find(too_long) {
        Some(line) => {
            let start = line.as_ptr().addr() - text.as_ptr().addr();
            let refusal = Code::TooLarge.because(format!("A line may have at most {most} fields."));
            Err(refusal.on_line(1 + line_ends(&text.as_bytes()[..start])))
        }
        None => Ok(()),
    }
}
