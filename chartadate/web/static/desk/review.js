// Reviewing: the disagreements, marked in a text to approve or correct.

import { button, h, iconButton, openDialog, plural, show, troubleLine } from "./dom.js";
import { post } from "./server.js";

// Characters on either side by which a disputed place is found in the edited text.
const CONTEXT = 12;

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

/** Marks the disputed places in the editor, and offers the readings of one at a time. */
export function disagreements({ pieces, submissions }, editor) {
  const disputes = pieces.flatMap((piece, index) => (piece.readings ? [index] : []));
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
    places = disputes.map((index) => findPlace(pieces, index, text));
    let end = 0;
    const parts = places.map((place, at) => {
      if (!place || place.from < end) return null;
      const before = text.slice(end, place.from);
      end = place.to;
      return [before, h(at === current ? "mark.current" : "mark", {}, text.slice(place.from, end))];
    });
    show(backdrop, parts, text.slice(end), "\n");
    backdrop.scrollTop = box.scrollTop;
    pieces[disputes[current]].readings.forEach(({ text }, at) => {
      readings.children[at].ariaPressed = String(text === places[current]?.reading);
    });
  }

  function choose(reading, choice) {
    const place = findPlace(pieces, disputes[current], box.value);
    if (!place) {
      counter.textContent = "You have edited this place; change it in the text";
      return;
    }
    editor.type(place.around(reading.text), place.start, place.end);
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
    show(readings, pieces[disputes[current]].readings.map(choice));
    mark();
    const shown = backdrop.querySelector(".current");
    if (shown && reveal) box.scrollTop = shown.offsetTop - box.clientHeight / 3;
  }

  let frame;
  box.addEventListener("input", () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(mark);
  });
  box.addEventListener("scroll", () => (backdrop.scrollTop = box.scrollTop));
  box.addEventListener("click", () => {
    const caret = box.selectionStart;
    const clicked = places.findIndex((place) => place?.from <= caret && caret <= place.to);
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

const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");

/** Where one of a dispute's readings now stands between its neighbours, if it still does. */
function findPlace(pieces, index, text) {
  const before = pieces[index - 1].text.trimEnd().slice(-CONTEXT).trimStart();
  const after = pieces[index + 1].text.trimStart().slice(0, CONTEXT).trimEnd();
  const readings = [pieces[index], ...pieces[index].readings].map((reading) =>
    literal(reading.text),
  );
  const pattern = `(?=(${before ? literal(before) : "^"})(\\s*)(${readings.join("|")})(\\s*)${after ? literal(after) : "$"})`;
  const expected = pieces.slice(0, index).reduce((length, piece) => length + piece.text.length, 0);
  const distance = (match) => Math.abs(match.index + before.length - expected);
  const [match] = [...text.matchAll(new RegExp(pattern, "g"))].sort(
    (a, b) => distance(a) - distance(b),
  );
  if (!match) return null;
  const [, opening, left, reading, right] = match;
  const start = match.index + opening.length;
  const around = (words) => {
    if (words) return (before && (left || " ")) + words + (after && (right || " "));
    return before && after && ((left + right).includes("\n") ? "\n" : " ");
  };
  // The reading runs from `from` to `to`, and with the spaces around it from `start` to `end`.
  const [from, to] = reading
    ? [start + left.length, start + left.length + reading.length]
    : [start, start];
  const end = start + (left + reading + right).length;
  return { start, end, from, to, reading: reading.replace(/\s+/g, " "), around };
}

export function returnDialog(root, task, done) {
  const { token, lastVersion, submissions } = task;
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
        await post("return", { token, lastVersion, version, note: note.value });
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
