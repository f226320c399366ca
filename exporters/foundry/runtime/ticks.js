// The entries of a fighter's lists and maps that the roll dialog offers to tick.

/** Those that bear on one of these inputs. Of a map's keys, one counts at most. */
function ticksFor(parameters, actor) {
  const [fighter, me] = [plainFighter(actor), seatedFighter(actor)];
  const ticks = LAYOUT.ticks.flatMap(({ field, sets, amount, single }) => {
    const input = parameters.find(({ name }) => name === sets);
    const tick = (entry) => ({ input, single, label: entry.name ?? entry, amount: amount && entry[amount] });
    return input && isShown(`tick.${field}`, me) ? fighter[field].map(tick) : [];
  });
  const keys = parameters.filter(({ link }) => link).flatMap((input) => {
    const tick = ([key, amount]) => ({ input, single: true, key, label: keyLabel(input.link, key), amount });
    return Object.entries(fighter[input.link]).map(tick);
  });
  return [...keys, ...ticks].filter(({ label }) => label).map((tick, at) => ({ ...tick, at }));
}

/** A number that is typed, or given by another tick, takes the place of a single one. */
function untickSingles(ticks, name) {
  for (const tick of ticks) if (tick.single && tick.input.name === name) tick.isTicked = false;
}

/** A single entry writes its number in the input. */
function setTick({ ticks, inputs, parameters }, tick, isTicked) {
  const { input, single, amount } = tick;
  if (single) untickSingles(ticks, input.name);
  tick.isTicked = isTicked;
  if (single && amount !== undefined) inputs[input.name] = isTicked ? kindOf(input).clamp(amount) : input.default;
  const turned = tick.key !== undefined && parameters.find(({ name }) => name === input.turns_off);
  if (turned) inputs[turned.name] = !isTicked && turned.default;
}

/** `given` may name a key of a map, by the map's name. A key that the fighter lacks is chosen too, and adds nothing. */
function presetTicks(dialog, given) {
  for (const input of dialog.parameters.filter(({ link }) => link && given[link] !== undefined)) {
    const key = given[input.link];
    setTick(dialog, dialog.ticks.find((each) => each.input === input && each.key === key) ?? { input, key }, true);
  }
}

/** The inputs, with what the other ticked entries add or turn on. */
function withTicks(inputs, ticked) {
  const all = { ...inputs };
  for (const { input, single, amount } of ticked) {
    if (amount === undefined) all[input.name] = true;
    else if (!single) all[input.name] = kindOf(input).clamp(all[input.name] + amount);
  }
  return all;
}
