// The declared rolls that no action makes. Each is played as an action that changes nothing.

function loneRoll(id) {
  const roll = GAME.rolls[id];
  const inputs = roll.parameters.filter(({ name }) => name !== "table" && name !== "me");
  const withDefault = (each) => (kindOf(each).isReference ? each : { default: kindOf(each).blank(), ...each });
  const parameters = [BY_HAND_ME, ...inputs.map(withDefault)];
  return {
    roll: id,
    parameters,
    run(table, me, ...given) {
      const mine = Object.assign(Object.create(table), { roll: (_, pool) => table.roll(me, pool) });
      const read = readRoll(mine, roll, encodeValues(parameters, [me, ...given]));
      const { total, against } = read;
      const tell = (ruling, values) => table.steps.push({ step: "ruling", ruling, who: me.index, ...values });
      tell(roll.parts.against ? "rolled_against" : "rolled", { total, against });
      for (const part of [roll.parts.outcome, ...roll.legend].filter(Boolean)) {
        tell("read", { reason: `enum.${part.gives.id}.${read[part === roll.parts.outcome ? "outcome" : part.name]}` });
      }
    },
  };
}

const LONE_ROLLS = Object.keys(LAYOUT.loneRolls);

// Inherited, like what is done by hand.
for (const action of LONE_ROLLS) {
  Object.getPrototypeOf(GAME.actions)[action] = loneRoll(LAYOUT.loneRolls[action]);
  FOOTPRINTS.action[action] = { writes: [], ofOthers: [], reorders: [], movesOn: false };
}
