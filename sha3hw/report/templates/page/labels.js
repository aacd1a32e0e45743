// Names beside points. One that has no free place is left out; zooming in makes room for it.

const FONT = "Helvetica, Arial, sans-serif";
const MOST_LABELS = 150;
const LONGEST_LABEL = 50;
const RULER = document.createElement("canvas").getContext("2d");

function widthOf(text, size) {
  RULER.font = `${size}px ${FONT}`;
  return RULER.measureText(text).width;
}

// `named` are those of the `places` that are to have a label, the most wanted first.
function labelsThatFit(named, places, frame) {
  const taken = places.map(({ x, y }) => [x - 5, y - 5, x + 5, y + 5]);
  const free = ([left, top, right, bottom]) =>
    left >= 0 && right <= frame.width && top >= 0 && bottom <= frame.height &&
    taken.every((box) => right < box[0] || box[2] < left || bottom < box[1] || box[3] < top);
  return named.flatMap(({ x, y, point }) => {
    const name = point.design.length > LONGEST_LABEL ? `${point.design.slice(0, LONGEST_LABEL - 1)}…` : point.design;
    const width = widthOf(name, 11) + 2;
    const choices = [[8, -6, "start"], [-8 - width, -6, "end"], [-width / 2, -19, "middle"], [-width / 2, 7, "middle"]];
    for (const [dx, dy, anchor] of choices) {
      const box = [x + dx, y + dy, x + dx + width, y + dy + 12];
      if (!free(box)) continue;
      taken.push(box);
      const at = { start: box[0], middle: x, end: box[2] }[anchor];
      return [shape("text", { x: at, y: box[3] - 2, "text-anchor": anchor }, name)];
    }
    return [];
  });
}
