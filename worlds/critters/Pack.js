// First each finds a partner, since a baby is a free point. Then they line up beside their leader
// and sweep the board like a rake. A critter may ask any other of its species where it is.
const WAYS = [Direction.NORTH, Direction.EAST, Direction.SOUTH, Direction.WEST];

class Husky extends Critter {
  static pack = [];
  #hasMated = false;

  constructor() {
    super();
    Husky.pack.push(this);
  }

  // How far it is to another, by the shorter way round the board.
  offsetTo(other) {
    const shorter = (gap, side) => ((gap + side * 1.5) % side) - side / 2;
    return [
      shorter(other.getX() - this.getX(), this.getWidth()),
      shorter(other.getY() - this.getY(), this.getHeight()),
    ];
  }

  toward([east, south]) {
    if (Math.abs(east) > Math.abs(south)) return east > 0 ? Direction.EAST : Direction.WEST;
    return south > 0 ? Direction.SOUTH : Direction.NORTH;
  }

  getMove() {
    const food = WAYS.find((way) => this.getNeighbor(way) === ".");
    if (food) return food;

    // The first pairs with the second, the third with the fourth, and so on.
    const place = Husky.pack.indexOf(this);
    const partner = Husky.pack[place % 2 === 0 ? place + 1 : place - 1];
    if (partner && !this.#hasMated && !partner.#hasMated) return this.toward(this.offsetTo(partner));

    // Each sees the rows above and below it, so they keep three rows apart.
    const row = (Husky.pack[0].getY() + 3 * place) % this.getHeight();
    return row === this.getY() || Math.random() < 0.5 ? Direction.EAST : this.toward([0, row - this.getY()]);
  }

  mate() {
    this.#hasMated = true;
  }

  lose() {
    Husky.pack = Husky.pack.filter((other) => other !== this);
  }

  eat() {
    return true;
  }

  fight(opponent) {
    if (opponent === "S") return Attack.POUNCE;
    return "%123456789".includes(opponent) ? Attack.ROAR : Attack.SCRATCH;
  }

  getColor() {
    return this.#hasMated ? "#ff5d8f" : Color.PINK;
  }

  toString() {
    return "W";
  }
}
