// A fork is a point where a fight can go several ways. Throws that the rules cannot tell apart are one way.

const MOST_THROWS = 65536;
const MOST_HANDS = 300000;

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

const poolForks = new Map();

function forkOfPool(pool) {
  let fork = poolForks.get(pool);
  if (fork === undefined) {
    const throws = pool.sides ** pool.count;
    if (throws <= MOST_THROWS) {
      fork = merged(everyReading(pool).map((dice) => [dice, 1]), throws);
    } else {
      const { values, chances } = merged(largePool(pool), 1);
      fork = new Fork(values, chances, null);
    }
    poolForks.set(pool, fork);
  }
  return fork;
}

function merged(weighted, whole) {
  const wayOf = new Map();
  const values = [];
  const weights = [];
  const ways = weighted.map(([dice, weight]) => {
    const seen = String(dice[LAYOUT.diceReading]);
    if (!wayOf.has(seen)) wayOf.set(seen, values.push(dice) - 1);
    const way = wayOf.get(seen);
    weights[way] = (weights[way] ?? 0) + weight;
    return way;
  });
  return new Fork(values, weights.map((weight) => weight / whole), ways);
}

/** Adds one die at a time, and keeps one throw for all those that read alike so far. */
function largePool(pool) {
  let hands = [{ thrown: [], dice: null, chance: 1 }];
  for (let die = 0; die < pool.count; die += 1) {
    if (hands.length * pool.sides > MOST_HANDS) throw new TooLarge();
    const drops = pool.keepHighest > 0 || pool.keepLowest > 0;
    const reading = LAYOUT.diceReading === "total" && drops ? "kept" : LAYOUT.diceReading;
    const larger = new Map();
    for (const hand of hands) {
      for (let side = 1; side <= pool.sides; side += 1) {
        const thrown = [...hand.thrown, side];
        const dice = pool.read(thrown);
        const seen = String(dice[reading]);
        if (!larger.has(seen)) larger.set(seen, { thrown, dice, chance: 0 });
        larger.get(seen).chance += hand.chance / pool.sides;
      }
    }
    hands = [...larger.values()];
  }
  return hands.map(({ dice, chance }) => [dice, chance]);
}
