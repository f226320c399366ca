// A map's usual keys are flat attributes, where 0 means absent. Any other key has a row. A row with no key yet, or
// whose key is already there, is the player's to deal with: it is neither read nor written.

const isOtherKey = (section, key, at, keys) => key && !section.usual.includes(key) && keys.indexOf(key) === at;

SHAPES.map = {
  read(section, entries, fighter, isUnversioned) {
    const [usual, keys] = [Object.entries(valueAt(fighter, section.path)), entries.map(({ key }) => key)];
    return Object.fromEntries([
      ...Object.entries(isUnversioned ? section.default : {}),
      ...usual.filter(([key, number]) => number !== 0 || isOwn(section.default, key)),
      ...entries.filter(({ key }, at) => isOtherKey(section, key, at, keys)).map(({ key, value }) => [key, value]),
    ]);
  },
  write(section, map, attributes) {
    const rows = rowsOf(section, attributes);
    const keys = rows.map((row) => attributes[`${row}_key`]);
    const wanted = [...keys.filter((key) => isOwn(map, key)), ...Object.keys(map)];
    const others = wanted.filter((key, at) => isOtherKey(section, key, at, wanted));
    return {
      entries: others.map((key) => ({ key, value: map[key] })),
      rows: rows.filter((row, at) => isOtherKey(section, keys[at], at, keys)),
    };
  },
};
