// A charter's pages in OpenSeadragon, with our own controls.

import { button, h, iconButton, show } from "./dom.js";

const ZOOM_STEP = 1.4;
const PAN_SHARE = 0.2;

const library = new Promise((onload, onerror) => {
  const src = new URL("../openseadragon.min.js", import.meta.url);
  document.head.append(h("script", { src, onload, onerror }));
});

export class Viewer {
  #seadragon;
  #pages = [];
  #page = 0;
  #reading = false;
  #explained = false;
  #stage = h("div.stage");
  #resizing = new ResizeObserver(() => this.#resize());
  #pager = h("div.tools.pager");
  #absence = h("p.absence", { role: "status" });
  #lighting = h("form.lighting", { hidden: true, oninput: () => this.#light() });

  static async create() {
    await library;
    return new Viewer();
  }

  constructor() {
    const slider = (label, name, max) =>
      h("label", {}, label, h("input", { type: "range", name, min: 40, max, step: 5, value: 100 }));
    show(
      this.#lighting,
      slider("Brightness", "brightness", 200),
      slider("Contrast", "contrast", 300),
      h("label.tick", {}, h("input", { type: "checkbox", name: "invert" }), "Invert"),
      button("Reset", () => this.#resetLight(), ".plain"),
    );
    const light = iconButton("light", "Brightness, contrast and invert", () => {
      this.#lighting.hidden = !this.#lighting.hidden;
      light.ariaExpanded = String(!this.#lighting.hidden);
    });
    light.ariaExpanded = "false";
    const tools = h(
      "div.tools",
      {},
      iconButton("plus", "Zoom in", () => this.zoom(1)),
      iconButton("minus", "Zoom out", () => this.zoom(-1)),
      iconButton("fit", "Show the whole page", () => this.showWhole()),
      iconButton("rotate", "Rotate", () => this.rotate()),
      light,
    );
    this.element = h("div.viewer", {}, this.#stage, this.#absence, tools);
    this.element.append(this.#lighting, this.#pager);
    this.#seadragon = OpenSeadragon({
      element: this.#stage,
      drawer: "canvas",
      showNavigationControl: false,
      // Its own resizing would undo the framing that follows a change of layout.
      autoResize: false,
      animationTime: matchMedia("(prefers-reduced-motion)").matches ? 0 : 0.35,
      maxZoomPixelRatio: 4,
      minZoomImageRatio: 0.7,
      visibilityRatio: 0.6,
      // Leaves the browser a connection for autosaves.
      imageLoaderLimit: 4,
      tileRetryMax: 20,
      gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
    });
    this.#seadragon.addHandler("open", () => this.#frame());
    this.#seadragon.addHandler("tile-load-failed", ({ tile }) => this.#explain(tile));
    this.#resizing.observe(this.#stage);
    const { canvas } = this.#seadragon;
    canvas.role = "application";
    canvas.ariaLabel = "The charter. Arrow keys move it; plus and minus zoom.";
  }

  /** With `reading`, a page starts at its top and as wide as the viewer; otherwise whole. */
  open(pages, reading = false) {
    this.#pages = pages;
    this.#reading = reading;
    this.#resetLight();
    const turn = (name, label, step) => iconButton(name, label, () => this.turn(step));
    const number = h("span", { "aria-live": "polite" });
    show(this.#pager, turn("previous", "Previous page", -1), number, turn("next", "Next page", 1));
    this.#pager.hidden = pages.length < 2;
    if (pages.length) this.#openPage(0);
    else this.#seadragon.close();
  }

  /** Frame the page afresh, after the viewer has been given another shape. */
  reframe(reading) {
    this.#reading = reading;
    this.#frame();
  }

  #openPage(page) {
    this.#page = page;
    this.#explained = false;
    show(this.#absence);
    this.#pager.children[1].textContent = `Page ${page + 1} of ${this.#pages.length}`;
    this.#seadragon.viewport.setRotation(0, true);
    this.#seadragon.open(this.#pages[page]);
    this.#setUpright(this.#pages[page]);
  }

  /** Turn a page that was photographed on its side, unless the reader has done so already. */
  async #setUpright(page) {
    const answer = await fetch(`${page.Image.Url}../rotation`).catch(() => null);
    const { degrees } = answer?.ok ? await answer.json() : {};
    const { viewport } = this.#seadragon;
    if (!degrees || page !== this.#pages[this.#page] || !viewport || viewport.getRotation()) return;
    viewport.setRotation(degrees, true);
    this.#frame();
  }

  /** A tile does not say why it failed, so ask once. */
  async #explain(tile) {
    const page = this.#pages[this.#page];
    if (this.#explained || !tile.getUrl().includes(page?.Image.Url)) return;
    this.#explained = true;
    const answer = await fetch(tile.getUrl()).catch(() => null);
    const { error } = answer?.status === 404 ? await answer.json() : {};
    if (page === this.#pages[this.#page]) show(this.#absence, error);
  }

  #resize() {
    const { clientWidth: width, clientHeight: height } = this.#stage;
    if (!width || !height) return;
    this.#seadragon.viewport.resize(new OpenSeadragon.Point(width, height));
    this.#seadragon.forceRedraw();
  }

  #frame() {
    const { viewport, world } = this.#seadragon;
    if (!world.getItemCount()) return;
    this.#resize();
    const height = 1 / viewport.getAspectRatio();
    const tall = world.getHomeBounds().height > height && !viewport.getRotation();
    if (this.#reading && tall) viewport.fitBounds(new OpenSeadragon.Rect(0, 0, 1, height), true);
    else viewport.goHome(true);
  }

  turn(step) {
    if (this.#pages[this.#page + step]) this.#openPage(this.#page + step);
  }

  zoom(steps) {
    this.#seadragon.viewport.zoomBy(ZOOM_STEP ** steps).applyConstraints();
  }

  pan(right, down) {
    const { viewport } = this.#seadragon;
    const { x, y } = viewport.getContainerSize().times(PAN_SHARE);
    const step = viewport.deltaPointsFromPixels(new OpenSeadragon.Point(right * x, down * y));
    viewport.panBy(step).applyConstraints();
  }

  showWhole() {
    this.#seadragon.viewport.goHome();
  }

  rotate() {
    const { viewport } = this.#seadragon;
    viewport.setRotation((viewport.getRotation() + 90) % 360);
  }

  #resetLight() {
    this.#lighting.reset();
    this.#light();
  }

  #light() {
    const { brightness, contrast, invert } = this.#lighting.elements;
    const filter = `brightness(${brightness.value}%) contrast(${contrast.value}%)`;
    this.#seadragon.drawer.canvas.style.filter = `${filter} invert(${Number(invert.checked)})`;
  }

  destroy() {
    this.#resizing.disconnect();
    this.#seadragon.destroy();
    this.element.remove();
  }
}

/** The viewer alone, for other pages. */
export async function start(root, { pages }) {
  const viewer = await Viewer.create();
  const { Width, Height } = pages[0].Image.Size;
  root.style.aspectRatio = Width / Height;
  show(root, viewer.element);
  viewer.open(pages);
  return () => viewer.destroy();
}
