// An action's list of targets. Roll20 asks for as many tokens as a command names, and then drops the selection. So the
// sender is first asked how many, and each button names the one who acts.

const SELECTED = "selected";
const MOST_TARGETS = 12;

/** Ids with blanks between them, the word for the selection, or a dash for nobody. */
function parseTargets(sender, typed) {
  const words = typed.trim().split(/\s+/).filter((word) => word !== NOTHING);
  return (words[0] === SELECTED ? selectedFighters(sender) : words.map(fighterToken)).map(({ id }) => id);
}

/** `given` are the inputs that are known already. `ticket` is that of the GM's request, if it answers one. */
function askHowMany(sender, action, ticket, given) {
  need(!given.me || SESSION.controls(sender, given.me), "mod.error.not_yours");
  const { parameters } = GAME.actions[action];
  const targets = parameters.find(isTargets);
  const known = Object.entries(given).map(([name, plain]) => ` --${name} ${promptOf(plain ?? NOTHING)}`).join("");
  const left = parameters.filter((each) => each !== targets && !(each.name in given));
  const offer = (label, words) => {
    const command = `act ${action}${ticket ? ` ${ticket}` : ""}${known} --${targets.name} ${words}`;
    return queryButtons(label, command, left, quickInputs(left).filter((each) => !isToken(each) || !("default" in each)));
  };
  const isGm = playerIsGM(sender.id);
  const page = given.me ? fighterToken(given.me).get("_pageid") : pageOf(sender);
  const inSight = fightersOn(page).filter((id) => isGm || isInSight(fighterToken(id))).slice(0, MOST_TARGETS);
  const clicks = inSight.map((_, at) => `@{target|${promptOf(text("page.target"))} ${at + 1}|token_id}`);
  const buttons = [offer("0", NOTHING), ...clicks.map((_, at) => offer(String(at + 1), clicks.slice(0, at + 1).join(" ")))];
  if (isGm && !left.some(isToken)) buttons.push(offer(text("mod.button.selection"), SELECTED));
  tellPlayer(sender.id, heading(say(`action.${action}`)) + row(say("mod.how_many")) + row(...buttons));
}
