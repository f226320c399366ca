// An action is replayed on the character as it stands, outside any fight, until it needs dice or an answer.
// Its play gains a `journal`, and the number of steps already `shown`.

/** The words for the roll's result, wherever the events give one. */
function outcomesIn(steps, offer, narrator) {
  return steps.flatMap((step) => {
    const values = step.step === "tell" ? GAME.events.find(({ id }) => id === step.event).values : [];
    const readings = values.filter((value) => offer.readings.includes(value.id));
    return readings.map((value) => narrator.word(value, step.values[value.name]));
  });
}

function playAction(play, attributes, heading = headingOf(SHEET.offers[play.offer], attributes)) {
  const [offer, fighters] = [SHEET.offers[play.offer], fightersOf(play, attributes)];
  const before = { round: 0, scene: Characters.readCells(SHEET.scene, attributes), sides: [{}, {}], fighters };
  const move = { action: offer.id, inputs: play.inputs };
  const { steps, journal, refusal, need, world } = replay(before, move, play.journal ?? emptyJournal());
  const narrator = narratorOf(fighters);
  if (refusal) {
    const lines = asText(narrator.fill("sheet.chat.refused", { why: translated(refusal) }));
    return post(attributes, { ...heading, lines });
  }
  if (need && need.need !== "answer") {
    return throwDice(attributes, heading, need.pool ?? `1d${need.among}`, (thrown) => {
      if (need.pool) journal.rolls.push({ pool: need.pool, thrown });
      else journal.draws.push({ among: need.among, drawn: thrown[0] - 1 });
      withAttributes((now) => playAction({ ...play, journal }, now, {}));
    });
  }
  const fresh = steps.slice(play.shown);
  const card = {
    ...heading,
    outcome: asText(outcomesIn(fresh, offer, narrator).join(" \u00b7 ")),
    lines: asLines(fresh.map((step) => narrator.line(step))),
  };
  if (need) return askInChat(card, need, narrator, { ...play, journal, shown: steps.length }, attributes);
  save(world.fighters[0], attributes, { ...play.reset, ...Characters.writeCells(SHEET.scene, world.scene) });
  post(attributes, { ...card, note: play.foe && asLines(changesToNote(narrator, play.foe, world.fighters[1])) });
}

PLAYERS.action = playAction;
