// For each target a plot of throughput against area, and one of energy where that was measured.

class Plot {
  scatter = new Scatter();
  summary = element("p", { className: "hint" });

  constructor(name, target, axes) {
    Object.assign(this, { name, target, axes });
    this.all = this.among(POINTS);
    this.bounds = this.all.length && rangesAround(this.all, axes);
    const caption = element("figcaption", {},
      element("span", {}, name),
      button("+", () => this.zoom(ZOOM_STEP), { ariaLabel: "Zoom in" }),
      button("−", () => this.zoom(1 / ZOOM_STEP), { ariaLabel: "Zoom out" }),
      button("Reset", () => this.reset(), { ariaLabel: "Reset zoom" }),
      button("Save SVG", () => saveSvg(this)));
    const label = `${name}: ${axes[1].title} against ${axes[0].title}. The table has the same figures.`;
    setAttributes(this.scatter.svg, { tabindex: 0, role: "img", "aria-label": label });
    this.figure = element("figure", {}, caption, this.scatter.svg, this.summary);
    listenTo(this);
  }

  among(points) {
    return points.filter((point) => point.target === this.target && this.axes.every(({ key }) => point[key] > 0));
  }

  // Unless it is zoomed, a plot fits the points that pass the filters.
  show(shown) {
    this.points = this.among(shown);
    this.front = this.axes[0].key === "area" ? paretoFront(this.points) : [];
    this.fit = this.points.length && rangesAround(this.points, this.axes);
    this.drawnAs = null;
  }

  get ranges() {
    return view.zoom.get(this.name) ?? this.fit;
  }

  zoom(factor, at = [0.5, 0.5], gestureName = null) {
    this.moveTo(zoomed(this.ranges, factor, at), gestureName);
  }

  pan(by, gestureName) {
    this.moveTo(panned(this.ranges, by), gestureName);
  }

  reset() {
    this.moveTo(this.fit);
  }

  moveTo(wanted, gestureName) {
    const ranges = within(wanted, this.bounds);
    const zoom = new Map(view.zoom).set(this.name, ranges);
    if (sameRanges(ranges, this.fit)) zoom.delete(this.name);
    change({ zoom }, gestureName && `${gestureName} ${this.name}`);
  }

  draw(width, chosen) {
    const { points, front, axes, ranges, scatter } = this;
    if (this.drawnAs !== `${width} ${ranges}`) {
      this.drawnAs = `${width} ${ranges}`;
      scatter.draw({ points, front, axes, ranges, width });
      scatter.svg.classList.toggle("zoomed", view.zoom.has(this.name));
      this.summary.textContent = this.inWords();
    }
    scatter.mark(chosen);
  }

  // What weakens the figures goes wherever they go.
  inWords() {
    const inView = this.scatter.places.map(({ point }) => point);
    const marked = new Map();
    for (const point of inView) {
      for (const label of new Set(point.marks?.map(([each]) => each))) marked.set(label, (marked.get(label) ?? 0) + 1);
    }
    const all = counted(this.points.length, "point");
    const count = inView.length < this.points.length ? `${figure(inView.length)} of ${all} in view` : all;
    return [count, ...[...marked].map(([label, times]) => `${label}: ${figure(times)}`)].join("; ");
  }
}

const PLOTS = TARGETS.flatMap((target) => {
  const area = { key: "area", title: `Area (${POINTS.find((point) => point.target === target).unit})` };
  const throughput = { key: "gbps", title: "Throughput (Gbit/s)" };
  const energy = { key: "energy", title: "Energy (pJ/bit)" };
  return [new Plot(target, target, [area, throughput]), new Plot(`${target}, energy`, target, [throughput, energy])];
}).filter((plot) => plot.all.length);

const shownPlots = () => PLOTS.filter((plot) => plot.points.length);

function filterPlots(shown) {
  for (const plot of PLOTS) plot.show(shown);
  const plotted = new Set(shownPlots().flatMap((plot) => plot.points));
  fill(byId("plots"), shownPlots().map((plot) => plot.figure));
  drawKey([...plotted]);
  byId("about-plots").hidden = !plotted.size;
  const left = shown.length - plotted.size;
  byId("unplotted").textContent = left ? `Only in the table, for want of a frequency or an area: ${counted(left, "point")}.` : "";
}

function drawPlots(chosen) {
  const widths = shownPlots().map((plot) => Math.max(280, plot.figure.clientWidth));
  shownPlots().forEach((plot, index) => plot.draw(widths[index], chosen));
}
