// A world, and the clients connected to it. `host` is the page around them: a browser's, or the driver's.

const USER_ROLES = { gm: 4, gm2: 3, ann: 1, bob: 1 };
/** Sides, in order. */
const DISPOSITIONS = [1, -1, 0, -2];

function emptyWorld() {
  const users = Object.entries(USER_ROLES).map(([name, role]) => ({ ...blankSource("User"), _id: name, name, role }));
  return {
    ...Object.fromEntries(Object.keys(WORLD_COLLECTIONS).map((name) => [name, []])),
    User: users,
    settings: {},
    ids: 0,
  };
}

class Server {
  clients = new Map();
  packs = {};
  /** How long each write takes, in milliseconds. Only a browser can wait. */
  delay = 0;
  /** While the server stalls, a function for each write, which lets it through. */
  stalled = null;
  /** Throws that come up before any random one: `{ formula, thrown }`. */
  loadedDice = [];
  /** Every write, roll, query, notice and saved file. */
  log = [];
  /** Whether the module Dice So Nice is on. */
  diceSoNice = false;
  /** With no browser, a worker can be made "silent", as by an endless loop, or its file "missing". */
  workerTrouble = null;

  /** `files` are the system's texts, by their path in its folder. `parsed` keeps what is made of them. */
  constructor({ manifest, files, generation, data, parsed = new Map() }, host) {
    Object.assign(this, { manifest, files, generation, host, parsed, data: data ?? emptyWorld() });
  }

  #once(key, parse) {
    if (!this.parsed.has(key)) this.parsed.set(key, parse());
    return this.parsed.get(key);
  }

  /** A request's way to the server and back. */
  trip() {
    if (this.stalled) return new Promise((resolve) => this.stalled.push(resolve));
    return this.delay > 0 ? this.host.wait(this.delay) : null;
  }

  /** Time only has to move forward, from one load of a world to the next too. */
  now() {
    return (this.data.time = (this.data.time ?? 0) + 1);
  }

  screensOf(userId) {
    return [...this.clients.values()].filter((client) => client.userId === userId);
  }

  newId() {
    this.data.ids += 1;
    return String(this.data.ids).padStart(16, "0");
  }

  file(path) {
    return this.files[path] ?? refuse(`${path} is missing`);
  }

  /** English stands in for what a language lacks. */
  textsIn(language) {
    const flat = (tree, prefix) =>
      Object.entries(tree).flatMap(([key, value]) =>
        isPlain(value) ? flat(value, `${prefix}${key}.`) : [[prefix + key, value]],
      );
    const listed = (wanted) => this.manifest.languages.filter(({ lang }) => lang === wanted);
    const entries = ({ path }) => flat(JSON.parse(this.file(path)), "");
    return this.#once(`texts ${language}`, () => new Map([...listed("en"), ...listed(language)].flatMap(entries)));
  }

  template(path) {
    const folder = `systems/${this.manifest.id}/`;
    if (!path.startsWith(folder)) refuse(`${path} is not in ${folder}`);
    return this.#once(path, () => this.host.parseTemplate(path, this.file(path.slice(folder.length))));
  }

  /** The system's modules, as one function of a client's globals. The author's own, under `custom/`, are left out. */
  script(globals) {
    const modules = this.manifest.esmodules.filter((path) => !path.startsWith("custom/"));
    const source = () => `"use strict";${modules.map((path) => `{${this.file(path)}\n}`).join("")}`;
    return this.#once("script", () => new Function(...globals, source()));
  }

  /** `screen` is a user's id, or such as "gm#2" for one more browser of that user. */
  connect(screen, language) {
    this.clients.get(screen)?.browser.close();
    const client = new Client(this, screen.split("#")[0], language);
    this.clients.set(screen, client);
    client.start();
    return client;
  }

  /** A browser that `crashes` runs nothing as it goes. */
  disconnect(screen, crashes = false) {
    const { userId, browser } = this.clients.get(screen);
    this.clients.delete(screen);
    browser.close(crashes);
    if (this.screensOf(userId).length > 0) return;
    for (const each of this.clients.values()) each.callHooks("userConnected", each.collections.User.get(userId), false);
  }

  broadcast(action, uuids, changes, options, userId) {
    if (uuids.length === 0) return;
    this.log.push({ action, uuids, changes: asJson(changes), options: asJson(options), by: userId });
    for (const client of this.clients.values()) client.receive(action, uuids, changes, options, userId);
    this.host.changed(uuids);
  }

  /**
   * A scene with a token for each `{ source, side, x }`. The first player character is Ann's and the others Bob's.
   * A source with a `like` is one more token of the actor at that index.
   */
  async seat(fighters) {
    const { Actor, Scene } = this.clients.get("gm").globals;
    const [actors, tokens] = [[], []];
    for (const { source, like, side, x } of fighters) {
      const owner = actors.some(isPlayed) ? "bob" : "ann";
      const ownership = isPlayed(source) ? { default: 0, [owner]: OWNERSHIP.OWNER } : { default: 0 };
      const actor = actors[like] ?? (await Actor.create({ ...source, ownership }));
      actors.push(actor);
      tokens.push({
        ...actor.prototypeToken,
        name: source.name,
        actorId: actor.id,
        disposition: DISPOSITIONS[side],
        x: x * PIXELS_A_SQUARE,
      });
    }
    return (await Scene.create({ name: "Scene", tokens })).tokens.contents;
  }
}

const isPlayed = ({ type, system }) => system?.player ?? type === "character";

const combatantOf = (token) => ({
  tokenId: token.id,
  sceneId: token.parent.id,
  actorId: token.actorId,
  hidden: token.hidden,
});
