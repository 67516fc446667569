// Reviewing: the disagreements, marked in a text to approve or correct.

import { button, h, iconButton, openDialog, plural, show, troubleLine } from "./dom.js";
import { findPlaces, placed, wordsOf } from "./places.js";
import { post } from "./server.js";

const letter = (index) => String.fromCharCode(65 + index);

export function reviewSummary({ submissions, pieces, missing, standingText }) {
  const places = pieces.filter((piece) => piece.readings).length;
  const count = plural(submissions.length, "transcription");
  const waiting = missing ? ` (${missing} more to come)` : "";
  const against = standingText ? " against the present text (P)" : "";
  if (places)
    return `${count}${waiting}${against}, differing in ${plural(places, "place")}. Choose or type.`;
  return `${count}${waiting}${against}. Check the text against the image, and correct what you need to.`;
}

/** What the reviewer had typed before the transcriptions changed. */
export function earlierDraft({ earlierDraft }) {
  if (!earlierDraft) return null;
  const words = earlierDraft.map(
    ([kind, text]) => kind !== "removed" && (kind === "added" ? h("ins", {}, text) : text),
  );
  const note = h(
    "div.note",
    {},
    "The transcription has changed, and the box holds the new one. This was your draft:",
    button("Hide", () => note.remove(), ".plain"),
    h("blockquote.script", { tabindex: 0 }, words),
  );
  return note;
}

/** Marks the disputed places in the editor, and offers the readings of one at a time. */
export function disagreements({ pieces, submissions }, editor) {
  const disputes = pieces.filter((piece) => piece.readings);
  if (!disputes.length) return null;
  const { box } = editor;
  const witness = (index) => (index < submissions.length ? letter(index) : "P");
  const counter = h("span", { "aria-live": "polite" });
  const readings = h("div.readings.script");
  // A text box cannot colour its words, so a copy of the text lies behind it.
  const backdrop = h("div.backdrop", { "aria-hidden": "true" });
  box.before(backdrop);
  let current = 0;
  let places = [];

  function mark() {
    const text = box.value;
    places = findPlaces(pieces, text);
    let end = 0;
    const parts = places.map((place, at) => {
      const before = text.slice(end, place.from);
      end = place.to;
      return [before, h(at === current ? "mark.current" : "mark", {}, text.slice(place.from, end))];
    });
    show(backdrop, parts, text.slice(end), "\n");
    backdrop.scrollTop = box.scrollTop;
    const present = wordsOf(text.slice(places[current].from, places[current].to)).join(" ");
    disputes[current].readings.forEach((reading, at) => {
      const spellings = [reading.text, wordsOf(reading.typed).join(" ")];
      readings.children[at].ariaPressed = String(spellings.includes(present));
    });
  }

  function choose(reading, choice) {
    const place = findPlaces(pieces, box.value)[current];
    editor.type(placed(reading, disputes[current], place, box.value), place.start, place.end);
    choice.focus();
  }

  function goTo(place, reveal = true) {
    current = (place + disputes.length) % disputes.length;
    counter.textContent = `Place ${current + 1} of ${disputes.length}`;
    const choice = (reading) => {
      const label = [
        reading.text || h("em", {}, "nothing"),
        h("sup", {}, reading.witnesses.map(witness).join("")),
      ];
      return button(label, (event) => choose(reading, event.currentTarget));
    };
    show(readings, disputes[current].readings.map(choice));
    mark();
    const shown = backdrop.querySelector(".current");
    if (shown && reveal) box.scrollTop = shown.offsetTop - box.clientHeight / 3;
  }

  let frame;
  box.addEventListener("input", () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(mark);
  });
  box.addEventListener("change", mark);
  box.addEventListener("scroll", () => (backdrop.scrollTop = box.scrollTop));
  box.addEventListener("click", () => {
    const caret = box.selectionStart;
    const clicked = places.findIndex((place) => place.from <= caret && caret <= place.to);
    if (clicked >= 0) goTo(clicked, false);
  });
  goTo(0, false);
  requestAnimationFrame(() => goTo(current));
  const step = (name, label, by) => iconButton(name, label, () => goTo(current + by));
  return h(
    "div.disagreements",
    { role: "group", "aria-label": "Where the transcriptions differ" },
    h(
      "div.stepper",
      {},
      step("previous", "Previous place", -1),
      counter,
      step("next", "Next place", 1),
    ),
    readings,
  );
}

export function returnDialog(root, task, done) {
  const { token, basis, submissions } = task;
  const [trouble, attempt] = troubleLine();
  const choices = submissions.map(({ id, text }, index) => [
    h(
      "label.tick",
      {},
      h("input", {
        type: "radio",
        name: "version",
        value: id,
        required: true,
        checked: submissions.length === 1,
      }),
      `Transcription ${letter(index)}`,
    ),
    h("blockquote.script", { tabindex: 0 }, text),
  ]);
  const placeholder = "Thank you for taking this on. Could you look again at…";
  const note = h("textarea", {
    required: true,
    maxlength: 1000,
    rows: 3,
    placeholder,
    "data-first": true,
  });
  openDialog(root, "Return to the volunteer", (close) => {
    const onsubmit = (event) => {
      event.preventDefault();
      const version = Number(new FormData(event.target).get("version"));
      attempt(async () => {
        await post("return", { token, basis, version, note: note.value });
        close();
        await done();
      });
    };
    const field = h(
      "label.field",
      {},
      "A kind note: what went well, and what to look at again",
      note,
    );
    return h("form", { onsubmit }, choices, field, trouble, h("button.primary", {}, "Return it"));
  });
}
