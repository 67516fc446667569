// The desk: one charter after another, through the guess, the text and the result.

import { flagDialog, guideDialog } from "./dialogs.js";
import { button, h, icon, iconButton, show, troubleLine } from "./dom.js";
import { sendLeftovers } from "./draft.js";
import { Layout } from "./layout.js";
import { lullView } from "./lull.js";
import { post } from "./server.js";
import { isSubmit, onShortcut } from "./shortcuts.js";
import { showGuess, showReview, showText } from "./steps.js";
import { keep, kept } from "./storage.js";
import { Viewer } from "./viewer.js";

const LEASE_RENEWAL = 60_000;
const TITLES = { transcribe: "Transcribe", guess: "Quick guess", review: "Review" };

export async function start(root, settings) {
  const [viewer] = await Promise.all([Viewer.create(), sendLeftovers()]);
  const desk = new Desk(root, settings, viewer);
  return () => desk.stop();
}

class Desk {
  task = null;
  editor = null;
  source = "queue";
  panel = h("div.panel");
  lull = h("div");
  news = h("span.news", { role: "status" });
  stopping = new AbortController();

  constructor(root, settings, viewer) {
    Object.assign(this, { root, settings, viewer, work: settings.work });
    [this.trouble, this.attempt] = troubleLine();
    this.layout = new Layout(viewer, this.panel);
    this.language = kept("language") ?? "";
    show(root, this.bar(), this.trouble, this.layout.element, this.lull);
    root.dataset.step = "loading";
    this.listen();
    const address = new URL(location.href);
    const token = address.searchParams.get("task");
    // Or a reload, three charters later, would go back to this one.
    if (token) history.replaceState(history.state, "", address.pathname);
    this.attempt(() =>
      (token ? this.takeUp(token) : this.next()).catch((error) => this.showFailure(error)),
    );
  }

  bar() {
    const tool = (name, label, action, classes = "") =>
      button([icon(name), label], action, `.plain${classes}`);
    const onchange = () => this.attempt(() => this.next({ language: this.languages.value }));
    this.languages = h("select", { "aria-label": "Language", hidden: true, onchange });
    const fullScreen = () =>
      document.fullscreenElement ? document.exitFullscreen() : this.root.requestFullscreen();
    const swap = iconButton("layout", "Image beside or above the text", () => this.layout.swap());
    swap.classList.add("swap");
    return h(
      "div.bar",
      {},
      h("h1", {}, TITLES[this.work]),
      this.news,
      this.languages,
      tool("skip", "Skip", () => this.attempt(() => this.leave("skip")), ".at-work"),
      this.work !== "review" && tool("flag", "Unreadable", () => this.flag(), ".at-work"),
      this.work !== "guess" && tool("book", "Guide", () => this.guide()),
      swap,
      document.fullscreenEnabled && iconButton("expand", "Full screen", fullScreen),
    );
  }

  listen() {
    const { viewer, root } = this;
    const on = (target, type, listener, capture = false) =>
      target.addEventListener(type, listener, { capture, signal: this.stopping.signal });
    // The second half of a double click would fall on the next step, or the next charter.
    const once = (event) =>
      event.detail > 1 && event.target.closest(".foot, .at-work") && event.stopPropagation();
    on(root, "click", once, true);
    on(
      root,
      "keydown",
      onShortcut({
        ArrowLeft: () => viewer.pan(-1, 0),
        ArrowRight: () => viewer.pan(1, 0),
        ArrowUp: () => viewer.pan(0, -1),
        ArrowDown: () => viewer.pan(0, 1),
        PageUp: () => viewer.turn(-1),
        PageDown: () => viewer.turn(1),
        I: () => viewer.zoom(1),
        O: () => viewer.zoom(-1),
        W: () => viewer.showWhole(),
        R: () => viewer.rotate(),
        H: () => root.querySelector("dialog") || this.guide(),
      }),
    );
    on(root, "keydown", (event) => {
      if (!isSubmit(event) || event.target.closest("dialog")) return;
      event.preventDefault();
      this.panel.querySelector(".primary")?.click();
    });
    const save = () => this.editor?.draft.save();
    on(document, "visibilitychange", save);
    on(window, "online", save);
    on(window, "beforeunload", (event) => {
      const draft = this.editor?.draft;
      if (draft?.unsaved && !draft.inBrowser) event.preventDefault();
    });
    const fillWindow = () =>
      root.style.setProperty("--top", `${Math.max(root.getBoundingClientRect().top, 56)}px`);
    on(window, "resize", fillWindow);
    fillWindow();
    const renew = () =>
      this.task &&
      (this.editor?.draft.renew() ?? post("lease", { token: this.task.token })).catch(() => {});
    this.renewal = setInterval(renew, LEASE_RENEWAL);
    on(window, "focus", renew);
    // Another tab clears its copy of a text once the server has it.
    on(window, "storage", ({ key, newValue }) => {
      if (key?.includes(this.task?.token) && !newValue && !this.editor?.draft.conflict) renew();
    });
  }

