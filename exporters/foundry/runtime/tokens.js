// What a token's HUD changes by hand: its health, and whether it is out of the fight.

const HEALTH_BAR = "vtt.health";

class RulesToken extends foundry.documents.TokenDocument {
  /** Foundry disables the box of a bar that is worked out, and not stored. */
  getBarAttribute(name, options) {
    const bar = super.getBarAttribute(name, options);
    return bar?.attribute === HEALTH_BAR ? { ...bar, editable: true } : bar;
  }
}

/** What the GM types is a card, which can be undone. What a player types is an edit of their sheet. */
async function typeHealth(actor, number, isChange) {
  const me = seatedFighter(actor);
  const change = Math.round(number) - (isChange ? 0 : healthLevel(me).value);
  if (!Number.isFinite(change) || change === 0) return;
  if (game.user.isGM) {
    await askGm({ ...healthMove(actor.uuid, change), scene: canvas.scene?.id, mode: visibilityMode() });
  } else {
    const was = encodeRecord("fighter", me);
    HEALTH_CHANGER.run({ steps: [] }, me, change);
    await storeFighter(actor, was, encodeRecord("fighter", me), []);
  }
}

/** One whom the rules put out keeps its seat, since healing brings it back. One that is marked by hand does not. */
function isStruckOut({ defeated, actor }) {
  return defeated || Boolean(actor && (actor.statuses.has("dead") || isGivenStatus(actor, "out")));
}

/** The Out icon, and the tracker's skull, which toggles it too. */
async function markOut(actor, isOut = !actor.statuses.has("out")) {
  if (isOut && !actor.statuses.has("out")) {
    const mark = { name: text("ui.out_by_hand"), img: statusImage("out"), statuses: ["out"] };
    await actor.createEmbeddedDocuments("ActiveEffect", [{ ...mark, flags: { core: { overlay: true } } }]);
  } else if (!isOut) {
    const marks = actor.effects.filter((each) => each.statuses.size === 1 && each.statuses.has("out") && !isIconOf(each, "out"));
    await actor.deleteEmbeddedDocuments("ActiveEffect", marks.map(({ id }) => id));
    const seats = [...game.combats].flatMap(({ combatants }) => combatants.filter((each) => each.actor === actor));
    for (const combatant of seats) if (combatant.defeated) await combatant.update({ defeated: false });
    if (STATUSES.out(seatedFighter(actor))) warn("ui.out_by_rules");
  }
  return actor.statuses.has("out");
}
