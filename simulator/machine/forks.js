// A fork is a point where a fight can go several ways. Throws that the rules cannot tell apart are one way.

const MOST_THROWS = 65536;

class Fork {
  /**
   * `values` are what the rule receives each way, and `chances` is null where a fighter chooses.
   * `ways` gives the way that each equally likely throw goes, where they are few enough to list.
   */
  constructor(values, chances, ways) {
    this.values = values;
    this.chances = chances;
    this.ways = ways;
  }
}

const drawForks = [];

function forkOfDraw(among) {
  if (drawForks[among] === undefined) {
    if (among > MOST_THROWS) throw new TooLarge();
    const values = Array.from({ length: among }, (_, drawn) => drawn);
    drawForks[among] = new Fork(values, values.map(() => 1 / values.length), values);
  }
  return drawForks[among];
}

const poolForks = { total: new Map(), kept: new Map(), faces: new Map() };

/** `reading` is the most that the rules see of this throw. */
function forkOfPool(pool, reading) {
  let fork = poolForks[reading].get(pool);
  if (fork === undefined) {
    fork = pool.groups || pool.sides ** pool.count > MOST_THROWS ? largeFork(pool, reading) : listedFork(pool, reading);
    poolForks[reading].set(pool, fork);
  }
  return fork;
}

function listedFork(pool, reading) {
  const wayOf = new Map();
  const values = [];
  const weights = [];
  const ways = everyReading(pool).map((dice) => {
    const seen = READINGS[reading](dice);
    if (!wayOf.has(seen)) wayOf.set(seen, values.push(dice) - 1);
    const way = wayOf.get(seen);
    weights[way] = (weights[way] ?? 0) + 1;
    return way;
  });
  return new Fork(values, weights.map((weight) => weight / ways.length), ways);
}

function largeFork(pool, reading) {
  const hands = chancesOf(pool, reading);
  if (hands === null) throw new TooLarge();
  return new Fork(hands.map(([dice]) => dice), hands.map(([, chance]) => chance), null);
}
