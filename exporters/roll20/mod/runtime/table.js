// The world of one page. A fighter is a token, and goes by the token's id wherever it is stored. A player character who
// has no token there goes by the character's id.

const FIGHTER = recordKind("fighter");
const SCENE = recordKind("scene");
const SIDES = 10;

/** A fight has its members before its first round has begun. */
function isFighting() {
  return saved.fight.round > 0 || saved.fight.members.length > 0;
}

function characterOf(token) {
  return getObj("character", token.get("represents"));
}

function isFighter(token) {
  return Boolean(token && characterOf(token)) && isOfThisGame(characterOf(token));
}

const isInSight = (token) => token?.get("layer") === "objects";

function fighterToken(id) {
  const token = getObj("graphic", id);
  need(isFighter(token), "mod.error.no_fighter");
  return token;
}

function owns(player, id) {
  const token = getObj("graphic", id);
  const controllers = (token ? characterOf(token) : getObj("character", id))?.get("controlledby").split(",") ?? [];
  return controllers.includes(player.id) || controllers.includes("all");
}

/** Other tokens are extras: each starts from its character's sheet, then keeps its own wounds. */
function isLinked(token, fighter) {
  return fighter.player || !canFight(fighter) || token.get("bar1_link") !== "";
}

function readFighter(token) {
  const sheet = readCharacter(characterOf(token));
  const fighter = { ...sheet, side: sheet.player ? 0 : 1, ...saved.kept[token.id] };
  if (isLinked(token, sheet)) for (const name of ON_SHEET) fighter[name] = completed(FIGHTER.fields[name], sheet[name], saved.kept[token.id]?.[name]);
  return { ...fighter, name: token.get("name") || characterOf(token).get("name") };
}

function isOnPage(id, page) {
  const token = getObj("graphic", id);
  return isFighter(token) && token.get("_pageid") === page;
}

/** Rules see fighters in an order, which must not change with the order of tokens on the map. */
function fightersOn(page) {
  return findObjs({ _type: "graphic", _pageid: page }).filter(isFighter).map((token) => token.id).sort();
}

const takesPart = (id, page) => isOnPage(id, page) || Boolean(getObj("character", id));

/** The characters who never fight, and are within any action's reach. One look finds them in a large bestiary. */
function neverFighting() {
  if (Object.values(GAME.actors).every(({ fights }) => fights)) return [];
  const { name } = Characters.layout.cells.find(({ path }) => path[0] === "kind");
  const staysOut = (attribute) => !canFight(Characters.read({ [name]: String(attribute.get("current")) }));
  return union(findObjs({ _type: "attribute", name }).filter(staysOut).map((each) => each.get("_characterid"))).sort();
}

/** The turn loop sees the fight's members alone. What concerns the whole table also reaches heroes who are elsewhere. */
function seated({ scene: page, move }) {
  if (!move?.action) return saved.fight.members;
  const ids = fightersOn(page);
  const here = ids.map((id) => getObj("graphic", id).get("represents"));
  const aside = neverFighting().filter((id) => !here.includes(id));
  if (move.inputs.me !== undefined) return [...ids, ...aside];
  const isHero = (each) => each.get("controlledby") !== "" && isOfThisGame(each) && readCharacter(each).player;
  const elsewhere = findObjs({ _type: "character" }).filter((each) => !here.includes(each.id) && isHero(each));
  return union(ids, elsewhere.map(({ id }) => id).sort(), aside);
}

function storedFighter(id, page) {
  if (isOnPage(id, page)) return readFighter(getObj("graphic", id));
  return { ...(takesPart(id, page) && readCharacter(getObj("character", id))), ...ABSENT };
}

function worldOf(page, ids) {
  const toIndex = (id) => (ids.includes(id) ? ids.indexOf(id) : null);
  return wholeWorld({
    round: page === saved.fight.page ? saved.fight.round : 0,
    scene: SCENE.mapFighters(saved.scene, toIndex),
    sides: Array(SIDES).fill({}),
    fighters: ids.map((id) => FIGHTER.mapFighters(storedFighter(id, page), toIndex)),
  });
}

/** The fight's members are those whom its opening, or a later arrival, has brought in. */
function storeWorld({ scene: page, fighters: ids, move }, before, after) {
  for (const { at, name, now } of changesBetween(before, after)) {
    const storedBy = ({ fields: { [name]: kind } }, holder) =>
      withUnseenLinks(kind, holder[name], kind.mapFighters(now, (index) => ids[index]), ids);
    if (at === null) saved.fight.round = now;
    else if (at === "scene") store(at, name, storedBy(SCENE, saved.scene));
    else if (takesPart(ids[at], page)) store(ids[at], name, storedBy(FIGHTER, storedFighter(ids[at], page)));
  }
  if (!move.loop || move.loop === "begin_round") return;
  const presentIn = (world) => ids.filter((id, at) => world.fighters[at].present);
  const staying = saved.fight.members.filter((id) => !presentIn(before).includes(id));
  saved.fight.members = ids.filter((id) => staying.includes(id) || presentIn(after).includes(id));
}

function store(holder, field, value) {
  if (holder === "scene") {
    saved.scene[field] = value;
    return;
  }
  const token = getObj("graphic", holder);
  const character = token ? characterOf(token) : getObj("character", holder);
  const sheet = readCharacter(character);
  const isOnSheet = (!token || isLinked(token, sheet)) && ON_SHEET.includes(field);
  if (isOnSheet) writeCharacter(character, { ...sheet, [field]: value });
  if (token && (!isOnSheet || hasUnseenParts(FIGHTER.fields[field]))) saved.kept[holder] = { ...saved.kept[holder], [field]: value };
}

/** Roll20 leaves the selection out of a command that picks a target. A player who has one token there means that one. */
function actingToken(sender) {
  if (sender.selected.length > 0) return selectedFighters(sender)[0].id;
  const own = playerIsGM(sender.id) ? [] : fightersOn(pageOf(sender)).filter((id) => owns(sender, id));
  need(own.length === 1, "mod.error.who_acts");
  return own[0];
}

/** The states that end with a fight. They may be on a sheet, unlike the rules' own bookkeeping. */
function clearPassingStates(id) {
  for (const [name, field] of Object.entries(GAME.records.fighter)) if (field.ends_with_fight) store(id, name, field.default);
}
