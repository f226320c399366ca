// The character's attributes, read and kept up to date. Roll20 forgets whose sheet it is across a promise of our own,
// so everything here goes by callbacks.

// Other files add to these. An edit, `(fighter, attributes, edited) => ({ fighter, set })`, follows up a change to the
// attribute `edited`. A keeper, `(fighter, attributes) => ({ name: value })`, gives attributes to keep up to date.
const EDITS = [];
const KEEPERS = [];

const namesOf = (cells) => cells.map((cell) => cell.name);
const WATCHED = [...namesOf([...Characters.layout.cells, ...SHEET.tracked]), ...Object.keys(SHEET.gauges)];
const FLAT = [
  ...WATCHED,
  ...SHEET.kept,
  ...namesOf([...SHEET.scene, ...Object.values(SHEET.offers).flatMap((offer) => offer.inputs)]),
];

function withAttributes(then, names = FLAT, [section, ...others] = Object.keys(SHEET.columns)) {
  if (!section) return getAttrs(names, (values) => then({ ...values, character_id: getActiveCharacterId() }));
  getSectionIDs(section, (ids) => {
    const cells = ids.flatMap((id) => SHEET.columns[section].map((column) => `${section}_${id}_${column}`));
    withAttributes(then, [...names, `_reporder_${section}`, ...cells], others);
  });
}

function fighterOf(attributes) {
  return { ...Characters.read(attributes), ...Characters.readCells(SHEET.tracked, attributes) };
}

/** Silently, since every consequence is worked out here. */
function save(fighter, attributes, further) {
  const { set, remove } = Characters.write(fighter, attributes, generateRowID);
  const kept = Object.assign({}, ...KEEPERS.map((keep) => keep(fighter, attributes)));
  setAttrs({ ...set, ...Characters.writeCells(SHEET.tracked, fighter), ...kept, ...further }, { silent: true });
  remove.forEach((row) => removeRepeatingRow(row));
}

const translated = (key) => getTranslationByKey(key) || key;

KEEPERS.push((fighter) => {
  const me = loneFighter(fighter);
  return {
    ...Object.fromEntries(Object.entries(SHEET.statuses).map(([id, name]) => [name, Number(STATUSES[id](me))])),
    ...Object.fromEntries(Object.entries(SHEET.conditions).map(([key, name]) => [name, Number(isShown(key, me))])),
    ...mapEntries(SHEET.derived, (id) => {
      const { run, gives } = GAME.derived[id];
      return new Narrator(translated, []).word(gives, encode(gives, run(me)));
    }),
  };
});

/** The changes whose attributes are still being read. */
const unsettled = new Set();

/** A quick typist's changes overlap. Each follows up the others too, or it would write over them what it had read. */
function refresh({ sourceAttribute: edited = "", newValue }) {
  const change = { character: getActiveCharacterId(), edited, newValue };
  const earlier = [...unsettled.add(change)];
  withAttributes((attributes) => {
    const changes = [...new Set([...earlier, ...unsettled])].filter((each) => each.character === change.character);
    unsettled.delete(change);
    let [fighter, set] = [fighterOf(attributes), {}];
    for (const each of changes) {
      const typed = each.newValue !== undefined && each.edited in attributes ? { [each.edited]: each.newValue } : {};
      for (const edit of EDITS) {
        const followed = edit(fighter, { ...attributes, ...set, ...typed }, each.edited);
        [fighter, set] = [followed.fighter ?? fighter, { ...set, ...followed.set }];
      }
    }
    save(fighter, { ...attributes, ...set }, set);
  });
}

on("sheet:opened", refresh);
for (const name of [...WATCHED, ...SHEET.alsoWatched]) on(`change:${name}`, refresh);
for (const section of Object.keys(SHEET.columns)) on(`change:${section} remove:${section}`, refresh);
