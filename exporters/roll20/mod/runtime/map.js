// The map in Roll20: distances, the tokens that the rules move, and those that someone drags.

const PIXELS_A_SQUARE = 70;

const centreOf = (token) => ({ x: token.get("left"), y: token.get("top") });

/** From centre to centre. Neighbours are one square apart, even corner to corner. */
function metresOn(page, from, to) {
  const offsets = ["x", "y"].map((axis) => Math.abs(from[axis] - to[axis]) / PIXELS_A_SQUARE);
  const straight = Math.hypot(...offsets);
  const squares = Math.max(...offsets) <= 1 ? Math.min(straight, 1) : straight;
  const scale = getObj("page", page);
  return wholeMetres(squares * scale.get("scale_number"), scale.get("scale_units"));
}

const distanceBetween = (token, other) => metresOn(token.get("_pageid"), centreOf(token), centreOf(other));

/** It moves by whole squares, and so stays on the grid if it was on it. */
function placeToken(token) {
  const at = centreOf(token);
  const snapped = (point, axis) => at[axis] + Math.round((point[axis] - at[axis]) / PIXELS_A_SQUARE) * PIXELS_A_SQUARE;
  return {
    at,
    snap: (point) => ({ x: snapped(point, "x"), y: snapped(point, "y") }),
    put: ({ x, y }) => token.set({ left: x, top: y }),
  };
}

function mapOf({ scene: page, fighters }) {
  return {
    cell: PIXELS_A_SQUARE,
    metres: (from, to) => metresOn(page, from, to),
    tokens: fighters.map((id) => (isOnPage(id, page) ? placeToken(getObj("graphic", id)) : null)),
  };
}

/**
 * Roll20 does not say who dragged a token. So a player's goes back when the rules refuse the move, and the GM may
 * allow it; the GM's own stays, and nobody pays.
 */
function onTokenChanged(token, before) {
  const [id, page] = [token.id, token.get("_pageid")];
  if (!DRAG_ACTION || !saved.fight.members.includes(id) || !isOnPage(id, page)) return;
  const [was, now] = [{ x: before.left, y: before.top }, centreOf(token)];
  const price = priceOfDrag(SESSION, { scene: page, fight: page }, { id, was, now });
  if (!price) return;
  const players = findObjs({ _type: "player" });
  const owner = players.find((each) => !playerIsGM(each.id) && owns(each, id));
  const sender = owner ?? players.find((each) => playerIsGM(each.id));
  const refusal = price.refusal ?? perform(SESSION.open({ id: sender.id }, price.opening));
  if (!refusal || !owner) return;
  placeToken(token).put(was);
  const why = row(say("mod.put_back", { name: readFighter(token).name, why: text(refusal) }));
  tellPlayer(owner.id, why);
  tellGm(why + row(button(say("mod.button.place"), `place ${id} ${now.x} ${now.y}`)));
}

/** Move a token, at no cost. */
function place(sender, [id, ...typed]) {
  const [x, y] = typed.map(Number);
  need(Number.isFinite(x) && Number.isFinite(y), "mod.error.unknown", { command: COMMAND });
  placeToken(fighterToken(id)).put({ x, y });
}
