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

// Streamlit follows the browser's history. Its own `switch_page` would first rerun this page, and
// leave it in the history without its search.
function openInPortal(address) {
  document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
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
    const link = event.target.closest("a.in-portal");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
      event.preventDefault();
      openInPortal(link.href);
    }
    const text = event.target.closest(".pickable");
    const phrase = text && (selectedPhrase(text) || event.target.closest(".word")?.textContent);
    if (phrase) setTriggerValue("phrase", phrase.replace(/\s+/g, " ").slice(0, LONGEST_PHRASE));
  };
}
