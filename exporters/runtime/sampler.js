// Seeded dice, and a table that rolls them. It follows GAME, world.js and throws.js.

const MAX_COMBINATIONS = 65536;
/** A pool that can fall more ways has each read as it comes up. */
const READ_AT_ONCE = 1296;
// The generator of hybor_core/engine/generator.py. With a buffer of its own, V8 knows where its words are.
const words = new Int32Array(new ArrayBuffer(16));

function mix(word) {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

function keyOf(seed) {
  return mix((seed + 0x9e3779b9) | 0);
}

function seedFight(key, fight) {
  const a = mix((fight + (key | 0)) | 0);
  const b = mix(a ^ key ^ 0x7f4a7c15);
  words[0] = a;
  words[1] = b;
  words[2] = mix((b + fight) | 0);
  words[3] = 1;
}

const hasDrawn = () => words[3] > 1;

const nextWord = () => {
  const b = words[1];
  const c = words[2];
  const count = words[3];
  const word = (words[0] + b + count) | 0;
  words[0] = b ^ (b >>> 9);
  words[1] = c + (c << 3);
  words[2] = ((c << 21) | (c >>> 11)) + word;
  words[3] = count + 1;
  return word;
};

/** For a bound up to MAX_COMBINATIONS: word * bound / 2 ** 32, in halves that fit 32 bits. */
const scaled = (word, bound) => (Math.imul(word >>> 16, bound) + (Math.imul(word & 0xffff, bound) >>> 16)) >>> 16;

const below = (bound) => scaled(nextWord(), bound);

const draw = (bound) => (bound > MAX_COMBINATIONS ? Number((BigInt(nextWord() >>> 0) * BigInt(bound)) >> 32n) : below(bound));

const roll = (pool) => {
  const { readings } = pool;
  if (readings === null) return rollSlowly(pool);
  const way = below(readings.length);
  return readings[way] ?? (readings[way] = readingOf(pool, way));
};

const explodes = (group) => group.explodeOn > 0;

/** How many ways it can fall, if one draw picks among them. Else 0. */
function waysOf(pool) {
  const groups = pool.groups ?? [pool];
  const ways = groups.length === 1 && !explodes(groups[0]) ? groups[0].sides ** groups[0].count : 0;
  return ways <= MAX_COMBINATIONS ? ways | 0 : 0;
}

/** A pool's first throw, or one that takes several draws. */
function rollSlowly(pool) {
  const ways = waysOf(pool);
  if (ways > 0) {
    pool.readings = ways > READ_AT_ONCE ? new Array(ways) : Array.from({ length: ways }, (_, way) => readingOf(pool, way));
    return roll(pool);
  }
  if (pool.groups) return pool.throwWith(roll);
  const thrown = [];
  for (let die = 0; die < pool.count; die += 1) thrown.push(below(pool.sides) + 1);
  return pool.read(thrown);
}

/** The total of each way that a small pool can fall, from its `totalsAt`. */
const totals = new Int32Array(1 << 17);
let totalsEnd = 0;

/** As `roll(pool).total`, with the same draws. */
const totalOf = (pool) => (pool.ways > 0 ? totals[pool.totalsAt + below(pool.ways)] : totalSlowly(pool));

function totalSlowly(pool) {
  if (pool.ways === 0) listTotals(pool);
  if (pool.ways > 0) return totalOf(pool);
  if (pool.readings !== null) return roll(pool).total;
  if (pool.terms && !pool.groups.some(explodes) && waysOf(pool) === 0) return totalOfTerms(pool);
  if (pool.groups || pool.keepHighest || pool.keepLowest || pool.faces.length > 0 || waysOf(pool) > 0) return roll(pool).total;
  let total = 0;
  for (let die = 0; die < pool.count; die += 1) {
    const face = below(pool.sides) + 1;
    total += pool.successOn ? Number(face >= pool.successOn) : face;
  }
  return total;
}

/** A pool that does not fit is left with -1 `ways`. */
function listTotals(pool) {
  const ways = waysOf(pool);
  const fits = ways <= READ_AT_ONCE && totalsEnd + ways <= totals.length;
  const found = Array.from({ length: fits ? ways : 0 }, (_, way) => readingOf(pool, way).total);
  pool.ways = found.length > 0 && found.every((total) => (total | 0) === total) ? ways : -1;
  pool.totalsAt = totalsEnd;
  totals.set(found, totalsEnd);
  totalsEnd += found.length;
}

function totalOfTerms({ terms, plus, isBest }) {
  let total = isBest ? -Infinity : plus;
  for (const term of terms) {
    const part = term[0] * totalOf(term[1]) + 0;
    total = isBest ? Math.max(total, part) : total + part;
  }
  return total;
}

class SamplingTable {
  constructor(world, seated) {
    layTable(this, world, seated);
  }

  roll(who, pool) {
    return roll(pool);
  }

  draw(among) {
    return draw(among);
  }

  tell() {}
}

/** The rolls and events of one fight, and how it ends, to hold against the Python rules. */
function trace(world, maxRounds, seed, fight) {
  const steps = [];
  const table = new SamplingTable(world);
  table.roll = (who, pool) => {
    if (pool.groups) return pool.throwWith((simple) => table.roll(who, simple));
    const dice = roll(pool);
    steps.push({ step: "roll", who: who.index, pool: pool.notation, faces: dice.faces, total: dice.total });
    return dice;
  };
  table.tell = (index, ...values) => {
    const event = GAME.events[index];
    steps.push({ step: "tell", event: event.id, values: encodeValues(event.values, values) });
  };
  seedFight(keyOf(seed), fight);
  const result = GAME.extra.play_fight(table, maxRounds);
  return { steps, result, world: worldOn(table) };
}
