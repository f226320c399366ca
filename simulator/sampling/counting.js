// Tallies fights on the plain compiled module. It follows sampler.js, tally.js, and WORLD, SIZES and RISK_AT.

const told = new Int32Array(SIZES.events);
const befell = new Int32Array(SIZES.risks * SIZES.fighters);
const healthGauges = Object.values(GAME.gauges).filter((gauge) => gauge.health);

class CountingTable extends SamplingTable {
  tell(event, who) {
    told[event] += 1;
    if (RISK_AT[event] >= 0 && who !== null) befell[RISK_AT[event] * SIZES.fighters + who.index] = 1;
  }
}

const startTable = new CountingTable(WORLD);
const liveTable = new CountingTable(WORLD);

function countFighters(counts) {
  let playerOut = 0;
  for (const me of liveTable.fighters) {
    let left = 0;
    for (const gauge of healthGauges) left += Math.max(0, gauge.size(me) - me[gauge.spent]);
    addTo(counts.health, me.index, left);
    if (GAME.turns.is_out(me)) {
      counts.out[me.index] += 1;
      if (me.player) playerOut = 1;
    }
  }
  counts.playerOut += playerOut;
}

function tally(seed, first, count, eachFight) {
  const counts = new Counts(SIZES);
  const key = keyOf(seed);
  for (let fight = first; fight < first + count; fight += 1) {
    reset(liveTable, startTable);
    told.fill(0);
    befell.fill(0);
    seedFight(key, fight);
    const result = GAME.extra.play_fight(liveTable, SIZES.maxRounds);
    counts.end(fight, result, liveTable.round, eachFight);
    countFighters(counts);
    for (let event = 0; event < told.length; event += 1) addTo(counts.events, event, told[event]);
    for (let at = 0; at < befell.length; at += 1) counts.risks[at] += befell[at];
  }
  return counts;
}
