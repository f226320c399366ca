// What a card must not tell players of hidden fighters. `hidden` are their indexes.
//
// One who attacks or is attacked is "someone". Of any other there is no trace, or players could count an ambush.

/** Those whom a step, or a need, is about. */
function fightersOf(step) {
  const found = typeof step.who === "number" ? [step.who] : [];
  const collect = (kind, plain) => kindOf(kind).mapFighters(plain, (index) => found.push(index));
  /** @type {any} */
  const event = GAME.events.find(({ id }) => id === step.event);
  const question = GAME.questions[step.question];
  for (const each of event?.values ?? []) collect(each, step.values[each.name]);
  for (const each of question?.context ?? []) collect(each, step.context[each.name]);
  return found;
}

/** Whether all who take part in a card are hidden, so that there is nothing in it for the others to see. */
function isSecretCard({ move, steps, need }, hidden) {
  const [named, met] = [fightersIn(move), [...steps, need ?? {}].flatMap(fightersOf)];
  return named.length > 0 && [...named, ...met].every((index) => hidden.includes(index));
}

const unmentioned = ({ move }, hidden) => hidden.filter((index) => !fightersIn(move).includes(index));

/** What an action does to someone in sight is told, whoever else it concerns. */
function isSecretStep(card, hidden, step) {
  const [about, secret] = [fightersOf(step), unmentioned(card, hidden)];
  const isSecret = (index) => secret.includes(index);
  return about.some(isSecret) && (Boolean(card.move.loop) || about.every(isSecret));
}

/** Even a sum with no part of a hidden foe's may tell of it, by a bonus that is there or is not. */
function publicSums({ move, steps, sums }, hidden) {
  const concerned = (sum) => [...fightersIn(move), ...fightersOf(steps[sum.at] ?? {}), ...partsOf(sum).map(({ who }) => who)];
  return (sums ?? []).filter((sum) => !concerned(sum).some((index) => hidden.includes(index)));
}

/** A card to show. Each step keeps its place, and `someone` is the name of those who are hidden. */
function withoutSecrets(card, hidden, someone) {
  const secret = unmentioned(card, hidden);
  const shown = (step) => {
    if (!step.options || !kindOf(GAME.questions[step.question].option).isReference) return step;
    return { ...step, options: step.options.filter(({ answer }) => !secret.includes(answer)) };
  };
  return {
    ...card,
    names: card.names.map((name, index) => (hidden.includes(index) ? someone : name)),
    steps: card.steps.map((step) => (isSecretStep(card, hidden, step) ? { step: "secret" } : shown(step))),
    sums: publicSums(card, hidden),
    need: card.need && !secret.includes(card.need.who) ? shown(card.need) : null,
  };
}
