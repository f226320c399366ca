// Items, the packs' macros and rules, and the hotbar.

const packOf = (kind) => server.packs[`${DATA.manifest.id}.${kind}-${view.language}`];

/** A finger cannot drag, so a click gives the item to the sheet in front. */
function itemButton(item) {
  const dragged = JSON.stringify({ type: "Item", uuid: item.uuid });
  const give = async () => {
    const sheets = viewer().windows.filter(({ options }) => options.document?.documentName === "Actor");
    const [sheet] = sheets.sort((a, b) => b.element.style.zIndex - a.element.style.zIndex);
    if (!sheet?.isEditable) return showNotice("warn", word("needs_sheet"));
    await sheet._onDrop({ dataTransfer: { getData: () => dragged } });
    return sheet.render({ force: true });
  };
  const ondragstart = (event) => event.dataTransfer.setData("text/plain", dragged);
  return button(item.name, give, { name: `item.${item.id}`, draggable: true, ondragstart });
}

function hotbar() {
  const client = viewer();
  const macros = Object.values(client.user.hotbar).map((id) => client.collections.Macro.get(id));
  const ondrop = (event) =>
    client.callHooks("hotbarDrop", {}, JSON.parse(event.dataTransfer.getData("text/plain")), macros.length + 1);
  const slots = macros.map((macro) => button(macro.name, () => macro.execute()));
  return Object.assign(row(...slots), { id: "hotbar", ondragover: (event) => event.preventDefault(), ondrop });
}

function libraryPanel() {
  const client = viewer();
  const run = ({ command }) => new client.kinds.Macro({ ...blankSource("Macro"), type: "script", command })._load().execute();
  const macros = packOf("macros").documents.map((macro) => [macro._id, macro.name, () => run(macro)]);
  const items = client.collections.Item.map(itemButton);
  return [
    heading(word("packs")),
    commandMenu("macro", word("macro"), macros),
    row(button(word("rules"), () => showJournal(packOf("rules").documents[0]), { name: "rules" })),
    items.length > 0 && heading(word("items")),
    row(...items),
    heading(word("hotbar")),
    hotbar(),
  ];
}
