//! The conditions for a birth or a survival: counts of neighbors, or only some arrangements of a count.
//!
//! Arrangements that differ by a rotation or a reflection are one class, and Hensel's notation gives each a letter.

use std::fmt;
use std::sync::LazyLock;

/// The neighbors, clockwise.
pub const N: u8 = 1;
pub const NE: u8 = 2;
pub const E: u8 = 4;
pub const SE: u8 = 8;
pub const S: u8 = 16;
pub const SW: u8 = 32;
pub const W: u8 = 64;
pub const NW: u8 = 128;

/// One member of each class, for 0 to 4 neighbors. Those for 5 to 8 are their complements.
#[rustfmt::skip]
const MEMBERS: [&[(char, u8)]; 5] = [
    &[(' ', 0)],
    &[('c', NE), ('e', N)],
    &[('a', NW | N), ('c', NW | NE), ('e', N | W), ('i', N | S), ('k', NW | E), ('n', NW | SE)],
    &[('a', NW | N | W), ('c', NW | NE | SW), ('e', N | W | E), ('i', NW | N | NE), ('j', N | NE | W),
      ('k', N | E | SW), ('n', NW | NE | W), ('q', N | NE | SW), ('r', NW | W | E), ('y', NW | E | SW)],
    &[('a', NW | N | NE | W), ('c', NW | NE | SW | SE), ('e', N | E | S | W), ('i', NW | NE | W | E),
      ('j', N | W | E | SW), ('k', NW | N | E | SW), ('n', NW | N | NE | SW), ('q', N | NE | E | SW),
      ('r', NW | N | W | E), ('t', NW | W | E | SW), ('w', N | NE | W | SW), ('y', NW | NE | E | SW),
      ('z', NE | W | E | SW)],
];

/// The 51 classes are numbered by count, then by letter. This is each count's first.
const FIRST: [u8; 10] = [0, 1, 3, 9, 19, 32, 42, 48, 50, 51];

/// The class of each arrangement.
static CLASSES: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let mut table = [0; 256];
    for (class, _, member) in (0..=8).flat_map(classes) {
        let mirrored = member.reverse_bits().rotate_left(1);
        for turn in [0, 2, 4, 6] {
            table[usize::from(member.rotate_left(turn))] = class;
            table[usize::from(mirrored.rotate_left(turn))] = class;
        }
    }
    table
});

/// Returns the number, the letter and a member of each class with this count.
fn classes(count: u8) -> impl Iterator<Item = (u8, char, u8)> {
    let members = (FIRST[usize::from(count)]..).zip(MEMBERS[usize::from(count.min(8 - count))]);
    members.map(move |(class, &(letter, member))| (class, letter, if count > 4 { !member } else { member }))
}

/// A set of arrangements of neighbors, with a bit for each class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts(u64);

impl Counts {
    pub const NONE: Self = Self(0);

    const fn all_of(count: u8) -> u64 {
        (1 << FIRST[count as usize + 1]) - (1 << FIRST[count as usize])
    }

    /// Adds every arrangement of this count, from 0 to 8.
    pub const fn with(self, count: u8) -> Self {
        Self(self.0 | Self::all_of(count))
    }

    /// Makes the set of the arrangements for which `allows` holds, which must not depend on how they are turned.
    pub fn of(allows: impl Fn(u8) -> bool) -> Self {
        Self((0..=8).flat_map(classes).map(|(class, _, member)| u64::from(allows(member)) << class).sum())
    }

    /// The arrangements that it does not have.
    pub fn opposite(self) -> Self {
        Self::of(|neighbors| !self.allows(neighbors))
    }

    /// Whether it has this count in every arrangement.
    pub fn contains(self, count: u8) -> bool {
        self.with(count) == self
    }

    /// Returns the counts that it has in every arrangement.
    pub fn ascending(self) -> impl Iterator<Item = u8> {
        (0..=8).filter(move |&count| self.contains(count))
    }

    /// Whether any count needs letters.
    pub fn has_letters(self) -> bool {
        self.ascending().fold(Self::NONE, Self::with) != self
    }

    /// Whether it has this arrangement, which is made of [`N`], [`NE`] and so on.
    pub fn allows(self, neighbors: u8) -> bool {
        self.0 >> CLASSES[usize::from(neighbors)] & 1 == 1
    }

    /// Reads lower-case text such as `23` or `2-a3ik`.
    ///
    /// A count that stands twice is read as in Golly: its letters are joined, and one minus holds for all of them.
    pub fn parse(mut text: &str) -> Result<Self, String> {
        let (mut mentioned, mut negated, mut named) = (Self::NONE, Self::NONE, 0);
        while let Some(digit) = text.chars().next() {
            let count = digit.to_digit(9).ok_or("Counts of neighbors go from 0 to 8.")? as u8;
            let (letters, rest) = text[1..].split_at(text[1..].find(char::is_numeric).unwrap_or(text.len() - 1));
            match letters.strip_prefix('-') {
                Some("") => return Err(format!("A minus must be followed by the letters that {count} goes without.")),
                Some(_) => negated = negated.with(count),
                None => {}
            }
            named |= Self::named(count, letters.strip_prefix('-').unwrap_or(letters))?;
            (mentioned, text) = (mentioned.with(count), rest);
        }
        let classes = |count: u8| match (Self::all_of(count), negated.contains(count)) {
            (all, false) if named & all != 0 => named & all,
            (all, _) => all & !named,
        };
        Ok(Self(mentioned.ascending().map(classes).sum()))
    }

    /// Reads each count with its letters by itself, and allows what any of them does.
    pub fn parse_each(text: &str) -> Option<Self> {
        let (mut union, mut rest) = (Self::NONE, text);
        while !rest.is_empty() {
            let (before, last) = rest.split_at(rest.rfind(char::is_numeric)?);
            (union.0, rest) = (union.0 | Self::parse(last).ok()?.0, before);
        }
        Some(union)
    }

    fn named(count: u8, letters: &str) -> Result<u64, String> {
        letters.chars().try_fold(0, |named, letter| {
            let class = classes(count).find(|&(_, other, _)| other == letter);
            let (class, ..) = class.ok_or_else(|| format!("{count} neighbors have no arrangement {letter:?}."))?;
            Ok(named | 1 << class)
        })
    }
}

/// Writes Hensel's notation, with a minus where that is shorter.
impl fmt::Display for Counts {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for count in (0..=8).filter(|&count| self.0 & Self::all_of(count) != 0) {
            let letters = |bit: u64| -> String {
                classes(count).filter(|(class, ..)| self.0 >> class & 1 == bit).map(|(_, letter, _)| letter).collect()
            };
            match (letters(1), letters(0)) {
                (_, without) if without.is_empty() => write!(out, "{count}")?,
                (with, without) if with.len() > without.len() + 1 => write!(out, "{count}-{without}")?,
                (with, _) => write!(out, "{count}{with}")?,
            }
        }
        Ok(())
    }
}
