let total = 0;
const visits = new Map();

class Note {
  #count = 0n;
  bump() {
    return Number(++this.#count);
  }
}

class Wanderer extends Critter {
  static born = [];
  #secret = Math.random();
  constructor() {
    super();
    this.elder = Wanderer.born.at(-1);
    Wanderer.born.push(this);
  }
  luck() {
    return (this.#secret = (this.#secret * 7.3) % 1);
  }
}

class Hoarder extends Wanderer {
  static foes = new Set();
  note = new Note();
  ring = { odd: [NaN, -0, undefined, Infinity], bytes: new Uint8Array(4) };
  tint = new Color(1, 2, 3);

  getMove() {
    this.ring.self ??= this.ring;
    this.ring.self.bytes[total++ % 4] += 3;
    visits.set(this.getX(), (visits.get(this.getX()) ?? 0) + 1);
    const known = [total, visits.get(this.getX()), this.note.bump(), this.ring.bytes[0], Hoarder.foes.size];
    const sum = known.reduce((sum, one) => sum + one, Math.floor(4 * Math.sin(this.elder?.luck() ?? 0)));
    return Direction.values()[sum % 4];
  }
  fight(opponent) {
    Hoarder.foes.add(opponent);
    return Attack.values()[Math.floor(this.luck() * 3)];
  }
  eat() {
    return Object.is(this.ring.odd[1], -0);
  }
  getColor() {
    return this.tint;
  }
}
