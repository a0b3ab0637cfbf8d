// The level picker.

import { byId, element, fill, icon, plural } from "../common/dom.js";

const remark = (text) => element("span", { class: "quiet" }, text);

function standing(record) {
  if (!record) return [];
  if (record.best === null) return remark("won before an edit");
  return [remark(plural(record.best, "move")), icon("check")];
}

export class Picker {
  #player;
  #dialog = byId("levels");
  #cards = byId("level-cards");

  constructor(player) {
    this.#player = player;
    this.#cards.addEventListener("keydown", (event) => this.#moveFocus(event));
  }

  open() {
    if (!this.#player.game) return;
    this.#dialog.showModal();
    this.refresh();
    ([...this.#cards.querySelectorAll("[aria-current=true]")].at(-1) ?? this.#cards.firstChild).focus();
  }

  refresh() {
    if (!this.#dialog.open) return;
    const { game, progress } = this.#player;
    const focused = [...this.#cards.children].indexOf(document.activeElement);
    const levels = game.screens.filter((screen) => screen.level).map(({ level }) => level);
    const cards = (level) => [
      this.#card(level, standing(progress.levels[level - 1])),
      level in progress.checkpoints && this.#card(level, remark("at checkpoint"), progress.checkpoints[level]),
    ];
    fill(this.#cards, levels.flatMap(cards));
    this.#cards.children[focused]?.focus();
    const solved = progress.levels.filter((record) => record && record.best !== null).length;
    byId("levels-summary").textContent = `${solved} of ${levels.length} solved`;
  }

  #card(level, caption, checkpoint) {
    const choose = () => {
      this.#dialog.close();
      this.#player.startLevel(level, checkpoint);
    };
    const picture = `thumbnails/${level}?revision=${this.#player.game.revision}`;
    return element(
      "button",
      { class: "level-card", "aria-current": String(level === this.#player.level), onclick: choose },
      element("img", { loading: "lazy", src: picture, alt: "Level" }),
      element("span", {}, element("strong", {}, level), caption),
    );
  }

  #moveFocus(event) {
    const cards = [...this.#cards.children];
    const columns = cards.filter((card) => card.offsetTop === cards[0].offsetTop).length;
    const strides = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns };
    if (!(event.key in strides)) return;
    event.preventDefault();
    cards[cards.indexOf(event.target) + strides[event.key]]?.focus();
  }
}
