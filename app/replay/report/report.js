// Which frame is shown, and all the ways to move to another.
const MOST_THUMBNAILS = 600;
const SAMPLED_THUMBNAILS = 24;
const LONGEST_PLAYED_GAP_S = 0.25;
const ADDRESS_PERIOD_MS = 120; // Browsers ignore a page that changes its address more often.
const isContactSheet = !rounds.length && !run.taps.length;
let current = 0;
let playback = null;
let isDrawing = false;
let addressTimer = null;

const nearest = (key, value) =>
  frames.reduce((best, frame, index) => (Math.abs(frame[key] - value) < Math.abs(frames[best][key] - value) ? index : best), 0);
const endOf = (round) => nearest("number", round.end_frame);

// A picture takes a moment to seek, so those that are passed meanwhile are never drawn.
async function drawNewestPicture() {
  if (isDrawing) return;
  isDrawing = true;
  for (let drawn; drawn !== current; ) await drawPicture(byId("frame"), frames[(drawn = current)]);
  isDrawing = false;
}

function rememberPlace() {
  const address = `#frame=${frames[current].number}`;
  if (addressTimer || location.hash === address) return;
  history.replaceState(null, "", address);
  addressTimer = setTimeout(() => ((addressTimer = null), rememberPlace()), ADDRESS_PERIOD_MS);
}

function show(index) {
  current = Math.min(frames.length - 1, Math.max(0, index));
  const frame = frames[current];
  drawNewestPicture();
  drawNote(frame);
  drawTree(current);
  drawTaps(frame);
  drawCaption(frame);
  pointPlotsAt(frame.t);
  byId("clock").textContent = `${clock(frame.t)} of ${clock(run.duration)}`;
  byId("scrub").value = frame.t;
  byId("number").value = frame.number;
  document.querySelector("#sheet [aria-current]")?.removeAttribute("aria-current");
  document.querySelector(`#sheet [data-index="${current}"]`)?.setAttribute("aria-current", "true");
  rememberPlace();
}

function pause() {
  cancelAnimationFrame(playback);
  playback = null;
  byId("play").textContent = "Play";
}

function play() {
  if (current === frames.length - 1) show(0);
  byId("play").textContent = "Pause";
  let [lastMs, owedS] = [performance.now(), 0];
  const gapS = (index) => Math.min(LONGEST_PLAYED_GAP_S, frames[index + 1].t - frames[index].t);
  const advance = (nowMs) => {
    [lastMs, owedS] = [nowMs, owedS + Math.min(LONGEST_PLAYED_GAP_S, (nowMs - lastMs) / 1000)];
    let index = current;
    while (index < frames.length - 1 && owedS >= gapS(index)) owedS -= gapS(index++);
    if (index !== current) show(index);
    if (index === frames.length - 1) pause();
    else playback = requestAnimationFrame(advance);
  };
  playback = requestAnimationFrame(advance);
}

const togglePlay = () => (playback ? pause() : play());

function goTo(index) {
  pause();
  show(index);
}

function followAddress() {
  goTo(nearest("number", Number(/frame=(\d+)/.exec(location.hash)?.[1] ?? 0)));
}

const placesOf = (isWanted) => frames.flatMap((frame, index) => (isWanted(frame, frames[index - 1]) ? [index] : []));
const stops = {
  end: rounds.map(endOf),
  doubt: placesOf((frame, before) => frame.doubt && !before?.doubt),
  difference: placesOf((frame) => frame.trial),
};

function jump(kind, backwards) {
  const places = stops[kind];
  const next = backwards ? places.findLast((place) => place < current) : places.find((place) => place > current);
  if (places.length) goTo(next ?? places.at(backwards ? -1 : 0));
}

function drawFigures() {
  const timed = rounds.filter((round) => round.chops_per_s);
  const best = rounds.reduce((most, round) => (round.score > most.score ? round : most), rounds[0]);
  const seconds = timed.reduce((all, round) => all + round.score / round.chops_per_s, 0);
  const figures = {
    Frames: run.frameCount,
    Rounds: rounds.length,
    "Best score": best && `${best.is_estimate ? "about " : ""}${best.score}`,
    "Mean chops/s": seconds && (timed.reduce((all, round) => all + round.score, 0) / seconds).toFixed(1),
    Doubts: run.doubts,
    Differences: run.differences,
  };
  for (const [name, value] of Object.entries(figures)) {
    if (value) byId("figures").append(html("div", {}, html("dt", {}, name), html("dd", {}, value.toLocaleString("en"))));
  }
}

