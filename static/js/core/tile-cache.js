// This file decodes the socket's binary frames. The manual describes them under "The binary form".

/** @import { Figures, Status, Tile, View } from "./types.js" */

const VERSION = 2;
/** A tile has at most this many blocks a side. */
export const TILE_SIDE = 256;
/** By then no diff for a tile that went out of view can still be on its way. */
const FORGET_MS = 10_000;
/** @type {Figures} */
const NO_FIGURES = { styles: [], xs: new Uint8Array(), ys: new Uint8Array(), kinds: new Uint16Array() };

/** @typedef {Omit<Tile, "ground" | "figures" | "seen"> & {bits: number, base: number, body: Uint8Array}} Update */

/** A ProtocolMismatch says that the server speaks another version of the protocol. The page then reloads. */
export class ProtocolMismatch extends Error {}

/**
 * A TileCache is the page's copy of the tiles that it watches. Most frames hold only differences, which need the tile's
 * last version.
 */
export class TileCache {
  /** @type {Map<string, Tile>} */
  tiles = new Map();
  #epoch = 0;

  /**
   * Inflates a frame. Nothing changes until the returned function is called, so no frame is ever half shown.
   * @param {Uint8Array<ArrayBuffer>} frame
   * @returns {Promise<() => Status>}
   */
  async prepare(frame) {
    if (frame[0] !== VERSION) throw new ProtocolMismatch();
    const numbers = new DataView(frame.buffer, frame.byteOffset, frame.length);
    const epoch = numbers.getUint32(1, true);
    const statusEnd = 9 + numbers.getUint32(5, true);
    const updates = await Promise.all(readUpdates(frame.subarray(statusEnd)));
    return () => {
      if (epoch !== this.#epoch) this.tiles.clear();
      this.#epoch = epoch;
      for (const update of updates) this.#apply(update);
      return readJson(frame.subarray(9, statusEnd));
    };
  }

  /**
   * Gives the tiles in a view that have any blocks, and forgets those that have long been out of it.
   * @param {View} view
   * @returns {Tile[]}
   */
  inView({ x, y, width, height, level }) {
    const now = performance.now();
    const tiles = [];
    for (const [key, tile] of this.tiles) {
      const [left, top, side] = [tile.x, tile.y, TILE_SIDE * 2 ** tile.level].map((cells) => cells / 2 ** level);
      if (left - x < width && left + side > x && top - y < height && top + side > y) {
        tile.seen = undefined;
        if (tile.width) tiles.push(tile);
      } else if (now - (tile.seen ??= now) > FORGET_MS) this.tiles.delete(key);
    }
    return tiles;
  }

  /** @param {Update} update */
  #apply({ bits, base, body, ...place }) {
    if (this.tiles.values().next().value?.level !== place.level) this.tiles.clear();
    const key = `${place.x},${place.y}`;
    const held = base ? this.tiles.get(key) : undefined;
    if (base && held?.version !== base) throw new Error("A diff came for a tile that the page does not hold.");
    const ground = held?.ground ?? new Uint8Array(place.width * place.height);
    const packedBytes = Math.ceil((ground.length * bits) / 8);
    flipChanges(ground, body.subarray(0, packedBytes), bits);
    this.tiles.set(key, { ...place, ground, figures: readFigures(body.subarray(packedBytes)) });
  }
}

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Generator<Promise<Update>>}
 */
function* readUpdates(bytes) {
  let at = 0;
  /** Reads seven bits from each byte, lowest first. It multiplies, since a shift has only 32 bits. */
  const varint = () => {
    let number = 0;
    for (let weight = 1, hasMore = true; hasMore; weight *= 128) {
      number += (bytes[at] & 127) * weight;
      hasMore = bytes[at++] > 127;
    }
    return number;
  };
  while (at < bytes.length) {
    const [column, row, level, width, height, bits, base, version, length] = Array.from({ length: 9 }, varint);
    const [x, y] = [column, row].map((zigzag) => ((zigzag % 2 ? -(zigzag + 1) : zigzag) / 2) * TILE_SIDE * 2 ** level);
    const inflating = length ? inflate(bytes.subarray(at, (at += length))) : Promise.resolve(new Uint8Array());
    yield inflating.then((body) => ({ x, y, width, height, level, bits, base, version, body }));
  }
}

/**
 * Uses the stream's own writer and reader: going through Blob and Response is several times slower.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<Uint8Array>}
 */
async function inflate(bytes) {
  const { readable, writable } = new DecompressionStream("deflate-raw");
  const [reader, writer] = [readable.getReader(), writable.getWriter()];
  const reading = async () => {
    const pieces = [];
    for (let next = await reader.read(); !next.done; next = await reader.read()) pieces.push(next.value);
    return join(pieces);
  };
  const [whole] = await Promise.all([reading(), writer.write(bytes), writer.close()]);
  return whole;
}

/**
 * @param {Uint8Array[]} pieces
 * @returns {Uint8Array<ArrayBuffer>}
 */
function join(pieces) {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let end = 0;
  for (const piece of pieces) {
    whole.set(piece, end);
    end += piece.length;
  }
  return whole;
}

/**
 * @param {Uint8Array} ground
 * @param {Uint8Array} packed
 * @param {number} bits
 */
function flipChanges(ground, packed, bits) {
  const perByte = 8 / bits;
  const mask = (1 << bits) - 1;
  for (let byte = 0; byte < packed.length; byte++) {
    const changes = packed[byte];
    if (!changes) continue;
    // A write past the end of the last byte's cells does nothing.
    for (let shift = 0, cell = byte * perByte; shift < 8; shift += bits) ground[cell++] ^= (changes >> shift) & mask;
  }
}

/**
 * @param {Uint8Array} bytes
 * @returns {Figures}
 */
function readFigures(bytes) {
  if (!bytes.length) return NO_FIGURES;
  const start = 4 + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const count = (bytes.length - start) / 4;
  const [xs, ys] = [start, start + count].map((first) => bytes.subarray(first, first + count));
  return {
    styles: readJson(bytes.subarray(4, start)),
    xs,
    ys,
    kinds: new Uint16Array(bytes.slice(start + 2 * count).buffer),
  };
}

/**
 * @param {Uint8Array} bytes
 * @returns {any}
 */
function readJson(bytes) {
  return JSON.parse(new TextDecoder().decode(bytes));
}
