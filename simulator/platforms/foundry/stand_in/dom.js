// Just enough of a page to click and type in, where there is no browser. It takes only well-formed HTML.

const VOID_TAGS = new Set(["BR", "HR", "IMG", "INPUT"]);
const LETTERS = Object.fromEntries(Object.entries({ ...ENTITIES, "\n": "&#10;" }).map(([letter, entity]) => [entity, letter]));
const unescaped = (text) =>
  text.includes("&") ? text.replace(/&#?\w+;/g, (entity) => LETTERS[entity] ?? entity) : text;
const ATTRIBUTE = /([\w-]+)(?:\s*=\s*"([^"]*)")?/g;
const TAG = /^<(\/?)([\w-]+)((?:\s+[\w-]+(?:\s*=\s*"[^"]*")?)*)\s*\/?>$/;
const MARKUP = /<!--[^]*?-->|<[^"<>]*(?:"[^"]*"[^"<>]*)*>|[^<]+|</g;
const MOST_TAGS_KEPT = 5000;
const selectors = new Map();
const tags = new Map();

/** A tag, read once however often a window is drawn. Its elements share its `attributes`. Null if it is malformed. */
function tagOf(markup) {
  let tag = tags.get(markup);
  if (tag) return tag;
  // A copy, since a slice would keep its whole page in memory.
  const own = JSON.parse(JSON.stringify(markup));
  const [, closes, name, written] = TAG.exec(own) ?? [];
  if (!name) return null;
  const attributes = new Map([...written.matchAll(ATTRIBUTE)].map(([, key, value]) => [key, unescaped(value ?? "")]));
  const tagName = name.toUpperCase();
  tag = { name, tagName, attributes, closes: closes === "/", isVoid: VOID_TAGS.has(tagName) };
  if (tags.size === MOST_TAGS_KEPT) tags.clear();
  tags.set(own, tag);
  return tag;
}

/** What is worked out from a map of attributes, which never changes. */
function derived(make) {
  const made = new WeakMap();
  return (attributes) => made.get(attributes) ?? made.set(attributes, make(attributes)).get(attributes);
}

const writtenOut = derived((attributes) =>
  [...attributes.keys()]
    .sort()
    .map((name) => ` ${name}="${escapeHTML(attributes.get(name))}"`)
    .join(""),
);
const classesOf = derived((attributes) => attributes.get("class")?.split(" ") ?? []);
const isElement = (node) => node.nodeName !== "#text";

/** A selector's compounds, as tests, the innermost first. Only descendants can be asked for. */
function testsOf(selector) {
  const test = (compound) => {
    const parts = [...compound.matchAll(/^([\w-]+)|\.([\w-]+)|\[([\w-]+)(?:=(["'])(.*?)\4)?\]/g)];
    if (parts.map(([whole]) => whole).join("") !== compound)
      refuse(`the stand-in does not know the selector ${selector}`);
    const tests = parts.map(([, tag, cls, name, , value]) => {
      const wanted = tag?.toUpperCase();
      if (tag) return ({ tagName }) => tagName === wanted;
      if (cls) return ({ attributes }) => classesOf(attributes).includes(cls);
      return ({ attributes }) => (value === undefined ? attributes.has(name) : attributes.get(name) === value);
    });
    return tests.reduce((others, last) => (element) => others(element) && last(element));
  };
  if (!selectors.has(selector))
    selectors.set(
      selector,
      selector
        .match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g)
        .map(test)
        .reverse(),
    );
  return selectors.get(selector);
}

function passes(element, tests) {
  if (!tests[0](element)) return false;
  let passed = 1;
  for (let above = element.parentElement; above && passed < tests.length; above = above.parentElement) {
    if (tests[passed](above)) passed += 1;
  }
  return passed === tests.length;
}

function foundBelow({ childNodes }, tests, found, most) {
  for (let at = 0; at < childNodes.length && found.length < most; at += 1) {
    if (!isElement(childNodes[at])) continue;
    if (passes(childNodes[at], tests)) found.push(childNodes[at]);
    foundBelow(childNodes[at], tests, found, most);
  }
  return found;
}

/** Only one user types at a time, so all share one focus. */
const PAGE = strict("document", { activeElement: null, createElement: pageElement });

const PageNode = strictClass(
  class PageNode {
    parentElement = null;

    remove() {
      const siblings = this.parentElement?.childNodes;
      siblings?.splice(siblings.indexOf(this), 1);
      this.parentElement = null;
    }
  },
  "HTMLElement",
);

class PageText extends PageNode {
  nodeName = "#text";
  textContent;

  constructor(text) {
    super();
    this.textContent = text;
  }

  get outerHTML() {
    return escapeHTML(this.textContent);
  }
}

class PageElement extends PageNode {
  /** Other elements may share this map, so a change replaces it. */
  attributes;
  childNodes = [];
  scrollTop = 0;
  listeners = [];
  typed = undefined;
  isSelected = false;
  /** Whether it holds typed text, for which "change" is fired as the focus leaves. */
  isDirty = false;
  tagName;

  constructor(tagName, attributes) {
    super();
    this.tagName = tagName;
    this.attributes = attributes;
  }

  get nodeName() {
    return this.tagName;
  }
  get isConnected() {
    return this.closest(".application") !== null;
  }
  get ownerDocument() {
    return PAGE;
  }
  get validity() {
    return strict("ValidityState", { badInput: false });
  }
  get children() {
    return this.childNodes.filter(isElement);
  }
  get textContent() {
    return this.childNodes.reduce((text, node) => text + node.textContent, "");
  }
  set textContent(text) {
    this.childNodes = [];
    this.append(new PageText(text));
  }
  get type() {
    return this.getAttribute("type") ?? (this.tagName === "BUTTON" ? "submit" : "text");
  }
  get min() {
    return this.getAttribute("min") ?? "";
  }
  get max() {
    return this.getAttribute("max") ?? "";
  }
  get disabled() {
    return this.attributes.has("disabled");
  }
  get checked() {
    return this.typed ?? this.attributes.has("checked");
  }
  set checked(value) {
    this.typed = value;
  }
  set value(value) {
    this.typed = value;
    this.isSelected = this.isDirty = false;
  }

  get value() {
    if (this.tagName !== "SELECT") return this.typed ?? this.getAttribute("value") ?? this.textContent;
    return this.typed ?? (this.querySelector("[selected]") ?? this.children[0]).value;
  }

  get dataset() {
    const data = [...this.attributes].filter(([name]) => name.startsWith("data-"));
    return Object.fromEntries(
      data.map(([name, value]) => [name.slice(5).replace(/-(.)/g, (_, next) => next.toUpperCase()), value]),
    );
  }

  get classList() {
    const toggle = (name, on) => {
      const others = classesOf(this.attributes).filter((each) => each !== name);
      this.setAttribute("class", [...others, ...(on ? [name] : [])].join(" ").trim());
    };
    return strict("classList", { toggle });
  }

  get innerHTML() {
    return this.childNodes.reduce((html, node) => html + node.outerHTML, "");
  }

  get outerHTML() {
    const tag = this.tagName.toLowerCase();
    return `<${tag}${writtenOut(this.attributes)}>${VOID_TAGS.has(this.tagName) ? "" : `${this.innerHTML}</${tag}>`}`;
  }

  set innerHTML(html) {
    this.childNodes = [];
    let parent = this;
    const adopt = (node) => {
      node.parentElement = parent;
      parent.childNodes.push(node);
      return node;
    };
    for (const markup of html.match(MARKUP) ?? []) {
      if (markup[0] !== "<") adopt(new PageText(unescaped(markup)));
      else if (!(markup[1] === "!" && markup.endsWith("-->"))) {
        const tag = tagOf(markup) ?? refuse(`malformed HTML: ${html.slice(0, 80)}`);
        if (tag.closes && (parent === this || parent.tagName !== tag.tagName)) refuse(`</${tag.name}> closes nothing`);
        const inner = tag.closes ? parent.parentElement : adopt(elementOf(tag.tagName, tag.attributes));
        if (!tag.isVoid) parent = inner;
      }
    }
    if (parent !== this) refuse(`<${parent.tagName.toLowerCase()}> is not closed`);
  }

  getAttribute(name) {
    return this.attributes.get(name) ?? null;
  }
  setAttribute(name, value) {
    this.attributes = new Map(this.attributes).set(name, String(value));
  }
  removeAttribute(name) {
    this.attributes = new Map([...this.attributes].filter(([each]) => each !== name));
  }
  getAttributeNames() {
    return Array.from(this.attributes.keys());
  }

  focus() {
    if (PAGE.activeElement !== this) PAGE.activeElement?.blur(this);
    PAGE.activeElement = this;
  }

  blur(next = null) {
    if (PAGE.activeElement !== this) return;
    PAGE.activeElement = null;
    if (this.isDirty) this.fire("change");
    this.isSelected = this.isDirty = false;
    this.fire("focusout", { relatedTarget: next });
  }

  click() {
    if (!this.disabled) press(this);
  }

  dispatchEvent({ type }) {
    this.fire(type);
  }

  select() {
    this.isSelected = true;
  }

  remove() {
    if (this.contains(PAGE.activeElement)) PAGE.activeElement = null;
    super.remove();
  }

  append(node) {
    this.insertBefore(node, null);
  }

  insertBefore(node, next) {
    node.remove();
    node.parentElement = this;
    if (next) this.childNodes.splice(this.childNodes.indexOf(next), 0, node);
    else this.childNodes.push(node);
  }

  replaceWith(element) {
    this.parentElement.insertBefore(element, this);
    this.remove();
  }

  contains(node) {
    return node !== null && (node === this || this.contains(node.parentElement));
  }

  matches(selector) {
    return passes(this, testsOf(selector));
  }

  closest(selector) {
    return this.matches(selector) ? this : (this.parentElement?.closest(selector) ?? null);
  }
  querySelector(selector) {
    return foundBelow(this, testsOf(selector), [], 1)[0] ?? null;
  }
  querySelectorAll(selector) {
    return foundBelow(this, testsOf(selector), [], Infinity);
  }

  addEventListener(type, listener, { capture = false } = {}) {
    this.listeners.push({ type, listener, capture });
  }

  /** Every event that the driver fires is captured, then bubbles. */
  fire(type, details = {}) {
    let isStopped = false;
    const methods = { preventDefault() {}, stopPropagation: () => (isStopped = true) };
    const event = strict("Event", { type, target: this, shiftKey: false, detail: 1, ...methods, ...details });
    const path = [];
    for (let at = this; at; at = at.parentElement) path.push(at);
    for (const capture of [true, false]) {
      for (const { listeners } of capture ? path.toReversed() : path) {
        if (isStopped) return;
        for (const each of listeners)
          if (each.type === type && each.capture === capture) guarded(() => each.listener(event));
      }
    }
  }
}

/** Foundry's editor of rich text. A toggled one shows its children until it is opened, and saves as it is closed. */
class ProseMirrorElement extends PageElement {
  isOpen = false;

  get open() {
    return this.isOpen;
  }
  set open(isOpen) {
    const isSaved = this.isOpen && !isOpen;
    this.isOpen = isOpen;
    if (isSaved && this.value !== this.attributes.get("value")) this.fire("change");
    if (isSaved) this.fire("close");
  }

  focus() {
    this.open = true;
    super.focus();
  }
}

function elementOf(tagName, attributes) {
  return tagName === "PROSE-MIRROR" ? new ProseMirrorElement(tagName, attributes) : new PageElement(tagName, attributes);
}

function pageElement(tag) {
  return elementOf(tag.toUpperCase(), new Map());
}

/** No chat log is kept here, so nothing that is watched ever changes. */
globalThis.MutationObserver = class MutationObserver {
  observe() {}
};

globalThis.Event = class Event {
  constructor(type, options) {
    onlyKeys("the options of an event", options, ["bubbles"]);
    this.type = type;
  }
};
