// A card sees only its own fighters: a stored link to anyone else reads as no link. Writing must not drop it.

function unseenLinks(kind, stored, ids) {
  const linked = [];
  if (stored) kind.mapFighters(stored, (id) => linked.push(id));
  return linked.filter((id) => !ids.includes(id));
}

/** The fields among these changes that hold such links now, each `{ at, name, stored, count }`. */
function unseenIn(host, card, changes) {
  return changes.flatMap(({ at, name }) => {
    if (at === null || (at !== "scene" && !host.exists(card, card.fighters[at]))) return [];
    const stored = host.field(card, at, name);
    const count = unseenLinks(recordKind(at === "scene" ? at : "fighter").fields[name], stored, card.fighters).length;
    return count > 0 ? { at, name, stored, count } : [];
  });
}

/** What to store in place of `stored`, for the rules' `now`. Both name fighters by id, and `ids` are the card's. */
function withUnseenLinks(kind, stored, now, ids) {
  const unseen = unseenLinks(kind, stored, ids);
  if (unseen.length === 0) return now;
  if (!now) return kind.isReference ? stored : now;
  if (!kind.item) return kind.mapChildren(now, (child, value, name) => withUnseenLinks(child, stored[name], value, ids));
  if (kind.item.isReference) return [...now, ...unseen];
  // An entry is the one that it equals, or else one that only its numbers set apart, as when an effect has run a round.
  const seen = (entry) => kind.item.mapFighters(entry, (id) => (ids.includes(id) ? id : null));
  const outline = (entry) => kind.item.convert(seen(entry), (part, value) => (part.hasBounds ? 0 : value));
  const left = [...stored];
  const take = (entry, view) => {
    const at = left.findIndex((each) => isSame(view(each), view(entry)));
    return at < 0 ? null : left.splice(at, 1)[0];
  };
  const equal = now.map((entry) => take(entry, seen));
  return now.map((entry, at) => withUnseenLinks(kind.item, equal[at] ?? take(entry, outline), entry, ids));
}
