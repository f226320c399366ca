// A machine that runs a step on unknown values, and notes in a tree what the rules asked of them and what they changed.
// Any state that gives the same answers goes the same way, so most never run the rules. It follows machine.js.
//
// A state's cells are its mode, its round, and the fields that are numbers, switches, enums or fighters. The mode is
// the phase and all other fields, and is what `Machine` calls a state. Each mode has a tree.

// More phases: a round that has used up its turns, a point where a fighter chooses, and any other within a step.
const CUT_SHORT = 4;
const CHOOSING = 5;
const PAUSED = 6;

// A node is UNTRACED until a state gets there. A TEST goes `low` if its form is at most its bound, and else `high`.
// A THROW goes `low` with each total of a throw in its register. A FORK and a CHOICE have a child for each way.
const UNTRACED = 0;
const TEST = 1;
const THROW = 2;
const FORK = 3;
const CHOICE = 4;
const LEAF = 5;

const MOST_MODES = 1e6;
const MOST_DICE = 4096;
// Trees are forgotten once they have this many nodes, and one step may not add as many again.
const MOST_NODES = 3e6;
const NODES_A_LEAF = 10;
// A step that starts with more ways than this is refused without trying them.
const MOST_WAYS = 2e7;

const CONSTANT = formOf([]);

/** The same number, which V8 then stores as a whole one if it is small. */
const unboxed = (number) => ((number | 0) === number ? number | 0 : number);

/** What is read of a throw: no more than where it is made, nor than anywhere under these house rules. */
const mostRead = (there) => (there === "total" || (there === "kept" && LAYOUT.diceReading === "faces") ? there : LAYOUT.diceReading);

/** A number is too large to be left unknown. */
class Overflow extends Error {}

class Node {
  constructor() {
    this.kind = UNTRACED;
    this.register = -1;
    this.bound = 0;
    this.form = null;
    this.low = null;
    this.high = null;
    /** For a fork, a throw or a choice: its `chances` and `values`, its `children`, and the `way` being followed. */
    this.ways = null;
    this.leaf = null;
    /** In a tree of regions. Within that `situation`, the tests from here that read no health lead to `skipped`. */
    this.region = null;
    this.readsHealth = false;
    this.situation = 0;
    this.skipped = null;
  }

  becomeTest(form, bound) {
    this.kind = TEST;
    this.form = form;
    this.register = form.register;
    this.bound = unboxed(bound);
    this.low = new Node();
    this.high = new Node();
  }
}

/** What a step comes to: an `end` (0 if all are out, else the side plus 1), or a mode and changes to the cells. */
class Leaf {
  constructor(end, mode, changes) {
    this.end = end;
    this.mode = mode;
    this.changes = changes;
    /** For regions.js: what the changes read outside their part, and by the values of that, the leaf's edges. */
    this.outside = null;
    this.edges = new Map();
  }
}

/** A throw of which only the total is read. It may still be any of `totals` between `from` and `to`. */
class Die {
  constructor(fork, register) {
    fork.sorted ??= fork.values.map((dice, way) => [dice, fork.chances[way]]).sort(([a], [b]) => a.total - b.total);
    this.hands = fork.sorted;
    this.totals = fork.totals ??= fork.sorted.map(([dice]) => dice.total);
    this.form = formOf([register, 1]);
    this.from = 0;
    this.to = this.totals.length;
    this.isThrown = false;
  }

  chanceOf(from, to) {
    let sum = 0;
    for (let at = from; at < to; at += 1) sum += this.hands[at][1];
    return sum;
  }
}

/** A cell for a field. Unless it `isNumber`, it holds the place of the field's value among those met. */
class Cell {
  constructor(owner, name, register, isNumber) {
    this.owner = owner;
    this.name = name;
    this.isSwitch = typeof owner[name] === "boolean";
    this.listed = isNumber ? null : this.isSwitch ? [false, true] : [];
    this.places = new Map(this.listed?.map((value, place) => [value, place]));
    this.unknown = new Unknown(formOf([register, 1]), 1, 0, this.listed);
  }

  holding(value) {
    if (this.listed === null) return value;
    if (!this.places.has(value)) this.places.set(value, this.listed.push(value) - 1);
    return this.places.get(value);
  }
}

let runs = 0;

