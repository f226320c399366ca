// A gauge that a user types in.

/** What a gauge's field must hold for so much to be left. */
function spentToLeave(gauge, me, left) {
  const size = gauge.size(me);
  return kindOf(GAME.records.fighter[gauge.spent]).clamp(size - Math.min(Math.max(left, 0), size));
}
