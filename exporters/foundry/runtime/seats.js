// From documents to the world that the rules run on, and back.

/** What a Combatant's flags keep for the turn loop. */
const COMBATANT_FIELDS = ["present", "yielded", "lot"];
const SCENE = { tag: "record", id: "scene" };

const uuidsOf = (placed) => [...(placed ?? [])].flatMap(({ actor }) => (isFighter(actor) ? actor.uuid : []));

/** Who is at the table for a move: the fight's combatants or else the scene's tokens, and the actors named. */
function gather(sceneId, combatId, named) {
  const fights = game.combats.filter((combat) => combat.started);
  const holds = (combat) => combat.combatants.some(({ actor }) => actor?.uuid === named[0]);
  const combat = fights.find(holds) ?? game.combats.get(combatId);
  const scene = game.scenes.get(sceneId);
  const placed = uuidsOf(combat?.combatants ?? scene?.tokens);
  return { scene: scene?.id, combat: combat?.id, actors: [...new Set([...placed, ...named])] };
}

/** The documents behind what `gather` gave. Lists are by fighter, with holes for what is gone or never was. */
function seatsOf(place) {
  const { scene: sceneId, combat: combatId, actors: uuids } = place;
  const combat = game.combats.get(combatId);
  const byActor = (documents) => {
    const found = new Map([...(documents ?? [])].reverse().map((each) => [each.actor?.uuid, each]));
    return uuids.map((uuid) => found.get(uuid));
  };
  const combatants = byActor(combat?.combatants);
  // A fight need not be tied to a scene, so a combatant gives its own token.
  const tokens = byActor(game.scenes.get(sceneId)?.tokens).map((token, index) => combatants[index]?.token ?? token);
  return { combat, uuids, actors: uuids.map((uuid) => actorAt(uuid)), tokens, combatants };
}

const storedScene = () => game.settings.get(SYSTEM, "scene");

function worldOf({ combat, uuids, actors, tokens, combatants }) {
  const { FRIENDLY, HOSTILE, NEUTRAL, SECRET } = CONST.TOKEN_DISPOSITIONS;
  const sides = [FRIENDLY, HOSTILE, NEUTRAL, SECRET];
  const fighters = actors.map((actor, index) => {
    const combatant = combatants[index];
    const takesPart = Boolean(combatant) && !combatant.isDefeated;
    const kept = takesPart ? COMBATANT_FIELDS.map((name) => [name, combatant.getFlag(SYSTEM, name)]) : [];
    const seat = { ...Object.fromEntries(kept), arrives: takesPart ? 0 : FIGHTER.arrives.most };
    if (!actor) return seat;
    return {
      ...plainFighter(actor, uuids),
      ...seat,
      side: sides.indexOf((tokens[index] ?? actor.prototypeToken).disposition),
    };
  });
  const table = {};
  const scene = fromStored(SCENE, storedScene(), uuids);
  layTable(table, { round: combat?.round ?? 0, scene, sides: sides.map(() => ({})), fighters });
  return worldOn(table);
}

function tableOf(seats) {
  const table = {};
  layTable(table, worldOf(seats));
  return table;
}

/** What changed, as an update. A number moves by as much as the rules moved it, so that no effect gets stored. */
function patchOf(source, was, now, uuids) {
  const changed = LAYOUT.stored.filter((name) => !isSame(was[name], now[name]));
  return mapEntries(fieldsNamed(FIGHTER, changed), (field, name) =>
    field.tag === "int" ? source[name] + now[name] - was[name] : toStored(field, now[name], uuids),
  );
}

async function applyWorld({ combat, uuids, actors, combatants }, before, after) {
  for (const [index, actor] of actors.entries()) {
    const [was, now] = [before.fighters[index], after.fighters[index]];
    if (actor && !isSame(was, now)) await actor.update({ system: patchOf(actor.toObject().system, was, now, uuids) });
  }
  if (!isSame(before.scene, after.scene)) await game.settings.set(SYSTEM, "scene", toStored(SCENE, after.scene, uuids));
  const seatOf = (index) => ({ [SYSTEM]: fieldsNamed(after.fighters[index], COMBATANT_FIELDS) });
  const seated = combatants.flatMap((each, index) =>
    each && !each.isDefeated ? [{ _id: each.id, flags: seatOf(index) }] : [],
  );
  await combat?.updateEmbeddedDocuments("Combatant", seated);
  await combat?.update({ round: after.round });
}

/** The part of a world that holds a change: a fighter by index, the scene, or the world itself for its round. */
const holderIn = (world, at) => (at === null ? world : (world.fighters[at] ?? world.scene));

function changesBetween(before, after) {
  /** @type {[number | string | null, string[]][]} */
  const places = [
    [null, ["round"]],
    ["scene", Object.keys(before.scene)],
  ];
  for (const index of before.fighters.keys()) places.push([index, Object.keys(FIGHTER)]);
  return places
    .flatMap(([at, names]) =>
      names.map((name) => ({ at, name, was: holderIn(before, at)[name], now: holderIn(after, at)[name] })),
    )
    .filter(({ was, now }) => !isSame(was, now));
}

/** The world with those changes taken back, or null if one of the values has changed again. */
function rewound(seats, changes) {
  const world = worldOf(seats);
  for (const { at, name, was, now } of changes) {
    if (seats.actors[at] === null) continue;
    if (!isSame(holderIn(world, at)[name], now)) return null;
    holderIn(world, at)[name] = was;
  }
  return world;
}
