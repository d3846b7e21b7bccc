//! The Life community's formats: which one a text is in, and where its cells go in a world.

mod apgcode;
mod canvas;
pub mod macrocell;
mod mcell;
mod pictures;
mod rle;
mod runs;
mod short_runs;
mod topology;
mod viewer;
mod writing;

use std::sync::Arc;

pub use apgcode::is_apgcode;
use canvas::{Canvas, check_size};
pub use pictures::write as write_plaintext;
pub(super) use pictures::{is_alive, is_row as is_picture_row};
pub(super) use rle::is_header as is_rle_header;
pub use writing::{write_plane, write_rle};

use super::text::{first_lines, lines};
use super::{Lines, Loaded, bad_file, table};
use crate::limits::LIMITS;
use crate::refusal::{Code, Refusal, Result};
use crate::sim::life::{RuleFile, Rules};
use crate::sim::quadtree::Packing;
use crate::sim::{Border, Edit, Extent, Grid, Notes, Position, Quadtree, Region, Shape};

/// A grid grows until this many cells are free on every side of a pattern.
const MARGIN: u64 = 32;

/// A pattern file's cells, with the rule and the board that it asks for.
#[derive(Debug)]
pub struct Pattern {
    /// The cells, where the file puts them on the plane.
    cells: Arc<Quadtree>,
    /// The least rectangle that holds all that is not empty, or one empty cell.
    pub extent: Extent,
    /// Where that is, from the file's own top-left corner.
    pub offset: (i64, i64),
    /// The file's rule, if it names one. A rule that biotope lacks is no fault until someone wants it.
    pub rule: Option<Result<Rules>>,
    /// The rule as the file has it, which may be the name of a rule file.
    pub rule_name: Option<String>,
    /// The exact grid that the file asks for, and where its top-left cell is on the plane.
    board: Option<(Shape, Position)>,
    /// Whether it is of an odd generation. Under some rules with B0 its cells then stand for the dead ones.
    is_inverted: bool,
}

impl Pattern {
    /// Its rule as it is shown. A name that is not known here may still be that of a world's rule file.
    pub fn shown_rule(&self) -> Result<Option<String>> {
        match (&self.rule, &self.rule_name) {
            (Some(Err(_)), Some(name)) if RuleFile::is_name(name) => Ok(Some(name.clone())),
            (rule, _) => Ok(rule.clone().transpose()?.map(|rule| rule.trimmed().to_string())),
        }
    }

    pub fn border(&self) -> Option<Border> {
        self.board.map(|(shape, _)| shape.border)
    }

    pub fn population(&self) -> u128 {
        self.cells.population()
    }

    /// The cells within the extent, unless no bounded board is that large.
    pub fn grid(&self) -> Result<Grid> {
        check_size(self.extent, LIMITS.life_side.into())?;
        Ok(self.cells.draw(Region::exact(self.extent.corner(), (self.extent.width as u32, self.extent.height as u32))))
    }

    pub fn fits_a_board(&self) -> bool {
        check_size(self.extent, LIMITS.life_side.into()).is_ok()
    }

    /// Whether the plane can run its rule, if it has one.
    pub fn suits_the_plane(&self) -> bool {
        self.rule.iter().flatten().all(|rules| rules.check_endless().is_ok())
    }

    /// Returns the edit that puts it on the plane.
    pub fn on_the_plane(&self, rules: Option<Rules>) -> Edit {
        Edit::LoadPlane { cells: self.cells.clone(), rules, is_inverted: self.is_inverted }
    }

    /// The size that it gives a world of this size.
    pub fn size_from(&self, world: (u32, u32)) -> (u32, u32) {
        let margins = if self.cells.is_empty() { 0 } else { 2 * MARGIN };
        let grown = |side: u32, own: u64| side.max((own + margins).min(LIMITS.life_side.into()) as u32);
        let Extent { width, height, .. } = self.extent;
        self.board.map_or((grown(world.0, width), grown(world.1, height)), |(shape, _)| shape.size())
    }

