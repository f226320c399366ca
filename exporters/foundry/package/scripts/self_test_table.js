// The self-test's own table: its documents, and the isolation of its cards from the rest of the world.

const SELF_TEST_FLAGS = { [SYSTEM]: { selfTest: true } };

/** Delete what any self-test has made. Through the queue, so that the writes still to come find their document. */
async function sweepSelfTest() {
  for (const document of selfTestDocuments()) await enqueue(() => fromUuidSync(document.uuid) && document.delete());
}

/** @returns {any[]} In the order in which they can be deleted. */
function selfTestDocuments() {
  const isMarked = (document) => document.getFlag(SYSTEM, "selfTest");
  const cards = game.messages.filter((message) => storedCard(message)?.selfTest);
  return [...cards, ...[game.combats, game.scenes, game.actors].flatMap((each) => [...each].filter(isMarked))];
}

/** Throw a pool through Roll, with Foundry's source of chance set to give these sides. */
async function selfTestThrow({ pool, thrown }) {
  const chances = thrown.map((side) => 1 - (side - 0.5) / Number(/d(\d+)/.exec(pool)?.[1]));
  const usual = CONFIG.Dice.randomUniform;
  CONFIG.Dice.randomUniform = () => chances.shift() ?? usual();
  try {
    const roll = await throwAtOnce(pool);
    expectSame(pool, thrownOf(roll), thrown);
    return roll;
  } finally {
    CONFIG.Dice.randomUniform = usual;
  }
}

/** Replace methods of an object, each by `(usual, ...its arguments)`. Gives a function that puts them back. */
function intercept(holder, methods) {
  const usual = mapEntries(methods, (_, name) => holder[name]);
  const replace = (method, name) => (...given) => method(usual[name].bind(holder), ...given);
  Object.assign(holder, mapEntries(methods, replace));
  return () => Object.assign(holder, usual);
}

class SelfTestTable {
  /** @type {any[]} The sidebar's actors. */
  actors = [];
  /** @type {string[]} The actors in the fight. */
  uuids = [];
  /** @type {any} */
  combat = null;
  /** @type {any[]} The throws to come. */
  dice = [];
  /** The world has one set of the scene's switches, so the test keeps its own. */
  switches = PACKAGE.selfTest.fight.world.scene;

  async createActors() {
    for (const [at, source] of foundry.utils.deepClone(PACKAGE.selfTest.actors).entries()) {
      const name = `${text("package.self_test.name")} ${at + 1}`;
      this.actors.push(found("Actor", await Actor.create({ ...source, name, flags: SELF_TEST_FLAGS })));
    }
  }

  /** Neither the scene nor its fight is active, so nobody's view changes. */
  async createFight() {
    const hidden = { active: false, flags: SELF_TEST_FLAGS };
    const name = text("package.self_test.name");
    const scene = found("Scene", await Scene.create({ ...hidden, name, navigation: false }));
    const sources = foundry.utils.deepClone(PACKAGE.selfTest.actors);
    const placed = this.actors.map(({ id, name }, at) => ({ ...sources[at].prototypeToken, name, actorId: id }));
    const tokens = await scene.createEmbeddedDocuments("Token", placed);
    this.combat = await Combat.create({ ...hidden, scene: scene.id });
    const tokenOf = (id) => tokens.find(({ actorId }) => actorId === id);
    const entry = ({ id }) => ({ sceneId: scene.id, actorId: id, tokenId: tokenOf(id).id });
    await this.combat.createEmbeddedDocuments("Combatant", this.actors.map(entry));
    this.uuids = this.actors.map((actor) => this.combatantOf(actor).actor.uuid);
  }

  combatantOf(actor) {
    return this.combat.combatants.find(({ actorId }) => actorId === actor.id);
  }

  get world() {
    return worldOf(seatsOf({ fight: this.combat.id, fighters: this.uuids }));
  }

  get cards() {
    return game.messages.map(cardOf).filter((card) => card?.fight === this.combat.id);
  }

  /** Until the function that it gives is called, this fight's cards have set dice, and are whispered to this user. */
  isolate() {
    const isOurs = (card) => this.combat && card.fight === this.combat.id;
    // A draw is for the card that was loaded last.
    let isLoaded = false;
    const nextThrow = async (pool) => {
      expectSame("dice", pool, this.dice[0]?.pool);
      return selfTestThrow(this.dice.shift());
    };
    return intercept(SESSION.host, {
      // An action reaches actors who have no token, and must not reach the GM's own.
      seated: (usual, card) => usual(card).filter((uuid) => !isOurs(card) || this.uuids.includes(uuid)),
      load: (usual, card) => {
        isLoaded = isOurs(card);
        return isLoaded ? { ...usual(card), scene: foundry.utils.deepClone(this.switches) } : usual(card);
      },
      store: (usual, card, before, after) => {
        if (!isOurs(card)) return usual(card, before, after);
        this.switches = after.scene;
        return usual(card, before, { ...after, scene: before.scene });
      },
      roll: async (usual, user, card, need) => {
        if (!isOurs(card)) return usual(user, card, need);
        const roll = await nextThrow(need.pool);
        // Foundry shows everyone that a whisper has rolls.
        const isAlone = !game.users.some(({ active, isSelf }) => active && !isSelf);
        if (isAlone) card.thrown = [...(card.thrown ?? []), roll.toJSON()];
        return thrownOf(roll);
      },
      draw: async (usual, among) => (isLoaded ? (await nextThrow(`1d${among}`)).total - 1 : usual(among)),
      save: (usual, card, cause) => {
        const own = { selfTest: true, audience: { whisper: [game.user.id], blind: false } };
        return usual(isOurs(card) ? { ...card, ...own } : card, cause);
      },
    });
  }
}
