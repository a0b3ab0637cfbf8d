// Which progress belongs to an exported game. Pages on one host, or on disk, share their storage.
//
// Nothing in a game's text is sure to be its own, or to outlast an edit; and itch.io gives each upload a new
// address. So a page is taken for an earlier one that it matches in two of three things: its title and author,
// its address, and its levels.

import { lasting } from "../common/storage.js";

const FORMAT_VERSION = 1;
const PREFIX = "puzzlewright game ";

/** Half of those in the shorter list, so that a game may grow or be cut. */
function sharesLevels(ours, theirs) {
  const [fewer, more] = [new Set(ours), new Set(theirs)].sort((one, other) => one.size - other.size);
  return 2 * [...fewer].filter((level) => more.has(level)).length >= Math.max(fewer.size, 1);
}

function likeness(own, text) {
  try {
    const { name, address, levels } = JSON.parse(text);
    // Where two earlier pages match in two things each, the levels decide.
    return (name === own.name) + (address === own.address) + 1.5 * sharesLevels(own.levels, levels);
  } catch {
    return 0;
  }
}

/** The key of the game's progress. `name` and each of `levels` are digests; `fresh` is the key for a new game. */
export function claimKey({ name, levels }, fresh) {
  const own = { version: FORMAT_VERSION, name, address: location.pathname + location.search, levels };
  const known = lasting.keys().filter((key) => key.startsWith(PREFIX));
  const scored = known.sort().map((key) => ({ key: key.slice(PREFIX.length), score: likeness(own, lasting.get(key)) }));
  const key = scored.filter(({ score }) => score >= 2).sort((one, other) => other.score - one.score)[0]?.key ?? fresh;
  lasting.set(PREFIX + key, JSON.stringify(own));
  return key;
}
