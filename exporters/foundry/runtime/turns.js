// Foundry's hooks and events for turns and rounds. Its own assume that turns go down the tracker, one row at a time.

/** Give the round and the turn, and tell Foundry and its modules whose turn has ended and whose begins. */
async function giveTurn(combat, round, combatant, isQuiet) {
  const turn = combatant ? combat.turns.indexOf(combatant) : null;
  const prior = combat.getFlag(SYSTEM, "current") ?? { round: combat.round, turn: null, combatantId: null, tokenId: null };
  const current = { round, turn, combatantId: combatant?.id ?? null, tokenId: combatant?.tokenId ?? null };
  const isNewRound = round !== combat.round;
  const goesOn = !isQuiet && (isNewRound || prior.combatantId !== current.combatantId);
  const direction = round < combat.round ? -1 : 1;
  if (goesOn && !combat.started) Hooks.callAll("combatStart", combat, { round, turn });
  else if (goesOn && isNewRound) Hooks.callAll("combatRound", combat, { round, turn }, { direction, advanceTime: 0 });
  else if (goesOn && combatant) Hooks.callAll("combatTurn", combat, { round, turn }, { direction, advanceTime: 0 });
  const options = { ...BY_RULES, ...(goesOn && { direction, turnChange: { prior, current } }) };
  await combat.update({ round, turn, flags: { [SYSTEM]: { current } } }, options);
  if (!goesOn || direction < 0) return;

  const ended = combat.combatants.get(prior.combatantId);
  if (ended) await turnEvent(combat, "End", ended, prior);
  if (isNewRound && prior.round > 0) await roundEvent(combat, "End", prior.round);
  if (isNewRound) await roundEvent(combat, "Start", round);
  if (combatant) await turnEvent(combat, "Start", combatant, current);
}

async function turnEvent(combat, end, combatant, { round, turn }) {
  const context = { round, turn, skipped: false };
  await combat[`_on${end}Turn`](combatant, context);
  if (end === "Start" && combatant.token) await combat._clearMovementHistoryOnStartTurn(combatant, context);
  await tellEffectsAndRegions(combat, "turn", end, [combatant], context);
}

async function roundEvent(combat, end, round) {
  const context = { round, skipped: false };
  await combat[`_on${end}Round`](context);
  await tellEffectsAndRegions(combat, "round", end, combat.combatants, context);
}

/** From v14, effects run out at these events. A region's behaviours may answer them too. */
async function tellEffectsAndRegions(combat, span, end, combatants, context) {
  // @ts-expect-error The community's types stop at v13.
  if (game.release.generation >= 14) await foundry.documents.ActiveEffect.registry.refresh(span + end, { ...context, combat });
  for (const combatant of combatants) {
    const { token } = combatant;
    for (const region of token?.regions ?? []) {
      region._triggerEvent(`token${capitalised(span)}${end}`, { ...context, token, combatant, combat });
    }
  }
}

Hooks.on("updateCombat", (combat, changes, /** @type {any} */ { turnChange }) => {
  if (turnChange) Hooks.callAll("combatTurnChange", combat, turnChange.prior, turnChange.current);
});
