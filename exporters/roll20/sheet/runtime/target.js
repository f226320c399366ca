// A worker cannot read another character. A hidden roll can: its label comes back with the target's attributes in it.
// Words could break out of a label, so each sheet keeps its own packed as digits.

const pack = (value) => JSON.stringify(value).split("").map((letter) => letter.charCodeAt(0)).join("x");
const unpack = (packed) => (packed ? JSON.parse(String.fromCharCode(...packed.split("x"))) : {});

KEEPERS.push((fighter) => {
  const shared = Object.fromEntries(SHEET.target.shared.map((field) => [field, fighter[field]]));
  return { [SHEET.target.packed]: pack(shared) };
});

/** Has the player pick a token, and goes on with its character as the foe. */
function withTarget(play, then) {
  const names = ["character_id", SHEET.target.packed, ...SHEET.target.numbers];
  const label = names.map((name) => `@{target|${name}}`).join(";");
  startRoll(`!&{template:default} {{foe=[[0[${label}]]]}}`, ({ rollId, results }) => {
    finishRoll(rollId);
    const values = results.foe.expression.match(/\[(.*)\]/)[1].split(";");
    const read = Object.fromEntries(names.map((name, at) => [name, values[at]]));
    const foe = { ...Characters.read(read), ...unpack(read[SHEET.target.packed]), side: 1 };
    if (!foe.name) foe.name = translated("sheet.chat.target");
    withAttributes((attributes) => {
      const isOneself = read.character_id === attributes.character_id;
      then({ ...play, inputs: { ...play.inputs, foe: isOneself ? 0 : 1 }, foe: isOneself ? null : foe }, attributes);
    });
  });
}

/** A sheet cannot write to the foe, so the card says what to write. */
function changesToNote(narrator, before, after) {
  const fields = GAME.records.fighter;
  const changed = SHEET.target.noted.filter((name) => !areEqual(after[name], kindOf(fields[name]).orDefault(before[name])));
  const lines = changed.map((name) => {
    const gauge = Object.keys(GAME.gauges).find((id) => GAME.gauges[id].spent === name);
    const label = translated(gauge ? `label.${gauge}` : `field.fighter.${name}`);
    const level = gauge && gaugeLevel(GAME.gauges[gauge], loneFighter(after));
    const value = level ? level.value : narrator.word(fields[name], after[name]) || "\u2013";
    return narrator.fill("sheet.chat.change", { label, value });
  });
  return lines.length > 0 ? [narrator.fill("sheet.chat.to_note", { who: before.name }), ...lines] : [];
}
