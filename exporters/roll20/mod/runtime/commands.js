// Chat commands: `!<game> <name> <words> --<input> <value>`. Each handler gets the sender, the words and the inputs.

function selectedFighters(sender) {
  const tokens = sender.selected.map((id) => getObj("graphic", id)).filter(isFighter);
  need(tokens.length > 0, "mod.error.no_fighter");
  return tokens;
}

/** The page that the sender is looking at. */
function pageOf(sender) {
  if (playerIsGM(sender.id)) return getObj("player", sender.id).get("_lastpage") || Campaign().get("playerpageid");
  return Campaign().get("playerspecificpages")[sender.id] ?? Campaign().get("playerpageid");
}

/** Fill in the distances that were left out. Gives those that were typed, and differ from what the map says. */
function measure({ action, inputs }) {
  const others = measuredTo(action, inputs).map(fighterToken);
  return GAME.actions[action].parameters.flatMap((each) => {
    if (!each.measured || !inputs.me || others.length === 0) return [];
    const measured = kindOf(each).clamp(Math.max(...others.map((other) => distanceBetween(fighterToken(inputs.me), other))));
    const given = (inputs[each.name] = inputs[each.name] ?? measured);
    return given === measured ? [] : [{ given, measured }];
  });
}

/** `ticket` is that of the GM's request which it answers, if any. */
function act(sender, [id, ticket], typed) {
  need(Object.keys(GAME.actions).includes(id), "mod.error.unknown", { command: COMMAND });
  const { parameters } = GAME.actions[id];
  const asked = requestOf(ticket);
  const inputs = asked?.action === id ? { ...asked.inputs } : {};
  const lacksTargets = parameters.some((each) => isTargets(each) && !isGiven(each, typed.get(each.name)));
  for (const each of parameters) {
    const [{ name }, words] = [each, typed.get(each.name)];
    if (isGiven(each, words)) inputs[name] = isTargets(each) ? parseTargets(sender, words) : parse(each, words, inputLabel(each));
    else if (name === "me") inputs.me = actingToken(sender);
    else if (!("default" in each) && !(name in inputs) && !lacksTargets) inputs[name] = parse(each, "", inputLabel(each));
  }
  if (lacksTargets) return askHowMany(sender, id, ticket, inputs);
  const move = { action: id, inputs };
  const tokens = fightersIn(move).map(fighterToken);
  const overridden = measure(move);
  findRow(move);
  const page = tokens[0]?.get("_pageid") ?? pageOf(sender);
  const start = (force) => (clear) => {
    const opening = { move: { ...move, force }, scene: page, fight: page, overridden, clear };
    return ticket ? REQUESTS.roll(sender, requestOf(ticket), opening) : SESSION.open(sender, opening);
  };
  return takeOrOffer(sender, start);
}

/** `menu all` also has the actions that are not on offer to this fighter. */
function menu(sender, [which]) {
  const [token] = selectedFighters(sender);
  need(SESSION.controls(sender, token.id), "mod.error.not_yours");
  const ids = which === "all" ? Object.keys(GAME.actions) : offeredTo(token);
  tellPlayer(sender.id, tokenMenu(token, playerIsGM(sender.id), ids));
}

function help(sender) {
  tellPlayer(sender.id, helpMenu(playerIsGM(sender.id)));
}

function selectedToFight(sender) {
  const tokens = selectedFighters(sender);
  for (const each of tokens.map(readFighter)) need(canFight(each), "mod.error.never_fights", { name: each.name });
  return tokens;
}

/** With nothing selected, everyone whom the players can see on the page. */
function start(sender) {
  need(GAME.has_fights, "mod.error.no_fights");
  need(!isFighting(), "mod.error.fighting");
  const inSight = () => fightersOn(pageOf(sender)).map(fighterToken).filter((each) => isInSight(each) && canFight(readFighter(each)));
  const tokens = sender.selected.length > 0 ? selectedToFight(sender) : inSight();
  need(tokens.length > 0, "mod.error.no_fighter");
  saved.fight.page = tokens[0].get("_pageid");
  Campaign().set("initiativepage", saved.fight.page);
  begin(sender, saved.fight.page, { loop: "begin_scene" }, { round: 0, fighters: tokens.map(({ id }) => id).sort() });
}

function fightPage() {
  need(isFighting(), GAME.has_fights ? "mod.error.no_fight" : "mod.error.no_fights");
  return saved.fight.page;
}

