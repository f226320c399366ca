// Values in chat commands: the query by which Roll20 asks for one, and how what comes back is read.

const NOTHING = "-";
const LOOK_ALIKES = { "|": "\u00a6", ",": "\u201a", ":": "\ua789" };
const TO_FULL_WIDTH = 0xfee0;

/** Text for a query. Marks become look-alikes: in a button's link, even a colon would end a protocol's name. */
function promptOf(plain) {
  const lookAlike = (mark) => LOOK_ALIKES[mark] ?? String.fromCharCode(mark.charCodeAt(0) + TO_FULL_WIDTH);
  return String(plain).replace(/[@%#&[\]{}$<>|,:]/g, lookAlike).replace(/\s+/g, " ").trim();
}

/** What asks for a value in a command. It starts from the default, which a drop-down has as its first option. */
function queryOf(described, label) {
  const { isReference, choices } = kindOf(described);
  if (isReference) return `@{target|${promptOf(label)}|token_id}`;
  if (choices.length === 0) return `?{${promptOf(label)}|${promptOf(described.default ?? "")}}`;
  const ordered = [...new Set([...choices.filter((each) => each === described.default), ...choices])];
  const option = (plain) => `${promptOf(new Narrator(text).word(described, plain)) || NOTHING},${plain ?? NOTHING}`;
  return ordered.length > 1 ? `?{${promptOf(label)}|${ordered.map(option).join("|")}}` : ordered[0];
}

/** A typed value in plain form, but for a fighter, who stays a token's id. */
function parse(described, asTyped = "", label) {
  const kind = kindOf(described);
  // A text keeps its blanks. A default that was left as its query showed it may hold look-alikes.
  if (kind.isFreeText) return asTyped && asTyped === promptOf(described.default ?? "") ? described.default : asTyped;
  const typed = asTyped.trim();
  if (described.on) return typed;
  const plain = kind.parse(typed);
  if (kind.isReference && plain !== null) return fighterToken(typed).id;
  const key = kind.hasBounds ? "mod.error.not_a_number" : "mod.error.not_a_choice";
  need(kind.accepts(plain), key, { ...described, label, typed });
  return plain;
}

/** An input that is left out takes its default, and so does one left blank, unless it is a text. */
function isGiven(described, typed) {
  return typed !== undefined && (kindOf(described).isFreeText || typed.trim() !== "");
}

const isSwitch = (described) => kindOf(described).members.includes(true);
const isToken = (described) => kindOf(described).isReference;
const inputLabel = ({ name }) => text(name === "foe" ? "page.target" : `input.${name}`);

/** The same words, with a number after those that come again. */
function numberedApart(words, separator, taken = []) {
  const all = [...taken];
  for (const each of words) {
    let numbered = each;
    for (let number = 2; all.includes(numbered); number += 1) numbered = `${each}${separator}${number}`;
    all.push(numbered);
  }
  return all.slice(taken.length);
}

/** By input, the end of a command that asks for it. Roll20 asks only once for two queries that read the same. */
function inputQueries(inputs) {
  const label = (each) => (each.measured ? fill("page.measured", { label: inputLabel(each) }) : inputLabel(each));
  const prompts = numberedApart(inputs.map(label).map(promptOf), " ");
  const query = (each, at) => (each.measured ? `?{${prompts[at]}|}` : queryOf(each, prompts[at]));
  return new Map(inputs.map((each, at) => [each, ` --${each.name} ${query(each, at)}`]));
}

/** A button asks for targets, and for a first choice that says which kind of action it is. */
function quickInputs(inputs) {
  const first = inputs.find((each) => !isToken(each) && !each.measured);
  const saysWhich = (each) => each === first && kindOf(each).members.length > 0 && !isSwitch(each);
  return inputs.filter((each) => isToken(each) || saysWhich(each));
}

/** A button for each action: `quick` and `full` end its command, and `own` says that a token takes it. */
function actionOffers() {
  return Object.entries(GAME.actions).flatMap(([action, { parameters, gm }]) => {
    // With a list of targets, the buttons that say how many ask for the rest.
    const inputs = parameters.filter(({ name, on }) => name !== "me" && !on && !targetsInput(action));
    const queries = inputQueries(inputs);
    const offer = (label, asked) => {
      const [quick, full] = [quickInputs(asked), asked].map((some) => some.map((each) => queries.get(each)).join(""));
      return { action, label, own: fighterInputs(action).includes("me"), gm, aims: asked.some(isToken), quick, full };
    };
    // Roll20 asks for every target that a command names, so doing without one takes another button.
    const needed = inputs.filter((each) => !isToken(each) || !("default" in each));
    const label = text(`action.${action}`);
    const alone = needed.length < inputs.length ? [offer(fill("page.no_target", { action: label }), needed)] : [];
    return [offer(label, inputs), ...alone];
  });
}
