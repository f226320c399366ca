// Combats and their combatants.

function combatKindsOf(client, plain) {
  class Combatant extends plain("Combatant") {
    get token() {
      return client.collections.Scene.get(this.sceneId)?.tokens.get(this.tokenId) ?? null;
    }
    get actor() {
      return this.token ? this.token.actor : (client.collections.Actor.get(this.actorId) ?? null);
    }
    get name() {
      return this.token?.name ?? this.actor?.name ?? "";
    }
    get isDefeated() {
      return this.defeated || Boolean(this.actor?.statuses.has("dead"));
    }
  }

  class Combat extends plain("Combat") {
    turns = [];

    get scene() {
      return client.collections.Scene.get(this._source.scene) ?? null;
    }
    get active() {
      return this._raw.active === true;
    }
    /** A world has one active combat at most. */
    async activate() {
      for (const each of client.collections.Combat) await each.update({ active: each === this });
    }
    get started() {
      return this.round > 0;
    }
    get combatant() {
      return this.turns[this.turn] ?? null;
    }
    _prepare() {
      this.turns = this.combatants.contents.sort(this._sortCombatants);
    }
    _sortCombatants(a, b) {
      return (b.initiative ?? -Infinity) - (a.initiative ?? -Infinity) || (a.id > b.id ? 1 : -1);
    }

    startCombat() {
      return this.update({ round: 1, turn: 0 });
    }
    nextRound() {
      return this.update({ round: this.round + 1, turn: 0 });
    }
    previousRound() {
      return this.update({ round: Math.max(0, this.round - 1) });
    }
    nextTurn() {
      return this.update({ turn: (this.turn + 1) % this.turns.length });
    }
    previousTurn() {
      return this.update({ turn: Math.max(0, this.turn - 1) });
    }
    rollInitiative() {
      refuse("the system has no formula for initiative");
    }
  }

  return { Combat, Combatant };
}
