// The player's files. IndexedDB answers only later and a game cannot wait, so all are read before it
// starts, and each change is made in memory at once and stored behind it.

const STORE = 'files';

// What the game sees, and what the database is known to hold.
const seen = new Map();
const stored = new Map();
// For each file with changes under way, how many.
const storing = new Map();
const refusals = [];
let database;
let unavailable;

const answer = (request) => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

const put = (map, key, bytes) => (bytes ? map.set(key, bytes) : map.delete(key));

const commit = (key, bytes) => new Promise((resolve, reject) => {
  const transaction = database.transaction(STORE, 'readwrite', { durability: 'strict' });
  const store = transaction.objectStore(STORE);
  if (bytes) store.put(bytes, key);
  else store.delete(key);
  transaction.oncomplete = resolve;
  transaction.onabort = () => reject(transaction.error);
  transaction.commit();
});

async function change(key, bytes) {
  put(seen, key, bytes);
  if (!database) return;
  storing.set(key, (storing.get(key) ?? 0) + 1);
  try {
    await commit(key, bytes);
    put(stored, key, bytes);
  } catch (error) {
    const message = `the browser would not store ${key} (${error?.name}); delete a save, or free some space`;
    refusals.push({ key, message });
  }
  put(storing, key, storing.get(key) - 1);
  if (!storing.has(key)) put(seen, key, stored.get(key));
}

export const files = {
  // A site's games share one storage, so each has a database of its own name.
  async open(game) {
    try {
      const opening = indexedDB.open(`playhouse:${game}`, 1);
      opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
      const opened = await answer(opening);
      const store = opened.transaction(STORE).objectStore(STORE);
      const [keys, values] = await Promise.all([answer(store.getAllKeys()), answer(store.getAll())]);
      keys.forEach((key, at) => [seen, stored].forEach((map) => map.set(key, values[at])));
      database = opened;
    } catch (error) {
      unavailable = `the browser gives this page no storage (${error?.name})`;
    }
  },

  forgetful: () => unavailable,
  keys: () => [...seen.keys()],
  read: (key) => seen.get(key),
  isStoring: () => storing.size > 0,

  write(key, bytes) {
    // The bytes are a view of the game's memory.
    change(key, bytes.slice());
  },

  remove(key) {
    const isThere = seen.has(key);
    if (isThere) change(key, undefined);
    return isThere;
  },

  takeRefusal(ending) {
    const at = refusals.findIndex(({ key }) => key.endsWith(ending));
    return at < 0 ? undefined : refusals.splice(at, 1)[0].message;
  },
};
