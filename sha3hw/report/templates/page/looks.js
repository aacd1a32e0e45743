// A colour and a shape for each algorithm. Colours are attributes, so that a saved plot needs no
// style sheet; page.css overrides them by class on a dark screen.

const [PAPER, INK, SOFT, RULE, TINT] = ["#fff", "#1c1f23", "#5c6570", "#d9dde2", "#f3f5f7"];
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#b0508f", "#c58500", "#2f9bd8", "#7d7d7d"];
// Each starts from its centre. A transform for each of thousands of points would be slow to paint.
const OUTLINES = [
  (r) => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0Z`,
  (r) => `m${-0.9 * r} ${-0.9 * r}h${1.8 * r}v${1.8 * r}h${-1.8 * r}Z`,
  (r) => `m0 ${-1.2 * r}l${1.1 * r} ${2 * r}h${-2.2 * r}Z`,
  (r) => `m0 ${-1.2 * r}l${1.2 * r} ${1.2 * r} ${-1.2 * r} ${1.2 * r} ${-1.2 * r} ${-1.2 * r}Z`,
];
const ALGORITHMS = distinct(POINTS, "algorithm");

function marker(algorithm, { radius = 5, hollow = false, at: [x, y] }) {
  const index = Math.max(0, ALGORITHMS.indexOf(algorithm));
  const colour = COLOURS[index % COLOURS.length];
  return shape("path", {
    d: `M${x.toFixed(2)} ${y.toFixed(2)}${OUTLINES[Math.floor(index / COLOURS.length) % OUTLINES.length](radius)}`,
    fill: hollow ? PAPER : colour,
    stroke: colour,
  });
}

function fillsInWords(points) {
  const unstated = points.some((point) => !point.method) ? " Pale is where the source does not say." : "";
  return `Hollow is SMH (one message at a time) and filled is MMH (several).${unstated}`;
}

function drawKey(points) {
  byId("fills").textContent = fillsInWords(points);
  fill(byId("key"), distinct(points, "algorithm").sort(alphabetical).map((algorithm) =>
    element("span", {}, shape("svg", { width: 14, height: 14 }, marker(algorithm, { radius: 4.5, at: [7, 7] })), algorithm)));
}
