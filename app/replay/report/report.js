"use strict";
const run = JSON.parse(document.getElementById("data").textContent);
const { frames } = run;
const byId = (id) => document.getElementById(id);
const duration = Math.max(run.duration, 0.001);
const share = (time) => `${(100 * time) / duration}%`;
const clock = (time) => `${Math.floor(time / 60)}:${(time % 60).toFixed(2).padStart(5, "0")}`;
let current = 0;
let timer = null;

// Strings among the children become text nodes, so a file's name is never read as markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("frame").namespaceURI, tag), attributes, children);

function drawPicture(frame) {
  const [width, height] = frame.size ?? [272, 480];
  byId("frame").setAttribute("viewBox", `0 0 ${width} ${height}`);
  if (!frame.picture) {
    const words = { x: width / 2, y: height / 2, "text-anchor": "middle" };
    return byId("frame").replaceChildren(svg("text", words, "No picture is kept away from the game."));
  }
  const [x, row6, rowHeight] = frame.grid;
  const edges = Array.from({ length: 8 }, (_, row) => row6 + (1.5 - row) * rowHeight);
  byId("frame").replaceChildren(
    svg("image", { href: `data:image/jpeg;base64,${frame.picture}`, width, height }),
    ...edges.map((y) => svg("line", { x1: 0, x2: width, y1: y, y2: y })),
    svg("line", { x1: x, x2: x, y1: edges[0], y2: edges[7] }),
    ...frame.boxes.flatMap(([kind, left, top, right, bottom, confidence]) => [
      svg("rect", { class: kind, x: left, y: top, width: right - left, height: bottom - top }),
      svg("text", { x: Math.max(2, left + 2), y: Math.max(9, top + 10) }, `${kind} ${Math.round(confidence * 100)}%`),
    ]),
  );
}

function drawRows(frame) {
  const cells = (value) => {
    const side = ["left", "none", "right"][value + 1] ?? "none";
    return html("td", { class: `cells ${side}`, "aria-label": side });
  };
  const rows = [0, 1, 2, 3, 4, 5].map((row) => {
    const [raw, tracked] = [frame.raw?.[row], frame.state?.[row]];
    const mood = raw !== tracked && !frame.falling ? "differs" : "";
    return html("tr", { class: mood }, html("td", {}, `${row + 1}`), cells(raw), cells(tracked));
  });
  byId("rows").tBodies[0].replaceChildren(...rows);
  const mark = [...run.rounds, ...run.marks].find((each) => each.frame === frame.number);
  byId("note").textContent = mark?.text || frame.doubt || (frame.falling ? "The tree is between two rows." : "");
}

function drawDecision(frame) {
  const percent = (chance) => (frame.right === null ? "" : ` ${(100 * chance).toFixed(1)}%`);
  byId("left-odds").textContent = `Left${percent(1 - frame.right)}`;
  byId("right-odds").textContent = `Right${percent(frame.right)}`;
  byId("left-bar").style.width = percent(1 - frame.right) || "0";
  byId("left-bar").parentNode.classList.toggle("idle", frame.right === null);
  const outcome = (delay) => (typeof delay === "number" ? `${delay} ms` : (delay ?? "unseen"));
  const item = (tap) => html("li", {}, ...[clock(tap.t), tap.side, outcome(tap.delayMs)].map((text) => html("span", {}, text)));
  byId("taps").replaceChildren(...frame.taps.map(item).reverse());
}

function show(index) {
  current = Math.min(frames.length - 1, Math.max(0, index));
  const frame = frames[current];
  drawPicture(frame);
  drawRows(frame);
  drawDecision(frame);
  byId("caption").textContent = `${frame.name} · ${frame.screen} · ${frame.chops} chops · ${frame.inFlight} in flight`;
  byId("clock").textContent = `${clock(frame.t)} of ${clock(run.duration)}`;
  byId("scrub").value = frame.t;
  byId("plots").style.setProperty("--at", share(frame.t));
}

const showTime = (time) =>
  show(frames.reduce((best, frame, index) => (Math.abs(frame.t - time) < Math.abs(frames[best].t - time) ? index : best), 0));
