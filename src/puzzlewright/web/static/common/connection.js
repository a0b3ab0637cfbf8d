// The page's line to the server: requests with replies, news that comes unasked, and reconnection.

import { byId } from "./dom.js";
import { Emitter } from "./emitter.js";

const RETRY_MS = 500;

/** A request that got no reply. Ask again after the next `open` event. */
export class Offline extends Error {}

/** Emits `open`, `close`, and each piece of news under its `type`. */
export class Connection extends Emitter {
  #socket;
  #pending = new Map();
  #lastId = 0;

  constructor(path) {
    super();
    const url = new URL(path, location.href);
    url.protocol = "ws:";
    this.#connect(url);
  }

  get isOpen() {
    return this.#socket.readyState === WebSocket.OPEN;
  }

  /** Resolves to the reply. Rejects with the server's reason, or with `Offline`. */
  request(type, fields = {}) {
    return new Promise((resolve, reject) => {
      if (!this.isOpen) throw new Offline();
      this.#pending.set(++this.#lastId, { resolve, reject });
      this.#socket.send(JSON.stringify({ type, id: this.#lastId, ...fields }));
    });
  }

  /** A request that needs no reply, and that may be lost with the connection. */
  tell(type, fields) {
    this.request(type, fields).catch((error) => {
      if (!(error instanceof Offline)) throw error;
    });
  }

  #connect(url) {
    this.#socket = new WebSocket(url);
    this.#socket.onopen = () => {
      byId("offline").hidden = true;
      this.emit("open");
    };
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => {
      byId("offline").hidden = false;
      for (const { reject } of this.#pending.values()) reject(new Offline());
      this.#pending.clear();
      this.emit("close");
      this.#reconnect(url);
    };
  }

  /** Firefox holds back a WebSocket for longer after each failure, so none is tried until the server answers. */
  async #reconnect(url) {
    const isUp = () => fetch("/home", { method: "HEAD" }).then(({ ok }) => ok, () => false);
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    while (!(await isUp()));
    this.#connect(url);
  }

  #receive(message) {
    if (message.type !== "reply") return this.emit(message.type, message);
    const pending = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (message.error) pending?.reject(new Error(message.error));
    else pending?.resolve(message);
  }
}
