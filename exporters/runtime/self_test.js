// What the self-tests share. Each plays the fight of exporters/self_test.py, and reports on it step by step.
//
// A move is `{ loop }` or `{ action, inputs }`, with what the Python rules made of it:
//   dice           each `{ pool, thrown }`, in order
//   answers        each `[question, answer]` for which it waits
//   told           its events
//   round, next    the round afterwards, and who then acts
//   shown          each fighter's number in the tracker
//   fighters       their fields, of those that the fight changes

/** A step that could not be tried. Its message says why. */
class NotReached extends Error {}

/** JSON with sorted keys, so that equal values give equal texts. */
function canonicalJson(value) {
  const isTable = (each) => each !== null && typeof each === "object" && !Array.isArray(each);
  return JSON.stringify(value, (_, each) => (isTable(each) ? Object.fromEntries(Object.entries(each).sort()) : each));
}

function expectSame(what, got, expected) {
  const [seen, wanted] = [got, expected].map(canonicalJson);
  if (seen !== wanted) throw new Error(`${what}: ${seen} \u2260 ${wanted}`);
}

function expectFields(fighters, expected) {
  expected.forEach((fields, at) => {
    for (const [name, value] of Object.entries(fields)) expectSame(name, fighters[at][name], value);
  });
}

function expectTold(steps, told) {
  const events = steps.filter(({ step }) => step === "tell").map(({ event, values }) => ({ event, values }));
  expectSame("events", events, told);
}

class SelfTestReport {
  /** `prefix` starts the keys of its texts. `secrets` are the names that no cause may give away. */
  constructor(prefix, secrets) {
    this.word = (key, values = {}) => fill(prefix + key, values);
    const names = secrets.filter((name) => name.length > 2).sort((a, b) => b.length - a.length);
    this.secrets = names.map((name) => new RegExp(`(?<!\\w)${name.replace(/\W/g, "\\$&")}(?!\\w)`, "g"));
    /** @type {{ id: string, outcome: string, cause: string }[]} */
    this.steps = [];
  }

  note(id, error) {
    const outcome = error === undefined ? "passed" : error instanceof NotReached ? "not_reached" : "failed";
    const said = String(error?.message ?? error ?? "").replace(/\w+:\/\/[^/\s]*/g, "");
    const cause = outcome === "failed" ? this.secrets.reduce((all, name) => all.replace(name, "***"), said) : said;
    this.steps.push({ id, outcome, cause: cause.replace(/\s+/g, " ").slice(0, 300) });
  }

  /** A step cannot be tried unless this one, which it builds on, has passed. */
  require(id) {
    if (this.steps.some((step) => step.id === id && step.outcome === "passed")) return;
    throw new NotReached(this.word("needs", { step: this.word(`step.${id}`) }));
  }

  get verdict() {
    const count = (outcome) => this.steps.filter((step) => step.outcome === outcome).length;
    const [passed, failed, missed] = ["passed", "failed", "not_reached"].map(count);
    return this.word(failed > 0 ? "bad" : "good", { passed, failed, missed });
  }

  get lines() {
    return this.steps.map(({ id, outcome, cause }) => this.word(outcome, { step: this.word(`step.${id}`), cause }));
  }
}
