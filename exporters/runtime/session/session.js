// What users do with a card: opening, answering, overruling and undoing, and who may. It knows no platform.
//
// One platform is asynchronous and another is not. So what takes time is a generator that yields the result of each
// call to its host, and that the platform runs in its own way, one at a time. Each gives the key of a refusal's text,
// or null.
//
// The host has:
//   rules                        the fingerprint of the compiled rules, a dot, and that of the house rules
//   refusals                     the key of a text for each reason that `Session` gives
//   isGm(user), owns(user, id)   who may do what
//   players()                    the users who are not GMs
//   waitsForGm()                 whether the GM's questions wait for an answer, or take their default
//   seated(card)                 the ids of those who are at a card's scene or fight now
//   fightOf(id)                  the fight under way that a fighter is in, or null
//   placeOf(fight)               the `scene` and `fight` of a card of its turn loop
//   exists(card, id), hasFight(card)
//   load(card)                   the whole world of a card's fighters
//   field(card, at, name)        one field of a fighter or of the scene as it is stored, with fighters by id
//   waiting(), done()            a copy of each card that waits; and of each that is done, oldest first
//   map(card)                    its fighters' tokens, as map.js says
// and these, which may take time:
//   store(card, before, after)   write a world
//   setField(card, at, name, stored)
//   roll(user, card, need)       the sides thrown, or null if they will come later, through `giveDice`
//   draw(among)                  a number from 0
//   save(card, cause)            keep a card and show it. It was "played", "overruled", "reminded" or "closed".
//   endFight(fight)
//
// A GM who is held up may ask again with `clear`: `{ how, cards }`. `how` is "settle" or "cancel" for the `cards` that
// were waiting, given by `keyOf`, or "end" for the fights in the way.

class Session extends CardPlayer {
  controls(user, id) {
    return this.host.isGm(user) || this.host.owns(user, id);
  }

  /** `asked` is a question, or a need for dice. */
  mayAnswer(user, card, { question, who }) {
    return GAME.questions[question]?.gm ? this.host.isGm(user) : this.controls(user, card.fighters[who]);
  }

  /** The players whom a step is for. With none, it is for the GM. */
  awaited(card, asked = card.need) {
    return this.host.players().filter((player) => this.mayAnswer(player, card, asked));
  }

  /** What the GM did at a step that was not theirs: "overruled", "answered", "rolled", or else null. */
  gmsPart(card, step) {
    if (!step.by || GAME.questions[step.question]?.gm) return null;
    return step.by === "overruled" || this.awaited(card, step).length > 0 ? step.by : null;
  }

  whyNotAllowed(user, { action, inputs, loop, force }) {
    if (loop || force || GAME.actions[action].gm) return this.host.isGm(user) ? null : this.refusals.gm_only;
    return !fighterInputs(action).includes("me") || this.controls(user, inputs.me) ? null : this.refusals.not_yours;
  }

  *open(user, request) {
    const { clear, ...opening } = request;
    const { host, refusals } = this;
    const card = this.newCard(opening);
    const refusal = this.whyNotAllowed(user, opening.move) ?? this.obstacle(card, host.load(card));
    if (refusal) return refusal;
    if (yield* this.isHeldUp(user, this.holding(card), clear)) return refusals.held_up;
    const fights = new Set(this.fightsWipedBy(card));
    for (const fight of fights) {
      if (clear?.how !== "end" || !host.isGm(user)) return refusals.mid_fight;
      const stillHeld = yield* this.end(user, { fight });
      if (stillHeld || this.waitsIn(fight)) return stillHeld ?? refusals.held_up;
      // Its fighters may be in another fight too.
      for (const other of this.fightsWipedBy(card)) fights.add(other);
    }
    return yield* this.play(user, this.newCard(opening), "played");
  }

  /** `isAbrupt` leaves out the game's hooks. */
  *end(user, { fight, clear = null, isAbrupt = false }) {
    if (!this.host.isGm(user)) return this.refusals.gm_only;
    if (yield* this.isHeldUp(user, (waiting) => waiting.fight === fight, clear)) return this.refusals.held_up;
    // Settling a card that waited may have ended it.
    if (!this.host.hasFight(this.host.placeOf(fight))) return null;
    const closing = !isAbrupt && this.hookCard("end_fight", fight);
    if (closing) return yield* this.play(user, closing, "played");
    yield this.host.endFight(fight);
    return null;
  }

