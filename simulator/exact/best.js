// One fighter's best choices, worked back from the last round. It follows solver.js, and replay.js for `optionsOf`.

// Gains below this are rounding.
const LEAST_GAIN = 1e-12;
// Once a further round moves no chance by this much, earlier rounds are all worth the same.
const SETTLED = 1e-15;
const VALUES_A_STATE = 40;
const SITUATIONS_SHOWN = 3;

/** The fighter's questions are forks. `GAME.extra["answer <question>"]` is what its agent would say. */
class ChoosingMachine extends Machine {
  ask(id, who, context, among) {
    const question = GAME.questions[id];
    const isLegal = (option) => question.refusal.run(this, who, option, ...context) === null;
    const agent = GAME.extra[`answer ${id}`];
    const kind = kindOf(question.option);
    const answer = agent?.(this, who, ...(among ? [among] : []), ...context);
    // No search can try every text, so the agent's stands.
    const offered = agent && kind.isFreeText && !among ? [answer] : optionsOf(question, this, who, context, among);
    const legal = offered.filter(isLegal);
    const usual = agent ? legal.indexOf(answer) : 0;
    if (legal.length === 0 || usual < 0) refuseAnswer(id, who);
    if (question.gm || legal.length === 1) return legal[usual];
    // A fork outlives this run of the rule, and live records do not.
    const asked = { id, context: encodeValues(question.context, context), usual };
    const fork = new Fork(legal.map((option) => kind.nameIn(offered, option)), null, null);
    return kind.find(offered, this.choose(Object.assign(fork, asked)))[0];
  }
}

function refuseAnswer(question, me) {
  throw new Error(`the answer to ${question} is not allowed for ${me.name}`);
}

class BestSolver extends Solver {
  constructor(machine, maxRounds, side) {
    super(machine, maxRounds);
    this.side = side;
    /** Each state that starts a round has a place in `later[round]`: its chance to win once that round is over. */
    this.places = new Map();
    this.later = [];
    this.explore();
    this.values = new Float64Array(machine.states.count);
    this.valuedIn = new Int32Array(machine.states.count).fill(-1);
    this.workBack();
  }

  /** Meet every state that any choice can lead to. */
  explore() {
    const open = ({ decisions }) => {
      for (const decision of decisions) decision.fork.values.forEach((_, way) => open(this.branchAfter(decision, way)));
    };
    const { machine } = this;
    let starts = [machine.start];
    for (let round = 0, met = 1; round <= this.maxRounds && starts.length > 0; round += 1) {
      for (const state of starts) {
        if (round > 0) this.places.set(state, this.places.size);
        open(this.branchOf(state));
      }
      for (starts = []; met < machine.states.count; met += 1) {
        if (machine.phaseOf(met) === ROUND) starts.push(met);
        else open(this.branchOf(met));
      }
    }
  }

  workBack() {
    let room = VALUES_A_STATE * this.machine.states.most;
    let settled = false;
    this.later[this.maxRounds] = new Float64Array(this.places.size);
    for (this.round = this.maxRounds; this.round > 0; this.round -= 1) {
      const after = this.later[this.round];
      if (!settled && (room -= after.length) < 0) throw new TooLarge();
      const worthOf = (state) => this.worth(this.branchOf(state));
      const before = settled ? after : Float64Array.from(this.places.keys(), worthOf);
      settled ||= before.every((value, place) => Math.abs(value - after[place]) < SETTLED);
      this.later[this.round - 1] = before;
    }
  }

  /** The chance to win from a branch of this round, with the best choices. */
  worth({ targets, chances, decisions }) {
    let sum = 0;
    for (let at = 0; at < targets.length; at += 1) sum += chances[at] * this.valueOf(targets[at]);
    for (let at = 0; at < decisions.length; at += 1) {
      const { branches, chance } = decisions[at];
      let most = 0;
      for (let way = 0; way < branches.length; way += 1) most = Math.max(most, this.worth(branches[way]));
      sum += chance * most;
    }
    return sum;
  }

  valueOf(target) {
    if (target < 0) return endOf(target) === this.side ? 1 : 0;
    if (this.machine.phaseOf(target) === ROUND) return this.later[this.round][this.places.get(target)] ?? 0;
    if (this.valuedIn[target] !== this.round) {
      this.valuedIn[target] = this.round;
      this.values[target] = NaN;
      this.values[target] = this.worth(this.branchOf(target));
    }
    // Only a state that leads back to itself within a round is still NaN.
    if (Number.isNaN(this.values[target])) throw new EndlessRound();
    return this.values[target];
  }

  /** The agent's way, unless another is better; and by how much. */
  best(decision) {
    const worths = decision.branches.map((branch) => this.worth(branch));
    const most = Math.max(...worths);
    const gain = most - worths[decision.fork.usual];
    return gain > LEAST_GAIN ? { way: worths.indexOf(most), gain } : { way: decision.fork.usual, gain: 0 };
  }

  /** The agent's odds, and its mistakes. Their costs add up to all that it loses against the best choices. */
  review() {
    const costs = new Map();
    const odds = new Flow(this, (decision, chance) => {
      const { way, gain } = this.best(decision);
      if (gain > 0) {
        if (!costs.has(decision)) costs.set(decision, []);
        const found = (costs.get(decision)[way] ??= { decision, way, times: 0, cost: 0 });
        found.times += chance;
        found.cost += chance * gain;
      }
      return decision.fork.usual;
    }).odds();
    const mistakes = new Map();
    for (const found of [...costs.values()].flat().sort((one, other) => other.cost - one.cost)) {
      const { id, context, values, usual } = found.decision.fork;
      const asked = { question: id, context, answer: values[usual], better: values[found.way] };
      const key = JSON.stringify(asked);
      if (!mistakes.has(key)) mistakes.set(key, { ...asked, times: 0, cost: 0, situations: [] });
      const mistake = mistakes.get(key);
      mistake.times += found.times;
      mistake.cost += found.cost;
      if (mistake.situations.length < SITUATIONS_SHOWN) this.illustrate(mistake, found);
    }
    return { odds, mistakes: [...mistakes.values()].sort((one, other) => other.cost - one.cost) };
  }

  illustrate({ situations }, { decision, times, cost }) {
    this.machine.restore(decision.state);
    const health = this.machine.fighters.map(GAME.healthLeft);
    const isNew = situations.every((shown) => String(shown.health) !== String(health));
    if (isNew) situations.push({ health, gain: cost / times });
  }
}

class EndlessRound extends Error {}

function bestOdds(world, maxRounds, budget, who) {
  return withinBudget(() => {
    const machine = new ChoosingMachine(world, budget);
    // With no agent compiled in for it, the fighter is asked through the table.
    machine.fighters[who].agent = -1;
    try {
      const solver = new BestSolver(machine, maxRounds, machine.fighters[who].side);
      const best = new Flow(solver, (decision) => solver.best(decision).way).odds();
      return { ...solver.review(), best, states: machine.states.count };
    } catch (error) {
      if (error instanceof EndlessRound) return { endless: true };
      throw error;
    }
  });
}
