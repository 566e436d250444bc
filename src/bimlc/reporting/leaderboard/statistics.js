// The same rules as evaluation/statistics.py. The tests hold the two together.
const LEVEL = 0.05, ROUNDING = 1e-6;

const sum = values => values.reduce((total, value) => total + value, 0);
const mean = values => values.includes(null) ? null : sum(values) / values.length;
const areTied = (a, b) =>
  a === b || (isFinite(a - b) && Math.abs(a - b) <= ROUNDING * Math.max(Math.abs(a), Math.abs(b)));

// 1 for the highest. Ties share a rank, and null comes last.
function ranksOf(merits, tied = areTied) {
  const known = merits.map(merit => merit ?? -Infinity);
  return known.map(own => {
    const level = known.filter(other => tied(own, other)).length;
    return known.filter(other => other > own && !tied(own, other)).length + (level + 1) / 2;
  });
}

// Wilcoxon's test, two-sided. As in SciPy, it is exact up to 50 differences, or 13 with ties.
function signedRankP(differences) {
  const kept = differences.map(gap => Math.round(gap * 1e9)).filter(Boolean), n = kept.length;
  if (n < 2) return 1;
  const ranks = ranksOf(kept.map(gap => -Math.abs(gap)), (a, b) => a === b);
  const ahead = sum(ranks.filter((_, i) => kept[i] > 0));
  const smaller = Math.min(ahead, sum(ranks) - ahead);
  if (n > (new Set(ranks).size < n ? 13 : 50)) {
    const deviation = Math.sqrt(sum(ranks.map(rank => rank * rank)) / 4);
    return erfc((sum(ranks) / 2 - smaller) / deviation / Math.SQRT2);
  }
  let chances = [1, ...Array(2 * smaller).fill(0)];  // of each doubled sum of ranks
  for (const rank of ranks)
    chances = chances.map((chance, total, all) => (chance + (all[total - 2 * rank] ?? 0)) / 2);
  return Math.min(2 * sum(chances), 1);
}

// Abramowitz & Stegun 7.1.26, good to 1.5e-7.
function erfc(x) {
  const t = 1 / (1 + 0.3275911 * x);
  const factors = [0.254829592, -0.284496736, 1.421413741, -1.453152027, 1.061405429];
  return sum(factors.map((factor, i) => factor * t ** (i + 1))) * Math.exp(-x * x);
}

// For each two methods, whether they differ, with Holm's correction over all pairs.
function differing(merits, methods) {
  const pairs = methods.flatMap(a => methods.filter(b => b > a).map(b => {
    const both = merits.filter(row => row[a] !== null && row[b] !== null);
    return {a, b, p: signedRankP(both.map(row => areTied(row[a], row[b]) ? 0 : row[a] - row[b]))};
  })).sort((one, other) => one.p - other.p);
  const differ = methods.map(() => []);
  for (const [place, {a, b, p}] of pairs.entries()) {
    if (p * (pairs.length - place) >= LEVEL) break;
    differ[a][b] = differ[b][a] = true;
  }
  return differ;
}

// The longest runs of neighbours in `order` of which no two differ.
function groupsOf(order, differ) {
  const groups = [];
  for (let first = 0, end = 0; end < order.length; first++) {
    const before = end;
    while (end < order.length && !order.slice(first, end).some(m => differ[m][order[end]])) end++;
    if (end > before) groups.push(order.slice(first, end));
  }
  return groups;
}
