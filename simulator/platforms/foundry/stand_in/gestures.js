// What a user does to one element.

function usable(place, selector) {
  const element = place?.querySelector(selector) ?? refuse(`there is no ${selector} to use`);
  return element.disabled ? refuse(`${selector} is disabled`) : element;
}

function press(element, details) {
  element.fire("click", details);
  if (element.tagName === "BUTTON" && element.type === "submit") element.closest("form")?.fire("submit");
}

function enter(control, value) {
  if (control.type === "checkbox") control.checked = value;
  else control.value = control.tagName === "SELECT" ? JSON.stringify(value) : String(value);
  if (
    control.tagName === "SELECT" &&
    !control.children.some((option) => option.value === control.value && !option.disabled)
  ) {
    refuse(`${control.value} is not on offer`);
  }
  control.fire("change");
}

function transfer(data = "") {
  return strict("DataTransfer", {
    setData: (type, text) => (data = type === "text/plain" ? text : data),
    getData: () => data,
  });
}
