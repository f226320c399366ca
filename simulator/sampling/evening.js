// Tallies evenings, as simulator/duels/evening.py plays them. It follows counting.js.
//
// One table serves a whole evening. The party and the scene stay on it, and each encounter seats its foes after them.

const told = new Int32Array(RISK_AT.length);
const GAUGES = Object.values(GAME.gauges);
const STATUSES = Object.values(GAME.statuses);
const isEmpty = (live) => (Array.isArray(live) ? live.length === 0 : live?.size === 0);

/**
 * What writes these plain values to a live record. A loop over the fields would double an evening's time.
 * It is always given the same fighters, so each container is decoded once, and copied from then on.
 */
function writer(id, plain) {
  const kinds = Object.keys(plain).map((name) => recordKind(id).fields[name]);
  const values = Object.values(plain).map((value, at) => (kinds[at].isScalar ? kinds[at].decode(value) : value));
  const lines = Object.keys(plain).map((name, at) => {
    const [field, copy] = ["live", "copies"].map((owner) => `${owner}[${JSON.stringify(name)}]`);
    if (kinds[at].isScalar || values[at] === null) return `${field} = values[${at}];`;
    const decoded = `kinds[${at}].decode(values[${at}], fighters)`;
    if (!kinds[at].isMutable) return `${field} = ${decoded};`;
    const unlessAlike = kinds[at].item && Object.keys(values[at]).length === 0 ? `if (!isEmpty(${field})) ` : "";
    return `${unlessAlike}${field} = ${copy}((firsts[${at}] ??= ${copy}(${decoded})));`;
  });
  const source = `const firsts = []; return (live, fighters) => { ${lines.join("\n")} };`;
  return new Function("kinds", "values", "copies", "isEmpty", source)(kinds, values, FIGHT.copies[id], isEmpty);
}

/** What puts the fields that are over back to their defaults, at any depth, and drops links to all but the party. */
function clearer(id, isOver) {
  const defaults = (kind) => {
    const over = Object.entries(kind.fields).filter(([, field]) => isOver(field.described));
    return Object.fromEntries(over.map(([name, field]) => [name, field.described.default]));
  };
  const inside = (kind) => (kind.item ? [kind.item] : Object.values(kind.fields));
  const hasWork = (kind) => kind.isReference || inside(kind).some((each) => isOver(each.described) || hasWork(each));
  const write = writer(id, defaults(recordKind(id)));
  const deep = recordKind(id).entries.filter(([, kind]) => !isOver(kind.described) && hasWork(kind));
  return (live, party) => {
    write(live, party);
    for (const [name, kind] of deep) {
      if (kind.item && isEmpty(live[name])) continue;
      const plain = kind.convert(kind.encode(live[name]), (each, value) => {
        if (value === null || (each.isReference && value >= party.length)) return null;
        return each.entries ? { ...value, ...defaults(each) } : value;
      });
      const decoded = kind.decode(plain, party);
      live[name] = kind.isMutable ? FIGHT.copies[id][name](decoded) : decoded;
    }
  };
}

/** What takes one of the plan's rests, unless the rules refuse it. */
function restTaker([id, inputs, row, on]) {
  const { run, parameters, refusal } = GAME.actions[id];
  const names = ["table", ...parameters.map(({ name }) => name)];
  const readers = parameters.map((each) => {
    const [kind, given] = [kindOf(each), inputs[each.name]];
    if (each.name !== row) return (fighters) => kind.decode(given, fighters);
    return (fighters) => fighters[inputs.me][on].find((entry) => entry.name === given);
  });
  const asked = refusal?.takes.map((name) => names.indexOf(name));
  return (table) => {
    const live = [table, ...readers.map((read) => read(table.fighters))];
    const hasItsRow = !live.includes(undefined);
    if (hasItsRow && (!refusal || refusal.run(...asked.map((at) => live[at])) === null)) run(...live);
  };
}

/** What reads one of the `Count`s of arrivals.py. */
function counter([field, part]) {
  return part ? (me) => me[field].reduce((sum, row) => sum + row[part], 0) : (me) => me[field];
}

/** For the rules that run between two fights, which are not optimised. */
class RestingTable extends SamplingTable {
  tell(event, who) {
    told[event] += 1;
    const risk = RISK_AT[event];
    if (risk >= 0 && who !== null) $befell[risk * this.fighters.length + who.index] = 1;
  }
}

class EveningPlayer extends Player {
  /** `changing` names the fighter's fields that play can change, and `passing` the roles that last for one fight. */
  constructor(setup) {
    super(setup, new RestingTable(setup.world));
    // No two fights of an evening start alike.
    $seats.onOpened = null;
    const { world, encounters, changing, passing, counted } = setup;
    this.counters = counted.map(counter);
    const restorer = (plain) => writer("fighter", Object.fromEntries(changing.map((name) => [name, plain[name]])));
    this.party = this.table.fighters;
    this.sides = this.table.sides;
    $seats.fighters = [...this.party];
    this.restoreParty = world.fighters.map(restorer);
    this.restoreScene = writer("scene", world.scene);
    const isOver = (field) => passing.includes(field.role) || field.ends_with_fight;
    this.clearFighter = clearer("fighter", isOver);
    this.clearScene = clearer("scene", isOver);
    this.clearAfterRests = clearer("fighter", ({ role }) => passing.includes(role));
    this.encounters = encounters.map((each) => {
      const fighters = each.world.fighters.map((_, at) => this.party[at] ?? GAME.blankFighter());
      const seats = each.world.fighters.map((plain, at) => {
        if (at < this.party.length) return writer("fighter", each.openings[at]);
        decodeRecord("fighter", plain, fighters, fighters[at]);
        return restorer(plain);
      });
      for (const foe of fighters.slice(this.party.length)) withCopies("fighter", foe);
      const sides = each.world.sides.map((side) => decodeRecord("side", side));
      return { ...each, fighters, seats, sides, rests: each.rests.map(restTaker), setScene: writer("scene", each.scene) };
    });
    // What the evening under way has seen.
    this.told = new Int32Array(told.length);
    this.befell = new Int32Array(RISKS * this.party.length);
    this.out = new Int32Array(this.party.length);
  }

