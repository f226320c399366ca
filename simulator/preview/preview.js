// The page around the stand-in: what Foundry's own interface would give, cut down to what a fight needs.

const DATA = JSON.parse(document.getElementById("data").textContent);
const NOTICE_TIME = 5000;
const view = {
  user: "gm",
  language: DATA.language,
  theme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
};
/** Each open window's user, and each drawn message by its UUID. */
const windowUsers = new Map();
const drawnMessages = new Map();
let server = null;
let isRedrawDue = false;
let topmost = 0;

const word = (key) => DATA.words[view.language][key];
const viewer = () => server.clients.get(view.user);
const byId = (id) => document.getElementById(id);

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const button = (label, onclick, more = {}) => element("button", { type: "button", onclick, ...more }, label);

function menu(id, options, value, onchange) {
  const option = ([each, label]) => element("option", { value: each, selected: each === value }, label);
  return element("select", { id, onchange: ({ target }) => onchange(target.value) }, ...options.map(option));
}

function showNotice(level, text) {
  const notice = element("p", { className: level }, text);
  byId("notices").append(notice);
  setTimeout(() => notice.remove(), NOTICE_TIME);
}

function makeMovable(frame, header) {
  header.onpointerdown = (down) => {
    if (down.target.closest("button")) return;
    const [left, top] = [frame.offsetLeft - down.clientX, frame.offsetTop - down.clientY];
    header.setPointerCapture(down.pointerId);
    header.onpointermove = ({ clientX, clientY }) =>
      Object.assign(frame.style, { left: `${Math.max(0, left + clientX)}px`, top: `${Math.max(0, top + clientY)}px` });
    header.onpointerup = () => (header.onpointermove = null);
  };
}

const host = {
  createElement: (tag) => document.createElement(tag),
  parseTemplate,
  fillTemplate: (nodes, context, helpers) => withPictures(fillTemplate(nodes, [context], helpers)),
  random: Math.random,
  confirm: (name) => confirm(`${word("delete")} ${name}`),
  pickFile: () => showNotice("info", word("not_here")),

  notify(client, level, text) {
    if (client.userId === view.user)
      showNotice(level === "core" ? "info" : level, level === "core" ? word("not_here") : text);
  },

  saveFile(content, type, download) {
    element("a", { download, href: URL.createObjectURL(new Blob([content], { type })) }).click();
  },

  changed(uuids) {
    for (const uuid of uuids) drawnMessages.delete(uuid);
    if (!isRedrawDue) setTimeout(redraw);
    isRedrawDue = true;
  },

  wait: (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds)),

  showWindow(client, application) {
    const frame = application.element;
    const raise = () => (frame.style.zIndex = topmost += 1);
    raise();
    if (windowUsers.has(frame)) return;
    const { width, height } = application.options.position;
    const offset = 12 + 36 * ((client.windows.length - 1) % 6);
    Object.assign(frame.style, {
      width: `${width}px`,
      height: height && `${height}px`,
      left: `${offset}px`,
      top: `${offset}px`,
    });
    frame.querySelector(".window-header").append(button("×", () => application.close(), { ariaLabel: word("close") }));
    frame.addEventListener("pointerdown", raise);
    frame.addEventListener("keydown", ({ key }) => key === "Escape" && application.close());
    makeMovable(frame, frame.querySelector(".window-header"));
    windowUsers.set(frame, client.userId);
    byId("desktop").append(frame);
    frame.querySelector("[autofocus]")?.focus();
  },

  hideWindow({ element: frame }) {
    windowUsers.delete(frame);
    frame.remove();
  },
};

const withPictures = (html) => html.replace(/ src="([^"]*)"/g, (_, path) => ` src="${DATA.pictures[path] ?? ""}"`);

