// A character's attributes, by lower-case name, as a plain fighter, and back. `character_name` is its name.

const isUnversioned = (attributes) => !Number(attributes[LAYOUT.versionName]);
const isOlderThan = (version, attributes) => isUnversioned(attributes) || Number(attributes[LAYOUT.versionName]) < version;

/** The stored fields of a character of any version. */
function read(attributes) {
  let fighter = readCells(LAYOUT.cells, attributes);
  for (const section of LAYOUT.sections) {
    const entries = rowsOf(section, attributes).map((row) => readRow(section, attributes, row));
    fighter = put(fighter, section.path, SHAPES[section.shape].read(section, entries, fighter, attributes));
  }
  if (!isUnversioned(attributes)) return fighter;
  return ADOPTIONS.reduce((adopted, adopt) => adopt(adopted, attributes), fighter);
}

/**
 * What makes a character with these attributes into that fighter: attributes to `set`, and rows to `remove`, as
 * `repeating_<section>_<id>`. What already reads right is left as it was typed. An older character gets every
 * attribute, so that a later change to a default leaves it whole.
 */
function write(fighter, attributes, newRowId) {
  const flat = (plain) => LAYOUT.sections.map((each) => SHAPES[each.shape].flat?.(each, valueAt(plain, each.path)));
  const derived = DERIVATIONS.map((derive) => derive(fighter));
  const wanted = Object.assign(writeCells(LAYOUT.cells, fighter), ...flat(fighter), ...derived);
  const cells = writeCells(LAYOUT.cells, readCells(LAYOUT.cells, attributes));
  const now = Object.assign({}, attributes, cells, ...flat(read(attributes)));
  const set = Object.fromEntries(Object.entries(wanted).filter(([name, text]) => now[name] !== text));
  const remove = [];
  for (const section of LAYOUT.sections) {
    const { entries, rows } = SHAPES[section.shape].write(section, valueAt(fighter, section.path), attributes);
    entries.forEach((entry, at) => {
      const row = rows[at] ?? `${section.name}_${newRowId()}`;
      const texts = writeCells(section.columns, entry, `${row}_`);
      if (rows[at] && isSame(texts, writeCells(section.columns, readRow(section, attributes, row), `${row}_`))) return;
      Object.assign(set, { [`${row}_${LAYOUT.inUse}`]: "1" }, texts);
    });
    remove.push(...rows.slice(entries.length));
  }
  if (!isOlderThan(LAYOUT.version, attributes)) return { set, remove };
  const typed = LAYOUT.cells.map(({ name }) => [name, attributes[name] ?? wanted[name]]);
  return { set: { [LAYOUT.versionName]: String(LAYOUT.version), ...Object.fromEntries(typed), ...set }, remove };
}

return { layout: LAYOUT, read, write, valueAt, put, readCells, writeCells, rowsOf, readRow };
