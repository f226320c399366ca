// A formula that cannot be read gives way to the one before it, and the chat says why.

function checkFormula(cell, { sourceAttribute, previousValue, newValue = "" }) {
  if (kindOf(cell).parse(String(newValue)) !== undefined) return;
  setAttrs({ [sourceAttribute]: kindOf(cell).parse(String(previousValue ?? cell.default)) ?? cell.default });
  withAttributes((attributes) => {
    const lines = asText(narratorOf([]).fill("sheet.chat.bad_formula", { typed: newValue }));
    post(attributes, { who: asText(attributes.character_name), lines });
  });
}

for (const [watched, cell] of Object.entries(SHEET.formulas)) on(`change:${watched}`, (change) => checkFormula(cell, change));
