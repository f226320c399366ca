// A formula that cannot be read, as typed among a character's attributes, is pointed out to the GM.

function formulaCell(name) {
  const section = Characters.layout.sections.find((each) => name.startsWith(`${each.name}_`));
  const [cells, own] = section ? [section.columns, name.split("_").slice(3).join("_")] : [Characters.layout.cells, name];
  return cells.find((cell) => cell.tag === "pool" && cell.name === own);
}

/** The custom sheet is given the time to put back the one before. */
function checkFormulaSoon(attribute) {
  const cell = formulaCell(attribute.get("name").toLowerCase());
  const check = () => {
    const [typed, character] = [String(attribute.get("current")), getObj("character", attribute.get("_characterid"))];
    if (!character || kindOf(cell).parse(typed) !== undefined) return;
    tellGm(row(say("mod.error.unread_formula", { name: character.get("name"), typed, formula: cell.default || "0" })));
  };
  if (cell) setTimeout(guarded(check), SETTLING_MS);
}

on("ready", () => ["add", "change"].forEach((event) => on(`${event}:attribute`, guarded(checkFormulaSoon))));
