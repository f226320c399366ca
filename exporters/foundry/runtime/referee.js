// What the active GM does for everyone: check a request, run its move on the live documents, and write the result.
//
// A card is { rules, revision, status, move, scene, combat, actors, names, hidden, round, tags, audience, journal,
// steps, need, changes }. Its status is "waiting", "done" or "undone". Functions that serve a request resolve to the
// key of a refusal's text, if there is one.

/** How long a player has to enter dice by hand, before the GM rolls them. */
const ROLL_TIMEOUT = 120_000;
const inFlight = new Set();
const busyMessages = new Set();
/** @type {Promise<any>} */
let lastWrite = Promise.resolve();

/** Writes happen one at a time, so that two cards cannot spend the same thing. */
function enqueue(write) {
  const result = lastWrite.then(write);
  lastWrite = result.catch(() => {});
  return result;
}

async function askGm(request) {
  const gm = game.users.activeGM;
  if (!gm) return warn("ui.no_gm");
  const key = JSON.stringify(request);
  if (inFlight.has(key)) return;
  inFlight.add(key);
  try {
    const sent = { ...request, user: game.user.id };
    const refusal = await (gm.isSelf ? serve(sent) : gm.query(`${SYSTEM}.card`, sent));
    if (refusal) ui.notifications.warn(capitalised(text(refusal)));
  } catch (error) {
    console.error(error);
    ui.notifications.error(text("ui.failed"));
  } finally {
    inFlight.delete(key);
  }
}

async function serve(request) {
  const user = game.users.get(request.user);
  if (!request.message) return request.loop ? openLoop(user, request) : openAction(user, request);
  const message = game.messages.get(request.message);
  if (!message) return null;
  const card = cardOf(message);
  // Whoever clicks second finds the card busy, or further on.
  if (card?.revision !== request.revision || busyMessages.has(message.id)) return null;
  if (isFrozen(card)) return "ui.frozen";
  busyMessages.add(message.id);
  try {
    return await (request.undo ? undoCard(user, card, message) : answerCard(user, card, message, request));
  } finally {
    busyMessages.delete(message.id);
  }
}

/** Players may edit their own messages, so only a GM's can be a card. It is one string, which Foundry never merges. */
function cardOf(message) {
  return message.author?.isGM ? JSON.parse(message.getFlag(SYSTEM, "card") ?? "null") : null;
}

const isFrozen = (card) => card.rules !== FINGERPRINT;
const owns = (user, uuid) => user.isGM || Boolean(actorAt(uuid)?.testUserPermission(user, "OWNER"));
/** @type {(id: string) => string[]} */
const fighterInputs = (id) =>
  GAME.actions[id].parameters.filter(({ tag }) => tag === "fighter").map(({ name }) => name);
const mayAnswer = (user, card, asked) =>
  user.isGM || (!GAME.questions[asked.question].gm && owns(user, card.actors[asked.who]));

/** A request names fighters by UUID, and a move by index. */
function moveOf({ action, inputs, scene, combat }) {
  const named = fighterInputs(action).flatMap((name) => inputs[name] ?? []);
  const place = gather(scene, combat, named);
  // What concerns the whole table also reaches those outside the fight, and player characters who are elsewhere.
  const party = game.actors.filter(({ type }) => type === "character").map(({ uuid }) => uuid);
  const others = inputs.me ? [] : [...uuidsOf(game.scenes.get(scene)?.tokens), ...party];
  const actors = [...new Set([...place.actors, ...others])];
  const indexes = fighterInputs(action).map((name) => [name, inputs[name] ? actors.indexOf(inputs[name]) : null]);
  return { ...place, actors, move: { action, inputs: { ...inputs, ...Object.fromEntries(indexes) } } };
}

function openAction(user, request) {
  const { gm } = GAME.actions[request.action];
  const needsOwner = fighterInputs(request.action).includes("me");
  if (gm ? !user.isGM : needsOwner && !owns(user, request.inputs.me)) return "ui.not_yours";
  const gms = game.users.filter(({ isGM }) => isGM).map(({ id }) => id);
  const readers = { gm: [...new Set([...gms, user.id])], blind: gms, self: [user.id] };
  const audience = { whisper: readers[request.mode] ?? [], blind: request.mode === "blind" };
  return advance(user, newCard({ ...moveOf(request), tags: request.tags.map(String), audience }), null);
}

function openLoop(user, { loop, combat, round, who = null }) {
  if (!user.isGM) return "ui.not_yours";
  const place = gather(null, combat, []);
  const move = { loop, who: place.actors.indexOf(who) };
  return advance(user, newCard({ ...place, move, round, tags: [], audience: { whisper: [], blind: false } }), null);
}

function newCard(opening) {
  const { actors, tokens, combatants } = seatsOf(opening);
  const names = actors.map((actor) => actor && nameOf(actor));
  const hidden = tokens.flatMap((token, index) => (token?.hidden || combatants[index]?.hidden ? [index] : []));
  return { ...opening, rules: FINGERPRINT, revision: 0, names, hidden, journal: emptyJournal(), changes: [] };
}

const answersIn = (steps) =>
  steps
    .filter(({ step }) => step === "ask")
    .map(({ question, who, answer, note }) => ({ question, who, answer, note }));

