// One game's progress as named entries in the browser's storage. `web/store.py` describes the format.
//
// Each entry has the time of its change, and of two with one name the later stands. So the copies in other
// tabs and on the server can be merged in any order, and none loses what it alone has.

import { Emitter } from "../common/emitter.js";
import { lasting } from "../common/storage.js";

const FORMAT_VERSION = 2;

const isEntry = (entry) => Number.isFinite(entry?.time) && typeof entry.value === "object";

/** Emits `change` after any change, and `set` with each entry that this tab makes, under its name. */
export class Store extends Emitter {
  /** Replaced on each change, and never altered. */
  entries = {};
  /** Why the browser keeps nothing, if it does not. */
  fault = null;
  #key;

  constructor(key) {
    super();
    this.#key = `puzzlewright progress ${key}`;
    this.merge({});
    addEventListener("storage", (event) => event.key === this.#key && this.#read() && this.emit("change"));
  }

  get(name) {
    return this.entries[name]?.value ?? null;
  }

  /** Null takes the value away. */
  set(name, value) {
    this.setAll({ [name]: value });
  }

  setAll(values) {
    this.#read();
    const changes = Object.entries(values).filter(([name, value]) => JSON.stringify(this.get(name)) !== JSON.stringify(value));
    if (changes.length === 0) return;
    // Later than all that is known, whatever the clocks say.
    const time = Object.values(this.entries).reduce((latest, entry) => Math.max(latest, entry.time + 1), Date.now());
    this.merge(Object.fromEntries(changes.map(([name, value]) => [name, { time, value }])));
    for (const [name, value] of changes) this.emit("set", { [name]: { time, value } });
  }

  merge(entries) {
    this.#add(entries);
    if (this.#read()) {
      const isStored = lasting.set(this.#key, JSON.stringify({ version: FORMAT_VERSION, entries: this.entries }));
      this.fault = isStored ? null : "This browser will not store your progress, so it lasts until the page closes.";
    }
    this.emit("change");
  }

  /** The entries that are later than those of another copy. */
  laterThan(entries) {
    return Object.entries(this.entries).filter(([name, { time }]) => !(entries[name]?.time >= time));
  }

  #add(entries) {
    const later = Object.entries(entries).filter(([name, { time }]) => !(this.entries[name]?.time >= time));
    if (later.length > 0) this.entries = { ...this.entries, ...Object.fromEntries(later) };
  }

  /** Takes in what is stored, and says whether it may be overwritten. */
  #read() {
    let stored;
    try {
      stored = JSON.parse(lasting.get(this.#key)) ?? { version: FORMAT_VERSION, entries: {} };
    } catch {
      stored = {};
    }
    if (stored.version === FORMAT_VERSION && Object.values(stored.entries ?? [null]).every(isEntry)) {
      this.#add(stored.entries);
      return true;
    }
    const what = stored.version > FORMAT_VERSION ? "is from a newer page" : "is damaged";
    this.fault = `The progress in this browser ${what}. It is left as it is, and nothing is added to it.`;
    return false;
  }
}
