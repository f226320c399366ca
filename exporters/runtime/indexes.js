// What the optimised fight knows of the whole table without going through it. The rules say who is fighting, who is due
// and whom each goes for, whenever that may have changed (compiler/optimiser/watching.py), and this files their answers.
// It follows sampler.js. No rule's name can start with `$`.
//
// V8 finds a constant array at no cost, except by its outer name inside a loop. So loops use a local name, or a helper.

/** A set of fighters is one bit for each, in this many words. */
const $WORDS = GAME.setWords;
const $NOT_DUE = -(2 ** 30);

const $befell = new Int32Array(RISKS * MOST_FIGHTERS);
/** For each event, the sum over fights of the times that it was told, then that of their squares. */
const $told = new Float64Array(new ArrayBuffer(16 * RISK_AT.length));
const $totalsOf = (pools) => new Int32Array(Int32Array.from(pools.flatMap(everyReading), ({ total }) => total).buffer);
const $roll = roll;
const $total = totalOf;
const $draw = draw;
const $below = below;
const $nextWord = nextWord;
const $scaled = scaled;

const $seats = {
  fighters: [],
  // Whether each fight starts with its opening played, and what to call after one that is not.
  isOpened: false,
  onOpened: null,
  // Whether `$befell` holds anything.
  hasRisks: false,
  // How many sides have someone fighting.
  sidesUp: 0,
  // Whether a side may have broken since morale was last checked.
  isShaken: true,
  // In an order that seldom changes, each fighter has its `$next`. Nobody before `upNext` is due.
  isSorted: false,
  first: null,
  upNext: null,
  // Whether each rank has fitted a small number, and how many leaves `$ranks` has.
  isRanked: true,
  leaves: 1,
  // No later spot has anyone.
  spots: 0,
};
/** A set for each side; for each number of attackers, of those who have so many; for each spot; one to work in; one for each watch. */
const $ATTACKED = MOST_FIGHTERS;
const $SPOTS = $ATTACKED + MOST_FIGHTERS + 1;
const $TIED = $SPOTS + MOST_FIGHTERS;
const $WATCHED = $TIED + 1;
const $sets = new Int32Array($WORDS * ($WATCHED + 17));
const $noFighters = new Int32Array($WORDS);
const $standing = new Int32Array(MOST_FIGHTERS);
const $losses = new Int32Array(MOST_FIGHTERS);
/** Those who are fighting, by the one number of theirs that the distance to them reads: that number, and how many have it. */
const $spotValues = new Float64Array(MOST_FIGHTERS);
const $spotSizes = new Int32Array(MOST_FIGHTERS);
const $attackers = new Int32Array(MOST_FIGHTERS);
/** The same, from each side. */
const $allies = new Int32Array(MOST_FIGHTERS ** 2);
/** In an order that keeps changing, a tournament: each fighter's rank is a leaf, and a node has the higher of its two. */
const $ranks = new Int32Array(4 * MOST_FIGHTERS);

function $seat({ fighters, sides }) {
  $seats.fighters = fighters;
  $seats.sidesUp = $seats.spots = 0;
  $seats.isRanked = true;
  $seats.leaves = 1 << (32 - Math.clz32(fighters.length - 1));
  $ranks.fill($NOT_DUE, 0, 2 * $seats.leaves);
  for (const numbers of [$sets, $losses, $spotSizes]) numbers.fill(0);
  $allies.fill(0, 0, MOST_FIGHTERS * sides.length);
  for (const { side, index } of fighters) {
    $flip($WORDS * side, index);
    $flip($WORDS * $ATTACKED, index);
    $standing[side] = $attackers[index] = 0;
  }
}

const $word = (at) => $sets[at];

const $flip = (set, index) => {
  $sets[set + (index >> 5)] ^= 1 << index;
};

const $stand = (side, more) => {
  const before = $standing[side];
  $standing[side] = before + more;
  if (before === 0 || before + more === 0) $seats.sidesUp += more;
};

