// The play session in Foundry. The active GM serves everyone's requests, and keeps each card in a chat message.
//
// Foundry adds to a card: `revision`, which its buttons name; `hidden`, the fighters whose names only a GM reads;
// `tags`; `audience`; `author`; and `thrown`, the rolls that its message does not hold yet.

/** How long a player has to enter dice by hand, before the GM rolls them. */
const ROLL_TIMEOUT = 120_000;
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
    held_up: "ui.round_waits",
    open_question: "ui.round_waits",
  },
  isGm: (user) => user.isGM,
  owns: (user, uuid) => Boolean(actorAt(uuid)?.testUserPermission(user, "OWNER")),
  waitsForGm: () => false,
  seated,
  exists: (card, uuid) => Boolean(actorAt(uuid)),
  hasFight: (card) => Boolean(game.combats.get(card.fight)),
  load: (card) => worldOf(seatsOf(card)),
  waiting: () => game.messages.filter((message) => storedCard(message)?.status === "waiting").map(cardOf),
  store: (card, before, after) => applyWorld(seatsOf(card), before, after),
  roll: rollFor,
  draw: async (among) => (await throwDice(`1d${among}`, { allowInteractive: false })).total - 1,
  save: post,
  exclusive: (task) => enqueue(() => perform(task)),
});

async function askGm(request) {
  const gm = game.users.activeGM;
  if (!gm) return warn("ui.no_gm");
  const key = JSON.stringify(request);
  if (inFlight.has(key)) return;
  inFlight.add(key);
  try {
    const sent = { ...request, user: game.user.id, requestId: foundry.utils.randomID() };
    const refusal = await (gm.isSelf ? serveOnce(sent) : gm.query(`${SYSTEM}.card`, sent));
    if (refusal) ui.notifications.warn(capitalised(text(refusal)));
  } catch (error) {
    console.error(error);
    ui.notifications.error(text("ui.failed"));
  } finally {
    inFlight.delete(key);
  }
}

/** Resolves to the key of a refusal's text, or to null. */
async function serve(request) {
  const user = game.users.get(request.user);
  if (!request.message) return perform(SESSION.open(user, openingOf(request, user)));
  const message = game.messages.get(request.message);
  const card = message && cardOf(message);
  // Whoever clicks second finds the card further on.
  if (!card || card.revision !== request.revision) return null;
  return perform(request.undo ? SESSION.undo(user, card) : SESSION.answer(user, card, request));
}

/** A request names fighters by UUID. An action is played in the fight that holds its fighter, if one does. */
function openingOf(request, user) {
  const { action, inputs, loop, who, scene, combat, round, tags = [], mode } = request;
  if (loop) return { move: { loop, who }, fight: combat, round };
  const fight = fightForAction(fightersIn({ action, inputs })[0], scene, combat)?.id;
  const gms = game.users.filter(({ isGM }) => isGM).map(({ id }) => id);
  const readers = { gm: union(gms, [user.id]), blind: gms, self: [user.id] };
  const audience = { whisper: readers[mode] ?? [], blind: mode === "blind" };
  const place = { scene: game.scenes.get(scene)?.id, fight };
  return { move: { action, inputs }, ...place, tags: tags.map(String), audience, author: user.id };
}

/** Only what a GM wrote can be a card, whoever its author is. It is one string, which Foundry never merges. */
function storedCard(message) {
  const isGms = message?.author?.isGM || game.users.get(message?._stats.lastModifiedBy)?.isGM;
  return isGms ? JSON.parse(message.getFlag(SYSTEM, "card") ?? "null") : null;
}

function cardOf(message) {
  const stored = storedCard(message);
  if (!stored || stored.format) return stored && { ...stored, id: message.id };
  const { actors: fighters, combat: fight, ...card } = stored;
  const journal = { ...card.journal, answers: answersIn(card.steps) };
  // The first release wrote -1 for a move of the whole table.
  if (card.move.who < 0) card.move.who = null;
  return SESSION.adopt({ ...card, format: CARD_FORMAT, id: message.id, fighters, fight, journal });
}

/** A card that is asked again moves to the end of the chat, where it is seen. */
async function post({ id, thrown = [], ...played }, cause) {
  /** @type {any} */
  const card = {
    tags: [],
    audience: { whisper: [], blind: false },
    ...played,
    hidden: hiddenOn(played),
    revision: (played.revision ?? 0) + 1,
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

const throwDice = (formula, options) => new Roll(formula).evaluate(options);
const thrownOf = (roll) => roll.dice[0].results.map(({ result }) => result);

/** Players throw their own characters' dice, on their own client, unless they may not see the card. */
async function rollFor(user, card, { who, pool }) {
  const whisper = card.audience?.whisper ?? [];
  const sees = (each) => whisper.length === 0 || whisper.includes(each.id);
  const mayRoll = (each) => each.active && !each.isGM && SESSION.controls(each, card.fighters[who]) && sees(each);
  const roller = [user, ...game.users].find(mayRoll);
  const entered = await roller?.query(`${SYSTEM}.roll`, { pool }, { timeout: ROLL_TIMEOUT }).catch(() => null);
  const roll = entered ? Roll.fromData(entered) : await throwDice(pool);
  await showRoll(card, who, roll, roller ?? game.user);
  return thrownOf(roll);
}
