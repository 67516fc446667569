// The guide, and flagging an image.

import { h, openDialog, troubleLine } from "./dom.js";
import { SHORTCUTS } from "./shortcuts.js";

export function guideDialog(root, guide) {
  const rules = guide.split("\n").filter((line) => line.trim());
  const shortcut = ([keys, what]) => [h("dt", {}, h("kbd", {}, keys)), h("dd", {}, what)];
  const dialog = openDialog(root, "How to transcribe", () =>
    h(
      "div.guide",
      {},
      h(
        "section",
        {},
        h("h3", {}, "Conventions"),
        h(
          "ul",
          {},
          rules.map((rule) => h("li", {}, rule)),
        ),
      ),
      h("section", {}, h("h3", {}, "Keys while you type"), h("dl", {}, SHORTCUTS.map(shortcut))),
    ),
  );
  dialog.classList.add("wide");
}

export function flagDialog(root, send) {
  const [trouble, attempt] = troubleLine();
  const placeholder = "Blurred, cut off, only the back is shown…";
  const note = h("input", { type: "text", maxlength: 1000, placeholder, "data-first": true });
  openDialog(root, "Flag this image as unreadable", (close) => {
    const onsubmit = (event) => {
      event.preventDefault();
      attempt(() => send(note.value, close));
    };
    return h(
      "form",
      { onsubmit },
      h("p", {}, "The archivist will look at it. If the hand is merely hard, skip it instead."),
      h("label.field", {}, "What is wrong with it? (optional)", note),
      trouble,
      h("button.primary", {}, "Flag it and go on"),
    );
  });
}
