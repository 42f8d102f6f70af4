// Fetches the game and the player's files, and then runs the game's `main`. The engine calls back
// through the global `playhouse`.

import { clipboard } from './clipboard.js';
import { cover } from './cover.js';
import { files } from './files.js';
import { screen } from './screen.js';
import { sound } from './sound.js';

// The window library leaves `main` by throwing this, once the game is running.
const RUNNING = 'Using exceptions for control flow';

let assets;
let lastError;

function stop(state, message) {
  cover.stop(state, message);
  screen.release();
  sound.close();
}

function fail(cause) {
  console.error(cause);
  stop('failed', String(cause?.message ?? cause));
}

globalThis.playhouse = {
  clipboard,
  files,
  screen,
  sound,
  fail,
  end: () => stop('ended', 'The game has ended. Reload the page to play again.'),
  noteError: (message) => (lastError = message),
  backendAskedFor: () => new URLSearchParams(location.search).get('backend') ?? undefined,
  takeAssets() {
    const taken = assets;
    assets = undefined;
    return taken;
  },
};

async function request(name, query) {
  const response = await fetch(name + query, query ? {} : { cache: 'no-cache' }).catch(() => {});
  if (!response?.ok) {
    throw new Error(`Cannot fetch ${name}: ${response ? `the server says ${response.status}` : 'the connection failed'}. Reload the page to try again.`);
  }
  return response;
}

// Sizes come from `game.json`, since a server that compresses gives no true length.
async function download(sizes, query) {
  const total = Object.values(sizes).reduce((sum, size) => sum + size);
  let arrived = 0;
  const counting = () => new TransformStream({
    transform(chunk, next) {
      cover.setProgress((arrived += chunk.length) / total);
      next.enqueue(chunk);
    },
  });
  const one = async ([name, size]) => {
    const body = (await request(name, query)).body.pipeThrough(counting());
    const bytes = new Uint8Array(await new Response(body).arrayBuffer().catch(() => 0));
    if (bytes.length !== size) {
      throw new Error(`${name} has ${bytes.length} of its ${size} bytes. Reload the page to try again.`);
    }
    return [name, bytes];
  };
  return Object.fromEntries(await Promise.all(Object.entries(sizes).map(one)));
}

async function start() {
  const { name, stamp, sizes } = await (await request('game.json', '')).json();
  document.title = name;
  // The stamp keeps a cache from mixing the files of two builds.
  const query = `?${stamp}`;
  const [glue, fetched] = await Promise.all([import(`./game.js${query}`), download(sizes, query), files.open(name)]);
  assets = fetched['assets.zip'];
  const game = await glue.default({ module_or_path: fetched['game_bg.wasm'] });
  if (game.main(0, 0) === 0) {
    playhouse.end();
  } else {
    fail(lastError ?? 'The game ended with an error.');
  }
}

// A trap, such as running out of memory or stack, passes no panic hook.
addEventListener('error', ({ error }) => {
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) fail(error);
});

start().catch((error) => String(error?.message).startsWith(RUNNING) || fail(error));
