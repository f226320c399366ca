// Who throws a card's dice. The table never waits for them in silence.

/** In milliseconds: how long dice may take before their card says so, and before the GM's client throws them. */
const ROLL_PATIENCE = 1500;
const ROLL_TIMEOUT = 120_000;

const throwDice = (formula, options) => new Roll(formula).evaluate(options);
const throwAtOnce = (formula) => throwDice(formula, { allowInteractive: false });
const formulaOf = ({ pool, formula = pool }) => formula.replaceAll("F", "f");
const thrownOf = (roll, pools) => roll.dice.flatMap((die, at) => die.results.map(({ result }) => result + (pools?.[at].shift ?? 0)));
const thrownByGm = async (need) => ({ roll: await throwAtOnce(formulaOf(need)), thrower: game.user });

/** Show the roll that a card needed, and give its sides. */
async function sidesOf(card, { who, pools }, { roll, thrower }) {
  await showRoll(card, who, roll, thrower);
  return thrownOf(roll, pools);
}

/** Players throw their own characters' dice, on their own client, unless they may not see the card. */
async function askForDice(user, card, need) {
  const roller = [user, ...game.users].find((each) => reachable(card, need).includes(each));
  const pool = formulaOf(need);
  if (!roller) return { roll: await throwDice(pool), thrower: game.user };
  const entered = await roller.query(`${SYSTEM}.roll`, { pool }, { timeout: ROLL_TIMEOUT }).catch(() => null);
  return entered ? { roll: Roll.fromData(entered), thrower: roller } : thrownByGm(need);
}

/** Dice that are slow to come leave their card waiting. They count if it still waits for them when they do. */
async function rollFor(user, card, need) {
  if (card.isHurried) return sidesOf(card, need, await thrownByGm(need));
  card.key ??= card.id ?? foundry.utils.randomID();
  const coming = askForDice(user, card, need);
  let timer;
  const came = await Promise.race([coming, new Promise((resolve) => (timer = setTimeout(resolve, ROLL_PATIENCE)))]);
  clearTimeout(timer);
  if (came) return sidesOf(card, need, came);
  const earlier = card.journal.rolls.length;
  function* give(late) {
    const now = findCard(card.key);
    const isAwaited = now && isSame(now.need, need) && now.journal.rolls.length === earlier;
    return isAwaited ? yield* SESSION.giveDice(late.thrower, now, yield sidesOf(now, need, late)) : null;
  }
  coming.then((late) => run(() => give(late))).catch((error) => console.error(error));
  return null;
}

/** The GM does not wait for a player's dice. */
function* rollInstead(user, card) {
  if (!user.isGM) return SESSION.refusals.gm_only;
  if (SESSION.isFrozen(card) || card.need?.need !== "roll") return null;
  return yield* SESSION.giveDice(user, card, yield sidesOf(card, card.need, yield thrownByGm(card.need)));
}
