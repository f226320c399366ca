// A list has a row for each entry.

SHAPES.list = {
  read: (section, entries, fighter, attributes) =>
    isOlderThan(section.since, attributes) && entries.length === 0 ? section.default : entries,
  write: (section, entries, attributes) => ({ entries, rows: rowsOf(section, attributes) }),
};
