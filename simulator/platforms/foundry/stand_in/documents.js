// Documents. The server keeps raw data, which nothing in a system can reach; each client builds its own instances.

const OWNERSHIP = { NONE: 0, LIMITED: 1, OBSERVER: 2, OWNER: 3 };
const COMMON_KEYS = { _id: null, name: "", flags: {}, folder: null, sort: 0, ownership: { default: 0 }, _stats: {} };
const TOKEN_KEYS = {
  name: "",
  actorLink: false,
  appendNumber: false,
  disposition: -1,
  displayBars: 0,
  lockRotation: false,
  sight: { enabled: false },
  bar1: {},
  texture: {},
};
const DOCUMENT_KEYS = {
  Actor: { type: "", img: null, system: {}, prototypeToken: TOKEN_KEYS, items: [], effects: [] },
  Item: { type: "", img: "icons/svg/item-bag.svg", system: {}, effects: [] },
  ActiveEffect: { img: null, origin: null, disabled: false, statuses: [], changes: [], system: {}, duration: {}, start: null },
  ActorDelta: { system: {}, items: [], effects: [] },
  Scene: { active: false, navigation: true, grid: null, tokens: [] },
  Token: { ...TOKEN_KEYS, actorId: null, hidden: false, x: 0, y: 0, delta: { system: {}, items: [], effects: [] } },
  Combat: { active: false, scene: null, round: 0, turn: null, combatants: [] },
  Combatant: { tokenId: null, sceneId: null, actorId: null, hidden: false, defeated: false, initiative: null },
  ChatMessage: { author: null, content: "", speaker: {}, whisper: [], blind: false, rolls: [], sound: null },
  Macro: { type: "chat", scope: "global", img: null, command: "", author: null },
  JournalEntry: { pages: [], categories: [] },
  User: { role: 1, character: null, hotbar: {} },
};
const KNOWN_KEYS = Object.fromEntries(
  Object.entries(DOCUMENT_KEYS).map(([name, keys]) => [name, Object.keys({ ...COMMON_KEYS, ...keys })]),
);
const OPERATOR = "__$OPERATOR$__";
/** v14's `foundry.data.operators`, as they travel. */
const OPERATORS = { ForcedReplacement: { create: (value) => ({ [OPERATOR]: "ForcedReplacement", value }) } };
const EMBEDDED = { items: "Item", effects: "ActiveEffect", tokens: "Token", combatants: "Combatant" };
const collectionNameOf = (documentName) => Object.keys(EMBEDDED).find((name) => EMBEDDED[name] === documentName);
const blankSource = (documentName) => deepClone({ ...COMMON_KEYS, ...DOCUMENT_KEYS[documentName] });

const Collection = strictClass(
  class Collection {
    byId = new Map();

    get contents() {
      return [...this.byId.values()];
    }
    get size() {
      return this.byId.size;
    }
    get(id) {
      return this.byId.get(id);
    }
    getName(name) {
      return this.find((each) => each.name === name);
    }
    find(test) {
      return this.contents.find(test);
    }
    filter(test) {
      return this.contents.filter(test);
    }
    map(change) {
      return this.contents.map(change);
    }
    some(test) {
      return this.contents.some(test);
    }
    [Symbol.iterator]() {
      return this.byId.values();
    }

    /** Follow a list of raw data, keeping the instances that are still there. */
    follow(raws, make) {
      const known = this.byId;
      if (known.size + raws.length === 0) return;
      this.byId = new Map();
      for (const raw of raws) {
        const document = known.get(raw._id) ?? make(raw);
        document._raw = raw;
        this.byId.set(raw._id, document);
      }
    }
  },
);

