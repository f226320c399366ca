// What users do, with no browser: the commands that Python gives. Each ends once nothing is left to happen.

let server = null;
let tokens = [];
let seed = 1;
let wake = null;
let outcome = null;
/** Rendered messages by user and id, until they change. */
let shownMessages = new Map();

const HEADLESS = {
  clock: CLOCK,
  createElement: pageElement,
  parseTemplate,
  fillTemplate,
  // The MINSTD generator.
  random: () => (seed = (seed * 48271) % 2147483647) / 2147483647,
  confirm: () => true,
  startWorker: (source, browser) => new HeadlessWorker(source, browser),
  pickFile: () => "picked.webp",
  changed: (uuids) => uuids.forEach((uuid) => shownMessages.delete(uuid)),
  ...Object.fromEntries(["showWindow", "hideWindow", "notify", "saveFile"].map((name) => [name, () => {}])),
};

/** Promises have all run by the time that Python calls again. */
const settled = () => new Promise((resolve) => (wake = resolve));
const clientOf = (user) => server.clients.get(user) ?? refuse(`${user} is not connected`);
const placeable = (client, index) => client.placeables().find(({ id }) => id === tokens[index].id);
const actorAt = (client, index) => client.fromUuid(tokens[index].uuid).actor;
const ownerOf = (index) => ["ann", "bob"].find((user) => actorAt(clientOf("gm"), index).ownership[user]) ?? "gm";

async function chatOf(user, from) {
  const client = clientOf(user);
  let isNew = false;
  const elements = client.collections.ChatMessage.contents
    .slice(from)
    .filter(({ visible }) => visible)
    .map((message) => {
      const shown = shownMessages.get(message.uuid) ?? {};
      isNew ||= !shown[user];
      shownMessages.set(message.uuid, shown);
      return (shown[user] ??= renderMessage(client, message));
    });
  if (isNew) await settled();
  return elements;
}

/** `where` is "window" (the newest), "tracker", or a message's index (negative from the end). */
async function placeOf(user, where) {
  const client = clientOf(user);
  if (where === "tracker") return renderTracker(client);
  if (where === "window") return client.windows.at(-1)?.element ?? null;
  return client.collections.ChatMessage.contents.at(where)?.visible ? (await chatOf(user, where))[0] : null;
}

