// The states of a fight, as a grid: a row for each situation, and a column for each health. It follows regions.js.
//
// A state holds only its chance and its region. Its edges are not kept: they are the region's, and where their
// updates lead is known by row and by column. A pause, an end, a choice and each of its answers are situations too.

// A situation's links: its first exit and the one past its last, and its place in solver.js's queues.
const FIRST = 0;
const END = 1;
const LEVEL = 2;
const IS_QUEUED = 3;
const LINKS = 4;

const FIRST_ROOM = 1 << 10;

// What the budget allows for each of its states, and for some more: units of work, 32-bit words, and rows.
const WORK_A_STATE = 10;
const WORDS_A_STATE = 10;
const SITUATIONS_A_STATE = 1 / 4;
const SPARE_STATES = 3e6;
const WORDS_A_SITUATION = 8;
const WORDS_A_CHOICE = 16;
// About what a state takes in a grid of one column.
const WORDS_A_FLAT_STATE = 30;

/** Few of the grid's places are states, so one column would take less room. */
class TooSparse extends Error {}

class Budget {
  constructor(states) {
    this.states = states;
    this.words = WORDS_A_STATE * (states + SPARE_STATES);
    this.workLeft = WORK_A_STATE * (states + SPARE_STATES);
    this.wordsLeft = this.words;
    this.situationsLeft = Math.min(states, SITUATIONS_A_STATE * (states + SPARE_STATES));
  }

  store(words) {
    if ((this.wordsLeft -= words) < 0) throw new TooLarge();
  }

  spend(work) {
    if ((this.workLeft -= work) < 0) throw new TooLarge();
  }
}

/** A grid with room for so many rows, whose length goes from `was` to `columns`. */
function regridded(numbers, rows, was, columns) {
  if (was === columns) return withRoom(numbers, rows * columns);
  const wider = new numbers.constructor(2 * rows * columns);
  for (let row = 0; row < rows && row * was < numbers.length; row += 1) wider.set(numbers.subarray(row * was, (row + 1) * was), row * columns);
  return wider;
}

class Graph {
  /** Where it `isFlat`, the grid has one column, and a situation is a whole state. */
  constructor(machine, budget, isFlat) {
    this.machine = machine;
    this.budget = budget;
    this.regions = new Regions(machine, isFlat, budget);
    this.situations = new Rows(machine.registers, machine.cells.length);
    this.healths = new Rows(machine.registers, machine.cells.length);
    /** The places whose region is known, and those of them that start a step. */
    this.filled = 0;
    this.states = 0;
    this.words = 0;
    this.columns = 1;
    this.chances = new Float64Array(FIRST_ROOM);
    this.regionOf = new Int32Array(FIRST_ROOM);
    this.phases = new Uint8Array(FIRST_ROOM);
    this.links = new Int32Array(FIRST_ROOM);
    /** A situation's exits: each update that its states have, and where that leads. */
    this.updates = [];
    this.targets = new Int32Array(FIRST_ROOM);
    /** By situation, the update that made a choice or an answer. */
    this.choices = new Map();
    this.healths.numberAfter([], false);
    for (let end = 0; end <= machine.sides.length; end += 1) this.situations.load(this.inPhase(OVER, true));
    this.start = this.inPhase(OPENING, false);
  }

  /** The situation that an update leads to, from the one that is loaded. */
  situationAfter(update, isUnique) {
    if (update.end >= 0) return update.end;
    const known = this.situations.count;
    const situation = this.situations.numberAfter(update.changes, isUnique);
    if (situation < known) return situation;
    this.phases = withRoom(this.phases, situation + 1);
    this.links = withRoom(this.links, LINKS * (situation + 1));
    this.phases[situation] = Math.min(PAUSED, this.machine.phaseOf(update.mode));
    if (this.phases[situation] <= TURN && --this.budget.situationsLeft < 0) throw new TooLarge();
    if (update.region !== null) this.choices.set(situation, update);
    return situation;
  }

  /** The situation that is loaded, in another phase. */
  inPhase(phase, isUnique) {
    const situation = this.situationAfter(this.regions.intoPhase(phase), isUnique);
    this.makeRoom();
    return situation;
  }

  /** The same situation, in a round that has used up its turns. */
  cutShort(situation) {
    this.situations.load(situation);
    return this.inPhase(CUT_SHORT, false);
  }

  /** Find where some states of a situation lead, unless that is known. They are the `healths` between two places. */
  expand(situation, healths, from, to) {
    const { columns, regionOf, regions, machine } = this;
    const given = this.enter(situation);
    const root = machine.treesOf(machine.registers[0]).regions;
    let filled = 0;
    for (let at = from; at < to; at += 1) {
      const health = healths[at];
      if (regionOf[situation * columns + health] !== 0) continue;
      this.healths.load(health);
      const region = given ?? regions.find(root, situation) ?? regions.survey();
      regionOf[situation * columns + health] = region.number;
      if (region.user !== situation) this.addExits(situation, region);
      this.addColumns(health, region.healthUpdates);
      filled += 1;
    }
    this.filled += filled;
    if (this.phases[situation] <= TURN && (this.states += filled) > this.budget.states) throw new TooLarge();
    this.budget.spend(filled);
    this.makeRoom();
  }

  /** Load a situation. Gives its region if it is a choice or an answer. */
  enter(situation) {
    const { links, updates } = this;
    this.situations.load(situation);
    for (let exit = links[LINKS * situation + FIRST]; exit < links[LINKS * situation + END]; exit += 1) updates[exit].user = situation;
    return this.choices.get(situation)?.region;
  }

  addColumns(health, updates) {
    for (let each = 0; each < updates.length; each += 1) {
      const { after, changes } = updates[each];
      while (after.length <= health) after.push(-1);
      if (after[health] < 0) after[health] = this.healths.numberAfter(changes, false);
    }
  }

  addExits(situation, region) {
    region.user = situation;
    for (let edge = region.edges; edge !== null; edge = edge.next) if (edge.update.user !== situation) this.addExit(situation, edge.update);
  }

  /** A situation's exits stay side by side, so they move to the end if others have been added since. */
  addExit(situation, update) {
    const target = this.situationAfter(update, update.region !== null);
    const { links, updates } = this;
    const first = links[LINKS * situation + FIRST];
    const end = links[LINKS * situation + END];
    const targets = (this.targets = withRoom(this.targets, updates.length + end - first + 1));
    if (end !== updates.length) {
      links[LINKS * situation + FIRST] = updates.length;
      for (let exit = first; exit < end; exit += 1) targets[updates.push(updates[exit]) - 1] = targets[exit];
    }
    targets[updates.length] = target;
    links[LINKS * situation + END] = updates.push(update);
    update.user = situation;
    this.budget.spend(1);
  }

  makeRoom() {
    const { situations, healths, regions, budget, columns: was } = this;
    const columns = healths.count > was ? healths.count + (healths.count >> 1) + 16 : was;
    const grid = (3 * situations.count + regions.healthUpdates) * columns;
    if (columns > 1 && grid > budget.words / 3 + WORDS_A_FLAT_STATE * this.filled) throw new TooSparse();
    const words = grid + situations.count * (situations.width + WORDS_A_SITUATION) + 3 * this.updates.length + WORDS_A_CHOICE * this.choices.size;
    budget.store(words - this.words);
    this.words = words;
    this.chances = regridded(this.chances, situations.count, was, columns);
    this.regionOf = regridded(this.regionOf, situations.count, was, columns);
    this.columns = columns;
  }
}
