// The game's curve of difficulty, which level teaches what, and new levels for the gaps in that.

import { element, fill, icon, plural } from "../common/dom.js";
import { drawBoard } from "../game/board.js";
import { Dialog } from "./dialog.js";
import { drawable, unpacked } from "./draft.js";
import { coalesced, showError } from "./marks.js";

const THUMBNAIL_PIXELS = 240;

/** @typedef {{ text: string, after: number, difficulty: number[], mechanics: string[] }} Gap */
/** @typedef {{ draft: any, moves: string, length: number, difficulty: number, essential: string[] }} Offer */

/** @type {(label: string, value: number) => HTMLInputElement} */
const numberField = (label, value) =>
  element("input", { type: "number", min: 0, step: 1, required: true, value, "aria-label": label });

export class Curve {
  #connection;
  #player;
  #saving;
  #play;
  #serial = 0;
  #isSearching = false;
  #isAdding = false;
  /** @type {Map<string, HTMLElement>} By board. A card keeps its node, so that no click on it is lost. */
  #cards = new Map();
  #picture = element("div", { id: "curve-picture" });
  #caption = element("p", { class: "quiet" });
  #gaps = element("ul", { id: "gaps" });
  #after = numberField("After level", 0);
  #bounds = [numberField("Lowest difficulty", 10), numberField("Highest difficulty", 30)];
  #mechanics = element("span", { class: "actions", id: "wanted-mechanics" });
  #find = element("button", { id: "find-levels" });
  #status = element("p", { id: "filler-status", class: "quiet", role: "status" });
  #offers = element("div", { id: "fillers" });
  /** @type {{ mechanics: string[], taught_by: Record<string, number>, unrated: number[] }} */
  #course = { mechanics: [], taught_by: {}, unrated: [] };
  #drawn = { gaps: "", mechanics: "" };
  refresh = coalesced(() => this.#request());

  /**
   * @param {import("../common/connection.js").Connection} connection
   * @param {{ game: any }} player
   * @param {import("./saving.js").Saving} saving
   * @param {{ choose: (level: number) => void, play: (level: number, draft: object) => void }} actions
   */
  constructor(connection, player, saving, { choose, play }) {
    this.#connection = connection;
    this.#player = player;
    this.#saving = saving;
    this.#play = play;
    const [lowest, highest] = this.#bounds;
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      if (this.#isSearching) this.#stop();
      else this.#search();
    };
    const wish = element(
      "form",
      { id: "wish", class: "actions", onsubmit },
      element("label", {}, "After level", this.#after),
      element("label", {}, "Difficulty", lowest, "to", highest),
      this.#mechanics,
      this.#find,
    );
    const names = { id: "curve", title: "Curve", hint: "How hard each level is, and what it teaches" };
    this.dialog = new Dialog(names, this.refresh, [
      element(
        "div",
        { id: "curve-columns" },
        element("div", {}, this.#picture, this.#caption),
        element("div", {}, element("h2", {}, "Gaps"), this.#gaps),
      ),
      wish,
      this.#status,
      this.#offers,
      saving.newLine(),
    ]);
    this.#picture.addEventListener("click", (/** @type {{ target: Element }} */ { target }) => {
      const level = target.closest("[data-level]")?.getAttribute("data-level");
      if (!level) return;
      this.dialog.close();
      choose(Number(level));
    });
    connection.on(
      "fillers",
      (/** @type {any} */ news) => news.serial === this.#serial && this.#onOffers(news),
    );
    connection.on("close", () => this.#setSearching(false));
    this.#setSearching(false);
  }

  /** @param {{ levels: unknown[] }} edition */
  setEdition({ levels }) {
    if (!this.#after.max || this.#after.valueAsNumber > levels.length)
      this.#after.valueAsNumber = levels.length;
    this.#after.max = String(levels.length);
    // What was proved of the offers may not hold after another edit.
    if (!this.#isAdding) this.#clear();
    this.refresh();
  }

  async #request() {
    if (!this.dialog.isOpen) return;
    try {
      const width = Math.max(200, this.#picture.clientWidth);
      const view = await this.#connection.request("curve", { width });
      const { picture, mechanics, unrated, gaps } = view;
      this.#course = view;
      fill(this.#picture, new DOMParser().parseFromString(picture, "image/svg+xml").documentElement);
      // The page's own `.bar` is its header.
      for (const bar of this.#picture.querySelectorAll(".bar")) bar.classList.replace("bar", "column");
      this.#caption.textContent =
        "A dot marks a mechanic that is essential to the level, and a ring the level that first teaches it." +
        (unrated.length > 0
          ? ` Not rated, as no solution is known yet: ${plural(unrated.length, "level")}.`
          : "");
      this.#drawGaps(gaps);
      this.#drawMechanics(mechanics);
    } catch (error) {
      showError(this.#caption, error);
    }
  }

  /** @param {Gap[]} gaps */
  #drawGaps(gaps) {
    if (this.#drawn.gaps === JSON.stringify(gaps)) return;
    this.#drawn.gaps = JSON.stringify(gaps);
    /** @param {Gap} gap */
    const row = (gap) =>
      element("li", {}, gap.text, element("button", { onclick: () => this.#fill(gap) }, "Fill"));
    fill(this.#gaps, gaps.length > 0 ? gaps.map(row) : element("li", { class: "quiet" }, "None stands out."));
  }

  /** @param {string[]} names */
  #drawMechanics(names) {
    if (this.#drawn.mechanics === names.join()) return;
    this.#drawn.mechanics = names.join();
    const boxes = names.map((value) =>
      element("label", {}, element("input", { type: "checkbox", value }), value),
    );
    fill(this.#mechanics, boxes);
  }

  /** @param {Gap} gap */
  #fill({ after, difficulty, mechanics }) {
    this.#after.valueAsNumber = after;
    for (const [index, field] of this.#bounds.entries()) field.valueAsNumber = difficulty[index];
    for (const box of this.#mechanics.querySelectorAll("input")) box.checked = mechanics.includes(box.value);
    this.#search();
  }

  #search() {
    this.#clear();
    this.#setSearching(true);
    this.#status.textContent = "Searching…";
    const mechanics = [...this.#mechanics.querySelectorAll("input:checked")].map((box) => box.value);
    const request = {
      serial: this.#serial,
      difficulty: this.#bounds.map((field) => field.valueAsNumber).sort((one, other) => one - other),
      mechanics,
      without: this.#untaught(mechanics),
    };
    this.#connection.request("fill", request).catch((error) => this.#onOffers({ fault: error.message }));
  }

  /**
   * The mechanics that a player has not met at the new level's place, as far as that is known.
   * @param {string[]} wanted
   */
  #untaught(wanted) {
    const [{ mechanics, taught_by: taughtBy, unrated }, after] = [this.#course, this.#after.valueAsNumber];
    const untaught = mechanics.filter((name) => !(taughtBy[name] <= after || wanted.includes(name)));
    return unrated.some((level) => level <= after) || untaught.length === mechanics.length ? [] : untaught;
  }

  #stop() {
    if (!this.#isSearching) return;
    this.#connection.tell("stop", { work: "fillers" });
    this.#setSearching(false);
    this.#status.textContent = "Stopped.";
  }

  #clear() {
    this.#stop();
    this.#serial++;
    this.#cards.clear();
    fill(this.#offers);
    fill(this.#status);
  }

  /** @param {boolean} isSearching */
  #setSearching(isSearching) {
    this.#isSearching = isSearching;
    fill(this.#find, isSearching ? [element("span", { class: "spinner" }), "Stop"] : "Find levels");
  }

  /** @param {{ offers?: Offer[], status?: string, fault?: string, is_final?: boolean }} news */
  #onOffers({ offers = [], status = "", fault, is_final: isFinal }) {
    if (!this.#isSearching) return;
    if (isFinal || fault) this.#setSearching(false);
    if (fault) return showError(this.#status, new Error(fault));
    this.#status.textContent = status;
    // The cards hold still under the pointer, or Add would take a level that was not seen.
    if (this.#offers.matches(":has(.offer:hover)")) return;
    const cards = offers.map((offer) => {
      const key = JSON.stringify(offer.draft);
      if (!this.#cards.has(key)) this.#cards.set(key, this.#card(offer));
      return this.#cards.get(key);
    });
    if (
      cards.length !== this.#offers.children.length ||
      cards.some((card, at) => card !== this.#offers.children[at])
    )
      fill(this.#offers, cards);
  }

  /** @param {Offer} offer */
  #card({ draft, moves, length, difficulty, essential }) {
    const { game } = this.#player;
    const play = () => {
      this.dialog.close();
      this.#play(Math.max(1, this.#after.valueAsNumber), draft);
    };
    const onclick = async () => {
      this.#stop();
      this.#isAdding = true;
      const reply = await this.#saving.write("insert_level", {
        level: this.#after.valueAsNumber,
        draft,
        moves,
      });
      this.#isAdding = false;
      if (!reply) return;
      this.#after.valueAsNumber = reply.level;
      Object.assign(add, { disabled: true, textContent: "Added" });
    };
    const { obstacle } = this.#saving;
    const add = element(
      "button",
      { class: "add", onclick, disabled: Boolean(obstacle), title: obstacle },
      "Add",
    );
    return element(
      "div",
      { class: "offer" },
      drawBoard(game, drawable(unpacked(draft), game), THUMBNAIL_PIXELS),
      element(
        "span",
        {},
        plural(length, "move"),
        element("span", {}, `difficulty ${Math.round(difficulty)}`),
      ),
      element("span", { class: "good" }, essential.join(", ") || "\u00a0"),
      element("div", { class: "actions" }, element("button", { onclick: play }, icon("play"), "Play"), add),
    );
  }
}
