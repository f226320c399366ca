// The stand-in fails on whatever it does not know, and remembers that it did, even if the system catches the error.

const failures = [];

function noteFailure(error) {
  if (!failures.includes(error)) failures.push(error);
}

function refuse(message) {
  const error = new Error(message);
  noteFailure(error);
  throw error;
}

/** Call a listener or a hook, whose errors Foundry would only log. */
function guarded(call) {
  try {
    const result = call();
    if (result instanceof Promise) result.catch(noteFailure);
    return result;
  } catch (error) {
    return noteFailure(error);
  }
}

const PROBED = new Set(["then", "toJSON"]);

function strict(name, members) {
  return new Proxy(members, {
    get(target, key, receiver) {
      if (key in target || typeof key === "symbol" || PROBED.has(key)) return Reflect.get(target, key, receiver);
      return refuse(`the stand-in does not know ${name}.${key}`);
    },
  });
}

/** The same for a class's instances, at no cost for the members that exist. */
function strictClass(cls, name = cls.name) {
  Object.setPrototypeOf(cls.prototype, strict(name, {}));
  return cls;
}

function onlyKeys(what, given, known) {
  const unknown = Object.keys(given ?? {}).find((key) => !known.includes(key));
  if (unknown) refuse(`the stand-in does not know \`${unknown}\` in ${what}`);
}

const isPlain = (value) =>
  value !== null && typeof value === "object" && Object.getPrototypeOf(value) === Object.prototype;
const asJson = (value) => (value === undefined ? undefined : JSON.parse(JSON.stringify(value)));

function deepClone(value) {
  if (typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map(deepClone);
  if (!isPlain(value)) return value;
  const copy = {};
  for (const key in value) copy[key] = deepClone(value[key]);
  return copy;
}

const getProperty = (object, path) => path.split(".").reduce((holder, key) => holder?.[key], object);

function setProperty(object, path, value) {
  const keys = path.split(".");
  const last = keys.pop();
  keys.reduce((holder, key) => (holder[key] ??= {}), object)[last] = value;
}

/** Dotted keys become nested ones, at any depth. */
function expandObject(value) {
  if (!isPlain(value)) return value;
  const expanded = {};
  for (const [key, entry] of Object.entries(value)) setProperty(expanded, key, expandObject(entry));
  return expanded;
}

/** Objects merge, and arrays are replaced. */
function mergeObject(original, other) {
  for (const [key, value] of Object.entries(other ?? {})) {
    original[key] = isPlain(value) && isPlain(original[key]) ? mergeObject(original[key], value) : deepClone(value);
  }
  return original;
}

function diffObject(original, other) {
  const diff = {};
  for (const [key, value] of Object.entries(other)) {
    if (isPlain(value) && isPlain(original[key])) {
      const inner = diffObject(original[key], value);
      if (Object.keys(inner).length > 0) diff[key] = inner;
    } else if (value !== original[key] && JSON.stringify(value) !== JSON.stringify(original[key])) {
      diff[key] = value;
    }
  }
  return diff;
}

const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;", "`": "&#x60;", "=": "&#x3D;" };
const entityOf = (letter) => ENTITIES[letter];
/** Most texts have nothing to escape, and a test is far cheaper than a replacement. */
const escapeAll = (marks, text) => (marks.test(text) ? text.replace(marks, entityOf) : text);
const HTML_MARKS = /[&<>"']/g;
const escapeHTML = (text) => escapeAll(HTML_MARKS, String(text));

function isNewerVersion(one, other) {
  const [ours, theirs] = [one, other].map((version) => String(version).split(".").map(Number));
  const at = ours.findIndex((part, index) => part !== theirs[index]);
  return at >= 0 && ours[at] > (theirs[at] ?? -1);
}
