// The levels that have been opened in the painter, each with its history. Unsaved ones outlast the tab.

import { isSameBoard, lockedPlaces, packed, unpacked, withLock } from "./draft.js";
import { recall, remember } from "./storage.js";

const MOST_UNDOS = 500;

/** One level's draft. `saved` is the board that it began from, which the file had under the digest `layout`. */
export class Sheet {
  /** The file's level, if it has changed under unsaved work. */
  conflict = null;
  #undos = [];
  #redos = [];

  constructor({ id, level, layout, saved, draft = saved }) {
    Object.assign(this, { id, level, layout, saved, draft });
  }

  get isUnsaved() {
    return !isSameBoard(this.draft, this.saved);
  }

  get canUndo() {
    return this.#undos.length > 0;
  }

  get canRedo() {
    return this.#redos.length > 0;
  }

  /** The later parts of a stroke are `merged`, so that one undo takes it all back. */
  change(draft, { merged = false } = {}) {
    if (draft === this.draft) return;
    if (!merged) this.#undos = [...this.#undos.slice(-MOST_UNDOS), this.draft];
    [this.draft, this.#redos] = [draft, []];
  }

  undo() {
    if (!this.canUndo) return;
    this.#redos.push(this.draft);
    this.draft = this.#undos.pop();
  }

  redo() {
    if (!this.canRedo) return;
    this.#undos.push(this.draft);
    this.draft = this.#redos.pop();
  }

  /** Takes note of the level as the file has it now. */
  follow(layout, board) {
    const saved = unpacked(board, this.draft);
    this.conflict = null;
    if (isSameBoard(saved, this.draft) || isSameBoard(saved, this.saved)) Object.assign(this, { layout, saved });
    else if (this.isUnsaved) this.conflict = { layout, saved };
    else Object.assign(this, { layout, saved, draft: saved });
  }

  /** Goes back to the file's level. Undo brings the draft back. */
  revert() {
    Object.assign(this, this.conflict, { conflict: null });
    this.change(unpacked(packed(this.saved), this.draft));
  }
}

function restored({ saved, draft, locked, ...fields }) {
  const locks = locked.reduce((own, place) => withLock(own, place, true), unpacked(draft));
  return new Sheet({ ...fields, saved: unpacked(saved), draft: locks });
}

export class Drafts {
  #connection;
  #edition = null;
  #sheets = [];

  constructor(connection) {
    this.#connection = connection;
  }

  get unsavedLevels() {
    return this.#sheets.filter((sheet) => sheet.isUnsaved).map((sheet) => sheet.level);
  }

  /** Gives each sheet its level's new number. One whose level is gone stays only if it is unsaved. */
  setEdition(edition) {
    const isFirst = !this.#edition;
    this.#edition = edition;
    if (isFirst) this.#sheets = Object.values(recall(this.#name, {})).map(restored);
    const { levels } = edition;
    const placed = new Map();
    const guesses = [
      (sheet) => levels.findIndex(({ id }) => id === sheet.id),
      (sheet) => levels.findIndex(({ layout }, index) => layout === sheet.layout && !placed.has(index)),
      (sheet) => (sheet.isUnsaved ? Math.min(sheet.level, levels.length) - 1 : -1),
      (sheet) => (sheet.isUnsaved ? levels.findIndex((_, index) => !placed.has(index)) : -1),
    ];
    for (const guess of guesses) {
      for (const sheet of this.#sheets) {
        const index = guess(sheet);
        if (index >= 0 && !placed.has(index) && ![...placed.values()].includes(sheet)) placed.set(index, sheet);
      }
    }
    for (const [index, sheet] of placed) {
      this.#store(sheet.id, null);
      Object.assign(sheet, { id: levels[index].id, level: index + 1 });
    }
    this.#sheets = [...placed.values()];
    for (const sheet of this.#sheets) this.keep(sheet);
  }

  /** The level's sheet, brought up to date with the file. */
  async open(level) {
    const { revision, levels } = this.#edition;
    const { id, layout } = levels[level - 1];
    const { draft } = await this.#connection.request("level", { revision, level });
    let sheet = this.#sheets.find((own) => own.id === id);
    if (!sheet) this.#sheets.push((sheet = new Sheet({ id, level, layout, saved: unpacked(draft) })));
    sheet.follow(layout, draft);
    this.keep(sheet);
    return sheet;
  }

  keep(sheet) {
    const { id, level, layout, saved, draft } = sheet;
    const locked = lockedPlaces(draft);
    const isWorthKeeping = sheet.isUnsaved || locked.length > 0;
    this.#store(id, isWorthKeeping ? { id, level, layout, saved: packed(saved), draft: packed(draft), locked } : null);
  }

  get #name() {
    return `drafts ${this.#edition.key}`;
  }

  /** Another tab may be keeping other levels. */
  #store(id, entry) {
    const { [id]: _, ...entries } = recall(this.#name, {});
    remember(this.#name, entry ? { ...entries, [id]: entry } : entries);
  }
}
