// Saves the party, as it stands, in a roster that `hybor` reads.

const ROSTER_ROLES = ["trait", "state", "record"];

/** JSON's escapes are TOML's too, but TOML also bars DEL and half a surrogate pair. */
const partyText = (words) => JSON.stringify(words.replace(/\p{Surrogate}/gu, "\ufffd")).replaceAll("\x7f", "\\u007f");

const partyLine = (key, value) => `${/^[\w-]+$/.test(key) ? key : partyText(key)} = ${value}`;

function partyValue(kind, plain) {
  switch (kind.tag) {
    case "record":
      return `{ ${partyLines(kind.id, plain).join(", ")} }`;
    case "map":
      return `{ ${Object.entries(plain).map(([key, number]) => partyLine(key, number)).join(", ")} }`;
    case "list":
      return `[${plain.map((entry) => partyValue(kind.item, entry)).join(", ")}]`;
    default:
      return typeof plain === "string" ? partyText(plain) : String(plain);
  }
}

/** A plain trait is always written, since its default may depend on the house rules. */
function partyLines(id, plain) {
  const isWritten = ([name, field]) => {
    const namesAFighter = ["fighter", "set"].includes(field.tag);
    if (!ROSTER_ROLES.includes(field.role) || plain[name] === null || namesAFighter) return false;
    const isPlainTrait = field.role === "trait" && !["record", "list", "map"].includes(field.tag);
    return isPlainTrait || canonicalJson(plain[name]) !== canonicalJson(field.default);
  };
  const fields = Object.entries(GAME.records[id]).filter(isWritten);
  return fields.map(([name, field]) => partyLine(name, partyValue(field, plain[name])));
}

/** Every player character, then whoever is in the tracker or selected: of these, the ones that this user may see. */
function partyMembers() {
  const others = [...(game.combat?.combatants ?? []), ...selectedTokens()].flatMap(({ actor }) => actor ?? []);
  const every = [...game.actors.filter((actor) => actor.type === "character"), ...others];
  const members = new Map(every.map((actor) => [actor.uuid, actor]));
  return [...members.values()].filter((actor) => actor.testUserPermission(game.user, "OBSERVER"));
}

/** A roster refuses two names that differ only by case or spaces. */
function partyNamer() {
  const taken = new Set();
  const bare = (name) => name.toUpperCase().replace(/\s/g, "");
  return (wanted) => {
    let name = wanted;
    for (let number = 2; taken.has(bare(name)); number += 1) name = `${wanted} ${number}`;
    taken.add(bare(name));
    return name;
  };
}

function saveParty() {
  const members = partyMembers();
  if (members.length === 0) {
    warn("package.party.empty");
    return;
  }
  const unique = partyNamer();
  const blocks = members.map((actor) => {
    const fighter = { ...plainFighter(actor), name: unique(nameOf(actor)) };
    return ["[[fighters]]", ...partyLines("fighter", fighter)].join("\n");
  });
  const file = `${SYSTEM}-party.toml`;
  const roster = [`format = 1\ngame = ${partyText(GAME.id)}`, ...blocks].join("\n\n");
  foundry.utils.saveDataToFile(`${roster}\n`, "application/toml", file);
  ui.notifications.info(fill("package.party.saved", { file, count: members.length }));
}

Object.assign(API, { saveParty });
GM_TOOLS.push({ id: "save-party", label: "package.party.name", run: saveParty });
