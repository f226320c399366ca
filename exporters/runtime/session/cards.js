// A card is a move, from its opening to its end. It is plain data, which its platform stores and may add to.
//
//   format, rules     the form of the card, and the fingerprint of the rules that it was opened under
//   id                the platform's name for it, once it is saved
//   status            "waiting", "done", "undone" by the GM, or "dropped" because it could no longer be played
//   scene, fight      where it is played, as the platform names them; and the `round`
//   fighters, names   the platform's id, and the name, of each fighter. Everything else goes by index in these.
//   move, journal     as `replay` takes them. An entry that the GM gave says so in `by`, and so does its step.
//   steps, need       as `replay` last gave them
//   sums              how the rules came to the numbers of those steps, as sums.js has it
//   changes, cleared  what it wrote, once it is done; and whose bookkeeping it cleared, as history.js has it
//   unlinked          the fields in which it replaced a link that it could not see, as links.js has them

const CARD_FORMAT = 2;

/** The names of an action's inputs that are a fighter, or its list of targets. */
function fighterInputs(action) {
  return GAME.actions[action].parameters.filter((each) => kindOf(each).onlyFighters).map(({ name }) => name);
}

const isTargets = (input) => kindOf(input).onlyFighters && !kindOf(input).isReference;

/** The name of an action's list of targets, if it has one. */
const targetsInput = (action) => GAME.actions[action].parameters.find(isTargets)?.name;

/** Whom a `measured` input is measured to: the foe, or else the farthest of the targets. */
const measuredTo = (action, inputs) => [inputs.foe ?? inputs[targetsInput(action)] ?? []].flat();

/** A move with each fighter replaced: ids by indexes, as a card holds them. */
function mapMove(move, change) {
  const { action, inputs, loop, who } = move;
  const changed = (fighter) => ((fighter ?? null) === null ? null : change(fighter));
  if (loop) return { ...move, who: changed(who) };
  const mapped = (name) => (name === targetsInput(action) ? union(inputs[name] ?? []).map(changed) : changed(inputs[name]));
  const fighters = fighterInputs(action).map((name) => [name, mapped(name)]);
  return { ...move, inputs: { ...inputs, ...Object.fromEntries(fighters) } };
}

function fightersIn(move) {
  const named = [];
  mapMove(move, (fighter) => named.push(fighter));
  return named;
}

/** The id of the fighter whose move it is, or null for a move of the whole table. */
const ownerOf = ({ fighters, move }) => fighters[move.inputs?.me ?? move.who] ?? null;

/** A card's name for good, on a platform where its id may change. */
const keyOf = (card) => card.key ?? card.id;

const placeOf = (card) => card.fight ?? card.scene ?? null;
const isSamePlace = (card, other) => placeOf(card) === placeOf(other);

/** A journal's entries for the sides that a host has thrown: those of the pool needed, or of its whole formula. */
function rollsOf(need, thrown, by) {
  if (!need.pools || thrown.length <= need.count) return [{ pool: need.pool, thrown, by }];
  const sides = [...thrown];
  return need.pools.map(({ pool, count }) => ({ pool, thrown: sides.splice(0, count), by }));
}

function answersIn(steps) {
  const asks = steps.filter(({ step }) => step === "ask");
  return asks.map(({ question, who, answer, note, by }) => ({ question, who, answer, note, by }));
}

/** What the table has read of a move: its dice and its events. */
function storyOf(steps) {
  const told = steps.filter(({ step }) => step !== "ask");
  return told.map(({ who, pool, thrown, drawn, event, values }) => [who, pool, thrown, drawn, event, values]);
}
