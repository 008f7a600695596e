// The run over time: plots with their scales, a legend with each value at the cursor, and the marks.
const { stepS, steps } = run.series;
const duration = Math.max(run.duration, stepS);
const share = (time) => `${(100 * time) / duration}%`;
const column = (name) => steps.map((step) => step[name] ?? null);
const legendValues = [];

// Over the last second, or over one step where that is longer.
function chopRates() {
  const span = Math.max(1, Math.round(1 / stepS));
  const sum = (last) => steps.slice(Math.max(0, last + 1 - span), last + 1).reduce((all, step) => all + (step.chops ?? 0), 0);
  return steps.map((_, last) => Math.round(sum(last) / (span * stepS)));
}

function roundedUp(value, leads = [1, 1.5, 2, 3, 4, 5, 6, 8, 10]) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return Number((unit * leads.find((lead) => lead * unit >= value)).toPrecision(2));
}

// Each line has its own scale: the first on the left, the second on the right.
function plotOf(...lines) {
  lines = lines.filter(({ values }) => values.some(Boolean));
  if (!lines.length) return [];
  const legend = html("div", { class: "legend" });
  const plot = html("div", { class: "plot" });
  for (const [place, { title, unit = "", values, colour, top = roundedUp(Math.max(...values)) }] of lines.entries()) {
    const style = `color: var(--${colour})`;
    const reach = Math.ceil(0.3 / stepS); // A longer gap breaks the line.
    const recent = (step) => values.slice(Math.max(0, step - reach), step).findLast((value) => value !== null);
    const point = (value, step) => `${recent(step) === undefined ? "M" : "L"}${step + 0.5} ${top - value}h0`;
    const path = svg("path", { d: values.map((value, step) => (value === null ? "" : point(value, step))).join("") });
    plot.append(
      svg("svg", { viewBox: `0 0 ${duration / stepS} ${top}`, preserveAspectRatio: "none", style }, path),
      html("div", { class: place ? "scale second" : "scale", style }, html("span", {}, `${top}`), html("span", {}, "0")),
    );
    const value = html("b", {});
    legend.append(html("span", { style }, `${title} `, value));
    legendValues.push((step) => (value.textContent = recent(step + 1) === undefined ? "–" : `${recent(step + 1)}${unit}`));
  }
  return [legend, plot];
}

function marksOf(endTime) {
  const legend = html("div", { class: "legend" });
  const marks = html("div", { id: "marks" });
  const timesOf = (name) => steps.flatMap((step, place) => (step[name] ? [place * stepS] : []));
  const endsBy = (isBranch) => rounds.filter((round) => (round.end === "branch") === isBranch).map(endTime);
  for (const [title, kind, colour, times] of [
    ["doubt", "doubt", "gold", timesOf("doubts")],
    ["difference", "difference", "orange", timesOf("differences")],
    ["death by branch", "end", "red", endsBy(true)],
    ["other end", "end", "player", endsBy(false)],
  ]) {
    const style = `color: var(--${colour})`;
    if (times.length) legend.append(html("span", { style }, `▮ ${title}`));
    marks.append(...times.map((time) => html("i", { class: kind, style: `${style}; left: ${share(time)}` })));
  }
  if (stepS > 0.2) legend.append(html("span", {}, `Each point is ${stepS} s: its top score, lowest timer and longest delays`));
  return [legend, marks];
}

function timeAxis() {
  const period = [1, 2, 5, 10, 20, 30, 60, 120, 300, 600].find((each) => each * 6 > duration) ?? 600 * Math.ceil(duration / 3600);
  const times = Array.from({ length: Math.floor(duration / period) + 1 }, (_, place) => place * period);
  return html("div", { class: "times" }, ...times.map((time) => html("span", { style: `left: ${share(time)}` }, clock(time, 0))));
}

function drawPlots(endTime) {
  byId("plots").append(
    ...plotOf(
      { title: "Score", values: column("score"), colour: "branch" },
      { title: "Timer", unit: "%", values: column("timer"), colour: "red", top: 100 },
    ),
    ...plotOf({ title: "Chops a second", values: chopRates(), colour: "gold" }),
    ...plotOf(
      { title: "From a tap until its chop shows", unit: " ms", values: column("delayMs"), colour: "player" },
      { title: "Frame to action", unit: " ms", values: column("workMs"), colour: "violet" },
    ),
    ...marksOf(endTime),
    timeAxis(),
  );
}

function pointPlotsAt(time) {
  byId("plots").style.setProperty("--at", share(time));
  for (const update of legendValues) update(Math.floor(time / stepS + 1e-6));
}
