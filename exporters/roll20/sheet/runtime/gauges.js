// A gauge's attribute holds what is left, so that a token's bar can show it and change it.

KEEPERS.push((fighter) => {
  const me = loneFighter(fighter);
  const levels = mapEntries(SHEET.gauges, (id) => gaugeLevel(GAME.gauges[id], me));
  if (SHEET.health) levels[SHEET.health] = healthLevel(me);
  const kept = Object.entries(levels).flatMap(([name, { value, max }]) => [[name, value], [`${name}_max`, max]]);
  return Object.fromEntries(kept);
});

EDITS.push((fighter, attributes, edited) => {
  const left = parseInt(attributes[edited], 10);
  if (!Object.keys(SHEET.gauges).includes(edited) || Number.isNaN(left)) return {};
  const gauge = GAME.gauges[SHEET.gauges[edited]];
  return { fighter: { ...fighter, [gauge.spent]: spentToLeave(gauge, loneFighter(fighter), left) } };
});
