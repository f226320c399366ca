// One fighter's best choices, worked back from the last round. It follows solver.js, and replay.js for `optionsOf`.
// Its graph is flat, so a situation is a state, and its exits are its region's edges, in order.

// Gains below this are rounding.
const LEAST_GAIN = 1e-12;
// Once a further round moves no chance by this much, earlier rounds are all worth the same.
const SETTLED = 1e-15;
const MOST_VALUES = 4e7;
const SITUATIONS_SHOWN = 3;
const ONE_HEALTH = new Int32Array(1);

/** The fighter's questions are forks. `GAME.extra["answer <question>"]` is what its agent would say. */
class ChoosingMachine extends Tracer {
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

class BestPlay {
  constructor(graph, maxRounds, side) {
    this.graph = graph;
    this.maxRounds = maxRounds;
    this.side = side;
    /** The states that start a round. `later[round]` has each one's chance to win once that round is over. */
    this.starts = [];
    this.later = [];
    /** The other states, each after all that lead to it. */
    this.order = [];
    /** Each state's chance to win, in a round after which the starts are worth `valuedFor`. */
    this.values = null;
    this.valuedFor = null;
  }

  /** Meet every state that any choice can lead to. */
  *explore() {
    const { graph } = this;
    let starts = [graph.start];
    for (let round = 0; round <= this.maxRounds && starts.length > 0; round += 1) {
      let states = starts;
      starts = [];
      for (let level = 0; states.length > 0; level += 1) {
        if (level > LAYOUT.mostTurns) throw new Endless();
        let met = graph.situations.count;
        for (const state of states) yield graph.expand(state, ONE_HEALTH, 0, 1);
        for (states = []; met < graph.situations.count; met += 1) (graph.phases[met] === ROUND ? starts : states).push(met);
      }
      this.starts = this.starts.concat(starts);
    }
  }

  /** Find the `order`, and settle the levels. */
  sort() {
    const { links, targets, phases, updates, situations, start } = this.graph;
    const waysIn = new Int32Array(situations.count);
    for (let exit = 0; exit < updates.length; exit += 1) waysIn[targets[exit]] += 1;
    const leave = (state) => {
      const level = links[LINKS * state + LEVEL] + 1;
      if (level > LAYOUT.mostTurns + 1) throw new Endless();
      for (let exit = links[LINKS * state + FIRST]; exit < links[LINKS * state + END]; exit += 1) {
        const target = targets[exit];
        if (phases[target] === ROUND || phases[target] === OVER || --waysIn[target] > 0) continue;
        links[LINKS * target + LEVEL] = level;
        this.order.push(target);
      }
    };
    for (const state of [start].concat(this.starts)) leave(state);
    for (const state of this.order) leave(state);
    if (start + 1 + this.starts.length + this.order.length < situations.count) throw new Endless();
  }

  *workBack() {
    let room = MOST_VALUES;
    let settled = false;
    this.values = new Float64Array(this.graph.situations.count);
    this.values[this.side + 1] = 1;
    this.later[this.maxRounds] = new Float64Array(this.starts.length);
    for (let round = this.maxRounds; round > 0; round -= 1) {
      const after = this.later[round];
      if (!settled && (room -= after.length) < 0) throw new TooLarge();
      this.value(round);
      const before = settled ? after : Float64Array.from(this.starts, (start) => this.worth(start));
      settled ||= before.every((value, place) => Math.abs(value - after[place]) < SETTLED);
      this.later[round - 1] = before;
      yield;
    }
  }

  /** Work out each state's chance to win in this round, with the best choices. */
  value(round) {
    const { graph, values, starts, order } = this;
    const after = this.later[round];
    if (after === this.valuedFor) return;
    this.valuedFor = after;
    graph.budget.spend(Math.ceil(order.length / CARRIES_A_WAY));
    for (let place = 0; place < starts.length; place += 1) values[starts[place]] = after[place];
    for (let at = order.length - 1; at >= 0; at -= 1) values[order[at]] = this.worth(order[at]);
  }

  worth(state) {
    const { links, targets, regionOf, regions } = this.graph;
    const isChoice = this.graph.phases[state] === CHOOSING;
    let worth = 0;
    let edge = regions.all[regionOf[state]]?.edges;
    for (let exit = links[LINKS * state + FIRST]; exit < links[LINKS * state + END]; exit += 1) {
      const value = this.values[targets[exit]];
      worth = isChoice ? Math.max(worth, value) : worth + edge.share * value;
      edge = edge.next;
    }
    return worth;
  }

  /** The agent's way, unless another is better; and by how much. */
  best(choice, round) {
    this.value(round);
    const { usual, values } = this.graph.choices.get(choice).fork;
    const first = this.graph.links[LINKS * choice + FIRST];
    const worths = values.map((_, way) => this.values[this.graph.targets[first + way]]);
    const gain = this.values[choice] - worths[usual];
    return gain > LEAST_GAIN ? { way: worths.indexOf(this.values[choice]), gain, usual } : { way: usual, gain: 0, usual };
  }

  /** The agent's odds, and its mistakes. Their costs add up to all that it loses against the best choices. */
  *review() {
    const costs = new Map();
    const odds = yield* new Flow(this.graph, this.maxRounds, false, (choice, chance, round) => {
      const { way, gain, usual } = this.best(choice, round);
      if (gain > 0) {
        if (!costs.has(choice)) costs.set(choice, []);
        const found = (costs.get(choice)[way] ??= { choice, way, times: 0, cost: 0 });
        found.times += chance;
        found.cost += chance * gain;
      }
      return usual;
    }).odds();
    const mistakes = new Map();
    for (const found of [...costs.values()].flat().sort((one, other) => other.cost - one.cost)) {
      const { id, context, values, usual } = this.graph.choices.get(found.choice).fork;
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

  illustrate({ situations }, { choice, times, cost }) {
    const { machine } = this.graph;
    this.graph.situations.load(choice);
    machine.restore(machine.registers[0], machine.cellValues());
    const health = machine.fighters.map(GAME.healthLeft);
    const isNew = situations.every((shown) => String(shown.health) !== String(health));
    if (isNew) situations.push({ health, gain: cost / times });
  }
}

const bestOdds = {
  machineFor(world, largeNumbers, who) {
    const machine = new ChoosingMachine(world, largeNumbers);
    // With no agent compiled in for it, the fighter is asked through the table.
    machine.fighters[who].agent = -1;
    return machine;
  },

  *solve(graph, maxRounds, isEndless, side) {
    if (isEndless) return { endless: true };
    const play = new BestPlay(graph, maxRounds, side);
    yield* play.explore();
    play.sort();
    yield* play.workBack();
    const best = yield* new Flow(graph, maxRounds, false, (choice, _, round) => play.best(choice, round).way).odds();
    return { ...(yield* play.review()), best };
  },
};