/** `at` is the index of the step: one past the last for the question that waits, else an answer that the GM changes. */
async function answerCard(user, card, message, { at, answer, note }) {
  const asked = card.steps[at] ?? card.need;
  if (card.status === "undone" || !asked) return null;
  if (card.steps[at] ? !user.isGM : !mayAnswer(user, card, asked)) return "ui.not_yours";
  const given = { question: asked.question, who: asked.who, answer, note: String(note).trim() || undefined };
  if (asked.answer === answer) {
    asked.note = given.note;
    return post(card, message);
  }
  const refusal = card.status === "done" && (await enqueue(() => takeBack(card, true)));
  if (refusal) return refusal;
  // The same question, asked again later, may now be about something else.
  const later = answersIn(card.steps.slice(at)).filter(
    (each) => each.question !== given.question || each.who !== given.who,
  );
  card.journal.answers = [...answersIn(card.steps.slice(0, at)), given, ...later];
  return advance(user, card, message);
}

async function undoCard(user, card, message) {
  if (!user.isGM) return "ui.not_yours";
  const refusal = await enqueue(() => takeBack(card, false));
  return refusal ?? post({ ...card, status: "undone", need: null, changes: [] }, message);
}

/** To be played again, a card must find the world in which it told the same story. */
async function takeBack(card, toReplay) {
  const seats = seatsOf(card);
  const world = rewound(seats, card.changes);
  if (!world) return "ui.changed_since";
  if (toReplay) {
    const again = replay(world, card.move, { ...card.journal, answers: answersIn(card.steps) });
    const story = (steps) => steps.filter(({ step }) => step !== "ask");
    if (world.round !== card.round || !isSame(story(again.steps), story(card.steps))) return "ui.changed_since";
  }
  await applyWorld(seats, worldOf(seats), world);
  card.changes = [];
  return null;
}

/** Dice are thrown outside the queue, since a player may take a while to enter them. */
async function advance(user, card, message) {
  const rolls = rollsOf(message);
  for (;;) {
    const { need, refusal } = await enqueue(() => settle(card, message, rolls));
    if (refusal) return refusal;
    if (!need) break;
    if (need.need === "draw") {
      const roll = await throwDice(`1d${need.among}`, { allowInteractive: false });
      card.journal.draws.push({ among: need.among, drawn: roll.total - 1 });
    } else {
      const roll = await rollFor(user, card, need);
      rolls.push(roll.toJSON());
      card.journal.rolls.push({ pool: need.pool, thrown: thrownOf(roll) });
    }
  }
  const opensFight = card.move.loop === "begin_scene" && card.status === "done";
  return opensFight ? openLoop(user, { loop: "begin_round", combat: card.combat, round: 0 }) : null;
}

/** Run the move as far as it goes. Unless it needs dice, post the card, and apply the move if it is over. */
async function settle(card, message, rolls) {
  const seats = seatsOf(card);
  const before = worldOf(seats);
  const refusal = card.move.loop ? whyNotNow(card, message, seats, before) : whoIsGone(card.move, seats);
  if (refusal) return { refusal };
  /** @type {any} */
  const result = replay(before, card.move, card.journal);
  if (result.refusal || (result.need && result.need.need !== "answer")) return result;
  if (result.world) {
    await applyWorld(seats, before, result.world);
    card.changes = changesBetween(before, worldOf(seats));
  }
  const status = result.world ? "done" : "waiting";
  await post(
    Object.assign(card, { status, round: before.round, steps: result.steps, need: result.need }),
    message,
    rolls,
  );
  return {};
}

function whoIsGone({ action, inputs }, seats) {
  return fighterInputs(action).some((name) => seats.actors[inputs[name]] === null) ? "ui.gone" : null;
}

function whyNotNow(card, message, seats, world) {
  if (!seats.combat) return "ui.too_late";
  if (card.move.loop === "add_latecomer") return world.fighters[card.move.who].present ? "ui.too_late" : null;
  if (world.round !== card.round) return "ui.too_late";
  const holdsUp = (other) =>
    other?.status === "waiting" &&
    other.move.loop &&
    other.combat === card.combat &&
    other.round === card.round &&
    !isFrozen(other);
  return !message && game.messages.some((each) => holdsUp(cardOf(each))) ? "ui.round_waits" : null;
}

async function post(card, message, rolls = rollsOf(message)) {
  card.revision += 1;
  // What is stored is what any player may read, and what is shown once the card is frozen.
  const content = inert(await render("card", cardView(card, null)));
  const data = { content, flags: { [SYSTEM]: { card: JSON.stringify(card) } }, rolls };
  if (message) {
    await message.update(data);
  } else {
    const me = card.move.inputs?.me;
    const speaker = { alias: namesOn(card, null)[me] ?? game.system.title };
    await ChatMessage.create({
      ...data,
      ...card.audience,
      speaker,
      sound: rolls.length > 0 ? CONFIG.sounds.dice : null,
    });
  }
  return null;
}

const rollsOf = (message) => message?.rolls.map((roll) => roll.toJSON()) ?? [];
const throwDice = (formula, options) => new Roll(formula).evaluate(options);
const thrownOf = (roll) => roll.dice[0].results.map(({ result }) => result);

/** Players throw their own characters' dice, on their own client, unless they may not see the card. */
async function rollFor(user, card, { who, pool }) {
  const { whisper } = card.audience;
  const mayRoll = (each) =>
    each.active && !each.isGM && owns(each, card.actors[who]) && (whisper.length === 0 || whisper.includes(each.id));
  const roller = [user, ...game.users].find(mayRoll);
  const thrown = await roller?.query(`${SYSTEM}.roll`, { pool }, { timeout: ROLL_TIMEOUT }).catch(() => null);
  return thrown ? Roll.fromData(thrown) : throwDice(pool);
}
