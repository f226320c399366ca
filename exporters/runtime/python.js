// What Python does and JavaScript does not: floor division, negative indexes, and errors in place of NaN.
// `place` is the rule's file and line.

function floorDiv(dividend, divisor, place) {
  if (divisor === 0) throw new RangeError(`${place}: division by zero`);
  return Math.floor(dividend / divisor) + 0;
}

function floorMod(dividend, divisor, place) {
  if (divisor === 0) throw new RangeError(`${place}: division by zero`);
  const rest = dividend % divisor;
  return rest === 0 ? 0 : rest < 0 === divisor < 0 ? rest : rest + divisor;
}

function exact(number, place) {
  if (number <= 9007199254740991 && number >= -9007199254740991) return number;
  throw new RangeError(`${place}: a number is too large to be exact`);
}

function present(value, place) {
  if (value === null) throw new RangeError(`${place}: a value is None`);
  if (Array.isArray(value)) for (const item of value) present(item, place);
  return value;
}

function drawable(among, place) {
  if (among >= 1 && among <= 2 ** 32) return among;
  throw new RangeError(`${place}: this draw is impossible`);
}

function itemAt(items, index, place) {
  if (index >= items.length || index < -items.length) throw new RangeError(`${place}: index out of range`);
  return items[index < 0 ? index + items.length : index];
}

function setItem(items, index, value, place) {
  itemAt(items, index, place);
  items[index < 0 ? index + items.length : index] = value;
}

function repeated(item, times) {
  const items = [];
  for (let count = 0; count < times; count += 1) items.push(item);
  return items;
}

function isIn(item, items) {
  return items.includes(item);
}

function isInSet(item, items) {
  return items.has(item);
}

function countOf(items, wanted) {
  return items.reduce((count, item) => (item === wanted ? count + 1 : count), 0);
}

function sumOver(items, term, place) {
  let sum = 0;
  for (let at = 0; at < items.length; at += 1) sum = exact(sum + term(items[at]), place);
  return sum;
}

function sumOf(items, place) {
  return items.reduce((sum, item) => exact(sum + item, place), 0);
}

function anyOf(items, test) {
  for (let at = 0; at < items.length; at += 1) if (test(items[at])) return true;
  return false;
}

function allOf(items, test) {
  for (let at = 0; at < items.length; at += 1) if (!test(items[at])) return false;
  return true;
}

function minOf(items, place) {
  return items.reduce((least, item) => Math.min(least, item), itemAt(items, 0, place));
}

function maxOf(items, place) {
  return items.reduce((most, item) => Math.max(most, item), itemAt(items, 0, place));
}

function getOr(map, key, fallback) {
  return map.get(key) ?? fallback;
}

function memberOf(members, name, value, place) {
  for (const key in members) if (members[key] === value) return value;
  throw new RangeError(`${place}: ${name} has no member ${value}`);
}

function refuseAnswer(question, me) {
  throw new Error(`the answer to ${question} is not allowed for ${me.name}`);
}
