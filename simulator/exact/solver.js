// Exact odds: the chance of each state is carried forward, round by round. It follows graph.js.
//
// A situation that has been given some chance waits in the queue of its level, which is raised above that of all that
// lead to it within a round. Once the levels have settled, each is carried once a round.

// Far below what a double can add to any printed chance.
const NEGLIGIBLE = 1e-20;
// The places that are looked at, or whose chance is carried, for one unit of work.
const LOOKS_A_WAY = 64;
const CARRIES_A_WAY = 4;
const CARRIES_A_SLICE = 1024;
const SLICE_MS = 100;

// The queue of the next round's starts. Where turns are counted there are just two more.
const STARTS = 0;
const WITHIN_A_TURN = 1;
const NEXT_TURN = 2;

/** A round may use up its turns, so they have to be counted. */
class Endless extends Error {}

/** One pass over the rounds. `decide(choice, chance, round)` gives the way taken at a choice, in a flat graph. */
class Flow {
  constructor(graph, maxRounds, countsTurns, decide) {
    this.graph = graph;
    this.maxRounds = maxRounds;
    this.countsTurns = countsTurns;
    this.decide = decide;
    this.queues = [[graph.start], [], []];
    /** The states that were last taken: their columns and their chances. */
    this.healths = new Int32Array(FIRST_ROOM);
    this.chances = new Float64Array(FIRST_ROOM);
    this.top = 0;
    /** 0 for the opening. */
    this.round = 0;
  }

  *odds() {
    const { graph, queues } = this;
    graph.chances[graph.start * graph.columns] = 1;
    let meanRounds = 0;
    let starts = this.take(STARTS);
    for (; this.round <= this.maxRounds && starts.total > 0; this.round += 1) {
      if (this.round > 0) meanRounds += starts.total;
      while (!this.play(starts)) yield;
      if (this.countsTurns) yield* this.playTurnByTurn();
      for (let level = 1; level < queues.length; level += 1) {
        const taken = this.take(level);
        if (level > LAYOUT.mostTurns && taken.total > 0) throw new Endless();
        while (!this.play(taken)) yield;
      }
      starts = this.take(STARTS);
      yield;
    }
    // The first situations are the ends: all out, then each side's wins.
    const wins = graph.machine.sides.map((_, side) => this.takeRow(side + 1));
    return { wins, allOut: this.takeRow(0), unfinished: starts.total, meanRounds };
  }

  *playTurnByTurn() {
    const { graph, queues } = this;
    for (let turns = 0; queues[WITHIN_A_TURN].length + queues[NEXT_TURN].length > 0; yield) {
      const isTurn = queues[WITHIN_A_TURN].length === 0;
      const taken = this.take(isTurn ? NEXT_TURN : WITHIN_A_TURN);
      if (isTurn && turns++ >= LAYOUT.mostTurns) taken.situations = taken.situations.map((each) => graph.cutShort(each));
      while (!this.play(taken)) yield;
    }
  }

  /** Take the chances of a queue's situations away. Those of each one lie between two of the `limits`. */
  take(level) {
    const { links, healths } = this.graph;
    const queue = this.queues[level];
    const taken = { level, situations: [], limits: [0], played: 0, total: 0 };
    this.queues[level] = [];
    this.top = 0;
    for (let at = 0; at < queue.length; at += 1) {
      const situation = queue[at];
      if (links[LINKS * situation + LEVEL] > level) {
        this.queues[links[LINKS * situation + LEVEL]].push(situation);
        continue;
      }
      links[LINKS * situation + IS_QUEUED] = 0;
      const total = this.takeRow(situation);
      if (total === 0) continue;
      taken.situations.push(situation);
      taken.limits.push(this.top);
      taken.total += total;
    }
    this.graph.budget.spend(Math.ceil((queue.length * healths.count) / LOOKS_A_WAY + this.top / CARRIES_A_WAY));
    return taken;
  }

  takeRow(situation) {
    const { chances: grid, columns, healths: { count } } = this.graph;
    const healths = (this.healths = withRoom(this.healths, this.top + count));
    const chances = (this.chances = withRoom(this.chances, healths.length));
    const row = situation * columns;
    let { top } = this;
    let total = 0;
    for (let health = 0; health < count; health += 1) {
      const chance = grid[row + health];
      if (chance === 0) continue;
      grid[row + health] = 0;
      if (chance < NEGLIGIBLE) continue;
      healths[top] = health;
      chances[top++] = chance;
      total += chance;
    }
    this.top = top;
    return total;
  }

