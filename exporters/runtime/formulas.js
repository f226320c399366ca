// Mixed, exploding and named dice, and their formulas, as hybor_core/model/pools.py and formulas.py define them.
// It follows pool.js. A table throws any pool that has `groups` as a sequence of simple ones.

const Formula = (() => {
  const MAX_EXPLOSIONS = 10;
  const MAX_TERMS = 20;
  const NAME = "[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u00ff]{1,20}";
  const added = (numbers) => numbers.reduce((a, b) => a + b, 0);
  const valuesOf = ({ faces, sides }) => (faces.length > 0 ? faces : Array.from({ length: sides }, (_, at) => at + 1));
  const groupsOf = (pool) => pool.groups ?? (pool.count > 0 ? [pool] : []);
  const isFateDie = ({ name, faces }) => `${name} ${faces}` === "F -1,0,1";
  const isEmpty = (pool) => (pool.terms ? pool.terms.length === 0 && pool.plus === 0 : pool.count === 0);

  function check(isPossible, numbers, place) {
    if (!isPossible || numbers.some((each) => Math.abs(each) > 1e6)) throw new RangeError(`${place}: this pool is impossible`);
  }

  class Compound {
    constructor() {
      this.readings = null;
      this.ways = this.totalsAt = 0;
      /** @type {any[]} Its pools of one kind of die, in order. */
      this.groups = [];
      this.notation = "";
    }

    /** `roll(simple, mayExplode)` throws each group once, then the dice of each that explode. */
    throwWith(roll) {
      const firsts = this.groups.map((group) => roll(group.firstThrow ?? group, group.explodeOn > 0));
      return joined(this, this.groups.map((group, at) => (group.explodeOn ? group.exploded(firsts[at], roll) : firsts[at])));
    }

    read(thrown) {
      const sides = [...thrown];
      return this.throwWith((simple) => simple.read(sides.splice(0, simple.count)));
    }

    /** The simple pool that is still to be thrown after these sides, if any. */
    nextThrow(thrown) {
      const [sides, missing] = [[...thrown], /** @type {any[]} */ ([])];
      this.throwWith((simple) => {
        if (sides.length === 0) missing.push(simple);
        return simple.read(sides.length > 0 ? sides.splice(0, simple.count) : Array(simple.count).fill(1));
      });
      return missing[0];
    }

    /** Throw it on a table that keeps its `steps`. The last of them tells the `whole`. */
    throwOn(table, who) {
      const { steps } = table;
      const before = steps.length;
      try {
        const dice = this.throwWith((simple) => table.roll(who, simple));
        if (steps.length > before) steps[steps.length - 1].whole = this.told(dice);
        return dice;
      } catch (stop) {
        if (stop.need && steps.length === before) Object.assign(stop.need, this.together());
        throw stop;
      } finally {
        for (const step of steps.slice(before)) step.part = true;
      }
    }

    /** A VTT may throw a plain sum as one `formula`. Its `pools` say what to add to its results to make sides. */
    together() {
      const isPlain = /^[-+\ddFkhl]+$/.test(this.notation) && this.groups.every((each) => !each.name || isFateDie(each));
      const part = (each) => ({ pool: (each.firstThrow ?? each).notation, count: each.count, shift: each.name ? 2 : 0 });
      return isPlain ? { formula: this.notation, pools: this.groups.map(part) } : {};
    }

    told({ faces, kept, total }) {
      const areFate = this.groups.every(isFateDie);
      const shown = (face) => (areFate ? "\u22120+"[face + 1] : face);
      return { pool: this.notation, faces: faces.map(shown), kept: kept.map(shown), total };
    }
  }

  /** Dice of one kind that explode, or have a name. */
  class Group extends Compound {
    constructor(simple, explodeOn, name) {
      super();
      const { count, sides, keepHighest, keepLowest, successOn, faces } = simple;
      this.keepHighest = keepHighest;
      this.keepLowest = keepLowest;
      this.successOn = successOn;
      this.name = name;
      this.count = count;
      this.sides = sides;
      this.faces = faces;
      this.explodeOn = explodeOn;
      this.firstThrow = explodeOn ? poolOf(count, sides, 0, 0, 0, faces) : simple;
      this.groups = count > 0 ? [this] : [];
      this.notation = write(this, true) || "0";
    }

    exploded(first, roll) {
      const isPlain = !(this.keepHighest || this.keepLowest || this.successOn);
      if (isPlain && first.kept[this.count - 1] < this.explodeOn) return first;
      const runs = first.faces.map((face) => [face]);
      let going = runs;
      for (let times = 0; times < MAX_EXPLOSIONS; times += 1) {
        going = going.filter((run) => run[times] >= this.explodeOn);
        if (going.length === 0) break;
        const { faces } = roll(poolOf(going.length, this.sides, 0, 0, 0, this.faces), true);
        going.forEach((run, at) => run.push(faces[at]));
      }
      return this.readRuns(runs);
    }

    /** From the faces that each die has shown. Where successes are counted, each is a die of its own. */
    readRuns(runs, keeps = true) {
      const faces = [];
      for (let wave = 0; wave <= MAX_EXPLOSIONS; wave += 1) for (const run of runs) if (wave < run.length) faces.push(run[wave]);
      const dice = this.successOn ? faces.map((face) => [face]) : runs;
      const kept = (keeps ? this.keptRuns(dice) : dice).flat().sort((a, b) => a - b);
      return { faces, kept, total: this.successOn ? kept.filter((face) => face >= this.successOn).length : added(kept) };
    }

    keptRuns(runs) {
      const ranked = [...runs].sort((a, b) => added(a) - added(b));
      return this.keepHighest ? ranked.slice(-this.keepHighest) : ranked.slice(0, this.keepLowest || undefined);
    }

    /** For chances.js: each hand of runs with its chance, and how to read one. */
    everyHand(extended, seen) {
      const faces = valuesOf(this).map((face) => [face, 1 / this.sides]);
      const explodes = (run) => run[run.length - 1] >= this.explodeOn;
      /** @type {any[]} */
      let [ended, going, hands] = [[], [[[], 1]], [[[], 1]]];
      for (let times = 0; going && times <= MAX_EXPLOSIONS; times += 1) {
        const runs = extended(going, faces, (run) => `${seen(this.readRuns([run], false))} ${explodes(run)}`);
        going = runs?.filter(([run]) => explodes(run));
        ended = ended.concat(runs?.filter(([run]) => !explodes(run)));
      }
      const keeps = (this.keepHighest || this.keepLowest) && !this.successOn;
      const key = (runs) => `${seen(this.readRuns(runs))} ${keeps ? this.keptRuns(runs).join(" ") : ""}`;
      for (let die = 0; die < this.count; die += 1) hands = extended(hands, going && ended.concat(going), key);
      return [hands, (runs) => this.readRuns(runs)];
    }
  }

  /** A sum of `[sign, pool]` and of a number. If `isBest`, the pool of highest total counts alone. */
  class Mixed extends Compound {
    constructor(terms, plus, isBest, place) {
      super();
      this.terms = terms;
      this.plus = plus;
      this.isBest = isBest;
      this.groups = terms.flatMap(([, each]) => groupsOf(each));
      const faces = this.groups.flatMap((group) => group.faces);
      check(Math.max(terms.length, this.groups.length) <= MAX_TERMS, [plus, ...faces], place);
      this.notation = write(this, true) || "0";
    }

    /** For chances.js: each hand of its terms' dice with its chance, and how to read one. */
    everyHand(extended, seen, chancesOf) {
      const read = (parts) => this.ofTerms(parts);
      const add = (hands, [, term]) => extended(hands, chancesOf(term), (parts) => seen(read(parts)));
      return [this.terms.reduce(add, [[[], 1]]), read];
    }

    ofTerms(parts) {
      /** @type {number[][]} */
      const [faces, kept] = [[], []];
      let total = this.plus;
      for (let at = 0; at < parts.length; at += 1) {
        faces.push(...parts[at].faces);
        kept.push(...parts[at].kept);
        total += this.terms[at][0] * parts[at].total;
      }
      if (!this.isBest) return { faces, kept, total };
      const best = parts.reduce((first, second) => (second.total > first.total ? second : first));
      return { faces, kept: best.kept, total: best.total };
    }
  }

  /** A pool's dice. It takes those of its groups from `rolled`. */
  function joined(pool, rolled) {
    if (pool.terms) return pool.ofTerms(pool.terms.map(([, each]) => joined(each, rolled)));
    return pool.count > 0 ? rolled.shift() : { faces: [], kept: [], total: 0 };
  }

  /** If `short`, a named die does not list its faces. */
  function write(pool, short = false) {
    if (pool.isBest) return `max(${pool.terms.map(([, each]) => write(each, short) || "0")})`;
    if (pool.terms) {
      const dice = pool.terms.map(([sign, each]) => (sign > 0 ? "+" : "-") + write(each, short)).join("");
      return `${dice}${pool.plus > 0 ? "+" : ""}${pool.plus || ""}`.replace(/^\+/, "");
    }
    const { count, sides, keepHighest, keepLowest, successOn, faces, explodeOn, name = "" } = pool;
    const isKnown = name && (short || isFateDie(pool));
    const listed = faces.length > 0 || name ? `{${valuesOf(pool)}}` : sides;
    const explodes = explodeOn ? `!${explodeOn === Math.max(...valuesOf(pool)) ? "" : explodeOn}` : "";
    const keeps = keepHighest ? `kh${keepHighest}` : keepLowest ? `kl${keepLowest}` : "";
    return count > 0 ? `${count}d${name}${isKnown ? "" : listed}${explodes}${keeps}${successOn ? `>=${successOn}` : ""}` : "";
  }

  // Equal pools are one object, so that what is worked out from one is worked out once.
  const known = new Map();

  function once(pool) {
    const key = `${write(pool)} ${pool.sides}`;
    if (!known.has(key)) known.set(key, pool);
    return known.get(key);
  }

  function remembered(make) {
    const made = new Map();
    return (a, b, place = "") => {
      if (!made.has(a)) made.set(a, new Map());
      const ofA = made.get(a);
      if (!ofA.has(b)) ofA.set(b, make(a, b, place));
      return ofA.get(b);
    };
  }

  function sum(signed, place) {
    const terms = [];
    let plus = 0;
    for (const [sign, each] of signed) {
      if (typeof each === "number") plus += sign * each;
      else if (each.terms && !each.isBest) {
        terms.push(...each.terms.map(([inner, pool]) => [sign * inner, pool]));
        plus += sign * each.plus;
      } else if (!isEmpty(each)) terms.push([sign, each]);
    }
    return terms.length === 1 && terms[0][0] > 0 && plus === 0 ? terms[0][1] : once(new Mixed(terms, plus, false, place));
  }

  const add = remembered((a, b, place) => sum([[1, a], [1, b]], place));
  const subtract = remembered((a, b, place) => sum([[1, a], [-1, b]], place));
  const best = remembered((a, b, place) => once(new Mixed([[1, sum([[1, a]])], [1, sum([[1, b]])]], 0, true, place)));

  const groupOf = remembered((simple, marks, place) => {
    const [explodeOn, name] = [parseInt(marks, 10), marks.slice(marks.indexOf(" ") + 1)];
    check(explodeOn >= 0 && new RegExp(`^(${NAME})?$`).test(name), explodeOn ? simple.faces : [], place);
    return explodeOn || name ? once(new Group(simple, explodeOn, name)) : simple;
  });
  const marked = (simple, explodeOn, name, place = "") => groupOf(simple, `${explodeOn} ${name}`, place);

  const multiply = remembered((pool, times, place) => {
    if (typeof pool === "number") return multiply(times, pool, place);
    if (pool.isBest || pool.keepHighest || pool.keepLowest) {
      return sum(Array.from({ length: Math.min(times, MAX_TERMS + 1) }, () => [1, pool]), place);
    }
    if (pool.terms) return sum([...pool.terms.map(([sign, each]) => [sign, multiply(each, times, place)]), [1, pool.plus]], place);
    const simple = poolOf(pool.count * Math.max(times, 0), pool.sides, 0, 0, pool.successOn, pool.faces, place);
    return marked(simple, pool.explodeOn ?? 0, pool.name ?? "", place);
  });

  const TERM = new RegExp(
    `^(?:(#)?[dD](?:(#|%)|(${NAME})?\\{(-?#(?:,-?#)*)\\}|[fF])([!xX](#)?)?(?:[kK]([hlHL])(#)?)?(?:>=(-?#))?|(#)|[mM][aA][xX]\\()`
      .replace(/#/g, "\\d{1,9}"),
  );

  /** The sum that a text starts with, and the rest of it. */
  function readSum(written, depth) {
    let [pool, text] = [sum([]), /^[+-]/.test(written) ? written : `+${written}`];
    while (/^[+-]/.test(text)) {
      const [term, rest] = readTerm(text.slice(1), depth);
      [pool, text] = [(text[0] === "+" ? add : subtract)(pool, term), rest];
    }
    return [pool, text];
  }

  /** @returns {any[]} */
  function readTerm(text, depth) {
    const [whole, count = 1, sides, name = "", listed, explodes, on, end = "", kept = 1, success = 0, number] =
      TERM.exec(text) ?? [""];
    check(whole && depth <= MAX_TERMS, [], "");
    const rest = text.slice(whole.length);
    if (number) return [Number(number), rest];
    if (whole.endsWith("(")) {
      const [first, middle] = readSum(rest, depth + 1);
      const [second, last] = readSum(middle.slice(1), depth + 1);
      check(middle[0] + last[0] === ",)", [], "");
      return [best(first, second), last.slice(1)];
    }
    const faces = sides ? [] : (listed ?? "-1,0,1").split(",").map(Number);
    const [highest, lowest] = ["h", "l"].map((each) => (end.toLowerCase() === each ? Number(kept) : 0));
    const simple = poolOf(Number(count), faces.length || Number(sides.replace("%", "100")), highest, lowest, Number(success), faces);
    return [marked(simple, explodes ? Number(on ?? Math.max(...valuesOf(simple))) : 0, sides || listed ? name : "F"), rest];
  }

  /** The pool that a user wrote, or null if it is none. */
  const read = remembered((written) => {
    const text = written.replace(/[\u2212\u2013]/g, "-").replace(/[ \t\u00a0\u202f]/g, "");
    try {
      const [pool, rest] = text ? readSum(text.slice(0, 5000), 0) : [sum([]), ""];
      return rest || text.length > 5000 || /\d[ \t\u00a0\u202f]+\d/.test(written) ? null : pool;
    } catch {
      return null;
    }
  });

  return { add, subtract, multiply, best, marked, isEmpty, read, write };
})();
