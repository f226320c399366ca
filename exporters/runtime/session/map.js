// Tokens and moves, kept in step: an event may move a token, and a dragged token starts the action that pays for it.
//
// `host.map(card)` has `cell`, the size of a square; `metres(from, to)`; and `tokens`, by fighter, with holes. Each
// has its centre `at`, `snap(point)`, and `put(point)`, which may take time. A card keeps `strides`, the events that it
// has shown on the map, and `moved` and `dragged`, lists of `{ id, was, now }`.

/** In degrees, the turns from the straight line that are tried when it ends on a token or between two distances. */
const DETOURS = [0, 15, -15, 30, -30, 45, -45, 90, -90];
const STEPS_A_CELL = 4;
const MOST_STEPS = 4000;

const draggedInput = (action) => GAME.actions[action].parameters.find((each) => each.dragged);
const DRAG_ACTION = Object.keys(GAME.actions).find(draggedInput);
const gapBetween = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** Each is `{ who, other, metres }`, by which the gap between the two grows. */
function stridesIn(steps) {
  return steps.flatMap(({ event, values }) => {
    /** @type {any} */
    const declared = GAME.events.find(({ id, moves }) => moves && id === event);
    const [who, other, metres] = declared?.values.map(({ name }) => values[name]) ?? [];
    return metres > 0 && who !== other ? [{ who, other, metres: declared.moves === "away" ? metres : -metres }] : [];
  });
}

/** Where a token ends. It stops short of the other, and on a coarse grid takes the first square that is far enough. */
function endOfStride(map, { who, other, metres }) {
  const [token, { at: from }] = [map.tokens[who], map.tokens[other]];
  const wanted = map.metres(from, token.at) + metres;
  const overlaps = (point, at) => gapBetween(point, at) < map.cell * 0.8;
  const bearing = Math.atan2(token.at.y - from.y, token.at.x - from.x);
  const spots = DETOURS.map((degrees) => {
    const angle = bearing + (degrees * Math.PI) / 180;
    for (let step = 1; step < MOST_STEPS; step += 1) {
      const far = (step * map.cell) / STEPS_A_CELL;
      const spot = token.snap({ x: from.x + far * Math.cos(angle), y: from.y + far * Math.sin(angle) });
      if (!overlaps(spot, from) && map.metres(from, spot) >= wanted) return spot;
    }
    return token.at;
  });
  const free = spots.filter((spot) => !map.tokens.some((each) => each && each !== token && overlaps(spot, each.at)));
  return free.find((spot) => map.metres(from, spot) === wanted) ?? free[0] ?? spots[0];
}

/** A token that has been moved again stays where it is. */
function* putBack(host, card, moves = []) {
  for (const { id, was, now } of [...moves].reverse()) {
    const token = host.map(card).tokens[card.fighters.indexOf(id)];
    if (token && gapBetween(token.at, now) < 1) yield token.put(was);
  }
}

/** Bring the tokens in line with a card that is about to be saved. */
function* showOnMap(host, card) {
  const strides = card.status === "done" ? stridesIn(card.steps) : [];
  if (!isSame(strides, card.strides ?? [])) {
    yield* putBack(host, card, card.moved);
    Object.assign(card, { strides, moved: [] });
    for (const stride of strides) {
      const map = host.map(card);
      const token = map.tokens[stride.who];
      if (!token || !map.tokens[stride.other]) continue;
      const now = endOfStride(map, stride);
      card.moved.push({ id: card.fighters[stride.who], was: token.at, now });
      yield token.put(now);
    }
  }
  if (!["waiting", "done"].includes(card.status)) yield* putBack(host, card, card.dragged);
}

/**
 * What a token's move in a fight calls for: the `opening` of a card, and the `refusal` that it would meet. Null for a
 * move that the rules take no notice of.
 */
function priceOfDrag(session, place, { id, was, now }) {
  const input = draggedInput(DRAG_ACTION);
  const metres = session.host.map({ ...place, fighters: [id] }).metres(was, now);
  if (metres === 0) return null;
  const move = { action: DRAG_ACTION, inputs: { me: id, [input.name]: kindOf(input).clamp(metres) } };
  const opening = { ...place, move, dragged: [{ id, was, now }] };
  const card = session.newCard(opening);
  const { steps, refusal, need } = replay(session.host.load(card), card.move, emptyJournal());
  if (!refusal && !need && steps.length === 0) return null;
  const isHeldUp = session.waiting().some(session.holding(card));
  return { opening, refusal: refusal ?? (isHeldUp ? session.refusals.held_up : null) };
}
