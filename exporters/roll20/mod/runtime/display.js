// Tokens and the turn tracker, made to show the world.

const HEALTH = Object.values(GAME.gauges).filter((gauge) => gauge.health);
const SETTLING_MS = 300;
const OUT_MARKER = "dead";
// The tracker's row for the round. Those who still have a turn are above it.
const DIVIDER = "\u23f3 ";

function paint(token, fighter) {
  const holds = { ...GAME.statuses, out: GAME.turns.is_out };
  const markers = { ...MARKERS, out: OUT_MARKER };
  const isOurs = (marker) => Object.values(markers).includes(marker.split("@")[0]);
  const others = token.get("statusmarkers").split(",").filter((marker) => marker && !isOurs(marker));
  const ours = Object.keys(holds).filter((id) => holds[id](fighter)).map((id) => markers[id]);
  token.set("statusmarkers", [...others, ...new Set(ours)].join(","));

  // Writing to a linked bar would write to its attribute, whichever that is.
  if (HEALTH.length > 0 && token.get("bar1_link") === "") {
    token.set({
      bar1_value: sumOf(HEALTH.map((gauge) => Math.max(0, gauge.size(fighter) - fighter[gauge.spent]))),
      bar1_max: sumOf(HEALTH.map((gauge) => gauge.size(fighter))),
    });
  }
}

function sumOf(numbers) {
  return numbers.reduce((sum, number) => sum + number, 0);
}

function fillTracker(table) {
  const isOurs = ({ id, custom }) => table.ids.includes(id) || String(custom).startsWith(DIVIDER);
  const others = JSON.parse(Campaign().get("turnorder") || "[]").filter((entry) => !isOurs(entry));
  const entry = (id, pr, custom) => ({ id, pr, custom, _pageid: table.page });
  const entryOf = (fighter) => entry(table.ids[fighter.index], GAME.turns.shown(fighter), "");
  const listed = table.fighters.filter((fighter) => saved.fight.members.includes(table.ids[fighter.index]));
  listed.sort((one, other) => (GAME.loop.acts_before(one, other) ? -1 : 1));
  const due = listed.filter((fighter) => GAME.loop.is_fighting(fighter) && GAME.turns.has_turn(fighter));
  const done = listed.filter((fighter) => !due.includes(fighter));
  const ours = [...due.map(entryOf), entry("-1", table.round, DIVIDER + text("mod.round")), ...done.map(entryOf)];
  Campaign().set("turnorder", JSON.stringify(table.round > 0 ? [...ours, ...others] : others));
}

function show(page) {
  const table = new Table(page);
  table.tokens.forEach((token, index) => paint(token, table.fighters[index]));
  if (page === saved.fight.page) fillTracker(table);
  return table;
}

/** Show the world, then say what comes next. */
function carryOn(page) {
  const table = show(page);
  if (table.round === 0) return;
  const actor = GAME.loop.next_actor(table);
  if (GAME.loop.last_side(table, false) !== UNDECIDED) {
    tellGm(row(say("mod.decided"), offer("end")));
  } else if (actor === null) {
    tellGm(row(say("mod.round_over"), nextRoundButton()));
  } else {
    const token = table.tokens[actor.index];
    tellControllers(token, heading(say("mod.turn", actor)) + actionButtons(token, false));
  }
}

const stale = new Set();

/** A sheet changes many attributes at once, so a page waits for the last of them. */
function showSoon(token) {
  const page = token.get("_pageid");
  if (stale.has(page)) return;
  stale.add(page);
  const refresh = () => {
    stale.delete(page);
    show(page);
  };
  setTimeout(guarded(refresh), SETTLING_MS);
}

/** With one health gauge, a number typed in the bar says how much is spent. With several it cannot. */
function takeBar(token) {
  if (!isFighter(token) || token.get("bar1_link") !== "") return;
  const left = Number.parseInt(token.get("bar1_value"));
  if (HEALTH.length === 1 && Number.isInteger(left)) {
    const size = HEALTH[0].size(loneFighter(readFighter(token)));
    store(token.id, HEALTH[0].spent, size - clamp(left, 0, size));
  }
  showSoon(token);
}

function clamp(number, least, most) {
  return Math.min(Math.max(number, least), most);
}
