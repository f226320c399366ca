// A stand-in for the part of Foundry VTT's documented API that a system of ours may use. Anything else throws.

const standIn = (() => {
  const strict = (name, members) =>
    new Proxy(members, {
      get(target, key) {
        if (key in target || typeof key === "symbol") return target[key];
        throw new Error(`${name}.${key} is not an API that the stand-in knows`);
      },
    });
  const clone = (data) => JSON.parse(JSON.stringify(data));

  let waiting = [];
  let failure = null;
  const fromPython = (...request) => new Promise((resolve) => waiting.push({ request, resolve }));
  const renderTemplate = (path, context) => fromPython("render", path, context);

  async function parse(html) {
    const elements = (await fromPython("parse", html, null)).map(({ tag, attributes }) => ({
      tag,
      attributes,
      value: attributes.value ?? "",
      dataset: Object.fromEntries(Object.entries(attributes).map(([key, value]) => [key.slice("data-".length), value])),
      addEventListener(type, listener) {
        this[`on${type}`] = listener;
      },
    }));
    return { elements, querySelectorAll: (selector) => elements.filter((each) => selector.slice(1, -1) in each.attributes) };
  }

  class Field {
    constructor(options) {
      this.options = options;
    }
    clean(value) {
      return value ?? this.options.initial;
    }
  }
  const fields = {
    BooleanField: class extends Field {},
    StringField: class extends Field {},
    NumberField: class extends Field {
      clean(value) {
        return Math.min(Math.max(super.clean(value), this.options.min ?? -Infinity), this.options.max ?? Infinity);
      }
    },
    ArrayField: class extends Field {
      clean(value) {
        return (value ?? []).map((item) => this.options.clean(item));
      }
    },
    SchemaField: class extends Field {
      clean(value) {
        return Object.fromEntries(Object.entries(this.options).map(([key, field]) => [key, field.clean(value?.[key])]));
      }
    },
  };

  const hooks = {};
  const on = (name, callback) => (hooks[name] ??= []).push(callback);
  let dice, actors, messages, firstUnread, dialogInputs, sheetClass, translations;

  class Actor {
    constructor(fighter) {
      this.uuid = `Actor.${fighter.index}`;
      this.name = fighter.name;
      this.type = fighter.player ? "character" : "npc";
      this.schema = new fields.SchemaField(CONFIG.Actor.dataModels[this.type].defineSchema());
      this.system = this.schema.clean(fighter);
    }
    async update({ system }) {
      this.system = this.schema.clean({ ...this.system, ...clone(system) });
    }
  }

  class ChatMessage {
    static async create(data) {
      messages.push(Object.assign(new ChatMessage(), { id: String(messages.length) }));
      await messages.at(-1).update(data);
    }
    async update({ content, rolls, flags }) {
      Object.assign(this, { content, rolls, flags: clone(flags), html: await parse(content) });
      for (const callback of hooks.renderChatMessageHTML ?? []) callback(this, this.html);
    }
    getFlag(scope, key) {
      return this.flags[scope]?.[key];
    }
  }

  class Roll {
    constructor(formula) {
      this.formula = formula;
    }
    async evaluate() {
      const step = dice.shift();
      const formula = step && (step.pool ?? `1d${step.among}`);
      if (formula !== this.formula) throw new Error(`it rolls ${this.formula} where the core rolls ${formula ?? "nothing"}`);
      this.dice = [{ results: (step.thrown ?? [step.drawn + 1]).map((result) => ({ result })) }];
      return this;
    }
  }

  class Combat {
    round = 0;
    turn = null;
    combatants = { contents: actors.map((actor, id) => ({ id, actor, initiative: null })) };
    get turns() {
      return [...this.combatants.contents].sort((a, b) => b.initiative - a.initiative);
    }
    async update(changes) {
      Object.assign(this, changes);
    }
    async updateEmbeddedDocuments(name, updates) {
      for (const { _id, ...changes } of updates) Object.assign(this.combatants.contents[_id], changes);
    }
  }

  class ActorSheetV2 {
    constructor({ document }) {
      this.document = document;
    }
    async _prepareContext() {
      return { source: { system: clone(this.document.system) } };
    }
  }

  async function fillDialog({ content }) {
    const controls = (await parse(content)).elements.filter(({ attributes }) => attributes.name);
    return Object.fromEntries(controls.map(({ attributes }) => [attributes.name, dialogInputs[attributes.name]]));
  }

  function localize(key) {
    if (!(key in translations)) throw new Error(`no translation for ${key}`);
    return translations[key];
  }

  function warn(message) {
    throw new Error(`it warns: ${message}`);
  }

  const user = { id: "gm", isGM: true, isSelf: true, targets: new Set() };
  Object.assign(globalThis, {
    Actor,
    ChatMessage,
    Roll,
    fromUuid: async (uuid) => actors.find((actor) => actor.uuid === uuid) ?? null,
    Hooks: strict("Hooks", { on, once: on }),
    CONFIG: strict("CONFIG", { Actor: { dataModels: {} }, Combat: { documentClass: Combat }, queries: {} }),
    ui: strict("ui", { notifications: strict("ui.notifications", { warn }) }),
    game: strict("game", {
      user,
      users: { activeGM: user, get: () => user },
      messages: { get: (id) => messages[id] },
      combat: null,
      system: {},
      i18n: strict("game.i18n", { localize }),
    }),
    foundry: strict("foundry", {
      abstract: strict("foundry.abstract", { TypeDataModel: class {} }),
      data: { fields: strict("foundry.data.fields", fields) },
      documents: strict("foundry.documents", { Combat }),
      utils: strict("foundry.utils", { deepClone: clone }),
      applications: strict("foundry.applications", {
        api: { HandlebarsApplicationMixin: (base) => base, DialogV2: { input: fillDialog } },
        apps: { DocumentSheetConfig: { registerSheet: (document, scope, sheet) => (sheetClass = sheet) } },
        handlebars: { renderTemplate },
        sheets: { ActorSheetV2 },
      }),
    }),
  });

  const commands = {
    boot(language) {
      translations = language;
      for (const callback of hooks.init) callback();
    },
    lay(fighters) {
      [actors, messages, firstUnread, game.combat] = [fighters.map((fighter) => new Actor(fighter)), [], 0, null];
    },
    loadDice(steps) {
      dice = steps;
    },
    async track(step) {
      if (step === "begin_round") return game.combat.nextRound();
      game.combat = new CONFIG.Combat.documentClass();
      return game.combat.startCombat();
    },
    async clickSheet(me, foe, action, inputs) {
      const sheet = new sheetClass({ document: actors[me] });
      const html = await parse(await renderTemplate(sheetClass.PARTS.sheet.template, await sheet._prepareContext({})));
      const button = html.elements.find(({ dataset }) => dataset.action && dataset.id === action);
      if (!button) throw new Error(`the sheet has no button for ${action}`);
      user.targets = new Set(foe === null ? [] : [{ actor: actors[foe] }]);
      dialogInputs = inputs;
      await sheetClass.DEFAULT_OPTIONS.actions[button.dataset.action].call(sheet, {}, button);
    },
    async clickCard(question, answer) {
      const message = messages.at(-1);
      if (Object.values(message?.flags ?? {})[0]?.card.need?.question !== question) return;
      const button = message.html.elements.find(({ dataset }) => dataset.answer === answer);
      if (!button?.onclick || "disabled" in button.attributes) throw new Error(`the card has no button for ${answer}`);
      await button.onclick({});
    },
  };

  return {
    begin(name, values) {
      failure = null;
      (async () => commands[name](...values))().catch((error) => (failure = String(error)));
    },
    requests: () => waiting.map(({ request }) => request),
    reply(replies) {
      const answered = waiting;
      waiting = [];
      answered.forEach(({ resolve }, at) => resolve(replies[at]));
    },
    failure: () => failure,
    replay: (world, cases) => cases.map(({ move, journal }) => game.system.api.replay(world, move, journal)),
    observe() {
      const cards = messages.slice(firstUnread).map(({ content }) => content);
      firstUnread = messages.length;
      return {
        cards,
        fighters: actors.map(({ name, type, system }) => ({ ...system, name, player: type === "character" })),
        next_actor: game.combat?.turns[game.combat.turn]?.id ?? null,
        dice_left: dice.length,
      };
    },
  };
})();
