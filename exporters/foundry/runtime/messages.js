// The chat message around a card: whose it is, who reads it, and its dice.

/** How long results wait for 3D dice, which never land while the GM's tab is in the background. */
const TUMBLING_TIMEOUT = 6000;

/** The indexes of a card's hidden fighters. One who is revealed later stays hidden on it. */
function hiddenOn(card) {
  const { tokens, combatants } = seatsOf(card);
  const now = tokens.flatMap((token, index) => (token?.hidden || combatants[index]?.hidden ? [index] : []));
  return union(card.hidden ?? [], now);
}

/** A card as a user may see it. `reader` is null for the text that is stored, which anyone may read. */
function seenBy(card, reader) {
  const hidden = card.hidden.filter((index) => !reader || !SESSION.controls(reader, card.fighters[index]));
  return { ...withoutSecrets(card, hidden, text("ui.someone")), hidden };
}

/** The ids of those who may read a card; none if everyone may. `secret` are fighters who are the only ones in it. */
function readersOf(card, secret) {
  const { whisper = [] } = card.audience ?? {};
  const knows = (user) => secret.some((index) => SESSION.controls(user, card.fighters[index]));
  const chosen = whisper.length > 0 ? game.users.filter(({ id }) => whisper.includes(id)) : game.users.contents;
  const readers = secret.length > 0 ? chosen.filter(knows).map(({ id }) => id) : whisper;
  return secret.length + whisper.length > 0 ? union(readers, [game.user.id]) : [];
}

/** A hidden fighter has no actor or token to click on. With no fighter, the game speaks. */
function speakerFor(card, index, hidden) {
  const { actors, tokens } = seatsOf(card);
  const [actor, token] = hidden.includes(index) ? [] : [actors[index], tokens[index]];
  const alias = hidden.includes(index) ? text("ui.someone") : actor ? shownName(actor, token) : game.system.title;
  return { scene: token?.parent.id ?? null, token: token?.id ?? null, actor: actor?.id ?? null, alias };
}

/** The data of a card's message, but for its content and its rolls. */
function envelopeOf(card) {
  const isSecret = isSecretCard(card, card.hidden);
  const { blind } = card.audience;
  return {
    // An author may read a blind message that has no rolls.
    author: (!blind && game.users.get(card.author)?.id) || game.user.id,
    speaker: speakerFor(card, card.move.inputs?.me ?? card.move.who, isSecret ? [] : card.hidden),
    whisper: readersOf(card, isSecret ? fightersIn(card.move) : []),
    blind,
  };
}

/** The pictures of who acts and of their target, on a card that `seenBy` gave. */
function portraitsOn(card) {
  const { actors, tokens } = seatsOf(card);
  const portrait = (index) =>
    actors[index] && !card.hidden.includes(index) ? shownPicture(actors[index], tokens[index]) : null;
  return { me: portrait(card.move.inputs?.me ?? card.move.who), foe: portrait(card.move.inputs?.foe) };
}

/** Keep a roll for the card's message, and have Dice So Nice throw it in the colours of `roller`. */
async function showRoll(card, who, roll, roller) {
  const hidden = hiddenOn(card);
  const isSecret = isSecretStep(card, hidden, { who }) || isSecretCard(card, hidden);
  // Foundry shows everyone that a message has rolls, even if they may not read it.
  if (!isSecret) card.thrown = [...(card.thrown ?? []), roll.toJSON()];
  const readers = readersOf(card, isSecret ? [who] : []);
  const [viewers, speaker] = [readers.length > 0 ? readers : null, speakerFor(card, who, hidden)];
  const landed = diceSoNice()?.showForRoll(roll, roller, true, viewers, false, null, speaker);
  // The dice that set the turn order all fall together.
  if (landed && !card.move.loop) await Promise.race([landed, new Promise((done) => setTimeout(done, TUMBLING_TIMEOUT))]);
}

const diceSoNice = () => /** @type {any} */ (game).dice3d;

/** Dice So Nice would throw a card's dice again, all in its author's colours. */
function throwOnce(id, decision) {
  const { card, alone } = /** @type {any} */ (game.messages.get(id))?.flags[SYSTEM] ?? {};
  if (card || alone) decision.willTrigger3DRoll = false;
}

/** Foundry lets an author change or delete a message. A card that waits would be lost, and its dice rolled again. */
const mayChangeMessage = (message) => game.user.isGM || !storedCard(message);

function mayDeleteMessage(message) {
  if (!mayChangeMessage(message)) warn("ui.card_kept");
  return mayChangeMessage(message);
}