/** One number that sorts as `acts_before` does, and ends with the index. If it is too large, the turn loop takes over. */
const $rankOf = ({ index, lot }, priority) => {
  const rank = (priority * 256 - lot) * $seats.leaves - index;
  if (lot >= 0 && lot < 256 && rank > $NOT_DUE && rank < -$NOT_DUE) return rank;
  $seats.isRanked = false;
  return $NOT_DUE;
};

const $ranked = (rank) => $seats.fighters[(0 - rank) & ($seats.leaves - 1)];

/** How far one rank is below another, as a number up to 0, with no branch for the CPU to guess. */
const $shortfall = (rank, other) => {
  const lead = (rank - other) | 0;
  return lead & (lead >> 31);
};

// Both sort from the lowest up. V8's own sort is slow to start.

/** By insertion. Going all the way down each time costs less than guessing where to stop. */
const $sortFew = (ranks, length) => {
  for (let next = 1; next < length; next += 1) {
    let rank = ranks[next];
    for (let at = next; at > 0; at -= 1) {
      const other = ranks[at - 1];
      const less = $shortfall(rank, other);
      ranks[at] = rank - less;
      rank = (other + less) | 0;
    }
    ranks[0] = rank;
  }
};

/** Shell's sort. */
const $sortMany = (ranks, length) => {
  for (let gap = length > 60 ? 31 : 7; gap > 0; gap >>= 2) {
    for (let next = gap; next < length; next += 1) {
      const rank = ranks[next];
      let at = next;
      for (; at >= gap && ranks[at - gap] > rank; at -= gap) ranks[at] = ranks[at - gap];
      ranks[at] = rank;
    }
  }
};

/** Links the fighters in their order. False if the ranks cannot be used. */
const $sort = (priorityOf) => {
  const { fighters } = $seats;
  const ranks = $ranks;
  if (!$seats.isRanked) return false;
  for (let at = 0; at < fighters.length; at += 1) ranks[at] = $rankOf(fighters[at], priorityOf(fighters[at]));
  if (!$seats.isRanked) return false;
  if (fighters.length <= 16) $sortFew(ranks, fighters.length);
  else $sortMany(ranks, fighters.length);
  let first = null;
  for (let at = 0; at < fighters.length; at += 1) {
    const me = $ranked(ranks[at]);
    me.$next = first;
    first = me;
  }
  $seats.upNext = $seats.first = first;
  return ($seats.isSorted = true);
};

const $firstInOrder = (isDue) => {
  let me = $seats.upNext;
  while (me !== null && isDue(me) === false) me = me.$next;
  return ($seats.upNext = me);
};

const $place = (index, rank) => {
  const ranks = $ranks;
  let node = $seats.leaves + index;
  if (ranks[node] === rank) return;
  for (; node > 1; node >>= 1) {
    ranks[node] = rank;
    rank = (rank - $shortfall(rank, ranks[node ^ 1])) | 0;
  }
  ranks[1] = rank;
};

const $highestRanked = () => ($ranks[1] === $NOT_DUE ? null : $ranked($ranks[1]));

const $aim = (me, foe) => {
  if (me.$aim >= 0) $addAttackers(me, me.$aim, -1);
  if (foe >= 0) $addAttackers(me, foe, 1);
  me.$aim = foe;
};

const $addAttackers = ({ side }, index, more) => {
  $allies[side * MOST_FIGHTERS + index] += more;
  const before = $attackers[index];
  $attackers[index] = before + more;
  $flip($WORDS * ($ATTACKED + before), index);
  $flip($WORDS * ($ATTACKED + before + more), index);
};

const $sizeOf = (bits) => {
  bits = (bits - ((bits >> 1) & 0x55555555)) | 0;
  bits = ((bits & 0x33333333) + ((bits >> 2) & 0x33333333)) | 0;
  return Math.imul((bits + (bits >> 4)) & 0x0f0f0f0f, 0x01010101) >> 24;
};

const $foesIn = (set, fighting, side, word) => $sets[set + word] & $sets[fighting + word] & ~$sets[$WORDS * side + word];

const $lastWord = () => ($WORDS === 1 ? 0 : ($seats.fighters.length - 1) >> 5);
const $lowestBit = (bits) => 31 ^ Math.clz32(bits ^ (bits - 1));

