// Levels that the solver offers in place of the painter's: variations as they are found, or the same one tightened.

import { element, fill } from "../common/dom.js";
import { Emitter } from "../common/emitter.js";
import { drawBoard } from "../game/board.js";
import { drawable, isSameBoard, lockedPlaces, packed, unpacked } from "./draft.js";
import { showError } from "./marks.js";
import { Panel } from "./panels.js";
import { headline } from "./verdicts.js";

const THUMBNAIL_PIXELS = 240;
const INVITATION = "Suggest looks for better levels near this one, and leaves locked cells alone. Tighten takes away what it does not need.";

const number = (label) => element("input", { type: "number", min: 1, placeholder: "any", "aria-label": label });
const valueOf = (input) => (input.valueAsNumber >= 1 ? Math.floor(input.valueAsNumber) : null);

/** Emits `preview` with an offer, which has a `draft`, or with null. */
export class Suggestions extends Emitter {
  #connection;
  #source;
  #serial = 0;
  /** "suggest" or "tighten", while that is running. */
  #running = null;
  /** The draft that the offers were made for. */
  #origin = null;
  #offers = [];
  #chosen = null;
  /** For each need, what the author has said of it. The others are asked for if the board has them. */
  #wishes = new Map();
  #buttons = {
    suggest: element("button", { id: "suggest", onclick: () => this.#toggle("suggest") }),
    tighten: element("button", { id: "tighten", onclick: () => this.#toggle("tighten") }),
  };
  #rank = element("select", { "aria-label": "Rank by" }, element("option", { value: "difficulty" }, "Harder"), element("option", { value: "length" }, "Longer"));
  #bounds = { min_length: number("Fewest moves"), max_length: number("Most moves"), max_pieces: number("Most pieces") };
  #needs = element("div", { id: "wanted-needs" });
  #status = element("p", { id: "suggestion-status", class: "quiet", role: "status" }, INVITATION);
  #cards = element("div", { id: "offers" });

  /** `source` gives the `draft` to start from, and the `game`. */
  constructor(connection, source) {
    super();
    this.#connection = connection;
    this.#source = source;
    const { min_length: least, max_length: most, max_pieces: pieces } = this.#bounds;
    const options = element("div", { class: "options quiet" }, this.#rank, element("span", {}, "Moves", least, "to", most), element("span", {}, "Pieces", pieces));
    const actions = element("span", { class: "actions" }, Object.values(this.#buttons));
    this.panel = new Panel("suggestions", "Suggestions", actions, [options, this.#needs, this.#status, this.#cards]);
    connection.on("offers", (news) => news.serial === this.#serial && this.#onOffers(news));
    connection.on("close", () => this.#setRunning(null));
    this.#setRunning(null);
  }

  setNeeds(needs) {
    const box = ({ need, needed, is_recorded: isRecorded, is_mechanic: isMechanic }) => {
      const checked = this.#wishes.get(need) ?? Boolean(needed || isRecorded);
      const onchange = (event) => this.#wishes.set(need, event.target.checked);
      return element("label", {}, element("input", { type: "checkbox", value: need, name: isMechanic ? "mechanics" : "needs", checked, onchange }), need);
    };
    // A label can be both a mechanic and a recorded need. What the board has comes first.
    const distinct = needs.filter((own, index) => needs.findIndex(({ need }) => need === own.need) === index);
    distinct.sort((one, other) => Boolean(other.needed) - Boolean(one.needed));
    fill(this.#needs, needs.length > 0 && element("span", { class: "quiet" }, "Essential"), distinct.map(box));
  }

  /** For another level. */
  clear() {
    this.#stop();
    this.#serial++;
    this.#wishes.clear();
    this.#offers = [];
    this.#status.textContent = INVITATION;
    fill(this.#cards);
    this.setNeeds([]);
    this.choose(null);
  }

  choose(offer) {
    this.#chosen = offer;
    this.#markChosen();
    this.emit("preview", offer);
  }

  #toggle(work) {
    if (this.#running === work) return this.#stop();
    const { draft } = this.#source;
    if (!draft) return;
    this.#origin = draft;
    this.#offers = [];
    fill(this.#cards);
    this.choose(null);
    this.panel.setFolded(false);
    this.#setRunning(work);
    this.#status.textContent = "Searching…";
    const ticked = (name) => [...this.#needs.querySelectorAll(`[name=${name}]:checked`)].map((box) => box.value);
    const bounds = Object.fromEntries(Object.entries(this.#bounds).map(([name, input]) => [name, valueOf(input)]));
    const options = work === "suggest" ? { needs: ticked("needs"), mechanics: ticked("mechanics"), rank: this.#rank.value, ...bounds } : {};
    const request = { serial: ++this.#serial, draft: packed(draft), locked: lockedPlaces(draft), ...options };
    this.#connection.request(work, request).catch((error) => {
      this.#setRunning(null);
      showError(this.#status, error);
    });
  }

  #stop() {
    if (!this.#running) return;
    this.#connection.tell("stop", { work: "offers" });
    this.#setRunning(null);
    this.#status.textContent = "Stopped.";
  }

  #setRunning(work) {
    this.#running = work;
    for (const [name, label] of [["suggest", "Suggest"], ["tighten", "Tighten"]]) {
      fill(this.#buttons[name], work === name ? [element("span", { class: "spinner" }), "Stop"] : label);
    }
  }

  #onOffers({ offers, status, fault, is_final: isFinal }) {
    if (!this.#running) return;
    const isTightened = this.#running === "tighten";
    if (isFinal || fault) this.#setRunning(null);
    if (fault) return showError(this.#status, new Error(fault));
    this.#status.textContent = status;
    // A card that stays keeps its node, so that a click or the focus on it is not lost.
    this.#offers = offers.map((found) => {
      const draft = unpacked(found.draft, this.#origin);
      return this.#offers.find((own) => isSameBoard(own.draft, draft)) ?? this.#offer(found, draft);
    });
    const cards = this.#offers.map((offer) => offer.card);
    for (const card of [...this.#cards.children]) if (!cards.includes(card)) card.remove();
    cards.forEach((card, index) => this.#cards.children[index] !== card && this.#cards.insertBefore(card, this.#cards.children[index] ?? null));
    this.#markChosen();
    if (isTightened && isSameBoard(this.#origin, this.#source.draft ?? this.#origin)) this.choose(this.#offers[0] ?? null);
  }

  #offer({ length, shortest, difficulty }, draft) {
    const { game } = this.#source;
    const caption = headline({ verdict: "solved", length, shortest });
    const offer = { draft };
    offer.card = element(
      "button",
      { class: "offer", onclick: () => this.choose(offer === this.#chosen ? null : offer) },
      drawBoard(game, drawable(draft, game), THUMBNAIL_PIXELS),
      element("span", {}, caption, difficulty !== null && element("span", { class: "quiet" }, `difficulty ${Math.round(difficulty)}`)),
    );
    return offer;
  }

  #markChosen() {
    for (const offer of this.#offers) offer.card.setAttribute("aria-pressed", offer === this.#chosen);
  }
}
