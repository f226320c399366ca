// Actors, as the rules see them.

const STORED_ROLES = ["trait", "state", "record", "track"];

const text = (key) => game.i18n.localize(`GAME.${key}`);
const template = (name) => `systems/${SYSTEM}/templates/${name}.hbs`;
const render = (name, context) => foundry.applications.handlebars.renderTemplate(template(name), context);

/** The name and the actor's type give the rest. */
function storedFields() {
  const isStored = ([name, field]) => STORED_ROLES.includes(field.role) && !["name", "player"].includes(name);
  return Object.fromEntries(Object.entries(GAME.records.fighter).filter(isStored));
}

function dataField(kind) {
  const { ArrayField, BooleanField, NumberField, SchemaField, StringField } = foundry.data.fields;
  const initial = kind.default;
  switch (kind.tag) {
    case "int":
      return new NumberField({ required: true, nullable: false, integer: true, initial, min: kind.least, max: kind.most });
    case "bool":
      return new BooleanField({ initial });
    case "record":
      return new SchemaField(mapEntries(GAME.records[kind.id], dataField));
    case "list":
      return new ArrayField(dataField(kind.item));
    default:
      return new StringField({ required: true, initial });
  }
}

class FighterData extends foundry.abstract.TypeDataModel {
  static defineSchema() {
    return mapEntries(storedFields(), dataField);
  }
}

function plainFighter(actor) {
  const stored = mapEntries(storedFields(), (_, name) => actor.system[name]);
  return { ...stored, name: actor.name, player: actor.type === "character" };
}

function worldOf(actors, round) {
  const fighters = actors.map((actor) => ({ ...plainFighter(actor), side: actor.type === "character" ? 0 : 1 }));
  return { round, scene: {}, sides: [{}, {}], fighters };
}

async function applyWorld(actors, before, after) {
  for (const [index, actor] of actors.entries()) {
    const [was, now] = [before.fighters[index], after.fighters[index]];
    const changed = Object.keys(storedFields()).filter((name) => JSON.stringify(was[name]) !== JSON.stringify(now[name]));
    if (changed.length > 0) await actor.update({ system: Object.fromEntries(changed.map((name) => [name, now[name]])) });
  }
}
