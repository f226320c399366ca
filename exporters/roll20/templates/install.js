// Copying the selection works on a page opened from disk, where the clipboard's own API may be refused.
function select(source) {
  if (source.select) source.select();
  else document.getSelection().selectAllChildren(source);
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => {
    const source = document.getElementById(button.dataset.copy);
    select(source);
    const copied = document.execCommand("copy");
    button.classList.toggle("done", copied);
    if (!button.contains(source)) button.textContent = document.body.dataset[copied ? "copied" : "failed"];
  });
}
