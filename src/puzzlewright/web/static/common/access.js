// The page's right to use the server. `web/secret.py` explains why nothing that lasts is stored or sent.

import { lasting } from "./storage.js";

const STORED_TOKEN = "puzzlewright token";
const SECRET_BYTES = 24;

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
/** @param {string} text */
const encoded = (text) => new TextEncoder().encode(text);

/** From the printed address, which then loses it, or else from the page that was opened with that. */
function firstToken() {
  const address = new URL(location.href);
  const given = address.searchParams.get("token");
  // Without storage, a reload needs the address as it is.
  if (given && lasting.set(STORED_TOKEN, given)) {
    address.searchParams.delete("token");
    history.replaceState(history.state, "", address);
  }
  return given ?? lasting.get(STORED_TOKEN) ?? "";
}

/** @type {string} */
let token = firstToken();

/** @param {string} path */
export function withToken(path) {
  const url = new URL(path, location.href);
  url.searchParams.set("token", token);
  return url;
}

/** The answer sets the run's cookie, too. */
async function fetchKey() {
  const { key } = await (await fetch(withToken("/key"), { cache: "no-store" })).json();
  return crypto.subtle.importKey("raw", encoded(key), { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
}

const portKey = fetchKey().catch(() => null);

/** Says whether the server that answers now is this user's, and if so takes up its token and its cookie. */
export async function resume() {
  const key = await portKey;
  if (!key) return false;
  /** @param {string} text */
  const signed = async (text) =>
    hex(new Uint8Array(await crypto.subtle.sign("HMAC", key, encoded(text)), 0, SECRET_BYTES));
  const challenge = hex(crypto.getRandomValues(new Uint8Array(SECRET_BYTES)));
  try {
    const answer = await fetch(`/proof?challenge=${challenge}`, { cache: "no-store", credentials: "omit" });
    const { run, proof } = await answer.json();
    if (proof !== (await signed(`proof ${run} ${challenge}`))) return false;
    token = await signed(`token ${run}`);
    lasting.set(STORED_TOKEN, token);
    await fetchKey();
    return true;
  } catch {
    return false;
  }
}

// A page with no connection, such as the list of games, learns of a restart when its user comes back.
addEventListener("focus", resume);
