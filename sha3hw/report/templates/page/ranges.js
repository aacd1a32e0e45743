// What a plot shows: for each of its two axes, a range of logarithms to the base of ten.

const LEAST_SPAN = 0.002;  // half a percent from end to end

const spanOf = ([low, high]) => high - low;
const sameRanges = (a, b) => a.flat().every((end, index) => Math.abs(end - b.flat()[index]) < 1e-6);

function rangesAround(points, axes) {
  return axes.map(({ key }) => {
    const [low, high] = [Math.min, Math.max].map((end) =>
      Math.log10(points.reduce((so, point) => end(so, point[key]), points[0][key])));
    const pad = Math.max((high - low) * 0.1, 0.05);
    return [low - pad, high + pad];
  });
}

function within(ranges, bounds) {
  return ranges.map((range, axis) => {
    const [least, most] = bounds[axis];
    const span = Math.min(Math.max(spanOf(range), LEAST_SPAN), most - least);
    const low = Math.max(least, Math.min(range[0], most - span));
    return [low, low + span];
  });
}

// `at` is the place that stays put. It and `by` are fractions of the width and the height.
function zoomed(ranges, wanted, at) {
  const factor = Math.min(wanted, ...ranges.map((range) => spanOf(range) / LEAST_SPAN));
  return ranges.map((range, axis) => {
    const fixed = range[0] + spanOf(range) * at[axis];
    return range.map((end) => fixed + (end - fixed) / factor);
  });
}

const panned = (ranges, by) => ranges.map((range, axis) => range.map((end) => end - spanOf(range) * by[axis]));

function ticks([low, high], most) {
  const [from, to] = [10 ** low, 10 ** high];
  const values = [];
  if (high - low < 0.55) {
    const power = 10 ** Math.floor(Math.log10((to - from) / most));
    const step = power * [1, 2, 5, 10, 20].find((m) => (to - from) / (m * power) <= most);
    for (let i = Math.ceil(from / step); i * step <= to; i++) values.push(i * step);
    return values;
  }
  const perDecade = most / (high - low);
  const multiples = perDecade > 5.5 ? [1, 2, 3, 5] : perDecade > 3 ? [1, 2, 5] : perDecade > 2 ? [1, 3] : [1];
  for (let power = Math.floor(low); power <= high; power++) {
    values.push(...multiples.map((m) => m * 10 ** power));
  }
  return values.filter((value) => from <= value && value <= to);
}
