// A view's table before it has a format: a caption, columns, rows of cells, and a legend for the files.
// A cell has its `text`, and may have a `value` for CSV, `latex`, and the address's keys `about` it.
const TABLES = {ranking: rankingTable, datasets: datasetTable, pair: pairTable};

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// As Python rounds in the report: the exact value, and a half such as 1.625 to the even digit.
const rounded = (value, digits) =>
  new Intl.NumberFormat("en", {...digits, roundingMode: "halfEven", useGrouping: false}).format(value.toPrecision(100));
const fixedText = (value, decimals) => rounded(value, {minimumFractionDigits: decimals, maximumFractionDigits: decimals});
const significantText = (value, digits) => String(+rounded(value, {maximumSignificantDigits: digits}));
const pText = p => p < 0.001 ? p.toExponential(1) : significantText(p, 2);

function scoreText(value, {scale, decimals}) {
  return decimals === null ? significantText(value, 4) : fixedText(scale * value, decimals);
}

const numberCell = (value, text = String(value)) => ({text, value});
const methodCell = method => ({text: method.title, latex: method.latex, about: {method: method.key}});
const datasetCell = data => ({text: data.title + (data.shaped ? " *" : ""), value: data.title, about: {dataset: data.key}});

function scoreCell(set, m, metric, isBest) {
  return {text: set.texts[m], value: set.means[m] === null ? null : metric.scale * set.means[m], isBest};
}

function subjectOf({metric, setting, filters, sets}) {
  const phrases = filters.flatMap(filter => filter.phrase ?? []).join("; ");
  return `${metric.title}, ${setting.title}, on ${sets.length} of ${counted(BOARD.datasets.length, "data set")}`
    + `${phrases && ` (${phrases})`}. ${metric.sign > 0 ? "Higher" : "Lower"} is better.`;
}

// Says so if even a method that wins everywhere could not pass the test.
function tooFew({sets, lines}) {
  const isHopeless = (lines.length - 1) * 2 * 0.5 ** sets.length >= LEVEL;
  return isHopeless ? " These are too few data sets for the test to tell any two methods apart." : "";
}

const starNote = ({sets}) => sets.some(set => set.data.shaped) ? "* A method was developed on this data set." : "";

function rankingTable(view) {
  const {metric, sorting} = view, merits = view.sets.map(set => set.merits);
  const bestFirst = {score: -metric.sign, wins: -1}[sorting] ?? 1, direction = view.isReversed ? -bestFirst : bestFirst;
  const compare = (a, b) => typeof a === "string" ? a.localeCompare(b) : a - b;
  const lines = view.lines.toSorted(({[sorting]: a}, {[sorting]: b}) =>
    (a === null) - (b === null) || direction * compare(a, b));
  return {
    caption: subjectOf(view) + tooFew(view),
    legend: "The possible places are a 95 % interval from Wilcoxon's signed-rank test, with Holm's correction "
      + "for each method's comparisons. Seconds are those of one core for one split, with the whole grid.",
    direction,
    columns: [
      {text: "Place", sort: "place"}, {text: "Method", sort: "name", isText: true, isHeading: true},
      {text: "Possible places"}, {text: "Mean rank", sort: "rank"}, {text: "Mean score", sort: "score"},
      {text: "Wins", sort: "wins"}, {text: "Seconds", sort: "seconds"},
    ],
    rows: lines.map(line => ({isOwn: line.method.isOwn, cells: [
      numberCell(line.place),
      methodCell(line.method),
      {text: [...new Set(placeInterval(merits, line.index, line.place))].join("–")},
      numberCell(line.rank, fixedText(line.rank, 2)),
      line.score === null ? numberCell(null, "incomplete") : numberCell(metric.scale * line.score, scoreText(line.score, metric)),
      numberCell(line.wins),
      numberCell(line.seconds, line.seconds === null ? "" : fixedText(line.seconds, 1)),
    ]})),
  };
}

function datasetTable(view) {
  const {lines, metric} = view;
  return {
    caption: subjectOf(view),
    star: starNote(view),
    legend: "Means over the splits. Twins are rows with the same features as another.",
    columns: [
      {text: "Data set", isText: true, isHeading: true}, {text: "Domain", isText: true, isDetail: true},
      ...["Rows", "Labels", "Twins in %"].map(text => ({text, isDetail: true})),
      ...lines.map(line => methodCell(line.method)),
    ],
    rows: view.sets.map(({data, ...set}) => ({cells: [
      datasetCell(data), {text: data.domain}, numberCell(data.rows), numberCell(data.labels),
      data.twins === null ? {text: ""} : numberCell(100 * data.twins, fixedText(100 * data.twins, 1)),
      ...lines.map(({index}) => scoreCell(set, index, metric, set.isBest[index])),
    ]})),
  };
}

function pairTable(view) {
  const {first, second, metric, sets} = view, [a, b] = [first, second].map(method => view.setting.methods.indexOf(method));
  if (a === b) return {caption: "Choose two different methods.", columns: [], rows: []};
  const merits = sets.map(set => set.merits), leads = leadsOf(merits, a, b);
  const ordered = sets.map((set, d) => ({set, lead: leads[d]}))
    .sort((one, other) => (one.lead === null) - (other.lead === null) || other.lead - one.lead);
  return {
    caption: `${subjectOf(view)} ${tallyOf(view, leads)} ${verdictOf(view, testsOf(merits, a).find(test => test.rival === b))}`
      + tooFew(view),
    star: starNote(view),
    legend: `Means over the splits. The lead and the result are those of ${first.title}.`,
    columns: [{text: "Data set", isText: true, isHeading: true}, methodCell(first), methodCell(second),
              {text: "Lead"}, {text: "Result", isText: true, isDetail: true}],
    rows: ordered.map(({set, lead}) => ({cells: [
      datasetCell(set.data), scoreCell(set, a, metric, lead > 0), scoreCell(set, b, metric, lead < 0),
      lead === null ? {text: ""} : numberCell(metric.scale * lead, leadText(lead, metric)),
      {text: lead === null ? "not counted" : ["loss", "tie", "win"][Math.sign(lead) + 1]},
    ]})),
  };
}

// A small lead gets the digits that show it.
function leadText(lead, metric) {
  const size = scoreText(Math.abs(lead), metric);
  return !lead ? "0" : (lead > 0 ? "+" : "−") + (+size ? size : significantText(metric.scale * Math.abs(lead), 1));
}

function tallyOf({first, second}, leads) {
  const [wins, ties, losses] = [1, 0, -1].map(side => leads.filter(lead => lead !== null && Math.sign(lead) === side).length);
  return `Against ${second.title}, ${first.title} wins on ${wins}, ties on ${ties} and loses on ${losses}.`;
}

function verdictOf({first, lines}, {p, adjusted, side}) {
  const correction = lines.length > 2 ? `, or ${pText(adjusted)} with Holm's correction for its ${lines.length - 1} rivals` : "";
  const verdict = adjusted < LEVEL ? `${first.title} is significantly ${side > 0 ? "better" : "worse"}` : "the difference is not significant";
  return `Wilcoxon's signed-rank test gives p = ${pText(p)}${correction}, so ${verdict}.`;
}
