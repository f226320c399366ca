// The play session in Foundry. The active GM serves everyone's requests, and keeps each card in a chat message.
//
// Foundry adds to a card: `revision`, which its buttons name; `hidden`, the fighters whose names only a GM reads;
// `tags`; `audience`; `author`; `key`, for good; `items`, to bring back on an undo; and `thrown`, the rolls that its message does not hold yet.

const inFlight = new Set();
/** @type {Promise<any>} */
let lastWrite = Promise.resolve();

/** Writes happen one at a time, so that two cards cannot spend the same thing. */
function enqueue(write) {
  const result = lastWrite.then(write);
  lastWrite = result.catch(() => {});
  return result;
}

/** Run one of the session's generators, awaiting what it yields. */
async function perform(task) {
  let step = task.next();
  while (!step.done) {
    step = await Promise.resolve(step.value).then(
      (value) => task.next(value),
      (error) => task.throw(error),
    );
  }
  return step.value;
}

const SESSION = new Session({
  rules: FINGERPRINT,
  refusals: {
    not_yours: "ui.not_yours",
    gm_only: "ui.not_yours",
    frozen: "ui.frozen",
    gone: "ui.gone",
    too_late: "ui.too_late",
    changed_since: "ui.changed_since",
    earlier_round: "ui.earlier_round",
    fight_over: "ui.fight_over",
    relied_on: "ui.relied_on",
    retold: "ui.retold",
    mid_fight: "ui.mid_fight",
    held_up: "ui.round_waits",
    open_question: "ui.round_waits",
  },
  isGm: (user) => user.isGM,
  owns: (user, uuid) => Boolean(actorAt(uuid)?.testUserPermission(user, "OWNER")),
  players: () => game.users.filter(({ isGM }) => !isGM),
  waitsForGm: () => false,
  seated,
  // The tracker may show a fight that has not begun, while another goes on.
  fightOf: (uuid) => fightOrSceneOf(uuid).fight ?? fightOf(uuid, canvas.scene?.id, null)?.id ?? null,
  placeOf: (fight) => ({ fight }),
  exists: (card, uuid) => Boolean(actorAt(uuid)),
  hasFight: (card) => Boolean(game.combats.get(card.fight)),
  load: (card) => worldOf(seatsOf(card)),
  field: ({ fighters }, at, name) => (at === "scene" ? storedScene() : actorAt(fighters[at])?.toObject().system)?.[name],
  setField: ({ fighters }, at, name, stored) =>
    at === "scene"
      ? game.settings.set(SYSTEM, "scene", { ...storedScene(), [name]: stored })
      : actorAt(fighters[at])?.update({ system: { [name]: stored } }),
  waiting: () => cardsThatAre("waiting"),
  done: () => cardsThatAre("done"),
  store: storeWithNote,
  roll: rollFor,
  draw: async (among) => (await throwAtOnce(`1d${among}`)).total - 1,
  map: mapWithNote,
  save: saveWithNote,
  endFight,
});

/** Do one thing in the session, whole, then see to the cards that still wait. `start` gives its generator, if any. */
function run(start) {
  return enqueue(async () => {
    await takeBackUnsaved(SCREEN_TIMEOUT);
    const held = SESSION.waiting().map(keyOf);
    const task = start();
    const refusal = task ? await perform(task).catch(takeBackFailed) : null;
    await perform(SESSION.review(game.user));
    await catchUpFights();
    const stillHeld = SESSION.waiting().map(keyOf);
    if (held.some((key) => !stillHeld.includes(key))) admitThoseHeldUp();
    return refusal;
  });
}

/** Not on a world that a move has left half written. */
async function catchUpFights() {
  if (unsavedNote()) return;
  for (const { id: fight } of game.combats.filter(({ started }) => started)) await perform(SESSION.catchUp(game.user, fight));
}

/** Those who joined a tracker while a card waited come in after it, even if that card was played elsewhere. */
function admitThoseHeldUp() {
  const isFree = ({ id }) => !SESSION.waiting().some(({ fight }) => fight === id);
  for (const combat of game.combats) if (combat instanceof RulesCombat && isFree(combat)) combat.admit([...combat.combatants]);
}

/** A waiting card may have lost its fighter or its fight. */
function reviewCards() {
  if (isReferee()) run(() => null).catch((error) => console.error(error));
}

function onDeleteMessage(message) {
  const card = isReferee() && cardOf(message);
  if (card?.status === "waiting") enqueue(admitThoseHeldUp);
}

async function askGm(request) {
  const gm = game.users.activeGM;
  const key = JSON.stringify(request);
  if (inFlight.has(key)) return;
  inFlight.add(key);
  try {
    const sent = { ...request, user: game.user.id, requestId: foundry.utils.randomID() };
    const isAlone = !gm || loneCardIn(game.messages.get(request.message));
    const refusal = await (isAlone ? serveAlone(sent) : gm.isSelf ? serveOnce(sent) : gm.query(`${SYSTEM}.card`, sent));
    const ways = waysThrough(request, refusal);
    if (ways.length > 0) offerWayThrough(request, refusal, ways);
    else if (refusal) ui.notifications.warn(capitalised(text(refusal)));
  } catch (error) {
    console.error(error);
    ui.notifications.error(text("ui.failed"));
  } finally {
    inFlight.delete(key);
  }
}

