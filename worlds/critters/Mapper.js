// The species keeps one map of where it has been. Each goes where nobody has looked for longest,
// so together they comb the board for food instead of crossing their own tracks.
const WAYS = [
  [Direction.NORTH, 0, -1],
  [Direction.EAST, 1, 0],
  [Direction.SOUTH, 0, 1],
  [Direction.WEST, -1, 0],
].map(([direction, east, south]) => ({ direction, east, south }));

function counter(glyph) {
  if (glyph === "S") return Attack.POUNCE;
  return /^[%1-9]$/.test(glyph) ? Attack.ROAR : Attack.SCRATCH;
}

class Husky extends Critter {
  // When each cell was last seen, row by row. The clock is the number of moves that the species has made.
  static seen = new Uint32Array(0);
  static clock = 0;

  getMove() {
    const x = this.getX();
    const y = this.getY();
    const width = this.getWidth();
    const height = this.getHeight();
    if (Husky.seen.length !== width * height) Husky.seen = new Uint32Array(width * height);
    Husky.clock++;

    let best = Direction.CENTER;
    let oldest = Infinity;
    for (const { direction, east, south } of WAYS) {
      // The board's sides are joined.
      const next = ((y + south + height) % height) * width + ((x + east + width) % width);
      const beyond = ((y + 2 * south + height) % height) * width + ((x + 2 * east + width) % width);
      const glyph = this.getNeighbor(direction);
      if (glyph === ".") return direction;
      Husky.seen[next] = Husky.clock;
      const lastSeen = Husky.seen[beyond] + Math.random() * 10;
      if (lastSeen < oldest && glyph !== "#" && glyph !== "M") {
        best = direction;
        oldest = lastSeen;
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
