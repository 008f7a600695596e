// Which frame is shown, and what each key and button does. Every change ends in `render`, which draws from the model.

import { ask, holdTo, Outage } from "./api.js";
import { Canvas } from "./canvas.js";
import { byId, element } from "./dom.js";
import { Frames } from "./frames.js";
import { listenToKeys } from "./keys.js";
import { showBanner, showClasses, showFrame, showProgress, showReading, showTools } from "./panels.js";
import { Strip } from "./strip.js";

const POLL_MS = 700;
const SEARCHED_AT_ONCE = 25;
// A frame that turns up by itself cannot be accepted for this long: a key pressed sooner was meant for the one before.
const GLANCE_MS = 400;
const NO_BOXES = [];
const EMPTY = "This dataset has no frames yet. Add some by `timbertap label add`, and they will appear here.";
const UNSEEN = "Nothing was accepted, since the frame has only just changed. Look, then press Space again.";
const NEW_PROBLEM = "Not accepted yet, since your last edit left a problem. Look, then press Space again.";

const frames = new Frames(render, tell);
const canvas = new Canvas((boxes, continuing) => edit({ boxes }, continuing), render);
const strip = new Strip((id) => act("open", id), render);
let overview = { edition: "none" };
let shown = null;
// The move to another frame or the search that is under way. A later one replaces it, and it then ends unnoticed.
let errand = null;
let [accepting, unaskedAt, notice, outage] = [false, -Infinity, "", ""];

const pictureOf = (frame) => `frames/${frame.id}/picture`;

function render() {
  const { content, stored = {} } = shown ?? {};
  canvas.show({
    id: shown?.id,
    picture: shown && !stored.error && pictureOf(shown),
    size: stored.size,
    boxes: (!stored.error && content?.boxes) || NO_BOXES,
    guessBelow: content?.reviewed ? 0 : overview.guess_below,
    filledIn: stored.filled_in,
    grid: stored.grid,
    problems: stored.problems,
  });
  strip.show(shown);
  const proposing = Number.isInteger(overview.proposed) ? `Proposing boxes: ${overview.proposed} frames` : "";
  showProgress(strip.entries, errand?.words ?? proposing);
  showTools(canvas, frames);
  showFrame(shown, strip.matches);
  showReading(shown, act);
  const unsaved = !frames.isSaved && frames.outage && `${frames.outage} Your edits are not saved until then.`;
  showBanner(unsaved || outage || stored.error || overview.failure, notice || (overview.key && !strip.entries.length ? EMPTY : ""));
}

function tell(text) {
  notice = text;
  render();
}

function edit(change, continuing) {
  [notice, unaskedAt] = ["", -Infinity]; // Whoever edits a frame has seen it.
  if (shown) frames.edit(shown, change, continuing);
}

async function onErrand(mine, work) {
  errand = mine;
  try {
    await work(() => errand === mine);
  } catch (error) {
    if (!(error instanceof Outage)) throw error;
    outage = error.message;
  }
  if (errand === mine) errand = null;
  render();
}

const open = (id, unasked = false) => onErrand({ id }, async (isWanted) => {
  const picture = element("img", { src: pictureOf({ id }) });
  const [frame] = await Promise.all([frames.load(id), picture.decode().catch(() => {})]);
  if (!isWanted()) return;
  shown = frame;
  if (unasked) unaskedAt = performance.now();
  history.replaceState(null, "", `#${id}`);
  const [next] = strip.around(id).after;
  if (next) ask(`frames/${next}`).catch(() => {}); // So that the server reads it ahead.
});

function step(by) {
  const { before, after } = strip.around(errand?.id ?? shown?.id);
  const id = by > 0 ? after[0] : before.at(-1);
  if (id) return open(id);
  if (by > 0 && shown) tell("This is the last frame of the list.");
}

async function accept() {
  if (errand || accepting || !shown) return;
  if (performance.now() - unaskedAt < GLANCE_MS) return tell(UNSEEN);
  const [frame, { content, stored }] = [shown, shown];
  if (stored.error || content.dropped) return step(1);
  accepting = true;
  try {
    if (!(await frames.save()) || JSON.stringify(frame.content) !== JSON.stringify(content)) return;
    if (frame.stored.problems?.some(({ key }) => !stored.problems.some((seen) => seen.key === key))) return tell(NEW_PROBLEM);
    frames.edit(frame, { reviewed: true });
    if ((await frames.save()) && frame.content?.reviewed && shown === frame && !errand) step(1);
  } finally {
    accepting = false;
  }
  sync();
}

