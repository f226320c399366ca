// The edges that leave a state, found once for all those that pass the same tests down every way: a region.
// It follows tracer.js. A mode's regions are a second tree, of those tests alone, with the dice written into them.
//
// A state has two parts: the fighters' health, and all the rest, which is its situation. An edge is a chance and an
// update of each part. An update reads no other part, so where it leads is worked out for a part, not for each state.

const SITUATION = 0;
const HEALTH = 1;
const DICE = 2;

// The work of running the rules once, where one test or one way is 1.
const WORK_A_TRACE = 200;
const WORDS_AN_EDGE = 10;
const WORDS_A_REGION = 50;
const WORDS_A_PAIR = 100;

const valueOfTest = (node, registers) => (node.register >= 0 ? registers[node.register] : node.form.valueIn(registers));

/** A form with only the registers that are `kept`. */
function partOf({ terms }, kept) {
  return formOf(terms.filter((_, at) => kept(terms[at & ~1])));
}

/** What an edge does to one part of a state: the `changes` of a leaf, with its `end` or its `mode`. */
class Update {
  constructor(changes, end, mode) {
    this.changes = changes;
    this.end = end;
    this.mode = mode;
    /** Of health: the column that it leads to from each, or -1. */
    this.after = [];
    /** Of a situation: the last one found to have it, and the row that it leads to from the one being carried. */
    this.user = 0;
    this.row = 0;
    /** Where it leads to a choice or an answer: the region of that, and the choice's fork. */
    this.region = null;
    this.fork = null;
  }
}

class Region {
  /** `found` has the chance of each pair of updates. */
  constructor(found, number) {
    this.number = number;
    /** A linked list, which V8 goes through faster than it does typed arrays. */
    this.edges = null;
    this.healthUpdates = [...new Set(Array.from(found.keys(), (pair) => pair[HEALTH]))];
    /** The last situation found to have all its exits. */
    this.user = 0;
    found.forEach((share, pair) => {
      this.edges = { update: pair[SITUATION], after: pair[HEALTH].after, share, next: this.edges };
    });
  }
}

let surveys = 0;

class Regions {
  /** Where it `isFlat`, health is part of the situation. */
  constructor(machine, isFlat, budget) {
    this.machine = machine;
    this.registers = machine.registers;
    this.budget = budget;
    /** The part that each register belongs to. */
    this.parts = new Uint8Array(machine.registers.length).fill(DICE);
    machine.cells.forEach(({ name }, at) => (this.parts[at] = !isFlat && LAYOUT.health.includes(name) ? HEALTH : SITUATION));
    /** Updates, and pairs of them, by what they do. */
    this.known = new Map();
    this.healthUpdates = 0;
    /** By number, from 1. */
    this.all = [null];
    /** Where the next test of the region being surveyed goes. */
    this.node = null;
  }

  /** The region of the state in the registers, or null. Tests of its `situation` are made once for all healths. */
  find(root, situation) {
    const { registers } = this;
    for (let node = root; ; node = valueOfTest(node, registers) <= node.bound ? node.low : node.high) {
      if (node.situation !== situation) this.skip(node, situation);
      node = node.skipped;
      if (node.kind !== TEST) return node.region;
    }
  }

  skip(from, situation) {
    let node = from;
    while (node.kind === TEST && !node.readsHealth) node = valueOfTest(node, this.registers) <= node.bound ? node.low : node.high;
    from.situation = situation;
    from.skipped = node;
  }

  /** Make the region of the state in the registers, by following every way. */
  survey() {
    const { tree, regions } = this.machine.treesOf(this.registers[0]);
    surveys += 1;
    for (this.node = regions; this.node.kind === TEST; ) this.passTest();
    const region = this.keep(this.follow(tree, 1, new Map()));
    this.node.kind = LEAF;
    return (this.node.region = region);
  }

  passTest() {
    const { node } = this;
    const { form } = node;
    if (form.survey !== surveys) {
      form.survey = surveys;
      form.lowest = -Infinity;
      form.highest = Infinity;
    }
    const holds = form.valueIn(this.registers) <= node.bound;
    if (holds) form.highest = node.bound;
    else form.lowest = node.bound + 1;
    this.node = holds ? node.low : node.high;
  }

  /** Keep the region to the states for which a form, with these dice, is on the same side of a bound. */
  require(form, bound) {
    const inCells = (form.inCells ??= partOf(form, (register) => this.parts[register] !== DICE));
    if (inCells === CONSTANT) return;
    const limit = inCells === form ? bound : bound - form.valueIn(this.registers) + inCells.valueIn(this.registers);
    if (inCells.survey === surveys && (inCells.highest <= limit || inCells.lowest > limit)) return;
    this.node.becomeTest(inCells, limit);
    this.node.readsHealth = this.readsHealth(inCells);
    this.machine.nodes += 2;
    this.passTest();
  }

