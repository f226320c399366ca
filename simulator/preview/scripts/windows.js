// Windows. The page's styles keep each within the desktop, whatever place and size it asks for.

/** Each open window's user, by its frame. */
const windowUsers = new Map();
const CASCADE = 18;
let topmost = 0;

function place(frame, lengths) {
  for (const [name, length] of Object.entries(lengths)) {
    frame.style.setProperty(`--${name}`, typeof length === "number" ? `${length}px` : length);
  }
}

function makeMovable(frame, header) {
  header.onpointerdown = (down) => {
    if (down.target.closest("button")) return;
    const [left, top] = [frame.offsetLeft - down.clientX, frame.offsetTop - down.clientY];
    header.setPointerCapture(down.pointerId);
    header.onpointermove = ({ clientX, clientY }) => place(frame, { left: left + clientX, top: top + clientY });
    header.onpointerup = header.onpointercancel = () => (header.onpointermove = null);
  };
}

function showWindow(client, application) {
  const frame = application.element;
  const raise = () => (frame.style.zIndex = topmost += 1);
  raise();
  place(frame, { width: 400, height: "auto", ...application.position });
  if (client.userId === view.user) showPane("desktop");
  if (windowUsers.has(frame)) return;
  const offset = CASCADE * (framesOf(client.userId).length % 6);
  place(frame, { left: 2 * offset, top: offset });
  frame.querySelector(".window-header").append(button("×", () => application.close(), { ariaLabel: word("close") }));
  for (const type of ["pointerdown", "focusin"]) frame.addEventListener(type, raise);
  frame.addEventListener("keydown", ({ key }) => key === "Escape" && application.close());
  makeMovable(frame, frame.querySelector(".window-header"));
  windowUsers.set(frame, client.userId);
  frame.hidden = client.userId !== view.user;
  byId("desktop").append(frame);
  frame.querySelector(".form-footer button:last-child")?.focus();
}

const framesOf = (user) => [...windowUsers.keys()].filter((frame) => windowUsers.get(frame) === user);

function hideWindow({ element: frame }) {
  windowUsers.delete(frame);
  frame.remove();
  if (document.body.dataset.pane === "desktop" && framesOf(view.user).length === 0) showPane("table");
}

/** A journal of the packs, in a window. */
function showJournal({ name, pages }) {
  const page = ({ name: title, text }) => [element("h2", {}, title), element("div", { innerHTML: text.content })];
  const content = element("div", { className: "window-content journal", tabIndex: 0 }, ...pages.flatMap(page));
  const header = element("header", { className: "window-header" }, element("h1", { className: "window-title" }, name));
  const frame = element("div", { className: "application" }, header, content);
  showWindow(viewer(), { element: frame, position: { width: 640 }, close: () => hideWindow({ element: frame }) });
  content.focus();
}

/** Resolves to the path that the page then serves the chosen picture at. */
function pickPicture() {
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onload = () => {
      const path = `uploads/${Object.keys(DATA.pictures).length}`;
      DATA.pictures[path] = reader.result;
      resolve(path);
    };
    const onchange = ({ target }) => reader.readAsDataURL(target.files[0]);
    element("input", { type: "file", accept: "image/*", onchange, oncancel: () => resolve(null) }).click();
  });
}
