// Which action a key asks for.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PLAIN = {
  " ": "accept", a: "previous", d: "next", p: "problem", w: "draw", e: "selectNext", x: "drop", u: "unaccept", "/": "search",
  enter: "addInTheMiddle", escape: "cancel", delete: "remove", backspace: "remove",
  "+": "zoomIn", "=": "zoomIn", "-": "zoomOut",
};
// A key that is held repeats only these. The others would act on frames that nobody has seen.
const REPEATING = new Set(["previous", "next", "nudge", "zoomIn", "zoomOut", "selectNext", "undo", "redo"]);

// A letter counts as printed where it is Latin, as on AZERTY, and by its place on other layouts, such as Cyrillic.
const keyOf = ({ key, code }) => (/^[\x20-\x7e]+$/.test(key) || !code.startsWith("Key") ? key : code.at(-1)).toLowerCase();

function requestOf(event) {
  const [key, digit] = [keyOf(event), /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1]];
  if (event.ctrlKey || event.metaKey) return [{ z: event.shiftKey ? "redo" : "undo", y: "redo" }[key]];
  if (event.key in ARROWS) return ["nudge", ...ARROWS[event.key].map((by) => by * (event.shiftKey ? 10 : 1)), event.altKey, event.repeat];
  if (event.altKey) return [];
  if (key in PLAIN || !digit) return [PLAIN[key]];
  return digit === "0" ? ["fit"] : [event.shiftKey ? "rename" : "chooseClass", digit - 1];
}

export function listenToKeys(act) {
  document.onkeydown = (event) => {
    const { target } = event;
    if (target.matches("input, select")) {
      if (event.key === "Escape" || event.key === "Enter") target.blur();
      if (event.key === "Enter" && target.id === "search") act("firstMatch");
      return;
    }
    if (target.matches("button, summary") && [" ", "Enter"].includes(event.key)) {
      if (event.repeat) event.preventDefault();
      return; // The key presses that button.
    }
    const [name, ...values] = requestOf(event);
    if (!name) return;
    event.preventDefault();
    if (!event.repeat || REPEATING.has(name)) act(name, ...values);
  };
  // After the mouse has been used, Space is to accept, and not to press the last button again.
  document.addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());
  document.addEventListener("change", (event) => event.target.matches("select") && event.target.blur());
}
