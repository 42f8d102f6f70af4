// A page may write the clipboard, but reads it only as the player pastes.

let pasted;

addEventListener('paste', ({ clipboardData }) => (pasted = clipboardData.getData('text/plain')));

export const clipboard = {
  copy(text) {
    navigator.clipboard?.writeText(text).catch((error) => console.warn('cannot copy:', error));
  },

  takePasted() {
    const taken = pasted;
    pasted = undefined;
    return taken;
  },
};
