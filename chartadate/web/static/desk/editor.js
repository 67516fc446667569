// The text box, its palette, and the truth about whether the text is saved.

import { button, h, openDialog, plural, show, toolbar, troubleLine } from "./dom.js";
import { Draft } from "./draft.js";
import { COMBINING, LETTERS, MARKS } from "./palette.js";
import { portalUrl, post } from "./server.js";
import { ALT, onShortcut } from "./shortcuts.js";

// The server has answered, and waiting will not change its mind.
const REFUSALS = [400, 403, 413];

export class Editor {
  #saving = h("span.saving");
  #words = h("span.words");
  #warning = h("div.warning", { role: "alert" });
  #warned = "";
  #untouched;

  /** `start` stands in the box until there is a draft of what the task now holds. */
  constructor({ token, draft, basis = "" }, label, start = "") {
    const text = (draft.basis === basis && draft.text) || start;
    this.#untouched = text !== draft.text;
    this.draft = new Draft(token, { text, revision: draft.revision, basis });
    this.box = h("textarea", {
      "aria-label": label,
      placeholder: "Type what you can read, line by line. It is saved as you go.",
      spellcheck: "false",
      autocapitalize: "off",
      autocomplete: "off",
      autocorrect: "off",
      translate: "no",
      "data-first": true,
      oninput: () => this.draft.edit(this.box.value),
    });
    this.box.value = this.draft.text;
    const palette = this.#palette();
    const actions = { P: () => palette.querySelector("[tabindex='0']").focus() };
    MARKS.forEach((mark) => (actions[mark.key] = () => this.#mark(mark)));
    LETTERS.slice(0, 9).forEach(
      ([letter], index) => (actions[index + 1] = () => this.type(letter)),
    );
    this.element = h(
      "div.editor",
      { onkeydown: onShortcut(actions) },
      palette,
      this.#warning,
      h("div.sheet", {}, this.box),
    );
    this.marks = this.#marks();
    const earlier = button("Earlier drafts", () => this.#showEarlier(), ".plain");
    this.status = h("div.status", {}, this.#saving, this.#words, earlier);
    this.draft.onchange = () => this.#report();
    this.#report();
  }

  /** Type over a stretch of the text, by default the selection, so that Undo can take it back. */
  type(text, start = this.box.selectionStart, end = this.box.selectionEnd) {
    this.box.focus();
    this.box.setSelectionRange(start, end);
    if (!document.execCommand("insertText", false, text)) {
      this.box.setRangeText(text, start, end, "end");
      this.draft.edit(this.box.value);
    }
  }

  #mark({ before, after }) {
    const { value, selectionStart: start, selectionEnd: end } = this.box;
    if (!before) return this.type(after, end, end);
    // Pressed again at the closing bracket, it steps out.
    if (start === end && value.startsWith(after, end)) return this.#moveTo(end + after.length);
    const inside = value.slice(start, end).trimEnd();
    this.type(before + inside + after, start, start + inside.length);
    if (!inside) this.#moveTo(start + before.length);
  }

  #moveTo(place) {
    this.box.focus();
    this.box.setSelectionRange(place, place);
  }

  #key(label, title, action, name) {
    // The box keeps the focus, and a tablet its keyboard.
    const onmousedown = (event) => event.preventDefault();
    return button(label, action, "", { title, "aria-label": name, onmousedown });
  }

  #marks() {
    const keys = MARKS.map((mark) => {
      const label = [h("span.sample", {}, mark.sample), " ", mark.name];
      return this.#key(label, `${ALT}+${mark.key}`, () => this.#mark(mark));
    });
    return toolbar("div.marks", "Marks", keys);
  }

