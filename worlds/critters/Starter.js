// Your own critter. Change an answer, try it, and see what happens.
class Husky extends Critter {
  // Fields are what each critter remembers.
  steps = 0;

  // Direction.NORTH, SOUTH, EAST, WEST or CENTER
  getMove() {
    this.steps++;
    return Direction.EAST;
  }

  // Asked when it stands on food. A meal scores, and may put it to sleep.
  eat() {
    return false;
  }

  // Roar beats scratch, scratch beats pounce, and pounce beats roar.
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
