// What Python does and JavaScript does not: floor division, negative indexes, and errors in place of NaN.

function floorDiv(dividend, divisor) {
  if (divisor === 0) throw new RangeError("division by zero");
  return Math.floor(dividend / divisor) + 0;
}

function floorMod(dividend, divisor) {
  if (divisor === 0) throw new RangeError("division by zero");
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

function itemAt(items, index) {
  if (index >= items.length || index < -items.length) throw new RangeError("list index out of range");
  return items[index < 0 ? index + items.length : index];
}

function setItem(items, index, value) {
  itemAt(items, index);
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

function minOf(items) {
  return items.reduce((least, item) => Math.min(least, item));
}

function maxOf(items) {
  return items.reduce((most, item) => Math.max(most, item));
}

function getOr(map, key, fallback) {
  return map.get(key) ?? fallback;
}

function memberOf(members, name, value) {
  for (const key in members) if (members[key] === value) return value;
  throw new RangeError(`${value} is not a valid ${name}`);
}

function refuseAnswer(question, me) {
  throw new Error(`the answer to ${question} is not allowed for ${me.name}`);
}
