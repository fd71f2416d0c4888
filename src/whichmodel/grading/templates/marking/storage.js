// What the browser keeps. Each value has a key of its own, so two tabs never overwrite each
// other's work. If the browser refuses, the values last as long as the tab.

const PREFIX = `whichmodel ${PAGE.key} `;
const kept = new Map();
let keptVersion = 0; // rises with every change

function withStorage(use) {
  try {
    return use();
  } catch {
    byId("no-storage").hidden = false;
    return undefined;
  }
}

function remember(key, value) {
  if (value == null) kept.delete(key);
  else kept.set(key, value);
  keptVersion += 1;
}

/** Keep a value, or forget it if there is none. */
function keep(key, value) {
  remember(key, value);
  withStorage(() => {
    if (value == null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  });
}

function keptOfKind(kind) {
  return [...kept].filter(([key]) => key.startsWith(`["${kind}",`));
}

/** Read what is stored, and call `changed` whenever another tab adds to it. */
function openStorage(changed) {
  const read = (key) => remember(key.slice(PREFIX.length), JSON.parse(localStorage.getItem(key)));
  withStorage(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX)).forEach(read));
  addEventListener("storage", ({ key }) => {
    if (!key?.startsWith(PREFIX)) return;
    read(key);
    changed();
  });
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
