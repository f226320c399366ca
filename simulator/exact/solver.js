// Exact odds: the chance of each state is carried forward, turn by turn. It follows machine.js.

// Far below what a double can add to any printed chance.
const NEGLIGIBLE = 1e-20;
// What the budget allows for each of its states: steps played, and chances carried.
const STEPS_A_STATE = 16;
const VISITS_A_STATE = 200;
// A turn with more ways than this is better followed with pauses.
const MOST_WAYS = 20000;

class Tangled extends Error {}

/** Chances by state, and a list of the states that have one. */
class Spread {
  constructor() {
    this.states = [];
    this.chances = new Float64Array(1024);
  }

  makeRoom(states) {
    while (this.chances.length < states) this.chances = doubled(this.chances);
  }

  total() {
    return this.states.reduce((sum, state) => sum + this.chances[state], 0);
  }
}

/** Where chance leads from one point: to `targets` (states and ends), and to `decisions`. */
class Branch {
  constructor() {
    this.targets = [];
    this.chances = [];
    this.decisions = [];
  }

  add(target, chance) {
    const known = this.targets.indexOf(target);
    if (known >= 0) {
      this.chances[known] += chance;
    } else {
      this.targets.push(target);
      this.chances.push(chance);
    }
  }

  /** An array that has grown keeps spare room, which would double the memory used. */
  trimmed() {
    this.targets = this.targets.slice();
    this.chances = this.chances.slice();
    this.decisions = this.decisions.slice();
    return this;
  }
}

/** A point of a step where a fighter chooses. `prefix` is the way there from `state`. */
class Decision {
  constructor(state, prefix, fork, chance) {
    this.chance = chance;
    this.state = state;
    this.prefix = prefix;
    this.fork = fork;
    this.branches = [];
  }
}

/** Ends are numbered below 0, beside the states. This turns a result into its end, and back. */
const endOf = (result) => (-2 - result) | 0;

class Solver {
  constructor(machine, maxRounds) {
    this.machine = machine;
    this.maxRounds = maxRounds;
    this.branches = [];
    this.mostWays = Infinity;
    // Pauses count among the states here.
    this.stepsLeft = STEPS_A_STATE * machine.states.most;
    this.visitsLeft = VISITS_A_STATE * machine.states.most;
    /** The round being worked on; 0 for the opening. */
    this.round = 0;
  }

  branchOf(state) {
    if (--this.visitsLeft < 0) throw new TooLarge();
    while (this.branches.length <= state) this.branches.push(null);
    return (this.branches[state] ??= this.tryEveryWay(...(this.machine.pauses?.get(state) ?? [state, []]), state));
  }

  branchAfter(decision, way) {
    return (decision.branches[way] ??= this.tryEveryWay(decision.state, [...decision.prefix, way]));
  }

  /** From the `point` that `prefix` leads to in a state's step. */
  tryEveryWay(state, prefix, point = state) {
    const { machine } = this;
    const { path, forks } = machine;
    const branch = new Branch();
    prefix.forEach((way, at) => (path[at] = way));
    machine.given = prefix.length;
    if (machine.pauses) machine.firstNew = point === state ? 0 : prefix.length + 1;
    const lastStep = machine.phaseOf(state) === TURN ? this.stepsLeft - this.mostWays : -Infinity;
    do {
      if (--this.stepsLeft < 0) throw new TooLarge();
      if (this.stepsLeft < lastStep) throw new Tangled();
      const phase = machine.step(state);
      let depth = prefix.length;
      let chance = 1;
      for (; depth < machine.depth && depth !== machine.pausedAt && forks[depth].chances !== null; depth += 1) {
        chance *= forks[depth].chances[path[depth]];
      }
      if (depth === machine.depth) branch.add(this.reached(phase), chance);
      else if (depth === machine.pausedAt) branch.add(machine.pause, chance);
      else branch.decisions.push(new Decision(state, path.slice(0, depth), forks[depth], chance));
      while (depth > prefix.length && path[depth - 1] + 1 === forks[depth - 1].values.length) depth -= 1;
      if (depth > prefix.length) path[depth - 1] += 1;
      machine.given = depth;
    } while (machine.given > prefix.length);
    return branch.trimmed();
  }

