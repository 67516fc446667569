// Reviewing: the disagreements, marked, above a text to approve or correct.

import { button, h, openDialog, plural, troubleLine } from "./dom.js";
import { post } from "./server.js";

// Characters on either side by which a disputed place is found in the edited text.
const CONTEXT = 12;

const letter = (index) => String.fromCharCode(65 + index);

export function reviewSummary({ submissions, pieces, missing, standingText }) {
  const places = pieces.filter((piece) => piece.readings).length;
  const count = plural(submissions.length, "transcription");
  const waiting = missing ? ` (${missing} more to come)` : "";
  const against = standingText ? " against the present text (marked P)" : "";
  if (places) return `${count}${waiting}${against}, differing in ${plural(places, "place")}. Choose a reading, or edit the text.`;
  return `${count}${waiting}${against}. Check the text against the image, and correct what you need to.`;
}

export function disagreements(task, editor) {
  const { pieces, submissions } = task;
  if (pieces.length < 2) return null;
  const witness = (index) => (index < submissions.length ? letter(index) : "P");
  const [trouble, attempt] = troubleLine();
  const places = [];
  const text = pieces.map((piece, index) => {
    if (!piece.readings) return piece.text;
    const choices = piece.readings.map((reading) => {
      const choose = () => {
        const found = findPlace(pieces, index, editor.box.value);
        if (!found) throw new Error("You have edited that place, so please change it in the text.");
        editor.type(found.around(reading.text), found.start, found.end);
        choice.focus();
      };
      const label = [reading.text || h("em", {}, "nothing"), h("sup", {}, reading.witnesses.map(witness).join(""))];
      const choice = button(label, () => attempt(choose));
      return choice;
    });
    places.push(() => {
      const chosen = findPlace(pieces, index, editor.box.value)?.reading;
      piece.readings.forEach(({ text }, at) => (choices[at].ariaPressed = String(text === chosen)));
    });
    return h("mark", { role: "group", "aria-label": "Disagreement" }, choices);
  });
  let timer;
  const showChosen = () => places.forEach((update) => update());
  editor.box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(showChosen, 150);
  });
  showChosen();
  return [h("div.disagreements.script", { role: "group", "aria-label": "Where the transcriptions differ" }, text), trouble];
}

const literal = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");

/** Where one of a dispute's readings now stands between its neighbours, if it still does. */
function findPlace(pieces, index, text) {
  const before = pieces[index - 1].text.trimEnd().slice(-CONTEXT).trimStart();
  const after = pieces[index + 1].text.trimStart().slice(0, CONTEXT).trimEnd();
  const readings = [pieces[index], ...pieces[index].readings].map((reading) => literal(reading.text));
  const pattern = `(?=(${before ? literal(before) : "^"})(\\s*)(${readings.join("|")})(\\s*)${after ? literal(after) : "$"})`;
  const expected = pieces.slice(0, index).reduce((length, piece) => length + piece.text.length, 0);
  const distance = (match) => Math.abs(match.index + before.length - expected);
  const [match] = [...text.matchAll(new RegExp(pattern, "g"))].sort((a, b) => distance(a) - distance(b));
  if (!match) return null;
  const [, opening, left, reading, right] = match;
  const start = match.index + opening.length;
  const around = (words) => {
    if (words) return (before && (left || " ")) + words + (after && (right || " "));
    return before && after && ((left + right).includes("\n") ? "\n" : " ");
  };
  return { start, end: start + (left + reading + right).length, reading: reading.replace(/\s+/g, " "), around };
}

export function returnDialog(root, task, done) {
  const { token, lastVersion, submissions } = task;
  const [trouble, attempt] = troubleLine();
  const choices = submissions.map(({ id, text }, index) => [
    h("label.tick", {}, h("input", { type: "radio", name: "version", value: id, required: true, checked: submissions.length === 1 }), `Transcription ${letter(index)}`),
    h("blockquote.script", { tabindex: 0 }, text),
  ]);
  const placeholder = "Thank you for taking this on. Could you look again at…";
  const note = h("textarea", { required: true, maxlength: 1000, rows: 3, placeholder, "data-first": true });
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
    const field = h("label.field", {}, "A kind note: what went well, and what to look at again", note);
    return h("form", { onsubmit }, choices, field, trouble, h("button.primary", {}, "Return it"));
  });
}
