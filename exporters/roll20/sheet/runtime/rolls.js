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
    values.total = dice.total + values.modifier;
    workOut(roll, values, ["margin", "outcome"]);
    const readings = [roll.parts.outcome, ...roll.legend].filter(Boolean);
    const words = readings.map((part) => narrator.word(part.gives, encode(part.gives, callByName(part, values))));
    const card = { ...heading, outcome: asText(words.join(" \u00b7 ")) };
    for (const [name, label] of Object.entries(offer.figures)) {
      Object.assign(card, { [name]: String(values[name]), [`${name}label`]: asText(translated(label)) });
    }
    // Roll20's own sum says nothing of custom faces or successes.
    const { faces, successOn, notation: pool } = values.pool;
    if (faces.length || successOn) card.lines = asText(narrator.line({ step: "roll", who: 0, pool, ...dice }));
    if (offer.tracker) card.total = `[[${values.total} ${offer.tracker}]]`;
    setAttrs(play.reset);
    post(attributes, card);
  };
  const heading = headingOf(offer, attributes);
  if (values.pool.count > 0) throwDice(attributes, heading, values.pool.notation, (thrown) => show({}, thrown));
  else show(heading, []);
};
