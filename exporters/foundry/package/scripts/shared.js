// What the package's scripts share.

Object.assign(API, { package: PACKAGE });

/** A chat message's content, from plain texts. */
function packageNotice(title, items) {
  const { escapeHTML } = foundry.utils;
  const list = items.map((item) => `<li>${escapeHTML(item)}</li>`).join("");
  return inert(`<p><strong>${escapeHTML(title)}</strong></p><ul>${list}</ul>`);
}
