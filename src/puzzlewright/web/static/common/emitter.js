/** Named events whose listeners get the value itself. */
export class Emitter {
  #target = new EventTarget();

  on(name, listener) {
    this.#target.addEventListener(name, (event) => listener(event.detail));
  }

  once(name, listener) {
    this.#target.addEventListener(name, (event) => listener(event.detail), { once: true });
  }

  emit(name, detail) {
    this.#target.dispatchEvent(new CustomEvent(name, { detail }));
  }
}
