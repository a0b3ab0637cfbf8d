// Playing sounds, and the mute button.

import { byId, fill, icon } from "../common/dom.js";
import { lasting } from "../common/storage.js";
import { SAMPLE_RATE, synthesise } from "./synth.js";

const FILTERS = 3;
const FILTER_HERTZ = 1600;
const REMEMBERED_SOUNDS = 50;
/** Safari on iOS starts audio only inside the handler of one of these, and not as a touch begins. */
const GESTURES = ["keydown", "mousedown", "touchend", "click"];

export class Speaker {
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {Map<string, AudioBuffer>} */
  #buffers = new Map();
  #isMuted = false;

  constructor() {
    this.#setMuted(lasting.get("muted") === "true");
    byId("mute")?.addEventListener("click", () => this.toggleMute());
    for (const name of GESTURES) addEventListener(name, () => this.#wake(), { capture: true, passive: true });
    // The system suspends a page's audio while it is hidden, or during a call.
    document.addEventListener("visibilitychange", () => !document.hidden && this.#context && this.#wake());
  }

  toggleMute() {
    this.#setMuted(!this.#isMuted);
    lasting.set("muted", this.#isMuted);
    this.#wake();
  }

  /** @param {string | undefined} seed As `synthesise` takes it, with any volume. */
  play(seed) {
    // Browsers allow no sound before the first key or click, and would save it up for then.
    if (!seed || this.#isMuted || navigator.userActivation?.hasBeenActive === false) return;
    this.#wake();
    const buffer = this.#buffer(seed);
    const context = this.#context;
    if (!buffer || !context) return;
    const source = new AudioBufferSourceNode(context, { buffer });
    /** @type {AudioNode} */
    let last = source;
    for (let count = 0; count < FILTERS; count++) {
      last = last.connect(new BiquadFilterNode(context, { frequency: FILTER_HERTZ }));
    }
    last.connect(context.destination);
    source.addEventListener("ended", () => last.disconnect());
    source.start();
  }

  #wake() {
    if (this.#isMuted || !globalThis.AudioContext) return;
    this.#context ??= new AudioContext();
    // Safari has a state of its own, "interrupted". A refusal is put right by the next gesture.
    if (this.#context.state !== "running") this.#context.resume().catch(() => {});
  }

  /** @param {string} seed */
  #buffer(seed) {
    if (!this.#buffers.has(seed)) {
      const samples = synthesise(seed);
      if (samples.length === 0) return null;
      const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
      buffer.copyToChannel(samples, 0);
      this.#buffers.set(seed, buffer);
      const [oldest] = this.#buffers.keys();
      if (this.#buffers.size > REMEMBERED_SOUNDS) this.#buffers.delete(oldest);
    }
    return this.#buffers.get(seed);
  }

  /** @param {boolean} isMuted */
  #setMuted(isMuted) {
    this.#isMuted = isMuted;
    byId("mute")?.setAttribute("aria-pressed", String(isMuted));
    fill(byId("mute"), icon(isMuted ? "muted" : "sound"));
  }
}
