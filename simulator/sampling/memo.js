// Tallies fights by remembering where each die led. It follows machine.js, and runtime/counting.js.
//
// A node is a point at which the generator is drawn from, and has an edge for each way that the draw can go. The
// first fight to take an edge runs the rules to learn where it leads and what is told on the way; later ones look
// that up. The draws are the same, so the tally is. Any fight that does not fit is left to the plain `Player`.

// An edge's cells: the next node's first edge, the bound of its draw, where its `ways` start, and what was told.
const NEXT = 0;
const BOUND = 1;
const WAYS = 2;
const TOLD = 3;
const EDGE = 4;
// In place of a bound. An UNKNOWN edge holds its node and its way; an END holds its ending.
const UNKNOWN = 0;
const END = -1;
const UNFIT = -2;

// What was told is counted in bytes, four to a word. A fight is unfit once a count reaches its byte's top bit.
const WORDS = 12;
const TOP_BITS = 0x80808080 | 0;
const ROUNDS = 0;
const STEPS = 1;

const MOST_EDGES = 1 << 20;
const edges = new Int32Array(MOST_EDGES * EDGE);
const ways = new Int32Array(1 << 20);
const toldWords = new Int32Array(WORDS << 15);
/** A loop is fastest with local names for these. */
const TABLES = { edges, ways, toldWords };
const wentDown = new Int32Array(MOST_FIGHTERS);
const laterWords = new Int32Array(WORDS);
/** For each byte and each count, the fights that ended with it. */
const byteCounts = new Int32Array(4 * WORDS * 128);
/** For each ending: its result, whether a player character is out, and the fights that reached it. */
const endingCells = new Int32Array(3 << 16);

// Learning an edge costs about as much as playing a fight. It is given up where it does not die down.
const REVIEW_EVERY = 1024;
const MISSES_ALLOWED = 30000;
const MISSES_A_FIGHT = 0.5;

class LearningMachine extends Machine {
  constructor(world) {
    super(world, MOST_EDGES / 8);
    /** Events, then each risk for each fighter, are given a byte as they are first told. */
    this.byteOf = new Int32Array(RISK_AT.length + RISKS * world.fighters.length).fill(-1);
    this.bytesUsed = STEPS + 1;
    this.byteOf[GAME.events.findIndex(({ id }) => id === "round_begins")] = ROUNDS;
    this.told = new Int32Array(WORDS);
  }

  /** Each fork must be one draw of the generator. */
  roll(who, pool) {
    if (!pool.groups) return super.roll(who, pool);
    return pool.throwWith((simple, mayExplode) => super.roll(who, simple, mayExplode ? "faces" : undefined));
  }

  tell(event, who) {
    if (this.depth !== this.given) return;
    this.note(event);
    const risk = RISK_AT[event];
    if (risk >= 0 && who !== null) this.note(RISK_AT.length + risk * this.fighters.length + who.index);
  }

  note(counted) {
    if (this.byteOf[counted] < 0) {
      if (this.bytesUsed === 4 * WORDS) throw new TooLarge();
      this.byteOf[counted] = this.bytesUsed++;
    }
    this.bump(this.byteOf[counted]);
  }

  bump(byte) {
    if ((this.told[byte >> 2] += 1 << (8 * (byte & 3))) & TOP_BITS) throw new TooLarge();
  }
}

class Memo {
  constructor({ world, maxRounds }, player) {
    this.machine = new LearningMachine(world);
    this.maxRounds = maxRounds;
    this.player = player;
    /** Each node is `{ state, prefix }`: a step, and the ways taken in it so far. */
    this.nodes = [{ state: this.machine.start, prefix: null }];
    this.firstEdgeOf = new Map();
    this.edgesEnd = EDGE;
    this.waysOf = new Map();
    this.waysEnd = 0;
    this.tellings = new States(toldWords.length / WORDS, WORDS);
    this.endings = new States(endingCells.length / 3, 1 + 2 * world.fighters.length);
    this.ending = new Int32Array(this.endings.width);
    this.fights = 0;
    this.misses = 0;
    this.unfit = 0;
    this.stuckAt = 0;
    edges.fill(0, 0, EDGE);
  }

