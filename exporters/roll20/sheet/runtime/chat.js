// Cards in chat. Dice have a card of their own, so that everyone sees that Roll20 threw them.

/** Nothing in it can open or close a call, a query, a roll, a button or the field. */
const asText = (text) => String(text).replace(/[@%?&#[\]{}|=$*\x60<>\r\n]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const asLines = (lines) => lines.filter(Boolean).map(asText).join("\n");

/** `fields` are already escaped. Empty ones are left out. */
function post(attributes, fields, then) {
  const filled = Object.entries(fields).filter(([, value]) => value);
  const text = filled.map(([key, value]) => `{{${key}=${value}}}`).join(" ");
  const audience = Number(attributes[SHEET.whisper]) ? "/w gm " : "";
  startRoll(`${audience}&{template:${SHEET.template}} ${text}`, ({ rollId, results }) => {
    finishRoll(rollId);
    then?.(results);
  });
}

function headingOf(offer, attributes) {
  return { title: asText(translated(`${offer.kind}.${offer.id}`)), who: asText(attributes.character_name) };
}

function throwDice(attributes, heading, notation, then) {
  post(attributes, { ...heading, pool: notation, dice: `[[${notation}]]` }, (results) => then(results.dice.dice));
}

const narratorOf = (fighters) => new Narrator(translated, fighters.map((fighter) => fighter.name));