  /** Run the hooks of a turn that has passed with no move, as when the GM edits or removes the fighter who had it. */
  *catchUp(user, fight) {
    const mayPass = GAME.loop.pass_turn !== undefined && this.paused !== fight && !this.waitsIn(fight);
    const card = mayPass && this.hookCard("pass_turn", fight);
    return card ? yield* this.play(user, card, "played") : null;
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
    const by = isOverruling ? "overruled" : (this.host.isGm(user) && "answered") || undefined;
    const given = { question, who, answer, by, note: (GAME.questions[question].note && String(note).trim()) || undefined };
    if (isOverruling && areEqual(asked.answer, answer)) {
      asked.note = given.note;
      card.journal.answers = answersIn(card.steps);
      return yield* this.save(card, "overruled");
    }
    // The same question, asked again later, may now be about something else.
    const isOther = (each) => each.question !== question || each.who !== who;
    const [earlier, later] = [card.steps.slice(0, at), card.steps.slice(at)].map(answersIn);
    const journal = { ...card.journal, answers: [...earlier, given, ...later.filter(isOther)] };
    const refusal = card.status === "done" ? yield* this.reopen(user, card, journal) : yield* this.checkStory(user, card);
    if (refusal) return refusal;
    card.journal = journal;
    return yield* this.play(user, card, isOverruling ? "overruled" : "played");
  }

  /** The dice that a card waits for, thrown by this user. */
  *giveDice(user, card, thrown) {
    card.journal.rolls.push(...rollsOf(card.need, thrown, (this.host.isGm(user) && "rolled") || undefined));
    return yield* this.play(user, card, "played");
  }

  /** Take back a card that is done, or cancel one that waits. */
  *undo(user, card, clear) {
    if (!this.host.isGm(user)) return this.refusals.gm_only;
    if (this.isFrozen(card)) return this.refusals.frozen;
    if (card.status === "done") {
      const refusal = this.whyPast(card) ?? this.whyReliedOn(card, card.changes);
      if (refusal) return refusal;
      // Settling the cards in the way would only give this one more that rest on it.
      const cancelling = clear?.how === "cancel" ? clear : null;
      if (yield* this.isHeldUp(user, this.holding(card), cancelling)) return this.refusals.open_question;
      // A fight's opening has just gone with its first round.
      if (!this.host.done().some(({ id }) => id === card.id)) return null;
      yield* this.takeBack(card, this.worldBefore(card));
    } else if (card.status !== "waiting") return null;
    return yield* this.close(card, "undone");
  }

  /** Bring each waiting card in line with the table: after a deletion or an edit, it may go on otherwise, or not at all. */
  *review(user) {
    for (const card of this.waiting()) {
      const now = this.preview(card);
      const asks = (each) => each.need && { ...each.need, reopened: false };
      if (!this.tellsAlike(card, now) || !isSame(asks(now), asks(card))) yield* this.play(user, card, "played");
    }
    return null;
  }

  /** Ask again the question of each card that waits and `matters`. */
  *remind(user, matters) {
    yield* this.review(user);
    for (const card of this.waiting().filter(matters)) yield* this.save(card, "reminded");
    return null;
  }

  /**
   * A stored card, brought under these rules if they tell its story again and its house rules are the same. The rest
   * of its fingerprint cannot say, since each release compiles the same rules in its own way. An early one has no dot.
   */
  adopt(card) {
    const [its, ours] = [card.rules, this.host.rules].map((fingerprint) => String(fingerprint).split(".")[1]);
    if (!this.isFrozen(card) || (its ?? ours) !== ours) return card;
    try {
      const again = this.retell(card);
      const stopsAlike = card.status === "done" ? again.world : again.need.question === card.need.question;
      if (stopsAlike && (card.steps.length === 0 || this.tellsAlike(card, again))) {
        return { ...card, rules: this.host.rules, steps: again.steps, need: again.need };
      }
    } catch {
      // It names something that the rules no longer have, or the table has moved on.
    }
    return card;
  }

