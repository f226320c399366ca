// A move under way is a card: { page, owner, move, named, journal, told, rules }. It is run again from its
// start, on the live world, each time that an answer comes. While it waits, it is kept under a ticket that its
// buttons carry, and a ticket serves once.

const MOST_BUTTONS = 20;

function newTicket() {
  saved.tickets += 1;
  return String(saved.tickets);
}

/** A card's move and answers, with each fighter replaced. */
function mapCard({ move, journal }, change) {
  const named = (name) => GAME.actions[move.action].parameters.find((each) => each.name === name);
  const inputs = mapEntries(move.inputs ?? {}, (plain, name) => kindOf(named(name)).mapFighters(plain, change));
  return [{ ...move, inputs, who: change(move.who) }, { ...journal, answers: mapAnswers(journal.answers, change) }];
}

function mapAnswers(answers, change) {
  return answers.map(({ question, who, answer, note }) => ({
    question,
    who: change(who),
    answer: kindOf(GAME.questions[question].option).mapFighters(answer, change),
    note,
  }));
}

/** Run a card until it is over, refused or in need of an answer, rolling its dice on the way. */
function run(card, table) {
  for (;;) {
    const [move, journal] = mapCard(card, (id) => table.indexOf(id));
    const result = replay(table.world, move, journal, { waitForGm: saved.askGm });
    const { need: wanted, pool, count, sides, among } = result.need ?? {};
    if (wanted === "roll") {
      card.journal.rolls.push({ pool, thrown: Array.from({ length: count }, () => randomInteger(sides)) });
    } else if (wanted === "draw") {
      card.journal.draws.push({ among, drawn: randomInteger(among) - 1 });
    } else {
      return result;
    }
  }
}

/** Post the lines that the table has not read yet. */
function narrate(card, table, steps) {
  const lines = steps.map((step) => table.narrator.line(step)).filter((line) => line !== null);
  const first = lines.findIndex((line, at) => line !== card.told[at]);
  card.told = lines;
  if (first < 0) return;
  const title = card.move.action ? heading(say(`action.${card.move.action}`)) : "";
  post(title + lines.slice(first).map((line) => `<p style="${STYLE.row}">${escaped(line)}</p>`).join(""));
}

/** A button for each option that is allowed, and the reason for each that is not. */
function optionButtons(table, { question: id, options }, command) {
  const { option: kind, note } = GAME.questions[id];
  const legal = options.filter((option) => option.refusal === null);
  if (kind.tag === "int" && options.length > MOST_BUTTONS) {
    const range = { least: legal[0].answer, most: legal[legal.length - 1].answer };
    return row(button(say("mod.range", range), `${command} ?{${text("mod.number")}|${range.least}}`));
  }
  const rows = options.map(({ answer, refusal }) => {
    const label = escaped(table.narrator.word(kind, answer));
    const chosen = `${command} ${kindOf(kind).mapFighters(answer, (index) => table.ids[index])}`;
    const noted = note ? button(say("mod.button.note"), `${chosen} --note ?{${text("mod.note")}}`) : "";
    if (refusal === null) return row(button(label, chosen), noted);
    const hidden = kind.tag === "fighter" && table.tokens[answer].get("layer") !== "objects";
    return hidden ? "" : row(`<s>${label}</s>`, `<i>${say(refusal)}</i>`);
  });
  return rows.join("");
}

function pose(card, table, wanted) {
  const ticket = newTicket();
  saved.cards[ticket] = card;
  card.asked = { question: wanted.question, who: table.ids[wanted.who] };
  const html = heading(escaped(table.narrator.question(wanted))) + optionButtons(table, wanted, `answer ${ticket}`);
  if (GAME.questions[wanted.question].gm) tellGm(html);
  else tellControllers(table.tokens[wanted.who], html);
}

