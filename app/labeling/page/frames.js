// The one model of each frame, the one queue that saves them, and undo. Nothing here touches the screen.

import { ask, Outage } from "./api.js";

const CLASHED = "This frame was changed elsewhere, as in another tab, so your last edit was not saved. This is the newer version.";
const CROSSED = "That frame has since been changed elsewhere, as in another tab, and undo never takes back another's work.";

export const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);

class Frame {
  // The server's last word: revision, content, and what it reads in that content. Only an error if it has no label.
  stored = {};
  // What the page shows: boxes, reviewed, dropped and dismissed. Replaced whole, and never changed in place.
  content = undefined;
  // A save that got no answer. It may have been stored, so it goes again as it was, before any later edit.
  unanswered = null;

  constructor(id) { this.id = id; }
  get isSaved() { return !this.unanswered && same(this.content, this.stored.content); }
}

export class Frames {
  // Why edits are waiting, if they are.
  outage = "";
  #frames = new Map();
  #past = [];
  #future = [];
  #queue = Promise.resolve();

  constructor(changed, tell) {
    this.changed = changed;
    this.tell = tell;
  }

  get isSaved() { return [...this.#frames.values()].every((frame) => frame.isSaved); }
  get canUndo() { return this.#past.length > 0; }
  get canRedo() { return this.#future.length > 0; }

  // Throws an Outage.
  load(id) {
    if (!this.#frames.has(id)) this.#frames.set(id, new Frame(id));
    const frame = this.#frames.get(id);
    return this.#inTurn(async () => {
      const answer = await ask(`frames/${id}`);
      if (frame.isSaved) this.#adopt(frame, answer); // Otherwise its save will meet any change.
      return frame;
    });
  }

  // `continuing` makes it one step of undo with the edit before.
  edit(frame, change, continuing = false) {
    const after = { ...frame.content, ...change };
    if (!frame.content || same(after, frame.content)) return;
    const last = this.#past.at(-1);
    if (continuing && last?.frame === frame && last.after === frame.content) last.after = after;
    else this.#past.push({ frame, before: frame.content, after });
    this.#future = [];
    this.#set(frame, after);
  }

  // Each gives the frame that it changed, if any.
  undo() { return this.#travel(this.#past, this.#future, "before"); }
  redo() { return this.#travel(this.#future, this.#past, "after"); }

  // Resolves to whether every edit is now stored.
  save() {
    return this.#inTurn(async () => {
      let stored = true;
      try {
        for (const frame of this.#frames.values()) while (!frame.isSaved) stored = (await this.#send(frame)) && stored;
        this.outage = "";
      } catch (error) {
        if (!(error instanceof Outage)) throw error;
        [this.outage, stored] = [error.message, false];
      }
      this.changed();
      return stored;
    });
  }

  #travel(from, to, side) {
    const step = from.pop();
    if (step?.crossed) {
      while (from.at(-1)?.crossed) from.pop();
      this.tell(CROSSED);
    } else if (step) {
      to.push(step);
      this.#set(step.frame, step[side]);
      return step.frame;
    }
  }

  #set(frame, content) {
    frame.content = content;
    this.changed();
    this.save();
  }

  async #send(frame) {
    const sent = (frame.unanswered ??= { revision: frame.stored.revision, content: frame.content });
    const answer = await ask(`frames/${frame.id}`, "PUT", sent);
    frame.unanswered = null;
    if (answer.status !== 200) {
      this.#adopt(frame, answer);
      this.tell(answer.status === 409 ? CLASHED : `Your last edit was not saved. ${answer.error}`);
      return false;
    }
    frame.stored = answer;
    if (frame.content === sent.content && !same(frame.content, answer.content)) frame.content = answer.content;
    return true;
  }

  #adopt(frame, answer) {
    if (answer.revision !== frame.stored.revision) {
      for (const step of [...this.#past, ...this.#future]) step.crossed ||= step.frame === frame;
    }
    frame.stored = answer;
    if (!same(frame.content, answer.content)) frame.content = answer.content;
    this.changed();
  }

  // One request at a time, so that answers come in order, and each save has the revision that the last one gave.
  #inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}
