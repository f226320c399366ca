// A map's usual keys are flat attributes. Any other key has a row. A row with no key yet, or whose key is already
// there, is the player's to deal with: it is neither read nor written.

// "0" means that a usual key is absent, unless the map's default has it. These two say which is meant.
const [PRESENT, ABSENT] = ["00", "-0"];

const isOtherKey = (section, key, at, keys) => key && !isOwn(section.usual, key) && keys.indexOf(key) === at;

SHAPES.map = {
  read(section, entries, fighter, attributes) {
    const [usual, keys] = [Object.entries(valueAt(fighter, section.path)), entries.map(({ key }) => key)];
    const isThere = (key, text) => text === PRESENT || (isOwn(section.default, key) && text !== ABSENT);
    return Object.fromEntries([
      ...Object.entries(isUnversioned(attributes) ? section.default : {}),
      ...usual.filter(([key, number]) => number !== 0 || isThere(key, attributes[section.usual[key]])),
      ...entries.filter(({ key }, at) => isOtherKey(section, key, at, keys)).map(({ key, value }) => [key, value]),
    ]);
  },
  flat(section, map) {
    const isUnusual = ([key]) => valueAt(map, [key]) === 0 && isOwn(map, key) !== isOwn(section.default, key);
    const unusual = Object.entries(section.usual).filter(isUnusual);
    return Object.fromEntries(unusual.map(([key, name]) => [name, isOwn(map, key) ? PRESENT : ABSENT]));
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
