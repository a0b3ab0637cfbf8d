// The plain data that the player's modules pass around. This file holds types only.

/**
 * A level of one version of a game. See `web/edition.py` for the digests.
 * @typedef {object} Level
 * @property {string} layout
 * @property {string} puzzle
 * @property {string} [id] The server's, which stays with the level through edits.
 * @property {string | null} name
 * @property {number} screen
 */

/**
 * One version of a game, as `web/views.py` sends it.
 * @typedef {{ levels: Level[], prelude: Record<string, any> } & Record<string, any>} Game
 */

/**
 * See `position.js`.
 * @typedef {{ level: number } & Record<string, any>} Position
 */

/**
 * In column order, the ids of each cell's objects, and a key that is the same for equal cells.
 * @typedef {{ width: number, height: number, cells: { objects: number[], key: string }[] }} Board
 */

/**
 * What a page gets its game from: see `page.js`.
 * @typedef {Record<string, any>} Host
 */

export {};
