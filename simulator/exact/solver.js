// Exact odds: the chance of each state is carried forward, turn by turn. It follows machine.js.

// Far below what a double can add to any printed chance.
const NEGLIGIBLE = 1e-30;
// What the budget allows for each of its states: steps played, and chances carried.
const STEPS_A_STATE = 16;
const VISITS_A_STATE = 200;

/** Chances by state. */
class Spread {
  constructor() {
    this.states = [];
    this.chances = new Float64Array(1024);
  }

  add(state, chance) {
    while (state >= this.chances.length) this.chances = doubled(this.chances);
    if (this.chances[state] === 0) this.states.push(state);
    this.chances[state] += chance;
  }

  total() {
    return this.states.reduce((sum, state) => sum + this.chances[state], 0);
  }

  drain(take) {
    for (const state of this.states) {
      if (this.chances[state] > NEGLIGIBLE) take(state, this.chances[state]);
      this.chances[state] = 0;
    }
    this.states = [];
  }
}

/** A point of a step where a fighter chooses. `prefix` is the way there from `state`. */
class Decision {
  constructor(state, prefix, fork) {
    this.state = state;
    this.prefix = prefix;
    this.fork = fork;
    this.branches = [];
  }
}

/** Ends are numbered below 0, beside the states. This turns a result into its end, and back. */
const endOf = (result) => -2 - result;

class Solver {
  constructor(machine, maxRounds) {
    this.machine = machine;
    this.maxRounds = maxRounds;
    this.branches = [];
    this.stepsLeft = STEPS_A_STATE * machine.states.most;
    this.visitsLeft = VISITS_A_STATE * machine.states.most;
    /** The round being worked on; 0 for the opening. */
    this.round = 0;
  }

  branchOf(state) {
    if (--this.visitsLeft < 0) throw new TooLarge();
    while (this.branches.length <= state) this.branches.push(null);
    return (this.branches[state] ??= this.tryEveryWay(state, []));
  }

  branchAfter(decision, way) {
    return (decision.branches[way] ??= this.tryEveryWay(decision.state, [...decision.prefix, way]));
  }

  /** The `targets` that chance can lead to (states, ends and decisions), and their `chances`. */
  tryEveryWay(state, prefix) {
    const { machine } = this;
    const { path, forks } = machine;
    const branch = { targets: [], chances: [] };
    prefix.forEach((way, at) => (path[at] = way));
    machine.given = prefix.length;
    do {
      if (--this.stepsLeft < 0) throw new TooLarge();
      const phase = machine.step(state);
      let depth = prefix.length;
      let chance = 1;
      for (; depth < machine.depth && forks[depth].chances !== null; depth += 1) {
        chance *= forks[depth].chances[path[depth]];
      }
      const target = depth < machine.depth ? new Decision(state, path.slice(0, depth), forks[depth]) : this.reached(phase);
      const known = branch.targets.lastIndexOf(target);
      if (known < 0) {
        branch.targets.push(target);
        branch.chances.push(chance);
      } else {
        branch.chances[known] += chance;
      }
      while (depth > prefix.length && path[depth - 1] + 1 === forks[depth - 1].values.length) depth -= 1;
      if (depth > prefix.length) path[depth - 1] += 1;
      machine.given = depth;
    } while (machine.given > prefix.length);
    return branch;
  }

  reached(phase) {
    return phase === OVER ? endOf(this.machine.result) : this.machine.remember(phase);
  }

  /** `decide(decision, chance)` gives the way taken at a decision. */
  odds(decide) {
    const { machine } = this;
    const ends = new Float64Array(machine.sides.length + 1);
    const waiting = new Spread();
    let [playing, following] = [new Spread(), new Spread()];

    const arrive = (target, chance) => {
      if (typeof target !== "number") follow(this.branchAfter(target, decide(target, chance)), chance);
      else if (target < 0) ends[endOf(target) + 1] += chance;
      else (machine.phaseOf(target) === ROUND ? waiting : following).add(target, chance);
    };
    const follow = ({ targets, chances }, chance) => {
      for (let at = 0; at < targets.length; at += 1) arrive(targets[at], chance * chances[at]);
    };
    const play = (state, chance) => follow(this.branchOf(state), chance);
    const cutShort = (state, chance) => {
      machine.restore(state);
      arrive(this.reached(machine.endRound()), chance);
    };

    let meanRounds = 0;
    this.round = 0;
    play(machine.start, 1);
    while (this.round < this.maxRounds && waiting.states.length > 0) {
      this.round += 1;
      meanRounds += waiting.total();
      waiting.drain((state, chance) => following.add(state, chance));
      for (let turns = -1; following.states.length > 0; turns += 1) {
        [playing, following] = [following, playing];
        playing.drain(turns < LAYOUT.mostTurns ? play : cutShort);
      }
    }
    return { wins: [...ends.slice(1)], allOut: ends[0], unfinished: waiting.total(), meanRounds };
  }
}

/** What `solve` gives, or null past the budget. */
function withinBudget(solve) {
  try {
    return solve();
  } catch (error) {
    if (error instanceof TooLarge) return null;
    throw error;
  }
}

function exactOdds(world, maxRounds, budget) {
  return withinBudget(() => {
    const machine = new Machine(world, budget);
    return { odds: new Solver(machine, maxRounds).odds(null), states: machine.states.count };
  });
}
