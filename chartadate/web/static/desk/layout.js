// The image beside the text or above it, and the bar that divides them.

import { h } from "./dom.js";
import { keep, kept } from "./storage.js";

const WIDE_CHARTER = 1.5;
const NARROW_DESK = 760;

export class Layout {
  #typing = false;
  #above = false;

  constructor(viewer, panel) {
    this.viewer = viewer;
    this.divider = h("div.divider", {
      role: "separator",
      tabindex: 0,
      "aria-label": "The image's share of the desk",
      onpointerdown: (event) => this.divider.setPointerCapture(event.pointerId),
      onpointermove: (event) =>
        this.divider.hasPointerCapture(event.pointerId) && this.#drag(event),
      onkeydown: (event) => this.#nudge(event),
    });
    this.element = h("div.workspace", {}, viewer.element, this.divider, panel);
    this.observer = new ResizeObserver(() => this.#arrange());
    this.observer.observe(this.element);
  }

  /** Typing, a wide charter goes above the text, where its long lines are legible. */
  suit(task, typing) {
    const { Width, Height } = task.pages[0]?.Image.Size ?? {};
    this.#typing = typing;
    this.#above = typing && task.step !== "review" && Width / Height >= WIDE_CHARTER;
    this.#arrange(true);
  }

  swap() {
    this.#above = !this.#above;
    this.#arrange(true);
  }

  get #direction() {
    return this.element.dataset.direction;
  }

  #arrange(reframe = false) {
    const narrow = this.element.clientWidth < NARROW_DESK;
    const direction = narrow || this.#above ? "above" : "beside";
    if (!reframe && direction === this.#direction) return;
    this.element.dataset.direction = direction;
    this.divider.ariaOrientation = direction === "above" ? "horizontal" : "vertical";
    const usual = direction === "above" ? 50 : 54;
    this.#share(kept(`share:${direction}`) ?? usual);
    this.viewer.reframe(this.#typing);
  }

  #share(percent) {
    const share = Math.round(Math.min(Math.max(percent, 25), 75));
    this.element.style.setProperty("--share", `${share}%`);
    this.divider.ariaValueNow = share;
    return share;
  }

  #drag({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const share = this.#direction === "above" ? (clientY - top) / height : (clientX - left) / width;
    keep(`share:${this.#direction}`, this.#share(100 * share));
  }

  #nudge(event) {
    const step = { ArrowLeft: -5, ArrowUp: -5, ArrowRight: 5, ArrowDown: 5 }[event.key];
    if (!step || event.altKey) return;
    event.preventDefault();
    keep(`share:${this.#direction}`, this.#share(Number(this.divider.ariaValueNow) + step));
  }
}
