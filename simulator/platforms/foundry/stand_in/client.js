// One user's browser: its own run of the system's script, with its own globals.

const WORLD_COLLECTIONS = {
  User: "users",
  Actor: "actors",
  Item: "items",
  Scene: "scenes",
  Combat: "combats",
  ChatMessage: "messages",
  Macro: "macros",
};
const HOOKS =
  /^(init|combat(Start|Round|Turn|TurnChange)|ready|userConnected|diceSoNiceMessage(PreProcess|Processed)|pre(Update|Delete)(ChatMessage|Token)|hotbarDrop|getSceneControlButtons|renderChatMessageHTML|renderCombatTracker|renderActiveEffectConfig|(target|control)Token|canvasReady|preUpdate(Actor|ActiveEffect)|(create|update|delete)(Actor|Item|ActiveEffect|Token|Combat|Combatant|ChatMessage))$/;
const CORE_STATUSES = ["dead", "unconscious", "prone", "blind"].map((id) => ({
  id,
  name: id,
  img: `icons/svg/${id}.svg`,
}));
const PIXELS_A_SQUARE = 100;

function squareGrid({ distance, units }) {
  const measurePath = ([from, to]) => {
    const squares = Math.max(Math.abs(from.x - to.x), Math.abs(from.y - to.y)) / PIXELS_A_SQUARE;
    return strict("a measured path", { distance: squares * distance });
  };
  return strict("a grid", { size: PIXELS_A_SQUARE, distance, units, measurePath });
}

class Client {
  hooks = [];
  windows = [];
  sheets = {};
  partials = {};
  settings = {};
  selection = [];
  /** The id of the scene that this user has gone to, if it is not the active one. */
  viewed = null;
  mode = "public";
  collections = Object.fromEntries(Object.keys(WORLD_COLLECTIONS).map((name) => [name, new Collection()]));

  constructor(server, userId, language) {
    Object.assign(this, { server, userId, language });
    this.texts = server.textsIn(language);
    this.kinds = documentKindsOf(this);
    this.Roll = rollClassOf(this);
    this.config = this.makeConfig();
    this.browser = new Browser(this);
    this.globals = this.makeGlobals();
  }

  get user() {
    return this.collections.User.get(this.userId);
  }
  get scene() {
    const scenes = this.collections.Scene;
    return scenes.get(this.viewed) ?? scenes.find(({ _raw }) => _raw.active !== false) ?? null;
  }
  /** The tracker lists the combats of this scene and those of none, and shows the active one or else the first. */
  get combat() {
    const listed = this.collections.Combat.filter(({ scene }) => !scene || scene === this.scene);
    return listed.find(({ active }) => active) ?? listed[0] ?? null;
  }

  activeGM() {
    return this.collections.User.find((user) => user.isGM && user.active) ?? null;
  }
  classOf(name) {
    return name in this.config ? this.config[name].documentClass : (this.kinds[name] ?? refuse(`there is no ${name}`));
  }
  controlled() {
    return this.placeables().filter(({ id }) => this.selection.includes(id));
  }

  placeables() {
    const placed = (document) => {
      const { id, name, actor, hidden } = document;
      const center = document.getCenterPoint();
      return strict("Token", { id, name, actor, document, center, visible: !hidden || this.user.isGM });
    };
    return this.scene?.tokens.map(placed) ?? [];
  }

  fromUuid = (uuid) => {
    if (!uuid) return null;
    const path = uuid.split(".");
    let found = this.collections[path[0]]?.get(path[1]);
    for (let at = 2; found && at < path.length; at += 2) found = found._embedded(path[at]).get(path[at + 1]);
    return found ?? null;
  };

  /** Foundry would show the key itself to the player. */
  localize = (key) =>
    this.texts.get(key) ??
    (/^(GAME|TYPES)\./.test(key) && !key.startsWith("GAME.label.") ? refuse(`there is no text for ${key}`) : key);

  renderTemplate = async (path, context) => {
    const partial = (name) => this.server.template(this.partials[name] ?? refuse(`the partial ${name} is not loaded`));
    return this.server.host.fillTemplate(this.server.template(path), context, { localize: this.localize, partial });
  };

  loadTemplates = async (paths) => {
    for (const path of Object.values(paths)) this.server.template(path);
    Object.assign(this.partials, paths);
  };

  sheetFor(document) {
    const { Sheet } = this.sheets[document.documentName] ?? {};
    if (Sheet) return new Sheet({ document });
    if (document.documentName !== "ActiveEffect") refuse(`no sheet is registered for a ${document.documentName}`);
    return new this.globals.foundry.applications.sheets.ActiveEffectConfig({ document });
  }

