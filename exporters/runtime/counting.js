// Tallies fights by running the optimised rules. It follows indexes.js and tally.js, and takes any number of fighters.

/**
 * `play(table, rounds)`, `reset(table, start)`, the `times` that each event was told, `count()` to move those to `$told`,
 * what `copies` each container, and the fighters that it has `seated`, if it is for a fixed number of them.
 */
const FIGHT = GAME.sampled();

// What the fights since the last `Player.flush` add up to, by fighter. V8 is fastest with arrays that never change.
const healthSums = new Float64Array(2 * MOST_FIGHTERS);
const timesOut = new Int32Array(MOST_FIGHTERS);
const timesDown = new Int32Array(MOST_FIGHTERS);
const timesAtRisk = new Int32Array(RISKS * MOST_FIGHTERS);
/** By how many heroes went down. */
const fightsWithDown = new Int32Array(MOST_FIGHTERS + 1);
const isHero = new Int32Array(MOST_FIGHTERS);

/** 1 or 0. V8 does not inline a typed array's `some`. */
const wasPutDown = (index, fighters) => {
  let was = 0;
  for (let at = 0; at < DOWN_RISKS.length; at += 1) was |= $befell[DOWN_RISKS[at] * fighters + index];
  return was;
};

/** Gives 1 for a hero who went down. */
const countFighter = (index, health, isOut, wentDown) => {
  addTo(healthSums, index, health, 1);
  timesOut[index] += isOut;
  timesDown[index] += wentDown;
  return wentDown & isHero[index];
};

/** Add these sums to others, and clear them. */
function moveSums(from, to, length = to.length) {
  for (let at = 0; at < length; at += 1) {
    to[at] += from[at];
    from[at] = 0;
  }
}

/** Give a record containers of its own. Copies have the one shape that the rules give theirs, which V8 needs. */
function withCopies(id, live) {
  for (const [name, copy] of Object.entries(FIGHT.copies[id])) live[name] = copy(live[name]);
  return live;
}

function copyOf({ round, fighters, scene }) {
  const copy = (id, live) => withCopies(id, { ...withCopies(id, live) });
  return { round, fighters: fighters.map((me) => copy("fighter", me)), scene: copy("scene", scene) };
}

/** Plays the fights of one `setup`: `{ world, maxRounds }`. */
class Player {
  constructor({ world, maxRounds }, table = new SamplingTable(world, FIGHT.seated)) {
    this.table = table;
    this.maxRounds = maxRounds;
    this.start = copyOf(table);
    $seats.isOpened = false;
    $seats.onOpened = () => this.noteOpening();
  }

  /** An opening that draws and tells nothing is the same in every fight, so later ones start from its end. */
  noteOpening() {
    $seats.onOpened = null;
    $seats.isOpened = !hasDrawn() && !Object.values(FIGHT.times).some(Boolean);
    if ($seats.isOpened) this.start = copyOf(this.table);
  }

  play(key, first, end, counts) {
    const { table } = this;
    this.begin(counts);
    for (let fight = first; fight < end; fight += 1) {
      FIGHT.reset(table, this.start);
      seedFight(key, fight);
      const result = FIGHT.play(table, this.maxRounds);
      counts.end(fight, result, table.round, this.count());
    }
    this.flush(counts);
  }

  begin({ heroes, out }) {
    isHero.fill(0, 0, out.length);
    for (const index of heroes) isHero[index] = 1;
  }

  /** Count what the fight left, and clear it. Gives 1 if a player character is out. */
  count() {
    const { fighters } = this.table;
    let playerOut = 0;
    let fallen = 0;
    for (let index = 0; index < fighters.length; index += 1) {
      const me = fighters[index];
      const isOut = GAME.turns.is_out(me) | 0;
      playerOut |= isOut & (me.player === true);
      fallen += countFighter(index, GAME.healthLeft(me), isOut, isOut | wasPutDown(index, fighters.length));
    }
    fightsWithDown[fallen] += 1;
    FIGHT.count();
    if ($seats.hasRisks === true) moveSums($befell, timesAtRisk, RISKS * fighters.length);
    $seats.hasRisks = false;
    return playerOut;
  }

  flush(counts) {
    moveSums(healthSums, counts.health);
    moveSums(timesOut, counts.out);
    moveSums(timesAtRisk, counts.risks);
    moveSums(fightsWithDown, counts.heroesDown);
    moveSums($told, counts.events);
    counts.heroes.forEach((index, at) => (counts.wentDown[at] += timesDown[index]));
    timesDown.fill(0, 0, counts.out.length);
  }
}

/* global remembering */
let current = { text: "" };

/** `text` is the setup as JSON. What was built for it is kept until another comes. */
function tally(text, seed, first, count, listsFights) {
  if (current.text !== text) {
    const setup = JSON.parse(text);
    const player = new Player(setup);
    current = { text, setup, player: typeof remembering === "function" ? remembering(setup, player) : player };
  }
  const counts = new Counts(current.setup, listsFights);
  current.player.play(keyOf(seed), first, first + count, counts);
  return counts;
}
