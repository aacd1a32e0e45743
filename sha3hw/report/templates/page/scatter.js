// Draws points on logarithmic axes, a unit to a pixel, and tells which lie at a place.

const MARGIN = { left: 56, top: 6, right: 20, bottom: 40 };

function paretoFront(points) {
  const front = [];
  for (const point of [...points].sort((a, b) => a.area - b.area || b.gbps - a.gbps)) {
    if (!front.length || point.gbps > front.at(-1).gbps) front.push(point);
  }
  return front;
}

class Scatter {
  svg = shape("svg", { "font-family": FONT, "font-size": 12, fill: SOFT });
  ring = shape("circle", { class: "ring", r: 9, fill: "none", stroke: INK, "stroke-width": 2 });

  draw({ points, front, axes, ranges, width }) {
    const height = Math.round(Math.min(Math.max(width * 0.68, 280), 440));
    const frame = this.frame = {
      x: MARGIN.left, y: MARGIN.top,
      width: width - MARGIN.left - MARGIN.right, height: height - MARGIN.top - MARGIN.bottom,
    };
    const along = (value, range) => (Math.log10(value) - range[0]) / spanOf(range);
    this.across = (value) => frame.width * along(value, ranges[0]);
    this.up = (value) => frame.height * (1 - along(value, ranges[1]));
    this.places = points
      .map((point) => ({ point, x: this.across(point[axes[0].key]), y: this.up(point[axes[1].key]) }))
      .filter(({ x, y }) => x >= 0 && x <= frame.width && y >= 0 && y <= frame.height);
    const { grid, numbers } = this.scales(ranges);
    const centred = { "text-anchor": "middle" };
    this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.svg.replaceChildren(
      shape("svg", frame, ...this.shade(front), grid, this.marks(), this.labels(front), this.ring),
      shape("rect", { class: "frame", ...frame, fill: "none", stroke: SOFT }),
      numbers,
      shape("text", { ...centred, x: frame.x + frame.width / 2, y: height - 5 }, axes[0].title),
      shape("text", { ...centred, transform: `translate(12 ${frame.y + frame.height / 2}) rotate(-90)` }, axes[1].title),
    );
  }

  scales(ranges) {
    const { x, y, width, height } = this.frame;
    const written = (value) => value.toLocaleString("en", { maximumSignificantDigits: 8 });
    const [across, up] = [ticks(ranges[0], Math.max(3, width / 62)), ticks(ranges[1], height / 34)];
    const lines = [...across.map((value) => `M${this.across(value)} 0V${height}`), ...up.map((value) => `M0 ${this.up(value)}H${width}`)];
    return {
      grid: shape("path", { class: "grid", stroke: RULE, d: lines.join("") }),
      numbers: shape("g", { class: "ticks" },
        ...across.map((value) => shape("text", { x: x + this.across(value), y: y + height + 16, "text-anchor": "middle" }, written(value))),
        ...up.map((value) => shape("text", { x: x - 5, y: y + this.up(value) + 4, "text-anchor": "end" }, written(value)))),
    };
  }

  shade(front) {
    if (!front.length) return [];
    const right = Math.max(this.frame.width, this.across(front.at(-1).area)) + 1;
    const bottom = Math.max(this.frame.height, this.up(front[0].gbps)) + 1;
    const stairs = front.map((point) => `H${this.across(point.area)}V${this.up(point.gbps)}`).join("");
    const d = `M${this.across(front[0].area)} ${bottom}${stairs}H${right}V${bottom}Z`;
    return [shape("path", { class: "front", fill: TINT, stroke: RULE, d })];
  }

  marks() {
    const group = shape("g", { "stroke-width": 1.6 });
    const radius = this.places.length > 500 ? 2.5 : 5;
    for (const { point, x, y } of this.places) {
      const hollow = point.method === "SMH";
      const mark = marker(point.algorithm, { radius, hollow, at: [x, y] });
      mark.setAttribute("class", hollow ? "point hollow" : "point");
      if (!point.method) mark.setAttribute("fill-opacity", 0.35);
      group.append(mark);
    }
    return group;
  }

  labels(front) {
    const best = new Set(front);
    const others = this.places.length > MOST_LABELS ? [] : this.places.filter(({ point }) => !best.has(point));
    const named = [...this.places.filter(({ point }) => best.has(point)), ...others].slice(0, MOST_LABELS);
    return shape("g", { class: "labels", fill: INK, "font-size": 11 }, ...labelsThatFit(named, this.places, this.frame));
  }

  mark(chosen) {
    const place = this.places.find(({ point }) => point === chosen);
    setAttributes(this.ring, place ? { cx: place.x, cy: place.y, display: "inline" } : { display: "none" });
  }

  // Of a pointer's event, from the frame's upper left corner.
  placeOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
    return { x: x - this.frame.x, y: y - this.frame.y };
  }

  // The nearest first.
  pointsAt(event) {
    const at = this.placeOf(event);
    const reach = event.pointerType === "touch" ? 18 : 9;
    const distance = ({ x, y }) => Math.hypot(x - at.x, y - at.y);
    return this.places.filter((place) => distance(place) <= reach)
      .sort((a, b) => distance(a) - distance(b)).map(({ point }) => point);
  }
}
