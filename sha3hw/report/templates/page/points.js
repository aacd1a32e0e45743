// The rows that page.py stored, and the table's columns.

const POINTS = JSON.parse(byId("data").textContent);

const distinct = (points, key) => [...new Set(points.map((point) => point[key]))].filter(Boolean);
const perUnit = (point) => `Mbit/s/${point.unit.replace(/s$/, "")}`;
const TARGETS = distinct(POINTS, "target");

const outcome = (point) => [...new Set([point.status, ...(point.marks ?? []).map(([label]) => label)])].join(", ");

// A column with `places` holds numbers. Those `perTarget` are sorted within each target.
const COLUMNS = [
  { key: "design", title: "Design" },
  { key: "method", title: "Method" },
  { key: "target", title: "Target" },
  { key: "mhz", title: "Frequency", unit: "MHz", places: 1 },
  { key: "latency", title: "Latency", unit: "cycles", places: 0, value: (p) => p.cycles?.latency_cycles },
  { key: "area", title: "Area", places: 0, perTarget: true, suffix: (p) => p.unit },
  { key: "gbps", title: "Throughput", unit: "Gbit/s", places: 2 },
  { key: "efficiency", title: "Efficiency", unit: "Mbit/s/unit", places: 2, perTarget: true },
  { key: "energy", title: "Energy", unit: "pJ/bit", places: 2, optional: true },
  { key: "limit", title: "Limited by", optional: true },
  {
    key: "checks", title: "Checks", unit: "passed", places: 0, optional: true,
    value: (p) => p.checks?.length, hint: (p) => p.checks?.join(", "),
  },
  { key: "status", title: "Status", value: outcome },
]
  .map((column) => ({ value: (point) => point[column.key], numeric: "places" in column, ...column }))
  .filter((column) => !column.optional || POINTS.some(column.value));

// `order` is a column's key, after a minus if it is descending.
function sortingOf(order) {
  return { column: COLUMNS.find(({ key }) => key === order.replace(/^-/, "")), descending: order.startsWith("-") };
}

// Published rows are never ranked among measured ones, nor one paper's device against another's.
function groupOf(point, column) {
  return point.published || column?.perTarget ? TARGETS.indexOf(point.target) : -1;
}

function sorted(points, order) {
  const { column, descending } = sortingOf(order);
  if (!column) return points;
  const compare = column.numeric ? (x, y) => x - y : alphabetical;
  return points
    .map((point) => ({ point, group: groupOf(point, column), value: column.value(point) }))
    .sort((a, b) => {
      if (a.group !== b.group) return a.group - b.group;
      if (!isKnown(a.value) || !isKnown(b.value)) return isKnown(b.value) - isKnown(a.value);
      return compare(a.value, b.value) * (descending ? -1 : 1);
    })
    .map(({ point }) => point);
}
