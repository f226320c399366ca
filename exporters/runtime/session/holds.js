// What a waiting card holds up. `FOOTPRINTS` has, for each action and each step of the turn loop:
//
//   writes         the fields that it may write. The scene's start with "scene."
//   ofOthers       those that it may use on another fighter than its own
//   reorders       those that it may write, of the fields that give the turn order
//   movesOn        whether it may change who acts next

/** For a move that is not the rules': it may do anything to its own fighter. */
const ANY_MOVE = { writes: Object.keys(GAME.records.fighter), ofOthers: [], reorders: [], movesOn: true };

const footprintOf = ({ move }) => FOOTPRINTS.action[move.action] ?? FOOTPRINTS.loop[move.loop] ?? ANY_MOVE;
const overlap = (one, other) => one.some((each) => other.includes(each));

/** The ids of those whom a card names, asks or has roll. A move of the whole table concerns everyone at it. */
function concerned(card) {
  if (ownerOf(card) === null) return card.fighters;
  const met = [...card.steps, card.need].flatMap((step) => step?.who ?? []);
  return union(fightersIn(card.move), met).map((index) => card.fighters[index]);
}

/** One key for each stored value that a card may write. */
function mayWrite(card) {
  const { writes, ofOthers } = footprintOf(card);
  const holders = (name) => (ofOthers.includes(name) || ownerOf(card) === null ? concerned(card) : [ownerOf(card)]);
  return writes.flatMap((name) => (name.startsWith("scene.") ? name : holders(name).map((id) => `${id}.${name}`)));
}

/** Have a live table add to `used` the key of each value that the rules read or write. `ids` are its fighters'. */
function watchValues(table, ids, used) {
  for (const [id, holder] of [["scene", table.scene], ...ids.map((each, index) => [each, table.fighters[index]])]) {
    for (const name of Object.keys(holder)) {
      let value = holder[name];
      const note = () => used.add(`${id}.${name}`);
      const set = (given) => {
        note();
        value = given;
      };
      Object.defineProperty(holder, name, { get: () => note() && value, set });
    }
  }
}

/**
 * Whether a card that waits keeps another from being played. It holds its turn, and each value that it `hasUsed` so
 * far, which includes what an answer would spend. `fightOf` gives a fighter's fight, if one is under way.
 */
function holdsUp(waiting, card, fightOf, hasUsed) {
  const [waiter, owner] = [ownerOf(waiting), ownerOf(card)];
  // A round or a scene ends for everyone.
  if (owner === null && (card.move.loop || footprintOf(card).writes.length > 0)) {
    return isSamePlace(waiting, card) || overlap(concerned(waiting), card.fighters);
  }
  // A fighter has one move at a time, or dice that displease could be rolled again.
  if (waiter === owner) return owner !== null || isSamePlace(waiting, card);
  // The turn loop takes in those who join while it waits.
  if (waiting.move.loop && card.move.loop === "add_latecomer") return false;
  const areInOneFight = () => isSamePlace(waiting, card) && fightOf(waiter) && (card.move.loop || fightOf(owner));
  const isInItsFight = waiting.move.loop ? waiting.fighters.includes(owner) : areInOneFight();
  // Any move would run the same hooks again.
  if (isInItsFight && waiting.move.loop && GAME.loop.pass_turn !== undefined) return true;
  const cutsIn = isInItsFight && footprintOf(waiting).movesOn && footprintOf(card).movesOn;
  return cutsIn || mayWrite(card).some(hasUsed);
}

/** Whether a move of the whole table leaves everyone alike in something that gave the turn order. */
function wipesTheOrder(card, { fighters }) {
  const isAlike = (name) => fighters.every((each) => isSame(each[name], fighters[0][name]));
  return Boolean(card.move.action) && ownerOf(card) === null && footprintOf(card).reorders.some(isAlike);
}
