// What fights add up to, as `Job` reads it. Pairs of cells hold a sum, then a sum of squares.

/** As `heroes_of` in hybor_core/engine/difficulty.py. */
function heroesOf({ fighters }) {
  const players = fighters.filter((me) => me.player);
  const side = players.length > 0 ? players[0].side : 0;
  return (players.length > 0 ? players : fighters).filter((me) => me.side === side).map((me) => me.index);
}

class Counts {
  constructor({ world, maxRounds }, listsFights) {
    const fighters = world.fighters.length;
    /** Unfinished, all out, then each side's wins; and the first fight to end each way. */
    this.results = new Int32Array(world.sides.length + 2);
    this.firsts = new Int32Array(world.sides.length + 2);
    /** By number of rounds, likewise. */
    this.lengths = new Int32Array(maxRounds + 1);
    this.firstOfLength = new Int32Array(maxRounds + 1);
    this.out = new Int32Array(fighters);
    this.playerOut = 0;
    /** The heroes' indexes; the fights in which each went down; and those in which none did, one did, and so on. */
    this.heroes = Int32Array.from(heroesOf(world));
    this.wentDown = new Int32Array(this.heroes.length);
    this.heroesDown = new Int32Array(this.heroes.length + 1);
    this.health = new Float64Array(2 * fighters);
    this.events = new Float64Array(2 * RISK_AT.length);
    this.risks = new Int32Array(RISKS * fighters);
    this.eachFight = listsFights ? [] : null;
  }

  end(fight, result, rounds, playerOut) {
    if (this.results[result + 2]++ === 0) this.firsts[result + 2] = fight;
    if (this.lengths[rounds]++ === 0) this.firstOfLength[rounds] = fight;
    this.playerOut += playerOut;
    if (this.eachFight !== null) this.eachFight.push(result, rounds, playerOut);
  }

  /** Count `fights` whose heroes fared alike. `down` has 1 for each fighter who went down. */
  addDown(down, fights) {
    let fallen = 0;
    for (let at = 0; at < this.heroes.length; at += 1) {
      this.wentDown[at] += fights * down[this.heroes[at]];
      fallen += down[this.heroes[at]];
    }
    this.heroesDown[fallen] += fights;
  }

  toJSON() {
    const { lengths, firstOfLength, playerOut, ...lists } = this;
    const rounds = [];
    lengths.forEach((fights, length) => fights > 0 && rounds.push([length, fights, firstOfLength[length]]));
    const plain = Object.entries(lists).map(([name, list]) => [name, [...(list ?? [])]]);
    return { ...Object.fromEntries(plain), rounds, playerOut };
  }
}

/** V8 works a power out in floating point, and checks a product for -0. */
const $square = (number) => (number < 32768 && number > -32768 ? Math.imul(number, number) : number * number);

function addTo(sums, at, number, times) {
  sums[2 * at] += number * times;
  sums[2 * at + 1] += $square(number) * times;
}