const showMark = (mark) => mark && show(frames.findIndex((frame) => frame.number >= mark.frame));

function jump(marks, backwards) {
  const here = frames[current].number;
  const next = backwards ? marks.findLast((mark) => mark.frame < here) : marks.find((mark) => mark.frame > here);
  showMark(next ?? marks.at(backwards ? -1 : 0));
}

function setPlaying(playing) {
  clearTimeout(timer);
  timer = null;
  byId("play").textContent = playing && current < frames.length - 1 ? "Pause" : "Play";
  if (!playing || current === frames.length - 1) return;
  const wait = Math.min(0.25, frames[current + 1].t - frames[current].t);
  timer = setTimeout(() => (show(current + 1), setPlaying(true)), wait * 1000);
}

function drawPlot(title, column, colour) {
  const values = run.seconds.map((second) => second[column]);
  const top = values.reduce((most, value) => Math.max(most, value), 0);
  if (!top) return [];
  const steps = values.map((value, second) => `V${top - value}H${second + 1}`).join("");
  const frame = { viewBox: `0 ${-top * 0.05} ${duration} ${top * 1.05}`, preserveAspectRatio: "none", style: `color: var(--${colour})` };
  return [html("p", {}, html("span", {}, title), html("span", {}, `up to ${top}`)), svg("svg", frame, svg("path", { d: `M0 ${top}${steps}V${top}` }))];
}

function drawOverview() {
  document.title = `${run.title} · timbertap`;
  byId("title").textContent = run.title;
  const best = (key) => Math.max(0, ...run.rounds.map((round) => round[key]));
  const figures = { Frames: run.frameCount, Rounds: run.rounds.length, "Best score": best("score"), "Chops/s": best("rate"), Doubts: run.doubtCount };
  for (const [name, value] of Object.entries(figures)) {
    byId("figures").append(html("div", {}, html("dt", {}, name), html("dd", {}, value.toLocaleString("en"))));
  }
  byId("plots").append(
    ...drawPlot("Chops a second", 0, "branch"),
    ...drawPlot("Frame to action, the slowest of each second, ms", 1, "violet"),
    ...drawPlot("From a tap until a picture proves it, ms", 2, "player"),
  );
  const tick = (mark, kind) => html("i", { class: kind, style: `left: ${share(mark.t)}`, title: mark.text });
  byId("marks").append(...run.marks.map((mark) => tick(mark, "doubt")), ...run.rounds.map((round) => tick(round, `end ${round.end}`)));
  for (const [index, round] of run.rounds.entries()) {
    const button = html("button", { class: round.end }, `Round ${index + 1}: ${round.score} chops`, html("span", {}, round.text));
    button.onclick = () => showMark(round);
    byId("rounds").append(html("li", {}, button));
  }
  if (frames.length < run.frameCount) {
    byId("thinned").textContent = `To stay small, this page holds ${frames.length} of ${run.frameCount} frames: the start, those around each doubt and each round's end, and a sample of the rest.`;
  }
  byId("scrub").max = duration;
  byId("next-end").disabled = !run.rounds.length;
  byId("next-doubt").disabled = !run.marks.length;
}

byId("scrub").oninput = (event) => showTime(event.target.valueAsNumber);
byId("play").onclick = () => setPlaying(!timer);
byId("next-end").onclick = () => jump(run.rounds);
byId("next-doubt").onclick = () => jump(run.marks);
byId("plots").onclick = byId("marks").onclick = (event) => {
  const { left, width } = event.currentTarget.getBoundingClientRect();
  showTime(((event.clientX - left) / width) * duration);
};
document.onkeydown = (event) => {
  const stride = event.shiftKey ? 10 : 1;
  const action = {
    arrowleft: () => show(current - stride),
    arrowright: () => show(current + stride),
    home: () => show(0),
    end: () => show(frames.length),
    " ": () => setPlaying(!timer),
    e: () => jump(run.rounds, event.shiftKey),
    d: () => jump(run.marks, event.shiftKey),
  }[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
drawOverview();
if (frames.length) show(0);
