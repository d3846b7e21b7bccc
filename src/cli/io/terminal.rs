//! Text for people at a terminal: notes and tables. Users' text in them is made printable.

use std::io::Write;

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::printable::printable;
use crate::sim::{StatValue, StatValues};

/// Prints a result.
pub fn print(text: &str) -> std::io::Result<()> {
    unless_cut_off(writeln!(std::io::stdout(), "{text}"))
}

/// Ignores a broken pipe: a reader that has had enough, such as `head`, is no failure.
pub fn unless_cut_off(written: std::io::Result<()>) -> std::io::Result<()> {
    written.or_else(|error| if error.kind() == std::io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
}

/// Writes a line for each stat. Each starts with its line break.
pub fn stat_lines(stats: &StatValues) -> String {
    let shown = |value: &StatValue| Some(value.to_string()).filter(|text| !text.is_empty()).unwrap_or("-".to_owned());
    let rows = Vec::from_iter(stats.0.iter().map(|(stat, count)| vec![stat.clone(), format!("{:>8}", shown(count))]));
    aligned(&rows, 1).lines().map(|line| format!("\n  {line}")).collect()
}

/// Returns one character for two squares, one above the other.
pub fn half_blocks(upper: bool, lower: bool) -> char {
    [' ', '▄', '▀', '█'][usize::from(upper) * 2 + usize::from(lower)]
}

/// Prints each note on a line of standard error.
pub fn tell_notes(notes: impl IntoIterator<Item: AsRef<str>>) {
    for note in notes {
        eprintln!("note: {}", printable(note.as_ref()));
    }
}

/// Prints text for people. With `is_aside` it goes to standard error, because standard output has the CSV.
pub fn show(table: &str, is_aside: bool) -> anyhow::Result<()> {
    if is_aside {
        eprintln!("{table}");
        return Ok(());
    }
    Ok(super::terminal::print(table)?)
}

/// Writes a table with the first `left` columns aligned to the left, and the others to the right.
///
/// Widths are in the terminal's columns, of which `李` takes two and an accent none.
pub fn aligned(rows: &[Vec<String>], left: usize) -> String {
    let rows = Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(|cell| printable(cell)))));
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            let padding = " ".repeat(width - cell.width());
            if column < left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// Returns the text, cut or padded to take exactly so many of the terminal's columns.
pub fn fitted(text: &str, columns: usize) -> String {
    let mut kept = String::new();
    for symbol in printable(text).chars() {
        if kept.width() + symbol.width().unwrap_or(0) > columns {
            break;
        }
        kept.push(symbol);
    }
    format!("{kept}{}", " ".repeat(columns.saturating_sub(kept.width())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_letters_and_accents_line_up() {
        let rows = [["李雷", "1"], ["Zoe\u{308}", "20"], ["a\x1bb", "3"]].map(|row| row.map(String::from).to_vec());
        assert_eq!(aligned(&rows, 1), "李雷   1\nZoe\u{308}   20\na b    3");
        assert_eq!([fitted("李雷李", 5), fitted("Bjørn", 6)], ["李雷 ", "Bjørn "]);
    }
}
