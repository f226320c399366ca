// The states that describe the item in hand. The actor holds them, and an item that is put away keeps its own.

const statesOf = (type) => fieldsNamed(FIGHTER, LAYOUT.stored.filter((name) => FIGHTER[name].of_item === type));

/** An item has come into the hand or left it. Whoever changed it writes what follows. */
function changeHands(item, userId, isPutAway = false) {
  const [{ actor, type }, states] = [item, statesOf(item.type)];
  if (userId !== game.user.id || !isFighter(actor) || Object.keys(states).length === 0) return;
  const held = fieldsNamed(actor.toObject().system, Object.keys(states));
  if (isPutAway) item.update({ flags: { [SYSTEM]: { states: held } } });
  const kept = equippedItem(actor, type)?.getFlag(SYSTEM, "states");
  actor.update({ system: mapEntries(states, (field, name) => kept?.[name] ?? toStored(field, field.default, [])) });
}

Hooks.on("updateItem", (item, changes, options, userId) => {
  const equipped = foundry.utils.getProperty(changes, "system.vtt.equipped");
  if (equipped !== undefined) changeHands(item, userId, !equipped);
});
for (const hook of /** @type {const} */ (["createItem", "deleteItem"])) {
  Hooks.on(hook, (/** @type {any} */ item, options, userId) => item.system.vtt?.equipped && !options?.byRules && changeHands(item, userId));
}
