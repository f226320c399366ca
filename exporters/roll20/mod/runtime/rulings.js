// What the table does by hand: ending turns, typing health, forcing an action, and asking for a roll.

/** Roll20 does not say who moved the tracker on, or typed in a bar. It counts as the GM's doing. */
function asTheGm(task) {
  const gm = findObjs({ _type: "player" }).find(({ id }) => playerIsGM(id));
  try {
    task({ id: gm.id, selected: [] });
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    tellGm(error.html);
  }
}

function fightTable() {
  const page = fightPage();
  const ids = fightersOn(page);
  return { ids, table: tableOf(worldOf(page, ids)) };
}

function skip(sender, [id]) {
  for (const token of id ? [fighterToken(id)] : selectedFighters(sender)) {
    begin(sender, token.get("_pageid"), skipMove(token.id, playerIsGM(sender.id)));
  }
}

/** End the turn under way. With none, begin the next round. */
function nextTurn(sender) {
  const { ids, table } = fightTable();
  const actor = GAME.loop.next_actor(table);
  if (actor) skip(sender, [ids[actor.index]]);
  else nextRound(sender, []);
}

/** The tracker's arrow sends the first row to the end. Another script may have left it unreadable. */
function takeTracker(campaign, before) {
  const rowsOf = (stored) => String(stored).match(/"id":\s*"[^"]*"/g)?.map((id) => id.split('"')[3]) ?? [];
  const [first, ...rest] = rowsOf(before.turnorder);
  if (saved.fight.round === 0 || !first || !isSame(rowsOf(campaign.get("turnorder")), [...rest, first])) return;
  asTheGm(nextTurn);
  show(saved.fight.page);
}

/** `after` is the round that the button ends. Turns that are left go only once the GM has said so. */
function nextRound(sender, [after, anyway]) {
  const { table } = fightTable();
  const round = Number(after ?? table.round);
  const names = inTurnOrder(table.fighters.filter(hasTurn)).map(({ name }) => name).join(", ");
  if (names && round === table.round && round > 0 && anyway !== "anyway") {
    const confirm = button(say("mod.button.anyway"), `round ${round} anyway`);
    tellPlayer(sender.id, row(say("ruling.turns_left", { names }), confirm));
  } else {
    begin(sender, saved.fight.page, { loop: "begin_round" }, { round });
  }
}

function healthOf(token) {
  const page = token.get("_pageid");
  return healthLevel(tableOf(worldOf(page, union([token.id], fightersOn(page)))).fighters[0]);
}

/** A number with a sign is added, and one without is what is left. */
function health(sender, [typed = "", id]) {
  need(/^[+-]?\d+$/.test(typed), "mod.error.not_health", { typed });
  for (const token of id ? [fighterToken(id)] : selectedFighters(sender)) {
    const change = Number(typed) - (/^\d/.test(typed) ? healthOf(token).value : 0);
    begin(sender, token.get("_pageid"), healthMove(token.id, change));
  }
}

/** Roll20 has already worked out a -3 or a +2 that was typed in the bar. */
function takeBar(token) {
  if (!isFighter(token) || token.get("bar1_link") !== "") return;
  const { value, max } = healthOf(token);
  const left = Math.min(Math.max(Number.parseInt(token.get("bar1_value")), 0), max);
  if (Number.isInteger(left) && left !== value) asTheGm((gm) => health(gm, [String(left), token.id]));
  showSoon(token);
}

/** An effect's marker that is set by hand adds that effect, for as many rounds as its digit says. */
function takeMarkers(token, before) {
  if (!isFighter(token)) return;
  const [was, now] = [before.statusmarkers, token.get("statusmarkers")].map((markers) => markers.split(","));
  for (const kind of EFFECT_KINDS) {
    const [had, has] = [was, now].map((markers) => markers.find((each) => each.split("@")[0] === MARKERS[kind]));
    const isShared = Object.values(MARKERS).filter((each) => each === MARKERS[kind]).length > 1;
    const move = effectMove(token.id, kind, Boolean(has), Number(has?.split("@")[1]) || 0);
    if (had !== has && !isShared) asTheGm((gm) => begin(gm, token.get("_pageid"), move));
  }
  showSoon(token);
}

/** The last action that the rules refused the GM, and the number that its button carries. It serves once. */
let forcible = { number: Date.now(), start: null };

/** Take an action. If the rules refuse it, the GM is offered to force it. `start(force)` is for `requestOrOffer`. */
function takeOrOffer(sender, start) {
  try {
    requestOrOffer(sender, start(undefined));
  } catch (error) {
    if (!(error.key?.startsWith("enum.") && playerIsGM(sender.id))) throw error;
    forcible = { number: forcible.number + 1, start };
    error.html += row(button(say("mod.button.force"), `force ${forcible.number}`));
    throw error;
  }
}

function force(sender, [number]) {
  const { start } = forcible;
  need(start && Number(number) === forcible.number, "mod.error.used");
  forcible.start = null;
  requestOrOffer(sender, start(true));
}

const requestOf = (ticket) => Object.values(saved.requests ?? {}).find(({ id }) => id === ticket);

const REQUESTS = new RollRequests(SESSION, (request) => {
  const id = request.id ?? newTicket();
  saved.requests = { ...saved.requests, [id]: { ...request, id } };
  if (request.rolled.length === request.fighters.length) delete saved.requests[id];
  if (!request.id) postRequest({ ...request, id });
});

/** A button for the inputs in `quick`, and one for them all. */
function queryButtons(label, command, inputs, quick) {
  const queries = inputQueries(inputs);
  const [some, all] = [quick, inputs].map((asked) => command + asked.map((each) => queries.get(each)).join(""));
  return button(escaped(label), some) + (all === some ? "" : button(say("mod.button.more"), all));
}

function postRequest(asked) {
  const { id, action, inputs, fighters, names } = asked;
  const isLeft = (each) => each.name !== "me" && !(each.name in inputs) && !(isToken(each) && "default" in each);
  const left = targetsInput(action) ? [] : GAME.actions[action].parameters.filter(isLeft);
  const needed = left.filter((each) => !("default" in each));
  const buttons = fighters.map((me, at) => queryButtons(names[at], `act ${action} ${id} --me ${me}`, left, needed));
  const terms = askedTerms(asked, new Narrator(text)).map((term) => row(escaped(term)));
  post(heading(say("ruling.asked", { action: text(`action.${action}`) })) + terms.join("") + row(...buttons));
}

/** With no action, those to choose from. With nothing selected, every player character in sight is asked. */
function askRoll(sender, [action], typed) {
  if (!askableActions().includes(action)) {
    const offers = askableActions().map((id) => {
      const inputs = askableInputs(id);
      return queryButtons(text(`action.${id}`), `request ${id}`, inputs, quickInputs(inputs));
    });
    tellPlayer(sender.id, row(say("mod.whom")) + row(...offers));
    return;
  }
  const isHero = (token) => isInSight(token) && readFighter(token).player;
  const heroes = () => fightersOn(pageOf(sender)).map(fighterToken).filter(isHero);
  const tokens = sender.selected.length > 0 ? selectedFighters(sender).filter(isInSight) : heroes();
  const given = askableInputs(action).filter((each) => isGiven(each, typed.get(each.name)));
  const inputs = Object.fromEntries(given.map((each) => [each.name, parse(each, typed.get(each.name), inputLabel(each))]));
  const [fighters, names] = [tokens.map(({ id }) => id), tokens.map((token) => readFighter(token).name)];
  request(REQUESTS.ask(sender, { action, inputs, fighters, names }));
}
