// The browser's storage, which a sandboxed frame, a privacy setting or a full quota may refuse.

function guarded(area) {
  return {
    /** The stored text, or null. */
    get(key) {
      try {
        return window[area].getItem(key);
      } catch {
        return null;
      }
    },
    keys() {
      try {
        return Object.keys(window[area]);
      } catch {
        return [];
      }
    },
    /** Says whether the text was stored. */
    set(key, text) {
      try {
        window[area].setItem(key, text);
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const lasting = guarded("localStorage");
export const forThisTab = guarded("sessionStorage");
