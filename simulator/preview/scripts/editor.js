// Stands for Foundry's `<prose-mirror toggled>`: it shows its children until it is opened, and saves as it is closed.

const EDITOR_TOOLS = [
  ["bold", "bold"],
  ["italic", "italic"],
  ["list", "insertUnorderedList"],
];

customElements.define(
  "prose-mirror",
  class extends HTMLElement {
    #content = null;
    #saved = "";
    #shown = "";

    connectedCallback() {
      if (this.#content) return;
      [this.#saved, this.#shown] = [this.getAttribute("value"), this.innerHTML];
      this.removeAttribute("value");
      this.#draw();
    }

    get value() {
      return this.open ? this.#content.innerHTML : this.#saved;
    }

    get open() {
      return this.hasAttribute("open");
    }

    set open(isOpen) {
      const [before, wasOpen] = [this.#saved, this.open];
      this.#saved = this.value;
      this.toggleAttribute("open", isOpen);
      this.#draw();
      (isOpen ? this.#content : this.querySelector("button")).focus();
      if (isOpen) getSelection().modify("move", "forward", "documentboundary");
      if (this.#saved !== before) this.dispatchEvent(new Event("change", { bubbles: true }));
      if (wasOpen && !isOpen) this.dispatchEvent(new Event("close", { bubbles: true }));
    }

    #draw() {
      const { open } = this;
      // A press on a tool must leave the selection where it is.
      const onmousedown = (event) => event.preventDefault();
      const tool = ([key, command]) => button(word(key), () => document.execCommand(command), { onmousedown });
      const main = button(word(open ? "save" : "edit"), () => (this.open = !open), { name: "editor" });
      const writable = { contentEditable: "true", role: "textbox", ariaLabel: this.ariaLabel, innerHTML: this.#saved };
      this.#content = element("div", { className: "editor-content", ...(open ? writable : { innerHTML: this.#shown }) });
      this.replaceChildren(this.#content, element("menu", {}, ...(open ? EDITOR_TOOLS.map(tool) : []), main));
    }
  },
);
