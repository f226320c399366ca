// The page around the stand-in: what Foundry's own interface would give, cut down to what a fight needs.

const USERS = ["gm", "ann", "bob"];
/** Each drawn message, by its UUID. */
const drawnMessages = new Map();
/** The table is not redrawn under a button that is being pressed, or a number that is being typed. */
const busy = new Set();
let isRedrawDue = false;

const host = {
  createElement: (tag) => document.createElement(tag),
  parseTemplate,
  fillTemplate: (nodes, context, helpers) => withPictures(fillTemplate(nodes, context, helpers)),
  random: Math.random,
  confirm: (name) => confirm(name ? `${word("delete")} ${name}` : word("end_sure")),
  pickFile: pickPicture,
  copy: (text) => navigator.clipboard.writeText(text),
  wait: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),
  startWorker: (source) => new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" }))),
  word,
  showWindow,
  hideWindow,

  notify(client, level, text) {
    if (client.userId === view.user) showNotice(level, text);
  },

  saveFile(content, type, download) {
    element("a", { download, href: URL.createObjectURL(new Blob([content], { type })) }).click();
  },

  changed(uuids) {
    for (const uuid of uuids) drawnMessages.delete(uuid);
    if (uuids[0].startsWith("ChatMessage.") && viewer().fromUuid(uuids[0])?.visible) showNews();
    redrawSoon();
  },
};

/** On a narrow screen, what was started from a window is followed into the chat. */
function showNews() {
  if (document.body.dataset.pane === "table") byId("panes").classList.add("unread");
  else showPane("chat");
}

function setGmConnected(isConnected) {
  if (isConnected) return server.connect("gm", view.language);
  for (const frame of framesOf("gm")) hideWindow({ element: frame });
  server.disconnect("gm");
  if (view.user === "gm") view.user = "ann";
}

function drawBanner() {
  const after = (change) => (value) => {
    change(value);
    drawnMessages.clear();
    drawBanner();
    redraw();
  };
  const setting = (key, values, current, change) => {
    const options = values.map((value) => [value, word(`${key}_${value}`)]);
    return element("label", {}, element("span", {}, word(key)), menu(key, options, current, after(change)));
  };
  const playAs = (user) => {
    if (!server.clients.has(user)) setGmConnected(true);
    view.user = user;
  };
  const speak = (language) => {
    view.language = language;
    boot(server.data);
  };
  document.body.className = `theme-${view.theme}`;
  document.documentElement.lang = view.language;
  fill(byId("banner"), [
    element("p", {}, element("strong", {}, word("title")), word("stand_in")),
    setting("user", USERS, view.user, playAs),
    tick(word("gm_connected"), "gm_connected", server.clients.has("gm"), after(setGmConnected)),
    setting("mode", ["public", "gm", "blind", "self"], viewer().mode, (mode) => (viewer().mode = mode)),
    setting("theme", ["light", "dark"], view.theme, (theme) => (view.theme = theme)),
    setting("language", Object.keys(DATA.words), view.language, speak),
  ]);
  const tab = (name) => button(word(`pane_${name}`), () => showPane(name), { name });
  fill(byId("panes"), ["table", "desktop", "chat"].map(tab));
  byId("desktop").dataset.hint = word("no_window");
  showPane(document.body.dataset.pane);
}

/** Replace a panel's children. The control that had the focus keeps it, by its name. */
function fill(panel, children) {
  const focused = panel.contains(document.activeElement) && document.activeElement.name;
  panel.replaceChildren(...children.filter(Boolean));
  const control = focused && panel.querySelector(`[name="${CSS.escape(focused)}"]`);
  if (control) control.focus({ preventScroll: true });
  if (control?.className === "box") control.select();
}

function drawChat() {
  const [client, chat] = [viewer(), byId("chat")];
  const messages = client.collections.ChatMessage.filter(({ visible }) => visible);
  const last = messages.at(-1);
  const isLastNew = last && !drawnMessages.has(last.uuid);
  for (const { uuid } of messages) {
    if (!drawnMessages.has(uuid)) drawnMessages.set(uuid, renderMessage(client, client.fromUuid(uuid)));
  }
  const drawn = messages.map(({ uuid }) => drawnMessages.get(uuid));
  for (const shown of [...chat.children]) if (!drawn.includes(shown)) shown.remove();
  drawn.forEach((each, at) => chat.children[at] === each || chat.insertBefore(each, chat.children[at] ?? null));
  if (isLastNew) requestAnimationFrame(() => chat.scrollTo(0, chat.scrollHeight));
}

function redraw() {
  isRedrawDue = false;
  for (const [frame, user] of windowUsers) frame.hidden = user !== view.user;
  if (busy.size === 0) fill(byId("table"), [...trackerPanel(), ...tokensPanel(), ...libraryPanel()]);
  drawChat();
}

function redrawSoon() {
  if (!isRedrawDue) setTimeout(redraw);
  isRedrawDue = true;
}

function watchTable() {
  const during = (state, starts, isBusy, ends) => {
    byId("table").addEventListener(starts, ({ target }) => isBusy(target) && busy.add(state));
    for (const type of ends) document.addEventListener(type, () => busy.delete(state) && redrawSoon(), true);
  };
  const isPressed = (target) => target.closest("button:enabled, label, input");
  during("press", "pointerdown", isPressed, ["click", "contextmenu", "dragend", "pointercancel", "keydown"]);
  during("typing", "input", ({ className }) => className === "box", ["change", "focusout"]);
}

/** Load a world, as everyone does on a reload. */
function boot(data) {
  const users = server ? [...server.clients.keys()] : USERS;
  for (const frame of windowUsers.keys()) hideWindow({ element: frame });
  for (const { browser } of server?.clients.values() ?? []) browser.close();
  drawnMessages.clear();
  server = Object.assign(new Server({ ...DATA, generation: 13, data }, host), { packs: DATA.packs });
  for (const user of server.data.User) user.name = word(`user_${user._id}`) ?? user.name;
  for (const user of users) server.connect(user, view.language);
}

async function start() {
  for (const style of DATA.styles) document.head.append(element("style", {}, style));
  boot(null);
  const { Scene, Item } = viewer().globals;
  await Scene.create({ name: word("title") });
  for (const item of DATA.items) await Item.create(item);
  for (const wanted of Object.keys(viewer().config.Actor.dataModels)) {
    const sources = DATA.actors.filter(({ type }) => type === wanted).slice(0, 2);
    for (const source of sources) await addToken(await importActor(source));
  }
  drawBanner();
  watchTable();
  await viewer().placeables()[0].actor.sheet.render({ force: true });
}

// What would stop in Foundry's console is shown on the page.
let failuresShown = 0;
setInterval(() => {
  for (const error of failures.slice(failuresShown)) showNotice("error", String(error));
  failuresShown = failures.length;
}, 250);
start().catch(noteFailure);
