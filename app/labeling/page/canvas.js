// The picture with its boxes: drawing them, the mouse, and the zoom. It keeps no boxes but those of a drag under way.
// A box is [class, left, top, right, bottom, confidence].

const svg = document.getElementById("canvas");
const SMALLEST = 2; // Pixels of the picture.
const JITTER = 4; // Pixels of the screen that a click may slip before it is a drag.
const ZOOM_PER_PIXEL = 0.0015; // Of the wheel's travel. A notch is about 100, and a trackpad sends a few at a time.
const MOST_WHEEL = 150;
const CORNERS = [[1, 2], [3, 2], [1, 4], [3, 4]];

function shape(name, attributes, parent) {
  const element = document.createElementNS(svg.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}

function emptied(id) {
  const layer = document.getElementById(id);
  layer.replaceChildren();
  return layer;
}

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const area = (box) => (box[3] - box[1]) * (box[4] - box[2]);
const extent = ([, x, y, right, bottom], margin = 0) => ({ x: x - margin, y: y - margin, width: right - x + 2 * margin, height: bottom - y + 2 * margin });
const placed = (kind, ...edges) => [kind, ...edges.map((edge) => Math.round(edge * 100) / 100), 1];

export class Canvas {
  selected = -1;
  // The class of the next box, and whether the next drag draws it.
  kind = "branch";
  drawing = false;
  #scene = { boxes: [] };
  #size = [1, 1];
  #view = [0, 0, 1, 1];
  #drag = null;

  // `edited` is given the new boxes. `changed` is told of a new selection or mode.
  constructor(edited, changed) {
    this.edited = edited;
    this.changed = changed;
    svg.onpointerdown = (event) => this.#press(event);
    svg.onpointermove = (event) => this.#move(event);
    svg.onpointerup = () => this.#release();
    svg.onpointercancel = () => this.cancel();
    svg.onwheel = (event) => {
      event.preventDefault();
      const travel = clamp(event.deltaY * (event.deltaMode ? 33 : 1), -MOST_WHEEL, MOST_WHEEL);
      this.zoom(Math.exp(-travel * ZOOM_PER_PIXEL), this.#at(event));
    };
    new ResizeObserver(() => this.#draw()).observe(svg);
  }

  get isDragging() { return this.#drag !== null; }
  get box() { return this.#scene.boxes[this.selected]; }

  // A scene has the frame's id, picture, size and boxes, and what is drawn over them: filledIn, grid and problems.
  show(scene) {
    if (scene.id !== this.#scene.id || scene.boxes.length !== this.#scene.boxes.length) this.selected = -1;
    if (scene.id !== this.#scene.id || scene.boxes !== this.#scene.boxes) this.#drag = null;
    const picture = document.getElementById("picture");
    picture.style.display = scene.picture ? "" : "none";
    if (scene.picture && scene.picture !== picture.getAttribute("href")) {
      for (const [key, value] of Object.entries({ href: scene.picture, width: scene.size[0], height: scene.size[1] })) {
        picture.setAttribute(key, value);
      }
    }
    this.#scene = scene;
    if (scene.size && String(scene.size) !== String(this.#size)) {
      this.#size = scene.size;
      this.fit();
    }
    this.#draw();
  }

  select(index) {
    this.selected = index;
    this.changed();
  }

  selectNext() { this.select(this.#scene.boxes.length ? (this.selected + 1) % this.#scene.boxes.length : -1); }

  startDrawing() {
    this.drawing = true;
    this.select(-1);
  }

  cancel() {
    [this.#drag, this.drawing] = [null, false];
    this.select(-1);
  }

  fit() {
    const margin = this.#size[1] / 50;
    this.#view = [-margin, -margin, this.#size[0] + 2 * margin, this.#size[1] + 2 * margin];
    this.#draw();
  }

  zoom(factor, [x, y] = this.#focus()) {
    const [left, top, width, height] = this.#view;
    if (height / factor > 2 * this.#size[1] || height / factor < 20) return;
    this.#view = [x - (x - left) / factor, y - (y - top) / factor, width / factor, height / factor];
    this.#draw();
  }

  add([kind, ...edges]) {
    this.#commit([...this.#scene.boxes, this.#stretched(kind, edges.slice(0, 2), edges.slice(2, 4))], this.#scene.boxes.length);
  }

  addInTheMiddle() {
    const [x, y] = this.#focus().map((value, axis) => clamp(value, 0, this.#size[axis]));
    const half = this.#view[3] / 20;
    this.add([this.kind, x - half, y - half, x + half, y + half]);
  }

  remove() { if (this.box) this.#commit(this.#scene.boxes.toSpliced(this.selected, 1), -1); }
  rename(kind) { if (this.box) this.#replace(placed(kind, ...this.box.slice(1, 5))); }

  nudge(across, down, resizing, continuing) {
    if (!this.box) return;
    const [kind, left, top, right, bottom] = this.box;
    const far = [Math.max(left + SMALLEST, right + across), Math.max(top + SMALLEST, bottom + down)];
    this.#replace(resizing ? this.#stretched(kind, [left, top], far) : this.#shifted(this.box, across, down), continuing);
  }

  #replace(box, continuing) { this.#commit(this.#scene.boxes.with(this.selected, box), this.selected, continuing); }

  #commit(boxes, selected, continuing = false) {
    this.drawing = false;
    this.edited(boxes, continuing);
    this.select(selected);
  }

  #draw() {
    svg.setAttribute("viewBox", this.#view.join(" "));
    svg.classList.toggle("drawing", this.drawing);
    const pixel = 1 / (svg.getScreenCTM().a || 1);
    const { filledIn = [], problems = [], grid, guessBelow } = this.#scene;
    const outline = (box, words, attributes, layer) => {
      const group = shape("g", { "data-kind": box[0], ...attributes }, layer);
      shape("rect", extent(box), group);
      shape("text", { x: box[1] + 4 * pixel, y: box[2] + 14 * pixel, "font-size": 12 * pixel }, group).textContent = words;
      return group;
    };
    const lines = emptied("grid");
    for (const y of grid?.edges ?? []) shape("line", { x1: grid.x - grid.half, x2: grid.x + grid.half, y1: y, y2: y }, lines);
    const extras = emptied("filled-in");
    for (const box of filledIn) outline(box, `${box[0]} (detector)`, {}, extras);
    const marks = emptied("marks");
    problems.forEach(({ box }, place) => {
      if (!box) return;
      shape("rect", extent(box, 5 * pixel), marks);
      shape("text", { x: box[3] - 14 * pixel, y: box[4] - 4 * pixel, "font-size": 16 * pixel }, marks).textContent = place + 1;
    });
    const [layer, boxes] = [emptied("boxes"), this.#drag?.boxes ?? this.#scene.boxes];
    // Small boxes and the selected one lie on top, so that each can be reached.
    const depth = (index) => (index === this.selected ? 0 : area(boxes[index]));
    for (const index of [...boxes.keys()].sort((one, other) => depth(other) - depth(one))) {
      const [box, isGuess] = [boxes[index], boxes[index][5] < guessBelow];
      const looks = `${index === this.selected ? "selected" : ""} ${isGuess ? "guess" : ""}`;
      const group = outline(box, isGuess ? `${box[0]}? (guess)` : box[0], { "data-index": index, class: looks }, layer);
      if (index !== this.selected) continue;
      CORNERS.forEach(([across, down], corner) => {
        shape("circle", { cx: box[across], cy: box[down], r: 6 * pixel, "data-corner": corner }, group);
      });
    }
  }

  #focus() {
    const [[left, top, width, height], box] = [this.#view, this.box];
    return box ? [(box[1] + box[3]) / 2, (box[2] + box[4]) / 2] : [left + width / 2, top + height / 2];
  }

  #at(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [point.x, point.y];
  }

  #shifted([kind, left, top, right, bottom], across, down) {
    across = clamp(across, -left, this.#size[0] - right);
    down = clamp(down, -top, this.#size[1] - bottom);
    return placed(kind, left + across, top + down, right + across, bottom + down);
  }

  #stretched(kind, ...corners) {
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => clamp(corner[axis], 0, this.#size[axis])));
    return placed(kind, Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
  }

  #press(event) {
    if (event.button !== 0 || !this.#scene.picture) return;
    const [start, { corner }] = [this.#at(event), event.target.dataset];
    svg.setPointerCapture(event.pointerId);
    this.select(this.drawing ? -1 : Number(event.target.closest("[data-index]")?.dataset.index ?? -1));
    const box = this.box;
    let boxAt = null; // Without one, the drag pans.
    if (this.drawing) boxAt = (point) => this.#stretched(this.kind, start, point);
    else if (corner) boxAt = (point) => this.#stretched(box[0], CORNERS[3 - corner].map((side) => box[side]), point);
    else if (box) boxAt = ([x, y]) => this.#shifted(box, x - start[0], y - start[1]);
    this.#drag = { start, boxAt, index: box ? this.selected : this.#scene.boxes.length, pressed: [event.clientX, event.clientY] };
  }

  #move(event) {
    const drag = this.#drag;
    if (!drag) return;
    drag.moved ||= Math.hypot(event.clientX - drag.pressed[0], event.clientY - drag.pressed[1]) > JITTER;
    if (!drag.moved) return;
    const point = this.#at(event);
    if (drag.boxAt) drag.boxes = this.#scene.boxes.toSpliced(drag.index, 1, drag.boxAt(point));
    else for (const axis of [0, 1]) this.#view[axis] += drag.start[axis] - point[axis];
    this.#draw();
  }

  #release() {
    const { boxes, index } = this.#drag ?? {};
    const box = boxes?.[index];
    this.#drag = null;
    if (box && Math.min(box[3] - box[1], box[4] - box[2]) >= SMALLEST) this.#commit(boxes, index);
    else this.#draw();
  }
}
