// The rows of a fighter's lists: their buttons, and the parts of an entry that a sheet has no column for.

/** A line for each entry that has buttons. With `all`, those that the game does not show are there too. */
function rowButtons(token, isGm, all) {
  const offers = actionOffers().filter(({ action, gm }) => rowInput(action) && (isGm || !gm));
  const [me] = offers.length > 0 ? companyOf(token).fighters : [];
  const lines = new Map();
  for (const { action, label, quick, full } of offers) {
    const { name, on } = rowInput(action);
    for (const entry of rowsFor(action, me, text).filter((each) => all || each.isShown)) {
      const [place, command] = [`${on} ${entry.at}`, `act ${action} --me ${token.id} --${name} ${entry.key}`];
      const more = full === quick ? "" : button(say("mod.button.more"), command + full);
      const line = lines.get(place) ?? { on, at: entry.at, parts: [`<b>${escaped(entry.label)}</b>`] };
      line.parts.push(`<span style="${STYLE.pair}">${button(escaped(label), command + quick)}${more}</span>`);
      lines.set(place, line);
    }
  }
  const inOrder = [...lines.values()].sort((a, b) => a.on.localeCompare(b.on) || a.at - b.at);
  return inOrder.map(({ parts }) => row(...parts)).join("");
}

/** Replace the name of a row by the row as it is now. */
function findRow({ action, inputs }) {
  const { name } = rowInput(action) ?? {};
  if (name) inputs[name] = rowNamed(action, companyOf(fighterToken(inputs.me)).fighters[0], text, inputs[name])?.plain ?? NO_ROW;
}

/** Whether it holds what no sheet can: a fighter, or the rules' own bookkeeping. The Mod keeps a whole copy of such a field. */
function hasUnseenParts(kind) {
  const isUnseen = (each) => ["track", "memory"].includes(each.described.role) || each.onlyFighters || hasUnseenParts(each);
  return kind.item ? hasUnseenParts(kind.item) : Object.values(kind.fields).some(isUnseen);
}

/** What a sheet says, with the rest from the Mod's copy. A row that has been moved or edited keeps its own. */
function completed(kind, seen, kept) {
  if (kept === undefined || !hasUnseenParts(kind)) return seen;
  if (!kind.item) return { ...kept, ...mapEntries(seen, (value, name) => completed(kind.fields[name], value, kept[name])) };
  const left = new Set(kept.keys());
  const claim = (at) => (left.delete(at) ? kept[at] : undefined);
  const alike = seen.map((entry) => claim([...left].find((at) => isSame(completed(kind.item, entry, kept[at]), kept[at]))));
  const namesake = (entry) => [...left].find((at) => kind.item.word(kept[at], String, []) === kind.item.word(entry, String, []));
  const edited = (entry, at) => claim(namesake(entry)) ?? (seen.length === kept.length ? claim(at) : undefined);
  return seen.map((entry, at) => completed(kind.item, entry, alike[at] ?? edited(entry, at)));
}
