// With no GM connected, a player's own client plays the moves that write nothing but their own characters' sheets.
// Nobody else trusts such a card, so only its author can answer it, and it cannot be undone.

function loneCardIn(message) {
  const stored = message?.isAuthor && message.getFlag(SYSTEM, "alone");
  return stored ? SESSION.adopt({ ...JSON.parse(stored), id: message.id }) : null;
}

class LoneSession extends Session {
  /** The dice may show only now that the move reaches someone else, the scene or the tracker. */
  *settle(card, cause) {
    const isOwn = (index) => this.controls(game.user, card.fighters[index]);
    const mayWrite = ({ at, name }) =>
      typeof at === "number" && isOwn(at) && [...LAYOUT.stored, ...ITEM_TYPES].includes(name) && !TRACKED.includes(name);
    const { need, world } = this.preview(card);
    const asksOthers = need?.who !== undefined && !isOwn(need.who);
    const isHeld = SESSION.waiting().some(this.holding(card));
    const needsGm = isHeld || asksOthers || (world && !changesBetween(this.host.load(card), world).every(mayWrite));
    return needsGm || !fightersIn(card.move).every(isOwn) ? { refusal: "ui.no_gm" } : yield* super.settle(card, cause);
  }
}

const ALONE = new LoneSession({
  ...SESSION.host,
  waiting: () => game.messages.map(loneCardIn).filter((card) => card?.status === "waiting"),
  done: () => [],
  store: (card, before, after) => applyWorld({ ...seatsOf(card), combat: undefined }, before, after),
  async roll(user, card, need) {
    return sidesOf(card, need, { roll: await throwDice(formulaOf(need)), thrower: game.user });
  },
  async save({ id, thrown = [], ...played }) {
    const message = game.messages.get(id);
    /** @type {any} */
    const card = { ...played, hidden: hiddenOn(played), revision: (played.revision ?? 0) + 1 };
    const content = inert(await render("card", cardView(card, null)));
    const rolls = [...(message?.rolls.map((roll) => roll.toJSON()) ?? []), ...thrown];
    /** @type {any} */
    const data = { ...envelopeOf(card), content, rolls, flags: { [SYSTEM]: { alone: JSON.stringify(card) } } };
    await (message ? message.update(data) : ChatMessage.create(data));
  },
});

/** As `serve`. A blind roll needs someone to read it. */
function serveAlone(request) {
  return enqueue(() => {
    const card = loneCardIn(game.messages.get(request.message));
    if (card) return card.revision === request.revision ? perform(ALONE.answer(game.user, card, request)) : null;
    if (!request.action || request.mode === "blind") return "ui.no_gm";
    /** @type {any} */
    const opening = openingOf(request, game.user);
    return perform(ALONE.open(game.user, { ...opening, tags: [...opening.tags, text("ui.alone")] }));
  });
}

Hooks.on("renderChatMessageHTML", async (message, /** @type {any} */ html) => {
  const card = loneCardIn(message);
  if (!card?.need || ALONE.isFrozen(card)) return;
  const content = html.querySelector(".message-content");
  content.innerHTML = await render("card", cardView(card, game.user));
  listenToCard(content, card);
});
