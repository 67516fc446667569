// Building the page. Strings only ever become text nodes, so nobody's words become markup.

const SVG = "http://www.w3.org/2000/svg";

const ICONS = {
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  rotate: "M19 12a7 7 0 1 1-2.5-5.4M17.5 2.5v4.5H13",
  light: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zM12 4v16M12 8h6.5M12 12h8M12 16h6.5",
  previous: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  layout: "M4 5h16v14H4zM12 5v14",
  expand: "M14 4h6v6M20 4l-6.5 6.5M10 20H4v-6M4 20l6.5-6.5",
  book: "M12 7C10 5 6 5 3.5 5.5v13C6 18 10 18 12 20c2-2 6-2 8.5-1.5v-13C18 5 14 5 12 7v13",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  skip: "M6 6l8 6-8 6zM18 6v12",
  leave: "M11 4H4v16h7M9 12h11M16 8l4 4-4 4",
};

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null)
      element.setAttribute(name, value === true ? "" : value);
  }
  return show(element, children);
}

/** Replace an element's children. Those that are false or null are left out. */
export function show(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** `h("p.note", {title: "…"}, "words", child)` */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  return fill(element, attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS(SVG, tag), attributes, children);
}

export function icon(name) {
  const attributes = { viewBox: "0 0 24 24", class: "icon", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export function button(label, onclick, classes = "", attributes = {}) {
  return h(`button${classes}`, { type: "button", onclick, ...attributes }, label);
}

export function iconButton(name, label, onclick) {
  return button(icon(name), onclick, ".plain", { title: label, "aria-label": label });
}

/** A row of buttons that is one stop for Tab, with the arrow keys to move along it. */
export function toolbar(selector, label, buttons) {
  buttons.forEach((each, index) => (each.tabIndex = index ? -1 : 0));
  const onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    const next = buttons.at((buttons.indexOf(event.target) + step) % buttons.length);
    buttons.forEach((each) => (each.tabIndex = each === next ? 0 : -1));
    next.focus();
  };
  return h(selector, { role: "toolbar", "aria-label": label, onkeydown }, buttons);
}

/** Open a modal dialog. `content` is given the function that closes it. */
export function openDialog(parent, title, content) {
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() });
  const close = () => dialog.close();
  const heading = h("h2", { tabindex: -1 }, title);
  show(dialog, h("header", {}, heading, button("Close", close, ".plain")), content(close));
  parent.append(dialog);
  dialog.showModal();
  dialog.querySelector("[data-first]")?.focus();
  return dialog;
}

/** A line for what went wrong, and `attempt`, which runs one action at a time and reports to it. */
export function troubleLine() {
  const line = h("p.trouble", { role: "alert" });
  let busy = false;
  async function attempt(action) {
    if (busy) return;
    busy = true;
    line.textContent = "";
    try {
      await action();
    } catch (error) {
      line.textContent = error.message;
    } finally {
      busy = false;
    }
  }
  return [line, attempt];
}

export function plural(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function span(low, high) {
  return low === high ? `${low}` : `${low}–${high}`;
}
