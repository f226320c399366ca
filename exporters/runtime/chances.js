// The exact chances of a pool, as simulator/exact/dice.py works them out.

const MOST_HANDS = 300000;

/** What each way of reading dice tells apart. */
const READINGS = {
  total: (dice) => dice.total,
  kept: (dice) => `${dice.total} ${dice.kept}`,
  sorted: (dice) => `${READINGS.kept(dice)} ${[...dice.faces].sort()}`,
  faces: (dice) => `${READINGS.kept(dice)} ${dice.faces}`,
};

/** Of `[value, chance]` pairs, one for each different `key`. */
function mergedBy(key, pairs) {
  const found = new Map();
  for (const [value, chance] of pairs) {
    const seen = key(value);
    if (found.has(seen)) found.get(seen)[1] += chance;
    else found.set(seen, [value, chance]);
  }
  return [...found.values()];
}

/** Each hand with each option added to it. Null stands for too many. */
function extended(hands, options, key) {
  if (!hands || !options || hands.length * options.length > MOST_HANDS) return null;
  return mergedBy(key, hands.flatMap(([hand, first]) => options.map(([option, then]) => [[...hand, option], first * then])));
}

/** One throw for all those that read alike, with their chance. Null if there are too many. */
function chancesOf(pool, reading) {
  const seen = READINGS[reading];
  // A die that is dropped later changes the total, so until then the kept ones count.
  const sofar = reading === "total" && (pool.keepHighest || pool.keepLowest) ? READINGS.kept : seen;
  const [hands, read] =
    pool.terms || pool.explodeOn
      ? pool.everyHand(extended, sofar, (term) => chancesOf(term, reading))
      : everyHand(pool.firstThrow ?? pool, sofar);
  return hands && mergedBy(seen, hands.map(([hand, chance]) => [read(hand), chance]));
}

/** @returns {any[]} Each hand of a simple pool's sides with its chance, and how to read one. */
function everyHand(pool, seen) {
  const sides = Array.from({ length: pool.sides }, (_, at) => [at + 1, 1 / pool.sides]);
  /** @type {any} */
  let hands = [[[], 1]];
  for (let die = 0; die < pool.count; die += 1) hands = extended(hands, sides, (thrown) => seen(pool.read(thrown)));
  return [hands, (thrown) => pool.read(thrown)];
}
