// An actor's name, on its tokens and in its sheet's title.

/** Tokens that bore the actor's former name, with or without a number, take the new one. An alias stays. */
async function renameTokens(actor, former, latest) {
  if (actor.isToken) return actor.token.update({ name: latest });
  const renamed = (name) => {
    const number = name.startsWith(former) && name.slice(former.length);
    return number !== false && /^( \(\d+\))?$/.test(number) ? latest + number : name;
  };
  await actor.update({ prototypeToken: { name: renamed(actor.prototypeToken.name) } });
  for (const scene of actor.pack ? [] : game.scenes) {
    const own = scene.tokens.filter(({ actorId, name }) => actorId === actor.id && renamed(name) !== name);
    const updates = own.map(({ id, name }) => ({ _id: id, name: renamed(name) }));
    if (updates.length > 0) await scene.updateEmbeddedDocuments("Token", updates);
  }
}

Hooks.on("preUpdateActor", (actor, { name }, options) => {
  if (name && name !== actor.name) Object.assign(options, { formerName: actor.name });
});

Hooks.on("updateActor", (actor, changes, /** @type {any} */ { formerName }, userId) => {
  const { name } = actor;
  if (formerName && userId === game.user.id) enqueue(() => renameTokens(actor, formerName, name)).catch(console.error);
});

/** The sheet of an unlinked token says which token it is, even among namesakes. */
function tokenTitle({ id, name, parent }) {
  const namesakes = parent.tokens.filter((token) => token.name === name).map((token) => token.id);
  const number = namesakes.length > 1 ? ` ${namesakes.indexOf(id) + 1}` : "";
  return `${name} · ${text("ui.token")}${number}`;
}
