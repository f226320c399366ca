// The effects of hybor_core/engine/effects.py, as tokens show them. Each kind is also a status, of the same id.

const EFFECT_KINDS = GAME.effects ?? [];

/** Of a live fighter's effects of one kind, the one that lasts longest: its `source`, and its `rounds` if it has any. */
function shownEffect(me, kind) {
  const lengthOf = ({ rounds, until }) => {
    if (until === "fight_end") return Infinity;
    return rounds || (until === "removed" ? Infinity : 1);
  };
  const plain = EFFECT_KINDS.includes(kind) ? encode(GAME.records.fighter.effects, me.effects) : [];
  const [longest] = plain.filter((each) => each.kind === kind).sort((a, b) => lengthOf(b) - lengthOf(a));
  return longest && { source: longest.source, rounds: Number.isFinite(lengthOf(longest)) ? lengthOf(longest) : null };
}

/** What the GM's click on a token's icon plays. */
function effectMove(me, effect, isOn, rounds = 0) {
  return isOn ? { action: "add_effect", inputs: { me, effect, effect_rounds: rounds } } : { action: "remove_effect", inputs: { me, effect } };
}
