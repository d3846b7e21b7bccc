// The shapes of what the server sends. The manual describes them under "The binary form".

/** @typedef {{dark: string, light: string}} Tint */
/** @typedef {{value: number, icon: string, tint: Tint}} Shade What a palette index of the ground stands for. */

/**
 * @typedef {object} Thing A row of the legend, which is also a brush.
 * @property {string} name
 * @property {string} icon
 * @property {Tint} tint
 * @property {string} glyph
 * @property {string[]} stats The stats that count it. The last one ranks it.
 * @property {boolean} expected Worth a row even while there are none.
 */

/**
 * @typedef {object} Param
 * @property {string} name
 * @property {string} help
 * @property {"whole" | "real" | "choice" | "list" | "text"} kind
 * @property {boolean} at_restart
 * @property {number} [min]
 * @property {number} [max]
 */

/** @typedef {number | string | string[]} Value */

/**
 * @typedef {object} Heading What changes seldom.
 * @property {boolean} running
 * @property {number | "max"} fps
 * @property {boolean} locked Players may not draw.
 * @property {number} player_area The most cells in one edit by a player.
 * @property {{width: number, height: number, border: string} & Record<string, Value>} params
 * @property {{first: number, can_undo: boolean, can_redo: boolean}} history
 * @property {{count: number, last: string}} journeys How many seeks, undos and redos there have been.
 * @property {string[]} stats The names of a status's counts.
 * @property {{params: Param[], palette: Shade[], legend: Thing[]}} description
 */

/**
 * @typedef {object} Status What changes with every frame.
 * @property {number} tick
 * @property {number} last The last tick that the history holds.
 * @property {number} viewers
 * @property {number | null} reached_fps
 * @property {number[]} counts
 */

/**
 * @typedef {object} Curve The populations over the whole history.
 * @property {number} first
 * @property {number} last
 * @property {Record<string, number[]>} lines By thing, evenly spaced, in hundredths of its peak.
 */

/** @typedef {{world?: Heading, curve?: Curve}} News What came with a frame, if it had changed. */

/** @typedef {{glyph: string, color: string, asleep: boolean, mating: boolean}} Looks */
/** @typedef {{x: number, y: number, thing: number, looks: Looks | null}} Figure In blocks of its tile. */

/**
 * @typedef {object} Tile
 * @property {number} x In cells.
 * @property {number} y
 * @property {number} width In blocks, each 2^level cells a side.
 * @property {number} height
 * @property {number} level
 * @property {number} version
 * @property {Uint8Array} ground
 * @property {Figure[]} figures
 */

/** @typedef {{name: string, tick: number, stopped?: string}} Summary The parts of REST's answer that are used. */

/** @typedef {"viewer" | "player" | "host"} Role */
/** @typedef {{role: Role, page: string, link: string, code: string | null, qr: string[]}} Invitation */

/** @typedef {[x: number, y: number]} Cell */

export {};
