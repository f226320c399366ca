// The rolls that the GM asks for. A request is plain data, which its platform stores and shows with its buttons:
//
//   action, inputs    what to roll, and what the GM says of it
//   fighters, names   the platform's id, and the name, of each fighter asked
//   rolled            the ids of those who have rolled

/** The inputs that the GM may set. Each player picks a target, and the map gives the distance. */
const askableInputs = (action) => GAME.actions[action].parameters.filter((each) => !kindOf(each).onlyFighters && !each.measured);

/** The actions that players take, plain checks first. Those that declare no roll count only if none does. */
function askableActions() {
  const own = Object.keys(GAME.actions).filter((id) => !GAME.actions[id].gm && fighterInputs(id).includes("me") && !rowInput(id));
  const rolling = own.filter((id) => GAME.actions[id].roll);
  return (rolling.length > 0 ? rolling : own).sort((a, b) => fighterInputs(a).length - fighterInputs(b).length);
}

const isStillAsked = (request, id) => request.fighters.includes(id) && !request.rolled.includes(id);

/** What the GM says of a roll, in words. */
function askedTerms({ action, inputs }, narrator) {
  const given = askableInputs(action).filter(({ name }) => name in inputs);
  return given.map((each) => {
    const [label, value] = [narrator.text(`input.${each.name}`), inputs[each.name]];
    return value === true ? label : narrator.fill("ruling.term", { label, value: narrator.word(each, value) });
  });
}

/** As in `Session`, each generator gives the key of a refusal's text, or null. `keep` stores a request. */
class RollRequests {
  constructor(session, keep) {
    this.session = session;
    this.keep = keep;
  }

  /** Inputs at their default are left to the players, but for the first choice, which says which roll it is. */
  *ask(user, { action, inputs, fighters, names }) {
    if (!this.session.host.isGm(user)) return this.session.refusals.gm_only;
    if (fighters.length === 0) return "ruling.nobody_asked";
    const given = askableInputs(action).filter(({ name }) => name in inputs);
    const which = given.find((each) => kindOf(each).members.some((member) => typeof member === "string"));
    const said = given.filter((each) => each === which || inputs[each.name] !== each.default);
    const kept = Object.fromEntries(said.map(({ name }) => [name, inputs[name]]));
    yield this.keep({ action, inputs: kept, fighters, names, rolled: [] });
    return null;
  }

  /** Open a move in answer to a request. Each fighter answers once. */
  *roll(user, request, opening) {
    const { action, inputs: { me } } = opening.move;
    if (request?.action !== action || !isStillAsked(request, me)) return "ruling.not_asked";
    const refusal = yield* this.session.open(user, opening);
    if (!refusal) yield this.keep({ ...request, rolled: [...request.rolled, me] });
    return refusal;
  }
}
