// Streamlit calls this on every rerun. The module that it names starts once, and again only
// when it is given other data, so that a rerun never resets the zoom or the text.

const running = new WeakMap();

export default function ({ data, parentElement }) {
  const wanted = JSON.stringify(data);
  let current = running.get(parentElement);
  if (current?.wanted !== wanted) {
    current?.stop();
    const root = parentElement.appendChild(document.createElement("div"));
    root.className = `chartadate ${data.module}-root`;
    // Streamlit takes R and C for its own shortcuts.
    root.onkeydown = (event) => event.stopPropagation();
    const started = import(new URL(data.url, location.href).href)
      .then((module) => module.start(root, data))
      .catch(() => void (root.textContent = "This could not be loaded. Please reload the page."));
    const stop = () => {
      running.delete(parentElement);
      root.remove();
      started.then((end) => end?.());
    };
    running.set(parentElement, (current = { wanted, stop }));
  }
  return current.stop;
}
