// The exact odds of a roll, worked out from its declaration.

/** Each total of a pool, with its chance. Throws that the next die cannot tell apart are merged as it goes. */
function chancesOf(pool) {
  const keeps = pool.keepHighest || pool.keepLowest;
  let throws = [{ thrown: [], chance: 1 }];
  for (let die = 0; die < pool.count; die += 1) {
    const merged = new Map();
    for (const { thrown, chance } of throws) {
      for (let side = 1; side <= pool.sides; side += 1) {
        const { kept, total } = pool.read([...thrown, side]);
        const key = String(keeps ? kept : total);
        merged.set(key, { thrown: [...thrown, side], chance: chance / pool.sides + (merged.get(key)?.chance ?? 0) });
      }
    }
    throws = [...merged.values()];
  }
  return throws.map(({ thrown, chance }) => ({ total: pool.read(thrown).total, chance }));
}

/** `given` has the live inputs. Null while a fighter whom the roll needs is not chosen. */
function oddsOf(id, given) {
  const { parameters, parts, legend } = GAME.rolls[id];
  const values = Object.fromEntries(
    parameters.map((each) => [each.name, each.name in given ? given[each.name] : decode(each, each.default ?? null)]),
  );
  if (parameters.some(({ name, optional }) => values[name] === null && !optional)) return null;
  const { margin, outcome, ...known } = parts;
  for (const [name, part] of Object.entries(known)) values[name] = callByName(part, values);

  const readings = chancesOf(values.pool).map(({ total, chance }) => {
    const read = Object.assign({}, values, { total: total + values.modifier });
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
  const dice = pool.count > 0 ? pool.notation : "0";
  return {
    formula: modifier === 0 ? dice : `${dice} ${modifier > 0 ? "+" : "−"} ${Math.abs(modifier)}`,
    against: parts.against && fill("ui.pair", { label: partLabel(parts.against, "against"), value: against }),
    tables: [outcome, ...legend]
      .filter(Boolean)
      .map((part) => ({ label: partLabel(part, "outcome"), rows: rowsOf(part) })),
  };
}

const partLabel = ({ name }, role) => text(hasText(`label.${name}`) ? `label.${name}` : `part.${role}`);
