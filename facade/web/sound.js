// Plays what the game mixes, as buffers laid end to end.

const RATE = 48000;
// How far ahead the queue is kept, in seconds. It is twice the longest recent frame, within these.
const LEAST_AHEAD = 0.06;
const MOST_AHEAD = 0.5;
// A long frame is half forgotten after this many seconds.
const MEMORY = 4;

let context;
let isClosed = false;
// Where the queue ends, in frames of the context's clock.
let end = 0;
let longestFrame = 0;
let lastCall;

// A page may make sound only once the player has clicked or typed in it.
function wake() {
  if (isClosed || document.hidden || navigator.userActivation?.hasBeenActive === false) return;
  context ??= new AudioContext({ sampleRate: RATE });
  if (context.state !== 'running') context.resume().catch(() => {});
}

for (const gesture of ['pointerdown', 'pointerup', 'keydown']) addEventListener(gesture, wake, true);

document.addEventListener('visibilitychange', () => {
  lastCall = undefined;
  if (!context || isClosed) return;
  if (document.hidden) context.suspend();
  else wake();
});

export const sound = {
  isAllowed() {
    // A gamepad's button counts too, and raises no event.
    if (!context && navigator.userActivation?.hasBeenActive) wake();
    return context !== undefined;
  },

  wanted() {
    if (context?.state !== 'running') return 0;
    const now = performance.now() / 1000;
    const frame = now - (lastCall ?? now);
    lastCall = now;
    longestFrame = Math.max(Math.min(frame, MOST_AHEAD), longestFrame * 0.5 ** (frame / MEMORY));
    const ahead = Math.min(Math.max(2 * longestFrame, LEAST_AHEAD), MOST_AHEAD);
    // The device has already been given what lies within its latency.
    const playing = Math.ceil((context.currentTime + context.baseLatency) * RATE);
    if (end < playing) end = playing + RATE / 100;
    return Math.max(Math.round(playing + ahead * RATE - end), 0);
  },

  queue(samples) {
    const buffer = context.createBuffer(2, samples.length / 2, RATE);
    for (const side of [0, 1]) {
      const channel = buffer.getChannelData(side);
      for (let at = 0; at < channel.length; at++) channel[at] = samples[2 * at + side];
    }
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(end / RATE);
    end += buffer.length;
  },

  close() {
    if (!isClosed) context?.close();
    isClosed = true;
  },
};
