// What the page says of one frame: the note, the tree and the last taps.
const ROWS = [0, 1, 2, 3, 4, 5];
const roundOf = (frame) => rounds.findLast((round) => round.first_frame <= frame.number);

function cells(tag, state, row, extra = "") {
  const side = state ? ["left", "none", "right"][state[row] + 1] : "unknown";
  return html(tag, { class: `cells ${side} ${extra}`, "aria-label": side });
}

function drawNote(frame) {
  const round = roundOf(frame);
  const hasEnded = round && (frame.number === round.end_frame || (frame.screen === "over" && frame.number > round.end_frame));
  const notes = [
    ["end", hasEnded && `${round.headline} ${round.why}`],
    ["difference", frame.trial && `With the other weights, ${frame.trial.words}.`],
    ["doubt", frame.doubt],
  ].filter(([, text]) => text);
  const plain = frame.reason ? `No tap: ${frame.reason}.` : "The game is in play.";
  byId("note").className = `card ${notes[0]?.[0] ?? ""}`;
  byId("note").textContent = notes.map(([, text]) => text).join(" ") || plain;
}

function policyChoice({ right }) {
  return right === null ? "" : `${right > 0.5 ? "right" : "left"} ${Math.round(100 * Math.max(right, 1 - right))}%`;
}

// A death shows no tree, so it gets the last one of play.
function drawTree(index) {
  const frame = frames[index];
  const round = roundOf(frame);
  const isLast = (each) => each.state && each.number >= round.first_frame && each.number < round.end_frame;
  const tree = (frame.screen === "over" && round && frame.number >= round.end_frame && frames.findLast(isLast)) || frame;
  const columns = frame.isStill
    ? [{ title: "This picture", state: tree.state, choice: policyChoice(tree) }]
    : [
        { title: tree === frame ? "Seen" : "Last seen", state: tree.raw, choice: "" },
        { title: "Tracked", state: tree.state, choice: policyChoice(tree) },
      ];
  if (run.differences) {
    const trial = frame.trial ?? tree.trial;
    columns.push({ title: "Other", state: trial?.state, choice: trial ? (trial.action ?? "") : "same", extra: "trial" });
  }
  const differs = (row) => !frame.isStill && !tree.falling && tree.raw?.[row] !== tree.state?.[row];
  const line = (row) => [html("td", {}, `${row + 1}`), ...columns.map(({ state, extra }) => cells("td", state, row, extra))];
  byId("rows").replaceChildren(
    html("thead", {}, html("tr", {}, ...["Row", ...columns.map((each) => each.title)].map((title) => html("th", {}, title)))),
    html("tbody", {}, ...ROWS.map((row) => html("tr", { class: differs(row) ? "differs" : "" }, ...line(row)))),
    html("tfoot", {}, html("tr", {}, html("th", {}, "Policy"), ...columns.map((each) => html("td", {}, each.choice)))),
  );
  const timer = tree.timer === null ? "unread" : `${Math.round(100 * tree.timer)}%`;
  const falling = tree.falling && `${tree.raw}` !== `${tree.state}` ? " The tracked tree is the one after the fall." : "";
  byId("facts").textContent = tree.state ? `Counter ${tree.score ?? "unread"}, timer ${timer}.${falling}` : "";
}

function drawTaps(frame) {
  const item = (tap) => {
    const hasShown = tap.delayMs !== null && tap.t + tap.delayMs / 1000 <= frame.t + 0.002;
    const landed = hasShown ? `${tap.delayMs} ms` : "in flight";
    const outcome = tap.isFatal ? "fatal" : tap.isLost ? "lost" : tap.delayMs === null ? "unseen" : landed;
    const tree = html("div", {}, ...ROWS.map((row) => cells("span", tap.state, row)));
    return html("li", { class: outcome }, html("small", {}, clock(tap.t)), tree, html("b", {}, tap.side), html("span", {}, outcome));
  };
  byId("taps").replaceChildren(...frame.taps.map((place) => item(run.taps[place])));
}

function drawCaption(frame) {
  const name = frame.index === null ? frame.name : `${frame.name}, frame ${frame.index}`;
  const chops = !frame.isStill && frame.chops && `${frame.isEstimate ? "about " : ""}${frame.chops} chops`;
  const inFlight = frame.state && frame.inFlight && `${frame.inFlight} in flight`;
  byId("caption").textContent = [name, frame.screen, chops, inFlight].filter(Boolean).join(" · ");
}
