// The life of a card: opening, waiting, answering, overruling, undoing and freezing. It knows no platform.
//
// One platform is asynchronous and another is not. So what takes time is a generator that yields the result of each
// call to its host, and that the platform runs in its own way. Each gives the key of a refusal's text, or null.
//
// The host has:
//   rules                        the fingerprint of the rules
//   refusals                     the key of a text for each reason that `Session` gives
//   isGm(user), owns(user, id)   who may do what
//   waitsForGm()                 whether the GM's questions wait for an answer, or take their default
//   seated(card)                 the ids of those who are at a card's scene or fight now
//   exists(card, id), hasFight(card)
//   load(card)                   the whole world of a card's fighters
//   waiting()                    a copy of each card that waits
// and these, which may take time:
//   store(card, before, after)   write a world
//   roll(user, card, need)       the sides thrown; and draw(among), a number from 0
//   save(card, cause)            keep a card and show it. It was "played", "overruled", "reminded" or "closed".
//   exclusive(task)              run a generator while nothing else writes

class Session {
  constructor(host) {
    this.host = host;
    this.refusals = host.refusals;
    /** The cards that are being played, and the owners of those that are being opened. */
    this.busy = new Set();
  }

  isFrozen(card) {
    return card.rules !== this.host.rules;
  }

  waiting() {
    return this.host.waiting().filter((card) => !this.isFrozen(card));
  }

  controls(user, id) {
    return this.host.isGm(user) || this.host.owns(user, id);
  }

  mayAnswer(user, card, { question, who }) {
    return GAME.questions[question].gm ? this.host.isGm(user) : this.controls(user, card.fighters[who]);
  }

  whyNotAllowed(user, { action, inputs, loop }) {
    if (loop || GAME.actions[action].gm) return this.host.isGm(user) ? null : this.refusals.gm_only;
    return !fighterInputs(action).includes("me") || this.controls(user, inputs.me) ? null : this.refusals.not_yours;
  }

  /** `opening` has a `move` that names fighters by id, its `scene` and `fight`, and for the turn loop its `round`. */
  newCard(opening) {
    const fighters = union(this.host.seated(opening), opening.fighters ?? [], fightersIn(opening.move));
    const move = mapMove(opening.move, (id) => fighters.indexOf(id));
    const blank = { format: CARD_FORMAT, rules: this.host.rules, status: "waiting", names: [], steps: [], changes: [] };
    return { ...opening, ...blank, fighters, move, journal: emptyJournal() };
  }

  *open(user, opening) {
    const refusal = this.whyNotAllowed(user, opening.move);
    if (refusal) return refusal;
    const card = this.newCard(opening);
    const owner = JSON.stringify([placeOf(card), ownerOf(card)]);
    const isHeldUp = yield* this.remind(user, (waiting) => holdsUp(waiting, card));
    if (isHeldUp || this.busy.has(owner)) return this.refusals.held_up;
    return yield* this.play(user, card, owner, this.advance(user, card, "played"));
  }

  /** `at` is the index of a step: one past the last for the question that waits, else an answer that the GM changes. */
  *answer(user, card, { at, answer, note = "" }) {
    if (this.isFrozen(card)) return this.refusals.frozen;
    const isOverruling = at < card.steps.length;
    const asked = isOverruling ? card.steps[at] : card.need;
    if (!asked?.question || !["waiting", "done"].includes(card.status)) return null;
    if (isOverruling && !this.host.isGm(user)) return this.refusals.gm_only;
    if (!this.mayAnswer(user, card, asked)) return this.refusals.not_yours;
    const { question, who } = asked;
    const given = { question, who, answer, note: (GAME.questions[question].note && String(note).trim()) || undefined };
    if (isOverruling && asked.answer === answer) {
      asked.note = given.note;
      card.journal.answers = answersIn(card.steps);
      return yield* this.alone(card.id, this.save(card, "overruled"));
    }
    return yield* this.play(user, card, card.id, this.resume(user, card, at, given));
  }

  /** Take back a card that is done, or cancel one that waits. */
  *undo(user, card) {
    if (!this.host.isGm(user)) return this.refusals.gm_only;
    if (this.isFrozen(card)) return this.refusals.frozen;
    return yield* this.alone(card.id, this.close(user, card));
  }

  /** Ask again the question of each card that waits and `matters`. Gives whether there was one that could go on. */
  *remind(user, matters) {
    let found = false;
    for (const { id } of this.waiting().filter(matters)) {
      // It may have been answered while an earlier one was being asked again.
      const card = this.waiting().find((each) => each.id === id);
      const refusal = card && (yield* this.play(user, card, id, this.advance(user, card, "reminded")));
      if (refusal && card.status === "waiting") yield* this.save({ ...card, status: "dropped", need: null }, "closed");
      else found = found || Boolean(card);
    }
    return found;
  }

