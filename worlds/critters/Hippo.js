// Plods five steps at a time, and shows how many pieces it still wants.
class Hippo extends Critter {
  moves = 0;
  heading = Direction.CENTER;

  constructor(hunger) {
    super();
    this.hunger = hunger;
  }

  getMove() {
    if (this.moves++ % 5 === 0) {
      const ways = [Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST];
      this.heading = ways[Math.floor(Math.random() * 4)];
    }
    return this.heading;
  }

  eat() {
    if (this.hunger === 0) return false;
    this.hunger--;
    return true;
  }

  fight() {
    return this.hunger > 0 ? Attack.SCRATCH : Attack.POUNCE;
  }

  getColor() {
    return this.hunger > 0 ? Color.GRAY : Color.WHITE;
  }

  toString() {
    return String(this.hunger);
  }
}
