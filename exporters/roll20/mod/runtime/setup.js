// Macros and ready characters. Neither overwrites what the GM made.

function report(sender, key, names) {
  if (names.length > 0) tellPlayer(sender.id, row(say(key, { names: names.join(", ") })));
}

/** Those that an earlier install made are brought up to date, and so keep their place in players' bars. */
function install(sender) {
  const earlier = saved.macros;
  const installed = [];
  const skipped = [];
  saved.macros = {};
  for (const { key, ...wanted } of local().macros) {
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

/** A roster's notes become the bio, which is HTML and which Roll20 takes only once the character exists. */
function createCharacter({ "#notes": notes, ...fighter }) {
  const character = createObj("character", { name: fighter.name });
  writeCharacter(character, fighter);
  if (notes) character.set("bio", notes.split("\n").map(escaped).join("<br>"));
}

/** With no choice made, the list to choose from. */
function importCharacters(sender, [choice]) {
  const { characters } = local();
  need(characters.length > 0, "mod.error.no_characters");
  const chosen = characters.filter((fighter, at) => choice === "all" || choice === String(at));
  if (chosen.length === 0) {
    const buttons = characters.map(({ name }, at) => button(escaped(name), `import ${at}`));
    tellPlayer(sender.id, row(...buttons) + row(button(say("mod.button.all"), "import all")));
  }
  const made = [];
  const skipped = [];
  for (const fighter of chosen) {
    const exists = findObjs({ _type: "character", name: fighter.name }).length > 0;
    if (!exists) createCharacter(fighter);
    (exists ? skipped : made).push(fighter.name);
  }
  report(sender, "mod.imported", made);
  report(sender, "mod.skipped", skipped);
}
