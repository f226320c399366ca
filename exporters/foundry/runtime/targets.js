// Whom a dialog aims at: the tokens that its user has targeted, and those that it offers.

/** The UUIDs of the fighters whom the user has targeted, in that order. Linked tokens may share one. */
const targetedFighters = () => union([...game.user.targets].flatMap(({ actor }) => (actor && isFighter(actor) ? actor.uuid : [])));

/**
 * Those whom the user can see on the map, as `[uuid, name]`. With nobody else on it, the actors of the sidebar.
 * `chosen` are offered in any case.
 */
function targetsFor(me, ...chosen) {
  const others = (actors) => actors.filter((actor) => isFighter(actor) && actor.uuid !== me?.uuid);
  const placed = others((canvas.tokens?.placeables ?? []).filter(({ visible }) => visible).map(({ actor }) => actor));
  const actors = placed.length > 0 ? placed : others(game.actors.filter(({ visible }) => visible));
  /** @type {(actor: any) => [string, string]} */
  const entry = (actor) => [actor.uuid, shownName(actor, actor.getActiveTokens()[0]?.document)];
  return [...new Map([...actors, ...chosen.map(actorAt).filter(Boolean)].map(entry))];
}

/** A box for each fighter who could be among an action's targets. The one who acts is last. */
function targetBoxes(me, input, chosen) {
  const box = ([uuid, label]) => ({ uuid, label, isTicked: chosen.includes(uuid) });
  return { name: input.name, label: text(`input.${input.name}`), boxes: targetsFor(me, ...chosen, me?.uuid).map(box) };
}

Hooks.on("targetToken", (user, { actor }, isTargeted) => {
  if (user.isSelf && isFighter(actor)) for (const dialog of openDialogs()) dialog.aimAt(actor, isTargeted);
});
