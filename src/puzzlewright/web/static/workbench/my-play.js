// What the author has played: its moves to copy, and a win to record as the level's intended solution.

import { element } from "../common/dom.js";

export class MyPlay {
  #player;
  #levels = [];
  /** The last win: its level's id, and its moves. It outlasts the step to the next level. */
  #win = null;
  #copy;
  #record;

  constructor(player, saving) {
    this.#player = player;
    const copy = () => saving.copy(this.#moves, ["Copied ", element("code", {}, this.#moves)]);
    const record = () => saving.write("record", { level: this.#wonLevel, moves: this.#win.moves, draft: this.#win.draft });
    this.#copy = element("button", { id: "copy-moves", onclick: copy }, "Copy my moves");
    this.#record = element("button", { id: "record", onclick: record });
    this.nodes = [this.#copy, this.#record];
    player.on("turn", ({ won }) => {
      if (won) this.#win = { id: this.#levels[player.level - 1]?.id, moves: player.line, draft: player.position.draft };
      this.#draw();
    });
    this.#draw();
  }

  setEdition({ levels }) {
    this.#levels = levels;
    this.#draw();
  }

  get #wonLevel() {
    return this.#levels.findIndex(({ id }) => id === this.#win?.id) + 1;
  }

  get #moves() {
    return this.#player.line || (this.#win?.moves ?? "");
  }

  #draw() {
    const level = this.#wonLevel;
    this.#copy.disabled = !this.#moves;
    this.#record.disabled = !level;
    this.#record.textContent = level ? `Record my win of ${level}` : "Record my win";
    this.#record.title = `${level ? "Write" : "Win a level, and then write"} your moves to the solutions file, as the intended solution`;
  }
}
