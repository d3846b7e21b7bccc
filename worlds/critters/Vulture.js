// A species is one file, so what a Vulture has from a Bird stands here too. The last class is the species.
class Flier extends Critter {
  moves = 0;

  getMove() {
    this.moves++;
    return [Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST][this.side()];
  }

  side() {
    return Math.floor(Math.max(this.moves - 1, 0) / 3) % 4;
  }

  fight(opponent) {
    return opponent === "%" ? Attack.ROAR : Attack.POUNCE;
  }

  toString() {
    return "^>V<"[this.side()];
  }
}

// Eats once, and again after each fight.
class Vulture extends Flier {
  hungry = true;

  eat() {
    const wasHungry = this.hungry;
    this.hungry = false;
    return wasHungry;
  }

  fight(opponent) {
    this.hungry = true;
    return super.fight(opponent);
  }

  getColor() {
    return Color.BLACK;
  }
}
