// The canvas, the pointer and fullscreen. A browser grants the last two only just after a click or a
// key, so what the game wants is asked for again at each.

import { cover } from './cover.js';

// These stay the browser's, alone or with Ctrl or Cmd. All other keys are the game's.
const OWN_KEYS = ['F5', 'F11', 'F12'];
const OWN_SHORTCUTS = ['r', 'l', 'v', 'i', '+', '=', '-', '0'];

let canvas;
let painter;
let isByTouch = false;
let wantsPointer = false;
let isReleasing = false;
let lastEscape = -Infinity;
let owesEscape = false;
let wantsFullscreen = false;
let hasLeftFullscreen = false;

const holdsPointer = () => canvas !== undefined && document.pointerLockElement === canvas;

function ask() {
  if (wantsPointer && !holdsPointer() && !isByTouch) canvas.requestPointerLock?.()?.catch(() => {});
  if (wantsFullscreen && !hasLeftFullscreen && !document.fullscreenElement) {
    document.documentElement.requestFullscreen?.().catch(() => {});
  }
}

function releasePointer() {
  if (!document.pointerLockElement) return;
  isReleasing = true;
  document.exitPointerLock();
}

document.addEventListener('pointerlockchange', () => {
  if (holdsPointer()) {
    if (!wantsPointer) releasePointer();
    return;
  }
  // Most browsers free the pointer at Escape and tell the page of no key.
  const wasTold = performance.now() - lastEscape < 250;
  owesEscape = wantsPointer && !isReleasing && !wasTold && document.hasFocus();
  isReleasing = false;
});

document.addEventListener('fullscreenchange', () => {
  hasLeftFullscreen = wantsFullscreen && !document.fullscreenElement;
});

function listen() {
  const keep = (event) => event.preventDefault();
  canvas.addEventListener('contextmenu', keep);
  canvas.addEventListener('wheel', keep, { passive: false });
  // The middle button would scroll, and the side ones leave the page.
  for (const type of ['mousedown', 'mouseup']) canvas.addEventListener(type, (event) => event.button && keep(event));
  for (const type of ['pointerdown', 'pointerup']) {
    canvas.addEventListener(type, ({ pointerType }) => {
      isByTouch = pointerType !== 'mouse';
      canvas.focus();
      ask();
    });
  }
  canvas.addEventListener('keydown', (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey) && OWN_SHORTCUTS.includes(event.key.toLowerCase());
    if (!isShortcut && !OWN_KEYS.includes(event.key)) keep(event);
    if (event.key === 'Escape') lastEscape = performance.now();
    else if (!event.repeat) ask();
  });
}

export const screen = {
  attach(element, title) {
    releasePointer();
    canvas?.remove();
    [canvas, painter] = [element, undefined];
    document.title = title;
    document.body.append(canvas);
    listen();
    canvas.focus();
  },

  reveal(backend) {
    document.body.dataset.backend = backend;
    cover.lift();
  },

  showPixels(rgba, width, height) {
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    painter ??= canvas.getContext('2d', { alpha: false });
    const pixels = new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.length);
    painter.putImageData(new ImageData(pixels, width, height), 0, 0);
  },

  holdPointer(wanted) {
    if (wanted !== wantsPointer) {
      wantsPointer = wanted;
      if (wanted) ask();
      else releasePointer();
    }
    return holdsPointer();
  },

  takeEscape() {
    const owed = owesEscape;
    owesEscape = false;
    return owed;
  },

  setFullscreen(wanted) {
    if (wanted === wantsFullscreen) return;
    [wantsFullscreen, hasLeftFullscreen] = [wanted, false];
    if (wanted) ask();
    else if (document.fullscreenElement) document.exitFullscreen();
  },

  hasLeftFullscreen: () => hasLeftFullscreen,

  // Gives the player the page back.
  release() {
    screen.holdPointer(false);
    screen.setFullscreen(false);
    canvas?.remove();
  },
};
