// The focus, for those who play by keyboard.

/** Outside a form's controls, Foundry takes Tab to go from token to token. */
function keepTab(event) {
  if (event.key === "Tab" && event.target.getAttribute("tabindex") === "-1") event.stopPropagation();
}

/** Focus the first control of this element or, if it has none, of the nearest one around it. */
function focusWithin(element) {
  const control = element.querySelector("button") ?? element.querySelector("input");
  if (control) control.focus({ preventScroll: true });
  else if (element.parentElement) focusWithin(element.parentElement);
}

/**
 * Foundry replaces a message that changes, and the button that was pressed with it. The new message takes the focus,
 * and not one of its buttons, which a second Enter would press.
 */
function keepFocusOnCard(message, html) {
  const old = html.ownerDocument.activeElement?.closest(`[data-message-id="${message.id}"]`);
  if (!old) return;
  const log = old.parentElement;
  const observer = new MutationObserver(() => {
    if (old.isConnected) return;
    observer.disconnect();
    if (html.parentElement !== log || html.ownerDocument.activeElement !== html.ownerDocument.body) return;
    html.setAttribute("tabindex", "-1");
    html.addEventListener("keydown", keepTab);
    html.focus({ preventScroll: true });
  });
  observer.observe(log, { childList: true });
}

Hooks.on("renderChatMessageHTML", keepFocusOnCard);
