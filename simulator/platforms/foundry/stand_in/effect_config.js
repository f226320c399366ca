// Foundry's own editor of an Active Effect: its name, a status and its changes, stored when the form is submitted.

function effectConfigOf(client, DocumentSheetV2) {
  const { host, generation } = client.server;
  const word = (key) => escapeHTML(host.word?.(key) ?? key);
  const [list, kind] = generation >= 14 ? ["system.changes", "type"] : ["changes", "mode"];
  const kindValue = (name) => (generation >= 14 ? name : EFFECT_MODES.indexOf(name));
  const input = (name, label, value) =>
    `<input type="text" name="${name}" aria-label="${word(label)}" placeholder="${word(label)}" value="${escapeHTML(value)}">`;
  const select = (name, label, options, chosen) => {
    const option = ([value, words]) =>
      `<option value="${escapeHTML(JSON.stringify(value))}"${value === chosen ? " selected" : ""}>${words}</option>`;
    return `<select name="${name}" aria-label="${word(label)}">${options.map(option).join("")}</select>`;
  };
  const row = (change, at) => {
    const kinds = Object.keys(EFFECTS).map((name) => [kindValue(name), word(`effect_${name}`)]);
    return `<li data-index="${at}"><div class="key">${input(`${list}.${at}.key`, "effect_key", change.key)}</div>
      ${select(`${list}.${at}.${kind}`, "effect_kind", kinds, change[kind])}
      <div class="value">${input(`${list}.${at}.value`, "effect_value", change.value)}</div>
      <button type="button" data-action="deleteChange" aria-label="${word("remove")}">×</button></li>`;
  };

  return class ActiveEffectConfig extends DocumentSheetV2 {
    static DEFAULT_OPTIONS = {
      classes: ["active-effect-config"],
      position: { width: 560 },
      form: {
        closeOnSubmit: true,
        handler() {
          return this._store((changes) => changes);
        },
      },
      actions: {
        addChange() {
          return this._store((changes) => [...changes, { key: "", [kind]: kindValue("add"), value: "" }]);
        },
        deleteChange(event, button) {
          return this._store((changes) => changes.toSpliced(Number(button.closest("li").dataset.index), 1));
        },
      },
    };

    get title() {
      return this.document.name;
    }

    _store(change) {
      const value = (name) => this.element.querySelector(`[name="${name}"]`).value;
      const changes = [...this.element.querySelectorAll("[data-index]")].map((_, at) => ({
        key: value(`${list}.${at}.key`),
        [kind]: JSON.parse(value(`${list}.${at}.${kind}`)),
        value: value(`${list}.${at}.value`),
      }));
      const statuses = [JSON.parse(value("statuses"))].filter(Boolean);
      return this.document.update({ name: value("name").trim() || undefined, statuses, [list]: change(changes) });
    }

    async _renderHTML() {
      const source = this.document.toObject();
      const statuses = Object.values(client.config.statusEffects).map(({ id, name }) => [
        id,
        escapeHTML(client.localize(name)),
      ]);
      return `${input("name", "effect_name", source.name)}
        ${select("statuses", "effect_status", [["", word("effect_status")], ...statuses], source.statuses[0] ?? "")}
        <ol data-changes>${(getProperty(source, list) ?? []).map(row).join("")}</ol>
        <button type="button" data-action="addChange">${word("effect_change")}</button>
        <button type="submit">${word("save")}</button>`;
    }

    _replaceHTML(html, content) {
      content.innerHTML = html;
    }

    async _onRender(context, options) {
      await super._onRender(context, options);
      client.callHooks("renderActiveEffectConfig", this, this.element, context, options);
    }
  };
}
