// The exact odds of a roll, worked out from its declaration.

const knownChances = new Map();

/** A dialog asks again at each keystroke. */
function rememberedChances(pool, reading) {
  if (!knownChances.has(pool)) knownChances.set(pool, {});
  const known = knownChances.get(pool);
  if (!(reading in known)) known[reading] = chancesOf(pool, reading);
  return known[reading];
}

/** `given` has the live inputs. Null while a fighter whom the roll needs is not chosen. */
function oddsOf(id, given) {
  const { parameters, parts, legend, reads } = GAME.rolls[id];
  const values = Object.fromEntries(
    parameters.map((each) => [each.name, each.name in given ? given[each.name] : decode(each, each.default ?? null)]),
  );
  if (parameters.some(({ name, optional }) => (values[name] ?? null) === null && !optional)) return null;
  const { margin, outcome, ...known } = parts;
  for (const [name, part] of Object.entries(known)) values[name] = callByName(part, values);

  const readings = rememberedChances(values.pool, reads ?? "total")?.map(([dice, chance]) => {
    const read = Object.assign({}, values, { total: dice.total + values.modifier }, reads && { dice });
    if (margin) read.margin = callByName(margin, read);
    if (outcome) read.outcome = callByName(outcome, read);
    return { read, chance };
  });
  const rowsOf = (part) =>
    Object.entries(GAME.enums[part.gives.id]).map(([member, value]) => {
      const chance = readings.reduce((sum, each) => sum + (callByName(part, each.read) === value ? each.chance : 0), 0);
      const inPercent = chance.toLocaleString(game.i18n.lang, { style: "percent", minimumFractionDigits: 1 });
      return { label: capitalised(text(`enum.${part.gives.id}.${member}`)), chance: chance.toFixed(6), inPercent };
    });
  const { modifier, pool, against } = values;
  const dice = pool.count === 0 ? "0" : pool.notation;
  return {
    formula: modifier === 0 ? dice : `${dice} ${modifier > 0 ? "+" : "−"} ${Math.abs(modifier)}`,
    against: parts.against && fill("ui.pair", { label: partLabel(parts.against, "against"), value: against }),
    hasTooManyWays: !readings,
    tables: [outcome, ...legend]
      .filter((part) => part && readings)
      .map((part) => ({ label: partLabel(part, "outcome"), rows: rowsOf(part) })),
  };
}

const partLabel = ({ name }, role) => text(hasText(`label.${name}`) ? `label.${name}` : `part.${role}`);
