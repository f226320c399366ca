// The self-test: cases that the Python rules played, run again through this Foundry's dice and documents.

let selfTestIsRunning = false;

function selfTestExpect(what, got, expected) {
  const [seen, wanted] = [got, expected].map(canonicalJson);
  if (seen !== wanted) throw new Error(`${what}: ${seen} ≠ ${wanted}`);
}

/** Throw a pool through Roll, with Foundry's source of chance set to give these sides. */
async function selfTestThrow({ pool, thrown }) {
  if (thrown.length === 0) return { pool, thrown };
  const sides = Number(/d(\d+)/.exec(pool)?.[1]);
  const chances = thrown.map((side) => 1 - (side - 0.5) / sides);
  const usual = CONFIG.Dice.randomUniform;
  CONFIG.Dice.randomUniform = () => chances.shift() ?? usual();
  try {
    const got = thrownOf(await new Roll(pool).evaluate({ allowInteractive: false }));
    selfTestExpect(pool, got, thrown);
    return { pool, thrown: got };
  } finally {
    CONFIG.Dice.randomUniform = usual;
  }
}

/** Write fighters to the test's actors, leaving the scene alone, and read them back. */
async function selfTestStore(actors, fighters) {
  const seats = seatsOf({ fighters: actors.map((actor) => actor.uuid) });
  const before = worldOf(seats);
  const after = before.fighters.map((fighter, at) => ({ ...fighter, ...fieldsNamed(fighters[at], LAYOUT.stored) }));
  await applyWorld(seats, before, { ...before, fighters: after });
  return worldOf(seats).fighters.map((fighter) => fieldsNamed(fighter, [...LAYOUT.stored, ...LAYOUT.items]));
}

async function selfTestCase(actors, { move, rolls, draws, answers, told, changes }) {
  const { world } = PACKAGE.selfTest;
  /** @type {any} */
  const journal = { ...emptyJournal(), draws, answers };
  for (const roll of rolls) journal.rolls.push(await selfTestThrow(roll));

  const stored = await selfTestStore(actors, world.fighters);
  const fighters = world.fighters.map((fighter, at) => ({ ...fighter, ...stored[at] }));
  const played = replay({ ...world, fighters }, move, journal);
  const events = played.steps.filter(({ step }) => step === "tell").map(({ event, values }) => ({ event, values }));
  selfTestExpect("events", events, told);

  for (const [at, fighter] of (await selfTestStore(actors, played.world.fighters)).entries()) {
    const expected = { ...world.fighters[at], ...changes[at] };
    for (const [name, value] of Object.entries(fighter)) selfTestExpect(name, value, expected[name]);
  }
}

/** Gives a line for each failure, and how many checks were made. */
async function selfTestChecks() {
  const failures = [];
  let count = 0;
  const check = async (subject, run) => {
    count += 1;
    await run().catch((error) => failures.push(`${subject}: ${error.message}`));
  };
  for (const [name, size] of Object.entries(PACKAGE.packSizes)) {
    const pack = game.packs.get(`${SYSTEM}.${name}`);
    await check(name, async () => selfTestExpect("documents", (await pack?.getDocuments())?.length, size));
  }
  const actors = [];
  try {
    await check("Actor", async () => {
      for (const source of PACKAGE.selfTest.actors) {
        actors.push(await Actor.create({ ...foundry.utils.deepClone(source), name: text("package.self_test.name") }));
      }
    });
    for (const each of PACKAGE.selfTest.cases) {
      await check(text(`action.${each.move.action}`), () => selfTestCase(actors, each));
    }
  } finally {
    // Through the queue, so that the status icons that are still to be written find their actor.
    for (const actor of actors) await enqueue(() => actor?.delete());
  }
  return { failures, count };
}

async function selfTest() {
  if (!game.user.isGM || selfTestIsRunning) {
    warn(selfTestIsRunning ? "package.self_test.running" : "ui.gm_only");
    return null;
  }
  selfTestIsRunning = true;
  try {
    const { failures, count } = await selfTestChecks();
    const outcome = failures.length > 0 ? "failed" : "passed";
    const verdict = fill(`package.self_test.${outcome}`, { count, failures: failures.length });
    const versions = fill("package.self_test.versions", { system: game.system.version, core: game.version });
    await ChatMessage.create({ content: packageNotice(verdict, [...failures, versions]), whisper: [game.user.id] });
    return { failures, count };
  } finally {
    selfTestIsRunning = false;
  }
}

Object.assign(API, { selfTest });
