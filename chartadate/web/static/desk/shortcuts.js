// Keys that work while typing. A Mac types letters with Option, so there they need Control too.

const MAC = /Mac|iPad/.test(navigator.platform);

export const ALT = MAC ? "Ctrl+Option" : "Alt";
export const SUBMIT = MAC ? "⌘+Enter" : "Ctrl+Enter";

export const SHORTCUTS = [
  [SUBMIT, "Submit"],
  [`${ALT}+A, U, G`, "Abbreviation, unclear, gap"],
  [`${ALT}+1 to 9`, "þ ð æ ø ſ ⁊ ꝑ ꝓ ꝯ"],
  [`${ALT}+P`, "Go to the other letters; then arrows and Enter"],
  [`${ALT}+arrows`, "Move the image"],
  [`${ALT}+I, O, W`, "Zoom in, zoom out, whole page"],
  [`${ALT}+R`, "Rotate"],
  [`${ALT}+PgUp, PgDn`, "Turn the page"],
  [`${ALT}+H`, "This guide"],
];

/** A keydown listener that runs `actions`, whose keys are such as "A", "1" and "ArrowUp". */
export function onShortcut(actions) {
  return (event) => {
    const action = actions[event.code.replace(/^(Key|Digit)/, "")];
    if (!action || !event.altKey || event.ctrlKey !== MAC || event.metaKey || event.shiftKey)
      return;
    event.preventDefault();
    action();
  };
}

export function isSubmit(event) {
  return event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat;
}
