// For tables that roll a great deal, or that try every throw.

/** The reading of each of the `sides ** count` ways that a pool can fall. The last die varies fastest. */
function everyReading(pool, { count, sides } = pool) {
  const readings = [];
  for (let index = 0; index < sides ** count; index += 1) {
    const side = (_, die) => (Math.floor(index / sides ** (count - 1 - die)) % sides) + 1;
    readings.push(pool.read(Array.from({ length: count }, side)));
  }
  return readings;
}
