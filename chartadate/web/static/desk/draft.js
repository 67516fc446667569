// Autosave. Every keystroke is in the browser's storage at once, and stays there until the
// server says that it has committed it.

import { post } from "./server.js";
import { keep, kept, keptNames } from "./storage.js";

const PAUSE = 700;
const LONGEST_WAIT = 1500;
const RETRY = 2000;

/** Send what closed or crashed tabs left unsaved. What is refused waits for its charter. */
export async function sendLeftovers() {
  for (const name of keptNames("draft:")) {
    const edit = kept(name);
    const saved = await post("save", edit).catch(() => null);
    if (saved?.conflict === null && kept(name)?.sequence === edit.sequence) keep(name, undefined);
  }
}

// The drafts of this tab that the server lacks. The browser's storage may not have them either.
const unsent = new Set();

export async function sendEverything() {
  await Promise.all([...unsent].map((draft) => draft.save()));
  await sendLeftovers();
}

export class Draft {
  /** The other tab's text and revision, while the volunteer has not chosen between the two. */
  conflict = null;
  failure = null;
  inBrowser = true;
  onchange = () => {};

  #writer = crypto.getRandomValues(new Uint32Array(2)).join("-");
  #sequence = 0;
  #committed = 0;
  #due = null;
  #timer;
  #sending = Promise.resolve();

  /** A review's draft has a `basis`, and never goes on from a text that had another. */
  constructor(token, { text, revision, basis }) {
    Object.assign(this, { token, text, revision, basis });
    const leftover = keptNames(`draft:${token}:`).find(
      (name) => (kept(name)?.basis ?? "") === basis,
    );
    if (leftover) {
      this.revision = kept(leftover).revision;
      this.edit(kept(leftover).text);
      if (this.inBrowser) keep(leftover, undefined);
    }
  }

  get unsaved() {
    return this.#committed < this.#sequence;
  }

  get #name() {
    return `draft:${this.token}:${this.#writer}`;
  }

  get #edit() {
    const { token, text, revision, basis } = this;
    return { token, text, revision, basis, writer: this.#writer, sequence: this.#sequence };
  }

  edit(text) {
    this.text = text;
    this.#sequence += 1;
    unsent.add(this);
    this.inBrowser = keep(this.#name, this.#edit);
    this.#due ??= performance.now() + LONGEST_WAIT;
    this.#saveIn(Math.min(PAUSE, this.#due - performance.now()));
    this.onchange();
  }

  #saveIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), delay);
  }

  /** Save now if there is anything to save. It never throws: a failure is shown, and retried. */
  save() {
    this.#due = null;
    return this.#inTurn(async () => {
      if (!this.unsaved) return;
      try {
        await this.#send("save");
      } catch (error) {
        this.failure = error;
        // Only another text can mend one that the server found wrong.
        if (![400, 413].includes(error.status)) this.#saveIn(RETRY);
        this.onchange();
      }
    });
  }

  /** Renew the lease, and find out whether another tab or device has replaced this text. */
  renew() {
    return this.#inTurn(async () => {
      const { text, revision } = await post("lease", { token: this.token });
      if (this.unsaved || revision === this.revision) return;
      this.conflict = text === this.text ? null : { text, revision };
      if (!this.conflict) this.revision = revision;
      this.onchange();
    });
  }

  /** Save and hand in with one request. False if another tab's text stands in the way. */
  handIn(route, message = {}) {
    return this.#inTurn(() => this.#send(route, message));
  }

  keepMine() {
    this.revision = this.conflict.revision;
    this.conflict = null;
    this.edit(this.text);
    return this.save();
  }

  /** Take up the other tab's text, once the server has set this one aside. */
  async takeTheirs() {
    await this.save();
    if (this.unsaved || !this.conflict) return;
    Object.assign(this, this.conflict, { conflict: null });
    keep(this.#name, undefined);
    this.onchange();
  }

  #inTurn(action) {
    const done = this.#sending.then(action);
    this.#sending = done.catch(() => {});
    return done;
  }

  async #send(route, message) {
    const edit = this.#edit;
    const { revision, conflict } = await post(route, { ...edit, ...message });
    this.failure = null;
    this.#committed = edit.sequence;
    if (!this.unsaved) unsent.delete(this);
    this.conflict = conflict === null ? null : { text: conflict, revision };
    if (!this.conflict) this.revision = revision;
    keep(this.#name, this.unsaved || this.conflict ? this.#edit : undefined);
    this.onchange();
    return !this.conflict;
  }
}