function finish(card, table, world, asks) {
  const changes = table.changesTo(world);
  if (card.move.loop) {
    changes.push({ holder: "fight", field: "members", before: saved.fight.members, after: table.ids });
  }
  for (const { holder, field, after } of changes) store(holder, field, after);
  saved.last = { ticket: newTicket(), card, changes };
  asks.forEach((ask, at) => {
    if (!GAME.questions[ask.question].gm || ask.forced || saved.askGm) return;
    const word = table.narrator.word(GAME.questions[ask.question].option, ask.answer);
    const taken = row(say("mod.taken", { answer: word }));
    const buttons = optionButtons(table, ask, `change ${saved.last.ticket} ${at}`);
    tellGm(heading(escaped(table.narrator.question(ask))) + taken + buttons);
  });
  if (card.move.loop === "begin_scene") begin(card.page, null, { loop: "begin_round" });
  else carryOn(card.page);
}

function advance(card) {
  // The turn loop sees the fight's members alone, and those whom the move brings in.
  const table = new Table(card.page, card.move.loop && [...saved.fight.members, ...card.named]);
  need(card.named.every((id) => table.ids.includes(id)), "mod.error.no_fighter");
  const result = run(card, table);
  need(!result.refusal, result.refusal);
  const asks = result.steps.filter((step) => step.step === "ask");
  // Forced and default answers are written down too, or a later answer to the same question would take their place.
  card.journal.answers = mapAnswers(asks, (index) => table.ids[index]);
  narrate(card, table, result.steps);
  if (result.need) pose(card, table, result.need);
  else finish(card, table, result.world, asks);
}

function openTickets() {
  return Object.keys(saved.cards).filter((ticket) => saved.cards[ticket].rules === RULES);
}

/** Take a waiting card back up. */
function resume(ticket) {
  const card = saved.cards[ticket];
  delete saved.cards[ticket];
  advance(card);
}

/** `owner` has one move at a time, or dice that displease could be rolled again. `named` are the move's fighters. */
function begin(page, owner, move, named = []) {
  const waiting = openTickets().find((ticket) => saved.cards[ticket].owner === owner);
  if (waiting) resume(waiting);
  need(!waiting, "mod.error.waiting");
  advance({ page, owner, move, named, journal: emptyJournal(), told: [], rules: RULES });
}

/** What was typed or clicked, as an answer. The rules have the last word on it. */
function answerFrom({ question, who }, typed, note) {
  const { option, note: takesNote } = GAME.questions[question];
  return { question, who, answer: parse(option, typed, text("mod.answer")), note: takesNote ? note : "" };
}

function answer(sender, [ticket, typed], inputs) {
  need(Object.keys(saved.cards).includes(ticket), "mod.error.used");
  const card = saved.cards[ticket];
  need(card.rules === RULES, "mod.error.frozen");
  const { question, who } = card.asked;
  const mayAnswer = playerIsGM(sender.id) || (!GAME.questions[question].gm && controls(sender.id, fighterToken(who)));
  need(mayAnswer, "mod.error.not_yours");
  card.journal.answers.push(answerFrom(card.asked, typed, inputs.get("note")?.trim()));
  resume(ticket);
}

/** Put back what the last move changed, unless someone has changed it since. */
function takeBack() {
  const { card, changes } = saved.last;
  need(card.rules === RULES, "mod.error.frozen");
  const now = { ...new Table(card.page).holders(), fight: saved.fight };
  need(changes.every(({ holder, field, after }) => isSame(now[holder]?.[field], after)), "mod.error.too_late");
  for (const { holder, field, before } of changes) store(holder, field, before);
  saved.last = null;
}

function undo() {
  need(openTickets().length === 0, "mod.error.open");
  need(saved.last, "mod.error.too_late");
  const { page } = saved.last.card;
  takeBack();
  post(row(say("mod.undone")));
  carryOn(page);
}

/** Play the last move again on the same dice, with another of the GM's answers. */
function change(sender, [ticket, at, typed], inputs) {
  need(saved.last && saved.last.ticket === ticket, "mod.error.too_late");
  const { card } = saved.last;
  const asked = card.journal.answers.find((each, index) => String(index) === at);
  need(asked, "mod.error.too_late");
  const changed = answerFrom(asked, typed, inputs.get("note")?.trim());
  takeBack();
  card.journal.answers[at] = changed;
  post(row(say("mod.changed")));
  show(card.page);
  advance(card);
}
