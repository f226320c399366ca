// Plays seeded fights on the compiled rules. It follows GAME, world.js and throws.js.

const MAX_COMBINATIONS = 65536;
// The generator of hybor_core/engine/generator.py. A typed array keeps its words out of the heap.
const words = new Int32Array(4);

function mix(word) {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

function keyOf(seed) {
  return mix((seed + 0x9e3779b9) | 0);
}

function seedFight(key, fight) {
  const a = mix((fight + key) | 0);
  const b = mix(a ^ key ^ 0x7f4a7c15);
  words[0] = a;
  words[1] = b;
  words[2] = mix((b + fight) | 0);
  words[3] = 1;
}

function below(bound) {
  const b = words[1];
  const c = words[2];
  const word = (words[0] + b + words[3]) | 0;
  words[3] += 1;
  words[0] = b ^ (b >>> 9);
  words[1] = c + (c << 3);
  words[2] = ((c << 21) | (c >>> 11)) + word;
  return bound > 2 ** 21 ? scaleExactly(word, bound) : ((word >>> 0) * bound * 2 ** -32) | 0;
}

/** For a product past 2 ** 53. */
function scaleExactly(word, bound) {
  return Number((BigInt(word >>> 0) * BigInt(bound)) >> 32n);
}

const rollPart = (simple) => SamplingTable.prototype.roll(null, simple);

function rollSlowly(pool) {
  const [group = pool, ...others] = pool.groups ?? [];
  const combinations = group.sides ** group.count;
  const isOneDraw = combinations <= MAX_COMBINATIONS && others.length === 0 && !group.explodeOn;
  if (pool.groups && !(isOneDraw && pool.groups.length > 0)) return pool.throwWith(rollPart);
  if (!isOneDraw) return pool.read(Array.from({ length: pool.count }, () => below(pool.sides) + 1));
  pool.readings = everyReading(pool, group);
  return pool.readings[below(combinations)];
}

class SamplingTable {
  constructor(world) {
    layTable(this, world);
  }

  roll(who, pool) {
    const { readings } = pool;
    return readings === null ? rollSlowly(pool) : readings[below(readings.length)];
  }

  draw(among) {
    return below(among);
  }

  tell() {}
}

/** The rolls and events of one fight, and how it ends, to hold against the Python rules. */
function trace(world, maxRounds, seed, fight) {
  const steps = [];
  const table = new SamplingTable(world);
  table.roll = (who, pool) => {
    if (pool.groups) return pool.throwWith((simple) => table.roll(who, simple));
    const dice = SamplingTable.prototype.roll(who, pool);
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