function drawBanner() {
  const setting = (key, values, current, change) => {
    const options = values.map((value) => [value, word(`${key}_${value}`)]);
    return element("label", {}, word(key), menu(key, options, current, change));
  };
  const look = (key) => (value) => {
    view[key] = value;
    if (key === "language") boot(server.data);
    drawnMessages.clear();
    drawBanner();
    redraw();
  };
  document.body.className = `theme-${view.theme}`;
  byId("banner").replaceChildren(
    element("p", {}, element("strong", {}, word("title")), word("stand_in")),
    setting("user", ["gm", "ann", "bob"], view.user, look("user")),
    setting("mode", ["public", "gm", "blind", "self"], viewer().mode, (mode) => (viewer().mode = mode)),
    setting("theme", ["light", "dark"], view.theme, look("theme")),
    setting("language", Object.keys(DATA.words), view.language, look("language")),
  );
}

function tokenRow(token) {
  const client = viewer();
  const { id, actor, document: placed } = token;
  const { value, max } = getProperty(actor.system, placed.bar1.attribute ?? "") ?? {};
  const tick = (key, checked, change) => {
    const onchange = ({ target }) => change(target.checked) ?? redraw();
    return element(
      "label",
      {},
      element("input", { type: "checkbox", name: `${key}.${id}`, checked, onchange }),
      word(key),
    );
  };
  const aim = (on) => setTargets(client, on ? [token] : []);
  const select = (on) =>
    void (client.selection = [...client.selection.filter((each) => each !== id), ...(on ? [id] : [])]);
  const move = ({ target }) =>
    server.clients
      .get("gm")
      .fromUuid(placed.uuid)
      .update({ x: target.value * PIXELS_A_SQUARE });
  const place = {
    type: "number",
    name: `place.${id}`,
    value: placed.x / PIXELS_A_SQUARE,
    title: word("place"),
    onchange: move,
  };
  const statuses = actor.effects.filter((effect) => effect.statuses.size > 0).map(({ name }) => name);
  return element(
    "div",
    { className: "token" },
    element("img", { src: DATA.pictures[actor.img] ?? "", alt: "" }),
    button(token.name, () => actor.sheet.render({ force: true }), { name: `open.${id}`, disabled: !actor.visible }),
    element(
      "div",
      {},
      max && element("meter", { value: value / max, title: `${value} / ${max}` }),
      statuses.join(", "),
    ),
    element(
      "div",
      {},
      tick(
        "target",
        [...client.user.targets].some((each) => each.id === id),
        aim,
      ),
      actor.isOwner && tick("select", client.selection.includes(id), select),
      actor.isOwner && element("label", {}, element("input", place), "m"),
    ),
  );
}

async function addToken(source) {
  const { Actor, game, canvas } = server.clients.get("gm").globals;
  const heroes = game.actors.filter(({ type }) => type === "character");
  const ownership =
    source.type === "character" ? { default: 0, [heroes.length % 2 ? "bob" : "ann"]: OWNERSHIP.OWNER } : { default: 0 };
  const actor = game.actors.getName(source.name) ?? (await Actor.create({ ...source, ownership }));
  const placed = canvas.scene.tokens.filter(({ actorId }) => actorId === actor.id).length;
  if (placed > 0 && actor.prototypeToken.actorLink) return;
  const name = placed > 0 ? `${actor.name} (${placed + 1})` : actor.name;
  const x = actor.type === "character" ? 0 : 3 * PIXELS_A_SQUARE;
  await canvas.scene.createEmbeddedDocuments("Token", [{ ...actor.prototypeToken, name, x, actorId: actor.id }]);
}

async function beginCombat() {
  const { Combat, game, canvas } = viewer().globals;
  const combat = game.combat ?? (await Combat.create({ combatants: canvas.scene.tokens.map(combatantOf) }));
  await combat.startCombat();
}

function fightButtons() {
  const { combat } = viewer().globals.game;
  if (!combat?.started) return [button(word("begin"), beginCombat, { name: "begin" })];
  return [
    button(word("next_round"), () => combat.nextRound(), { name: "next_round" }),
    button(word("end"), () => combat.delete(), { name: "end" }),
  ];
}

