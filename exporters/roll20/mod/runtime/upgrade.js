// The state that an earlier release saved, brought to today's form.

/** Its cards named fighters by token, and kept no steps. Only the last card that was done has `written`. */
function upgradedCard(id, { page, move, named, journal, told, rules, asked }, written) {
  const fighters = union(move.loop ? saved.fight.members : fightersOn(page), named);
  const indexOf = (token) => (fighters.includes(token) ? fighters.indexOf(token) : fighters.push(token) - 1);
  const answerOf = (each) => {
    const answer = kindOf(GAME.questions[each.question].option).mapFighters(each.answer, indexOf);
    return { ...each, who: indexOf(each.who), answer };
  };
  const changeOf = ({ holder, field: name, before, after }) => {
    // A fight's members now follow from who is present.
    if (holder === "fight") return name === "round" ? [{ at: null, name, was: before, now: after }] : [];
    const [at, record] = holder === "scene" ? [holder, SCENE] : [indexOf(holder), FIGHTER];
    const [was, now] = [before, after].map((plain) => record.fields[name].mapFighters(plain, indexOf));
    return [{ at, name, was, now }];
  };
  const card = { format: CARD_FORMAT, rules, id, status: written ? "done" : "waiting", scene: page, fight: page };
  Object.assign(card, { fighters, told, steps: [], need: asked });
  try {
    card.move = mapMove(move, indexOf);
    card.journal = { ...journal, answers: journal.answers.map(answerOf) };
    card.changes = (written ?? []).flatMap(changeOf);
  } catch {
    // It names something that the rules no longer have, so it stays frozen.
    return card;
  }
  const world = worldOf(page, fighters);
  const round = card.changes.find(({ at }) => at === null)?.was ?? world.round;
  return SESSION.adopt({ ...card, round, names: world.fighters.map(({ name }) => name) });
}

/** It kept by token the lists whose entries hold lists. Of a character's tokens, the one in play is written last. */
function moveListsToRows() {
  const moved = Characters.layout.sections.filter(({ since, path }) => since && path.length === 1);
  const rank = (token) => [Campaign().get("playerpageid"), saved.fight.page].indexOf(token.get("_pageid"));
  const tokens = Object.keys(saved.kept).map((id) => getObj("graphic", id)).filter(isFighter);
  for (const { id } of tokens.sort((a, b) => rank(a) - rank(b))) {
    for (const { path: [name] } of moved) if (name in saved.kept[id]) store(id, name, saved.kept[id][name]);
  }
}

function upgradeState() {
  moveListsToRows();
  const cards = mapEntries(saved.cards, (card, ticket) => upgradedCard(ticket, card));
  const last = saved.last && upgradedCard(saved.last.ticket, saved.last.card, saved.last.changes);
  Object.assign(saved, { version: STATE_VERSION, cards, last });
}

function adoptCards() {
  const adopt = (card) => card && SESSION.adopt(card);
  Object.assign(saved, { cards: mapEntries(saved.cards, adopt), last: adopt(saved.last) });
  if (saved.earlier) saved.earlier = saved.earlier.map(adopt);
}