  readsHealth({ terms }) {
    for (let at = 0; at < terms.length; at += 2) if (this.parts[terms[at]] === HEALTH) return true;
    return false;
  }

  /** Add the chance of each edge that a node leads to, to those `found`. */
  follow(first, chance, found) {
    const { registers } = this;
    let node = first;
    while (node.kind <= TEST) {
      this.budget.spend(node.kind === TEST ? 1 : WORK_A_TRACE);
      if (node.kind === TEST) {
        this.require(node.form, node.bound);
        node = valueOfTest(node, registers) <= node.bound ? node.low : node.high;
      } else this.machine.trace();
    }
    const { kind, ways } = node;
    if (kind === LEAF || kind === CHOICE) {
      const edge = kind === LEAF ? this.edgeOf(node.leaf) : this.edgeToChoice(ways);
      this.budget.spend(1);
      return found.set(edge, (found.get(edge) ?? 0) + chance);
    }
    for (let way = 0; way < ways.chances.length; way += 1) {
      ways.way = way;
      if (kind === THROW) registers[node.register] = ways.values[way];
      this.follow(kind === THROW ? node.low : ways.children[way], chance * ways.chances[way], found);
    }
    return found;
  }

  keep(found) {
    const region = new Region(found, this.all.length);
    this.all.push(region);
    this.budget.store(WORDS_A_REGION + WORDS_AN_EDGE * found.size);
    return region;
  }

  /** What a change reads outside its own part is written into its update, and so is the same all over the region. */
  edgeOf(leaf) {
    const { parts, registers } = this;
    leaf.outside ??= leaf.changes
      .map(({ at, form }) => partOf(form, (register) => parts[register] !== parts[at]))
      .filter((form) => form !== CONSTANT);
    let read = "";
    for (let at = 0; at < leaf.outside.length; at += 1) {
      const value = leaf.outside[at].valueIn(registers);
      this.require(leaf.outside[at], value);
      this.require(leaf.outside[at], value - 1);
      read += ` ${value}`;
    }
    if (!leaf.edges.has(read)) leaf.edges.set(read, this.pairOf(leaf));
    return leaf.edges.get(read);
  }

  /** A leaf's two updates, with the values now in the registers. */
  pairOf({ changes, end, mode }) {
    const { parts, registers, known } = this;
    const keys = [`${end}:`, ":"];
    const made = [[], []];
    for (let each = 0; each < changes.length; each += 1) {
      const { at, form: whole, scale, offset: given } = changes[each];
      const form = whole === CONSTANT ? whole : partOf(whole, (register) => parts[register] === parts[at]);
      const offset = unboxed(given + scale * (whole.valueIn(registers) - form.valueIn(registers)));
      made[parts[at]].push({ at, form, scale, offset });
      keys[parts[at]] += ` ${at} ${form.id} ${form === CONSTANT ? 0 : scale} ${offset}`;
    }
    const key = keys.join();
    if (!known.has(keys[HEALTH])) this.healthUpdates += 1;
    for (const part of [SITUATION, HEALTH]) if (!known.has(keys[part])) known.set(keys[part], new Update(made[part], end, mode));
    if (!known.has(key)) {
      known.set(key, [known.get(keys[SITUATION]), known.get(keys[HEALTH])]);
      this.budget.store(WORDS_A_PAIR);
    }
    this.machine.nodes += 1;
    return known.get(key);
  }

  /** An update that only sets the phase. */
  intoPhase(phase) {
    const mode = this.machine.modeIn(phase, this.registers[0]);
    return new Update([{ at: 0, form: CONSTANT, scale: 0, offset: mode }], -1, mode);
  }

  /** A choice and each of its answers are situations of their own, with regions of their own. */
  edgeToChoice(ways) {
    const [, sameHealth] = this.pairOf({ changes: [], end: -1, mode: 0 });
    const edgeTo = (phase, found, fork) => [Object.assign(this.intoPhase(phase), { region: this.keep(found), fork }), sameHealth];
    const answers = ways.children.map((child, way) => {
      ways.way = way;
      return [edgeTo(PAUSED, this.follow(child, 1, new Map()), null), 1];
    });
    // A region lists its edges from the last.
    return edgeTo(CHOOSING, new Map(answers.reverse()), ways.values);
  }
}
