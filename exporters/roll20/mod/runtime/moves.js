// The play session in Roll20. A card's scene and fight are its page, and its id is a ticket that its buttons carry.
// A ticket serves once. The Mod keeps the cards that wait, and the last one that was done.
//
// The Mod adds to a card: `told`, the lines that the table has read, and `overridden`, the distances that were typed.

const MOST_BUTTONS = 20;

/** Run one of the session's generators. Nothing here takes time, so what it yields is already the result. */
function perform(task) {
  let step = task.next();
  while (!step.done) step = task.next(step.value);
  return step.value;
}

const copyOf = (card) => JSON.parse(JSON.stringify(card));

const SESSION = new Session({
  rules: RULES,
  refusals: {
    not_yours: "mod.error.not_yours",
    gm_only: "mod.error.gm_only",
    frozen: "mod.error.frozen",
    gone: "mod.error.no_fighter",
    too_late: "mod.error.used",
    changed_since: "mod.error.too_late",
    held_up: "mod.error.waiting",
    open_question: "mod.error.open",
  },
  isGm: (sender) => playerIsGM(sender.id),
  owns,
  waitsForGm: () => saved.askGm,
  seated,
  exists: (card, id) => takesPart(id, card.scene),
  hasFight: (card) => card.scene === saved.fight.page,
  load: (card) => worldOf(card.scene, card.fighters),
  waiting: () => Object.values(saved.cards).map(copyOf),
  store: storeWorld,
  roll: (sender, card, { count, sides }) => Array.from({ length: count }, () => randomInteger(sides)),
  draw: (among) => randomInteger(among) - 1,
  save: saveCard,
  exclusive: perform,
});

/** Have the session do something, and tell the sender if it will not. */
function request(task) {
  const refusal = perform(task);
  need(!refusal, refusal);
}

function newTicket() {
  saved.tickets += 1;
  return String(saved.tickets);
}

function saveCard(card, cause) {
  delete saved.cards[card.id];
  if (saved.last?.id === card.id) saved.last = null;
  if (cause === "closed") return;
  if (cause === "overruled") post(row(say("mod.changed")));
  card.id = newTicket();
  narrate(card);
  if (card.status === "waiting") {
    saved.cards[card.id] = card;
    if (cause === "overruled") show(card.scene);
    pose(card);
  } else {
    saved.last = card;
    if (!saved.askGm) offerRulings(card);
    if (card.move.loop !== "begin_scene") carryOn(card.scene);
  }
}

const narratorOf = (card) => new Narrator(text, card.names);

/** Post the lines that the table has not read yet. */
function narrate(card) {
  for (const distances of card.overridden?.splice(0) ?? []) post(row(say("mod.overridden", distances)));
  const lines = card.steps.map((step) => narratorOf(card).line(step)).filter((line) => line !== null);
  const first = lines.findIndex((line, at) => line !== card.told?.[at]);
  card.told = lines;
  if (first < 0) return;
  const title = card.move.action ? heading(say(`action.${card.move.action}`)) : "";
  post(title + lines.slice(first).map((line) => `<p style="${STYLE.row}">${escaped(line)}</p>`).join(""));
}

/** A button for each option that is allowed, and the reason for each that is not. */
function optionButtons(card, { question: id, options }, command) {
  const { option, note } = GAME.questions[id];
  const kind = kindOf(option);
  const legal = options.filter(({ refusal }) => refusal === null);
  if (kind.hasBounds && options.length > MOST_BUTTONS) {
    const range = { least: legal[0].answer, most: legal[legal.length - 1].answer };
    return row(button(say("mod.range", range), `${command} ?{${text("mod.number")}|${range.least}}`));
  }
  const rows = options.map(({ answer, refusal }) => {
    const label = escaped(narratorOf(card).word(option, answer));
    const typed = kind.mapFighters(answer, (index) => card.fighters[index]);
    const noted = note ? button(say("mod.button.note"), `${command} ${typed} --note ?{${text("mod.note")}}`) : "";
    if (refusal === null) return row(button(label, `${command} ${typed}`), noted);
    const isHidden = kind.isReference && !isInSight(getObj("graphic", typed));
    return isHidden ? "" : row(`<s>${label}</s>`, `<i>${say(refusal)}</i>`);
  });
  return rows.join("");
}

function pose(card) {
  const { need: asked, id } = card;
  const html = heading(escaped(narratorOf(card).question(asked))) + optionButtons(card, asked, `answer ${id}`);
  tellThose((player) => SESSION.mayAnswer(player, card, asked), html);
}

const asksIn = (card) => card.steps.filter(({ step }) => step === "ask");

/** The GM's questions took their default, which a click changes. */
function offerRulings(card) {
  const narrator = narratorOf(card);
  asksIn(card).forEach((ask, at) => {
    const { gm, option } = GAME.questions[ask.question];
    if (!gm || ask.forced) return;
    const taken = row(say("mod.taken", { answer: narrator.word(option, ask.answer) }));
    tellGm(heading(escaped(narrator.question(ask))) + taken + optionButtons(card, ask, `change ${card.id} ${at}`));
  });
}

/** `more` is what else the card starts with. */
function begin(sender, page, move, more = {}) {
  request(SESSION.open(sender, { move, scene: page, fight: page, ...more }));
}

/** Give what was typed or clicked as the answer at a step. The rules have the last word on it. */
function giveAnswer(sender, card, at, typed, inputs) {
  need(!SESSION.isFrozen(card), "mod.error.frozen");
  const { option } = GAME.questions[(card.steps[at] ?? card.need).question];
  const given = isToken(option) && card.fighters.includes(typed) ? typed : parse(option, typed, text("mod.answer"));
  const answer = kindOf(option).mapFighters(given, (id) => card.fighters.indexOf(id));
  request(SESSION.answer(sender, copyOf(card), { at, answer, note: inputs.get("note") }));
}

function answer(sender, [ticket, typed], inputs) {
  need(Object.keys(saved.cards).includes(ticket), "mod.error.used");
  giveAnswer(sender, saved.cards[ticket], saved.cards[ticket].steps.length, typed, inputs);
}

/** Play the last move again on the same dice, with another of the GM's answers. */
function change(sender, [ticket, number, typed], inputs) {
  const card = saved.last?.id === ticket && saved.last;
  const asked = card && asksIn(card).find((ask, at) => String(at) === number);
  need(asked, "mod.error.too_late");
  giveAnswer(sender, card, card.steps.indexOf(asked), typed, inputs);
}

function undo(sender) {
  const card = saved.last;
  need(card, SESSION.waiting().length > 0 ? "mod.error.open" : "mod.error.too_late");
  request(SESSION.undo(sender, copyOf(card)));
  post(row(say("mod.undone")));
  carryOn(card.scene);
}

/** Ask every open question again: whispers with buttons are not kept in the chat's archive. */
function remind(sender) {
  perform(SESSION.remind(sender, () => true));
}

/** Frozen cards go too. */
function cancel(sender) {
  for (const card of SESSION.waiting()) request(SESSION.undo(sender, card));
  saved.cards = {};
  post(row(say("mod.cancelled")));
}
