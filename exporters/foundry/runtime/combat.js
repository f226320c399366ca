// The tracker, which takes its order from the compiled turn loop.

class RulesCombat extends foundry.documents.Combat {
  get fighters() {
    return this.combatants.contents.map((combatant) => combatant.actor);
  }

  runLoop(loop) {
    return askGm({ move: { loop }, actors: this.fighters.map((actor) => actor.uuid) });
  }

  async startCombat() {
    await this.runLoop("begin_scene");
    return this.nextRound();
  }

  async nextRound() {
    await this.update({ round: this.round + 1 });
    await this.runLoop("begin_round");
    return this;
  }

  /** Show each fighter's number, and give the turn to whoever the rules name. */
  async followRules() {
    const table = {};
    const combatants = this.combatants.contents;
    layTable(table, worldOf(this.fighters, this.round));
    const numbers = combatants.map(({ id }, at) => ({ _id: id, initiative: GAME.turns.shown(table.fighters[at]) }));
    await this.updateEmbeddedDocuments("Combatant", numbers);
    const next = GAME.loop.next_actor(table);
    await this.update({ turn: next && this.turns.indexOf(combatants[next.index]) });
  }
}
