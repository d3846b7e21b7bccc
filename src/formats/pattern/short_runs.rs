//! Runs of `b` and `o` with a count from 2 to 9 or none, read many at a time.
//!
//! A soup is little else, and its runs cannot be foreseen, so a branch for each would mostly be guessed wrong. Here each
//! letter becomes one bit. That is already right for `o` and for `2o`, and only longer runs are stretched.

use fearless_simd::{Level, Simd, SimdBase, SimdMask, u8x32};

use crate::sim::neighbors::set_bits;

/// How many letters are looked at together.
const LETTERS: usize = 32;

/// The cells of some short runs.
#[derive(Debug, PartialEq)]
pub struct ShortRuns {
    /// The live cells, with the first in the lowest bit.
    pub cells: u64,
    pub length: usize,
    /// How many letters they take.
    pub letters: usize,
}

impl ShortRuns {
    /// Reads as many runs as fit from `start` on, unless something else is there.
    #[inline]
    pub fn at(text: &[u8], start: usize) -> Option<Self> {
        // The end of a line is read with some of the letters before it, which is quicker than a copy.
        let (first, mut padded) = (start.min(text.len().saturating_sub(LETTERS)), [0; LETTERS]);
        let window = match text[first..].first_chunk() {
            _ if start == text.len() => return None,
            Some(whole) => whole,
            None => {
                padded[..text.len()].copy_from_slice(text);
                &padded
            }
        };
        let places = fearless_simd::dispatch!(Level::baseline(), simd => places_in(simd, window));
        let [live, dead, twos, higher] = places.map(|places| places >> (start - first));
        let counts = (twos | higher) & (live | dead) >> 1;
        let mut letters = (live | dead | counts).trailing_ones() as usize;
        let (mut cells, mut added) = (live | counts & live >> 1, 0);
        for place in set_bits(counts & higher & !(!0 << letters)) {
            let more = usize::from(text[start + place] - b'2');
            if letters + added + more > u64::BITS as usize {
                letters = place;
                break;
            }
            cells = stretched(cells, place + added, more);
            added += more;
        }
        let length = letters + added;
        (letters > 0).then(|| Self { cells: cells & !0 >> (u64::BITS as usize - length), length, letters })
    }
}

/// Returns a bit for each `o`, each `b`, each 2, and each higher digit.
#[inline(always)]
fn places_in(simd: impl Simd, text: &[u8; LETTERS]) -> [u64; 4] {
    let text = u8x32::from_slice(simd, text);
    let higher = (text - b'3').simd_le(b'9' - b'3');
    [
        text.simd_eq(b'o').to_bitmask(),
        text.simd_eq(b'b').to_bitmask(),
        text.simd_eq(b'2').to_bitmask(),
        higher.to_bitmask(),
    ]
}

/// Repeats the bit at a place so many times more, which moves the higher ones up.
#[inline(always)]
fn stretched(bits: u64, place: usize, more: usize) -> u64 {
    let (higher, bit) = (bits & !0 << place, bits & 1 << place);
    (bits ^ higher).wrapping_add(higher.wrapping_add(bit) << more).wrapping_sub(bit)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<(u64, usize, usize)> {
        ShortRuns::at(text.as_bytes(), 0).map(|runs| (runs.cells, runs.length, runs.letters))
    }

    #[test]
    fn runs_become_bits_up_to_the_first_other_letter() {
        assert_eq!(read("o2b3ob4o$o"), Some((0b111_1011_1001, 11, 8)));
        assert_eq!(read("bo23o"), Some((0b10, 2, 2)));
        assert_eq!(read("ob3"), Some((0b01, 2, 2)));
        assert_eq!([read(""), read("12o"), read("1o"), read("3$")], [None; 4]);
    }

    #[test]
    fn the_letters_before_the_start_play_no_part() {
        for before in [0, 1, 25, 26, 27, 40] {
            let runs = ShortRuns::at(format!("{}b3o4b$", "9".repeat(before)).as_bytes(), before);
            assert_eq!(runs, Some(ShortRuns { cells: 0b1110, length: 8, letters: 5 }));
        }
    }

    #[test]
    fn no_run_is_cut_in_two_at_the_end_of_a_word() {
        let (cells, length, letters) = read(&"9o".repeat(20)).unwrap();
        assert_eq!((cells.count_ones() as usize, length), (letters / 2 * 9, letters / 2 * 9));
        assert_eq!(read(&format!("b{}", "2o".repeat(20))), Some((!0 >> 34 << 1, 31, 31)));
    }
}
