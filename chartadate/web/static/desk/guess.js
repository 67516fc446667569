// The guess: a year and a margin, or a range, beside dated specimens.

import { button, h, openDialog, troubleLine } from "./dom.js";
import { Viewer } from "./viewer.js";

const MARGINS = [10, 25, 50, 100];
const USUAL_MARGIN = 50;

/** `send` is given the guess. `other` is the way out, as a label and an action. */
export function guessForm(task, label, send, other) {
  const [first, last] = task.years;
  const [trouble, attempt] = troubleLine();
  const number = (name, min, oninput, more = {}) =>
    h("input", {
      type: "number",
      "aria-label": name,
      min,
      max: 2100,
      required: true,
      oninput,
      ...more,
    });
  const fromYear = () =>
    set(year.valueAsNumber - margin.valueAsNumber, year.valueAsNumber + margin.valueAsNumber, [
      year,
      margin,
    ]);
  const fromEnds = () => set(low.valueAsNumber, high.valueAsNumber, [low, high]);
  const year = number("Year", 100, fromYear, {
    placeholder: "year",
    class: "year",
    "data-first": true,
  });
  const margin = number("Margin in years", 0, fromYear, { value: USUAL_MARGIN });
  const low = number("Earliest year", 1, fromEnds);
  const high = number("Latest year", 1, fromEnds);
  const slide = () => {
    year.value = slider.value;
    fromYear();
  };
  const slider = h("input", {
    type: "range",
    "aria-label": "Year on the scale",
    min: first,
    max: last,
    step: 5,
    value: (first + last) / 2,
    oninput: slide,
    onclick: slide,
  });
  const margins = MARGINS.map((years) =>
    button(
      `±${years}`,
      () => {
        margin.value = years;
        fromYear();
      },
      ".chip",
    ),
  );
  const band = h("div.band", { hidden: true });
  const readADate = h("input", { type: "checkbox" });
  const specimens = task.specimens.map(specimenButton);
  const place = (at) =>
    `${(100 * (Math.min(Math.max(at, first), last) - first)) / (last - first)}%`;

  /** Bring every control into line with the range, but for those being typed in. */
  function set(from, to, typed = []) {
    const valid = from <= to;
    if (valid) {
      const values = [
        [low, from],
        [high, to],
        [year, Math.round((from + to) / 2)],
        [margin, Math.round((to - from) / 2)],
      ];
      for (const [field, value] of values) if (!typed.includes(field)) field.value = value;
      slider.value = year.value;
      Object.assign(band.style, { left: place(from), right: `calc(100% - ${place(to)})` });
    }
    high.setCustomValidity(
      low.valueAsNumber > high.valueAsNumber ? "This year is before the earliest." : "",
    );
    band.hidden = !valid;
    margins.forEach(
      (chip, index) => (chip.ariaPressed = String(MARGINS[index] === margin.valueAsNumber)),
    );
    task.specimens.forEach(({ year: at }, index) =>
      specimens[index].classList.toggle("within", from <= at && at <= to),
    );
  }
  set(task.guess?.low, task.guess?.high);

  const stride = 100 * Math.ceil((last - first) / 800);
  const ticks = [];
  for (let at = first; at <= last; at += stride)
    ticks.push(h("span", { style: `left: ${place(at)}` }, `${at}`));
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(() =>
      send({ low: low.valueAsNumber, high: high.valueAsNumber, readADate: readADate.checked }),
    );
  };
  return h(
    "form.guess",
    { onsubmit },
    specimens.length > 0 &&
      h(
        "div.specimens",
        {},
        h("p.quiet", {}, "Dated hands from this collection. Open one for a closer look."),
        h("div.strip", {}, specimens),
      ),
    h(
      "div.choice",
      {},
      h("div.scale", {}, h("div.track", { "aria-hidden": "true" }, band, ticks), slider),
      h(
        "div.sentence",
        {},
        h("label", {}, "About", year),
        h("label", {}, "give or take", margin),
        h("span.chips", {}, margins),
      ),
      h("div.sentence", {}, h("label", {}, "or between", low), h("label", {}, "and", high)),
      h("label.tick", {}, readADate, "I could read a date on the charter"),
    ),
    trouble,
    h(
      "div.actions.foot",
      {},
      h("button.primary", {}, label),
      other && button(other[0], () => attempt(other[1])),
    ),
  );
}

function specimenButton({ date, image, page }) {
  async function enlarge({ currentTarget }) {
    const viewer = await Viewer.create();
    const root = currentTarget.closest(".chartadate");
    const dialog = openDialog(root, `A hand of ${date}`, () => viewer.element);
    dialog.classList.add("specimen-dialog");
    dialog.addEventListener("close", () => viewer.destroy());
    viewer.open([page], true);
  }
  const picture = h("img", { src: image, alt: "A hand of" });
  return button([picture, h("span", {}, date)], enlarge, ".specimen");
}
