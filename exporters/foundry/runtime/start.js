// What the system registers as Foundry starts.

Hooks.once("init", () => {
  CONFIG.Actor.dataModels.character = FighterData;
  CONFIG.Actor.dataModels.npc = FighterData;
  game.system.api = { replay };
  CONFIG.Combat.documentClass = RulesCombat;
  CONFIG.queries[`${SYSTEM}.card`] = serve;
  foundry.applications.apps.DocumentSheetConfig.registerSheet(Actor, SYSTEM, FighterSheet, { makeDefault: true });
});

Hooks.on("renderChatMessageHTML", bindCard);
