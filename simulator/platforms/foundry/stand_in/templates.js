// The part of Handlebars that our templates use. Anything else is refused, and a test holds it to the real one.

const HANDLEBARS_MARKS = /[&<>"'`=]/g;
const escapeValue = (value) => escapeAll(HANDLEBARS_MARKS, String(value ?? ""));

/** A function that finds a path's value in a context and those around it. */
function lookupOf(path) {
  if (path.startsWith("../")) {
    const rest = lookupOf(path.slice(3));
    return (scope) => rest(scope?.outer);
  }
  const keys = path === "this" ? [] : path.replace(/^this\./, "").split(".");
  return (scope) => {
    let value = scope?.context;
    for (let at = 0; at < keys.length; at += 1) {
      if (value === null || value === undefined || !Object.hasOwn(value, keys[at])) return undefined;
      value = value[keys[at]];
    }
    return value;
  };
}

/** Every node has the same members, which V8 reads much faster. */
function templateNode(type, { text = "", argument = "this", isChained = false }) {
  return { type, text, valueIn: lookupOf(argument), body: [], otherwise: null, isChained };
}

/** A tree of texts, values, partials and blocks. */
function parseTemplate(path, source) {
  const root = templateNode("root", {});
  const open = [root];
  const add = (type, details) => {
    const siblings = open.at(-1).otherwise ?? open.at(-1).body;
    siblings.push(templateNode(type, details));
    return siblings.at(-1);
  };
  const begin = (helper, argument, isChained) => {
    if (!["if", "unless", "each"].includes(helper) || !argument)
      refuse(`${path}: the stand-in does not know {{#${helper}}}`);
    open.push(add(helper, { argument, isChained }));
  };
  source
    .replace(/\{\{!--[^]*?--\}\}/g, "")
    .replace(/\{\{\{(.*?)\}\}\}/g, "{{& $1}}")
    .split(/\{\{([^]*?)\}\}/)
    .forEach((piece, at) => {
      const [head, ...rest] = at % 2 ? piece.trim().replace(/^>\s*/, "> ").split(/\s+/) : [];
      if (head === undefined) add("text", { text: piece });
      else if (head.startsWith("#")) begin(head.slice(1), rest[0], false);
      else if (head === "&") add("html", { argument: rest[0] });
      else if (head === ">") add("partial", { text: rest[0], argument: rest[1] });
      else if (head === "localize" && /^".*"$/.test(rest[0])) add("localize", { text: rest[0].slice(1, -1) });
      else if (head === "else" && open.length > 1) {
        open.at(-1).otherwise = [];
        if (rest.length > 0) begin(rest[0], rest[1], true);
      } else if (head.startsWith("/")) {
        while (open.at(-1).isChained) open.pop();
        if (open.pop().type !== head.slice(1)) refuse(`${path}: {{${head}}} closes nothing`);
      } else if (/^(\.\.\/)*[\w.]+$/.test(head) && rest.length === 0) add("value", { argument: head });
      else if (!head.startsWith("!")) refuse(`${path}: the stand-in does not know {{${piece}}}`);
    });
  if (open.length > 1) refuse(`${path}: {{#${open.at(-1).type}}} is not closed`);
  return root.body;
}

/** `host` gives `partial(name)` and `localize(key)`. `outer` is the scope around an `each`. */
function fillTemplate(nodes, context, host, outer = undefined) {
  const scope = { context, outer };
  let html = "";
  for (let at = 0; at < nodes.length; at += 1) {
    const { type, text, valueIn, body, otherwise } = nodes[at];
    if (type === "text") html += text;
    else if (type === "value") html += escapeValue(valueIn(scope));
    else if (type === "html") html += valueIn(scope);
    else if (type === "localize") html += escapeValue(host.localize(text));
    else if (type === "partial") html += fillTemplate(host.partial(text), valueIn(scope), host);
    else {
      const value = valueIn(scope);
      const isFilled = Array.isArray(value) ? value.length > 0 : Boolean(value);
      if (isFilled === (type === "unless")) html += otherwise ? fillTemplate(otherwise, context, host, outer) : "";
      else if (type !== "each") html += fillTemplate(body, context, host, outer);
      else for (const each of Object.values(value)) html += fillTemplate(body, each, host, scope);
    }
  }
  return html;
}
