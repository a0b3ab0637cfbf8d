// Which level of an earlier export of a game is which level now.
//
// Progress is stored under a level's layout, so moving, adding and deleting levels cannot disturb it. Only
// an edit to a level has to be worked out. A served page is told by `web/lineage.py`. An exported page
// never meets its earlier version, so it goes by the list of levels that the earlier one stored.

import { lasting } from "../common/storage.js";

/** @typedef {{ layout: string, rows: string[] }} Listed */

const FORMAT_VERSION = 1;
/** A longer list would crowd the progress out of the browser's storage, so it is stored without its rows. */
const MOST_LETTERS = 300_000;
/** Levels that are less alike than this are different levels. */
const ALIKE = 0.7;

/** @param {string} glyphs */
function commonest(glyphs) {
  const counts = new Map();
  for (const glyph of glyphs) counts.set(glyph, (counts.get(glyph) ?? 0) + 1);
  return [...counts].sort(([, one], [, other]) => other - one)[0]?.[0];
}

/**
 * From 0 to 1: the share of two levels' cells that agree, apart from their commonest glyph. One may have
 * grown on any side, so they are laid on each other at each corner and at the centre.
 * @param {string[]} one
 * @param {string[]} other
 */
function likeness(one, other) {
  if (one.length === 0 || other.length === 0) return 0;
  const glyphs = [...one, ...other].join("");
  const filler = commonest(glyphs);
  const shifts = (/** @type {number} */ growth) => [...new Set([0, growth >> 1, growth])];
  /** @type {(across: number, down: number) => number} */
  const agreeing = (across, down) =>
    one.flatMap((row, y) =>
      [...row].filter((own, x) => own !== filler && own === other[y + down]?.[x + across]),
    ).length;
  const counts = shifts(other[0].length - one[0].length).flatMap((across) =>
    shifts(other.length - one.length).map((down) => agreeing(across, down)),
  );
  return (2 * Math.max(...counts)) / glyphs.replaceAll(filler, "").length;
}

/**
 * For each layout that is gone, the layout that its level has now, or null if the level was deleted.
 * @param {Listed[]} before
 * @param {Listed[]} now
 */
function successors(before, now) {
  /** @type {(levels: Listed[], others: Listed[]) => Listed[]} */
  const without = (levels, others) => {
    const layouts = new Set(others.map(({ layout }) => layout));
    return levels.filter(({ layout }) => !layouts.has(layout));
  };
  const [gone, fresh] = [without(before, now), without(now, before)];
  /** @type {Map<string, string | null>} */
  const found = new Map(gone.map(({ layout }) => [layout, null]));
  const taken = new Set();
  /** @type {(old: Listed, own: Listed) => void} */
  const pair = (old, own) => {
    if (found.get(old.layout) || taken.has(own.layout)) return;
    found.set(old.layout, own.layout);
    taken.add(own.layout);
  };
  // Renaming an object changes every layout and no row, and must not cost a comparison of every pair.
  const byRows = new Map(fresh.map((own) => [own.rows.join(), own]));
  for (const old of gone) {
    const own = old.rows.length > 0 && byRows.get(old.rows.join());
    if (own) pair(old, own);
  }
  const untaken = fresh.filter(({ layout }) => !taken.has(layout));
  const pairs = gone
    .filter(({ layout }) => !found.get(layout))
    .flatMap((old) => untaken.map((own) => ({ old, own, score: likeness(old.rows, own.rows) })));
  for (const { old, own, score } of pairs.sort((one, other) => other.score - one.score)) {
    if (score >= ALIKE) pair(old, own);
  }
  return found;
}

/**
 * @param {string} key
 * @returns {Listed[]}
 */
function storedLevels(key) {
  try {
    const { version, levels } = JSON.parse(lasting.get(key));
    return version === FORMAT_VERSION ? levels : [];
  } catch {
    return [];
  }
}

/**
 * Notes in the store what has become of each level since the version that was played last.
 * @param {import("./store.js").Store} store
 * @param {import("./types.js").Game} game
 * @param {string[][]} rows Of each level, as they are written.
 */
export function takeOver(store, game, rows) {
  const key = `puzzlewright levels ${game.key}`;
  const levels = game.levels.map(({ layout }, index) => ({ layout, rows: rows[index] }));
  const changes = [...successors(storedLevels(key), levels)];
  store.setAll(Object.fromEntries(changes.map(([old, layout]) => [`became ${old}`, { layout }])));
  const listed = rows.join().length > MOST_LETTERS ? levels.map((own) => ({ ...own, rows: [] })) : levels;
  lasting.set(key, JSON.stringify({ version: FORMAT_VERSION, levels: listed }));
}
