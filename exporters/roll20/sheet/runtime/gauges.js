// A gauge's attribute holds what is left, so that a token's bar can show it and change it.

function gaugeOf(id, fighter) {
  const { spent, size } = GAME.gauges[id];
  const most = size(loneFighter(fighter));
  return { left: Math.max(0, most - fighter[spent]), most };
}

KEEPERS.push((fighter) => {
  const kept = {};
  for (const [name, id] of Object.entries(SHEET.gauges)) {
    const { left, most } = gaugeOf(id, fighter);
    for (const bar of GAME.gauges[id].health && SHEET.health ? [name, SHEET.health] : [name]) {
      kept[bar] = (kept[bar] ?? 0) + left;
      kept[`${bar}_max`] = (kept[`${bar}_max`] ?? 0) + most;
    }
  }
  return kept;
});

EDITS.push((fighter, attributes, edited) => {
  const [id, left] = [SHEET.gauges[edited], parseInt(attributes[edited], 10)];
  if (!id || Number.isNaN(left)) return {};
  const { spent } = GAME.gauges[id];
  const { least, most } = GAME.records.fighter[spent];
  const used = gaugeOf(id, fighter).most - Math.max(0, left);
  return { fighter: { ...fighter, [spent]: Math.min(Math.max(used, least), most) } };
});
