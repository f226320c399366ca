// The state that the first release saved, brought to today's form.

/** Its cards named fighters by token, and kept no steps. `last` has what the last move changed. */
function upgradedCard(id, { page, move, named, journal, told, rules, asked }, last) {
  const fighters = union(SESSION.host.seated({ scene: page, move }), named);
  const indexOf = (token) => (fighters.includes(token) ? fighters.indexOf(token) : fighters.push(token) - 1);
  const answers = journal.answers.map((each) => {
    const kind = kindOf(GAME.questions[each.question]?.option ?? {});
    return { ...each, who: indexOf(each.who), answer: kind.mapFighters(each.answer, indexOf) };
  });
  const changeOf = ({ holder, field: name, before, after }) => {
    const kind = (holder === "scene" ? SCENE : FIGHTER).fields[name];
    const [was, now] = [before, after].map((plain) => (kind ? kind.mapFighters(plain, indexOf) : plain));
    return { at: holder === "fight" ? null : holder === "scene" ? holder : indexOf(holder), name, was, now };
  };
  // A fight's members now follow from who is present.
  const changes = (last?.changes ?? []).filter((each) => each.holder !== "fight" || each.field === "round").map(changeOf);
  const known = move.loop || move.action in GAME.actions ? mapMove(move, indexOf) : move;
  const world = worldOf(page, fighters);
  return SESSION.adopt({
    ...{ format: CARD_FORMAT, rules, id, status: last ? "done" : "waiting", scene: page, fight: page, told },
    ...{ fighters, names: world.fighters.map(({ name }) => name), move: known, journal: { ...journal, answers } },
    ...{ round: changes.find(({ at }) => at === null)?.was ?? world.round, steps: [], need: asked, changes },
  });
}

function upgradeState() {
  const cards = mapEntries(saved.cards, (card, ticket) => upgradedCard(ticket, card));
  const last = saved.last && upgradedCard(saved.last.ticket, saved.last.card, saved.last);
  Object.assign(saved, { version: STATE_VERSION, cards, last });
}
