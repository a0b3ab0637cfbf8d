// Starts an exported page. Its player is stored deflated, like the rest of its parts.

(async () => {
  const packed = Uint8Array.from(atob(document.getElementById("data-player").textContent), (byte) => byte.charCodeAt(0));
  try {
    const text = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).text();
    document.body.append(Object.assign(document.createElement("script"), { text }));
  } catch {
    document.getElementById("waiting").textContent = "This game needs a browser from 2023 or later.";
  }
})();
