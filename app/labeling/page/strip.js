// The list of frames, as a strip of thumbnails with a search and a filter. Only those in view are drawn.

import { byId, element } from "./dom.js";

const CELL = 96; // Pixels, as page.css has it.
const FILTERS = {
  all: (entry) => !entry.dropped,
  unreviewed: (entry) => !entry.dropped && !entry.reviewed,
  reviewed: (entry) => !entry.dropped && entry.reviewed,
  guessed: (entry) => !entry.dropped && !entry.reviewed && entry.guessed,
  dropped: (entry) => entry.dropped,
};

const plain = (text) => text.normalize().toLowerCase().replaceAll("\\", "/");

export class Strip {
  // Each has id and name, and may be reviewed, dropped or guessed.
  entries = [];
  #current = null;
  #cells = new Map();

  constructor(chosen, changed) {
    this.chosen = chosen;
    byId("strip").onscroll = () => this.draw();
    byId("strip").onwheel = (event) => (byId("strip").scrollLeft += event.deltaY * (event.deltaMode ? 33 : 1));
    byId("search").oninput = byId("filter").onchange = () => {
      byId("strip").scrollLeft = 0;
      changed();
    };
    new ResizeObserver(() => this.draw()).observe(byId("strip"));
  }

  get matches() {
    const [passes, words] = [FILTERS[byId("filter").value], plain(byId("search").value).trim()];
    return this.entries.filter((entry) => passes(entry) && (!words || plain(entry.name).includes(words) || entry.id === words));
  }

  // The matches that follow a frame, and those before it, whether or not it is one itself.
  around(id) {
    const [matches, place] = [new Set(this.matches), this.entries.findIndex((entry) => entry.id === id)];
    const among = (entries) => entries.filter((entry) => matches.has(entry)).map((entry) => entry.id);
    return { before: among(this.entries.slice(0, Math.max(0, place))), after: among(this.entries.slice(place + 1)) };
  }

  // `entries` come most doubtful first. Frames keep their places unless `reordering`, which puts the accepted ones and
  // the current one first, so that all that is left to do lies ahead.
  update(entries, reordering) {
    const fresh = new Map(entries.map((entry) => [entry.id, entry]));
    const current = this.entries.find((entry) => entry.id === this.#current); // It stays even if it has been deleted.
    const known = this.entries.map((entry) => fresh.get(entry.id) ?? (entry === current && entry)).filter(Boolean);
    const isCurrent = (entry) => entry.id === this.#current;
    const first = reordering ? [...known.filter((entry) => entry.reviewed && !isCurrent(entry)), ...known.filter(isCurrent)] : known;
    this.entries = [...new Set([...first, ...entries])];
    if (reordering) this.#reveal();
  }

  show(frame) {
    const entry = this.entries.find((each) => each.id === frame?.id);
    if (entry && frame.content) Object.assign(entry, { reviewed: frame.content.reviewed, dropped: frame.content.dropped });
    if (frame?.id !== this.#current) {
      this.#current = frame?.id;
      this.#reveal();
    }
    this.draw();
  }

  draw() {
    const [strip, matches] = [byId("strip"), this.matches];
    byId("cells").style.width = `${matches.length * CELL}px`;
    byId("found").textContent = `${matches.length} shown`;
    const first = Math.floor(strip.scrollLeft / CELL);
    const cells = new Map();
    matches.slice(first, first + strip.clientWidth / CELL + 2).forEach((entry, place) => {
      const cell = this.#cells.get(entry.id) ?? byId("cells").appendChild(this.#cell(entry));
      cell.className = ["reviewed", "dropped", "guessed"].filter((flag) => entry[flag]).join(" ");
      cell.setAttribute("aria-current", entry.id === this.#current);
      cell.style.left = `${(first + place) * CELL}px`;
      cells.set(entry.id, cell);
    });
    for (const [id, cell] of this.#cells) if (!cells.has(id)) cell.remove();
    this.#cells = cells;
  }

  #cell({ id, name }) {
    const cell = element("button", { title: name, onclick: () => this.chosen(id) });
    const caption = element("span");
    caption.append(element("bdi", { textContent: name }));
    cell.append(element("img", { src: `frames/${id}/thumbnail`, alt: "" }), caption);
    return cell;
  }

  #reveal() {
    const [strip, matches] = [byId("strip"), this.matches];
    const left = matches.findIndex((entry) => entry.id === this.#current) * CELL;
    byId("cells").style.width = `${matches.length * CELL}px`;
    const inView = left >= strip.scrollLeft && left + 2 * CELL <= strip.scrollLeft + strip.clientWidth;
    if (left >= 0 && !inView) strip.scrollLeft = left - 2 * CELL;
  }
}
