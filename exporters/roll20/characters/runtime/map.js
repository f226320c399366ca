// A map's usual keys are flat attributes, where 0 means absent. Any other key has a row.

SHAPES.map = {
  read(section, entries, fighter, isUnversioned) {
    const usual = Object.entries(valueAt(fighter, section.path));
    return Object.fromEntries([
      ...Object.entries(isUnversioned ? section.default : {}),
      ...usual.filter(([key, number]) => number !== 0 || isOwn(section.default, key)),
      ...entries.filter(({ key }) => key).map(({ key, value }) => [key, value]),
    ]);
  },
  write(section, map, attributes) {
    // A row that is still being typed, or that repeats a usual key, is the player's to deal with.
    const isOther = (key) => key && !section.usual.includes(key);
    return {
      entries: Object.keys(map).filter(isOther).map((key) => ({ key, value: map[key] })),
      rows: rowsOf(section, attributes).filter((row) => isOther(attributes[`${row}_key`])),
    };
  },
};
