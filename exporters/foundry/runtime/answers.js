// A card that waits: who is awaited and told, and what their clicks and notes send.

/** The awaited players who are connected and may read the card. With none, it is up to the GM. */
function reachable(card, need = card.need) {
  const whisper = card.audience?.whisper ?? [];
  return SESSION.awaited(card, need).filter(({ id, active }) => active && (whisper.length === 0 || whisper.includes(id)));
}

/** Whom everyone reads that the card waits for. */
function awaitedWords(card) {
  const names = (users) => users.map(({ name }) => name).join(", ");
  const [here, away] = [reachable(card), SESSION.awaited(card).filter(({ active }) => !active)];
  if (here.length > 0) return fill("ui.waiting_for", { who: names(here) });
  return away.length > 0 ? fill("ui.waiting_for_absent", { who: names(away) }) : text("ui.waiting_for_gm");
}

/** The chat may be folded away, or scrolled up. */
function callToAnswer(message) {
  const card = message.isContentVisible && cardOf(message);
  if (!card?.need || card.selfTest || SESSION.isFrozen(card)) return;
  const players = reachable(card);
  if (!(players.length > 0 ? players.includes(game.user) : game.user.isGM)) return;
  ui.notifications.info(text("ui.your_answer"));
  /** @type {any} The community's types for v13's chat log are still a stub. */
  const chat = ui.chat;
  chat.scrollBottom();
  chat.notify(message, { newMessage: false });
}

/** Who is awaited depends on who is connected. */
function onUserConnected(user) {
  const concerns = (waiting) => SESSION.awaited(waiting).includes(user);
  if (isReferee()) run(() => SESSION.remind(game.user, concerns));
}

/** Notes that were typed and are not on their card yet. A card is drawn again whenever anyone changes it. */
const drafts = new Map();

/** To type a ruling of one's own is to choose it over the usual one, where there is just that choice. */
function answerWithNote(step, note) {
  const others = step.options.filter(({ answer, refusal }) => !refusal && !areEqual(answer, step.answer));
  const replacesTheUsual = GAME.questions[step.question].gm && !step.by && !step.note && note.trim() !== "";
  return replacesTheUsual && others.length === 1 ? others[0].answer : step.answer;
}

function listenToNote(field, card, at, give) {
  const step = card.steps[at];
  const { question, who } = step ?? card.need;
  const key = JSON.stringify([keyOf(card), at, question, who]);
  if (drafts.get(key)?.trim() === (step?.note ?? "")) drafts.delete(key);
  field.value = drafts.get(key) ?? field.value;
  const enter = () => {
    drafts.set(key, field.value);
    if (step && field.value.trim() !== (step.note ?? "")) give(answerWithNote(step, field.value));
  };
  field.addEventListener("input", () => drafts.set(key, field.value));
  field.addEventListener("keydown", (event) => event.key === "Enter" && enter());
  // A button of the same question takes the note along. Going to another window is not done typing.
  field.addEventListener("focusout", ({ relatedTarget }) => {
    const staysNear = field.closest("[data-at]").contains(relatedTarget) || field.ownerDocument.activeElement === field;
    if (!staysNear) enter();
  });
}

/** A text that is refused stays in its box, to be mended. */
function listenToText(element, card, at, give) {
  const field = element.querySelector("[data-text]");
  const { question, who } = card.steps[at] ?? card.need;
  const key = JSON.stringify([keyOf(card), at, question, who, "text"]);
  if (drafts.get(key)?.trim() === card.steps[at]?.answer) drafts.delete(key);
  field.value = drafts.get(key) ?? field.value;
  const enter = () => field.value.trim() !== "" && give(field.value.trim());
  field.addEventListener("input", () => drafts.set(key, field.value));
  field.addEventListener("keydown", (event) => event.key === "Enter" && enter());
  element.querySelector("[data-send-text]").addEventListener("click", enter);
}

function listenToCard(content, card) {
  const send = (request) => askGm({ message: keyOf(card), revision: card.revision, ...request });
  content.querySelector("[data-undo]")?.addEventListener("click", () => send({ undo: true }));
  content.querySelector("[data-roll-instead]")?.addEventListener("click", () => send({ rollInstead: true }));
  for (const question of content.querySelectorAll("[data-at]")) {
    const at = Number(question.dataset.at);
    const note = question.querySelector("[data-note]");
    const give = (answer) => send({ at, answer, note: note?.value ?? "" });
    for (const button of question.querySelectorAll(".rules-options button")) {
      button.addEventListener("click", () =>
        give(JSON.parse(button.dataset.answer ?? question.querySelector("select").value)),
      );
    }
    if (note) listenToNote(note, card, at, give);
    if (question.querySelector("[data-text]")) listenToText(question, card, at, give);
  }
}

/** The ways through a refusal that a GM is offered, as `Session` takes them. */
function waysThrough(request, refusal) {
  const { held_up: heldUp, open_question: openQuestion, mid_fight: midFight } = SESSION.refusals;
  // A latecomer needs none: they come in by themselves once the card is over.
  if (!game.user.isGM || request.loop === "add_latecomer") return [];
  if (refusal === openQuestion && request.undo) return ["cancel"];
  return { [heldUp]: ["settle", "cancel"], [midFight]: ["end"] }[refusal] ?? [];
}

/** The question of the card that was just asked again, where its options fit in a dialog and are nobody's name. */
function questionInTheWay() {
  const card = SESSION.waiting().at(-1);
  const question = card?.need.question && cardView(card, game.user).question;
  if (!question || question.isList || kindOf(GAME.questions[card.need.question].option).isReference) return null;
  const allowed = question.options.filter(({ refusal }) => !refusal);
  const about = { message: keyOf(card), revision: card.revision, at: question.at };
  return { text: question.text, allowed, give: ({ answer }) => askGm({ ...about, answer: JSON.parse(answer) }) };
}

/** The GM settles a card by answering it there and then, and their request goes on. */
async function offerWayThrough(request, refusal, ways) {
  const cards = SESSION.waiting().map(keyOf);
  const question = ways.includes("settle") && questionInTheWay();
  const answers = new Map(question ? question.allowed.map((option, at) => [`answer${at}`, option]) : []);
  const others = [...ways.filter((how) => !question || how !== "settle"), "wait"];
  const labels = [...[...answers].map(([id, { label }]) => [id, label]), ...others.map((how) => [how, `ui.clear.${how}`])];
  const words = question ? fill("ui.clear.answer", { question: question.text }) : text(refusal);
  const how = await choose("ui.clear.title", words, Object.fromEntries(labels));
  if (question && answers.has(how)) await question.give(answers.get(how));
  if (how && how !== "wait") await askGm({ ...request, clear: { how, cards } });
}
