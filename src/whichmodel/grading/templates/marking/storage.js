// What the browser keeps. It is in IndexedDB, which can write to the disk at once: localStorage
// waits, and a crash loses what was waiting. Each value has a key of its own, so two tabs never
// overwrite each other's work. If the browser refuses, the values last as long as the tab.

const PREFIX = `whichmodel ${PAGE.key} `;
const STORE = "kept";
const kept = new Map();
let keptVersion = 0; // rises with every change
let database, otherTabs;
const writes = new Set(); // those that have not ended, each a map of keys to values
let nextWrite; // the one of them that has not begun

const warnOfNoStorage = () => (byId("no-storage").hidden = false);

function withStorage(use) {
  try {
    return use();
  } catch {
    warnOfNoStorage();
    return undefined;
  }
}

function remember(key, value) {
  if (value == null) kept.delete(key);
  else kept.set(key, value);
  keptVersion += 1;
}

const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function write(values) {
  const transaction = database.transaction(STORE, "readwrite", { durability: "strict" });
  const store = transaction.objectStore(STORE);
  for (const [key, value] of values) {
    if (value == null) store.delete(key);
    else store.put(value, key);
  }
  transaction.onabort = warnOfNoStorage;
  transaction.oncomplete = () => {
    writes.delete(values);
    otherTabs.postMessage([...values.keys()]);
  };
  transaction.commit();
}

/** Keep a value, or forget it if there is none. All that one action keeps is written together. */
function keep(key, value) {
  remember(key, value);
  if (!nextWrite) {
    const values = (nextWrite = new Map());
    writes.add(values);
    queueMicrotask(() => {
      nextWrite = undefined;
      withStorage(() => write(values));
    });
  }
  nextWrite.set(key, value);
}

function keptOfKind(kind) {
  return [...kept].filter(([key]) => key.startsWith(`["${kind}",`));
}

/** Read these keys, or all. A value that this tab is still writing is newer than the one read. */
async function readStored(keys) {
  const store = database.transaction(STORE).objectStore(STORE);
  const read = async (key) => {
    const value = await resultOf(store.get(key));
    if (![...writes].some((values) => values.has(key))) remember(key, value);
  };
  await Promise.all((keys ?? (await resultOf(store.getAllKeys()))).map(read));
}

/** Read what is stored, and call `changed` whenever another tab adds to it. */
async function openStorage(changed) {
  try {
    const opening = indexedDB.open(PREFIX);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = await resultOf(opening);
    database.onclose = warnOfNoStorage;
    otherTabs = new BroadcastChannel(PREFIX);
    otherTabs.onmessage = ({ data }) => readStored(data).then(changed, warnOfNoStorage);
    await readStored();
  } catch {
    warnOfNoStorage();
  }
}

/** A setting of this tab. A new tab starts with the one that was last chosen in any. */
function setting(name) {
  return withStorage(() => JSON.parse(sessionStorage.getItem(PREFIX + name))) ?? kept.get(name);
}

function keepSetting(name, value) {
  keep(name, value);
  withStorage(() => sessionStorage.setItem(PREFIX + name, JSON.stringify(value)));
}

/** `compute`, worked out again only after something that is kept has changed. */
function cached(compute) {
  let version, value;
  return () => {
    if (version !== keptVersion) [version, value] = [keptVersion, compute()];
    return value;
  };
}