  /**
   * A card of the first release, brought under these rules if they tell its story again. Its own fingerprint cannot
   * say, since each release compiles the same rules in its own way.
   */
  adopt(card) {
    try {
      const again = this.retell(card);
      const stopsAlike = card.status === "done" ? again.world : again.need.question === card.need.question;
      if (stopsAlike && (card.steps.length === 0 || isSame(storyOf(again.steps), storyOf(card.steps)))) {
        return { ...card, rules: this.host.rules, steps: again.steps, need: again.need };
      }
    } catch {
      // It names something that the rules no longer have, or the table has moved on.
    }
    return card;
  }

  // The rest is the session's own.

  /** Whoever comes second finds the key busy, and nothing happens. */
  *alone(key, task) {
    if (this.busy.has(key)) return null;
    this.busy.add(key);
    try {
      return yield* task;
    } finally {
      this.busy.delete(key);
    }
  }

  /** A fight that has begun goes on to its first round. */
  *play(user, card, key, task) {
    const wasWaiting = card.status === "waiting";
    const refusal = yield* this.alone(key, task);
    const { scene, fight, move, status } = card;
    if (refusal || !wasWaiting || status !== "done" || move.loop !== "begin_scene") return refusal;
    return yield* this.open(user, { move: { loop: "begin_round" }, scene, fight, round: 0 });
  }

  *save(card, cause) {
    yield this.host.save(card, cause);
    return null;
  }

  *resume(user, card, at, given) {
    const cause = at < card.steps.length ? "overruled" : "played";
    const refusal = card.status === "done" && (yield this.host.exclusive(this.takeBack(card, true)));
    if (refusal) return refusal;
    // The same question, asked again later, may now be about something else.
    const isOther = ({ question, who }) => question !== given.question || who !== given.who;
    const [earlier, later] = [card.steps.slice(0, at), card.steps.slice(at)].map(answersIn);
    card.journal.answers = [...earlier, given, ...later.filter(isOther)];
    return yield* this.advance(user, card, cause);
  }

  *close(user, card) {
    if (card.status === "done") {
      if (yield* this.remind(user, (waiting) => isSamePlace(waiting, card))) return this.refusals.open_question;
      const refusal = yield this.host.exclusive(this.takeBack(card, false));
      if (refusal) return refusal;
    }
    return yield* this.save({ ...card, status: "undone", need: null }, "closed");
  }

  /** The world that a card started from, or null if something that it wrote has changed since. */
  worldBefore(card) {
    const isThere = ({ at }) => typeof at !== "number" || this.host.exists(card, card.fighters[at]);
    return rewound(this.host.load(card), card.changes.filter(isThere));
  }

  retell(card, world = this.worldBefore(card)) {
    return replay(world, card.move, card.journal, { waitForGm: true });
  }

  /** To be played again, a card must find the world in which it tells the same story. */
  *takeBack(card, toReplay) {
    const world = this.worldBefore(card);
    if (!world) return this.refusals.changed_since;
    if (toReplay) {
      const again = this.retell(card, world);
      const isRetold = world.round === card.round && again.world && isSame(storyOf(again.steps), storyOf(card.steps));
      const refusal = isRetold ? this.obstacle(card, world) : this.refusals.changed_since;
      if (refusal) return refusal;
    }
    yield this.host.store(card, this.host.load(card), world);
    card.changes = [];
    return null;
  }

  /** Dice are thrown while others may write, since a player may take a while to enter them. */
  *advance(user, card, cause) {
    for (;;) {
      const { need, refusal } = yield this.host.exclusive(this.settle(card, cause));
      if (!need) return refusal ?? null;
      const { pool, among } = need;
      if (need.need === "roll") card.journal.rolls.push({ pool, thrown: yield this.host.roll(user, card, need) });
      else card.journal.draws.push({ among, drawn: yield this.host.draw(among) });
    }
  }

  /** Run the move on the world as it is now. Unless it needs dice, apply it if it is over, and save the card. */
  *settle(card, cause) {
    const { host } = this;
    if (card.status === "waiting") card.fighters = union(card.fighters, host.seated(card));
    const before = host.load(card);
    const refusal = this.obstacle(card, before);
    if (refusal) return { refusal };
    const result = replay(before, card.move, card.journal, { waitForGm: host.waitsForGm() });
    if (result.refusal || (result.need && result.need.need !== "answer")) return result;
    if (result.world) {
      yield host.store(card, before, result.world);
      card.changes = changesBetween(before, host.load(card));
    }
    const names = before.fighters.map(({ name }, index) => card.names[index] ?? name);
    const { steps, need } = result;
    Object.assign(card, { status: result.world ? "done" : "waiting", round: before.round, names, steps, need });
    // Forced and default answers are written down too, or a later answer to the same question would take their place.
    card.journal.answers = answersIn(steps);
    yield* this.save(card, cause);
    return {};
  }

  /** Why a card cannot be played in this world, whatever the rules say. */
  obstacle(card, world) {
    const { move, fighters, round } = card;
    if (move.loop && !this.host.hasFight(card)) return this.refusals.too_late;
    if (!fightersIn(move).every((index) => this.host.exists(card, fighters[index]))) return this.refusals.gone;
    const isPast = move.loop === "add_latecomer" ? world.fighters[move.who].present : world.round !== round;
    return move.loop && isPast ? this.refusals.too_late : null;
  }
}
