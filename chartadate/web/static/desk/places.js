// Finding a review's disputed places in a text that has been edited, by lining it up with the vote.

// What each departure from the vote costs. A word typed beside a reading stays outside its place,
// while a reading that has been retyped, in whole or in part, is still found.
const COST = { added: 10, dropped: 10, changed: 15, retyped: 5, knownWord: 1, newWord: 9 };
// Words by which a place may lie further off than the change in the text's length explains.
const DRIFT = 60;
const OUT_OF_REACH = { cost: Infinity };

export const wordsOf = (text) => text.match(/\S+/g) ?? [];

/** Each place's words run from `from` to `to`, and with their spaces from `start` to `end`. */
export function findPlaces(pieces, text) {
  const found = [...text.matchAll(/\S+/g)];
  const words = found.map(([word]) => word);
  const endOf = (count) => (count ? found[count - 1].index + words[count - 1].length : 0);
  return lineUp(pieces, words).map(({ first, last }) => {
    const [start, end] = [endOf(first), found[last]?.index ?? text.length];
    const [from, to] = first < last ? [found[first].index, endOf(last)] : [start, start];
    return { start, end, from, to };
  });
}

/** The words that each dispute takes, from `first` up to `last`, in the cheapest alignment. */
function lineUp(pieces, words) {
  const voted = pieces.map((piece) => wordsOf(piece.text));
  const disputed = pieces.flatMap((piece) => piece.readings ?? []);
  const longest = Math.max(...disputed.map(({ typed }) => wordsOf(typed).length));
  const reach = Math.abs(words.length - voted.flat().length) + longest + DRIFT;
  // `row(count)` is the cheapest way to explain that many words by the pieces so far.
  let row = (count) => ({ cost: count * COST.added });
  let passed = 0;

  function advance(length, ways) {
    const [above, cells] = [row, []];
    const low = Math.max(passed - reach, 0);
    passed += length;
    row = (count) => cells[count - low] ?? OUT_OF_REACH;
    for (let count = low; count <= Math.min(passed + reach, words.length); count++)
      cells.push(cheapest(plus(row(count - 1), COST.added), ways(count, above)));
  }

  pieces.forEach(({ readings }, index) => {
    if (!readings) return voted[index].forEach((word) => advance(1, agreedWays(word, words)));
    const choices = [voted[index], ...readings.map(({ typed }) => wordsOf(typed))];
    advance(voted[index].length, disputedWays(choices, words));
  });
  const places = [];
  for (let place = row(words.length).place; place; place = place.before) places.unshift(place);
  return places;
}

const plus = (way, cost) => ({ cost: way.cost + cost, place: way.place });
const cheapest = (one, other) => (other.cost < one.cost ? other : one);

function agreedWays(word, words) {
  return (count, above) =>
    cheapest(
      count ? plus(above(count - 1), word === words[count - 1] ? 0 : COST.changed) : OUT_OF_REACH,
      plus(above(count), COST.dropped),
    );
}

function disputedWays(choices, words) {
  const known = new Set(choices.flat());
  let retyped = OUT_OF_REACH;
  return (last, above) => {
    const beginning = (first, cost) => ({ cost: above(first).cost + cost, first });
    const cost = retyped.cost + (known.has(words[last - 1]) ? COST.knownWord : COST.newWord);
    retyped = cheapest({ cost, first: retyped.first }, beginning(last, COST.retyped));
    const { cost: total, first } = choices
      .filter((choice) => choice.every((word, at) => word === words[last - choice.length + at]))
      .map((choice) => beginning(last - choice.length, 0))
      .reduce(cheapest, retyped);
    return { cost: total, place: { first, last, before: above(first).place } };
  };
}

/** What a place holds, from `start` to `end`, once this reading is chosen. */
export function placed({ typed }, { readings }, { start, end, from, to }, text) {
  let [left, right] = [typed.match(/^\s*/)[0], typed.match(/\s*$/)[0]];
  // Where no transcription breaks the line, any break is the reviewer's own.
  if (!readings.some((reading) => reading.typed.includes("\n")))
    [left, right] = [text.slice(start, from), text.slice(to, end)];
  const [before, after] = [start > 0, end < text.length];
  if (typed.trim())
    return (before ? left || " " : "") + typed.trim() + (after ? right || " " : "");
  return before && after ? ([left, right].find((space) => space.includes("\n")) ?? " ") : "";
}
