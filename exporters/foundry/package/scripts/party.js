// Saves the party, as it stands, in a roster that `hybor` reads.

const ROSTER_ROLES = ["trait", "state", "record"];

/** JSON's escapes are TOML's too, but TOML also bars DEL and half a surrogate pair. */
const partyText = (words) => JSON.stringify(words.replace(/\p{Surrogate}/gu, "\ufffd")).replaceAll("\x7f", "\\u007f");

const partyLine = (key, value) => `${/^[\w-]+$/.test(key) ? key : partyText(key)} = ${value}`;

/** TOML has no null, so a roster says None with a dash. */
function partyValue(kind, plain) {
  if (!kind.isMutable || plain === null) return typeof plain === "string" || plain === null ? partyText(plain ?? "-") : String(plain);
  if (Array.isArray(plain)) return `[${plain.map((entry) => partyValue(kind.item, entry)).join(", ")}]`;
  const entries = () => Object.entries(plain).map(([key, value]) => partyLine(key, partyValue(kind.item, value)));
  return `{ ${(kind.item ? entries() : partyLines(kind, plain)).join(", ")} }`;
}

/** A plain trait is always written, since its default may depend on the house rules. So is a switch, whose default in a file is another. */
function partyLines(record, plain, own = record.fields) {
  const isWritten = ([name, { described, isScalar, onlyFighters }]) => {
    if (!ROSTER_ROLES.includes(described.role) || onlyFighters || !(name in own)) return false;
    const isPlainTrait = described.role === "trait" && isScalar && plain[name] !== null;
    const isChanged = canonicalJson(plain[name]) !== canonicalJson(own[name].default ?? described.default);
    return isPlainTrait || described.has_two_defaults || isChanged;
  };
  return record.entries.filter(isWritten).map(([name, kind]) => partyLine(name, partyValue(kind, plain[name])));
}

/** Every player character, then whoever is in the tracker or selected: of these, the ones that this user may see. */
function partyMembers() {
  const others = [...(game.combat?.combatants ?? []), ...selectedTokens()].flatMap(({ actor }) => actor ?? []);
  const every = [...game.actors.filter(isPlayers), ...others];
  const members = new Map(every.map((actor) => [actor.uuid, actor]));
  return [...members.values()].filter((actor) => isFighter(actor) && actor.testUserPermission(game.user, "OBSERVER"));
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
    const names = Object.keys(FIGHTER).filter((name) => name === "kind" || hasField(fighter, name));
    const own = { ...fieldsNamed(FIGHTER, names), ...typeOf(actor).fields };
    return ["[[fighters]]", ...partyLines(recordKind("fighter"), fighter, own)].join("\n");
  });
  const file = `${SYSTEM}-party.toml`;
  const roster = [`format = 1\ngame = ${partyText(GAME.id)}`, ...blocks].join("\n\n");
  foundry.utils.saveDataToFile(`${roster}\n`, "application/toml", file);
  ui.notifications.info(fill("package.party.saved", { file, count: members.length }));
}

Object.assign(API, { saveParty });
GM_TOOLS.push({ id: "save-party", label: "package.party.name", run: saveParty });