  play(key, first, end, counts) {
    byteCounts.fill(0);
    let fight = first;
    while (fight < end && this.pays()) {
      const stop = Math.min(end, fight + REVIEW_EVERY);
      this.fights += stop - fight;
      while ((fight = this.walk(key, fight, stop, counts)) < stop) {
        if (edges[this.stuckAt + BOUND] === UNKNOWN) {
          this.learn(this.stuckAt);
        } else {
          this.unfit += 1;
          this.player.play(key, fight, ++fight, counts);
        }
        this.stuckAt = 0;
      }
    }
    this.unpack(counts);
    this.player.play(key, fight, end, counts);
  }

  pays() {
    return this.misses + this.unfit <= MISSES_ALLOWED + MISSES_A_FIGHT * this.fights;
  }

  /** Follow fights from edge to edge. Gives the first that is unfit or is `stuckAt` an unknown edge, or else `end`. */
  walk(key, first, end, counts) {
    const { maxRounds } = this;
    const { edges, ways, toldWords } = TABLES;
    const words = (this.machine.bytesUsed + 3) >> 2;
    const wide = words > 4;
    for (let fight = first; fight < end; fight += 1) {
      // The generator of sampler.js, with its words in registers.
      let a = mix((fight + key) | 0);
      let b = mix(a ^ key ^ 0x7f4a7c15);
      let c = mix((b + fight) | 0);
      let told0 = 0, told1 = 0, told2 = 0, told3 = 0;
      if (wide) laterWords.fill(0);
      let edge = 0;
      for (let draws = 1; ; draws = (draws + 1) | 0) {
        const bound = edges[edge + BOUND];
        if (bound === UNKNOWN) {
          this.stuckAt = edge;
          return fight;
        }
        const told = edges[edge + TOLD];
        told0 = (told0 + toldWords[told]) | 0;
        told1 = (told1 + toldWords[told + 1]) | 0;
        told2 = (told2 + toldWords[told + 2]) | 0;
        told3 = (told3 + toldWords[told + 3]) | 0;
        if ((told0 | told1 | told2 | told3) & TOP_BITS || (wide && addLaterWords(told))) return fight;
        if (bound < 0) break;
        const word = (a + b + draws) | 0;
        a = b ^ (b >>> 9);
        b = (c + (c << 3)) | 0;
        c = (((c << 21) | (c >>> 11)) + word) | 0;
        edge = (edges[edge + NEXT] + ways[(edges[edge + WAYS] + scaled(word, bound)) | 0]) | 0;
      }
      const rounds = told0 & 127;
      if (edges[edge + BOUND] === UNFIT || rounds > maxRounds) return fight;
      const ending = edges[edge + NEXT];
      counts.end(fight, endingCells[ending], rounds, endingCells[ending + 1]);
      endingCells[ending + 2] += 1;
      if (DOWN_RISKS.length > 0) this.countDown(counts, ending / 3, 1, [told0, told1, told2, told3]);
      countBytes(0, told0);
      countBytes(1, told1);
      countBytes(2, told2);
      countBytes(3, told3);
      for (let word = 4; word < words; word += 1) countBytes(word, laterWords[word]);
    }
    return end;
  }

  learn(edge) {
    this.misses += 1;
    try {
      this.runToNextDraw(edge);
      const { told } = this.machine;
      edges[edge + TOLD] = WORDS * this.tellings.numberOf(told);
      toldWords.set(told, edges[edge + TOLD]);
    } catch {
      // Out of room, or a rule threw. If it throws on this fight's own dice, the plain player will say so.
      edges[edge + BOUND] = UNFIT;
    }
  }

  runToNextDraw(edge) {
    const { machine } = this;
    let { state, prefix } = this.nodes[edges[edge + NEXT]];
    let taken = prefix === null ? [] : [...prefix, edges[edge + WAYS]];
    machine.told.fill(0);
    for (;;) {
      for (let at = 0; at < taken.length; at += 1) machine.path[at] = taken[at];
      machine.given = taken.length;
      const phase = machine.step(state);
      if (machine.depth > taken.length) return this.link(edge, state, taken, machine.forks[taken.length]);
      // Counting steps keeps a fight that fits far short of the loop's limit on turns.
      machine.bump(STEPS);
      if (phase === OVER) return this.finish(edge);
      state = machine.remember(phase);
      taken = [];
    }
  }

