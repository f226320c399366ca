// What each kind of document adds.

const EFFECT_MODES = [null, "multiply", "add", "downgrade", "upgrade", "override"];
const EFFECTS = {
  multiply: (a, b) => a * b,
  add: (a, b) => a + b,
  downgrade: Math.min,
  upgrade: Math.max,
  override: (_, b) => b,
};

function documentKindsOf(client) {
  const { server } = client;
  const Document = documentClassOf(client);
  const plain = (documentName) =>
    class extends Document {
      static documentName = documentName;
    };

  class Actor extends plain("Actor") {
    static getDefaultArtwork() {
      return { img: "icons/svg/mystery-man.svg", texture: { src: "icons/svg/mystery-man.svg" } };
    }

    static _defaults(data) {
      const { img, texture } = this.getDefaultArtwork(data);
      return {
        img,
        prototypeToken: {
          ...deepClone(TOKEN_KEYS),
          name: data.name,
          texture,
          bar1: { attribute: server.manifest.primaryTokenAttribute ?? null },
        },
      };
    }

    get token() {
      return this.parent;
    }
    get isToken() {
      return Boolean(this.parent);
    }

    _prepare() {
      this.system.prepareBaseData();
      const effects = this.effects.filter(({ active }) => active);
      this.statuses = new Set(effects.flatMap((effect) => [...effect.statuses]));
      for (const { key, type, mode, value } of effects.flatMap(
        (effect) => (server.generation >= 14 ? effect.system : effect).changes ?? [],
      )) {
        if (!key) continue;
        const current = getProperty(this, key);
        const delta =
          typeof current === "boolean" ? String(value) === "true" : typeof current === "string" ? value : Number(value);
        setProperty(this, key, EFFECTS[type ?? EFFECT_MODES[mode]](current, delta));
      }
      this.system.prepareDerivedData();
    }

    // An unlinked token's actor is its base actor under a delta, and only the delta is written.
    _writable() {
      return this.isToken ? this.token._raw.delta : this._raw;
    }
    _inherits(child) {
      return this.isToken && Boolean(this.token.baseActor._embedded(child.documentName).get(child.id));
    }

    _adopt(child) {
      if (!this.isToken) return null;
      const list = this._rawList(child.documentName);
      if (!list.some(({ _id }) => _id === child.id)) list.push(deepClone(child._raw));
      return list.find(({ _id }) => _id === child.id);
    }

    testUserPermission(user, level) {
      return this.isToken
        ? this.token.baseActor.testUserPermission(user, level)
        : super.testUserPermission(user, level);
    }

    _mayChange(action) {
      return action === "update" && this.isOwner;
    }
    getActiveTokens() {
      return client.placeables().filter(({ actor, document }) => actor === this || document.baseActor === this);
    }

    modifyTokenAttribute(attribute, value, isDelta) {
      const bar = getProperty(this.system, attribute);
      return this.update({ [`system.${attribute}.value`]: Math.min(Math.max(value + (isDelta ? bar.value : 0), 0), bar.max) });
    }

    async toggleStatusEffect(id, { active, overlay = false } = {}) {
      const status =
        Object.values(client.config.statusEffects).find((each) => each.id === id) ??
        refuse(`there is no status "${id}"`);
      // With no id of its own, a status takes any effect that has it alone for its icon.
      const isIcon = (each) => (status._id ? each.id === status._id : each.statuses.size === 1 && each.statuses.has(id));
      const existing = this.effects.filter(isIcon);
      if (existing.length > 0 && !active)
        await this.deleteEmbeddedDocuments(
          "ActiveEffect",
          existing.map((each) => each.id),
        );
      if (existing.length > 0 || active === false) return Boolean(active);
      const effect = {
        _id: status._id,
        name: client.localize(status.name),
        img: status.img,
        statuses: [id],
        flags: { core: { overlay } },
      };
      return (await this.createEmbeddedDocuments("ActiveEffect", [effect], { keepId: true }))[0];
    }
  }

  class Item extends plain("Item") {
    get actor() {
      return this.parent;
    }
  }

  const registry = strict("ActiveEffect.registry", { refresh: async () => {} });

  class ActiveEffect extends plain("ActiveEffect") {
    get statuses() {
      return new Set(this._source.statuses);
    }
    /** Foundry's schema gives one to an effect that was stored without. */
    get duration() {
      return this._source.duration ?? {};
    }
    /** From v14, an effect that has run out stays enabled, and changes nothing. */
    get isSuppressed() {
      return server.generation >= 14 && Boolean(this.duration.expired);
    }
    get active() {
      return !this.disabled && !this.isSuppressed;
    }

    /** v14 makes effects run out when it is told of a turn or a round. */
    static get registry() {
      return server.generation >= 14 ? registry : refuse("v13 has no ActiveEffect.registry");
    }

    static getEffectStart() {
      return server.generation >= 14 ? { time: 0 } : refuse("v13 has no ActiveEffect.getEffectStart");
    }
  }

  class ActorDelta extends plain("ActorDelta") {
    get uuid() {
      return `${this.parent.uuid}.ActorDelta.${this.parent.id}`;
    }
    toObject() {
      return deepClone(this._raw);
    }
  }

  class Token extends plain("Token") {
    _actor = null;

    regions = new Set();

    /** The HUD has a box for a bar, which is disabled unless the data model stores the bar's value. */
    getBarAttribute(name) {
      const { attribute } = this[name];
      const bar = attribute && getProperty(this.actor.system, attribute);
      const editable = Boolean(bar) && getProperty(this.actor._source.system, `${attribute}.value`) !== undefined;
      return bar ? { type: "bar", attribute, value: bar.value, max: bar.max, editable } : null;
    }

    get baseActor() {
      return client.collections.Actor.get(this.actorId);
    }
    get actor() {
      return this.actorLink ? (this.baseActor ?? null) : this._actor;
    }
    /** Whoever owns an actor may change its tokens. */
    _mayChange(action) {
      return action === "update" && Boolean(this.actor?.isOwner);
    }
    getCenterPoint({ x, y } = this) {
      return { x: x + PIXELS_A_SQUARE / 2, y: y + PIXELS_A_SQUARE / 2 };
    }
    getSnappedPosition({ x, y } = this) {
      const snapped = (pixels) => Math.round(pixels / PIXELS_A_SQUARE) * PIXELS_A_SQUARE;
      return { x: snapped(x), y: snapped(y) };
    }
    get delta() {
      return Object.assign(new ActorDelta(this._raw.delta, this), { _source: this._raw.delta, name: this.name });
    }
    _embedded(documentName) {
      return { get: () => (documentName === "Actor" ? this.actor : this.delta) };
    }

    _prepare() {
      const base = this.baseActor?._raw;
      if (this.actorLink || !base) {
        this._actor = null;
        return;
      }
      const { items, effects, ...own } = this._raw.delta;
      const overlaid = (inherited, changed) => {
        const byId = new Map([...inherited, ...changed].map((each) => [each._id, each]));
        return [...byId.values()].filter(({ _tombstone }) => !_tombstone);
      };
      const raw = {
        ...mergeObject(deepClone(base), own),
        items: overlaid(base.items, items),
        effects: overlaid(base.effects, effects),
      };
      this._actor = Object.assign(this._actor ?? new (client.classOf("Actor"))(raw, this), { _raw: raw })._load();
    }
  }

  class Scene extends plain("Scene") {
    static _defaults() {
      return { active: !client.scene };
    }

    get grid() {
      return squareGrid(this._source.grid ?? server.manifest.grid);
    }
  }

  class ChatMessage extends plain("ChatMessage") {
    static _defaults() {
      return { author: client.user.id };
    }

    get author() {
      return client.collections.User.get(this._source.author);
    }
    get isAuthor() {
      return this.author === client.user;
    }
    get rolls() {
      return this._source.rolls.map((roll) => client.Roll.fromData(roll));
    }
    get _isAddressee() {
      return this.whisper.length === 0 || this.whisper.includes(client.user.id);
    }
    // Everyone sees that a private roll was made.
    get visible() {
      return this._isAddressee || this.isAuthor || this._source.rolls.length > 0;
    }
    get isContentVisible() {
      return this._isAddressee || (this.isAuthor && !(this.blind && this._source.rolls.length > 0));
    }
    _mayChange() {
      return this.isAuthor;
    }
    async renderHTML() {
      return renderMessage(client, this);
    }
  }

  class Macro extends plain("Macro") {
    static _defaults() {
      return { author: client.user.id };
    }

    get isAuthor() {
      return this.author === client.user.id;
    }
    _mayChange() {
      return this.isAuthor;
    }

    execute() {
      if (this.type !== "script") refuse("the stand-in runs only script macros");
      const token = client.controlled()[0];
      return client.run(this.command, { token, actor: token?.actor ?? client.user.character, speaker: {} });
    }
  }

  class User extends plain("User") {
    targets = new Set();

    get isGM() {
      return this.role >= 3;
    }
    get isSelf() {
      return this.id === client.userId;
    }
    get active() {
      return server.screensOf(this.id).length > 0;
    }
    get isActiveGM() {
      return this === client.activeGM();
    }
    get character() {
      return client.collections.Actor.get(this._source.character) ?? null;
    }
    _mayChange(action) {
      return action === "update" && this.isSelf;
    }
    assignHotbarMacro(macro, slot) {
      return this.update({ hotbar: { [slot]: macro.id } });
    }

    async query(name, data, options) {
      onlyKeys("the options of a query", options, ["timeout"]);
      if (!this.active) throw new Error(`${this.name} is not connected`);
      server.log.push({ query: name, to: this.name, data: asJson(data), options });
      await null;
      // Each of the user's screens runs it, and the first answer counts.
      const run = async ({ config }) => (config.queries[name] ?? refuse(`there is no query "${name}"`))(asJson(data));
      return asJson(await Promise.race(server.screensOf(this.id).map(run)));
    }
  }

  return {
    Actor,
    Item,
    ActiveEffect,
    Token,
    TokenDocument: Token,
    ...combatKindsOf(client, plain),
    ChatMessage,
    Macro,
    User,
    Scene,
    JournalEntry: plain("JournalEntry"),
  };
}

