// The self-test: it runs its steps, cleans up whatever happens, and reports.

/** How long one step may take. Past that the server is not answering, and the other steps are not tried. */
const STEP_TIMEOUT = 90_000;
let selfTestIsRunning = false;

class TimedOut extends Error {}

async function inTime(task) {
  let timer;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new TimedOut(text("package.self_test.timed_out"))), STEP_TIMEOUT);
  });
  return Promise.race([task, late]).finally(() => clearTimeout(timer));
}

async function runSelfTest(report) {
  const table = new SelfTestTable();
  const steps = new SelfTestSteps(table, report);
  // A click returns nothing: what went wrong behind it is only shown or logged.
  /** @type {any[]} */
  let heard = [];
  /** @type {any} The step that ran out of time. */
  let stuck = null;
  const hear = (usual, said, ...more) => (heard.push(said?.message ?? said), usual(said, ...more));
  const restorers = [table.isolate(), intercept(console, { error: hear }), intercept(ui.notifications, { warn: hear })];
  const attempt = async (id, run) => {
    heard = [];
    const task = run();
    try {
      await inTime(task);
      report.note(id);
    } catch (error) {
      if (error instanceof TimedOut) stuck = task;
      const cause = [error?.message ?? error, ...heard.slice(0, 1)].join(" / ");
      report.note(id, error instanceof NotReached ? error : cause);
    }
  };
  for (const id of SelfTestSteps.ORDER) {
    if (stuck) report.note(id, new NotReached(report.word("timed_out")));
    else await attempt(id, () => (id === "actors" ? sweepSelfTest().then(() => steps.actors()) : steps[id]()));
  }
  // A step that wakes up later may still make something.
  stuck?.catch(() => {}).then(() => selfTestIsRunning || sweepSelfTest());
  await attempt("cleanup", async () => {
    try {
      for (const dialog of steps.dialogs()) await dialog.close();
      await sweepSelfTest();
      expectSame("documents", selfTestDocuments().length, 0);
    } finally {
      for (const restore of restorers) restore();
    }
  });
}

function selfTestText(report) {
  const modules = game.modules.filter(({ active }) => active).map(({ id, version }) => `${id} ${version}`);
  const system = `${SYSTEM} ${game.system.version}`;
  const about = { core: game.version, system, hybor: PACKAGE.selfTest.hybor, language: game.i18n.lang };
  const more = { browser: navigator.userAgent, modules: modules.join(", ") || "-" };
  return [report.verdict, report.word("versions", about), report.word("setup", more), ...report.lines].join("\n");
}

/** With no chat to post it in, the report is saved as a file. */
async function postSelfTest(written) {
  const { escapeHTML, saveDataToFile } = foundry.utils;
  const [verdict, ...lines] = written.split("\n");
  const copy = `<button type="button" data-copy-report>${escapeHTML(text("package.self_test.copy"))}</button>`;
  const data = { content: packageNotice(verdict, lines) + copy, flags: { [SYSTEM]: { report: written } } };
  const posted = await inTime(ChatMessage.create({ ...data, whisper: [game.user.id] })).catch(() => null);
  if (!posted) saveDataToFile(written, "text/plain", `${SYSTEM}-self-test.txt`);
}

/** Gives the `report` as text, its `steps` and their `count`, and a line for each of the `failures`. */
async function selfTest() {
  if (!game.user.isGM || selfTestIsRunning) {
    warn(selfTestIsRunning ? "package.self_test.running" : "ui.gm_only");
    return null;
  }
  selfTestIsRunning = true;
  try {
    ui.notifications.info(text("package.self_test.started"));
    const names = [game.users, game.actors, game.scenes].flatMap((each) => [...each].map(({ name }) => name));
    const report = new SelfTestReport("package.self_test.", names);
    await runSelfTest(report);
    const [written, { steps }] = [selfTestText(report), report];
    await postSelfTest(written);
    const failures = report.lines.filter((_, at) => steps[at].outcome === "failed");
    return { failures, count: steps.length, steps, report: written };
  } finally {
    selfTestIsRunning = false;
  }
}

Hooks.on("renderChatMessageHTML", (message, html) => {
  html.querySelector("[data-copy-report]")?.addEventListener("click", async () => {
    await game.clipboard.copyPlainText(message.getFlag(SYSTEM, "report"));
    ui.notifications.info(text("package.self_test.copied"));
  });
});

// A run may have been cut short by a reload.
Hooks.once("ready", () => game.user.isActiveGM && sweepSelfTest());

GM_TOOLS.push({ id: "self-test", label: "package.self_test.name", run: selfTest });
Object.assign(API, { selfTest });
