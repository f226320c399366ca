// The item in hand is in flat attributes. The equipped row mirrors them, and the other rows are only carried.

SHAPES.item = {
  read: (section, entries, fighter) => valueAt(fighter, section.path),
  write(section, item, attributes) {
    const rows = rowsOf(section, attributes).filter((row) => Number(attributes[`${row}_${LAYOUT.inUse}`]));
    const isDefault = section.columns.every((cell) => valueAt(item, cell.path) === valueAt(section.default, cell.path));
    return { entries: isDefault && rows.length === 0 ? [] : [item], rows: rows.slice(0, 1) };
  },
};