class Tracer extends Machine {
  /** With `largeNumbers`, no number is left unknown. */
  constructor(world, largeNumbers) {
    super(world, MOST_MODES);
    tracer = this;
    const fields = (places) =>
      places.flatMap(([owner, name]) => (owner === "scene" ? [this.scene] : this.fighters).map((each) => [each, name]));
    this.mode = this.start;
    const numbers = [[this, "mode"], [this, "round"], ...fields(LAYOUT.numbers)];
    this.cells = [...numbers, ...fields(LAYOUT.listed)].map(
      ([owner, name], at) => new Cell(owner, name, at, at < (largeNumbers ? 1 : numbers.length)),
    );
    this.settledAtOnce = largeNumbers ? numbers.length : 0;
    /** Fields that nothing depends on. They are put back, so that a run never depends on the one before. */
    this.unread = fields(LAYOUT.unread).map(([owner, name]) => ({ owner, name, value: owner[name] }));
    /** The cells of the state being followed, then its dice. */
    this.registers = new Int32Array(this.cells.length + MOST_DICE);
    const first = this.cells.map((cell) => cell.holding(cell.owner[cell.name]));
    if (first.some((value) => Math.abs(value) >= LARGEST_FACTOR)) throw new Overflow();
    this.registers.set(first);
    this.forget();
    this.node = null;
    this.dice = [];
    /** The product of the ways of this run's forks and throws, and the times that it has narrowed a die. */
    this.ways = 1;
    this.splits = 0;
  }

  forget() {
    this.roots = [];
    this.leaves = new Map();
    this.nodes = 0;
  }

  /** A mode's `tree`, and its `regions`, which regions.js keeps. */
  treesOf(mode) {
    if (this.nodes > MOST_NODES) this.forget();
    while (this.roots.length <= mode) this.roots.push(null);
    return (this.roots[mode] ??= { tree: new Node(), regions: new Node() });
  }

  /** The mode that the table is in. */
  remember(mark) {
    this.row[0] = mark;
    saveFields(this, this.row);
    return this.states.numberOf(this.row);
  }

  /** The mode that has the same fields, in another phase. */
  modeIn(phase, mode) {
    this.row.set(this.states.cells.subarray(mode * LAYOUT.width, (mode + 1) * LAYOUT.width));
    this.row[0] = phase;
    return this.states.numberOf(this.row);
  }

  restore(mode, values = null) {
    loadFields(this, this.states.cells, mode * LAYOUT.width);
    this.loadCells(values);
  }

  /** Put these values in the cells' fields, or else unknown ones. */
  loadCells(values) {
    const { cells, unread } = this;
    for (let at = 0; at < unread.length; at += 1) unread[at].owner[unread[at].name] = unread[at].value;
    for (let at = 0; at < cells.length; at += 1) {
      const { owner, name, unknown } = cells[at];
      owner[name] = values !== null ? values[at] : at > 0 && at < this.settledAtOnce ? $known(unknown) : unknown;
    }
  }

  cellValues() {
    return this.cells.map(({ unknown }, at) => unknown.at(this.registers[at]));
  }

  /** Run the step of the state in the registers, down its mode's tree and on past the node that is untraced. */
  trace() {
    const mode = this.registers[0];
    if (this.nodes > 2 * MOST_NODES) throw new TooLarge();
    runs += 1;
    this.node = this.roots[mode].tree;
    this.dice.length = 0;
    this.ways = 1;
    this.splits = 0;
    const isFirst = this.node.kind === UNTRACED;
    this.run(mode);
    if (isFirst && this.ways > MOST_WAYS) throw new TooLarge();
  }

  run(mode) {
    const isCutShort = this.phaseOf(mode) === CUT_SHORT;
    if (isCutShort) this.restore(mode);
    const phase = isCutShort ? this.endRound() : this.step(mode);
    if (phase === OVER) this.reach(`end ${this.result}`, this.result + 1, 0, []);
    else this.arrive(phase);
  }

  /** End the run in the state that the table is in. */
  arrive(mark) {
    const last = LAYOUT.lastSpecialRound;
    if (last !== null) this.round = $min(this.round, mark === ROUND ? last : last + 1);
    this.mode = this.remember(mark);
    const changes = [];
    let key = "";
    for (let at = 0; at < this.cells.length; at += 1) {
      const cell = this.cells[at];
      const value = cell.owner[cell.name];
      if (value === cell.unknown) continue;
      const isUnknown = value instanceof Unknown && cell.listed === null;
      const { form, scale, offset } = isUnknown ? value : { form: CONSTANT, scale: 0, offset: cell.holding($known(value)) };
      if (isUnknown) this.throwDice(form);
      changes.push({ at, form, scale: unboxed(scale), offset: unboxed(offset) });
      key += ` ${at} ${form.id} ${scale} ${offset}`;
    }
    this.reach(key, -1, this.mode, changes);
  }

  reach(key, end, mode, changes) {
    let leaf = this.leaves.get(key);
    if (leaf === undefined) {
      this.leaves.set(key, (leaf = new Leaf(end, mode, changes)));
      this.nodes += NODES_A_LEAF;
    }
    this.isNew(LEAF);
    this.node.leaf = leaf;
  }

  /** Whether this run is the first to get to the node that it is at, which is now of this kind. */
  isNew(kind) {
    const { node } = this;
    if (node.kind === kind) return false;
    if (node.kind !== UNTRACED) throw new Error("the rules did not do the same thing twice");
    node.kind = kind;
    this.nodes += 2;
    return true;
  }

