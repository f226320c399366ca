// The map in Foundry. It goes by documents, since the referee may be looking at another scene.

/** From its source, since a token's own place lags behind while it is animated. */
function centreOf(token, changes = {}) {
  const { x, y } = { ...token.toObject(), ...changes };
  const centre = token.getCenterPoint({ x, y });
  return { x: centre.x, y: centre.y };
}

function placeToken(token) {
  const offset = centreOf(token, { x: 0, y: 0 });
  const corner = ({ x, y }) => ({ x: x - offset.x, y: y - offset.y });
  return {
    at: centreOf(token),
    snap: (point) => centreOf(token, token.getSnappedPosition(corner(point))),
    put: (point) => token.update(corner(point), { ...BY_RULES }),
  };
}

function mapOf(card) {
  const { tokens } = seatsOf(card);
  const scene = (tokens[card.move?.inputs?.me] ?? tokens.find(Boolean))?.parent;
  const grid = scene?.grid;
  return {
    cell: grid?.size,
    metres: (from, to) => wholeMetres(grid.measurePath([from, to], {}).distance, grid.units),
    tokens: tokens.map((token) => (scene && token?.parent === scene ? placeToken(token) : null)),
  };
}

/** As `priceOfDrag` gives it, for a token that takes part in a fight. */
function priceFor(token, was, now) {
  const fight = isFighter(token.actor) && fightOf(token.actor.uuid, token.parent.id);
  if (!fight || !fight.started || !fight.combatants.some((each) => each.token === token)) return null;
  return priceOfDrag(SESSION, { scene: token.parent.id, fight: fight.id }, { id: token.actor.uuid, was, now });
}

/** A player cannot make a move that the rules refuse. A GM can, and nobody pays for it. */
function onPreUpdateToken(token, changes, options) {
  if (options.byRules || !("x" in changes || "y" in changes)) return true;
  const [was, now] = [centreOf(token), centreOf(token, changes)];
  const price = priceFor(token, was, now);
  if (price?.refusal && !game.user.isGM) {
    ui.notifications.warn(capitalised(text(price.refusal)));
    return false;
  }
  if (price && !price.refusal) options.rulesDrag = { was, now };
  return true;
}

/** The table may have moved on since the player's own client allowed it. */
async function onTokenDragged(token, changes, { rulesDrag }, userId) {
  if (!rulesDrag || !isReferee()) return;
  const user = game.users.get(userId);
  const refusal = await run(() => {
    const price = priceFor(token, rulesDrag.was, rulesDrag.now);
    return price && SESSION.open(user, { ...price.opening, author: userId });
  });
  if (refusal && !user?.isGM) await placeToken(token).put(rulesDrag.was);
}

if (DRAG_ACTION) {
  Hooks.on("preUpdateToken", onPreUpdateToken);
  Hooks.on("updateToken", /** @type {any} */ (onTokenDragged));
}