/** The base of one client's documents. */
function documentClassOf(client) {
  const { server } = client;

  function checkKeys(documentName, data) {
    onlyKeys(`the data of a ${documentName}`, data, KNOWN_KEYS[documentName]);
    const strange = Object.keys(data.flags ?? {}).find(
      (scope) => !["core", "world", server.manifest.id].includes(scope),
    );
    if (strange) refuse(`${strange} is not a scope for flags`);
  }

  function checkRights(document, action) {
    if (!client.user.isGM && !document._mayChange(action)) {
      refuse(`${client.user.name} lacks permission to ${action} the ${document.documentName} ${document.name}`);
    }
  }

  /** The server stamps every document. Only those whose stamps a system reads are modelled. */
  function stamp(documentName, raw) {
    if (!["ChatMessage", "Combat"].includes(documentName)) return raw;
    return Object.assign(raw, { _stats: { createdTime: server.now(), ...raw._stats, lastModifiedBy: client.userId } });
  }

  /** Hooks of the client that asks for a change may call it off. */
  const isAllowed = (action, document, ...details) =>
    client.callHooks(`pre${action}${document.documentName}`, document, ...details, client.userId);

  async function createAll(Class, parent, list, options = {}) {
    const raws = [];
    for (const given of list) {
      const data = expandObject(asJson(given));
      checkKeys(Class.documentName, data);
      const blank = { ...blankSource(Class.documentName), ...Class._defaults(data) };
      const raw = Object.assign(mergeObject(blank, data), { _id: (options.keepId && data._id) || server.newId() });
      for (const name of Object.keys(EMBEDDED).filter((each) => raw[each])) {
        raw[name] = raw[name].map((each) => ({
          ...blankSource(EMBEDDED[name]),
          ...each,
          _id: each._id ?? server.newId(),
        }));
      }
      const draft = new Class(raw, parent)._load();
      checkRights(draft, "create");
      if (["Actor", "Item", "ActiveEffect", "Macro"].includes(Class.documentName) && !raw.name.trim())
        refuse("a name is required");
      if ((await draft._preCreate(data, options, client.user)) !== false)
        raws.push(stamp(Class.documentName, draft.toObject()));
    }
    await server.trip();
    if (parent && !client.fromUuid(parent.uuid)) refuse("the document to add to does not exist");
    const stored = parent?._rawList(Class.documentName) ?? server.data[Class.documentName];
    for (const raw of raws) {
      // An unlinked token may get back what it had dropped of its actor's.
      const at = stored.findIndex(({ _id }) => _id === raw._id);
      if (at >= 0 && !stored[at]._tombstone) refuse(`the id of the ${Class.documentName} ${raw.name} is taken`);
      stored[at < 0 ? stored.length : at] = raw;
    }
    const uuids = raws.map(({ _id }) => `${parent ? `${parent.uuid}.` : ""}${Class.documentName}.${_id}`);
    server.broadcast("create", uuids, raws, options, client.user.id);
    return uuids.map(client.fromUuid);
  }

  /** As in Foundry, an update is compared with what the client knows before it is sent. */
  async function updateAll(documents, updates, options = {}) {
    const changed = documents.flatMap((document, at) => {
      const { _id, ...changes } = expandObject(asJson(updates[at]));
      const replaced = Object.keys(changes).filter((key) => changes[key]?.[OPERATOR] === "ForcedReplacement");
      for (const key of replaced) changes[key] = changes[key].value;
      if (!document) refuse("the document to update does not exist");
      checkKeys(document.documentName, changes);
      // Even for a write that changes nothing here: over a network, it could have come first.
      checkRights(document, "update");
      if (!isAllowed("Update", document, changes, options)) return [];
      const recursive = options.recursive !== false && replaced.length === 0;
      // Even when told not to, v14 compares an update that is not recursive with the client's copy.
      const compares = options.diff !== false || (server.generation >= 14 && options.recursive === false);
      const diff = document._diff(changes, { diff: compares, recursive });
      return Object.keys(diff).length === 0 ? [] : [{ document, diff: recursive ? diff : changes, recursive }];
    });
    await server.trip();
    if (documents.some(({ uuid }) => !client.fromUuid(uuid))) refuse("the document to update does not exist");
    for (const { document, diff, recursive } of changed)
      stamp(document.documentName, (recursive ? mergeObject : Object.assign)(document._writable(), deepClone(diff)));
    server.broadcast(
      "update",
      changed.map(({ document }) => document.uuid),
      changed.map(({ diff }) => diff),
      options,
      client.user.id,
    );
    return changed.map(({ document }) => document);
  }

  async function deleteAll(wanted, options = {}) {
    const documents = wanted.filter((document) => !document || isAllowed("Delete", document, {}));
    await server.trip();
    for (const document of documents) {
      if (!document || !client.fromUuid(document.uuid)) refuse("the document to delete does not exist");
      checkRights(document, "delete");
      const list = document.parent?._rawList(document.documentName) ?? server.data[document.documentName];
      const at = list.findIndex(({ _id }) => _id === document.id);
      // An unlinked token must remember that it lacks what its actor has.
      list.splice(
        at,
        at < 0 ? 0 : 1,
        ...(document.parent?._inherits(document) ? [{ _id: document.id, _tombstone: true }] : []),
      );
    }
    server.broadcast(
      "delete",
      documents.map(({ uuid }) => uuid),
      [],
      options,
      client.user.id,
    );
    return documents;
  }

  return strictClass(
    class Document {
      _source = null;
      _sheet = null;
      pack = null;
      _raw;
      parent;

      constructor(raw, parent = null) {
        this._raw = raw;
        this.parent = parent;
        for (const name in EMBEDDED) if (name in DOCUMENT_KEYS[this.documentName]) this[name] = new Collection();
      }

      static _defaults() {
        return {};
      }
      static async create(data, options) {
        return (await createAll(client.classOf(this.documentName), null, [data], options))[0];
      }

      get documentName() {
        return this.constructor.documentName;
      }
      get id() {
        return this._raw._id;
      }
      get uuid() {
        return `${this.parent ? `${this.parent.uuid}.` : ""}${this.documentName}.${this.id}`;
      }
      get isOwner() {
        return this.testUserPermission(client.user, "OWNER");
      }
      get visible() {
        return this.testUserPermission(client.user, "LIMITED");
      }
      get limited() {
        return this.visible && !this.testUserPermission(client.user, "OBSERVER");
      }
      get sheet() {
        return (this._sheet ??= client.sheetFor(this));
      }

      get _model() {
        if (this.documentName !== "Actor" && this.documentName !== "Item") return null;
        const { type } = this._raw;
        if (!server.manifest.documentTypes[this.documentName]?.[type])
          refuse(`system.json has no ${this.documentName} of type "${type}"`);
        return client.config[this.documentName].dataModels[type] ?? refuse(`the type "${type}" has no data model`);
      }

      _cleaned(system) {
        return this._model.schema.clean(this._model.migrateData(deepClone(system)), "system");
      }

      /** Build everything again from the raw data. */
      _load() {
        const model = this._model;
        this._source = {};
        for (const key in this._raw) {
          const value = this._raw[key];
          if (key in EMBEDDED) {
            this[key].follow(value, (raw) => new (client.classOf(EMBEDDED[key]))(raw, this));
            continue;
          }
          this._source[key] = key === "system" && model ? this._cleaned(value) : value;
          if (Object.hasOwn(this, key) || !Reflect.has(Object.getPrototypeOf(this), key))
            this[key] = key === "system" && model ? new model(this._source.system, this) : deepClone(value);
        }
        for (const name in EMBEDDED) if (name in this._raw) for (const child of this[name]) child._load();
        this._prepare();
        return this;
      }

      _prepare() {}
      _inherits() {
        return false;
      }
      _writable() {
        return this.parent?._adopt(this) ?? this._raw;
      }
      _adopt() {
        return null;
      }
      _rawList(documentName) {
        return this._writable()[collectionNameOf(documentName)];
      }
      _mayChange(action) {
        return this.parent ? this.parent.isOwner : action === "update" && this.isOwner;
      }

      /** Foundry would drop an unknown key in silence, which is never what a system means. */
      _diff(changes, { diff = true, recursive = true }) {
        if (changes.name?.trim() === "") refuse("a name is required");
        if (changes.system && this._model) {
          const system = this._model.migrateData(changes.system);
          if (recursive) onlyKeys(`the system data of ${this.name}`, system, Object.keys(this._model.schema.fields));
          changes.system = this._cleaned(recursive ? mergeObject(deepClone(this._source.system), system) : system);
        }
        return diff ? diffObject(this._source, changes) : changes;
      }

      toObject() {
        const embedded = Object.keys(EMBEDDED).filter((name) => name in this._raw);
        return {
          ...deepClone(this._source),
          ...Object.fromEntries(embedded.map((name) => [name, this[name].map((each) => each.toObject())])),
        };
      }

      clone(changes, options) {
        onlyKeys("the options of clone", options, ["keepId"]);
        const raw = mergeObject(this.toObject(), expandObject(changes));
        return new this.constructor({ ...raw, _id: options?.keepId ? raw._id : null }, this.parent)._load();
      }

      testUserPermission(user, level) {
        if (this.parent) return this.parent.testUserPermission(user, level);
        return (
          user.isGM ||
          (this.ownership[user.id] ?? this.ownership.default) >= (OWNERSHIP[level] ?? refuse(`no level ${level}`))
        );
      }

      getFlag(scope, key) {
        checkKeys(this.documentName, { flags: { [scope]: {} } });
        return this.flags[scope]?.[key];
      }

      updateSource(changes) {
        checkKeys(this.documentName, changes);
        mergeObject(this._raw, expandObject(changes));
        this._load();
      }

      async _preCreate(data, options, user) {
        return this._model ? this.system._preCreate(data, options, user) : undefined;
      }

      async update(changes, options) {
        return (await updateAll([this], [changes], options))[0];
      }
      async delete(options) {
        return (await deleteAll([this], options))[0];
      }
      async deleteDialog() {
        return server.host.confirm(this.name) ? this.delete() : null;
      }

      _embedded(documentName) {
        return this[collectionNameOf(documentName) ?? documentName];
      }
      createEmbeddedDocuments(name, list, options) {
        return createAll(client.classOf(name), this, list, options);
      }
      updateEmbeddedDocuments(name, updates, options) {
        return updateAll(
          updates.map(({ _id }) => this._embedded(name).get(_id)),
          updates,
          options,
        );
      }
      deleteEmbeddedDocuments(name, ids) {
        return deleteAll(ids.map((id) => this._embedded(name).get(id)));
      }
    },
  );
}