  link(edge, state, prefix, fork) {
    let first = prefix.length === 0 ? this.firstEdgeOf.get(state) : undefined;
    if (first === undefined) {
      first = this.edgesEnd;
      if (fork.ways === null || first + EDGE * fork.values.length > edges.length) throw new TooLarge();
      for (let way = 0; way < fork.values.length; way += 1) {
        edges[this.edgesEnd + NEXT] = this.nodes.length;
        edges[this.edgesEnd + BOUND] = UNKNOWN;
        edges[this.edgesEnd + WAYS] = way;
        this.edgesEnd += EDGE;
      }
      this.nodes.push({ state, prefix });
      if (prefix.length === 0) this.firstEdgeOf.set(state, first);
    }
    if (!this.waysOf.has(fork)) {
      ways.set(fork.ways.map((way) => EDGE * way), this.waysEnd);
      this.waysOf.set(fork, this.waysEnd);
      this.waysEnd += fork.ways.length;
    }
    edges[edge + NEXT] = first;
    edges[edge + BOUND] = fork.ways.length;
    edges[edge + WAYS] = this.waysOf.get(fork);
  }

  finish(edge) {
    const { ending } = this;
    const { fighters, result } = this.machine;
    ending[0] = result;
    for (const me of fighters) {
      ending[1 + 2 * me.index] = numberCell(GAME.healthLeft(me));
      ending[2 + 2 * me.index] = Number(GAME.turns.is_out(me));
    }
    const at = 3 * this.endings.numberOf(ending);
    endingCells[at] = result;
    endingCells[at + 1] = Number(fighters.some((me) => me.player && GAME.turns.is_out(me)));
    edges[edge + NEXT] = at;
    edges[edge + BOUND] = END;
  }

  /** Count who went down in `fights` with this ending. Where an event can say so, each comes with what it `told`. */
  countDown(counts, ending, fights, told) {
    const { cells, width } = this.endings;
    for (const index of counts.heroes) {
      wentDown[index] = cells[ending * width + 2 + 2 * index];
      for (const risk of DOWN_RISKS) {
        const byte = this.machine.byteOf[RISK_AT.length + risk * counts.out.length + index];
        if (byte >= 0 && ((byte < 16 ? told : laterWords)[byte >> 2] >> (8 * (byte & 3))) & 127) wentDown[index] = 1;
      }
    }
    counts.addDown(wentDown, fights);
  }

  /** Move what `walk` counted into `counts`. */
  unpack(counts) {
    const { cells, width } = this.endings;
    for (let ending = 0; ending < this.endings.count; ending += 1) {
      const fights = endingCells[3 * ending + 2];
      endingCells[3 * ending + 2] = 0;
      if (fights > 0 && DOWN_RISKS.length === 0) this.countDown(counts, ending, fights);
      for (let index = 0; fights > 0 && index < counts.out.length; index += 1) {
        addTo(counts.health, index, numberIn(cells[ending * width + 1 + 2 * index]), fights);
        counts.out[index] += fights * cells[ending * width + 2 + 2 * index];
      }
    }
    this.machine.byteOf.forEach((byte, counted) => {
      for (let times = 1; byte >= 0 && times < 128; times += 1) {
        const fights = byteCounts[128 * byte + times];
        if (counted < RISK_AT.length) addTo(counts.events, counted, times, fights);
        else counts.risks[counted - RISK_AT.length] += fights;
      }
    });
  }
}

const countBytes = (word, told) => {
  const at = 512 * word;
  byteCounts[at + (told & 127)] = (byteCounts[at + (told & 127)] + 1) | 0;
  byteCounts[at + 128 + ((told >> 8) & 127)] = (byteCounts[at + 128 + ((told >> 8) & 127)] + 1) | 0;
  byteCounts[at + 256 + ((told >> 16) & 127)] = (byteCounts[at + 256 + ((told >> 16) & 127)] + 1) | 0;
  byteCounts[at + 384 + ((told >> 24) & 127)] = (byteCounts[at + 384 + ((told >> 24) & 127)] + 1) | 0;
};

/** True if a count overflows. */
const addLaterWords = (told) => {
  let all = 0;
  for (let word = 4; word < WORDS; word += 1) all |= laterWords[word] += toldWords[told + word];
  return (all & TOP_BITS) !== 0;
};
