// A machine whose turns pause at each throw, so that the ways that meet there are followed once. It follows
// machine.js, on rules that pauses.py has rewritten. A pause has a number among the states.

const PAUSES_A_STATE = 6;
const FIRST_CALLER = [];

const isObject = (value) => typeof value === "object" && value !== null;

/** Note the path to each object within a value, but for those that are `skipped`. */
function notePaths(value, path, found, skipped) {
  if (!isObject(value) || found.has(value) || skipped.has(value)) return found;
  found.set(value, path);
  for (const key in value) if (isObject(value[key])) notePaths(value[key], `${path}.${key}`, found, skipped);
  return found;
}

class PausingMachine extends Machine {
  constructor(world, mostStates) {
    super(world, (1 + PAUSES_A_STATE) * mostStates);
    this.mostStates = mostStates;
    this.caller = FIRST_CALLER;
    /** For each pause, the state whose turn leads to it, and the ways taken on the way. */
    this.pauses = new Map();
    this.futures = new Map();
    /** The pause that the last step has met, if `pausedAt` is the depth of a fork. */
    this.pause = 0;
    this.origin = 0;
    this.firstNew = 0;
    const objects = () => {
      lastLoaded.length = 0;
      this.restore(this.start);
      return notePaths([this.fighters, this.scene, this.sides], "", new Map(), new Map());
    };
    const before = objects();
    /** The objects that outlast a step, with a short name. The others may be made anew, or changed out of the world's sight. */
    this.lasting = new Map([this, ...objects().keys()].filter((each) => each === this || before.has(each)).map((each, at) => [each, `#${at}`]));
    this.changing = [...this.fighters, this.scene].flatMap((owner) =>
      Object.keys(owner).filter((key) => typeof owner[key] === "object" && !this.lasting.has(owner[key])).map((key) => [owner, key]),
    );
    this.paths = null;
  }

  get stateCount() {
    return this.states.count - this.pauses.size;
  }

  step(state) {
    if (this.stateCount > this.mostStates) throw new TooLarge();
    this.origin = state;
    this.pausedAt = -1;
    return super.step(state);
  }

  roll(who, pool, reading, frame) {
    const fork = forkOfPool(pool, reading ?? LAYOUT.diceReading);
    if (this.pausedAt < 0 && this.depth >= Math.max(this.given, this.firstNew)) this.tryToPause(fork, frame);
    return this.choose(fork);
  }

  tryToPause(fork, innermost) {
    this.paths = null;
    let future = this.nameOf(fork);
    for (let frame = innermost; frame !== FIRST_CALLER; frame = frame[0]) {
      if (frame === undefined) return;
      for (let at = 1; at < frame.length; at += 1) future += ` ${this.describe(frame[at])}`;
    }
    let number = this.futures.get(future);
    if (number === undefined) this.futures.set(future, (number = this.futures.size));
    const known = this.states.count;
    this.pause = this.remember(TURN, OVER + 1 + number);
    if (this.pause === known) this.pauses.set(known, [this.origin, this.path.slice(0, this.depth)]);
    this.pausedAt = this.depth;
  }

  nameOf(object) {
    if (!this.lasting.has(object)) this.lasting.set(object, `#${this.lasting.size}`);
    return this.lasting.get(object);
  }

  /** A local's value. One that is part of the world goes by its place there, since a change to it would show. */
  describe(value) {
    if (!isObject(value)) return typeof value === "string" ? JSON.stringify(value) : value;
    if (this.lasting.has(value) || value.readings === null) return this.nameOf(value);
    // Most are a field's list or one of its entries, which are found without naming all the rest.
    for (let at = 0; at < this.changing.length; at += 1) {
      const held = this.changing[at][0][this.changing[at][1]];
      if (held === value) return `@${at}`;
      if (Array.isArray(held) && held.includes(value)) return `@${at}.${held.indexOf(value)}`;
    }
    if (this.paths === null) {
      this.paths = new Map();
      this.changing.forEach(([owner, key], at) => notePaths(owner[key], `@${at}`, this.paths, this.lasting));
    }
    if (this.paths.has(value)) return this.paths.get(value);
    this.paths.set(value, `^${this.paths.size}`);
    return `${this.paths.get(value)}[${(Symbol.iterator in value ? [...value] : Object.values(value)).map((each) => this.describe(each))}]`;
  }
}
