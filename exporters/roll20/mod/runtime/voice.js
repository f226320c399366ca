// Who a card speaks as, and who hears what. A token that is not on the token layer is hidden.

/** The indexes of the fighters who are hidden from a player, or with none from the table. */
function hiddenOn(card, player = null) {
  const isHidden = (id) => getObj("graphic", id) && !isInSight(getObj("graphic", id));
  return card.fighters.flatMap((id, index) => (isHidden(id) && !(player && SESSION.controls(player, id)) ? [index] : []));
}

/** A card as a player, or with none the table, may see it. Null if they may see nothing of it. */
function seenBy(card, player = null) {
  const hidden = hiddenOn(card, player);
  return isSecretCard(card, hidden) ? null : withoutSecrets(card, hidden, text("mod.someone"));
}

/** A character speaks with its picture, unless its token goes by another name. */
function speakerFor(card) {
  const index = card.move.inputs?.me ?? card.move.who;
  const token = getObj("graphic", card.fighters[index] ?? "");
  if (!isFighter(token) || !isInSight(token)) return SPEAKER;
  const character = characterOf(token);
  return card.names[index] === character.get("name") ? `character|${character.id}` : card.names[index].replace(/\|/g, "/");
}

/** Post what `htmlOf` makes of a card. Those who may see more of it than the table get a whisper too. */
function postAbout(card, htmlOf) {
  const shownTo = (player) => {
    const seen = seenBy(card, player);
    return seen ? htmlOf(seen) : "";
  };
  const [open, whole] = [shownTo(null), htmlOf(card)];
  if (open) post(open, "", { speaker: speakerFor(card) });
  if (open === whole) return;
  for (const player of findObjs({ _type: "player" }).filter(({ id }) => !playerIsGM(id))) {
    if (shownTo(player) !== open && whisperTo(player.id)) tellPlayer(player.id, shownTo(player));
  }
  post(whole, "/w gm ", { isKept: true });
}
