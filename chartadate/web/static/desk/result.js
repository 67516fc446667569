// What the volunteer sees afterwards: the date, their guess and the model's estimate.

import { h, plural, span, svg } from "./dom.js";

const [WIDTH, CURVE_HEIGHT, GUESS_TOP, AXIS] = [480, 105, 118, 140];

export function resultView(answer, transcribed) {
  const { date, guess, estimate, reference, link } = answer;
  const fact = (kind, name, value, remark) =>
    h(`div.${kind}`, {}, h("dt", {}, name), h("dd", {}, h("strong", {}, value), remark));
  return [
    h("p.verdict", {}, verdict(answer)),
    h(
      "dl.facts",
      {},
      fact(
        "truth",
        "The catalogue",
        date?.words ?? "Undated",
        link ? h("a", { href: link }, reference) : reference,
      ),
      guess &&
        fact(
          "guessed",
          "Your guess",
          span(guess.low, guess.high),
          guess.made === "blind" ? "" : `made ${guess.made}`,
        ),
      estimate &&
        fact(
          "estimated",
          transcribed ? "From your text" : "The model",
          `${estimate.year}`,
          estimate.words,
        ),
    ),
    (estimate || (date && guess)) && timeline(answer),
    h(
      "p.quiet",
      {},
      estimate
        ? `The model judged by the script and ${transcribed ? "your transcription" : "any text"}, without the catalogue's date or anybody's guess.`
        : `There is no estimate: ${answer.noBasis.replace(/\.$/, "")}.`,
      estimate?.remarks.map((remark) => ` ${remark}`),
    ),
  ];
}

function verdict({ date, guess, tradition }) {
  if (!date) return "Nobody knows this one's date yet, so your work is new evidence.";
  if (tradition !== "original")
    return `This one is a ${tradition}, so its hand is later than its date.`;
  if (!guess) return "This one has a date, and the model will learn from your text.";
  const early = (date.low ?? -Infinity) - guess.high;
  const late = guess.low - (date.high ?? Infinity);
  if (early <= 0 && late <= 0) return "Well judged: the date falls within your guess.";
  const miss = Math.max(early, late);
  const opening = miss <= 25 ? "Close: your" : "A hard one: your";
  return `${opening} guess was ${plural(miss, "year")} too ${early > 0 ? "early" : "late"}.`;
}

function timeline({ date, guess, estimate }) {
  const ends = [date, guess, estimate]
    .flatMap((range) => [range?.low, range?.high])
    .filter((end) => end != null);
  const first = Math.floor((Math.min(...ends) - 15) / 25) * 25;
  const last = Math.ceil((Math.max(...ends) + 15) / 25) * 25;
  const x = (year) => 20 + ((year - first) / (last - first)) * (WIDTH - 40);
  const bar = (kind, { low, high }, y, height) => {
    const [left, right] = [x(low ?? first) - 1.5, x(high ?? last) + 1.5];
    return svg("rect", { class: kind, x: left, y, width: right - left, height, rx: 1.5 });
  };
  const stride = [25, 50, 100, 200, 500].find((years) => (last - first) / years <= 8);
  const ticks = [];
  for (let year = Math.ceil(first / stride) * stride; year <= last; year += stride) {
    ticks.push(svg("path", { class: "axis", d: `M${x(year)} ${AXIS}v5` }));
    ticks.push(svg("text", { x: x(year), y: AXIS + 20 }, `${year}`));
  }
  const points = [];
  for (let year = first; estimate && year <= last; year += 1) {
    points.push(
      `${x(year)},${CURVE_HEIGHT + 5 - CURVE_HEIGHT * (estimate.curve[year - estimate.firstYear] ?? 0)}`,
    );
  }
  const floor = CURVE_HEIGHT + 5;
  const top = estimate ? 0 : CURVE_HEIGHT - 10;
  return svg(
    "svg",
    {
      class: "timeline",
      viewBox: `0 ${top} ${WIDTH} ${AXIS + 26 - top}`,
      role: "img",
      "aria-label": "These dates on one timeline",
    },
    estimate &&
      svg("polygon", {
        class: "estimated",
        points: `${x(first)},${floor} ${points.join(" ")} ${x(last)},${floor}`,
      }),
    guess && bar("guessed", guess, GUESS_TOP, 12),
    date && bar(date.low === date.high ? "truth" : "truth wide", date, top, AXIS - top),
    svg("path", { class: "axis", d: `M${x(first)} ${AXIS}H${x(last)}` }),
    ticks,
  );
}
