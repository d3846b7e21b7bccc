//! Golly's macrocell format, which is a quadtree with a line for each square.
//!
//! A line is 8 x 8 cells of two states, as in `.*$..*$***$`, or a level and four quadrants. At level 1 those are states.
//! Above it they are earlier lines, which count from 1, and 0 is the empty square. The last line is the root.

use std::fmt::Write;

use super::canvas::{check_position, too_far, too_many_cells};
use super::{PatternInfo, rle, topology};
use crate::formats::bad_file;
use crate::formats::text::lines;
use crate::limits::LIMITS;
use crate::refusal::{Result, quoted};
use crate::sim::life::{Marks, Rules};
use crate::sim::quadtree::{BLOCK_LEVEL, BLOCK_SIDE, EMPTY, GREATEST_LEVEL, Id, Memo, Nodes, Packing, start_in_block};
use crate::sim::{Border, Extent, Grid, Position, Quadtree, Shape};

/// The level of a line that draws cells of two states.
const PICTURE_LEVEL: u8 = 3;

/// Where a tree's cell (0, 0) is on a bounded board. Golly has it a row below the middle.
fn origin_on(shape: Shape) -> (i64, i64) {
    ((shape.width / 2).into(), (shape.height / 2 + 1).into())
}

/// What one line says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Square {
    /// A byte for each row, with the westernmost cell in the lowest bit.
    Picture([u8; 8]),
    Quadrants(u8, [u32; 4]),
    /// A square of a block's level or more, which is in the tree.
    Stored(u8, Id),
}

impl Square {
    fn level(self) -> u8 {
        match self {
            Self::Picture(_) => PICTURE_LEVEL,
            Self::Quadrants(level, _) | Self::Stored(level, _) => level,
        }
    }

    fn parse(line: &str) -> Option<Self> {
        if line.starts_with(['.', '*', '$']) {
            let mut rows = [0; 8];
            for (y, row) in line.split_terminator('$').enumerate() {
                (row.len() <= 8 && row.bytes().all(|cell| b".*".contains(&cell))).then_some(())?;
                *rows.get_mut(y)? = row.bytes().rev().fold(0, |bits, cell| bits << 1 | u8::from(cell == b'*'));
            }
            return Some(Self::Picture(rows));
        }
        let mut numbers = line.split_ascii_whitespace().map(|word| word.parse::<u32>().ok());
        let mut next = || numbers.next().flatten();
        let square = Self::Quadrants(next()?.try_into().ok()?, [next()?, next()?, next()?, next()?]);
        numbers.next().is_none().then_some(square)
    }
}

/// A file's squares so far, and the tree that the large ones are in.
struct Reader {
    squares: Vec<Square>,
    tree: Quadtree,
    /// The marks to take off the states, under a rule such as LifeHistory.
    marks: Option<Marks>,
}

/// Reads a macrocell file. Its cells are a whole tree, and so need no canvas.
pub(super) fn read(text: &str, cells: &mut Option<Quadtree>) -> Result<PatternInfo> {
    let mut info = PatternInfo { is_floating: true, ..PatternInfo::default() };
    let (mut reader, mut last_line) =
        (Reader { squares: Vec::new(), tree: Quadtree::new(Packing::Bits), marks: None }, 1);
    for (number, line) in lines(text).map(|(number, line)| (number, line.trim())) {
        if let Some(rule) = line.strip_prefix("#R") {
            let name = topology::name_of(rule);
            (info.rule_name, reader.marks) = (Some(name.to_owned()), Marks::of(name).map(|(marks, _)| marks));
            let (rule, shape) = topology::read_rule(rule.trim(), number)?;
            (info.rule, info.board) = (Some(rule), shape.map(|shape| (shape, origin_on(shape))));
        } else if let Some(generation) = line.strip_prefix("#G") {
            info.is_inverted = rle::is_odd(generation.trim());
        } else if !line.is_empty() && !line.starts_with('#') && !line.starts_with("[M2]") {
            reader.add(line).map_err(|why| why.on_line(number))?;
            last_line = number;
        }
    }
    info.notes.extend(reader.marks.map(|_| topology::UNMARKED.to_owned()));
    *cells = Some(reader.finish().map_err(|why| why.on_line(last_line))?);
    Ok(info)
}