const commands = {
  startAction,

  /** With no `files`, they are those of the last time, and need no new compiling. */
  async boot(system, languages) {
    if (!system.data) seed = 1;
    CLOCK.timers.clear();
    server = new Server(system.files ? system : { ...system, files: server.files, parsed: server.parsed }, HEADLESS);
    shownMessages = new Map();
    for (const [user, language] of Object.entries(languages)) server.connect(user, language);
    tokens = clientOf("gm").scene?.tokens.contents ?? [];
  },

  async connect(user, language) {
    shownMessages = new Map();
    server.connect(user, language);
  },

  disconnect: (user, crashes) => server.disconnect(user, crashes),
  view: (user, scene) => void (clientOf(user).viewed = scene),
  background: (user, isThere) => void (clientOf(user).browser.isInBackground = isThere),
  workerTrouble: (trouble) => void (server.workerTrouble = trouble),
  diceSoNice: (isOn) => void (server.diceSoNice = isOn),

  async elapse(milliseconds) {
    const until = CLOCK.now + milliseconds;
    while (CLOCK.runNext(until)) await settled();
    CLOCK.now = until;
  },

  dump: () => server.data,
  run: (user, body, values) =>
    clientOf(user).run(body, {
      ...values,
      fighters: tokens.map((_, at) => clientOf(user).fromUuid(tokens[at].uuid)?.actor),
    }),
  addPack: (name, type, documents) =>
    void (server.packs[name.includes(".") ? name : `${server.manifest.id}.${name}`] = { type, documents }),
  log: () => server.log.splice(0),
  mode: (user, mode) => void (clientOf(user).mode = mode),
  select: (user, indexes) => void (clientOf(user).selection = indexes.map((index) => tokens[index].id)),
  target: (user, index) => setTargets(clientOf(user), [index ?? []].flat().map((each) => placeable(clientOf(user), each))),
  html: async (user, where) => (await placeOf(user, where))?.outerHTML,
  windows: (user) => clientOf(user).windows.map(({ title }) => title),

  replay(trials) {
    const { api } = clientOf("gm").globals.game.system;
    return trials.flatMap(({ world, move, journals }) => journals.map((journal) => api.replay(world, move, journal)));
  },

  loadDice(steps) {
    const throwOf = (step) =>
      step.step === "roll"
        ? { formula: step.pool, thrown: step.thrown }
        : { formula: `1d${step.among}`, thrown: [step.drawn + 1] };
    server.loadedDice = steps.filter(({ step, thrown }) => step === "draw" || thrown?.length > 0).map(throwOf);
  },

  /** Gives the dice that are still to be thrown, after replacing them if `dice` are given. */
  loadedDice: (dice) => (server.loadedDice = dice ?? server.loadedDice),

  macro(user, command) {
    const client = clientOf(user);
    return new client.kinds.Macro({ ...blankSource("Macro"), type: "script", command })._load().execute();
  },

  journal() {
    const log = server.log.splice(0);
    const messages = server.data.ChatMessage.map(({ content, whisper, blind }) => ({ content, whisper, blind }));
    return {
      notices: log.filter((entry) => "notice" in entry),
      files: log.filter((entry) => "file" in entry),
      messages,
    };
  },

  async closeAll() {
    for (const client of server.clients.values())
      for (const application of [...client.windows]) await application.close();
  },

  async lay(fighters, scene) {
    await commands.closeAll();
    const { ids, time, settings, User } = server.data;
    server.data = { ...emptyWorld(), ids, time, settings, User };
    for (const client of server.clients.values()) Object.assign(client, { selection: [], mode: "public" });
    server.loadedDice = [];
    shownMessages = new Map();
    for (const client of server.clients.values()) for (const name in WORLD_COLLECTIONS) client.follow(name);
    tokens = await server.seat(fighters);
    const gm = clientOf("gm");
    const linked = (data) =>
      JSON.parse(JSON.stringify(data), (_, value) =>
        value?.fighterAt === undefined ? value : actorAt(gm, value.fighterAt).uuid,
      );
    for (const [index, { links }] of fighters.entries()) await actorAt(gm, index).update({ system: linked(links) });
    await gm.globals.game.settings.set(server.manifest.id, "scene", linked(scene));
  },

  async sheet(user, index) {
    await commands.closeAll();
    await actorAt(clientOf(user), index).sheet.render({ force: true });
  },

  async tools(user) {
    await commands.closeAll();
    await (tokenTools(clientOf(user))[0] ?? refuse("there is no button for the GM's tools")).onChange();
  },

  async board(user, selected) {
    commands.select(user, selected);
    await commands.closeAll();
    await (tokenTools(clientOf(user)).find(({ name }) => name === "rulesBoard") ?? refuse("there is no button for the board")).onChange();
  },

  async tool(id) {
    await commands.tools("gm");
    await commands.click("gm", "window", `[data-id="${id}"]`);
  },

  /** Each of `clicks` is `[user, where, selector, details]`. They all land before any is answered. */
  async clicks(...clicks) {
    const elements = [];
    for (const [user, where, selector] of clicks) elements.push(usable(await placeOf(user, where), selector));
    elements.forEach((element, at) => press(element, clicks[at][3]));
  },

  click: (...click) => commands.clicks(click),
  enter: async (user, where, selector, value) => enter(usable(await placeOf(user, where), selector), value),
  focus: async (user, selector) => usable(await placeOf(user, "window"), selector).focus(),
  blur: () => PAGE.activeElement?.blur(),
  saveEditor: async (user) => void (usable(await placeOf(user, "window"), "prose-mirror").open = false),

  /** Replace the text of the control that has the focus, and do not enter it yet. */
  type(text) {
    const control = PAGE.activeElement ?? refuse("nothing has the focus");
    control.value = text;
    control.isDirty = control.tagName !== "PROSE-MIRROR";
    control.fire("input");
  },

  async typeIn(user, where, selector, text) {
    usable(await placeOf(user, where), selector).focus();
    commands.type(text);
  },

  /** What the newest window's markup does not tell: what each control now holds, and which has the focus. */
  async controls(user) {
    const [place, focused] = [await placeOf(user, "window"), PAGE.activeElement];
    const held = (control) => [control.dataset.path, control.type === "checkbox" ? control.checked : control.value];
    const controls = place.querySelectorAll("[data-path]").filter(({ tagName }) => tagName !== "BUTTON");
    return {
      values: Object.fromEntries(controls.map(held)),
      focus: place.contains(focused) ? { path: focused.dataset.path ?? null, selected: focused.isSelected } : null,
    };
  },

  /** The server answers no write until `resume`. */
  stall: () => void (server.stalled = []),

  resume() {
    for (const answer of server.stalled) answer();
    server.stalled = null;
  },

  /** Of a stalled server's writes, so many get through before the GM's browser crashes. Gives whether one was lost. */
  async crashAfter(writes) {
    await settled();
    for (let done = 0; done < writes; done += 1) await settled(server.stalled.shift()?.());
    const isCut = server.stalled.length > 0;
    server.stalled = null;
    server.disconnect("gm", true);
    return isCut;
  },

  key: async (user, where, selector, key) => usable(await placeOf(user, where), selector).fire("keydown", { key }),
  submit: async (user) => (await placeOf(user, "window")).fire("submit"),
  drop: async (user, data) =>
    (await placeOf(user, "window")).fire("drop", { dataTransfer: transfer(JSON.stringify(data)) }),

  /** Whether Foundry would go on with the drop. With no selector, `data` is what was dragged. */
  async dragToHotbar(user, selector, slot, data = null) {
    const dataTransfer = transfer(JSON.stringify(data));
    if (selector)
      usable(await placeOf(user, "window"), `${selector}[draggable="true"]`).fire("dragstart", { dataTransfer });
    return clientOf(user).callHooks("hotbarDrop", {}, JSON.parse(dataTransfer.getData()), slot);
  },

  async enlist(indexes) {
    const { game, Combat } = clientOf("gm").globals;
    const combat = game.combat ?? (await Combat.create({ active: true }));
    await combat.createEmbeddedDocuments(
      "Combatant",
      indexes.map((index) => combatantOf(tokens[index])),
    );
  },

  /** `move.punctual` are the fighters who are there from the start. */
  async play(move) {
    const { game } = clientOf("gm").globals;
    const firstMessage = game.messages.size;
    commands.loadDice(move.steps);
    if (move.id === "begin_fight") await commands.enlist(move.punctual).then(() => game.combat.startCombat());
    else if (move.id === "begin_round") await nextRound();
    else if (move.id === "end_fight" && !move.inputs) await game.combat.endCombat();
    else if (move.id === "add_latecomer") await commands.enlist([game.combat.combatants.size]);
    else await startAction(move);
    await settled();
    await giveAnswers(
      move.steps.filter(({ step, forced }) => step === "ask" && !forced),
      firstMessage,
    );
    const cards = await chatOf("gm", firstMessage);
    const lines = cards.flatMap((card) => card.querySelectorAll("[data-line]")).map(({ textContent }) => textContent);
    return { ...commands.observe(), lines };
  },

  observe() {
    const gm = clientOf("gm");
    const { combat, settings } = gm.globals.game;
    const indexOf = (combatant) => tokens.findIndex(({ id }) => id === combatant.tokenId);
    const rows = combat?.started ? renderTracker(gm).querySelectorAll(".combatant").filter((row) => !row.matches(".rules-no-turn")) : [];
    const seen = (token, index) => {
      const { actor, bar1 } = gm.fromUuid(token.uuid);
      const bar = bar1.attribute ? getProperty(actor.system, bar1.attribute) : { value: 0, max: 0 };
      const statuses = actor.effects.contents.flatMap((effect) => [...effect.statuses]);
      const shown = combat?.combatants.find((each) => indexOf(each) === index)?.initiative ?? null;
      return { ...actor.toObject(), uuid: actor.uuid, statuses, bar: [bar?.value, bar?.max], shown };
    };
    return {
      actors: tokens.map(seen),
      scene: settings.get(server.manifest.id, "scene"),
      round: combat?.round ?? 0,
      next: combat?.started && combat.combatant ? indexOf(combat.combatant) : null,
      order: rows.map((row) => indexOf(combat.combatants.get(row.dataset.combatantId))),
      diceLeft: server.loadedDice.length,
    };
  },

  /** What the system has registered. */
  registrations() {
    const { config, sheets, settings, partials, globals } = clientOf("gm");
    const models = (name) =>
      Object.entries(config[name].dataModels).map(([type, model]) => [type, model.schema.describe()]);
    return {
      models: Object.fromEntries([...models("Actor"), ...models("Item")]),
      bars: config.Actor.trackableAttributes,
      statuses: Object.values(config.statusEffects),
      sheets: Object.values(sheets).map(({ scope, options }) => ({ scope, ...options })),
      api: JSON.parse(
        JSON.stringify(globals.game.system.api, (_, value) => (typeof value === "function" ? "function" : value)),
      ),
      tools: [...server.clients.values()].map(tokenTools),
      settings,
      partials,
    };
  },
};

const standIn = {
  begin(name, values) {
    outcome = null;
    const run = async () => commands[name](...values);
    run().then(
      (result) => (outcome = { result }),
      (error) => (noteFailure(error), (outcome = {})),
    );
  },

  /** Null while the command goes on. */
  poll() {
    if (outcome) return { ...outcome, failures: failures.splice(0).map((error) => String(error?.message ?? error)) };
    if (!wake) return CLOCK.runNext() ? null : { failures: ["the system waits for something that never comes"] };
    wake();
    wake = null;
    return null;
  },
};