    /// Places the cells on a grid of this size: in the middle, unless this is the file's own board.
    pub fn lay_out(&self, size: (u32, u32)) -> Result<Grid> {
        let Some((width, height)) = self.extent.size_within(size) else {
            let Extent { width, height, .. } = self.extent;
            let detail = format!("The pattern is {width} x {height}, and the grid only {} x {}.", size.0, size.1);
            return Err(Code::DoesNotFit.because(detail));
        };
        let centered = self.extent.corner().moved(-i64::from((size.0 - width) / 2), -i64::from((size.1 - height) / 2));
        let own = self.board.filter(|(shape, _)| shape.size() == size);
        Ok(self.cells.draw(Region::exact(own.map_or(centered, |(_, corner)| corner), size)))
    }
}

/// What a file says beside its cells.
#[derive(Default)]
struct PatternInfo {
    rule: Option<Result<Rules>>,
    rule_name: Option<String>,
    /// An exact grid, and where on it the plane's cell (0, 0) is.
    board: Option<(Shape, (i64, i64))>,
    /// Whether its coordinates count from anywhere, not from a corner.
    is_floating: bool,
    is_inverted: bool,
    /// How many columns and rows a picture has, the empty ones included.
    drawn: Option<(i64, i64)>,
    notes: Notes,
}

/// The formats of pattern files that can be told apart.
#[derive(Clone, Copy)]
enum PatternFormat {
    /// RLE, from this line on.
    Rle(u64),
    Plaintext,
    /// Life 1.05 and 1.06.
    Blocks,
    MCell,
    Macrocell,
    Apgcode,
    OnlyComments,
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['#', '!']) || viewer::begins_script(line)
}

pub fn is_pattern(text: &str) -> bool {
    format_of(text).is_some()
}

fn format_of(text: &str) -> Option<PatternFormat> {
    if is_apgcode(text) {
        return Some(PatternFormat::Apgcode);
    } else if pictures::is_drawn_with_hashes(text) {
        return Some(PatternFormat::Plaintext);
    }
    let comments = || first_lines(text).map(|(_, line)| line).take_while(|line| is_comment(line));
    let has_comment = |start: &str| {
        comments().any(|line| line.get(..start.len()).is_some_and(|line| line.eq_ignore_ascii_case(start)))
    };
    let body = || first_lines(text).skip_while(|(_, line)| is_comment(line)).take(LIMITS.title_rows);
    let Some((start, first)) = body().next() else {
        let is_mcell = has_comment("#MCell");
        return comments().next().map(|_| if is_mcell { PatternFormat::MCell } else { PatternFormat::OnlyComments });
    };
    let has_separators = |line: &str| line.contains([';', ',', '\t']);
    let is_table = || {
        body()
            .any(|(_, line)| has_separators(line) && super::kind::words(line).any(|word| table::number(word).is_some()))
    };
    let header = body().find(|(_, line)| rle::is_header(line));
    Some(match header {
        _ if first.starts_with("[M2]") => PatternFormat::Macrocell,
        _ if has_comment("#MCell") => PatternFormat::MCell,
        Some((line, _)) => PatternFormat::Rle(line),
        None if rle::is_body(body().map(|(_, line)| line), true) => PatternFormat::Rle(start),
        None if has_comment("#Life 1.0") => PatternFormat::Blocks,
        None if is_table() => return None,
        None if pictures::is_usual_row(first) && has_comment("#P") => PatternFormat::Blocks,
        None if rle::is_body(body().map(|(_, line)| line), false) => PatternFormat::Rle(start),
        None if pictures::is_usual_row(first) => PatternFormat::Plaintext,
        None if pictures::is_picture(body().map(|(_, line)| line).filter(|line| !is_comment(line))) => {
            PatternFormat::Plaintext
        }
        None => return None,
    })
}