  reached(phase) {
    return phase === OVER ? endOf(this.machine.result) : this.machine.remember(phase);
  }

  /** For a round that has used up its turns. */
  cutShort(state) {
    const branch = new Branch();
    this.machine.restore(state);
    branch.add(this.reached(this.machine.endRound()), 1);
    return branch;
  }
}

/** One pass over the rounds. `decide(decision, chance)` gives the way taken at a decision. */
class Flow {
  constructor(solver, decide) {
    this.solver = solver;
    this.decide = decide;
    /** All out, then each side's wins. */
    this.ends = new Float64Array(solver.machine.sides.length + 1);
    this.nextRound = new Spread();
    this.nextTurn = new Spread();
    this.spare = new Spread();
    this.paused = new Spread();
  }

  odds() {
    const { solver, ends } = this;
    let meanRounds = 0;
    solver.round = 0;
    this.follow(solver.branchOf(solver.machine.start), 1);
    while (solver.round < solver.maxRounds && this.nextRound.states.length > 0) {
      solver.round += 1;
      meanRounds += this.nextRound.total();
      [this.nextRound, this.nextTurn] = [this.nextTurn, this.nextRound];
      // The round's start comes before its first turn.
      for (let turns = -1; this.nextTurn.states.length > 0; turns += 1) this.play(turns < LAYOUT.mostTurns);
    }
    return { wins: [...ends.slice(1)], allOut: ends[0], unfinished: this.nextRound.total(), meanRounds };
  }

  play(turnsLeft) {
    const { solver, nextTurn: now } = this;
    this.nextTurn = this.spare;
    for (let at = 0; at < now.states.length; at += 1) {
      const state = now.states[at];
      const chance = now.chances[state];
      now.chances[state] = 0;
      if (chance > NEGLIGIBLE) this.follow(turnsLeft ? solver.branchOf(state) : solver.cutShort(state), chance);
    }
    now.states.length = 0;
    this.spare = now;
    this.resume();
  }

  /** Finish the turns that have paused. A pause that is met again goes to the end of the queue. */
  resume() {
    const { solver, paused } = this;
    for (let at = 0; at < paused.states.length; at += 1) {
      const pause = paused.states[at];
      const chance = paused.chances[pause];
      paused.chances[pause] = 0;
      if (chance > NEGLIGIBLE) this.follow(solver.branchOf(pause), chance);
    }
    paused.states.length = 0;
  }

  follow({ targets, chances, decisions }, chance) {
    const { solver, ends, nextRound, nextTurn, paused } = this;
    const { cells, count } = solver.machine.states;
    nextRound.makeRoom(count);
    nextTurn.makeRoom(count);
    paused.makeRoom(count);
    for (let at = 0; at < targets.length; at += 1) {
      const target = targets[at];
      if (target < 0) {
        ends[endOf(target) + 1] += chance * chances[at];
      } else {
        const phase = cells[target * LAYOUT.width];
        const into = phase === ROUND ? nextRound : phase === TURN ? nextTurn : paused;
        if (into.chances[target] === 0) into.states.push(target);
        into.chances[target] += chance * chances[at];
      }
    }
    for (let at = 0; at < decisions.length; at += 1) {
      const decision = decisions[at];
      const met = chance * decision.chance;
      this.follow(solver.branchAfter(decision, this.decide(decision, met)), met);
    }
  }
}

/** What `solve` gives, or null past the budget. */
function withinBudget(solve) {
  try {
    return solve();
  } catch (error) {
    if (error instanceof TooLarge) return null;
    if (error instanceof Tangled) return { tangled: true };
    throw error;
  }
}

function exactOdds(world, maxRounds, budget, who, pausing) {
  return withinBudget(() => {
    const solver = new Solver(new (pausing ? PausingMachine : Machine)(world, budget), maxRounds);
    if (!pausing) solver.mostWays = MOST_WAYS;
    return { odds: new Flow(solver, null).odds(), states: solver.machine.stateCount };
  });
}
