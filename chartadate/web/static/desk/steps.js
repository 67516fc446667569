// What stands beside the image at each step: the guess, the text, the result, or a review.

import { button, h, openDialog, show, span, troubleLine } from "./dom.js";
import { Editor } from "./editor.js";
import { guessForm } from "./guess.js";
import { resultView } from "./result.js";
import { disagreements, earlierDraft, returnDialog, reviewSummary } from "./review.js";
import { post } from "./server.js";
import { SUBMIT } from "./shortcuts.js";

// A press of Approve sooner than this was meant for the charter before.
const FIRST_GLANCE = 1000;

function heading(desk, words, ...beside) {
  return h(
    "div.heading",
    {},
    h("h2", { tabindex: -1 }, words),
    desk.task.language && h("span.tag", {}, desk.task.language),
    beside,
  );
}

export function showGuess(desk) {
  const { token } = desk.task;
  const send = async (guess) => {
    desk.task = (await post("guess", { token, ...guess })).task;
    if (desk.work === "guess") await showResult(desk);
    else showText(desk);
  };
  // Without a connection, the typing can begin all the same.
  const leaveOut = () => send({}).catch(() => showText(desk));
  const form =
    desk.work === "guess"
      ? guessForm(desk.task, "Guess", send)
      : guessForm(desk.task, "Guess, then transcribe", send, ["Leave the guess out", leaveOut]);
  desk.showStep("guess", null, heading(desk, "When was this written?"), form);
}

export function showText(desk) {
  const { notes, secondReading } = desk.task;
  const editor = new Editor(desk.task, "Transcription");
  const [trouble, attempt] = troubleLine();
  const submit = () => attempt(() => handIn(desk, "submit", {}, () => showResult(desk)));
  const note = ({ returned, text }) =>
    h(
      "p.note",
      {},
      h("strong", {}, returned ? "From the reviewer: " : "From the archivist: "),
      text,
    );
  desk.showStep(
    "text",
    editor,
    notes.map(note),
    heading(
      desk,
      "What does it say?",
      secondReading && h("span.tag", {}, "second reading"),
      guessButton(desk),
      editor.marks,
    ),
    editor.element,
    trouble,
    h(
      "div.actions.foot",
      {},
      editor.status,
      button("Submit", submit, ".primary", { title: SUBMIT }),
    ),
  );
  editor.box.scrollTop = editor.box.scrollHeight;
}

function guessButton(desk) {
  const label = () => {
    const { guess } = desk.task;
    return guess ? `Your guess: ${span(guess.low, guess.high)}` : "Add a guess";
  };
  const open = () =>
    openDialog(desk.root, "When was this written?", (close) => {
      const send = async (guess) => {
        desk.task.guess = (await post("guess", { token: desk.task.token, ...guess })).task.guess;
        opener.textContent = label();
        close();
      };
      const remark =
        "A guess made after reading helps to date an undated charter, but does not count towards your skill.";
      return [
        h("p.quiet", {}, remark),
        guessForm({ ...desk.task, specimens: [] }, "Save this guess", send),
      ];
    });
  const opener = button(label(), open, ".plain.aside");
  return opener;
}

/** Nothing can be typed between the last save and the next step, where it would be missed. */
async function handIn(desk, route, message, then) {
  const { box, draft } = desk.editor;
  box.readOnly = true;
  try {
    if (await draft.handIn(route, message)) await then();
  } finally {
    box.readOnly = false;
  }
}

async function showResult(desk) {
  const { token } = desk.task;
  const transcribed = desk.work === "transcribe";
  const outcome = h(
    "div.outcome",
    { "aria-live": "polite" },
    h("p.quiet", {}, "Asking the model…"),
  );
  const next = button("Next charter", () => desk.attempt(() => desk.next()), ".primary", {
    "data-first": true,
  });
  const correct =
    transcribed && button("Correct my text", () => desk.attempt(() => desk.takeUp(token)));
  const thanks = heading(desk, transcribed ? "Thank you. Your text is in." : "Your guess is in");
  desk.showStep("result", null, thanks, outcome, h("div.actions.foot", {}, next, correct));
  const view = await post("result", { token }).then(
    (answer) => resultView(answer, transcribed),
    (error) => h("p", {}, `Your work is safe, but the result cannot be shown. ${error.message}`),
  );
  show(outcome, view);
}

export function showReview(desk) {
  const { task } = desk;
  const editor = new Editor(
    task,
    "Text to approve",
    task.pieces.map((piece) => piece.text).join(""),
  );
  const [trouble, attempt] = troubleLine();
  const note = h("input", {
    type: "text",
    maxlength: 1000,
    "aria-label": "A note for the volunteers",
    placeholder: "A word of thanks or advice (optional)",
  });
  const done = async (...news) => {
    await desk.next().catch((error) => desk.showFailure(error));
    show(desk.news, news);
  };
  const undo = button("Undo", () => desk.attempt(() => desk.undoApproval(task.token)));
  const send = () =>
    handIn(desk, "approve", { note: note.value }, () => done("Approved. Thank you.", undo));
  const approve = button("Approve", () => attempt(send), ".primary", {
    title: SUBMIT,
    disabled: true,
  });
  setTimeout(() => (approve.disabled = false), FIRST_GLANCE);
  const giveBack = () =>
    returnDialog(desk.root, task, () => desk.attempt(() => done("Returned with your note.")));
  desk.showStep(
    "review",
    editor,
    earlierDraft(task),
    heading(desk, "Is this what it says?", editor.marks),
    h("p.quiet", {}, reviewSummary(task)),
    editor.element,
    disagreements(task, editor),
    trouble,
    editor.status,
    h(
      "div.actions.foot",
      {},
      note,
      button("Return…", giveBack),
      approve,
    ),
  );
}
