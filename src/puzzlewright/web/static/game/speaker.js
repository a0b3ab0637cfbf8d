// Playing sounds, and the mute button.

import { byId, fill, icon } from "../common/dom.js";
import { lasting } from "../common/storage.js";
import { SAMPLE_RATE, synthesise } from "./synth.js";

export class Speaker {
  #context = null;
  #buffers = new Map();
  #isMuted = false;

  constructor() {
    this.#setMuted(lasting.get("muted") === "true");
    byId("mute").addEventListener("click", () => this.toggleMute());
  }

  toggleMute() {
    this.#setMuted(!this.#isMuted);
    lasting.set("muted", this.#isMuted);
  }

  play(seed) {
    // Browsers allow no sound before the first key or click, and would save it up for then.
    if (!seed || this.#isMuted || navigator.userActivation?.hasBeenActive === false) return;
    this.#context ??= new AudioContext();
    if (!this.#buffers.has(seed)) {
      const samples = synthesise(seed);
      const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
      buffer.copyToChannel(samples, 0);
      this.#buffers.set(seed, buffer);
    }
    const source = new AudioBufferSourceNode(this.#context, { buffer: this.#buffers.get(seed) });
    source.connect(this.#context.destination);
    source.start();
  }

  #setMuted(isMuted) {
    this.#isMuted = isMuted;
    byId("mute").setAttribute("aria-pressed", isMuted);
    fill(byId("mute"), icon(isMuted ? "muted" : "sound"));
  }
}
