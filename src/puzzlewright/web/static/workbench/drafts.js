// The levels that have been opened in the painter, each with its history. Unsaved ones outlast the tab.

import { isSameBoard, lockedPlaces, packed, renamed, unpacked, withLock } from "./draft.js";
import { recall, remember } from "./storage.js";

const FORMAT_VERSION = 2;
const MOST_UNDOS = 500;

/** One level's draft. `saved` is the board that it began from, which the file had under the digest `layout`. */
export class Sheet {
  /** The file's level, if it has changed under unsaved work. */
  conflict = null;
  /** Its level has left the file. `level` is then the number that it last had. */
  isApart = false;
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
    else {
      Object.assign(this, { layout, saved });
      this.change(saved);
    }
  }

  /** `names` leads from an object's old name to its new one. */
  rename(names) {
    const own = (draft) => renamed(draft, (name) => (Object.hasOwn(names, name) ? names[name] : name));
    [this.saved, this.draft, this.#undos, this.#redos] = [own(this.saved), own(this.draft), this.#undos.map(own), this.#redos.map(own)];
    if (this.conflict) this.conflict.saved = own(this.conflict.saved);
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

function stored(sheet) {
  const { id, level, layout, saved, draft } = sheet;
  const locked = lockedPlaces(draft);
  const isWorthKeeping = sheet.isUnsaved || locked.length > 0;
  return isWorthKeeping ? { version: FORMAT_VERSION, id, level, layout, saved: packed(saved), draft: packed(draft), locked } : null;
}

/** A sheet belongs to the level with its id, which the server gives (`web/lineage.py`), and to no other. */
export class Drafts {
  #connection;
  #edition = null;
  #sheets = new Map();
  /** By id, the entry as this tab last read or wrote it. */
  #known = new Map();

  constructor(connection) {
    this.#connection = connection;
  }

  get unsaved() {
    return [...this.#sheets.values()].filter((sheet) => sheet.isUnsaved);
  }

  setEdition(edition) {
    const isFirst = !this.#edition;
    this.#edition = edition;
    if (isFirst) this.#migrate();
    this.read();
    for (const sheet of this.#sheets.values()) this.keep(sheet);
  }

  /** Takes up what other tabs have stored. Undo brings back what this tab had. */
  read() {
    if (!this.#edition) return;
    const entries = recall(this.#name, {});
    for (const [id, entry] of Object.entries(entries)) {
      if (this.#known.get(id) === JSON.stringify(entry)) continue;
      this.#known.set(id, JSON.stringify(entry));
      const [own, theirs] = [this.#sheets.get(id), restored(entry)];
      if (!own) this.#sheets.set(id, theirs);
      else Object.assign(own, { layout: theirs.layout, saved: theirs.saved }).change(theirs.draft);
    }
    for (const sheet of this.#sheets.values()) this.#place(sheet);
  }

  /** The level's sheet, brought up to date with the file. Null if the file has changed meanwhile. */
  async open(level) {
    const edition = this.#edition;
    const { id, layout } = edition.levels[level - 1];
    const { draft } = await this.#connection.request("level", { revision: edition.revision, level });
    if (edition !== this.#edition) return null;
    if (!this.#sheets.has(id)) this.#sheets.set(id, new Sheet({ id, level, layout, saved: unpacked(draft) }));
    const sheet = this.#sheets.get(id);
    sheet.follow(layout, draft);
    this.keep(sheet);
    return sheet;
  }

  /** Writes only what has changed in this tab, since another may be keeping a draft of the same level. */
  keep(sheet) {
    const entry = stored(sheet);
    if (JSON.stringify(entry) === (this.#known.get(sheet.id) ?? "null")) return;
    this.#known.set(sheet.id, JSON.stringify(entry));
    const { [sheet.id]: _, ...entries } = recall(this.#name, {});
    remember(this.#name, entry ? { ...entries, [sheet.id]: entry } : entries);
  }

  get #name() {
    return `drafts ${this.#edition.key}`;
  }

  #place(sheet) {
    const level = this.#edition.levels.findIndex(({ id }) => id === sheet.id) + 1;
    Object.assign(sheet, { level: level || sheet.level, isApart: !level });
    if (Object.keys(this.#edition.renamed).length > 0) sheet.rename(this.#edition.renamed);
  }

  /** The ids of format 1 did not outlast the server, so those drafts go by their boards, or else their numbers. */
  #migrate() {
    const entries = recall(this.#name, {});
    const { levels } = this.#edition;
    const old = Object.values(entries).filter(({ version }) => !version);
    const hasLayout = (entry) => levels.some(({ layout }) => layout === entry.layout);
    for (const entry of old) delete entries[entry.id];
    for (const entry of old.toSorted((one, other) => hasLayout(other) - hasLayout(one))) {
      const [free, there] = [levels.filter(({ id }) => !entries[id]), levels[entry.level - 1]];
      const level = [there, ...free].find((own) => own?.layout === entry.layout && free.includes(own)) ?? there;
      const id = free.includes(level) ? level.id : `apart ${entry.id}`;
      entries[id] = { ...entry, version: FORMAT_VERSION, id };
    }
    if (old.length > 0) remember(this.#name, entries);
  }
}
