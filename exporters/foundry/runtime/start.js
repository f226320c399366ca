// What the system registers as Foundry starts.

/** One of ours replaces Foundry's of the same id. v13 keeps them in an array, and v14 by id. */
function registerStatuses() {
  const ours = Object.keys(STATUSES).map((id) => {
    return { id, name: `GAME.label.${id}`, img: `icons/svg/${LAYOUT.statuses[id]?.icon ?? "unconscious"}.svg` };
  });
  if (game.release.generation >= 14) {
    for (const status of ours) CONFIG.statusEffects[status.id] = status;
  } else {
    CONFIG.statusEffects = [...ours, ...CONFIG.statusEffects.filter(({ id }) => !(id in STATUSES))];
  }
}

Hooks.once("init", () => {
  game.system.api = Object.assign(API, { startAction, openTools });
  CONFIG.Actor.documentClass = RulesActor;
  CONFIG.Combat.documentClass = RulesCombat;
  for (const type of ["character", "npc"]) {
    CONFIG.Actor.dataModels[type] = FighterData;
    CONFIG.Actor.trackableAttributes[type] = { bar: ["vtt.health"], value: [] };
  }
  for (const type of LAYOUT.items) CONFIG.Item.dataModels[type] = itemModel(type);
  CONFIG.queries[`${SYSTEM}.card`] = serve;
  CONFIG.queries[`${SYSTEM}.roll`] = async ({ pool }) => (await throwDice(pool)).toJSON();
  registerStatuses();

  const onChange = () => gmTools?.render();
  game.settings.register(SYSTEM, "scene", { scope: "world", config: false, type: Object, default: {}, onChange });

  const { DocumentSheetConfig } = foundry.applications.apps;
  DocumentSheetConfig.registerSheet(Actor, SYSTEM, FighterSheet, { makeDefault: true, label: "GAME.ui.sheet" });
  DocumentSheetConfig.registerSheet(Item, SYSTEM, CarriedSheet, { makeDefault: true, label: "GAME.ui.sheet" });
  const partials = ["control", "question", "owned"].map((name) => [`rules-${name}`, template(name)]);
  foundry.applications.handlebars.loadTemplates(Object.fromEntries(partials));
});

// Sheets may have been edited while no GM was there.
Hooks.once("ready", () => {
  for (const actor of game.actors) refreshSoon(actor);
});

for (const type of ["Actor", "Item", "ActiveEffect"]) {
  for (const change of ["create", "update", "delete"]) Hooks.on(`${change}${type}`, refreshSoon);
}
Hooks.on("updateCombat", (combat, changes, options) => {
  if (!options.byRules) refreshSoon(combat);
});
Hooks.on("deleteCombat", (combat) => leaveFight(combat.combatants));
Hooks.on("createCombatant", (combatant) => {
  if (game.user.isActiveGM) combatant.parent.admit([combatant]);
});
Hooks.on("updateCombatant", onUpdateCombatant);
Hooks.on("deleteCombatant", (combatant) => {
  leaveFight([combatant]);
  refreshSoon(combatant);
});
Hooks.on("renderCombatTracker", dimThoseWithNoTurn);
Hooks.on("renderChatMessageHTML", showCard);
Hooks.on("getSceneControlButtons", addToolsButton);
Hooks.on("hotbarDrop", onHotbarDrop);