function drawRounds() {
  const hasSeveralInputs = rounds.some((round) => round.input_name !== rounds[0].input_name);
  for (const [place, round] of rounds.entries()) {
    const why = hasSeveralInputs ? `${round.input_name}: ${round.why}` : round.why;
    const button = html("button", { class: round.end }, round.headline, html("span", {}, why));
    button.onclick = () => {
      goTo(stops.end[place]);
      byId("frame").scrollIntoView({ block: "nearest" });
    };
    byId("rounds").append(html("li", {}, button));
  }
}

// Screenshots each get a place, the unrecognised ones first if there are too many. A video is sampled.
function drawSheet() {
  const stride = Math.ceil(frames.length / SAMPLED_THUMBNAILS);
  const places = placesOf((frame) => frame.index === null || frame.number % stride === 0);
  const isRead = (index) => frames[index].screen !== "other";
  const chosen = places.toSorted((a, b) => isRead(a) - isRead(b)).slice(0, MOST_THUMBNAILS).sort((a, b) => a - b);
  const drawWhenSeen = new IntersectionObserver((sightings) => {
    for (const { target } of sightings.filter((each) => each.isIntersecting)) {
      drawWhenSeen.unobserve(target);
      drawPicture(target, frames[target.parentNode.dataset.index]);
    }
  });
  for (const index of chosen) {
    const frame = frames[index];
    const picture = html("div", { class: "picture" });
    const words = [frame.index === null ? frame.name : `frame ${frame.index}`, frame.reason || `tap ${policyChoice(frame)}`];
    const attributes = { class: frame.screen, title: words.join(": "), "data-index": index };
    const button = html("button", attributes, picture, ...words.map((text) => html("span", {}, text)));
    button.onclick = () => goTo(index);
    byId("sheet").append(html("li", {}, button));
    drawWhenSeen.observe(picture);
  }
}

function drawPage() {
  const main = document.querySelector("main");
  main.hidden = false;
  main.classList.toggle("contact", isContactSheet);
  main.classList.toggle("untapped", !run.taps.length);
  const unused = isContactSheet ? ".rounds, .timeline, .taps, #play, #clock" : run.taps.length ? ".sheet" : ".sheet, .taps";
  for (const part of main.querySelectorAll(unused)) part.hidden = true;
  for (const [kind, places] of Object.entries(stops)) {
    byId(`next-${kind}`).hidden = !places.length;
    byId(`next-${kind}`).onclick = () => jump(kind);
  }
  drawRounds();
  if (isContactSheet) drawSheet();
  else drawPlots((round) => frames[stops.end[round.number - 1]].t);
  byId("scrub").max = duration;
  byId("number").max = run.frameCount - 1;
}

function listen() {
  const timeAt = (event) => {
    const { left, width } = byId("plots").getBoundingClientRect();
    return Math.min(1, Math.max(0, (event.clientX - left) / width)) * duration;
  };
  byId("plots").onclick = (event) => goTo(nearest("t", timeAt(event)));
  byId("plots").onmousemove = (event) => pointPlotsAt(timeAt(event));
  byId("plots").onmouseleave = () => pointPlotsAt(frames[current].t);
  byId("scrub").oninput = (event) => goTo(nearest("t", event.target.valueAsNumber));
  byId("number").onfocus = pause;
  byId("number").onchange = (event) => goTo(nearest("number", event.target.valueAsNumber || 0));
  byId("play").onclick = togglePlay;
  byId("back").onclick = () => goTo(current - 1);
  byId("forward").onclick = () => goTo(current + 1);
  window.onhashchange = followAddress;
  document.onkeydown = (event) => {
    const stride = event.shiftKey ? 10 : 1;
    const action = {
      arrowleft: () => goTo(current - stride),
      arrowright: () => goTo(current + stride),
      home: () => goTo(0),
      end: () => goTo(frames.length),
      " ": togglePlay,
      e: () => jump("end", event.shiftKey),
      d: () => jump("doubt", event.shiftKey),
      x: () => jump("difference", event.shiftKey),
    }[event.key.toLowerCase()];
    if (!action || event.target === byId("number") || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
}

document.title = `${run.title} · timbertap`;
byId("title").textContent = run.title;
byId("verdict").textContent = run.verdict;
byId("keys").hidden = !frames.length;
const thinned = `To stay small, this page holds ${frames.length} of ${run.frameCount} frames, and goes to the nearest.`;
byId("notes").append(...[...run.notes, ...(frames.length < run.frameCount ? [thinned] : [])].map((note) => html("li", {}, note)));
drawFigures();
if (frames.length) {
  drawPage();
  listen();
  followAddress();
}
