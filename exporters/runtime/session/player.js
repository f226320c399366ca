// Plays a card on the table as it is now, keeps it, and takes it back, whoever asks. session.js describes the host.

class CardPlayer {
  constructor(host) {
    this.host = host;
    this.refusals = host.refusals;
    /** The fight whose hooks the GM has just taken back. They wait for its next move. */
    this.paused = null;
  }

  isFrozen(card) {
    return card.rules !== this.host.rules;
  }

  waiting() {
    return this.host.waiting().filter((card) => !this.isFrozen(card));
  }

  /** `opening` has a `move` that names fighters by id, its `scene` and `fight`, and for the turn loop its `round`. */
  newCard(opening) {
    const fighters = union(this.host.seated(opening), opening.fighters ?? [], fightersIn(opening.move));
    const move = mapMove(opening.move, (id) => fighters.indexOf(id));
    const blank = { format: CARD_FORMAT, rules: this.host.rules, status: "waiting", names: [], steps: [], changes: [] };
    return { ...opening, ...blank, fighters, move, journal: emptyJournal() };
  }

  /** What a card that waits would give on the table as it is. Nothing is written. */
  preview(card, watch) {
    const fighters = union(card.fighters, this.host.seated(card));
    const world = this.host.load({ ...card, fighters });
    const refusal = this.obstacle(card, world);
    if (refusal) return { refusal, steps: [] };
    // An entry with no answer keeps its question open, even where only one answer is left.
    const answers = [...card.journal.answers, { question: card.need?.question, who: card.need?.who }];
    return replay(world, card.move, { ...card.journal, answers }, { ...this.replayOptions(card), watch });
  }

  replayOptions(card) {
    return { waitForGm: this.host.waitsForGm() && !card.isHurried };
  }

  tellsAlike(card, result) {
    return isSame(storyOf(result.steps), storyOf(card.steps));
  }

  /** A card that waited and can no longer be played is dropped. A fight that has begun goes on to its first round. */
  *play(user, card, cause) {
    const wasWaiting = card.status === "waiting";
    const refusal = yield* this.advance(user, card, cause);
    const { scene, fight, move, status, id } = card;
    if (refusal && id) yield* this.close(card, "dropped");
    if (status === "done" && this.paused === fight) this.paused = null;
    if (!refusal && status === "done" && move.loop === "end_fight") yield this.host.endFight(fight);
    if (refusal || !wasWaiting || status !== "done" || move.loop !== "begin_scene") return refusal;
    return yield* this.play(user, this.newCard({ move: { loop: "begin_round" }, scene, fight, round: 0 }), "played");
  }

  *save(card, cause) {
    yield* showOnMap(this.host, card);
    yield this.host.save(card, cause);
    return null;
  }

  /** A fight's opening goes with its first round, since play never stops between them, unless a card rests on it. */
  *close(card, status) {
    yield* this.save({ ...card, status, need: null }, "closed");
    if (card.move.loop === "pass_turn" && status === "undone") this.paused = card.fight;
    const isFirstRound = card.move.loop === "begin_round" && card.round === 0 && this.host.hasFight(card);
    const opens = (each) => each.move?.loop === "begin_scene" && each.fight === card.fight && !this.isFrozen(each);
    const opening = isFirstRound && this.host.load(card).round === 0 && this.host.done().filter(opens).pop();
    if (!opening || this.whyReliedOn(opening, opening.changes)) return null;
    yield* this.takeBack(opening, setBack(this.host.load(opening), opening.changes));
    return yield* this.close(opening, status);
  }

  /** The world that a card started from, or null if something that it wrote has changed since. */
  worldBefore(card) {
    const isThere = ({ at }) => typeof at !== "number" || this.host.exists(card, card.fighters[at]);
    return rewound(this.host.load(card), card.changes.filter(isThere));
  }

  retell(card, world = this.worldBefore(card)) {
    return replay(world, card.move, card.journal, { waitForGm: true });
  }