  /** Carry some of what was taken. True once that is all. */
  play(taken) {
    const { graph } = this;
    const { situations, limits, level } = taken;
    let at = taken.played;
    for (const until = limits[at] + CARRIES_A_SLICE; at < situations.length && limits[at] < until; at += 1) {
      const situation = situations[at];
      const to = limits[at + 1];
      this.queueExits(situation, level);
      const from = graph.phases[situation] === CHOOSING ? this.choose(situation, limits[at]) : this.carry(situation, limits[at], to);
      if (from === to) continue;
      graph.expand(situation, this.healths, from, to);
      this.queueExits(situation, level);
      this.carry(situation, from, to);
    }
    taken.played = at;
    return at === situations.length;
  }

  queueExits(situation, from) {
    const { links, targets, updates, phases, columns } = this.graph;
    const { queues } = this;
    for (let exit = links[LINKS * situation + FIRST]; exit < links[LINKS * situation + END]; exit += 1) {
      const target = targets[exit];
      const phase = phases[target];
      updates[exit].row = target * columns;
      if (phase === OVER) continue;
      const least = phase === ROUND ? STARTS : !this.countsTurns ? from + 1 : phase === TURN ? NEXT_TURN : WITHIN_A_TURN;
      const level = (links[LINKS * target + LEVEL] = Math.max(links[LINKS * target + LEVEL], least));
      while (queues.length <= level) queues.push([]);
      if (links[LINKS * target + IS_QUEUED] === 0) queues[level].push(target);
      links[LINKS * target + IS_QUEUED] = 1;
    }
  }

  choose(choice, at) {
    const { chances, links, targets } = this.graph;
    chances[targets[links[LINKS * choice + FIRST] + this.decide(choice, this.chances[at], this.round)]] += this.chances[at];
    return at + 1;
  }

  /** Gives where it stopped: at `to`, or at a state whose region is not known. */
  carry(situation, from, to) {
    const { chances: grid, regionOf, columns, regions: { all } } = this.graph;
    const { healths, chances } = this;
    const row = situation * columns;
    for (let at = from; at < to; at += 1) {
      const health = healths[at];
      const chance = chances[at];
      const region = regionOf[row + health];
      if (region === 0) return at;
      for (let edge = all[region].edges; edge !== null; edge = edge.next) {
        grid[edge.update.row + edge.after[health]] += chance * edge.share;
      }
    }
    return to;
  }
}

const exactOdds = {
  machineFor: (world, largeNumbers) => new PausingTracer(world, largeNumbers),
  *solve(graph, maxRounds, countsTurns) {
    return { odds: yield* new Flow(graph, maxRounds, countsTurns, null).odds() };
  },
};

let graph = null;
let solving = null;

/** The work starts again, a slower way, if a number is too large to be left unknown, the grid sparse or a round endless. */
function* solve(problem, world, maxRounds, budget, who) {
  const met = new Set();
  for (;;) {
    try {
      graph = new Graph(problem.machineFor(world, met.has(Overflow), who), new Budget(budget), who !== null || met.has(TooSparse));
      return { ...(yield* problem.solve(graph, maxRounds, met.has(Endless), world.fighters[who]?.side)), states: graph.states };
    } catch (error) {
      if (error instanceof TooLarge || met.has(error.constructor)) return null;
      if (![Overflow, TooSparse, Endless].includes(error.constructor)) throw error;
      met.add(error.constructor);
    }
  }
}

function startSolving(world, maxRounds, budget, who) {
  solving = solve(who === null ? exactOdds : bestOdds, world, maxRounds, budget, who);
  return goOnSolving();
}

/** After a moment's work: the states met `soFar`, or else the result, which is null past the budget. */
function goOnSolving() {
  for (const until = Date.now() + SLICE_MS; Date.now() < until; ) {
    const { done, value } = solving.next();
    if (!done) continue;
    // The context is kept for the next fight, with the code that V8 has optimised and nothing else.
    graph = solving = tracer = null;
    return value;
  }
  return { soFar: graph.states };
}
