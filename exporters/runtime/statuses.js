// What a token or a sheet shows of a fighter's condition.

/** By id, whether each status holds for a live fighter. Being out of the fight is one of them. */
const STATUSES = { ...GAME.statuses, out: GAME.turns.is_out };

/** The kind of a plain fighter. In a game with one kind, each has every field, and fights. */
const actorKindOf = ({ kind }) => new Map(Object.entries(GAME.actors)).get(kind);
const canFight = (fighter) => actorKindOf(fighter)?.fights ?? true;
const hasField = (fighter, name) => actorKindOf(fighter)?.fields.includes(name) ?? true;

/** Whether "action.ID", "section.ID" or "tick.FIELD" is on offer to a live fighter. Most have no condition. */
const isShown = (key, me) => GAME.conditions[key]?.(me) ?? true;

/** An action that a dragged token starts has no button, and one that takes a row has its buttons there. */
const isOffered = (id, me) => isShown(`action.${id}`, me) && !GAME.actions[id].parameters.some((each) => each.dragged || each.on);
