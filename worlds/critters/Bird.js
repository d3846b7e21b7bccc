// Flies clockwise round a square, and points the way that it last went.
class Bird extends Critter {
  moves = 0;
  side = 0;

  getMove() {
    this.side = Math.floor(this.moves++ / 3) % 4;
    return [Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST][this.side];
  }

  fight(opponent) {
    return opponent === "%" ? Attack.ROAR : Attack.POUNCE;
  }

  getColor() {
    return Color.BLUE;
  }

  toString() {
    return "^>V<"[this.side];
  }
}
