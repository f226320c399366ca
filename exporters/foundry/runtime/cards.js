// Chat cards. A card holds a move and its journal; the active GM runs it on the live actors, one at a time.

let lastRequest = Promise.resolve();

async function askGm(request) {
  const gm = game.users.activeGM;
  if (!gm) return ui.notifications.warn(text("ui.no_gm"));
  const sent = { ...request, user: game.user.id };
  const refusal = await (gm.isSelf ? serve(sent) : gm.query(`${SYSTEM}.card`, sent));
  return refusal ? ui.notifications.warn(text(refusal)) : undefined;
}

/** Resolves to the key of a refusal's text, if there is one. */
function serve(request) {
  lastRequest = lastRequest.catch(() => {}).then(() => (request.message ? answerCard(request) : openCard(request)));
  return lastRequest;
}

const actorsOf = (card) => Promise.all(card.actors.map((uuid) => fromUuid(uuid)));

function mayPlay(userId, actor) {
  const user = game.users.get(userId);
  return user.isGM || Boolean(actor?.testUserPermission(user, "OWNER"));
}

async function openCard({ move, actors, user }) {
  const card = { move, actors, journal: emptyJournal() };
  const isGmsOwn = move.loop || GAME.actions[move.action].gm;
  if (!mayPlay(user, isGmsOwn ? null : (await actorsOf(card))[move.inputs.me])) return "ui.not_yours";
  return advance(card, null);
}

async function answerCard({ message: id, answered, answer, note, user }) {
  const message = game.messages.get(id);
  const card = foundry.utils.deepClone(message.getFlag(SYSTEM, "card"));
  // A second click finds the card further on.
  if (!card.need || card.journal.answers.length !== answered) return undefined;
  if (!mayPlay(user, (await actorsOf(card))[card.need.who])) return "ui.not_yours";
  card.journal.answers.push({ question: card.need.question, who: card.need.who, answer, note });
  return advance(card, message);
}

async function throwDice(formula) {
  const roll = await new Roll(formula).evaluate();
  return { roll, thrown: roll.dice[0].results.map(({ result }) => result) };
}

async function advance(card, message) {
  const actors = await actorsOf(card);
  const world = worldOf(actors, game.combat?.round ?? 0);
  const rolls = [...(message?.rolls ?? [])];
  if (card.move.loop === "begin_round") world.round -= 1;
  let result = replay(world, card.move, card.journal);
  while (result.need && result.need.need !== "answer") {
    const { need } = result;
    const { roll, thrown } = await throwDice(need.need === "roll" ? need.pool : `1d${need.among}`);
    if (need.need === "roll") {
      rolls.push(roll);
      card.journal.rolls.push({ pool: need.pool, thrown });
    } else {
      card.journal.draws.push({ among: need.among, drawn: thrown[0] - 1 });
    }
    result = replay(world, card.move, card.journal);
  }
  if (result.refusal) return result.refusal;
  if (result.world) await applyWorld(actors, world, result.world);

  const stored = { ...card, journal: result.journal, need: result.need ?? null };
  const data = { content: await cardContent(actors, result), rolls, flags: { [SYSTEM]: { card: stored } } };
  await (message ? message.update(data) : ChatMessage.create(data));
  if (result.world) await game.combat?.followRules();
  return undefined;
}

function cardContent(actors, { steps, need }) {
  const narrator = new Narrator(
    text,
    actors.map((actor) => actor.name),
  );
  const question = need && GAME.questions[need.question];
  return render("card", {
    lines: steps.map((step) => narrator.line(step)).filter(Boolean),
    question: need && narrator.question(need),
    takesNote: question?.note,
    options: need?.options.map(({ answer, refusal }) => ({
      answer: JSON.stringify(answer),
      label: narrator.word(question.option, answer),
      refusal: refusal && text(refusal),
    })),
  });
}

function bindCard(message, html) {
  const card = message.getFlag(SYSTEM, "card");
  for (const button of card ? html.querySelectorAll("[data-answer]") : []) {
    button.addEventListener("click", () =>
      askGm({
        message: message.id,
        answered: card.journal.answers.length,
        answer: JSON.parse(button.dataset.answer),
        note: html.querySelectorAll("[data-note]")[0]?.value ?? "",
      }),
    );
  }
}