  #palette() {
    const letters = LETTERS.map(([letter, name], index) => {
      const title = index < 9 ? `${name} (${ALT}+${index + 1})` : name;
      return this.#key(letter, title, () => this.type(letter), `${letter} ${name}`);
    });
    const combining = COMBINING.map(([mark, name]) => {
      const add = () => this.type(mark, this.box.selectionEnd);
      return this.#key(`◌${mark}`, `${name}: type the letter first`, add, name);
    });
    const palette = toolbar("div.palette", "Medieval letters", [...letters, ...combining]);
    palette.addEventListener("keydown", (event) => event.key === "Escape" && this.box.focus());
    return palette;
  }

  #report() {
    const { conflict, failure, unsaved, inBrowser, revision, text } = this.draft;
    this.#untouched &&= !unsaved;
    let [state, words] = ["saved", revision && !this.#untouched ? "Saved" : ""];
    if (REFUSALS.includes(failure?.status)) [state, words] = ["waiting", "Not saved"];
    else if (failure) [state, words] = ["waiting", inBrowser ? "Kept in this browser" : "Not kept"];
    else if (conflict) [state, words] = ["waiting", "Changed in another tab"];
    else if (unsaved) [state, words] = ["saving", "Saving…"];
    this.#saving.dataset.state = state;
    this.#saving.textContent = words;
    const count = text.match(/\S+/g)?.length;
    this.#words.textContent = count ? plural(count, "word") : "";
    // Drawn again only when it changes, or a screen reader would repeat it at every keystroke.
    const warning = JSON.stringify([failure?.message, inBrowser, conflict]);
    if (warning === this.#warned) return;
    this.#warned = warning;
    show(this.#warning, failure && this.#failure(failure), conflict && this.#conflict(conflict));
  }

  #failure({ status, message }) {
    if (REFUSALS.includes(status))
      return h("p", {}, `${message} The text cannot be saved as it is, so keep a copy of it.`);
    const when = status === 401 ? "if you sign in again" : "as soon as it can be";
    const safety = this.draft.inBrowser
      ? `Carry on: your text is kept in this browser, and will be sent ${when}.`
      : "This browser cannot keep your text either, so leave this tab open or copy it.";
    if (status === 401) {
      const link = h("a", { href: portalUrl("sign_in"), target: "_blank" }, "Sign in in a new tab");
      return h("p", {}, "You have been signed out. ", link, `. ${safety}`);
    }
    return h("p", {}, `${status ? message : "There is no connection to the server."} ${safety}`);
  }

  #conflict({ text }) {
    const takeTheirs = async () => {
      await this.draft.takeTheirs();
      this.box.value = this.draft.text;
      this.box.dispatchEvent(new Event("change"));
      this.box.focus();
    };
    const keepMine = () => {
      this.draft.keepMine();
      this.box.focus();
    };
    return [
      h(
        "p",
        {},
        "Another tab or device saved this text. The one you do not choose is kept under Earlier drafts.",
      ),
      h("blockquote.script", { tabindex: 0 }, text || h("em", {}, "nothing")),
      h(
        "div.actions",
        {},
        button("Use that text", takeTheirs),
        button("Keep the text below", keepMine),
      ),
    ];
  }

  #showEarlier() {
    const [trouble, attempt] = troubleLine();
    const list = h("div.earlier");
    openDialog(this.element, "Earlier drafts", (close) => {
      const entry = ({ time, what, text }) => {
        const when = new Date(time * 1000).toLocaleString("en-GB", {
          dateStyle: "medium",
          timeStyle: "short",
        });
        const use = () => {
          close();
          this.type(text, 0, this.box.value.length);
        };
        return [
          h("div.actions", {}, h("strong", {}, `${what}, ${when}`), button("Use this text", use)),
          h("blockquote.script", { tabindex: 0 }, text),
        ];
      };
      attempt(async () => {
        await this.draft.save();
        const texts = await post("earlier", { token: this.draft.token });
        const none =
          "None yet. A draft is kept here every ten minutes, and before any large deletion.";
        show(list, texts.length ? texts.map(entry) : h("p", {}, none));
      });
      return [list, trouble];
    });
  }
}