  /** Why what a card changed can no longer be put back. */
  whyPast(card) {
    const { move, round, changes } = card;
    if (changes.length === 0 && !move.loop) return null;
    if ((move.loop || round > 0) && !this.host.hasFight(card)) return this.refusals.fight_over;
    if (this.host.load(card).round !== round + Number(move.loop === "begin_round")) return this.refusals.earlier_round;
    return this.worldBefore(card) && !isClearedSince(this.host, card, this.laterThan(card)) ? null : this.refusals.changed_since;
  }

  laterThan(card) {
    const done = this.host.done();
    return done.slice(done.findIndex(({ id }) => id === card.id) + 1);
  }

  whyReliedOn(card, changes) {
    const later = this.laterThan(card);
    // A frozen card cannot be played again to find out.
    const rests = later.some((each) => this.isFrozen(each)) ? changes.length > 0 : isReliedOn(card, changes, later, this.host.load);
    return rests ? this.refusals.relied_on : null;
  }

  *takeBack(card, world) {
    yield this.host.store(card, this.host.load(card), world);
    for (const { at, name, stored } of card.unlinked ?? []) {
      if (at === "scene" || this.host.exists(card, card.fighters[at])) yield this.host.setField(card, at, name, stored);
    }
    card.changes = [];
  }

  *advance(user, card, cause) {
    for (;;) {
      const result = yield* this.settle(card, cause);
      const { need, refusal } = result;
      if (!need) return refusal ?? null;
      const { among } = need;
      if (need.need === "draw") {
        card.journal.draws.push({ among, drawn: yield this.host.draw(among) });
        continue;
      }
      const thrown = yield this.host.roll(user, card, need);
      if (!thrown) return yield* this.keep(card, this.host.load(card), result, cause);
      card.journal.rolls.push(...rollsOf(need, thrown, card.isHurried && "rolled"));
    }
  }

  /** Run the move on the world as it is now. Unless it needs dice, apply it if it is over, and save the card. */
  *settle(card, cause) {
    const { host } = this;
    if (card.status === "waiting") card.fighters = union(card.fighters, host.seated(card));
    const before = host.load(card);
    const refusal = this.obstacle(card, before);
    if (refusal) return { refusal };
    const result = replay(before, card.move, card.journal, this.replayOptions(card));
    if (result.refusal || (result.need && result.need.need !== "answer")) return result;
    if (result.world) {
      const linked = unseenIn(host, card, changesBetween(before, result.world));
      yield host.store(card, before, result.world);
      const unlinked = linked.filter((each) => unseenIn(host, card, [each])[0]?.count !== each.count);
      card.unlinked = unlinked.length > 0 ? unlinked : undefined;
      card.changes = changesBetween(before, host.load(card));
      card.cleared = clearedBy(host, card);
    }
    yield* this.keep(card, before, result, cause);
    return {};
  }

  *keep(card, before, result, cause) {
    const { world, steps, need } = result;
    const names = before.fighters.map(({ name }, index) => card.names[index] ?? name);
    Object.assign(card, { status: world ? "done" : "waiting", round: before.round, names, steps, need });
    card.sums = sumsOf(before, card, steps, this.replayOptions(card));
    // Forced and default answers are written down too, or a later answer to the same question would take their place.
    card.journal.answers = answersIn(steps);
    if (world) delete card.isHurried;
    return yield* this.save(card, cause);
  }

  /** Why a card cannot be played in this world, whatever the rules say. */
  obstacle(card, world) {
    const { move, fighters, round = world.round } = card;
    if (move.loop && !this.host.hasFight(card)) return this.refusals.too_late;
    if (!fightersIn(move).every((index) => this.host.exists(card, fighters[index]))) return this.refusals.gone;
    const isPast = move.loop === "add_latecomer" ? world.fighters[move.who].present : world.round !== round;
    return isPast && footprintOf(card).movesOn ? this.refusals.too_late : null;
  }
}
