// Knows nothing at first. The whole species learns from every fight which attack works against which glyph,
// and then hunts only what it can beat. So it can also beat critters that nobody has written yet.
const WAYS = [Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST];
const ATTACKS = [Attack.ROAR, Attack.POUNCE, Attack.SCRATCH];

class Husky extends Critter {
  // For each glyph, how well each attack has done against it.
  static lessons = new Map();
  heading = WAYS[Math.floor(Math.random() * 4)];

  static marksFor(glyph) {
    if (!Husky.lessons.has(glyph)) Husky.lessons.set(glyph, [0, 0, 0]);
    return Husky.lessons.get(glyph);
  }

  getMove() {
    const isPrey = (glyph) => Husky.lessons.has(glyph) && Math.max(...Husky.marksFor(glyph)) > 0;
    const prey = WAYS.find((way) => isPrey(this.getNeighbor(way)));
    const food = WAYS.find((way) => this.getNeighbor(way) === ".");
    if (Math.random() < 0.1) this.heading = WAYS[Math.floor(Math.random() * 4)];
    return prey ?? food ?? this.heading;
  }

  fight(opponent) {
    this.marks = Husky.marksFor(opponent);
    this.choice = this.marks.indexOf(Math.max(...this.marks));
    return ATTACKS[this.choice];
  }

  win() {
    this.marks[this.choice]++;
  }

  lose() {
    // A sleeper loses whatever it answers, which teaches nothing.
    if (this.isBusy) return;
    this.marks[this.choice] -= 3;
    // What beat this attack is beaten by the one before it in the list.
    this.marks[(this.choice + 2) % 3]++;
  }

  sleep() {
    this.isBusy = true;
  }
  mate() {
    this.isBusy = true;
  }
  wakeup() {
    this.isBusy = false;
  }
  mateEnd() {
    this.isBusy = false;
  }

  eat() {
    return true;
  }

  getColor() {
    return "#b07cff";
  }

  toString() {
    return "§";
  }
}