  /** Go on the way being followed, or on the first at a new fork. */
  takeWay(kind, chances, values) {
    const { node } = this;
    if (this.isNew(kind)) {
      const shares = chances();
      node.ways = { chances: shares, values, children: (shares ?? values.values).map(() => new Node()), way: 0 };
      this.nodes += node.ways.children.length;
    }
    this.node = node.ways.children[node.ways.way];
    return node.ways.way;
  }

  choose(fork) {
    if (fork.values.length === 1) return fork.values[0];
    // Whoever chooses has seen all the dice so far.
    if (fork.chances === null) for (const { form } of this.dice) this.throwDice(form);
    this.ways *= fork.values.length;
    return fork.values[this.takeWay(fork.chances === null ? CHOICE : FORK, () => fork.chances, fork)];
  }

  roll(who, pool, reading) {
    return this.throwFork(forkOfPool(pool, mostRead(reading)), reading);
  }

  throwFork(fork, reading) {
    fork.isSmall ??= fork.values.every(({ total }) => Math.abs(total) < LARGEST_FACTOR);
    const mayWait = mostRead(reading) === "total" && fork.isSmall && this.settledAtOnce === 0;
    if (!mayWait || fork.values.length === 1) return this.choose(fork);
    if (this.dice.length === MOST_DICE) throw new TooLarge();
    const die = new Die(fork, this.cells.length + this.dice.length);
    this.dice.push(die);
    this.narrow(die, die.from, die.to);
    const { faces, kept } = fork.values[0];
    return { faces, kept, total: new Unknown(die.form, 1, 0, null) };
  }

  narrow(die, from, to) {
    die.from = from;
    die.to = to;
    die.form.run = runs;
    die.form.least = die.totals[from];
    die.form.most = die.totals[to - 1];
  }

  /** The die in a register, if there is one and it has not fallen yet. */
  waitingIn(register) {
    const die = register < this.cells.length ? null : this.dice[register - this.cells.length];
    return die === null || die.isThrown ? null : die;
  }

  /** From here on, each total that is left of these dice is followed in turn. */
  throwDice({ terms }) {
    for (let at = 0; at < terms.length; at += 2) {
      const die = this.waitingIn(terms[at]);
      if (die === null) continue;
      const { node } = this;
      if (this.isNew(THROW)) {
        const all = die.chanceOf(die.from, die.to);
        const chances = die.hands.slice(die.from, die.to).map(([, chance]) => chance / all);
        node.ways = { chances, values: die.totals.slice(die.from, die.to), children: null, way: 0 };
        node.register = terms[at];
        node.low = new Node();
        this.nodes += chances.length >> 2;
        this.registers[node.register] = die.totals[die.from];
      }
      die.isThrown = true;
      this.ways *= die.to - die.from;
      this.node = node.low;
    }
  }

  meet(form) {
    const cell = form.register >= 0 ? this.cells[form.register] : undefined;
    form.run = runs;
    form.least = cell?.listed ? 0 : -Infinity;
    form.most = cell?.isSwitch ? 1 : Infinity;
  }

  isAtMost(form, bound) {
    if (form.run !== runs) this.meet(form);
    if (form.most <= bound || form.least > bound) return form.most <= bound;
    if (form.last >= this.cells.length) {
      const die = this.waitingIn(form.register);
      if (die !== null) return this.split(die, bound);
      this.throwDice(form);
    }
    const { node } = this;
    if (node.form !== form || node.bound !== bound) {
      this.isNew(node.kind === TEST ? UNTRACED : TEST);
      node.becomeTest(form, bound);
    }
    const holds = form.valueIn(this.registers) <= bound;
    this.node = holds ? node.low : node.high;
    if (holds) form.most = bound;
    else form.least = bound + 1;
    return holds;
  }

  /** A die that is only compared falls one of two ways, however many totals it has. */
  split(die, bound) {
    const { from, to, totals } = die;
    let above = from;
    while (totals[above] <= bound) above += 1;
    const chances = () => [die.chanceOf(from, above), die.chanceOf(above, to)].map((each) => each / die.chanceOf(from, to));
    const holds = this.takeWay(FORK, chances, null) === 0;
    this.splits += 1;
    this.narrow(die, holds ? from : above, holds ? above : to);
    return holds;
  }

  /** The value of a form, found by doubling and then by halving. */
  settle(form) {
    if (form.run !== runs) this.meet(form);
    while (form.least < form.most) {
      const { least, most } = form;
      if (least === -Infinity) this.isAtMost(form, most > 0 ? 0 : 2 * most - 1);
      else this.isAtMost(form, most < Infinity ? Math.floor((least + most) / 2) : Math.max(-1, 2 * least));
    }
    return form.least;
  }

  /** One value that this run allows, without narrowing what it stands for. */
  exampleOf(value) {
    if (!(value instanceof Unknown)) return value;
    for (const die of this.dice) if (!die.isThrown) this.registers[die.form.register] = die.totals[die.from];
    return value.at(value.form.valueIn(this.registers));
  }

  orderOf(me) {
    return Object.fromEntries(LAYOUT.orderFields.map((name) => [name, this.exampleOf(me[name])]));
  }
}
