// What a waiting card holds up. `FOOTPRINTS` has, for each action and each step of the turn loop:
//
//   uses, writes   the fields that it may read or write, and those that it may write. The scene's start with "scene."
//   ofOthers       those that it may use on another fighter than its own
//   reorders       those that it may write, of the fields that give the turn order
//   movesOn        whether it may change who acts next

const FIELDS_OF_A_FIGHTER = Object.keys(GAME.records.fighter);
/** For a move that is not the rules': it may do anything to its own fighter. */
const ANY_MOVE = { uses: FIELDS_OF_A_FIGHTER, writes: FIELDS_OF_A_FIGHTER, ofOthers: [], reorders: [], movesOn: true };

const footprintOf = ({ move }) => FOOTPRINTS.action[move.action] ?? FOOTPRINTS.loop[move.loop] ?? ANY_MOVE;
const overlap = (one, other) => one.some((each) => other.includes(each));

/** The ids of those whom a card names, asks or has roll. A move of the whole table concerns everyone at it. */
function concerned(card) {
  if (ownerOf(card) === null) return card.fighters;
  const met = [...card.steps, card.need].flatMap((step) => step?.who ?? []);
  return union(fightersIn(card.move), met).map((index) => card.fighters[index]);
}

/** One key for each stored value that a card `uses` or `writes`. */
function valuesOf(card, how) {
  const footprint = footprintOf(card);
  const [owner, all] = [ownerOf(card), concerned(card)];
  const holders = (name) => (owner === null || footprint.ofOthers.includes(name) ? all : [owner]);
  return footprint[how].flatMap((name) => (name.startsWith("scene.") ? name : holders(name).map((id) => `${id}.${name}`)));
}

/** Whether a card that waits keeps another from being played. `fightOf` gives a fighter's fight, if one is under way. */
function holdsUp(waiting, card, fightOf) {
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
  const cutsIn = isInItsFight && footprintOf(waiting).movesOn && footprintOf(card).movesOn;
  return cutsIn || overlap(valuesOf(card, "writes"), valuesOf(waiting, "uses"));
}

/** Whether a move of the whole table leaves everyone alike in something that gave the turn order. */
function wipesTheOrder(card, { fighters }) {
  const isAlike = (name) => fighters.every((each) => isSame(each[name], fighters[0][name]));
  return Boolean(card.move.action) && ownerOf(card) === null && footprintOf(card).reorders.some(isAlike);
}
