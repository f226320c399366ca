// What a token or a sheet shows of a fighter's condition.

/** By id, whether each status holds for a live fighter. Being out of the fight is one of them. */
const STATUSES = { ...GAME.statuses, out: GAME.turns.is_out };
