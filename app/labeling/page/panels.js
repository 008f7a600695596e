// Writes what is known into the two side panels and the banner.

import { byId, element } from "./dom.js";

const say = (id, text) => (byId(id).textContent = text);

export function showClasses(classes, act) {
  byId("classes").append(...classes.map((kind, place) => {
    const button = element("button", { onclick: () => act("chooseClass", place) });
    button.dataset.kind = kind;
    button.append(element("kbd", { textContent: place < 9 ? place + 1 : "" }), kind);
    return button;
  }));
  byId("kind").append(...classes.map((kind) => element("option", { textContent: kind })));
  byId("kind").onchange = () => act("rename", byId("kind").selectedIndex);
}

export function showBanner(trouble, notice) {
  say("alert", trouble || notice);
  Object.assign(byId("alert"), { hidden: !trouble && !notice, className: trouble ? "trouble" : "" });
}

export function showProgress(entries, work) {
  const kept = entries.filter((entry) => !entry.dropped);
  const done = kept.filter((entry) => entry.reviewed).length;
  Object.assign(byId("progress"), { max: kept.length || 1, value: done });
  say("done", `${done} of ${kept.length} reviewed`);
  say("work", work);
}

export function showTools(canvas, frames) {
  for (const button of byId("classes").children) button.setAttribute("aria-pressed", button.dataset.kind === canvas.kind);
  byId("draw").setAttribute("aria-pressed", canvas.drawing);
  byId("kind").value = canvas.box?.[0] ?? "";
  byId("kind").disabled = byId("remove").disabled = !canvas.box;
  byId("undo").disabled = !frames.canUndo;
  byId("redo").disabled = !frames.canRedo;
  say("saved", frames.isSaved ? "saved" : frames.outage ? "not saved" : "saving");
  byId("saved").className = frames.isSaved ? "dim" : "unsaved";
}

export function showFrame(frame, matches) {
  const { content, stored = {} } = frame ?? {};
  const place = matches.findIndex((entry) => entry.id === frame?.id);
  say("position", place < 0 ? "" : `${place + 1} of ${matches.length}`);
  say("name", stored.name ?? "");
  const status = !content ? "" : content.dropped ? "Dropped" : content.reviewed ? "Reviewed" : "Unreviewed";
  Object.assign(byId("status"), { textContent: status, className: status.toLowerCase() });
  say("drop", content?.dropped ? "Bring back" : "Drop");
  byId("drop").disabled = !content;
  byId("draw").disabled = !content || Boolean(stored.error);
  byId("unaccept").disabled = !content?.reviewed;
}

// What the server reads in the stored boxes. Drawn again only when it changes, so that a button outlasts its click.
let drawn = null;
export function showReading(frame, act) {
  const { screen = "", state, problems = [] } = frame?.stored ?? {};
  document.body.classList.toggle("stale", frame?.isSaved === false);
  if (drawn === (drawn = JSON.stringify([screen, state, problems]))) return;
  say("screen", screen);
  byId("rows").replaceChildren(...(state ?? []).map((value, row) => {
    const line = element("li", { textContent: `Row ${row + 1}` });
    const sides = [-1, 1].map((side) => element("i", { className: value === side ? "on" : "" }));
    line.append(...sides, element("b", { textContent: value > 0 ? "+1" : value }));
    return line;
  }));
  byId("problems").replaceChildren(...problems.map(({ text, key, box, lacks_box: lacksBox }) => {
    const line = element("li", { textContent: `${text} ` });
    if (lacksBox) line.append(element("button", { textContent: "Add the box", onclick: () => act("addBox", box) }), " ");
    line.append(element("button", { textContent: "Dismiss", onclick: () => act("dismiss", key) }));
    return line;
  }));
}
