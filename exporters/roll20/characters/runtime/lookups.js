// Macros cannot look up a map by the key that a text holds, so the result is kept as an attribute.

const lookedUp = (fighter, { map, key }) => valueAt(fighter, [...map, valueAt(fighter, key)]);

for (const lookup of LAYOUT.lookups) {
  DERIVATIONS.push((fighter) => ({ [lookup.name]: String(lookedUp(fighter, lookup)) }));

  // For the macros, a GM types that number with no key. It gets one, named after the field that reads it.
  ADOPTIONS.push((fighter, attributes) => {
    const [typed, key] = [parseInt(attributes[lookup.name], 10), lookup.key[0]];
    if (Number.isNaN(typed) || typed === lookedUp(fighter, lookup)) return fighter;
    return put(put(fighter, lookup.key, key), [...lookup.map, key], typed);
  });
}
