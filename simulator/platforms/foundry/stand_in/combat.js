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
      return this.defeated || Boolean(this.actor?.statuses.has(client.config.specialStatusEffects.DEFEATED));
    }
  }

  class Combat extends plain("Combat") {
    turns = [];
    previous = null;
    current = { round: this._raw.round, turn: this._raw.turn, combatantId: null, tokenId: null };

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

    // The hooks are called by these methods, on the client that clicked. A subclass that replaces them loses the hooks.
    _move(hook, changes) {
      client.callHooks(hook, this, changes, {});
      return this.update(changes);
    }
    startCombat() {
      return this._move("combatStart", { round: 1, turn: 0 });
    }
    nextRound() {
      return this._move("combatRound", { round: this.round + 1, turn: 0 });
    }
    previousRound() {
      return this._move("combatRound", { round: Math.max(0, this.round - 1) });
    }
    nextTurn() {
      return this._move("combatTurn", { turn: (this.turn + 1) % this.turns.length });
    }
    previousTurn() {
      return this._move("combatTurn", { turn: Math.max(0, this.turn - 1) });
    }

    /** After an update of the combat itself. */
    _onUpdate({ turnEvents = true }) {
      const { round, turn, combatant } = this;
      this.previous = this.current;
      this.current = { round, turn, combatantId: combatant?.id ?? null, tokenId: combatant?.tokenId ?? null };
      const hasMoved = Object.keys(this.current).some((key) => this.current[key] !== this.previous[key]);
      if (turnEvents && hasMoved && this.started) guarded(() => this._manageTurnEvents());
    }

    /** The events go by row: each one between the last turn and this one has a turn, which is skipped. */
    async _manageTurnEvents() {
      const { previous, current, turns } = this;
      const place = ({ round, turn }) => round * turns.length + (turn ?? 0);
      const first = previous.round > 0 ? place(previous) : turns.length - 1;
      for (let at = first; client.user.isActiveGM && at < place(current); at += 1) {
        const context = (each) => ({ round: Math.floor(each / turns.length), turn: each % turns.length, skipped: each !== first });
        const [ends, starts] = [context(at), context(at + 1)];
        if (ends.round > 0) await this._onEndTurn(turns[ends.turn], ends);
        if (ends.round > 0 && starts.turn === 0) await this._onEndRound(ends);
        if (starts.turn === 0) await this._onStartRound(starts);
        await this._onStartTurn(turns[starts.turn], starts);
      }
      client.callHooks("combatTurnChange", this, previous, current);
    }
    async _onEndTurn() {}
    async _onEndRound() {}
    async _onStartRound() {}
    async _onStartTurn() {}
    async _clearMovementHistoryOnStartTurn() {}
    async endCombat() {
      return client.server.host.confirm(this.name) ? this.delete() : this;
    }
    rollInitiative() {
      refuse("the system has no formula for initiative");
    }
  }

  return { Combat, Combatant };
}