function nextProblem() {
  const [{ before, after }, mine] = [strip.around(shown?.id), {}];
  const ids = [...after, ...before];
  return onErrand(mine, async (isWanted) => {
    for (let from = 0; from < ids.length; from += SEARCHED_AT_ONCE) {
      mine.words = `Checking: ${from} of ${ids.length}. Esc stops.`;
      render();
      const { found } = await ask(`problem?ids=${ids.slice(from, from + SEARCHED_AT_ONCE)}`);
      if (!isWanted()) return;
      if (found) return open(found, true);
    }
    notice = "No other frame has a problem.";
  });
}

function drop() {
  if (errand || !shown?.content) return;
  const dropped = !shown.content.dropped;
  edit({ dropped });
  if (dropped) step(1);
}

const follow = (frame) => frame && frame !== shown && open(frame.id);

const ACTIONS = {
  accept,
  drop,
  open,
  previous: () => step(-1),
  next: () => step(1),
  problem: nextProblem,
  firstMatch: () => strip.matches[0] && open(strip.matches[0].id),
  search: () => byId("search").select(),
  unaccept: () => edit({ reviewed: false }),
  dismiss: (key) => edit({ dismissed: [...shown.content.dismissed, key] }),
  propose: () => ask("proposals", "POST").then(sync, sync),
  undo: () => follow(frames.undo()),
  redo: () => follow(frames.redo()),
  draw: () => canvas.startDrawing(),
  cancel: () => ((errand = null), canvas.cancel()),
  selectNext: () => canvas.selectNext(),
  addBox: (box) => canvas.add(box),
  addInTheMiddle: () => canvas.drawing && canvas.addInTheMiddle(),
  remove: () => canvas.remove(),
  nudge: (...how) => canvas.nudge(...how),
  chooseClass: (place) => (canvas.kind = overview.classes[place] ?? canvas.kind),
  rename: (place) => overview.classes[place] && canvas.rename(overview.classes[place]),
  zoomIn: () => canvas.zoom(1.4),
  zoomOut: () => canvas.zoom(1 / 1.4),
  fit: () => canvas.fit(),
};

function act(name, ...values) {
  if (!overview.key || (canvas.isDragging && name !== "cancel")) return;
  notice = "";
  ACTIONS[name](...values);
  render();
}

// Saves what is waiting, and takes in what other tabs and programs have done.
let syncing = Promise.resolve();
const sync = () => (syncing = syncing.then(async () => {
  try {
    if (!frames.isSaved) await frames.save();
    await takeIn(await ask(`frames?edition=${overview.edition}`));
    outage = "";
  } catch (error) {
    if (!(error instanceof Outage)) reportError(error);
    outage = error.message;
  }
  render();
}));

async function takeIn(news) {
  if (!overview.key) {
    holdTo(news.key);
    showClasses(news.classes, act);
    byId("dataset").textContent = news.name;
  }
  const isReordered = news.proposals_done > overview.proposals_done;
  overview = { ...overview, ...news };
  if (news.frames || isReordered) strip.update(overview.frames, isReordered);
  if (!shown && !errand && strip.entries.length) {
    const [addressed, { matches }] = [strip.entries.find(({ id }) => `#${id}` === location.hash), strip];
    await open((addressed ?? matches.find((entry) => !entry.reviewed) ?? matches[0] ?? strip.entries[0]).id);
  } else if (shown && news.frames) {
    await reload(shown);
  }
}

async function reload(frame) {
  const before = frame.content;
  // A drag would be lost to newly proposed boxes. It ends in a save, which brings the frame up to date.
  if (canvas.isDragging || canvas.drawing) overview.edition = "none";
  else await frames.load(frame.id);
  if (frame === shown && frame.isSaved && frame.content !== before) unaskedAt = performance.now();
}

for (const button of document.querySelectorAll("button[id]")) button.onclick = () => act(button.id);
listenToKeys(act);
window.onhashchange = () => strip.entries.some(({ id }) => `#${id}` === location.hash) && act("open", location.hash.slice(1));
window.onbeforeunload = (event) => { if (!frames.isSaved) event.preventDefault(); };
window.onfocus = sync;
(async function poll() {
  await sync();
  setTimeout(poll, POLL_MS);
})();
