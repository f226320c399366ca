// A roll that is not part of an action changes nothing on the sheet. Its total may go to the turn tracker.

function workOut(roll, values, names) {
  for (const name of names) if (roll.parts[name]) values[name] = callByName(roll.parts[name], values);
}

PLAYERS.roll = (play, attributes) => {
  const [offer, fighters] = [SHEET.offers[play.offer], fightersOf(play, attributes)];
  const [roll, narrator] = [GAME.rolls[offer.id], narratorOf(fighters)];
  const values = liveInputs(roll.parameters, play.inputs, fighters.map(loneFighter));
  workOut(roll, values, ["mode", "pool", "modifier", "against"]);

  const show = (heading, thrown) => {
    const dice = values.pool.read(thrown);
    Object.assign(values, { total: dice.total + values.modifier }, roll.reads && { dice });
    workOut(roll, values, ["margin", "outcome"]);
    const readings = [roll.parts.outcome, ...roll.legend].filter(Boolean);
    const words = readings.map((part) => narrator.word(part.gives, encode(part.gives, callByName(part, values))));
    const card = { ...heading, outcome: asText(words.join(" \u00b7 ")) };
    for (const [name, label] of Object.entries(offer.figures)) {
      Object.assign(card, { [name]: String(values[name]), [`${name}label`]: asText(translated(label)) });
    }
    // Roll20's own sums say nothing of custom faces, successes or a whole formula.
    const { faces, successOn, groups, notation: pool } = values.pool;
    const told = groups ? groups.length > 0 && values.pool.told(dice) : (faces.length || successOn) && { pool, ...dice };
    if (told) card.lines = asText(narrator.line({ step: "roll", who: 0, ...told }));
    if (offer.tracker) card.total = `[[${values.total} ${offer.tracker}]]`;
    setAttrs(play.reset);
    post(attributes, card);
  };
  const goOn = (heading, thrown) => {
    const { pool } = values;
    const next = pool.groups ? pool.nextThrow(thrown) : thrown.length < pool.count && pool;
    if (next) throwDice(attributes, heading, next.notation, (more) => goOn({}, [...thrown, ...more]));
    else show(heading, thrown);
  };
  goOn(headingOf(offer, attributes), []);
};