/// Reads a pattern that has at most `longest` cells a side.
pub fn read(text: &str, longest: u64) -> Result<Loaded<Pattern>> {
    let format = format_of(text).ok_or_else(|| bad_file(1, "This is not a pattern."))?;
    let mut cells = Quadtree::new(Packing::Bits);
    let mut canvas = Canvas::new(&mut cells, longest);
    let mut whole = None;
    let PatternInfo { rule, rule_name, board, is_floating, is_inverted, mut notes, .. } = match format {
        PatternFormat::Rle(start) => rle::read(text, start, &mut canvas)?,
        PatternFormat::Plaintext => pictures::read_plaintext(text, &mut canvas)?,
        PatternFormat::Blocks => pictures::read_blocks(text, &mut canvas)?,
        PatternFormat::MCell => mcell::read(text, &mut canvas)?,
        PatternFormat::Apgcode => apgcode::read(text, &mut canvas)?,
        PatternFormat::Macrocell => macrocell::read(text, &mut whole)?,
        PatternFormat::OnlyComments => return Err(only_comments()),
    };
    let (origin, line_of_highest) = (canvas.origin, canvas.finish());
    let cells = Arc::new(whole.unwrap_or(cells));
    let extent = cells.extent().unwrap_or(Extent::ORIGIN);
    check_size(extent, longest)?;
    notes.extend(viewer::note_on_missing_cells(text));
    let board =
        board.map(|(shape, origin)| place(extent, shape, origin, &mut notes).map(|at| (shape, at))).transpose()?;
    let offset = if is_floating || cells.is_empty() { (0, 0) } else { (extent.x - origin.x, extent.y - origin.y) };
    let value = Pattern { cells, extent, offset, rule, rule_name, board, is_inverted };
    Ok(Loaded { value, notes, lines: Lines(vec![line_of_highest]) })
}

/// A picture as a grid of just its columns and rows. It ends at the first line that is not a row.
pub(super) fn read_picture(text: &str, longest: u32) -> Result<Loaded<Grid>> {
    let rows = lines(text).map(|(_, line)| line).take_while(|line| pictures::is_row(line.trim()));
    let text = String::from_iter(rows.flat_map(|row| [row, "\n"]));
    let mut cells = Quadtree::new(Packing::Bits);
    let mut canvas = Canvas::new(&mut cells, longest.into());
    let (width, height) = pictures::read_plaintext(&text, &mut canvas)?.drawn.unwrap_or_default();
    let whole = Extent::between(Position::default(), Position { x: width.max(1) - 1, y: height.max(1) - 1 });
    check_size(whole, longest.into()).map_err(|why| why.on_line(canvas.line))?;
    canvas.finish();
    Ok(Loaded::plain(cells.draw(Region::exact(whole.corner(), (whole.width as u32, whole.height as u32)))))
}

fn only_comments() -> Refusal {
    bad_file(1, "The file has only comments, and no cells. Was it cut short, or did it lose its line ends?")
}

/// Finds where the corner of a pattern's own board is on the plane. Golly drops the cells that fall off, but here none
/// is lost.
fn place(extent: Extent, shape: Shape, origin: (i64, i64), notes: &mut Notes) -> Result<Position> {
    let Some((width, height)) = extent.size_within(shape.size()) else {
        let Extent { width, height, .. } = extent;
        let detail =
            format!("The pattern is {width} x {height}, and its own grid only {} x {}.", shape.width, shape.height);
        return Err(Code::DoesNotFit.because(detail).on_line(1));
    };
    let wanted = (origin.0 + extent.x, origin.1 + extent.y);
    let at = (wanted.0.clamp(0, (shape.width - width).into()), wanted.1.clamp(0, (shape.height - height).into()));
    if at != wanted {
        notes.push("The pattern reached past the edge of its own grid, and was moved in.".to_owned());
    }
    Ok(extent.corner().moved(-at.0, -at.1))
}
