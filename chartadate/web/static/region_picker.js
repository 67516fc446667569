// A photograph on which a box is dragged out. Boxes are [x, y, width, height], as shares of it.

const LEAST_PIXELS = 4;
const MOST_ZOOM = 12;
const KEY_STEP = 0.01;
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] };

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function place(element, box) {
  ["left", "top", "width", "height"].forEach((side, index) => {
    element.style[side] = `${box[index] * 100}%`;
  });
}

function markOf({ box, title }) {
  const mark = document.createElement("div");
  mark.className = "box";
  mark.appendChild(document.createElement("span")).textContent = title;
  place(mark, box);
  return mark;
}

export default function ({ data, parentElement, setTriggerValue }) {
  const find = (selector) => parentElement.querySelector(selector);
  const [view, sheet, image, draft] = [".window", ".sheet", "img", ".draft"].map(find);

  // This runs again at every change of data, and must then keep the zoom and a drag under way.
  if (sheet.source !== data.source) {
    Object.assign(sheet, { source: data.source, zoom: 1, start: null, box: null });
    image.src = data.source;
    sheet.style.width = "100%";
    sheet.style.aspectRatio = data.aspect;
    draft.hidden = true;
  }
  find(".hint").textContent = data.hint;
  find(".marks").replaceChildren(...data.marks.map(markOf));
  sheet.classList.toggle("drawable", data.drawable);

  for (const button of parentElement.querySelectorAll("[data-zoom]")) {
    button.onclick = () => {
      const zoom = clamp(sheet.zoom * Number(button.dataset.zoom), 0.44, MOST_ZOOM);
      const ratio = zoom / sheet.zoom;
      const left = (view.scrollLeft + view.clientWidth / 2) * ratio - view.clientWidth / 2;
      const top = (view.scrollTop + view.clientHeight / 2) * ratio - view.clientHeight / 2;
      sheet.zoom = zoom;
      sheet.style.width = `${zoom * 100}%`;
      if (zoom > 1.4) image.src = data.closeSource;
      view.scrollTo(left, top);
    };
  }
  if (!data.drawable) return;

  const show = (box) => {
    sheet.box = box;
    draft.hidden = !box;
    if (box) place(draft, box);
  };
  const finish = (accept) => {
    const { box } = sheet;
    sheet.start = null;
    show(null);
    if (!accept || !box) return;
    if (Math.min(box[2] * sheet.clientWidth, box[3] * sheet.clientHeight) >= LEAST_PIXELS) {
      setTriggerValue("drawn", box);
    }
  };
  const pointOf = (event) => {
    const { left, top, width, height } = sheet.getBoundingClientRect();
    return [clamp((event.clientX - left) / width, 0, 1), clamp((event.clientY - top) / height, 0, 1)];
  };

  sheet.onpointerdown = (event) => {
    if (event.button !== 0 || !event.isPrimary) return finish(false);
    sheet.setPointerCapture(event.pointerId);
    sheet.start = pointOf(event);
    show(null);
  };
  sheet.onpointermove = (event) => {
    if (!sheet.start) return;
    const [[x0, y0], [x1, y1]] = [sheet.start, pointOf(event)];
    show([Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)]);
  };
  sheet.onpointerup = () => finish(true);
  sheet.onpointercancel = () => finish(false);
  sheet.onkeydown = (event) => {
    if (event.key === "Enter" || event.key === "Escape") return finish(event.key === "Enter");
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [axis, sign] = ARROWS[event.key];
    const box = sheet.box ?? [0.3, 0.3, 0.4, 0.2];
    if (event.shiftKey) box[axis + 2] = clamp(box[axis + 2] + sign * KEY_STEP, KEY_STEP, 1 - box[axis]);
    else box[axis] = clamp(box[axis] + sign * KEY_STEP, 0, 1 - box[axis + 2]);
    show(box);
    draft.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
}
