// Active Effects: those that only show a status, those of the users' own, and the fields that their editor offers.

const statusImage = (id) => `icons/svg/${LAYOUT.statuses[id]?.icon ?? "unconscious"}.svg`;

/** Whether the system made this effect to show a status. Those of earlier worlds have no fixed id, only its looks. */
function isIconOf(effect, status) {
  const { id, names } = LAYOUT.icons[status];
  if (effect.id === id) return true;
  if (!effect.statuses.has(status) || effect.img !== statusImage(status) || !names.includes(effect.name)) return false;
  const source = effect.toObject();
  return !(source.system?.changes ?? source.changes)?.length;
}

/** Whether an effect of a user's own gives the actor this status. */
function isGivenStatus(actor, status) {
  return actor.effects.some((effect) => effect.active && effect.statuses.has(status) && !isIconOf(effect, status));
}

function effectViews(actor) {
  const own = actor.effects.filter((effect) => !Object.keys(STATUSES).some((id) => isIconOf(effect, id)));
  return own.map(({ id, name, active, duration }) => ({
    id,
    name,
    isOn: active,
    summary: duration.expired && text("ui.expired"),
  }));
}

/** On v14, an effect that has run out is switched on by starting it again. */
function switchEffect(effect) {
  if (!effect?.duration.expired) return effect?.update({ disabled: !effect.disabled });
  return effect.update({ disabled: false, duration: { expired: false }, start: effect.constructor.getEffectStart() });
}

/** What an effect can change: each field's key, label and, if it has few, its values. */
function effectFields(actor) {
  const leaves = (kind, key, label, stored) => {
    const { isScalar, hasKeys, fields, members } = kindOf(kind);
    const name = key.split(".").at(-1);
    if (hasKeys) {
      const entry = (each) => ({ key: `${key}.${each}`, label: `${label} · ${keyLabel(name, each)}` });
      return keysOf(name, stored ?? {}).map(entry);
    }
    if (isScalar) {
      return [{ key, label, values: members.map((value) => ({ value, label: kindOf(kind).word(value, text) })) }];
    }
    const inner = (part) => [`${key}.${part}`, `${label} · ${text(`field.${kind.id}.${part}`)}`, stored?.[part]];
    return Object.keys(fields).flatMap((part) => leaves(GAME.records[kind.id][part], ...inner(part)));
  };
  const shown = Object.values(LAYOUT.sections).flat().flatMap((entry) => ("field" in entry ? [entry.field] : []));
  return shown.flatMap((name) =>
    leaves(FIGHTER[name], `system.${name}`, text(`field.fighter.${name}`), actor?.system[name]),
  );
}

/** Foundry's editor asks for a field's key. A list of labels beside that box fills it in. */
async function offerFields(editor, html) {
  const fields = effectFields(editor.document.parent);
  const inputs = [...html.querySelectorAll("input[name]")];
  for (const key of inputs.filter((input) => /changes\.\d+\.key$/.test(input.getAttribute("name")))) {
    const name = key.getAttribute("name");
    const value = inputs.find((input) => input.getAttribute("name") === name.replace(/key$/, "value"));
    if (key.disabled || key.parentElement.querySelector(".rules-picker")) continue;
    const picker = html.ownerDocument.createElement("div");
    picker.setAttribute("class", "rules-picker");
    key.parentElement.insertBefore(picker, key);
    const id = `${editor.id}.${name}`;
    const draw = async () => {
      const chosen = fields.find((field) => field.key === key.value);
      const options = fields.map((field) => ({ ...field, encoded: JSON.stringify(field.key), isChosen: field === chosen }));
      picker.innerHTML = await render("picker", { id, options, values: chosen?.values });
    };
    value?.setAttribute("list", id);
    key.addEventListener("change", draw);
    picker.addEventListener("change", ({ target }) => {
      key.value = JSON.parse(target.value);
      return draw().then(() => picker.querySelector("select").focus());
    });
    await draw();
  }
}

Hooks.on("renderActiveEffectConfig", offerFields);
