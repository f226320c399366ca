// What fights add up to, as `Job` reads it. Pairs of cells hold a sum, then a sum of squares.

class Counts {
  constructor({ sides, fighters, events, risks, maxRounds }) {
    /** Unfinished, all out, then each side's wins; and the first fight to end each way. */
    this.results = new Int32Array(sides + 2);
    this.firsts = new Int32Array(sides + 2);
    /** By number of rounds, likewise. */
    this.lengths = new Int32Array(maxRounds + 1);
    this.firstOfLength = new Int32Array(maxRounds + 1);
    this.out = new Int32Array(fighters);
    this.playerOut = 0;
    this.health = new Float64Array(2 * fighters);
    this.events = new Float64Array(2 * events);
    this.risks = new Int32Array(risks * fighters);
    this.eachFight = [];
  }

  end(fight, result, rounds, eachFight) {
    if (this.results[result + 2]++ === 0) this.firsts[result + 2] = fight;
    if (this.lengths[rounds]++ === 0) this.firstOfLength[rounds] = fight;
    if (eachFight) this.eachFight.push(result, rounds);
  }

  toJSON() {
    const { lengths, firstOfLength, playerOut, ...lists } = this;
    const rounds = [];
    lengths.forEach((fights, length) => fights > 0 && rounds.push([length, fights, firstOfLength[length]]));
    return { ...Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, [...list]])), rounds, playerOut };
  }
}

function addTo(sums, at, number) {
  sums[2 * at] += number;
  sums[2 * at + 1] += number * number;
}
