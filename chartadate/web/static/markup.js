const LONGEST_PHRASE = 300;

// The selection, widened to whole words.
function selectedPhrase(text) {
  const selection = window.getSelection();
  if (!selection.rangeCount || selection.isCollapsed) return "";
  const range = selection.getRangeAt(0).cloneRange();
  const words = [...text.querySelectorAll(".word")].filter((word) => range.intersectsNode(word));
  if (!words.length) return "";
  range.setStartBefore(words[0]);
  range.setEndAfter(words.at(-1));
  return range.toString();
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".markup");
  // Drawing the same markup again would lose the reader's place and selection.
  if (root.drawn !== data) {
    root.innerHTML = root.drawn = data;
    // The next page of a list starts at its top.
    if (root.querySelector(".list") && root.getBoundingClientRect().top < 0) root.scrollIntoView();
  }

  root.onclick = (event) => {
    const link = event.target.closest("a.to-charter");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      setTriggerValue("charter", Object.fromEntries(new URL(link.href).searchParams));
    }
    const text = event.target.closest(".pickable");
    const phrase = text && (selectedPhrase(text) || event.target.closest(".word")?.textContent);
    if (phrase) setTriggerValue("phrase", phrase.replace(/\s+/g, " ").slice(0, LONGEST_PHRASE));
  };
}