  // The rest is the session's own.

  waitsIn(fight) {
    return this.waiting().some((card) => card.fight === fight);
  }

  /** A card for a step of the loop that only games with hooks have. Null if the step would do nothing. */
  hookCard(loop, fight) {
    if (!GAME.loop[loop]) return null;
    const card = this.newCard({ move: { loop }, ...this.host.placeOf(fight) });
    const before = this.host.load(card);
    const { world, steps } = this.preview(card);
    const matters = ({ name }) => loop === "pass_turn" || !TRACKED.includes(name);
    const isIdle = world && steps.length === 0 && !changesBetween(before, world).some(matters);
    return before.round === 0 || isIdle ? null : { ...card, round: before.round };
  }

  holding(card) {
    return (waiting) => {
      const used = new Set();
      this.preview(waiting, (table) => watchValues(table, waiting.fighters, used));
      return holdsUp(waiting, card, this.host.fightOf, (value) => used.has(value));
    };
  }

  /** Whether a card that `matters` still waits, once the GM's `clear` is done. If so, its question is asked again. */
  *isHeldUp(user, matters, clear) {
    const holders = () => this.waiting().filter(matters);
    const isCleared = (card) => ["settle", "cancel"].includes(clear?.how) && clear.cards.includes(keyOf(card));
    if (holders().length === 0) return false;
    if (this.host.isGm(user) && holders().every(isCleared)) {
      for (let [card] = holders(); card; [card] = holders()) {
        yield* clear.how === "cancel" ? this.close(card, "undone") : this.hurry(user, card);
      }
    }
    yield* this.remind(user, matters);
    return holders().length > 0;
  }

  /** Play a waiting card on: the GM throws its dice, its players give the first answer allowed, and rulings are the usual. */
  *hurry(user, card) {
    const { question, options } = card.need;
    const allowed = options?.find(({ refusal }) => refusal === null);
    card.isHurried = true;
    if (!question || GAME.questions[question].gm) yield* this.play(user, card, "played");
    else if (allowed) yield* this.answer(user, card, { at: card.steps.length, answer: allowed.answer });
    else yield* this.close(card, "dropped");
  }

  /** The fights under way that a move of the whole table, such as a new scene, would leave with no order. */
  fightsWipedBy(card) {
    const fights = union(card.fighters.flatMap((id) => this.host.fightOf(id) ?? []));
    if (fights.length === 0 || ownerOf(card) !== null || card.move.force) return [];
    const { world } = this.preview(card);
    return world && wipesTheOrder(card, world) ? fights : [];
  }

  /** An answer is to the card as it was read. If an edit has changed its story, the card is told again first. */
  *checkStory(user, card) {
    if (this.tellsAlike(card, this.preview(card))) return null;
    return (yield* this.play(user, card, "played")) ?? this.refusals.retold;
  }

  /** To be played again on another journal, a card must tell the same story still, and no other must rest on its end. */
  *reopen(user, card, journal) {
    const { host, refusals } = this;
    const past = this.whyPast(card);
    if (past) return past;
    const world = this.worldBefore(card);
    const again = this.retell(card, world);
    if (world.round !== card.round) return refusals.earlier_round;
    const refusal = again.world && this.tellsAlike(card, again) ? this.obstacle(card, world) : refusals.changed_since;
    if (refusal) return refusal;
    // Where it needs more dice or answers, its end is not known: any card that it could hold up may rest on it.
    const end = replay(world, card.move, journal, this.replayOptions(card)).world;
    const changes = end && changesBetween(end, host.load(card));
    const mayRest = (other) =>
      this.isFrozen(other) || holdsUp(other, card, host.fightOf, () => overlap(concerned(other), concerned(card)));
    if (end ? this.whyReliedOn(card, changes) : this.laterThan(card).some(mayRest)) return refusals.relied_on;
    const rests = (waiting) => isReliedOn(card, changes, [waiting], host.load);
    if (yield* this.isHeldUp(user, end ? rests : mayRest, null)) return refusals.open_question;
    yield* this.takeBack(card, world);
    return null;
  }
}
