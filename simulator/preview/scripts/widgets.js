// What every part of the page uses.

const DATA = JSON.parse(document.getElementById("data").textContent);
const NOTICE_TIME = 5000;
const view = {
  user: "gm",
  language: DATA.language,
  theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
};
let server = null;

const word = (key) => DATA.words[view.language][key];
const viewer = () => server.clients.get(view.user);
const byId = (id) => document.getElementById(id);
const withPictures = (html) => html.replace(/ src="([^"]*)"/g, (_, path) => ` src="${DATA.pictures[path] ?? ""}"`);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

/** A listener that does something at the table, and then shows the table as it is. */
const acting = (act) => (event) => guarded(() => Promise.resolve(act(event.target)).finally(redrawSoon));

const button = (label, act, more = {}) => element("button", { type: "button", onclick: acting(act), ...more }, label);
const row = (...children) => element("div", { className: "buttons" }, ...children);
const heading = (text) => element("h2", {}, text);

/** A button that stays down while something is on. */
function toggle(label, name, isOn, change, more = {}) {
  return button(label, () => change(!isOn), { name, ariaPressed: String(isOn), ...more });
}

function tick(label, name, checked, change) {
  const box = element("input", { type: "checkbox", name, checked, onchange: acting((input) => change(input.checked)) });
  return element("label", {}, box, label);
}

/** `change` is given what was typed, unless that is nothing. */
function box(label, name, value, change, type = "number") {
  const onchange = acting((input) => input.value.trim() && change(input.value.trim()));
  return element("input", { type, name, value, onchange, className: "box", title: label, ariaLabel: label });
}

function menu(name, options, value, change, more = {}) {
  const option = ([each, label]) => element("option", { value: each, selected: each === value }, label);
  const onchange = acting((select) => change(select.value));
  return element("select", { id: name, name, onchange, ...more }, ...options.map(option));
}

/** A list of things to do, each `[value, label, act]`, under a prompt. */
function commandMenu(name, prompt, commands) {
  const run = (chosen) => commands.find(([value]) => value === chosen)?.[2]();
  return menu(name, [["", prompt], ...commands], "", run, { ariaLabel: prompt });
}

function showNotice(level, text) {
  const notice = element("p", { className: level }, text);
  byId("notices").append(notice);
  setTimeout(() => notice.remove(), NOTICE_TIME);
}

/** A narrow screen shows one of "table", "desktop" and "chat" at a time. */
function showPane(pane) {
  document.body.dataset.pane = pane;
  for (const tab of byId("panes").children) tab.ariaPressed = String(tab.name === pane);
  if (pane !== "chat") return;
  byId("panes").classList.remove("unread");
  byId("chat").scrollTo(0, byId("chat").scrollHeight);
}
