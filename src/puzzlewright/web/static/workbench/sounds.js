// The sound picker: new seeds of each kind to listen to, and the game's sounds to give one to.

import { element, fill, icon } from "../common/dom.js";
import { SAMPLE_RATE, synthesise } from "../game/synth.js";
import { Dialog } from "./dialog.js";
import { lineLink } from "./marks.js";

/** By a seed's last digit. */
const KINDS = ["Coin", "Laser", "Explosion", "Power-up", "Hit", "Jump", "Blip", "Push", "Random", "Bird"];
const MOST_HEARD = 8;

/** @typedef {{ trigger: string, line: number, seed: string }} Sound */

export class SoundPicker {
  #connection;
  #saving;
  /** @type {AudioContext | undefined} */
  #context;
  /** @type {string[]} The seeds that were tried, the latest first. */
  #heard = [];
  #chosen = "";
  /** @type {Sound[]} */
  #sounds = [];
  #seeds = element("div", { id: "heard", class: "actions" });
  #list = element("ul", { id: "game-sounds" });
  #triggers = element("datalist", { id: "triggers" });
  #trigger = element("input", {
    list: "triggers",
    required: true,
    placeholder: "endlevel, or player move",
    "aria-label": "When a new sound plays",
  });
  #add = element("button", { id: "add-sound" }, "Add");

  /**
   * @param {import("../common/connection.js").Connection} connection
   * @param {import("./saving.js").Saving} saving
   */
  constructor(connection, saving) {
    this.#connection = connection;
    this.#saving = saving;
    const kinds = KINDS.map((name, kind) => element("button", { onclick: () => this.#try(kind) }, name));
    /** @param {Event} event */
    const onsubmit = async (event) => {
      event.preventDefault();
      if (await this.#use(this.#trigger.value.trim())) this.#trigger.value = "";
    };
    const names = { id: "sounds", title: "Sounds", hint: "Find a sound, and give it to an event" };
    this.dialog = new Dialog(names, () => this.refresh(), [
      element("div", { id: "kinds" }, kinds),
      this.#seeds,
      element("h2", {}, "In the game"),
      this.#list,
      element("form", { class: "actions", onsubmit }, this.#trigger, this.#triggers, this.#add),
      saving.newLine(),
    ]);
  }

  async refresh() {
    if (!this.dialog.isOpen) return;
    try {
      const { sounds, triggers } = await this.#connection.request("sounds");
      this.#sounds = sounds;
      fill(
        this.#triggers,
        triggers.map((/** @type {string} */ value) => element("option", { value })),
      );
      this.#draw();
    } catch (error) {
      this.#saving.fail(error);
    }
  }

  /** @param {number} kind */
  #try(kind) {
    const seed = `${1 + Math.floor(Math.random() * 999_999)}0${kind}`;
    this.#heard = [seed, ...this.#heard].slice(0, MOST_HEARD);
    this.#choose(seed);
  }

  /** @param {string} seed */
  #choose(seed) {
    this.#chosen = seed;
    this.#play(seed);
    this.#draw();
  }

  /**
   * It plays even while the game is muted, since it was asked for.
   * @param {string} seed
   */
  #play(seed) {
    this.#context ??= new AudioContext();
    const samples = synthesise(seed);
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
    buffer.getChannelData(0).set(samples);
    const source = new AudioBufferSourceNode(this.#context, { buffer });
    source.connect(this.#context.destination);
    source.start();
  }

  /** @param {string} trigger */
  #use(trigger) {
    return this.#saving.write("save_sound", { trigger, seed: this.#chosen });
  }

  #draw() {
    const [chosen, { obstacle }] = [this.#chosen, this.#saving];
    /** @param {string} seed */
    const heard = (seed) =>
      element(
        "button",
        { "aria-pressed": String(seed === chosen), onclick: () => this.#choose(seed) },
        icon("play"),
        seed,
      );
    const hint = element("span", { class: "quiet" }, "Each click on a kind plays a new sound.");
    fill(this.#seeds, chosen ? this.#heard.map(heard) : hint);
    /** @param {Sound} sound */
    const row = ({ trigger, line, seed }) =>
      element(
        "li",
        {},
        lineLink(line),
        element("code", {}, trigger),
        element("button", { class: "plain", onclick: () => this.#play(seed) }, icon("play"), seed),
        element(
          "button",
          {
            disabled: !chosen || chosen === seed || Boolean(obstacle),
            title: obstacle,
            onclick: () => this.#use(trigger),
          },
          `Use ${chosen || "new"}`,
        ),
      );
    const none = element("li", { class: "quiet" }, "No sounds yet.");
    fill(this.#list, this.#sounds.length > 0 ? this.#sounds.map(row) : none);
    Object.assign(this.#add, { disabled: !chosen || Boolean(obstacle), textContent: `Add ${chosen}` });
  }
}
