// Moves between frames, and saves every edit at once.

import { Canvas } from "./canvas.js";

const STOPPED = "The server has stopped, so nothing is saved: start `timbertap label serve` again, and reload.";
const CLASHED = "This frame was changed in another tab, so your last edit was not saved. This is the newer version.";

const byId = (id) => document.getElementById(id);
const overview = await (await fetch("frames")).json();
const count = overview.reviewed.length;
const canvas = new Canvas(edited, showClass);
const past = [];
let frame = null;

// One request at a time, so that each save carries the revision that the last one gave.
const waiting = [];
async function inTurn(work) {
  if (waiting.push(work) > 1) return;
  byId("saved").textContent = "working";
  try {
    for (; waiting.length; waiting.shift()) await waiting[0]();
    byId("saved").textContent = "saved";
  } catch (error) {
    waiting.length = 0; // Moving on would hide the failure.
    byId("saved").textContent = "not saved";
    tell(error instanceof TypeError ? STOPPED : error.message);
  }
}

function tell(text) {
  byId("alert").hidden = !text;
  byId("alert").textContent = text;
}

async function ask(path, options) {
  const response = await fetch(`frames/${path}`, options);
  if (response.ok) return response.json();
  if (response.status !== 409) throw new Error(await response.text());
  past.length = 0;
  await open(path);
  throw new Error(CLASHED);
}

async function open(wanted) {
  const index = Math.min(count - 1, Math.max(0, wanted));
  frame = { index, ...(await ask(index)) };
  history.replaceState(null, "", `#${index + 1}`);
  canvas.show(`frames/${index}/picture?${frame.id}`, frame.size, frame.boxes);
  tell("");
  showFrame();
  if (index + 1 < count) fetch(`frames/${index + 1}`).catch(() => {}); // So that the server reads it ahead.
}

async function save(target, boxes, reviewed) {
  const before = { index: target.index, boxes: target.boxes, reviewed: target.reviewed };
  const body = JSON.stringify({ id: target.id, revision: target.revision, boxes, reviewed });
  Object.assign(target, await ask(target.index, { method: "PUT", headers: { "Content-Type": "application/json" }, body }));
  past.push({ ...before, revision: target.revision });
  overview.reviewed[target.index] = reviewed;
  showFrame();
}

function edited() {
  const [target, boxes] = [frame, structuredClone(canvas.boxes)];
  inTurn(() => save(target, boxes, target.reviewed));
}

const step = (by) => inTurn(() => open(frame.index + by));

const accept = () => inTurn(async () => {
  await save(frame, frame.boxes, true);
  await open(frame.index + 1);
});

const undo = () => inTurn(async () => {
  const last = past.pop();
  if (!last) return;
  await open(last.index);
  // With the revision of its own edit, so that it cannot undo another tab's.
  await save(Object.assign(frame, { revision: last.revision }), last.boxes, last.reviewed);
  past.pop();
  const earlier = past.findLast((edit) => edit.index === last.index);
  if (earlier) earlier.revision = frame.revision;
  await open(last.index);
});

const nextProblem = () => inTurn(async () => {
  for (let from = frame.index + 1; from < count; ) {
    byId("saved").textContent = `checking frame ${from + 1}`;
    const answer = await ask(`${from}/problem`);
    if ("found" in answer) return open(answer.found);
    from = answer.next;
  }
  tell("No later frame has a problem.");
});

function chooseClass(kind) {
  if (!kind) return;
  canvas.kind = kind;
  if (canvas.drawing) showClass();
  else canvas.edit((box) => box && (box[0] = kind));
}

function element(name, text, className = "") {
  return Object.assign(document.createElement(name), { textContent: text, className });
}

function showClass() {
  for (const button of byId("classes").children) button.ariaPressed = button.dataset.kind === canvas.kind;
}

function showFrame() {
  const done = overview.reviewed.filter(Boolean).length;
  Object.assign(byId("progress"), { max: count, value: done });
  byId("done").textContent = `${done} of ${count} reviewed`;
  byId("position").textContent = `${frame.index + 1} of ${count}`;
  byId("name").textContent = frame.name;
  Object.assign(byId("status"), frame.reviewed ? { textContent: "Reviewed", className: "reviewed" } : { textContent: "Unreviewed", className: "" });
  byId("screen").textContent = frame.screen;
  byId("problems").replaceChildren(...frame.problems.map((problem) => element("li", problem)));
  byId("rows").replaceChildren(...(frame.state ?? []).map((value, row) => {
    const line = element("li", `Row ${row + 1}`);
    line.append(...[-1, 1].map((side) => element("i", "", value === side ? "on" : "")), element("b", value > 0 ? "+1" : value));
    return line;
  }));
  canvas.showGrid(frame.grid);
}

const remove = () => canvas.edit((box) => box && canvas.boxes.splice(canvas.selected, 1) && (canvas.selected = -1));
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = {
  " ": accept,
  a: () => step(-1),
  d: () => step(1),
  p: nextProblem,
  w: () => { canvas.select(-1); canvas.drawing = true; },
  e: () => canvas.select(canvas.boxes.length ? (canvas.selected + 1) % canvas.boxes.length : -1),
  enter: () => canvas.drawing && canvas.addInTheMiddle(),
  escape: () => { canvas.select(-1); canvas.drawing = false; },
  delete: remove,
  backspace: remove,
  "+": () => canvas.zoom(1.4),
  "=": () => canvas.zoom(1.4),
  "-": () => canvas.zoom(1 / 1.4),
  0: () => canvas.fit(),
  ...Object.fromEntries(overview.classes.map((kind, place) => [place + 1, () => chooseClass(kind)])),
};

function actionOf(event) {
  const key = event.key.toLowerCase();
  if (event.ctrlKey || event.metaKey) return key === "z" && undo;
  if (event.key in ARROWS) return () => canvas.nudge(...ARROWS[event.key].map((by) => by * (event.shiftKey ? 10 : 1)), event.altKey);
  return KEYS[key];
}

byId("dataset").textContent = overview.name;
byId("classes").append(...overview.classes.map((kind, place) => {
  const button = Object.assign(element("button", ""), { onclick: () => chooseClass(kind) });
  button.dataset.kind = kind;
  button.append(element("kbd", place + 1), kind);
  return button;
}));
for (const [id, onclick] of Object.entries({ previous: KEYS.a, next: KEYS.d, accept, problem: nextProblem })) byId(id).onclick = onclick;
document.onclick = () => document.activeElement.blur(); // Or Space would press the button again.
document.onkeydown = (event) => {
  const action = frame && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
};
window.onbeforeunload = (event) => { if (waiting.length) event.preventDefault(); };
inTurn(() => open(Number(location.hash.slice(1)) ? location.hash.slice(1) - 1 : overview.reviewed.indexOf(false)));