impl Reader {
    fn add(&mut self, line: &str) -> Result<()> {
        let wrong = || bad_file(1, format!("{} is not a square of a macrocell file. Was it cut short?", quoted(line)));
        let square = Square::parse(line).ok_or_else(wrong)?;
        if self.squares.is_empty() && square.level() == 1 {
            self.tree = Quadtree::new(Packing::Bytes);
        }
        let square = match square {
            Square::Quadrants(1, mut states) if states.iter().all(|&state| state < 256) => {
                let mixed = || bad_file(1, "The file has squares of two states, and then some of many.");
                if let Some(marks) = self.marks {
                    for state in &mut states {
                        *state = marks.unmark(*state as u8)?.into();
                    }
                }
                Some(Square::Quadrants(1, states))
                    .filter(|_| self.tree.nodes.packing == Packing::Bytes)
                    .ok_or_else(mixed)?
            }
            Square::Quadrants(level @ 2.., quadrants) => self.join(level, quadrants)?,
            Square::Picture(_) => square,
            _ => return Err(wrong()),
        };
        self.squares.push(square);
        let bytes = self.tree.nodes.bytes() + size_of_val(&self.squares[..]);
        if bytes > LIMITS.plane_file_bytes { Err(too_many_cells()) } else { Ok(()) }
    }

    /// The square of a line, or `None` for the number 0 and for a line that is yet to come.
    fn square(&self, number: u32) -> Option<Square> {
        self.squares.get((number as usize).checked_sub(1)?).copied()
    }

    fn join(&mut self, level: u8, quadrants: [u32; 4]) -> Result<Square> {
        let fits = |&number: &u32| number == 0 || self.square(number).is_some_and(|part| part.level() == level - 1);
        if let Some(number) = quadrants.iter().find(|number| !fits(number)) {
            return Err(bad_file(1, format!("Square {number} is not an earlier one of level {}.", level - 1)));
        }
        let id_of = |number| if let Some(Square::Stored(_, id)) = self.square(number) { id } else { EMPTY };
        let (square, ids) = (Square::Quadrants(level, quadrants), quadrants.map(id_of));
        Ok(match level {
            ..BLOCK_LEVEL => square,
            BLOCK_LEVEL => Square::Stored(level, self.tree.nodes.pack(&self.block(square))),
            _ => Square::Stored(level, self.tree.nodes.join(ids, level)),
        })
    }

    /// Returns a block with a small square in its top-left corner.
    fn block(&self, square: Square) -> [u8; BLOCK_SIDE * BLOCK_SIDE] {
        let mut block = [0; BLOCK_SIDE * BLOCK_SIDE];
        self.paint(square, &mut block);
        block
    }

    fn paint(&self, square: Square, cells: &mut [u8]) {
        match square {
            Square::Picture(rows) => {
                for (row, cells) in rows.into_iter().zip(cells.chunks_mut(BLOCK_SIDE)) {
                    cells[..8].copy_from_slice(&std::array::from_fn::<_, 8, _>(|x| row >> x & 1));
                }
            }
            Square::Quadrants(level, quadrants) => {
                for (place, number) in quadrants.into_iter().enumerate() {
                    let cells = &mut cells[start_in_block(place, level)..];
                    match self.square(number) {
                        _ if level == 1 => cells[0] = number as u8,
                        Some(part) => self.paint(part, cells),
                        None => {}
                    }
                }
            }
            Square::Stored(_, id) => cells.copy_from_slice(&self.tree.nodes.unpack(id)),
        }
    }

    fn finish(mut self) -> Result<Quadtree> {
        let Some(&root) = self.squares.last() else { return Ok(self.tree) };
        if self.squares.iter().rev().skip(1).any(|square| square.level() >= root.level()) {
            return Err(bad_file(1, "The last square is not the largest. Was the file cut short?"));
        }
        let Square::Stored(level @ 6.., id) = root else {
            let grid = Grid::from_cells(BLOCK_SIDE as u32, self.block(root).to_vec()).expect("a block is square");
            let corner = -1 << (root.level() - 1);
            return Ok(Quadtree::from_grid(&grid, Position { x: corner, y: corner }));
        };
        (self.tree.root, self.tree.level) = (id, level);
        self.tree.shrink();
        if self.tree.level > GREATEST_LEVEL {
            return Err(too_far());
        }
        let extent = self.tree.extent().unwrap_or(Extent::ORIGIN);
        check_position(extent.corner()).and(check_position(extent.last())).map(|()| self.tree)
    }
}

