// The states that describe the item in hand. A row that is put away keeps its own, in one attribute for all rows.

for (const [field, states] of Object.entries(SHEET.putAway.states)) {
  const section = Characters.layout.sections.find(({ path }) => path[0] === field);
  // It runs before the edit that switches the other rows off.
  EDITS.push((fighter, attributes, edited) => {
    const switchOf = (row) => `${row}_${Characters.layout.inUse}`;
    const rows = Characters.rowsOf(section, attributes);
    const equipped = rows.filter((row) => Number(attributes[switchOf(row)]));
    const switched = rows.find((row) => switchOf(row) === edited);
    const isRemoved = edited.startsWith(`${section.name}_`) && !rows.some((row) => edited.startsWith(row));
    if (!switched && !(isRemoved && equipped.length === 0)) return {};
    const isDrawn = equipped.includes(switched);
    const previous = isDrawn ? equipped.find((row) => row !== switched) : switched;
    const kept = JSON.parse(attributes[SHEET.putAway.name] || "{}");
    if (previous) kept[previous] = states.map((name) => fighter[name]);
    const own = (name, at) => [name, (isDrawn ? kept[switched]?.[at] : null) ?? GAME.records.fighter[name].default];
    return {
      fighter: { ...fighter, ...Object.fromEntries(states.map(own)) },
      set: { [SHEET.putAway.name]: JSON.stringify(kept) },
    };
  });
}
