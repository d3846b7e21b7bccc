//! Runs of cells, as RLE and MCell write them: a count, then a state, or `$` for the end of a row.

use super::canvas::{Canvas, too_far};
use super::short_runs::ShortRuns;
use crate::formats::bad_file;
use crate::limits::LIMITS;
use crate::refusal::{Refusal, Result};
use crate::sim::life::Marks;

/// The capitals A to X. A small letter before one stands for that many more.
pub const CAPITALS: u8 = 24;

/// A reader of runs, which keeps its place from line to line.
pub struct Runs {
    /// The small letter that adds 24: `p` in RLE, and `a` in MCell.
    first_prefix: u8,
    /// Higher states are drawn as 1.
    highest: u8,
    at: (i64, i64),
    count: Option<i64>,
    prefix: Option<u8>,
    /// The first line on which something else was read as a live cell.
    pub guessed: Option<u64>,
    /// The marks to take off the states, under a rule such as LifeHistory.
    pub marks: Option<Marks>,
}

impl Runs {
    pub fn new(first_prefix: u8, highest: u8) -> Self {
        Self { first_prefix, highest, at: (0, 0), count: None, prefix: None, guessed: None, marks: None }
    }

    /// Reads one line, which may end anywhere. Returns whether it had the closing `!`.
    pub fn read(&mut self, line: &str, canvas: &mut Canvas) -> Result<bool> {
        let mut rest = line;
        loop {
            rest = &rest[self.read_short_runs(rest.as_bytes(), canvas)?..];
            if rest.is_empty() {
                return Ok(false);
            }
            // The next run is of another kind.
            let end = rest.find(|symbol: char| !symbol.is_ascii_digit()).unwrap_or(rest.len());
            let (run, after) = rest.split_at(end + rest[end..].chars().next().map_or(0, char::len_utf8));
            if self.read_any_runs(run, canvas)? {
                return Ok(true);
            }
            rest = after;
        }
    }

    /// Reads short runs, and returns how many letters that was.
    fn read_short_runs(&mut self, letters: &[u8], canvas: &mut Canvas) -> Result<usize> {
        if self.count.is_some() || self.prefix.is_some() || self.first_prefix <= b'b' {
            return Ok(0);
        }
        // A usual line's cells fit in one number, and are drawn together.
        let (mut read, mut cells, mut length) = (0, 0, 0);
        while let Some(runs) = ShortRuns::at(letters, read) {
            if length + runs.length > u128::BITS as usize {
                self.put_ones(std::mem::take(&mut cells), std::mem::take(&mut length), canvas)?;
            }
            cells |= u128::from(runs.cells) << length;
            (read, length) = (read + runs.letters, length + runs.length);
        }
        self.put_ones(cells, length, canvas).map(|()| read)
    }

    #[inline]
    fn put_ones(&mut self, cells: u128, length: usize, canvas: &mut Canvas) -> Result<()> {
        canvas.draw_ones(self.at, cells)?;
        self.at.0 = self.at.0.saturating_add(length as i64);
        Ok(())
    }

    fn read_any_runs(&mut self, line: &str, canvas: &mut Canvas) -> Result<bool> {
        for symbol in line.chars().filter(|symbol| !symbol.is_whitespace() && *symbol != '\u{200b}') {
            let letter = u8::try_from(symbol).unwrap_or(0);
            let more = if letter.is_ascii_uppercase() { self.prefix.take() } else { self.end_prefix(canvas)? };
            match letter {
                b'0'..=b'9' => self.add_digit(letter - b'0', canvas.line)?,
                b'A'..=b'X' => {
                    let state = u16::from(more.unwrap_or(0)) * u16::from(CAPITALS) + u16::from(letter - b'A' + 1);
                    self.put(state.try_into().map_err(|_| bad_file(canvas.line, "A state is above 255."))?, canvas)?;
                }
                _ if (self.first_prefix..self.first_prefix + 10).contains(&letter) => {
                    self.prefix = Some(letter - self.first_prefix + 1);
                }
                b'b' | b'.' => self.put(0, canvas)?,
                b'o' => self.put(1, canvas)?,
                b'$' => self.at = (0, self.at.1.saturating_add(self.take_count(canvas.line)?)),
                b'!' => return self.end(canvas).map(|()| true),
                _ => return Err(unknown(symbol, canvas.line)),
            }
        }
        Ok(false)
    }

    pub fn end(&mut self, canvas: &mut Canvas) -> Result<()> {
        self.end_prefix(canvas)?;
        match self.count {
            Some(count) => {
                Err(bad_file(canvas.line, format!("The pattern ends in the count {count}. Was it cut short?")))
            }
            None => Ok(()),
        }
    }

    /// Reads a prefix with no capital after it as a live cell. Old collections mark some with a letter such as x.
    #[inline]
    fn end_prefix(&mut self, canvas: &mut Canvas) -> Result<Option<u8>> {
        if self.prefix.take().is_some() {
            self.guessed.get_or_insert(canvas.line);
            self.put(1, canvas)?;
        }
        Ok(None)
    }

    #[inline]
    fn add_digit(&mut self, digit: u8, line: u64) -> Result<()> {
        let count = self.count.unwrap_or(0) * 10 + i64::from(digit);
        if count as u64 > 4 * LIMITS.exact_number {
            return Err(too_far().on_line(line));
        }
        self.count = Some(count);
        Ok(())
    }

    #[inline]
    fn take_count(&mut self, line: u64) -> Result<i64> {
        match self.count.take() {
            Some(0) => Err(bad_file(line, "A count is 0. Was an o typed as a zero?")),
            count => Ok(count.unwrap_or(1)),
        }
    }

    #[inline]
    fn put(&mut self, mut state: u8, canvas: &mut Canvas) -> Result<()> {
        let count = self.take_count(canvas.line)?;
        if let Some(marks) = self.marks {
            state = marks.unmark(state).map_err(|why| why.on_line(canvas.line))?;
        }
        if state > self.highest {
            self.guessed.get_or_insert(canvas.line);
            state = 1;
        }
        if state > 0 {
            canvas.draw(self.at, count, state)?;
        }
        self.at.0 = self.at.0.saturating_add(count);
        Ok(())
    }
}

fn unknown(symbol: char, line: u64) -> Refusal {
    bad_file(line, format!("{symbol:?} has no place in a pattern. Put words after a #, or after the closing !."))
}