  play(key, first, end, counts) {
    const { table, party } = this;
    for (const list of [told, $befell, this.told, this.befell, this.out]) list.fill(0);
    for (let evening = first; evening < end; evening += 1) {
      this.seat(party, this.sides);
      party.forEach((me, at) => {
        this.restoreParty[at](me, party);
        me.quarry.clear();
      });
      this.restoreScene(table.scene, party);
      seedFight(key, evening);
      let result = 0;
      let rounds = 0;
      for (let at = 0; at < this.encounters.length && result === 0; at += 1) {
        if (at > 0) this.leave();
        result = this.fight(evening, this.encounters[at], counts.encounters[at]);
        rounds += table.round;
      }
      counts.whole.end(evening, result, rounds, this.countEvening(counts.whole));
    }
  }

  seat(fighters, sides) {
    this.table.fighters = fighters;
    this.table.sides = sides;
    this.table.round = 0;
  }

  leave() {
    const { table, party } = this;
    const { end_from: endFrom } = GAME.extra;
    if (endFrom) for (const foe of table.fighters.slice(party.length)) endFrom(table, foe, true);
    this.gather(true);
    this.seat(party, this.sides);
    for (const me of party) this.clearFighter(me, party);
    this.clearScene(table.scene, party);
  }

  /** Gives the result, among the evening's sides. */
  fight(evening, encounter, { counts, arrivals }) {
    const { table, party } = this;
    const { fighters } = encounter;
    for (const take of encounter.rests) take(table);
    this.gather(true);
    for (const me of party) this.clearAfterRests(me, party);
    this.seat(fighters, encounter.sides);
    encounter.seats.forEach((write, at) => write(fighters[at], fighters));
    encounter.setScene(table.scene, fighters);
    let cell = 0;
    for (const me of party) {
      addTo(arrivals, cell++, Number(GAME.turns.is_out(me)), 1);
      addTo(arrivals, cell++, GAME.healthLeft(me), 1);
      for (const gauge of GAUGES) addTo(arrivals, cell++, gauge.left(me), 1);
      for (const holds of STATUSES) addTo(arrivals, cell++, Number(holds(me)), 1);
      for (const count of this.counters) addTo(arrivals, cell++, count(me), 1);
    }
    const result = FIGHT.play(table, encounter.maxRounds);
    this.gather(false);
    for (const me of party) this.out[me.index] |= Number(GAME.turns.is_out(me));
    this.begin(counts);
    counts.end(evening, result, table.round, this.count());
    for (let event = 0; event < told.length; event += 1) this.told[event] += $told[2 * event];
    this.flush(counts);
    return result < 0 ? result : encounter.sideIndexes[result];
  }

  /** Add what was told to the evening's. What is told between two fights belongs to neither, and is `forgotten`. */
  gather(forgotten) {
    const seated = this.table.fighters.length;
    const party = this.party.length;
    for (let event = 0; event < told.length; event += 1) this.told[event] += told[event];
    for (let risk = 0; risk < RISKS; risk += 1) {
      for (let at = 0; at < party; at += 1) this.befell[risk * party + at] |= $befell[risk * seated + at];
    }
    if (!forgotten) return;
    told.fill(0);
    $befell.fill(0, 0, RISKS * seated);
  }

  /** As `count`, for the party over the whole evening: one who was out and has been healed still counts. */
  countEvening(counts) {
    const { party, out } = this;
    let playerOut = 0;
    for (const me of party) {
      addTo(counts.health, me.index, GAME.healthLeft(me), 1);
      counts.out[me.index] += out[me.index];
      if (me.player) playerOut |= out[me.index];
      for (const risk of DOWN_RISKS) out[me.index] |= this.befell[risk * party.length + me.index];
    }
    counts.addDown(out, 1);
    for (let event = 0; event < told.length; event += 1) addTo(counts.events, event, this.told[event], 1);
    for (let at = 0; at < this.befell.length; at += 1) counts.risks[at] += this.befell[at];
    for (const list of [this.told, this.befell, out]) list.fill(0);
    return playerOut;
  }
}

/** As `tally`. Each of its `encounters` has the evenings that reached it, and how the party arrived. */
function tallyEvenings(text, seed, first, count, listsFights) {
  if (current.text !== text) {
    const setup = JSON.parse(text);
    current = { text, setup, player: new EveningPlayer(setup) };
  }
  const { setup, player } = current;
  const cells = 2 * setup.world.fighters.length * (2 + GAUGES.length + STATUSES.length + setup.counted.length);
  const countsOf = (each) => ({ counts: new Counts(each, false), arrivals: new Float64Array(cells) });
  const encounters = setup.encounters.map(countsOf);
  const whole = new Counts(setup, listsFights);
  player.play(keyOf(seed), first, first + count, { whole, encounters });
  const plain = encounters.map(({ counts, arrivals }) => ({ ...counts.toJSON(), arrivals: [...arrivals] }));
  return { ...whole.toJSON(), encounters: plain };
}
