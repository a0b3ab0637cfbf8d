// The page's line to the server: requests with replies, news that comes unasked, and reconnection.

import { resume, withToken } from "./access.js";
import { byId } from "./dom.js";
import { Emitter } from "./emitter.js";

const RETRY_MS = 500;

const showOffline = (isOffline) => byId("offline")?.toggleAttribute("hidden", !isOffline);

/** A request that got no reply. Ask again after the next `open` event. */
export class Offline extends Error {}

/** Emits `open`, `close`, and each piece of news under its `type`. */
export class Connection extends Emitter {
  #socket;
  #pending = new Map();
  #lastId = 0;

  constructor(path) {
    super();
    this.#connect(path);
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

  #connect(path) {
    const url = withToken(path);
    url.protocol = "ws:";
    this.#socket = new WebSocket(url);
    this.#socket.onopen = () => {
      showOffline(false);
      this.emit("open");
    };
    this.#socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    this.#socket.onclose = () => {
      showOffline(true);
      for (const { reject } of this.#pending.values()) reject(new Offline());
      this.#pending.clear();
      this.emit("close");
      this.#reconnect(path);
    };
  }

  /** Another program may have taken the port, so no WebSocket is tried until the server has proved itself. */
  async #reconnect(path) {
    do await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    while (!(await resume()));
    this.#connect(path);
  }

  #receive(message) {
    if (message.type !== "reply") return this.emit(message.type, message);
    const pending = this.#pending.get(message.id);
    this.#pending.delete(message.id);
    if (message.error) pending?.reject(new Error(message.error));
    else pending?.resolve(message);
  }
}
