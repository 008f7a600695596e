// Draws a frame's picture with its boxes and grid, or the boxes alone.
const film = html("video", { preload: "auto", playsinline: "" });
film.muted = true;
const filmEvent = (name) =>
  new Promise((resolve, reject) => {
    film.addEventListener(name, resolve, { once: true });
    film.onerror = reject;
  });
let filmTurn = Promise.resolve();
if (frames.some((frame) => frame.seekS)) {
  filmTurn = filmEvent("loadedmetadata").catch(() => {});
  film.src = URL.createObjectURL(unpacked("film", "video/webm"));
}

async function filmed({ seekS, size: [width, height] }) {
  if (film.error) throw film.error;
  film.currentTime = seekS;
  await filmEvent("seeked");
  const canvas = html("canvas", { width: Math.ceil(width), height: Math.ceil(height) });
  const pen = canvas.getContext("2d");
  if (width > height) pen.setTransform(0, 1, 1, 0, 0, 0); // The film holds a wide picture on its side.
  pen.drawImage(film, 0, 0, Math.min(width, height), Math.max(width, height));
  return canvas;
}

async function pictureOf(frame) {
  if (frame.jpeg) return html("img", { src: `data:image/jpeg;base64,${frame.jpeg}`, alt: "" });
  if (!frame.seekS) return null;
  filmTurn = filmTurn.then(() => filmed(frame)).catch(() => null); // One seek at a time.
  return filmTurn;
}

function overlayOf(frame, isDrawn) {
  const [width, height] = frame.size;
  const rectangle = (kind, left, top, right, bottom) =>
    svg("rect", { class: kind, x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) });
  const parts = frame.boxes.flatMap(([kind, left, top, right, bottom, percent]) => {
    // The detector boxes only the trunk's foot.
    if (kind === "trunk") return isDrawn ? [rectangle(kind, left, 0, right, bottom)] : [];
    const y = kind === "counter" ? top - 3 : top + 10; // Inside, it would hide the digits.
    const label = svg("text", { x: Math.max(2, left + 2), y: Math.max(9, y) }, `${kind} ${percent}%`);
    return [rectangle(kind, left, top, right, bottom), label];
  });
  parts.push(...(frame.trial?.boxes ?? []).map(([, ...corners]) => rectangle("trial", ...corners)));
  if (frame.grid) {
    const [x, row6, rowHeight] = frame.grid;
    const edges = Array.from({ length: 8 }, (_, row) => row6 + (1.5 - row) * rowHeight);
    parts.unshift(...edges.map((y) => svg("line", { x1: 0, x2: width, y1: y, y2: y })));
    parts.unshift(svg("line", { x1: x, x2: x, y1: edges[0], y2: edges[7] }));
  }
  return svg("svg", { viewBox: `0 0 ${width} ${height}` }, svg("svg", { width, height }, ...parts));
}

// Picture and boxes change together.
async function drawPicture(holder, frame) {
  const picture = await pictureOf(frame);
  const reason = frame.noPicture ?? "This browser cannot play the report's VP8 video.";
  const excuse = html("p", {}, reason + (frame.boxes.length ? " These are its readings." : ""));
  holder.classList.toggle("drawn", !picture);
  holder.replaceChildren(...(picture ? [picture, overlayOf(frame)] : [overlayOf(frame, true), excuse]));
  holder.dataset.number = frame.number;
}