  stop() {
    this.editor?.draft.save();
    this.stopping.abort();
    clearInterval(this.renewal);
    this.layout.observer.disconnect();
    this.viewer.destroy();
  }

  async next({ language = this.language, source = this.source } = {}) {
    await this.editor?.draft.save();
    const answer = await post("next", { work: this.work, language, source });
    // The language may have been chosen in another collection at this address.
    if (language && !answer.languages.includes(language))
      return this.next({ language: "", source });
    keep("language", (this.language = language));
    this.source = answer.task && source === "second reading" ? source : "queue";
    this.receive(answer);
  }

  async takeUp(token) {
    this.receive(await post("take-up", { token }));
  }

  async undoApproval(token) {
    await this.editor?.draft.save();
    this.receive(await post("undo", { token }));
    this.news.textContent = "Your approval is undone.";
  }

  async leave(route, message = {}) {
    await this.editor?.draft.save();
    await post(route, { token: this.task.token, ...message });
    await this.next();
  }

  receive(answer) {
    const options = answer.languages.map((name) => h("option", { value: name }, name));
    show(this.languages, h("option", { value: "" }, "Any language"), options);
    this.languages.value = this.language;
    this.languages.hidden = options.length < 2 && !this.language;
    this.news.textContent = "";
    this.task = answer.task;
    if (!this.task)
      return this.showLull(
        lullView(answer, this.settings, (options) => this.attempt(() => this.next(options))),
      );
    if (this.task.step === "review") showReview(this);
    else if (this.task.step === "guess" || this.work === "guess") showGuess(this);
    else showText(this);
    this.viewer.open(this.task.pages, Boolean(this.editor));
  }

  showLull(view) {
    this.editor = null;
    this.root.dataset.step = "lull";
    show(this.panel);
    show(this.lull, view).querySelector("[data-first]")?.focus();
  }

  showFailure(error) {
    const again = button("Try again", () => this.attempt(() => this.next()), ".primary");
    this.showLull(h("div.lull", {}, h("p", {}, error.message), again));
  }

  showStep(step, editor, ...content) {
    this.editor = editor;
    this.root.dataset.step = step;
    show(this.lull);
    show(this.panel, content);
    this.layout.suit(this.task, Boolean(editor));
    this.panel.scrollTop = 0;
    // On a tablet, the keyboard would cover the charter before it has been seen.
    const touch = matchMedia("(pointer: coarse)").matches;
    this.panel
      .querySelector(touch && step !== "result" ? "h2" : "[data-first]")
      ?.focus({ preventScroll: true });
  }

  guide() {
    guideDialog(this.root, this.settings.guide);
  }

  flag() {
    flagDialog(this.root, async (note, close) => {
      await this.leave("flag", { note });
      close();
      this.news.textContent = "Flagged for the archivist.";
      this.panel.querySelector("[data-first]")?.focus();
    });
  }
}
