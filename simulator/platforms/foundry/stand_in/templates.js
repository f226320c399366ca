// The part of Handlebars that our templates use. Anything else is refused, and a test holds it to the real one.

/** A tree of texts, values, partials and blocks. */
function parseTemplate(path, source) {
  const root = { body: [] };
  const open = [root];
  const add = (node) => (open.at(-1).otherwise ?? open.at(-1).body).push(node);
  const begin = (helper, argument, isChained) => {
    if (!["if", "unless", "each"].includes(helper) || !argument)
      refuse(`${path}: the stand-in does not know {{#${helper}}}`);
    const block = { helper, argument, body: [], isChained };
    add(block);
    open.push(block);
  };
  source
    .replace(/\{\{!--[^]*?--\}\}/g, "")
    .replace(/\{\{\{(.*?)\}\}\}/g, "{{& $1}}")
    .split(/\{\{([^]*?)\}\}/)
    .forEach((piece, at) => {
      const [head, ...rest] = at % 2 ? piece.trim().replace(/^>\s*/, "> ").split(/\s+/) : [];
      if (head === undefined) add({ text: piece });
      else if (head.startsWith("#")) begin(head.slice(1), rest[0], false);
      else if (head === "&") add({ argument: rest[0], isHtml: true });
      else if (head === ">") add({ partial: rest[0], argument: rest[1] ?? "this" });
      else if (head === "localize" && /^".*"$/.test(rest[0])) add({ key: rest[0].slice(1, -1) });
      else if (head === "else" && open.length > 1) {
        open.at(-1).otherwise = [];
        if (rest.length > 0) begin(rest[0], rest[1], true);
      } else if (head.startsWith("/")) {
        while (open.at(-1).isChained) open.pop();
        if (open.pop().helper !== head.slice(1)) refuse(`${path}: {{${head}}} closes nothing`);
      } else if (/^(\.\.\/)*[\w.]+$/.test(head) && rest.length === 0) add({ argument: head });
      else if (!head.startsWith("!")) refuse(`${path}: the stand-in does not know {{${piece}}}`);
    });
  if (open.length > 1) refuse(`${path}: {{#${open.at(-1).helper}}} is not closed`);
  return root.body;
}

function valueIn(contexts, path) {
  if (path.startsWith("../")) return valueIn(contexts.slice(1), path.slice(3));
  const own = (holder, key) =>
    holder !== null && holder !== undefined && Object.hasOwn(Object(holder), key) ? holder[key] : undefined;
  if (!path.includes(".")) return path === "this" ? contexts[0] : own(contexts[0], path);
  return path
    .replace(/^this\./, "")
    .split(".")
    .reduce(own, contexts[0]);
}

/** `contexts` has the innermost first. `host` gives `partial(name)` and `localize(key)`. */
function fillTemplate(nodes, contexts, host) {
  const escaped = (value) => String(value ?? "").replace(/[&<>"'`=]/g, (letter) => ENTITIES[letter]);
  let html = "";
  for (const node of nodes) {
    const value = node.argument && valueIn(contexts, node.argument);
    const isFilled = Array.isArray(value) ? value.length > 0 : Boolean(value);
    if ("text" in node) html += node.text;
    else if (node.key) html += escaped(host.localize(node.key));
    else if (node.partial) html += fillTemplate(host.partial(node.partial), [value], host);
    else if (!node.helper) html += node.isHtml ? value : escaped(value);
    else if (isFilled === (node.helper === "unless")) html += fillTemplate(node.otherwise ?? [], contexts, host);
    else if (node.helper !== "each") html += fillTemplate(node.body, contexts, host);
    else for (const each of Object.values(value)) html += fillTemplate(node.body, [each, ...contexts], host);
  }
  return html;
}
