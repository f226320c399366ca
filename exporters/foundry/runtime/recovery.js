// A move takes several writes, and the referee's browser may close between two of them. So what a move is about to
// change is first noted in a setting, until its card is saved. Whoever then finds the note puts the world back.

const UNSAVED = "unsaved";

/** `{ mark, stores }`, or null. The card that is saved next bears the same `mark`. */
const unsavedNote = () => JSON.parse(String(game.settings.get(SYSTEM, UNSAVED)) || "null");
const keepNote = (note) => game.settings.set(SYSTEM, UNSAVED, note ? JSON.stringify(note) : "");

function addToNote({ scene, fight, fighters }, changes, moved, items = []) {
  const { mark = foundry.utils.randomID(), stores = [] } = unsavedNote() ?? {};
  return keepNote({ mark, stores: [{ scene, fight, fighters, changes, moved, items }, ...stores] });
}

async function storeWithNote(card, before, after) {
  // Only a card that is being taken back has changes already.
  if (card.changes.length > 0) restoreOrigins(after, card.items);
  const changes = changesBetween(before, after);
  const items = itemsToRestore(changes);
  card.items = items.length > 0 ? items : undefined;
  // A drag goes with the new card that pays for it.
  if (changes.length > 0) await addToNote(card, changes, card.id ? [] : card.dragged, items);
  await applyWorld(seatsOf(card), before, after);
}

function mapWithNote(card) {
  const map = mapOf(card);
  const noting = (token, index) => async (now) => {
    await addToNote(card, [], [{ id: card.fighters[index], was: token.at, now }]);
    await token.put(now);
  };
  return { ...map, tokens: map.tokens.map((token, index) => token && { ...token, put: noting(token, index) }) };
}

async function saveWithNote(card, cause) {
  const note = unsavedNote();
  await saveCard(note ? { ...card, mark: note.mark } : card, cause);
  if (note) await keepNote(null);
}

/** For `patience` milliseconds, another screen may still be writing. A value that has changed since is left alone. */
async function takeBackUnsaved(patience) {
  const { mark, stores } = unsavedNote() ?? {};
  if (!mark) return;
  if (patience > 0) await new Promise((resolve) => setTimeout(resolve, patience));
  if (unsavedNote()?.mark !== mark || !isReferee()) return;
  if (!game.messages.some((message) => storedCard(message)?.mark === mark)) {
    for (const store of stores) {
      const seats = seatsOf(store);
      const world = worldOf(seats);
      const written = store.changes.filter(({ at, name, now }) => isSame(holderIn(world, at)[name], now));
      await applyWorld(seats, world, restoreOrigins(setBack(worldOf(seats), written), store.items));
      await perform(putBack({ map: mapOf }, store, store.moved));
    }
    warn("ui.interrupted");
  }
  await keepNote(null);
}

/** Foundry refuses a write if, say, its token has just been deleted. */
async function takeBackFailed(error) {
  await takeBackUnsaved(0);
  throw error;
}

/** Finish what the last referee left between two cards: moving one down the chat, or opening a fight. */
function* goOnAfterReferee() {
  if (!isReferee()) return null;
  const waiting = SESSION.waiting();
  for (const [at, card] of waiting.entries()) {
    if (waiting.slice(at + 1).some((later) => keyOf(later) === keyOf(card))) yield game.messages.get(card.id)?.delete();
  }
  for (const { id: fight, started, combatants } of game.combats) {
    const hasOpened = !started && combatants.some((each) => each.getFlag(SYSTEM, "present"));
    if (hasOpened && !waiting.some((card) => card.fight === fight)) {
      yield* SESSION.open(game.user, { move: { loop: "begin_round" }, fight, round: 0 });
    }
  }
  admitThoseHeldUp();
  return null;
}

function resumeRefereeing() {
  if (isReferee()) run(goOnAfterReferee).catch((error) => console.error(error));
}

Hooks.once("init", () => game.settings.register(SYSTEM, UNSAVED, { scope: "world", config: false, type: String, default: "" }));
Hooks.on("userConnected", (user, isConnected) => user.isGM && !isConnected && resumeRefereeing());
