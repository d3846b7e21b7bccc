// The species keeps one map of where it has been. Each goes where nobody has looked for longest,
// so together they comb the board for food instead of crossing their own tracks.
const STEPS = { NORTH: [0, -1], EAST: [1, 0], SOUTH: [0, 1], WEST: [-1, 0] };

function counter(glyph) {
  if (glyph === "S") return Attack.POUNCE;
  return /^[%1-9]$/.test(glyph) ? Attack.ROAR : Attack.SCRATCH;
}

class Husky extends Critter {
  // When each cell was last seen. The clock is the number of moves that the species has made.
  static seen = new Map();
  static clock = 0;

  // As one number. The board's sides are joined.
  cell(way, steps) {
    const x = (this.getX() + STEPS[way][0] * steps + this.getWidth()) % this.getWidth();
    const y = (this.getY() + STEPS[way][1] * steps + this.getHeight()) % this.getHeight();
    return y * this.getWidth() + x;
  }

  appeal(way) {
    const glyph = this.getNeighbor(way);
    if (glyph === ".") return Infinity;
    if (glyph === "#" || glyph === this.toString()) return -Infinity;
    const age = (steps) => Husky.clock - (Husky.seen.get(this.cell(way, steps)) ?? -1000);
    return age(2) + age(3) + Math.random() * 10;
  }

  getMove() {
    const ways = Object.keys(STEPS);
    const appeals = ways.map((way) => this.appeal(way));
    Husky.clock++;
    for (const way of ways) Husky.seen.set(this.cell(way, 1), Husky.clock);
    return ways[appeals.indexOf(Math.max(...appeals))];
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
