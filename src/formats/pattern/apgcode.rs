//! Catagolue's names for objects, such as `xq4_153` for the glider. After the `_` they spell out the cells.
//!
//! Each letter is a column of five cells, with the top one in its lowest bit. `w`, `x` and `y` skip columns, and `z`
//! begins the next five rows.

use super::PatternInfo;
use super::canvas::Canvas;
use crate::formats::bad_file;
use crate::refusal::Result;

const STRIP_ROWS: i64 = 5;

/// Splits a code into its kind (`s`, `p` or `q`), its number and its cells.
fn parts(text: &str) -> Option<(char, u64, &str)> {
    let (prefix, cells) = text.trim().strip_prefix('x')?.split_once('_')?;
    let (kind, number) = prefix.split_at_checked(1)?;
    let is_cells = cells.bytes().all(|letter| letter.is_ascii_alphanumeric() || letter == b'_');
    Some((kind.parse().ok().filter(|&kind| "spq".contains(kind) && is_cells)?, number.parse().ok()?, cells))
}

pub fn is_apgcode(text: &str) -> bool {
    parts(text).is_some()
}

pub fn read(text: &str, canvas: &mut Canvas) -> Result<PatternInfo> {
    let (kind, number, cells) = parts(text).ok_or_else(|| bad_file(1, "This is not an apgcode."))?;
    if cells.contains('_') {
        return Err(bad_file(1, "This apgcode has layers, for a rule of many states. Load the pattern as RLE."));
    }
    let (mut x, mut top, mut population) = (0, 0, 0);
    let mut digits = cells.chars().filter_map(|letter| letter.to_digit(36).map(i64::from));
    while let Some(digit) = digits.next() {
        match digit {
            32 | 33 => x += digit - 30,
            34 => x += 4 + digits.next().ok_or_else(|| bad_file(1, "The apgcode ends in a y. Was it cut short?"))?,
            35 => (x, top) = (0, top + STRIP_ROWS),
            column => {
                let mut rows = (0..STRIP_ROWS).filter(|row| column >> row & 1 == 1);
                rows.try_for_each(|row| canvas.draw((x, top + row), 1, 1))?;
                (x, population) = (x + 1, population + u64::from(column.count_ones()));
            }
        }
    }
    // A still life's number is its population. The others' is their period.
    if kind == 's' && population != number || kind != 's' && population == 0 {
        return Err(bad_file(1, format!("x{kind}{number} cannot have {population} cells. Was the apgcode cut short?")));
    }
    Ok(PatternInfo::default())
}