  notify(level, text) {
    this.server.log.push({ notice: String(text), level, to: this.user.name });
    this.server.host.notify(this, level, text);
  }

  /** False if a hook returned it. */
  callHooks(name, ...values) {
    const hooks = this.hooks.filter((hook) => hook.name === name);
    if (hooks.some(({ once }) => once)) this.hooks = this.hooks.filter((hook) => !(hook.once && hook.name === name));
    return hooks.map(({ call }) => guarded(() => call(...values))).every((result) => result !== false);
  }

  /** Run the body of an async function, as a macro is run. */
  run(body, more = {}) {
    const scope = { ...this.globals, ...more };
    return new Function(...Object.keys(scope), `return (async () => {${body}\n})();`)(...Object.values(scope));
  }

  start() {
    this.follow("User");
    this.server.script(Object.keys(this.globals))(...Object.values(this.globals));
    this.callHooks("init");
    if (!Object.values(this.config.statusEffects).some(({ id }) => id === "dead"))
      refuse("Foundry's own statuses are gone");
    for (const name in WORLD_COLLECTIONS) this.follow(name);
    this.callHooks("ready");
  }

  follow(name) {
    this.collections[name].follow(this.server.data[name], (raw) => new (this.classOf(name))(raw));
    for (const document of this.collections[name]) if (document._source === null) document._load();
  }

  /** Documents have changed on the server. */
  receive(action, uuids, changes, options, userId) {
    const before = uuids.map(this.fromUuid);
    const path = uuids[0].split(".");
    // A token is built again on its own, since a scene may hold many.
    const isInToken = path[2] === "Token" && (path.length > 4 || action === "update");
    const roots = new Set(uuids.map((uuid) => uuid.split(".", isInToken ? 4 : 2).join(".")));
    if (path.length === 2 && action !== "update") this.follow(path[0]);
    else for (const root of roots) this.fromUuid(root)._load();
    const placed = path[0] === "Actor" ? this.collections.Scene.contents.flatMap(({ tokens }) => tokens.contents) : [];
    for (const token of placed) {
      if (!token.actorLink && roots.has(`Actor.${token.actorId}`)) token._load();
    }
    uuids.forEach((uuid, at) => {
      const document = before[at] ?? this.fromUuid(uuid);
      const details = action === "update" ? [deepClone(changes[at])] : [];
      if (action === "update" && document.documentName === "Combat") document._onUpdate(options);
      this.callHooks(`${action}${document.documentName}`, document, ...details, asJson(options), userId);
      if (action !== "delete" && changes[at].rolls) this.browser.animate(document);
      if (action === "delete") document._sheet?.close();
      for (let each = action === "delete" ? document.parent : document; each; each = each.parent) each._sheet?.render();
    });
  }

  makeConfig() {
    const typed = (name, more = {}) => strict(`CONFIG.${name}`, { documentClass: this.kinds[name], ...more });
    const statuses = deepClone(CORE_STATUSES);
    return strict("CONFIG", {
      Actor: typed("Actor", { dataModels: {}, trackableAttributes: {} }),
      Item: typed("Item", { dataModels: {} }),
      Combat: typed("Combat"),
      Token: typed("Token"),
      specialStatusEffects: strict("CONFIG.specialStatusEffects", { DEFEATED: "dead" }),
      Dice: strict("CONFIG.Dice", { randomUniform: () => this.server.host.random() }),
      queries: {},
      sounds: strict("CONFIG.sounds", { dice: "sounds/dice.wav" }),
      statusEffects:
        this.server.generation >= 14 ? Object.fromEntries(statuses.map((each) => [each.id, each])) : statuses,
    });
  }

  makeSettings() {
    const { server } = this;
    const registered = (scope, key) =>
      this.settings[`${scope}.${key}`] ?? refuse(`${scope}.${key} is not a registered setting`);
    return strict("game.settings", {
      register: (scope, key, options) => {
        onlyKeys("the options of a setting", options, [
          "name",
          "hint",
          "scope",
          "config",
          "type",
          "default",
          "onChange",
        ]);
        if (options.scope !== "world") refuse("the stand-in knows only world settings");
        this.settings[`${scope}.${key}`] = options;
      },
      get: (scope, key) => {
        // v14 still has the old setting, which no longer follows the user's choice.
        if (scope === "core" && key === "rollMode") return server.generation >= 14 ? null : `${this.mode}roll`;
        if (scope === "core" && key === "messageMode" && server.generation >= 14) return this.mode;
        return deepClone(server.data.settings[`${scope}.${key}`] ?? registered(scope, key).default);
      },
      set: async (scope, key, value) => {
        if (registered(scope, key) && !this.user.isGM) refuse(`${this.user.name} lacks permission to change a setting`);
        await server.trip();
        server.data.settings[`${scope}.${key}`] = asJson(value);
        server.log.push({ setting: key, value: asJson(value) });
        for (const client of server.clients.values())
          guarded(() => client.settings[`${scope}.${key}`].onChange?.(value));
      },
    });
  }

