// Asking players for a roll: the GM's window, and the message with a button for each of them.

const REQUESTS = new RollRequests(SESSION, async ({ id, ...request }) => {
  const content = inert(await render("request", requestView(request, null)));
  /** @type {any} */
  const data = { content, flags: { [SYSTEM]: { request: JSON.stringify(request) } } };
  await (id ? game.messages.get(id)?.update(data) : ChatMessage.create(data));
});

function requestIn(message) {
  const stored = message?.author?.isGM && message.getFlag(SYSTEM, "request");
  const request = stored && { ...JSON.parse(stored), id: message.id };
  return request && GAME.actions[request.action] ? request : null;
}

/** `reader` is a user, or null for the text that is stored. */
function requestView(request, reader) {
  const fighters = request.fighters.map((uuid, at) => ({
    uuid,
    name: request.names[at],
    hasRolled: !isStillAsked(request, uuid),
    mayRoll: Boolean(reader) && isStillAsked(request, uuid) && SESSION.controls(reader, uuid),
  }));
  const title = fill("ruling.asked", { action: text(`action.${request.action}`) });
  return { title, terms: askedTerms(request, new Narrator(text, [])), fighters };
}

Hooks.on("renderChatMessageHTML", async (message, /** @type {any} */ html) => {
  const request = requestIn(message);
  if (!request) return;
  const content = html.querySelector(".message-content");
  content.innerHTML = await render("request", requestView(request, game.user));
  for (const button of content.querySelectorAll("button")) {
    const options = { actor: button.dataset.asked, inputs: request.inputs, more: { asked: request.id } };
    button.addEventListener("click", ({ detail }) => detail > 1 || startAction(request.action, options));
  }
});

Hooks.on("createChatMessage", (message) => {
  const isAsked = requestIn(message)?.fighters.some((uuid) => SESSION.controls(game.user, uuid));
  if (isAsked && !game.user.isGM) ui.notifications.info(text("ui.your_roll"));
});

class RequestDialog extends steadyWindow(ApplicationV2) {
  /** @type {object} */
  static DEFAULT_OPTIONS = {
    tag: "form",
    classes: ["rules-window", "rules-dialog"],
    window: { title: "GAME.ui.ask_roll" },
    position: { width: 460 },
    form: {
      closeOnSubmit: true,
      async handler() {
        const fighters = this.people.filter(({ isTicked }) => isTicked).map(({ uuid }) => uuid);
        await askGm({ ask: { action: this.action, inputs: this.inputs, fighters, names: fighters.map(actorAt).map(nameOf) } });
      },
    },
  };

  static PARTS = { ask: { template: template("ask") } };

  /** @type {Record<string, any>} */
  inputs = {};

  /** The players' characters are offered. Those who are selected are ticked, or else all of them. */
  constructor() {
    super();
    const isPlayed = (actor) => game.users.some((user) => !user.isGM && actor.testUserPermission(user, "OWNER"));
    const selected = selectedTokens().map(({ actor }) => actor).filter(isPlayed);
    this.people = union(selected, game.actors.filter((actor) => isFighter(actor) && isPlayed(actor))).map((actor) => ({
      uuid: actor.uuid,
      name: nameOf(actor),
      isTicked: selected.length === 0 || selected.includes(actor),
    }));
    this.choose(askableActions()[0]);
  }

  choose(action) {
    this.action = action;
    this.inputs = Object.fromEntries(askableInputs(action).map((each) => [each.name, each.default ?? kindOf(each).blank()]));
  }

  _onChangeForm(formConfig, { target: input }) {
    const { path, person } = input.dataset;
    if (person) this.people[person].isTicked = input.checked;
    else if (path === "vtt.action") this.choose(enteredIn(input));
    else this.inputs[path] = enteredIn(input) ?? this.inputs[path];
    this.render();
  }

  async _prepareContext(options) {
    const which = { path: "vtt.action", name: "vtt.action", label: text("ui.which_roll"), value: this.action };
    const inputs = askableInputs(this.action);
    return {
      ...(await super._prepareContext(options)),
      controls: [
        choice(which, [...askableActions(), ...LONE_ROLLS].map((id) => [id, text(`action.${id}`)])),
        ...inputs.map((each) => controlOf(each, each.name, text(`input.${each.name}`), this.inputs[each.name])),
      ],
      people: this.people.map((person, at) => ({ ...person, at })),
      isNobody: !this.people.some(({ isTicked }) => isTicked),
    };
  }
}