/** Resolves to the key of a refusal's text, or to null. */
function serve(request) {
  return run(() => taskFor(request, game.users.get(request.user)));
}

function taskFor(request, user) {
  const { clear } = request;
  if (request.end) return SESSION.end(user, { fight: request.combat, clear });
  if (request.ask) return REQUESTS.ask(user, request.ask);
  if (request.asked) return REQUESTS.roll(user, requestIn(game.messages.get(request.asked)), { ...openingOf(request, user), clear });
  if (!request.message) return SESSION.open(user, { ...openingOf(request, user), clear });
  const card = findCard(request.message);
  // Whoever clicks second finds the card further on.
  if (!card || card.revision !== request.revision) return null;
  if (request.rollInstead) return rollInstead(user, card);
  return request.undo ? SESSION.undo(user, card, clear) : SESSION.answer(user, card, request);
}

/** A request names fighters by UUID. An action is played in the fight that holds its fighter, if one does. */
function openingOf(request, user) {
  const { action, inputs, force, loop, who, scene, combat, round, tags = [], mode } = request;
  if (loop) return { move: { loop, who }, fight: combat, round };
  const fight = fightForAction(fightersIn({ action, inputs })[0], scene, combat)?.id;
  const gms = game.users.filter(({ isGM }) => isGM).map(({ id }) => id);
  const readers = { gm: union(gms, [user.id]), blind: gms, self: [user.id] };
  const audience = { whisper: readers[mode] ?? [], blind: mode === "blind" };
  const place = { scene: game.scenes.get(scene)?.id, fight };
  return { move: { action, inputs, force }, ...place, tags: tags.map(String), audience, author: user.id };
}

/** Only what a GM wrote can be a card, whoever its author is. It is one string, which Foundry never merges. */
function storedCard(message) {
  const isGms = message?.author?.isGM || game.users.get(message?._stats.lastModifiedBy)?.isGM;
  return isGms ? JSON.parse(message.getFlag(SYSTEM, "card") ?? "null") : null;
}

function cardsThatAre(status) {
  return game.messages.filter((message) => storedCard(message)?.status === status).map(cardOf);
}

/** By its message's id, or by its key. */
function findCard(key) {
  const message = game.messages.get(key) ?? game.messages.find((each) => storedCard(each)?.key === key);
  return message && cardOf(message);
}

function cardOf(message) {
  const stored = storedCard(message);
  if (!stored || stored.format) return stored && SESSION.adopt({ ...stored, id: message.id });
  const { actors: fighters, combat: fight, ...card } = stored;
  const journal = { ...card.journal, answers: answersIn(card.steps) };
  // The first release wrote -1 for a move of the whole table.
  if (card.move.who < 0) card.move.who = null;
  return SESSION.adopt({ ...card, format: CARD_FORMAT, id: message.id, fighters, fight, journal });
}

/** The tracker forgets an opening that is taken back, and such a latecomer, who would otherwise act at no cost. */
async function saveCard(card, cause) {
  await post(cause === "reminded" ? { ...card, key: keyOf(card) } : card, cause);
  if (cause !== "closed") return;
  const { combat, combatants } = seatsOf(card);
  const late = card.move.loop === "add_latecomer" && combatants[card.move.who];
  if (late && !late.getFlag(SYSTEM, "present")) await late.delete({ ...BY_RULES });
  if (card.move.loop === "begin_scene" && combat?.started === false) {
    const blank = combat.combatants.map(({ id }) => ({ _id: id, initiative: null, flags: { [SYSTEM]: { hasTurn: null } } }));
    await combat.updateEmbeddedDocuments("Combatant", blank, { ...BY_RULES });
  }
}

/** A card that is asked again moves to the end of the chat, where it is seen. */
async function post({ id, thrown = [], ...played }, cause) {
  /** @type {any} */
  const card = {
    tags: [],
    audience: { whisper: [], blind: false },
    ...played,
    hidden: hiddenOn(played),
    revision: (played.revision ?? 0) + Number(cause !== "reminded"),
  };
  const message = game.messages.get(id);
  const rolls = [...(message?.rolls.map((roll) => roll.toJSON()) ?? []), ...thrown];
  // What is stored is what any player may read, and what is shown once the card is frozen.
  const content = inert(await render("card", cardView(card, null)));
  const data = { ...envelopeOf(card), content, flags: { [SYSTEM]: { card: JSON.stringify(card) } }, rolls };
  if (message && (cause !== "reminded" || message === game.messages.contents.at(-1))) return message.update(data);
  const sound = thrown.length > 0 && !diceSoNice() ? CONFIG.sounds.dice : null;
  await ChatMessage.create({ ...data, sound });
  return message?.delete();
}
