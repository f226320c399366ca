// What Python does and JavaScript does not: floor division, negative indexes, and errors in place of NaN.

function floorDiv(dividend, divisor) {
  if (divisor === 0) throw new RangeError("division by zero");
  return Math.floor(dividend / divisor) + 0;
}

function floorMod(dividend, divisor) {
  return dividend - floorDiv(dividend, divisor) * divisor;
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

function sumOf(items) {
  return items.reduce((sum, item) => sum + item, 0);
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
