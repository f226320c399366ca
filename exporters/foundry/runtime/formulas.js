// A macro or an Active Effect may leave a formula that cannot be read. Its actor's owners are told, once a session.

const toldFormulas = new Set();

function warnOfFormulas(actor, fighter) {
  recordKind("fighter").convert(fighter, (kind, typed) => {
    const isUnread = kind.isFormula && kind.parse(typed) === undefined;
    if (!isUnread || toldFormulas.has(`${actor.uuid} ${typed}`)) return typed;
    toldFormulas.add(`${actor.uuid} ${typed}`);
    ui.notifications.warn(fill("ui.unread_formula", mapEntries({ name: nameOf(actor), typed }, (each) => foundry.utils.escapeHTML(each))));
    return typed;
  });
}
