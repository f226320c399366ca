// Whether later cards would have gone the same way, had an earlier one not been played.

/** A card's changes, with its fighters numbered as another card numbers them. Those of fighters it lacks are left out. */
function changesFor(other, card, changes = card.changes) {
  const indexOf = (index) => {
    const found = other.fighters.indexOf(card.fighters[index]);
    return found < 0 ? null : found;
  };
  return changes.flatMap(({ at, name, was }) => {
    const there = typeof at === "number" ? indexOf(at) : at;
    if (there === null) return [];
    return { at: there, name, was: recordKind(at === "scene" ? at : "fighter").fields[name].mapFighters(was, indexOf) };
  });
}

/** Put back what changes replaced, in place, whatever is there now. */
function setBack(world, changes) {
  for (const { at, name, was } of changes) holderIn(world, at)[name] = was;
  return world;
}

function outcomeIn(world, { move, journal }) {
  const { refusal, steps, need, world: after } = replay(world, move, journal, { waitForGm: true });
  return [refusal, storyOf(steps), need?.question, after && changesBetween(world, after)];
}

/** Whether one of the `later` cards, which are in order, rests on these changes of a card. `load` is the host's. */
function isReliedOn(card, changes, later, load) {
  return later.some((other, at) => {
    // A latecomer came in during that round.
    if (other.move.loop && isSamePlace(other, card) && changes.some((each) => each.at === null)) return true;
    const theirs = changesFor(other, card, changes);
    if (theirs.length === 0) return false;
    // A round that begins again would give back a turn that was skipped in it.
    const isTheirs = (change) => theirs.some((each) => each.at === change.at && each.name === change.name);
    if (card.move.loop && other.changes.some(isTheirs)) return true;
    const world = { ...load(other), round: other.round };
    for (const each of later.slice(at).reverse()) setBack(world, changesFor(other, each));
    return !isSame(outcomeIn(world, other), outcomeIn(setBack(world, theirs), other));
  });
}

/** Each `{ id, fight }` of a fighter under way in a fight, one of whose tracked values a card put back to its default. */
function clearedBy(host, { fighters, changes }) {
  const clears = ({ at, name, now }) =>
    typeof at === "number" && TRACKED.includes(name) && isSame(now, GAME.records.fighter[name].default);
  const ids = union(changes.filter(clears).map(({ at }) => fighters[at]));
  return ids.map((id) => ({ id, fight: host.fightOf(id) })).filter(({ fight }) => fight);
}

/** Whether one of those has left that fight since. That cleared the value again, though no change shows it. */
function isClearedSince(host, card, later) {
  const cameBack = later.filter(({ move }) => move?.loop === "add_latecomer").map(ownerOf);
  return (card.cleared ?? []).some(({ id, fight }) => {
    const place = { scene: card.scene, fight };
    const isStillIn = host.hasFight(place) && host.seated(place).includes(id) && !cameBack.includes(id);
    return host.exists(card, id) && !isStillIn;
  });
}