  makeGlobals() {
    const client = this;
    const { server, kinds, collections } = this;
    const { id, title, version } = server.manifest;
    const listen = (once) => (name, call) => {
      if (!HOOKS.test(name) || typeof call !== "function") refuse(`the stand-in does not know the hook ${name}`);
      this.hooks.push({ name, call, once });
    };
    const packOf = (name) => {
      const { type, documents } = server.packs[name];
      const made = (raw) =>
        Object.assign(new (this.classOf(type))(mergeObject(blankSource(type), raw))._load(), { pack: name });
      const getDocuments = async () => documents.map(made);
      return strict("CompendiumCollection", {
        getDocuments,
        getDocument: async (wanted) => (await getDocuments()).find((each) => each.id === wanted),
      });
    };
    const saveDataToFile = (content, type, file) => {
      server.log.push({ file, type, content });
      server.host.saveFile(content, type, file);
    };
    Object.defineProperty(collections.User, "activeGM", { get: () => this.activeGM() });
    const notices = ["info", "warn", "error"].map((level) => [level, (text) => this.notify(level, text)]);
    return {
      ...this.browser.globals(),
      game: strict("game", {
        ...Object.fromEntries(Object.entries(WORLD_COLLECTIONS).map(([name, key]) => [key, collections[name]])),
        get user() {
          return client.user;
        },
        get combat() {
          return client.combat;
        },
        get dice3d() {
          return server.diceSoNice ? client.browser.dice3d : undefined;
        },
        ...this.browser.gameMembers(),
        system: strict("game.system", { id, title, version }),
        release: strict("game.release", { generation: server.generation }),
        version: `${server.generation}.0`,
        i18n: strict("game.i18n", { lang: this.language, localize: this.localize, has: (key) => this.texts.has(key) }),
        settings: this.makeSettings(),
        packs: strict("game.packs", { get: (name) => server.packs[name] && packOf(name) }),
      }),
      canvas: strict("canvas", {
        get scene() {
          return client.scene;
        },
        tokens: strict("canvas.tokens", {
          get placeables() {
            return client.placeables();
          },
          get controlled() {
            return client.controlled();
          },
        }),
        get grid() {
          return client.scene?.grid ?? squareGrid(server.manifest.grid);
        },
      }),
      foundry: strict("foundry", {
        abstract: strict("foundry.abstract", { TypeDataModel }),
        applications: strict("foundry.applications", applicationsOf(this)),
        data: strict("foundry.data", {
          fields: strict("foundry.data.fields", FIELDS),
          ...(server.generation >= 14 && { operators: strict("foundry.data.operators", OPERATORS) }),
        }),
        documents: strict("foundry.documents", kinds),
        utils: strict("foundry.utils", {
          deepClone,
          getProperty,
          setProperty,
          mergeObject,
          escapeHTML,
          isNewerVersion,
          saveDataToFile,
          randomID: () => server.newId(),
        }),
      }),
      CONFIG: this.config,
      CONST: strict("CONST", {
        TOKEN_DISPOSITIONS: strict("TOKEN_DISPOSITIONS", { SECRET: -2, HOSTILE: -1, NEUTRAL: 0, FRIENDLY: 1 }),
        TOKEN_DISPLAY_MODES: strict("TOKEN_DISPLAY_MODES", { NONE: 0, OWNER: 40, ALWAYS: 50 }),
      }),
      Hooks: strict("Hooks", { on: listen(false), once: listen(true), callAll: (...values) => this.callHooks(...values) }),
      ui: strict("ui", {
        chat: strict("ui.chat", {
          scrollBottom: async () => void server.log.push({ scrolled: this.userId }),
          notify: (message) => void server.log.push({ chatNotice: message.id, to: this.userId }),
        }),
        notifications: strict("ui.notifications", Object.fromEntries(notices)),
      }),
      console: strict("console", { error: noteFailure }),
      fromUuidSync: this.fromUuid,
      fromUuid: async (uuid) => this.fromUuid(uuid),
      Roll: this.Roll,
      ...Object.fromEntries(
        ["Actor", "Item", "ChatMessage", "Macro", "Scene", "Combat"].map((name) => [name, kinds[name]]),
      ),
    };
  }
}