function rollClassOf(client) {
  return strictClass(
    class Roll {
      formula;
      dice = [];
      total = undefined;

      constructor(formula) {
        this.formula = formula;
      }

      static fromData({ formula, dice, total }) {
        return Object.assign(new this(formula), deepClone({ dice, total }));
      }
      toJSON() {
        return deepClone({ formula: this.formula, dice: this.dice, total: this.total });
      }

      /** Dropped dice stay listed, in the order rolled. */
      async evaluate(options) {
        onlyKeys("the options of a roll", options, ["allowInteractive"]);
        const { loadedDice, log } = client.server;
        this.total = 0;
        for (const term of this.formula.split(/(?=[+-])/)) {
          const [, sign, count, die, keep = "", end, kept = count] =
            /^([+-]?)(\d+)(?:d(\d+|f)(k([hl])(\d+))?)?$/.exec(term) ?? refuse(`the stand-in cannot roll ${this.formula}`);
          let sum = Number(count);
          if (die) {
            // A Fate die gives -1, 0 or 1.
            const [sides, shift] = die === "f" ? [3, 2] : [die, 0];
            const at = loadedDice.findIndex(({ formula }) => formula === `${count}d${sides}${keep}`);
            const side = () => Math.ceil((1 - client.config.Dice.randomUniform()) * sides);
            const results = (at < 0 ? Array.from({ length: count }, side) : loadedDice.splice(at, 1)[0].thrown).map(
              (thrown) => ({ result: thrown - shift, active: false }),
            );
            const ranked = [...results].sort((a, b) => (end === "l" ? a.result - b.result : b.result - a.result));
            for (const each of ranked.slice(0, kept)) each.active = true;
            this.dice.push({ results });
            sum = ranked.slice(0, kept).reduce((all, { result }) => all + result, 0);
          }
          this.total += sign === "-" ? -sum : sum;
        }
        log.push({ roll: this.formula, by: client.user.name, byHand: options?.allowInteractive ?? true });
        return this;
      }
    },
  );
}