function hotbar() {
  const client = viewer();
  const macros = Object.values(client.user.hotbar).map((id) => client.collections.Macro.get(id));
  const ondrop = (event) =>
    client.callHooks("hotbarDrop", {}, JSON.parse(event.dataTransfer.getData("text/plain")), macros.length + 1);
  const slots = macros.map((macro) => button(macro.name, () => macro.execute()));
  return element(
    "div",
    { id: "hotbar", className: "buttons", ondragover: (event) => event.preventDefault(), ondrop },
    ...slots,
  );
}

function drawTable() {
  const client = viewer();
  const { game } = client.globals;
  const heading = (text) => element("h2", {}, text);
  const row = (children) => element("div", { className: "buttons" }, ...children);
  const item = ({ name, uuid }) =>
    element(
      "span",
      {
        draggable: true,
        ondragstart: (event) => event.dataTransfer.setData("text/plain", JSON.stringify({ type: "Item", uuid })),
      },
      name,
    );
  const others = [["", word("add")], ...DATA.actors.map(({ name }, at) => [String(at), name])];
  const tools = tokenTools(client).map(({ name, title, onChange }) =>
    button(client.localize(title), onChange, { name }),
  );
  const parts = [
    heading(word("tokens")),
    ...client.placeables().map(tokenRow),
    game.user.isGM && menu("add", others, "", (at) => addToken(DATA.actors[at]).then(redraw)),
    heading(game.combat?.started ? `${word("fight")} · ${game.combat.round}` : word("fight")),
    renderTracker(client),
    game.user.isGM && row([...fightButtons(), ...tools]),
    game.items.size > 0 && heading(word("items")),
    row(game.items.map(item)),
    heading(word("hotbar")),
    hotbar(),
  ];
  const focused = byId("table").contains(document.activeElement) && document.activeElement.name;
  byId("table").replaceChildren(...parts.filter(Boolean));
  if (focused) byId("table").querySelector(`[name="${CSS.escape(focused)}"]`)?.focus();
}

function drawChat() {
  const [client, chat] = [viewer(), byId("chat")];
  const messages = client.collections.ChatMessage.filter(({ visible }) => visible);
  const isLastNew = messages.length > 0 && !drawnMessages.has(messages.at(-1).uuid);
  messages.forEach((message, at) => {
    if (!drawnMessages.has(message.uuid)) drawnMessages.set(message.uuid, renderMessage(client, message));
    const drawn = drawnMessages.get(message.uuid);
    if (!chat.children[at]) chat.append(drawn);
    else if (chat.children[at] !== drawn) chat.children[at].replaceWith(drawn);
  });
  while (chat.children.length > messages.length) chat.lastChild.remove();
  if (isLastNew) requestAnimationFrame(() => chat.scrollTo(0, chat.scrollHeight));
}

function redraw() {
  isRedrawDue = false;
  for (const [frame, user] of windowUsers) frame.hidden = user !== view.user;
  drawTable();
  drawChat();
}

/** Load a world, as everyone does on a reload. */
function boot(data) {
  for (const frame of windowUsers.keys()) host.hideWindow({ element: frame });
  drawnMessages.clear();
  server = new Server({ ...DATA, generation: 13, data }, host);
  for (const user of ["gm", "ann", "bob"]) server.connect(user, view.language);
}

async function start() {
  for (const style of DATA.styles) document.head.append(element("style", {}, style));
  boot(null);
  const { Scene, Item } = viewer().globals;
  await Scene.create({ name: word("title") });
  for (const item of DATA.items) await Item.create(item);
  for (const wanted of ["character", "npc"]) {
    for (const source of DATA.actors.filter(({ type }) => type === wanted).slice(0, 2)) await addToken(source);
  }
  drawBanner();
  await viewer().placeables()[0].actor.sheet.render({ force: true });
}

// What would stop in Foundry's console is shown on the page.
let failuresShown = 0;
setInterval(() => {
  for (const error of failures.slice(failuresShown)) showNotice("error", String(error));
  failuresShown = failures.length;
}, 250);
start().catch(noteFailure);
