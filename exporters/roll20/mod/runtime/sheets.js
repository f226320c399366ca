// Characters, read and written through `Characters`, as the custom sheet does.

const BLANK_CHARACTER = Characters.read({});
const ON_SHEET = Object.keys(BLANK_CHARACTER);
const OWN_ATTRIBUTES = Characters.layout.cells
  .filter(({ path }) => path.length === 1 && !["name", "player"].includes(path[0]))
  .map(({ name }) => name);

function attributesOf(character) {
  const found = findObjs({ _type: "attribute", _characterid: character.id });
  return new Map(found.map((attribute) => [attribute.get("name").toLowerCase(), attribute]));
}

/** Not so a door, a shop or a character of another game, whose tokens are left alone. */
function isOfThisGame(character) {
  const attributes = attributesOf(character);
  return OWN_ATTRIBUTES.length === 0 || OWN_ATTRIBUTES.some((name) => attributes.has(name));
}

/** One that does not say whether it is a player's is so if a player controls it. A sheet's `x_max` is x's maximum. */
function textsOf(character) {
  const attributes = [...attributesOf(character)];
  const maxima = attributes.map(([name, each]) => [`${name}_max`, String(each.get("max"))]).filter(([, max]) => max);
  const texts = [...maxima, ...attributes.map(([name, each]) => [name, String(each.get("current"))])];
  const player = character.get("controlledby") === "" ? "0" : "1";
  return { player, ...Object.fromEntries(texts), character_name: character.get("name") };
}

function readCharacter(character) {
  return Characters.read(textsOf(character));
}

/** Twenty characters, in the order of their making, as Roll20's own are. */
function newRowId() {
  return `-${Date.now().toString(36)}${newTicket().padStart(11, "0")}`;
}

function writeCharacter(character, fighter, attributes = attributesOf(character)) {
  const { set, remove } = Characters.write(fighter, attributes.size > 0 ? textsOf(character) : {}, newRowId);
  delete set.character_name;
  // No sheet worker hears that a Mod has removed a row.
  if (remove.length > 0) set[REDRAW_ATTRIBUTE] = newTicket();
  for (const [whole, value] of Object.entries(set)) {
    const name = attributes.has(whole) ? whole : whole.replace(/_max$/, "");
    if (!attributes.has(name)) attributes.set(name, createObj("attribute", { _characterid: character.id, name }));
    attributes.get(name).setWithWorker(name === whole ? { current: value } : { max: value });
  }
  for (const [name, attribute] of attributes) {
    if (remove.some((row) => name.startsWith(`${row}_`))) attribute.remove();
  }
}
