// One target's plot of throughput against area, on logarithmic axes, with zoom and pan.

const SVG = "http://www.w3.org/2000/svg";
const PLOT = { left: 58, top: 8, width: 490, height: 310 };
const MOST_LABELS = 150;
const RULER = document.createElement("canvas").getContext("2d");
RULER.font = "11px system-ui, sans-serif";

function shape(name, attributes = {}, text = "") {
  const node = document.createElementNS(SVG, name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.textContent = text;
  return node;
}

// Each is an outline round the origin, and a character for the key.
const MARKERS = [
  { sign: "●", path: (r) => `M${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z` },
  { sign: "■", path: (r) => `M${-0.9 * r} ${-0.9 * r}h${1.8 * r}v${1.8 * r}h${-1.8 * r}Z` },
  { sign: "▲", path: (r) => `M0 ${-1.2 * r}L${1.1 * r} ${0.8 * r}H${-1.1 * r}Z` },
  { sign: "◆", path: (r) => `M0 ${-1.2 * r}L${1.2 * r} 0L0 ${1.2 * r}L${-1.2 * r} 0Z` },
];

function ticks(low, high) {
  const [from, to] = [10 ** low, 10 ** high];
  const values = [];
  if (high - low < 0.55) {
    const power = 10 ** Math.floor(Math.log10((to - from) / 5));
    const step = power * [1, 2, 5, 10].find((m) => (to - from) / (m * power) <= 6);
    for (let i = Math.ceil(from / step); i * step <= to; i++) values.push(i * step);
    return values;
  }
  const multiples = high - low < 1.3 ? [1, 2, 3, 5] : high - low < 2.4 ? [1, 2, 5] : [1];
  for (let power = Math.floor(low); power <= high; power++) {
    values.push(...multiples.map((m) => m * 10 ** power));
  }
  return values.filter((value) => from <= value && value <= to);
}

function paddedRange(values) {
  const low = Math.log10(values.reduce((a, b) => Math.min(a, b)));
  const high = Math.log10(values.reduce((a, b) => Math.max(a, b)));
  const pad = Math.max((high - low) * 0.1, 0.05);
  return [low - pad, high + pad];
}

function paretoFront(points) {
  const front = [];
  for (const point of [...points].sort((a, b) => a.area - b.area || b.gbps - a.gbps)) {
    if (!front.length || point.gbps > front.at(-1).gbps) front.push(point);
  }
  return front;
}

class Scatter {
  constructor(points, lookOf) {
    const { left, top, width, height } = PLOT;
    this.points = points;
    this.front = paretoFront(points);
    this.svg = shape("svg", { viewBox: `0 0 ${left + width + 22} ${top + height + 42}` });
    this.tickLabels = shape("g", { class: "ticks" });
    this.shade = shape("path", { class: "front" });
    this.grid = shape("path", { class: "grid" });
    this.labels = shape("g");
    const clipped = shape("svg", { x: left, y: top, width, height });
    const marks = shape("g");
    this.marks = points.map((point) => {
      const { colour, marker } = lookOf(point.algorithm);
      const mark = shape("path", {
        class: point.method === "MMH" ? "point" : "point smh",
        d: marker.path(points.length > 500 ? 2.5 : 5),
        fill: colour,
        stroke: colour,
      });
      mark.point = point;
      return marks.appendChild(mark);
    });
    clipped.append(this.shade, this.grid, marks, this.labels);
    const centred = { "text-anchor": "middle" };
    this.svg.append(
      clipped,
      shape("rect", { class: "frame", x: left, y: top, width, height }),
      this.tickLabels,
      shape("text", { ...centred, x: left + width / 2, y: top + height + 36 }, `Area (${points[0].unit})`),
      shape("text", { ...centred, transform: `translate(12 ${top + height / 2}) rotate(-90)` }, "Throughput (Gbit/s)"),
    );
    this.listen();
    this.reset();
  }

  reset() {
    this.x = paddedRange(this.points.map((point) => point.area));
    this.y = paddedRange(this.points.map((point) => point.gbps));
    this.draw();
  }

  // `at` is the place that stays put, as fractions of the width and the height.
  zoom(factor, at = [0.5, 0.5]) {
    const span = (this.x[1] - this.x[0]) / factor;
    if (span < 1e-4 || span > 12) return;
    [this.x, this.y] = [this.x, this.y].map(([low, high], axis) => {
      const fixed = low + (high - low) * at[axis];
      return [fixed + (low - fixed) / factor, fixed + (high - fixed) / factor];
    });
    this.draw();
  }

  pan(by) {
    [this.x, this.y] = [this.x, this.y].map(([low, high], axis) =>
      [low, high].map((end) => end - (high - low) * by[axis]));
    this.draw();
  }

  placeOf(event) {
    const inverse = this.svg.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(inverse);
    return [(x - PLOT.left) / PLOT.width, 1 - (y - PLOT.top) / PLOT.height];
  }

  listen() {
    let held = null;
    this.svg.addEventListener("wheel", (event) => {
      const at = this.placeOf(event);
      if (at.some((fraction) => fraction < 0 || fraction > 1)) return;
      event.preventDefault();
      this.zoom(Math.exp(-Math.max(-150, Math.min(150, event.deltaY)) / 400), at);
    }, { passive: false });
    this.svg.addEventListener("pointerdown", (event) => { held = this.placeOf(event); });
    this.svg.addEventListener("pointerleave", () => { held = null; });
    this.svg.addEventListener("pointermove", (event) => {
      if (!held || !event.buttons) return;
      const at = this.placeOf(event);
      this.pan([at[0] - held[0], at[1] - held[1]]);
      held = at;
    });
    this.svg.addEventListener("dblclick", () => this.reset());
  }

  draw() {
    const { left, top, width, height } = PLOT;
    const px = (area) => (width * (Math.log10(area) - this.x[0])) / (this.x[1] - this.x[0]);
    const py = (gbps) => height * (1 - (Math.log10(gbps) - this.y[0]) / (this.y[1] - this.y[0]));
    const written = (value) => value.toLocaleString("en", { maximumSignificantDigits: 8 });
    const [across, up] = [ticks(...this.x), ticks(...this.y)];
    this.grid.setAttribute("d", [
      ...across.map((value) => `M${px(value)} 0V${height}`),
      ...up.map((value) => `M0 ${py(value)}H${width}`),
    ].join(""));
    this.tickLabels.replaceChildren(
      ...across.map((value) => shape("text",
        { x: left + px(value), y: top + height + 16, "text-anchor": "middle" }, written(value))),
      ...up.map((value) => shape("text",
        { x: left - 5, y: top + py(value) + 4, "text-anchor": "end" }, written(value))),
    );
    const stairs = this.front.map((point) => `H${px(point.area)}V${py(point.gbps)}`).join("");
    this.shade.setAttribute("d", `M${px(this.front[0].area)} ${height + 1}${stairs}H${width + 1}V${height + 1}Z`);
    const visible = [];
    for (const mark of this.marks) {
      const [x, y] = [px(mark.point.area), py(mark.point.gbps)];
      mark.setAttribute("transform", `translate(${x} ${y})`);
      if (x >= 0 && x <= width && y >= 0 && y <= height) visible.push({ x, y, name: mark.point.design });
    }
    this.labels.replaceChildren(...(visible.length <= MOST_LABELS ? labelsThatFit(visible) : []));
  }
}

// A label that has no free place is left out; zooming in makes room for it.
function labelsThatFit(places) {
  const taken = places.map(({ x, y }) => [x - 5, y - 5, x + 5, y + 5]);
  const free = ([left, top, right, bottom]) =>
    left >= 0 && right <= PLOT.width && top >= 0 && bottom <= PLOT.height &&
    taken.every((box) => right < box[0] || box[2] < left || bottom < box[1] || box[3] < top);
  return places.flatMap(({ x, y, name }) => {
    const width = RULER.measureText(name).width + 2;
    const choices = [[8, -6, "start"], [-8 - width, -6, "end"], [-width / 2, -19, "middle"], [-width / 2, 7, "middle"]];
    for (const [dx, dy, anchor] of choices) {
      const box = [x + dx, y + dy, x + dx + width, y + dy + 12];
      if (!free(box)) continue;
      taken.push(box);
      const at = { start: box[0], middle: x, end: box[2] }[anchor];
      return [shape("text", { class: "label", x: at, y: box[3] - 2, "text-anchor": anchor }, name)];
    }
    return [];
  });
}
