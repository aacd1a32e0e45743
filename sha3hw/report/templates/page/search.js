// Finding rows by words, however they are spelled: `Grøstl` or `grostl`, `SHA-3` or `sha3`.

function folded(text) {
  return text.normalize("NFKD").toLowerCase()
    .replace(/\p{M}/gu, "").replaceAll("ø", "o")
    .replace(/\p{Pd}/gu, "-").replace(/(\p{L})-/gu, "$1");
}

function wordsOf(point) {
  const { design, hash, algorithm, alias, method, target, unit, limit, checks = [] } = point;
  point.words ??= folded([design, hash, algorithm, alias, method, target, unit, limit, outcome(point), ...checks].join(" "));
  return point.words;
}

// `stages=2` is not `stages=24`, unless no row has the former and it may be half typed.
function finderOf(word) {
  const whole = new RegExp(`${word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}(?!\\d)`);
  const isWhole = (point) => whole.test(wordsOf(point));
  return /\d$/.test(word) && POINTS.some(isWhole) ? isWhole : (point) => wordsOf(point).includes(word);
}

function found(text) {
  const finders = folded(text).split(/\s+/).filter(Boolean).map(finderOf);
  return POINTS.filter((point) => finders.every((finds) => finds(point)));
}
