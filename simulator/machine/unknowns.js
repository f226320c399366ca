// Arithmetic on unknown values, for the rules that tracing.py has rewritten.
//
// A register holds one cell of a state, or the total of one throw. An unknown number is a whole multiple of a sum of
// registers, plus a constant. To compare one is to ask the `tracer` whether that sum is at most some bound.

/** The `Tracer` whose rules are running. */
let tracer = null;

// Registers stay under 2 ** 20, so an unknown number that is within these is far from too large to be exact.
const LARGEST_FACTOR = 2 ** 20;
const LARGEST_OFFSET = 2 ** 40;

/** A sum of registers. `terms` has each one and then its factor, in order. In an unknown, the first factor is above 0. */
class Form {
  constructor(terms, id) {
    this.terms = terms;
    this.id = id;
    this.register = terms.length === 2 && terms[1] === 1 ? terms[0] : -1;
    this.last = terms.at(-2) ?? -1;
    this.weight = terms.reduce((sum, each, at) => sum + (at % 2) * Math.abs(each), 0);
    /** By the id of another form, the last sum made with it. */
    this.sums = [];
    /** Its bounds, as far as that `run` of the rules has found them. */
    this.run = 0;
    this.least = -Infinity;
    this.most = Infinity;
    /** For regions.js: the same sum without its dice, and its bounds in the region of that `survey`. */
    this.inCells = null;
    this.survey = 0;
    this.lowest = 0;
    this.highest = 0;
  }

  valueIn(registers) {
    const { terms } = this;
    let sum = 0;
    for (let at = 0; at < terms.length; at += 2) sum += registers[terms[at]] * terms[at + 1];
    return sum;
  }

  /** `mine` times this form, plus `theirs` times the other, as a `form` and its `scale`. */
  plus(mine, other, theirs) {
    const last = this.sums[other.id];
    if (last?.mine === mine && last.theirs === theirs) return last;
    const factors = [];
    for (const [{ terms }, times] of [[this, mine], [other, theirs]]) {
      for (let at = 0; at < terms.length; at += 2) factors[terms[at]] = (factors[terms[at]] ?? 0) + times * terms[at + 1];
    }
    const scale = Math.abs(factors.reduce(commonDivisor, 0)) * Math.sign(factors.find(Boolean) ?? 0);
    const form = formOf(factors.flatMap((factor, register) => (factor === 0 ? [] : [register, (factor / scale) | 0])));
    return (this.sums[other.id] = { mine, theirs, form, scale });
  }
}

const commonDivisor = (one, other) => (other === 0 ? one : commonDivisor(other, one % other));

const forms = new Map();

function formOf(terms) {
  const key = terms.join();
  if (!forms.has(key)) forms.set(key, new Form(terms, forms.size));
  return forms.get(key);
}

class Unknown {
  /** For a value that is not a number, the form gives its place among those `listed`. */
  constructor(form, scale, offset, listed) {
    this.form = form;
    this.scale = scale;
    this.offset = offset;
    this.listed = listed;
  }

  /** Its value where its form comes to `sum`. */
  at(sum) {
    return this.listed === null ? this.scale * sum + this.offset : this.listed[sum];
  }
}

const $known = (value) => (value instanceof Unknown ? value.at(tracer.settle(value.form)) : value);

/** Null where it could be too large to be exact. */
function unknownNumber(form, scale, offset) {
  if (Math.abs(scale) * form.weight > LARGEST_FACTOR || Math.abs(offset) > LARGEST_OFFSET) return null;
  return scale === 0 ? offset : new Unknown(form, scale, offset, null);
}

/** A `place` is given where the compiler could not tell that the number is exact. */
function checked(number, place) {
  if (place === undefined || Math.abs(number) <= Number.MAX_SAFE_INTEGER) return number;
  throw new RangeError(`${place}: a number is too large to be exact`);
}

function signedSum(one, sign, other, place) {
  let sum;
  if (typeof other === "number") {
    if (typeof one === "number") return checked(sign > 0 ? one + other : one - other, place);
    if (other === 0) return one;
    sum = unknownNumber(one.form, one.scale, one.offset + sign * other);
  } else if (typeof one === "number") {
    sum = unknownNumber(other.form, sign * other.scale, one + sign * other.offset);
  } else {
    const { form, scale } = one.form.plus(one.scale, other.form, sign * other.scale);
    sum = unknownNumber(form, scale, one.offset + sign * other.offset);
  }
  return sum ?? checked($known(one) + sign * $known(other), place);
}

function $multiply(one, other, place) {
  const unknown = typeof one === "number" ? other : one;
  const times = typeof one === "number" ? one : $known(other);
  const product = typeof unknown === "number" ? null : unknownNumber(unknown.form, unknown.scale * times, unknown.offset * times);
  return product ?? checked($known(unknown) * times, place);
}

/** Whether a number is at most a known one. */
function isWithin(value, limit) {
  if (typeof value === "number") return value <= limit;
  const { form, scale, offset } = value;
  if (scale === 1) return tracer.isAtMost(form, limit - offset);
  const turning = (limit - offset) / scale;
  return scale > 0 ? tracer.isAtMost(form, Math.floor(turning)) : !tracer.isAtMost(form, Math.ceil(turning) - 1);
}

function $at_most(one, other) {
  if (typeof other === "number") return typeof one === "number" ? one <= other : isWithin(one, other);
  return typeof one === "number" ? !isWithin(other, one - 1) : isWithin(signedSum(one, -1, other), 0);
}

const $add = (one, other, place) => signedSum(one, 1, other, place);
const $subtract = (one, other, place) => signedSum(one, -1, other, place);
const $negate = (one) => signedSum(0, -1, one);
const $at_least = (one, other) => $at_most(other, one);
const $less = (one, other) => !$at_most(other, one);
const $greater = (one, other) => !$at_most(one, other);
const $equal = (one, other) => one === other || ($at_most(one, other) && $at_most(other, one));
const $unequal = (one, other) => !$equal(one, other);
// A tie goes to the known number, so that reaching a limit and passing it are one case.
const isLesser = (one, other) => (typeof one === "number" ? $at_most(one, other) : $less(one, other));
const isGreater = (one, other) => (typeof one === "number" ? $at_least(one, other) : $greater(one, other));
const $min = (one, other) => (isLesser(one, other) ? one : other);
const $max = (one, other) => (isGreater(one, other) ? one : other);
const $abs = (one) => ($less(one, 0) ? $negate(one) : one);
