// The species keeps one map of where it has been. Each goes where nobody has looked for longest,
// so together they comb the board for food instead of crossing their own tracks.
const BLOCK = 4;
const WAYS = [
  { direction: Direction.NORTH, east: 0, south: -1 },
  { direction: Direction.EAST, east: 1, south: 0 },
  { direction: Direction.SOUTH, east: 0, south: 1 },
  { direction: Direction.WEST, east: -1, south: 0 },
];

function counter(glyph) {
  if (glyph === "S") return Attack.POUNCE;
  return /^[%1-9]$/.test(glyph) ? Attack.ROAR : Attack.SCRATCH;
}

class Husky extends Critter {
  // When each block was last visited, row by row. The clock is the number of moves that the species has made.
  static visited = [];
  static clock = 0;

  getMove() {
    const columns = Math.ceil(this.getWidth() / BLOCK);
    const rows = Math.ceil(this.getHeight() / BLOCK);
    const column = Math.floor(this.getX() / BLOCK);
    const row = Math.floor(this.getY() / BLOCK);
    if (Husky.visited.length !== columns * rows) Husky.visited = new Array(columns * rows).fill(0);
    Husky.visited[row * columns + column] = ++Husky.clock;

    let best = Direction.CENTER;
    let oldest = Infinity;
    for (const { direction, east, south } of WAYS) {
      const glyph = this.getNeighbor(direction);
      if (glyph === ".") return direction;
      // The board's sides are joined.
      const when = Husky.visited[((row + south + rows) % rows) * columns + ((column + east + columns) % columns)];
      if (when < oldest && glyph !== "#" && glyph !== "M") {
        best = direction;
        oldest = when;
      }
    }
    return best;
  }

  eat() {
    return true;
  }

  fight(opponent) {
    return counter(opponent);
  }

  getColor() {
    return "#2ec4b6";
  }

  toString() {
    return "M";
  }
}