/// Writes a grid so that Golly puts it in the same place on the same board.
pub fn write_grid(grid: &Grid, rules: &Rules, border: Option<Border>) -> Vec<u8> {
    let shape = border.map(|border| Shape { width: grid.size().0, height: grid.size().1, border });
    let (x, y) = shape.map(origin_on).unwrap_or_default();
    write(&Quadtree::from_grid(grid, Position { x: -x, y: -y }), rules, shape, false)
}

/// Writes a tree. Cells that are inverted are those of an odd generation to Golly.
pub fn write(tree: &Quadtree, rules: &Rules, board: Option<Shape>, is_inverted: bool) -> Vec<u8> {
    let rule = topology::write_rule(rules, board);
    // Golly reads squares of 8 x 8 only under rules that count and have two states, and then no others.
    let has_pictures = rules.counted().is_some() && rules.states() == 2 && tree.highest_value() <= 1;
    let text = format!("[M2] (biotope)\n#R {rule}\n{}", if is_inverted { "#G 1\n" } else { "" });
    let mut writer = Writer { nodes: &tree.nodes, has_pictures, text, lines: Memo::default(), stored: Memo::default() };
    writer.stored_square(tree.root, tree.level);
    writer.text.into_bytes()
}

/// A macrocell file that is being written.
struct Writer<'a> {
    nodes: &'a Nodes,
    has_pictures: bool,
    text: String,
    /// The number of each line by what it says, and by the tree's square that it stands for.
    lines: Memo<Square, u32>,
    stored: Memo<(Id, u8), u32>,
}

impl Writer<'_> {
    fn stored_square(&mut self, id: Id, level: u8) -> u32 {
        if let Some(&known) = self.stored.get(&(id, level)).or((id == EMPTY).then_some(&0)) {
            return known;
        }
        let number = if level == BLOCK_LEVEL {
            self.small_square(&self.nodes.unpack(id), level)
        } else {
            let quadrants = self.nodes.quadrants(id).map(|quadrant| self.stored_square(quadrant, level - 1));
            self.line(Square::Quadrants(level, quadrants))
        };
        self.stored.insert((id, level), number);
        number
    }

    /// Writes the square whose top-left cell is the first of `cells`, which go on in the rows of a block.
    fn small_square(&mut self, cells: &[u8], level: u8) -> u32 {
        if level == PICTURE_LEVEL && self.has_pictures {
            let row = |y: usize| cells[y * BLOCK_SIDE..][..8].iter().rev().fold(0, |bits, cell| bits << 1 | cell);
            return self.line(Square::Picture(std::array::from_fn(row)));
        }
        let quadrants = std::array::from_fn(|place| match &cells[start_in_block(place, level)..] {
            cells if level == 1 => cells[0].into(),
            cells => self.small_square(cells, level - 1),
        });
        self.line(Square::Quadrants(level, quadrants))
    }

    /// Returns a square's number, and writes its line if it is new.
    fn line(&mut self, square: Square) -> u32 {
        if matches!(square, Square::Picture([0, 0, 0, 0, 0, 0, 0, 0]) | Square::Quadrants(_, [0, 0, 0, 0])) {
            return 0;
        }
        let new = self.lines.len() as u32 + 1;
        let number = *self.lines.entry(square).or_insert(new);
        match square {
            Square::Picture(rows) if number == new => {
                for row in rows {
                    let cell = |x: u32| if row >> x & 1 == 1 { '*' } else { '.' };
                    self.text.extend((0..8 - row.leading_zeros()).map(cell).chain(['$']));
                }
                self.text.push('\n');
            }
            Square::Quadrants(level, [a, b, c, d]) if number == new => {
                writeln!(self.text, "{level} {a} {b} {c} {d}").expect("memory can be written to");
            }
            _ => {}
        }
        number
    }
}
