// Macros and ready characters. Neither overwrites what the GM made.

/** How many characters one message lists, and how many are created before the sandbox gets to breathe. */
const PAGE_SIZE = 50;
const SPELLED_OUT = { "\u0152": "Oe", "\u0153": "oe", "\u00c6": "Ae", "\u00e6": "ae", "\u2019": " " };

function report(sender, key, names) {
  const listed = names.slice(0, PAGE_SIZE).join(", ");
  const all = names.length > PAGE_SIZE ? fill("mod.and_more", { listed, count: names.length - PAGE_SIZE }) : listed;
  if (names.length > 0) tellPlayer(sender.id, row(say(key, { names: all })));
}

/** Plain letters and digits, joined by hyphens. */
function asMacroName(words) {
  const spelled = words.replace(/[\u0152\u0153\u00c6\u00e6\u2019]/g, (mark) => SPELLED_OUT[mark]).normalize("NFKD");
  return (spelled.replace(/[^ -~]/g, "").match(/[A-Za-z0-9]+/g) ?? []).join("-");
}

/** The two menus, and a token action for each action that players take. */
function ownMacros() {
  const macro = (key, label, words, istokenaction = true) => {
    const name = asMacroName(`${SPEAKER} ${asMacroName(label) || key}`);
    return { key, name, action: COMMAND + words, istokenaction, visibleto: "all" };
  };
  const forAction = ({ action, label, aims, quick }) =>
    macro(`act ${action}${aims ? "" : " alone"}`, label, ` act ${action} --me @{selected|token_id}${quick}`);
  // A token action shows for every token, so one that not all fighters have is left to the menu.
  const isForAll = (action) => !(`action.${action}` in GAME.conditions) && isOffered(action, null);
  const actions = actionOffers().filter(({ action, own, gm }) => own && !gm && isForAll(action));
  const menus = [macro("table", text("page.table"), "", false), macro("menu", text("page.menu"), " menu")];
  const macros = [...menus, ...actions.map(forAction)];
  const [names, free] = [macros, local().macros].map((some) => some.map(({ name }) => name));
  return numberedApart(names, "-", free).map((name, at) => ({ ...macros[at], name }));
}

/** Those that an earlier install made are brought up to date, and so keep their place in players' bars. */
function install(sender) {
  const earlier = saved.macros;
  const installed = [];
  const skipped = [];
  saved.macros = {};
  for (const { key, ...wanted } of [...ownMacros(), ...local().macros]) {
    const ours = getObj("macro", earlier[key]);
    delete earlier[key];
    if (!ours && findObjs({ _type: "macro", name: wanted.name }).length > 0) {
      skipped.push(wanted.name);
      continue;
    }
    const macro = ours ?? createObj("macro", { _playerid: sender.id });
    macro.set(wanted);
    saved.macros[key] = macro.id;
    installed.push(wanted.name);
  }
  for (const id of Object.values(earlier)) getObj("macro", id)?.remove();
  report(sender, "mod.installed", installed);
  report(sender, "mod.skipped", skipped);
}

/** One page of the characters whose name holds the words sought, whatever their case and accents. */
function listCharacters(sender, characters, page, sought) {
  const folded = (words) => words.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
  const found = [...characters.keys()].filter((at) => folded(characters[at].name).includes(folded(sought)));
  need(found.length > 0, "mod.error.not_found", { sought });
  const pages = Math.ceil(found.length / PAGE_SIZE);
  const shown = Math.min(Math.max(page, 1), pages);
  const listed = found.slice((shown - 1) * PAGE_SIZE, shown * PAGE_SIZE);
  const turn = (name, to) =>
    to >= 1 && to <= pages ? button(say(`mod.button.${name}`), `import page ${to} ${sought}`) : "";
  const search = button(say("mod.button.find"), `import page 1 ?{${promptOf(text("mod.button.find"))}}`);
  const paging = row(turn("previous", shown - 1), say("mod.page", { shown, pages }), turn("next", shown + 1), search);
  tellPlayer(
    sender.id,
    row(...listed.map((at) => button(escaped(characters[at].name), `import ${at}`))) +
      (characters.length > PAGE_SIZE ? paging : "") +
      (sought ? "" : row(button(say("mod.button.all"), "import all"))),
  );
}

/** A roster's notes become the bio, which is HTML and which Roll20 takes only once the character exists. */
function createCharacter({ "#notes": notes, ...particulars }) {
  const fighter = { ...BLANK_CHARACTER, ...particulars };
  const character = createObj("character", { name: fighter.name });
  writeCharacter(character, fighter, new Map());
  if (notes) character.set("bio", notes.split("\n").map(escaped).join("<br>"));
}

/** A few at a time, since Roll20 stops a sandbox that is busy for long. */
function createCharacters(sender, left, made = [], skipped = []) {
  const taken = new Set(findObjs({ _type: "character" }).map((character) => character.get("name")));
  for (const fighter of left.splice(0, PAGE_SIZE)) {
    const exists = taken.has(fighter.name);
    if (!exists) createCharacter(fighter);
    (exists ? skipped : made).push(fighter.name);
    taken.add(fighter.name);
  }
  if (left.length > 0) {
    setTimeout(guarded(() => createCharacters(sender, left, made, skipped)), SETTLING_MS);
    return;
  }
  report(sender, "mod.imported", made);
  report(sender, "mod.skipped", skipped);
}

/** With no choice made, the list to choose from. */
function importCharacters(sender, [choice, page, ...sought]) {
  const characters = CHARACTERS.map((fighter, at) => local().characters[at] ?? fighter);
  need(characters.length > 0, "mod.error.no_characters");
  const chosen = characters.filter((fighter, at) => choice === "all" || choice === String(at));
  if (chosen.length > PAGE_SIZE) tellPlayer(sender.id, row(say("mod.importing", { count: chosen.length })));
  if (chosen.length > 0) createCharacters(sender, chosen);
  else listCharacters(sender, characters, Number.parseInt(page) || 1, sought.join(" "));
}
