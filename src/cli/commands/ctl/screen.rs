//! Draws a world in a terminal, two blocks to a character, with its populations beside it.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, Write};

use console::Term;
use serde_json::Value;

use super::viewport::Viewport;
use super::words::{plain, state};
use crate::cli::io::terminal::{fitted, half_blocks};
use crate::printable::printable;
use crate::stream::{Mirror, Mirrored};

/// The columns of a sparkline.
const SPARK: usize = 14;
const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// One of the 256 colors that nearly every terminal has.
type TerminalColor = u8;
const BOARD: TerminalColor = 234;

/// The terminal on which `ctl watch` draws. Dropping it gives the shell's screen back.
pub struct Screen {
    name: String,
    /// Whether it redraws in place. Otherwise frames follow one another.
    is_live: bool,
    is_colorful: bool,
    has_drawn: bool,
    /// Each thing's count in the latest frames.
    recent: BTreeMap<String, VecDeque<f64>>,
}

impl Screen {
    pub fn new(name: &str, is_endless: bool) -> Self {
        let (is_live, is_colorful) = (is_endless && Term::stdout().is_term(), console::colors_enabled());
        Self { name: printable(name), is_live, is_colorful, has_drawn: false, recent: BTreeMap::new() }
    }

    pub fn draw(&mut self, heading: &Value, mirror: &Mirror, viewport: Viewport) -> io::Result<()> {
        let [tick, viewers] = ["tick", "viewers"].map(|field| plain(&mirror.status[field]));
        let scale = if viewport.step > 1 { format!(", 1:{}", viewport.step) } else { String::new() };
        let mut lines = vec![format!("{} at tick {tick}: {}, {viewers} watching{scale}", self.name, state(heading))];
        let (board, panel) = (self.board(heading, mirror, viewport), self.populations(heading, &mirror.status));
        let blank = " ".repeat(viewport.size().0 as usize);
        for row in 0..board.len().max(panel.len()) {
            lines.push(format!("{}  {}", board.get(row).unwrap_or(&blank), panel.get(row).map_or("", String::as_str)));
        }
        if !self.is_live {
            return writeln!(io::stdout(), "{}", lines.join("\n"));
        }
        // The other screen leaves the shell's own untouched. Lines are cut, not wrapped.
        let start = if std::mem::replace(&mut self.has_drawn, true) { "" } else { "\x1b[?1049h\x1b[?25l\x1b[?7l" };
        lines.truncate(Term::stdout().size().0.saturating_sub(1).into());
        let mut out = io::stdout().lock();
        out.write_all(format!("{start}\x1b[H{}\x1b[K\x1b[J", lines.join("\x1b[K\n")).as_bytes())?;
        out.flush()
    }

    fn board(&self, heading: &Value, mirror: &Mirror, viewport: Viewport) -> Vec<String> {
        let inks = |list: &str| Vec::from_iter(items(&heading["description"][list]).iter().map(ink_of));
        let (palette, legend, (columns, rows)) = (inks("palette"), inks("legend"), viewport.size());
        let ink = |x, y| match most_notable(viewport.blocks_of(x, y).map(|block| mirror.block(block))) {
            Mirrored { figure: Some(thing), .. } => legend.get(usize::from(thing)).copied(),
            Mirrored { ground, .. } => palette.get(usize::from(ground)).copied().filter(|_| ground > 0),
        };
        let line = |y: u64| self.paint((0..columns).map(|x| (ink(x, y), ink(x, y + 1))));
        (0..rows).step_by(2).map(line).collect()
    }

    /// Paints a line from the upper and the lower color of each character.
    fn paint(&self, pairs: impl Iterator<Item = (Option<TerminalColor>, Option<TerminalColor>)>) -> String {
        if !self.is_colorful {
            return pairs.map(|(upper, lower)| half_blocks(upper.is_some(), lower.is_some())).collect();
        }
        let (mut line, mut last) = (String::new(), None);
        for pair in pairs {
            if last.replace(pair) != Some(pair) {
                line += &format!("\x1b[38;5;{};48;5;{}m", pair.0.unwrap_or(BOARD), pair.1.unwrap_or(BOARD));
            }
            line.push('▀');
        }
        line + "\x1b[0m"
    }

    fn populations(&mut self, heading: &Value, status: &Value) -> Vec<String> {
        let mut rows = Vec::new();
        for thing in items(&heading["description"]["legend"]) {
            let place = items(&heading["stats"]).iter().position(|stat| *stat == thing["stats"][0]);
            let count = place.and_then(|place| status["counts"][place].as_f64()).unwrap_or(0.0);
            // "Ant.alive" is simply Ant.
            let name = plain(if items(&thing["stats"]).len() > 1 { &thing["name"] } else { &thing["stats"][0] });
            if count != 0.0 || thing["expected"] == true || self.recent.contains_key(&name) {
                let swatch = self.paint([(Some(ink_of(thing)), Some(ink_of(thing)))].into_iter());
                rows.push(format!("{swatch} {} {count:>8} {}", fitted(&name, 10), self.sparkline(&name, count)));
            }
        }
        rows
    }

    fn sparkline(&mut self, name: &str, count: f64) -> String {
        let recent = self.recent.entry(name.to_owned()).or_default();
        recent.push_back(count);
        recent.drain(..recent.len().saturating_sub(SPARK));
        let (least, most) = recent.iter().fold((count, count), |(least, most), &one| (least.min(one), most.max(one)));
        let bar = |&count: &f64| BARS[((count - least) / (most - least).max(1.0) * 7.0) as usize];
        recent.iter().map(bar).collect()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if self.has_drawn {
            let _ = write!(io::stdout(), "\x1b[?7h\x1b[?25h\x1b[?1049l").and_then(|()| io::stdout().flush());
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Picks the block that a square shows. As on the page, nothing alone vanishes: a figure wins over the ground, and any
/// ground over none.
fn most_notable(blocks: impl Iterator<Item = Mirrored>) -> Mirrored {
    blocks.max_by_key(|block| (block.figure, block.ground)).unwrap_or_default()
}

/// Returns the nearest color in the terminal's color cube. Black is lifted, or a Vulture would vanish on the board.
fn ink_of(thing: &Value) -> TerminalColor {
    const LEVELS: [u32; 6] = [0, 95, 135, 175, 215, 255];
    const DARK_GRAY: TerminalColor = 240;
    let color = thing["tint"]["dark"].as_str().and_then(|hex| u32::from_str_radix(hex.get(1..)?, 16).ok()).unwrap_or(0);
    let nearest = |shift: u32| (0..6).min_by_key(|&level| LEVELS[usize::from(level)].abs_diff(color >> shift & 0xff));
    match [16, 8, 0].map(|shift| nearest(shift).unwrap_or(0)) {
        [0, 0, 0] => DARK_GRAY,
        [red, green, blue] => 16 + 36 * red + 6 * green + blue,
    }
}
