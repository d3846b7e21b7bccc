// These are the page's own types, and its names for some of the server's. The rest are in server-types.d.ts.

/** @import * as Server from "./server-types.js" */

/** @typedef {Server.ParamValue} Value */
/** @typedef {Server.FrameStatus} Status */
/** @typedef {Server.Rectangle} View A rectangle of blocks, each 2^level cells a side. */
/** @typedef {Server.Event} AgentEvent */
/** @typedef {Server.ListedSpecies} Species */
/** @typedef {Server.ListedPlayer} Player */
/** @typedef {Server.ListedEdit} Edit */
/** @typedef {Server.JobReport} Job */
/** @typedef {Server.TrashItem["id"]} TrashId */
/** @typedef {NonNullable<Status["followed"]>[number]} Marker An id, an x and a y. */
/** @typedef {NonNullable<Server.Preview["cells"]>} Cells A pattern's live cells, each as x, y and value. */
/** @typedef {Omit<Server.Cut, "count">} Loss Something that a world no longer has, and where the trash keeps it. */

/** @typedef {{params: {width: number, height: number, border: string}}} CommonParams Every model has these. */
/** @typedef {Server.WorldMessage & CommonParams} Heading All about a world that changes seldom. */
/** @typedef {Server.Summary & CommonParams} Summary A world as REST's answers describe it. */

/**
 * @typedef {Server.Param & Partial<{min: number, max: number, options: string[], named: [string, string][]}>} Param
 * A parameter, on which the fields of any kind may be read.
 */

/** @typedef {Value | ((params: Heading["params"]) => Value)} Setting A value, or how to get it from the present ones. */

/**
 * @typedef {{world?: Heading, curve?: Server.Curve, people?: Extract<Server.ServerMessage, {type: "people"}>}} News
 * The text messages that came before a frame, by their type.
 */

/** @typedef {{errors?: Server.Mistake[], log?: Server.LogLine[]}} Report What is listed under the editor. */

/** @typedef {[x: number, y: number]} Cell */
/** @typedef {{corner: number[], size: number[]}} Box A rectangle of cells: its top-left one, its width and its height. */

/**
 * @typedef {object} Figures The agents on one tile, in columns.
 * @property {[thing: number, looks: Server.Looks | null][]} styles
 * @property {Uint8Array} xs In blocks.
 * @property {Uint8Array} ys
 * @property {Uint16Array} kinds Places among the styles.
 */

/**
 * @typedef {object} Tile A square of the world, as it was decoded from frames.
 * @property {number} x In cells.
 * @property {number} y
 * @property {number} width In blocks, each 2^level cells a side. An empty tile of the plane has none.
 * @property {number} height
 * @property {number} level
 * @property {number} version
 * @property {Uint8Array} ground
 * @property {Figures} figures
 * @property {number} [seen] When it went out of view.
 */

/**
 * @typedef {object} Tool What the pointer does on the board. A click is a `start` and an `end`.
 * @property {(cell: Cell) => void} [start]
 * @property {(cell: Cell) => void} [drag]
 * @property {() => void} [end]
 * @property {(context: CanvasRenderingContext2D, cell: Cell) => void} [ghost] Shows what a click would do.
 * @property {boolean} [pans] A drag moves the camera instead, and only a click is the tool's.
 */

export {};
