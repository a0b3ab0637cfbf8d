// The stored entries of a game, sorted by the level of one version that each belongs to.
// `web/store.py` describes the entries.

/** @typedef {import("./types.js").Game} Game */
/** @typedef {{ name: string, layout: string, run: string, time: number, value: any }} Entry */

export class Ledger {
  #game;
  #store;
  #layouts;
  /** The store's entries when they were last sorted. */
  #sorted = {};
  /** @type {Map<string, Entry[]>} */
  #byKindAndLayout = new Map();

  /**
   * @param {Game} game
   * @param {any} store
   */
  constructor(game, store) {
    this.#game = game;
    this.#store = store;
    this.#layouts = new Set(game.levels.map(({ layout }) => layout));
  }

  /**
   * What is known to have become of a layout: `{ layout }`, which is null for a deleted level.
   * @param {string} earlier
   */
  fate(earlier) {
    return this.#game.became?.[earlier] ?? this.#store.get(`became ${earlier}`);
  }

  /**
   * The layout that a level has now, or null if it is gone.
   * @param {string} earlier
   */
  layoutNow(earlier) {
    const seen = new Set();
    let layout = earlier;
    while (!this.#layouts.has(layout)) {
      seen.add(layout);
      layout = this.fate(layout)?.layout;
      if (!layout || seen.has(layout)) return null;
    }
    return layout;
  }

  /**
   * The number that a level of an earlier version has now, or null if it is gone.
   * @param {{ level: number, layout?: string, id?: string }} earlier
   */
  find({ level, layout, id }) {
    const { levels } = this.#game;
    if (layout === undefined) return level <= levels.length ? level : null;
    const now = this.layoutNow(layout);
    const numbers = levels.flatMap((own, index) => (own.layout === now ? [index + 1] : []));
    numbers.sort((one, other) => Math.abs(one - level) - Math.abs(other - level));
    // Only its id tells a level from a copy of it.
    return (id && levels.findIndex((own) => own.id === id) + 1) || (numbers[0] ?? null);
  }

  /**
   * A level's entries of one kind, from before its edits too, oldest first. With null, those of no level.
   * @param {string} kind
   * @param {number | null} level
   */
  entries(kind, level) {
    if (this.#sorted !== this.#store.entries) this.#sort();
    return this.#byKindAndLayout.get(`${kind} ${level && this.#game.levels[level - 1].layout}`) ?? [];
  }

  #sort() {
    this.#sorted = this.#store.entries;
    this.#byKindAndLayout.clear();
    const entries = Object.entries(this.#sorted).filter(([, { value }]) => value);
    for (const [name, { time, value }] of entries.sort(([, one], [, other]) => one.time - other.time)) {
      const [kind, subject, run = ""] = name.split(" ");
      const layout = kind === "win" ? value.position?.layout : subject;
      if (!layout) continue;
      const key = `${kind} ${this.layoutNow(layout)}`;
      this.#byKindAndLayout.set(key, [
        ...(this.#byKindAndLayout.get(key) ?? []),
        { name, layout, run, time, value },
      ]);
    }
  }
}