/** One of a set's foes, drawn in the order of their seats. Null if it has none. */
const $drawnFoe = (set, fighting, side) => {
  const last = $lastWord();
  let bits = $foesIn(set, fighting, side, 0);
  let ties = $sizeOf(bits);
  for (let word = 1; word <= last; word += 1) ties += $sizeOf($foesIn(set, fighting, side, word));
  if (ties === 0) return null;
  let word = 0;
  let skipped = ties === 1 ? 0 : below(ties);
  while (word < last && skipped >= $sizeOf(bits)) {
    skipped -= $sizeOf(bits);
    word += 1;
    bits = $foesIn(set, fighting, side, word);
  }
  for (; skipped > 0; skipped -= 1) bits &= bits - 1;
  return $seats.fighters[32 * word + $lowestBit(bits)];
};

const $leastAttacked = ({ side }, fighting) => {
  let foe = null;
  for (let set = $ATTACKED; foe === null && set < $SPOTS; set += 1) foe = $drawnFoe($WORDS * set, fighting, side);
  return foe;
};

/** By its own side. Under focus fire, few foes have any attackers to count. */
const $mostAttacked = ({ side }, fighting) => {
  let most = 0;
  for (let word = 0; word <= $lastWord(); word += 1) {
    $sets[$WORDS * $TIED + word] = 0;
    for (let bits = $foesIn(fighting, fighting, side, word) & ~$word($WORDS * $ATTACKED + word); bits !== 0; bits &= bits - 1) {
      const index = 32 * word + $lowestBit(bits);
      const allies = $allies[side * MOST_FIGHTERS + index];
      for (let earlier = 0; allies > most && earlier <= word; earlier += 1) $sets[$WORDS * $TIED + earlier] = 0;
      if (allies >= most) $flip($WORDS * $TIED, index);
      most = Math.max(most, allies);
    }
  }
  return $drawnFoe(most > 0 ? $WORDS * $TIED : fighting, fighting, side);
};

const $leaveSpot = (me) => {
  if (me.$spot < 0) return;
  $spotSizes[me.$spot] -= 1;
  $flip($WORDS * ($SPOTS + me.$spot), me.index);
  me.$spot = -1;
  while ($seats.spots > 0 && $spotSizes[$seats.spots - 1] === 0) $seats.spots -= 1;
};

const $takeSpot = (me, value) => {
  $leaveSpot(me);
  const values = $spotValues;
  let spot = 0;
  while (spot < $seats.spots && values[spot] !== value) spot += 1;
  if (spot === $seats.spots) for (spot = 0; spot < $seats.spots && $spotSizes[spot] > 0; ) spot += 1;
  if (spot === $seats.spots) $seats.spots += 1;
  values[spot] = value;
  $spotSizes[spot] += 1;
  $flip($WORDS * ($SPOTS + spot), me.index);
  me.$spot = spot;
};

/** The least attacked of the nearest foes. In each spot, it measures one who is in the set `marked` and one who is not. */
const $nearest = (me, fighting, distanceTo, marked) => {
  const sets = $sets;
  const last = $lastWord();
  let least = Infinity;
  for (let group = 0; group < 2 * $seats.spots; group += 1) {
    const spot = $WORDS * ($SPOTS + (group >> 1));
    const inverts = 0 - (group & 1);
    let word = 0;
    let bits = 0;
    while (word <= last && (bits = $foesIn(spot, fighting, me.side, word) & (marked[word] ^ inverts)) === 0) word += 1;
    if (bits === 0) continue;
    const distance = distanceTo(me, $seats.fighters[32 * word + $lowestBit(bits)]);
    if (distance > least) continue;
    const kept = distance < least ? 0 : -1;
    for (word = 0; word <= last; word += 1) {
      sets[$WORDS * $TIED + word] = (sets[$WORDS * $TIED + word] & kept) | (sets[spot + word] & (marked[word] ^ inverts));
    }
    least = distance;
  }
  return least === Infinity ? null : $leastAttacked(me, $WORDS * $TIED);
};

const $befall = (risk, who) => {
  if (who === null) return;
  $befell[risk * $seats.fighters.length + who.index] = 1;
  $seats.hasRisks = true;
};
