// Your own critter. Change an answer, and try it.
class Husky extends Critter {
  // Fields are what each critter remembers.
  steps = 0;

  // Direction.NORTH, SOUTH, EAST, WEST or CENTER
  getMove() {
    this.steps++;
    return Direction.EAST;
  }

  // Asked on food. A meal scores, and may bring sleep.
  eat() {
    return false;
  }

  // Roar beats scratch, scratch pounce, and pounce roar.
  fight(opponent) {
    return Attack.SCRATCH;
  }

  getColor() {
    return Color.ORANGE;
  }

  toString() {
    return "Y";
  }
}
