// Starts an exported page. Its player is stored deflated, like the rest of its parts.

/** The bytes of a part. Five letters stand for four bytes, and a short last group for one less than its length. */
function embedded(name) {
  const digits = new Uint8Array(128);
  [..."0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;:=>?@^_`{|}~"].forEach((letter, value) => {
    digits[letter.charCodeAt(0)] = value;
  });
  const { textContent: text } = document.getElementById(`data-${name}`);
  const words = new DataView(new ArrayBuffer(4 * Math.ceil(text.length / 5)));
  for (let at = 0; at < text.length; at += 5) {
    let word = 0;
    for (let next = at; next < at + 5; next++) word = 85 * word + (next < text.length ? digits[text.charCodeAt(next)] : 84);
    words.setUint32((at / 5) * 4, word);
  }
  return new Uint8Array(words.buffer, 0, Math.floor((4 * text.length) / 5));
}

(async () => {
  const packed = embedded("player");
  try {
    const text = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
    document.body.append(Object.assign(document.createElement("script"), { text }));
  } catch {
    document.getElementById("waiting").textContent = "This game needs a browser from 2023 or later.";
  }
})();
