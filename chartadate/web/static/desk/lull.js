// What the desk says when it has nothing to hand out, and what to do instead.

import { button, h, plural } from "./dom.js";
import { portalUrl } from "./server.js";

const link = (page, label) => h("a.button", { href: portalUrl(page) }, label);

const NONE_LEFT = {
  transcribe: [
    "Every charter is in good hands",
    "The ones that still need a text are with other volunteers, or you have had them already.",
  ],
  guess: [
    "You have guessed at them all",
    "There is no photographed charter left whose text or date you have not seen. Thank you.",
  ],
  review: [
    "Nothing to review just now",
    "Other people's transcriptions come here once they are complete. Nobody reviews their own.",
  ],
};

/** `next` asks for another charter, with options for the route. */
export function lullView({ lull, skipped }, { work, archivist }, next) {
  let [title, words] = NONE_LEFT[work];
  const offers = [];
  if (skipped)
    offers.push(
      button(`Go back to the ${plural(skipped, "charter")} you skipped`, () =>
        next({ source: "skipped" }),
      ),
    );
  if (lull === "no images") {
    title = "This collection has no photographs to work from";
    words = archivist
      ? "The desk shows a charter's image, so it opens once you import some. Texts that came with the catalogue are dated without it."
      : "The desk shows a charter's image, so it opens once the archivist adds some. Meanwhile you can have a document of your own dated.";
    offers.push(
      archivist
        ? link("import_charters", "Import photographs")
        : link("date_document", "Date a document"),
    );
  } else if (lull === "not in language") {
    [title, words] = ["Nothing more in this language", "There may be charters in others."];
    offers.push(button("Try any language", () => next({ language: "" })));
  } else if (lull === "all have texts") {
    title = "No photograph is waiting to be transcribed";
    words =
      "The readable ones all have a text, but guesses at their dates still help. Or transcribe one afresh: you will see how the model dates your text, and it is compared with the present one in review.";
    offers.push(
      button("Transcribe one afresh", () => next({ source: "second reading" })),
      link("quick_guess", "Guess dates"),
    );
  } else {
    offers.push(
      work === "transcribe" ? link("quick_guess", "Guess dates") : link("transcribe", "Transcribe"),
    );
    offers.push(button("Look again", () => next()));
  }
  offers[0].classList.add("primary");
  return h(
    "div.lull",
    {},
    h("h2", { tabindex: -1, "data-first": true }, title),
    h("p", {}, words),
    h("div.actions", {}, offers),
  );
}
