// Zigzags to the north-east or the south-east, and eats all that it finds.
class Ant extends Critter {
  moves = 0;

  constructor(walkSouth) {
    super();
    this.walkSouth = walkSouth;
  }

  getMove() {
    if (this.moves++ % 2 === 1) return Direction.EAST;
    return this.walkSouth ? Direction.SOUTH : Direction.NORTH;
  }

  eat() {
    return true;
  }

  fight() {
    return Attack.SCRATCH;
  }

  getColor() {
    return Color.RED;
  }

  toString() {
    return "%";
  }
}
