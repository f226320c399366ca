// The fighters whom a status names, on the sheet and in the tracker.

/** By UUID, then by status, its label with the names that the user may read. Only for statuses that name someone. */
function namingLabels(place, uuids = []) {
  if (Object.keys(GAME.named).length === 0) return {};
  const seats = seatsOf({ ...place, fighters: union(uuids, seated(place)) });
  const { fighters } = tableOf(worldOf(seats));
  const isHidden = ({ index }) => seats.tokens[index]?.hidden || seats.combatants[index]?.hidden;
  const known = fighters.filter((each) => game.user.isGM || !isHidden(each));
  const labelsOf = (me) =>
    Object.entries(GAME.named).flatMap(([id, isNamed]) => {
      const value = known.filter((other) => isNamed(me, other)).map(({ name }) => name).join(", ");
      return value && STATUSES[id](me) ? [[id, fill("ui.pair", { label: text(`label.${id}`), value })]] : [];
    });
  return Object.fromEntries(fighters.map((me) => [seats.uuids[me.index], Object.fromEntries(labelsOf(me))]));
}

const namingLabelsOf = ({ uuid }) => namingLabels(fightOrSceneOf(uuid), [uuid])[uuid] ?? {};

function showTies({ viewed }, html) {
  const labels = viewed ? namingLabels({ fight: viewed.id }) : {};
  for (const row of html.querySelectorAll("[data-combatant-id]")) {
    const words = Object.values(labels[viewed?.combatants.get(row.dataset.combatantId)?.actor?.uuid] ?? {});
    // The style sheet writes it under the name.
    if (words.length > 0) (row.querySelector(".token-name") ?? row).setAttribute("data-rules-ties", words.join(" · "));
  }
}

Hooks.on("renderCombatTracker", showTies);