function join(sender) {
  const page = fightPage();
  for (const { id } of selectedToFight(sender).filter((token) => !saved.fight.members.includes(token.id))) {
    begin(sender, page, { loop: "add_latecomer", who: id });
  }
}

function leave(sender) {
  const page = fightPage();
  for (const { id } of selectedFighters(sender)) {
    store(id, "present", false);
    clearPassingStates(id);
    saved.fight.members = saved.fight.members.filter((member) => member !== id);
  }
  const { last } = saved;
  reviewCards();
  // A card that passes the turn says what comes next.
  if (saved.last === last) carryOn(page);
}

function end(sender, [when]) {
  requestOrOffer(sender, (clear) => SESSION.end(sender, { fight: fightPage(), clear, isAbrupt: when === "now" }));
}

function set(sender, [holder, field, typed]) {
  const id = holder === "scene" ? "scene" : "fighter";
  const offered = switchesOf(id).find((each) => each.field === field);
  need(offered, "mod.error.unknown", { command: COMMAND });
  const token = id === "fighter" && fighterToken(holder);
  need(!token || hasField(readFighter(token), field), "mod.error.unknown", { command: COMMAND });
  store(holder, field, parse(offered.kind, typed, offered.label));
  show(token ? token.get("_pageid") : pageOf(sender));
  tellPlayer(sender.id, token ? tokenMenu(token, true) : helpMenu(true));
}

function ask(sender, [typed]) {
  need(["true", "false"].includes(typed), "mod.error.not_a_choice", { label: "ask", typed: typed ?? "" });
  saved.askGm = typed === "true";
  help(sender);
}

function language(sender, [id]) {
  need(Object.keys(LANGUAGES).includes(id), "mod.error.not_a_choice", { label: "language", typed: id ?? "" });
  saved.language = id;
  help(sender);
}

const FOR_ALL = { help, menu, act, answer, skip };
const FOR_THE_GM = {
  ...{ start, round: nextRound, join, leave, end },
  ...{ turn: nextTurn, health, force, request: askRoll },
  ...{ change, undo, remind, cancel, go: goOn },
  ...{ set, place, ask, language, install, import: importCharacters, selftest: selfTest },
};

/** The inputs of an action, or else the note or the text of an answer. Only a known name starts one, so other dashes stay text. */
function inputsIn(line, [name, id]) {
  const takesInputs = ["act", "request"].includes(name);
  const known = takesInputs && Object.keys(GAME.actions).includes(id);
  const parameters = known ? GAME.actions[id].parameters : [];
  const names = parameters.map((each) => each.name);
  const start = takesInputs ? new RegExp(`\\s--(${names.join("|")})(?!\\S)`) : /\s--(note|text)(\s.*)/;
  const [, ...rest] = line.split(start);
  const given = rest.filter((_, at) => at % 2 === 0);
  // A name that ends a text, and is also given elsewhere, was typed as part of that text.
  for (const each of parameters.filter((parameter) => kindOf(parameter).isFreeText)) {
    const next = given.includes(each.name) && given[given.indexOf(each.name) + 1];
    const isCut = given.indexOf(next) !== given.lastIndexOf(next);
    need(!isCut, "mod.error.cut_text", { label: inputLabel(each), typed: `--${next}` });
  }
  const inputs = new Map();
  // One space parts a name from its value.
  while (rest.length > 1) inputs.set(rest.shift(), rest.shift().slice(1));
  return inputs;
}

function obey(message) {
  const [command, name = "help", ...words] = message.content.split(/\s--\S/)[0].trim().split(/\s+/);
  // Other scripts' messages come from no player.
  if (message.type !== "api" || command !== COMMAND || !getObj("player", message.playerid)) return;
  const sender = { id: message.playerid, selected: (message.selected ?? []).map((each) => each._id) };
  try {
    const handlers = new Map(Object.entries({ ...FOR_ALL, ...FOR_THE_GM }));
    need(handlers.has(name), "mod.error.unknown", { command: COMMAND });
    need(name in FOR_ALL || playerIsGM(sender.id), "mod.error.gm_only");
    handlers.get(name)(sender, words, inputsIn(message.content, [name, ...words]));
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    const note = inputsIn(message.content, ["answer"]).get("note");
    const kept = note && ["answer", "change"].includes(name) ? row(say("mod.your_note", { note })) : "";
    tellPlayer(sender.id, error.html + kept);
  }
}
