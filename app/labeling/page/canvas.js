// The picture with its boxes: drawing them, the mouse, and the zoom. A box is [class, left, top, right, bottom].

const svg = document.getElementById("canvas");
const SMALLEST = 2;
const CORNERS = [[1, 2], [3, 2], [1, 4], [3, 4]];

function shape(name, attributes, parent) {
  const element = document.createElementNS(svg.namespaceURI, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return parent.appendChild(element);
}

const clamp = (value, least, most) => Math.min(most, Math.max(least, value));
const area = (box) => (box[3] - box[1]) * (box[4] - box[2]);

export class Canvas {
  boxes = [];
  selected = -1;
  kind = "branch";
  #size = [1, 1];
  #view = [0, 0, 1, 1];
  #drag = null;

  constructor(changed, selectionChanged) {
    this.changed = changed;
    this.selectionChanged = selectionChanged;
    svg.onpointerdown = (event) => this.#press(event);
    svg.onpointermove = (event) => this.#drag?.move(this.#at(event));
    svg.onpointerup = svg.onpointercancel = () => this.#release();
    svg.onwheel = (event) => {
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.2 : 1 / 1.2, this.#at(event));
    };
    window.onresize = () => this.draw();
  }

  get drawing() { return svg.classList.contains("drawing"); }
  set drawing(on) { svg.classList.toggle("drawing", on); }

  show(address, size, boxes) {
    const picture = document.getElementById("picture");
    for (const [key, value] of Object.entries({ href: address, width: size[0], height: size[1] })) {
      picture.setAttribute(key, value);
    }
    const resized = String(size) !== String(this.#size);
    [this.#size, this.boxes, this.#drag] = [size, boxes.map((box) => box.slice(0, 5)), null];
    if (resized) this.fit();
    this.select(-1);
  }

  showGrid(grid) {
    const group = document.getElementById("grid");
    group.replaceChildren();
    if (!grid) return;
    for (const y of grid.edges) shape("line", { x1: grid.x - grid.half, x2: grid.x + grid.half, y1: y, y2: y }, group);
    shape("line", { x1: grid.x, x2: grid.x, y1: grid.edges[0], y2: grid.edges.at(-1) }, group);
  }

  draw() {
    svg.setAttribute("viewBox", this.#view.join(" "));
    const layer = document.getElementById("boxes");
    const pixel = 1 / svg.getScreenCTM().a;
    layer.replaceChildren();
    // Small boxes and the selected one lie on top, so that each can be reached.
    const depth = (index) => (index === this.selected ? 0 : area(this.boxes[index]));
    for (const index of [...this.boxes.keys()].sort((one, other) => depth(other) - depth(one))) {
      const box = this.boxes[index];
      const [kind, x, y, right, bottom] = box;
      const group = shape("g", { "data-kind": kind, "data-index": index, class: index === this.selected ? "selected" : "" }, layer);
      shape("rect", { x, y, width: right - x, height: bottom - y }, group);
      shape("text", { x: x + 4 * pixel, y: y + 14 * pixel, "font-size": 12 * pixel }, group).textContent = kind;
      if (index !== this.selected) continue;
      CORNERS.forEach(([across, down], corner) => {
        shape("circle", { cx: box[across], cy: box[down], r: 6 * pixel, "data-corner": corner }, group);
      });
    }
  }

  select(index) {
    this.selected = index;
    this.kind = this.boxes[index]?.[0] ?? this.kind;
    this.draw();
    this.selectionChanged();
  }

  fit() {
    const margin = this.#size[1] / 50;
    this.#view = [-margin, -margin, this.#size[0] + 2 * margin, this.#size[1] + 2 * margin];
    this.draw();
  }

  zoom(factor, [x, y] = this.#focus()) {
    const [left, top, width, height] = this.#view;
    if (height / factor > 2 * this.#size[1] || height / factor < 20) return;
    this.#view = [x - (x - left) / factor, y - (y - top) / factor, width / factor, height / factor];
    this.draw();
  }

  edit(change) {
    const before = structuredClone(this.boxes);
    change(this.boxes[this.selected]);
    this.#finish(before);
  }

  addInTheMiddle() {
    const [x, y] = this.#focus().map((value, axis) => clamp(value, 0, this.#size[axis]));
    const half = this.#view[3] / 20;
    this.edit(() => {
      this.selected = this.boxes.push([this.kind, 0, 0, 0, 0]) - 1;
      this.#stretch(this.boxes[this.selected], [x - half, y - half], [x + half, y + half]);
    });
  }

  nudge(across, down, resizing) {
    this.edit((box) => {
      if (!box) return;
      if (!resizing) return this.#shift(box, [...box], across, down);
      this.#stretch(box, [box[1], box[2]], [Math.max(box[1] + SMALLEST, box[3] + across), Math.max(box[2] + SMALLEST, box[4] + down)]);
    });
  }

  #focus() {
    const [left, top, width, height] = this.#view;
    const box = this.boxes[this.selected];
    return box ? [(box[1] + box[3]) / 2, (box[2] + box[4]) / 2] : [left + width / 2, top + height / 2];
  }

  #at(event) {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
    return [point.x, point.y];
  }

  #shift(box, from, across, down) {
    across = clamp(across, -from[1], this.#size[0] - from[3]);
    down = clamp(down, -from[2], this.#size[1] - from[4]);
    box.splice(1, 4, from[1] + across, from[2] + down, from[3] + across, from[4] + down);
  }

  #stretch(box, one, other) {
    for (const axis of [0, 1]) {
      const ends = [one[axis], other[axis]].map((value) => clamp(value, 0, this.#size[axis]));
      [box[1 + axis], box[3 + axis]] = [Math.min(...ends), Math.max(...ends)];
    }
  }

  #press(event) {
    if (event.button !== 0) return;
    const start = this.#at(event);
    const before = structuredClone(this.boxes);
    const { corner } = event.target.dataset;
    const touched = Number(event.target.closest("[data-index]")?.dataset.index ?? -1);
    svg.setPointerCapture(event.pointerId);
    this.select(this.drawing ? this.boxes.push([this.kind, ...start, ...start]) - 1 : touched);
    const box = this.boxes[this.selected];
    const from = box && [...box];
    let move;
    if (this.drawing) {
      move = (point) => this.#stretch(box, start, point);
    } else if (corner) {
      move = (point) => this.#stretch(box, CORNERS[3 - corner].map((side) => from[side]), point);
    } else if (box) {
      move = ([x, y]) => this.#shift(box, from, x - start[0], y - start[1]);
    } else {
      move = (point) => [0, 1].forEach((axis) => (this.#view[axis] += start[axis] - point[axis]));
    }
    this.#drag = { before, move: (point) => (move(point), this.draw()) };
  }

  #release() {
    if (!this.#drag) return;
    const { before } = this.#drag;
    const box = this.boxes[this.selected];
    if (box && Math.min(box[3] - box[1], box[4] - box[2]) < SMALLEST) this.boxes = structuredClone(before);
    this.#drag = null;
    this.#finish(before);
  }

  #finish(before) {
    this.drawing = false;
    this.select(this.selected < this.boxes.length ? this.selected : -1);
    if (JSON.stringify(before) !== JSON.stringify(this.boxes)) this.changed();
  }
}
