// Which fight and which token are meant, in a world that has several.

/** The fight that the tracker shows, then the others that have begun, the latest first. */
function fightsInOrder(viewed = game.combat?.id) {
  const rank = ({ id, _stats }) => (id === viewed ? Infinity : (_stats.createdTime ?? 0));
  return [...(GAME.has_fights ? game.combats : [])].filter(({ id, started }) => started || id === viewed).sort((a, b) => rank(b) - rank(a));
}

/** The fight of an actor. For one who has a token on `scene`, a fight left unended on another scene does not count. */
function fightOf(uuid, scene, viewed) {
  const isOnScene = uuidsOf(game.scenes.get(scene)?.tokens).includes(uuid);
  const isIt = ({ actor, sceneId }) => actor?.uuid === uuid && (!isOnScene || (sceneId ?? scene) === scene);
  return fightsInOrder(viewed).find(({ combatants }) => combatants.some(isIt));
}

/** An onlooker acts in the fight that the tracker shows, unless that is all elsewhere. So does the whole table. */
function fightForAction(uuid, scene, viewed) {
  const shown = GAME.has_fights ? game.combats.get(viewed) : undefined;
  if (!uuid) return shown;
  const scenes = shown?.combatants.map(({ sceneId }) => sceneId).filter(Boolean) ?? [];
  return fightOf(uuid, scene, viewed ?? "") ?? (scenes.length === 0 || scenes.includes(scene) ? shown : undefined);
}

/**
 * Unlinked tokens inherit what is written on their actor. So an actor of the sidebar stands for its selected token, or
 * its only one on this scene; and for nobody if it is not clear which.
 */
function placedActor(actor) {
  const tokensOn = (scene) => (actor.isToken ? [] : (scene?.tokens.filter(({ actorId }) => actorId === actor.id) ?? []));
  const [here, everywhere] = [tokensOn(canvas.scene), game.scenes.contents.flatMap(tokensOn)];
  const isLinked = ({ actorLink }) => actorLink;
  if (everywhere.every(isLinked) || here.some(isLinked) || actor.prototypeToken.actorLink) return actor;
  const selected = here.filter((token) => canvas.tokens?.controlled.some(({ id }) => id === token.id));
  const meant = selected.length > 0 ? selected : here;
  return meant.length === 1 ? meant[0].actor : null;
}

/** A request for an action, with the token that is meant for each of its fighters; null if one is not clear. */
function withTokens(request) {
  const placed = (uuid) => (actorAt(uuid) ? placedActor(actorAt(uuid))?.uuid : uuid);
  const move = mapMove(request, placed);
  return fightersIn(move).length === fightersIn(request).length ? { ...request, ...move } : null;
}
