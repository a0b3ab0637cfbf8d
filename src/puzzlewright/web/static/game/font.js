// The font that a game carries in its own text, as `custom_font`.

/** The family under which `player.css` and `board.js` ask for it. */
const FAMILY = "Game";

/** @type {FontFace | null} */
let face = null;

/**
 * Resolves once text can be drawn in the game's font. One that cannot be read leaves the usual one.
 * @param {import("./types.js").Game} game
 */
export async function loadFont({ prelude: { custom_font: address, font_size: size } }) {
  if (face) document.fonts.delete(face);
  face = null;
  try {
    // From its bytes, so that the page's policy need allow no font by address.
    const bytes = address && Uint8Array.from(atob(address.split(",")[1]), (byte) => byte.charCodeAt(0));
    face = bytes ? await new FontFace(FAMILY, bytes).load() : null;
  } catch (error) {
    console.warn("The game's font cannot be read.", error);
  }
  if (face) document.fonts.add(face);
  document.body.style.setProperty("--font-size", face ? size : "1");
}
