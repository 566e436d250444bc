// Names reach the page only as text nodes.
const byId = id => document.getElementById(id);

function element(tag, attributes = {}, ...children) {
  const isDrawn = ["g", "circle", "line", "text", "title"].includes(tag);
  const made = document.createElementNS(isDrawn ? byId("plot").namespaceURI : document.body.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const within = (low, high, key) => data => low < data[key] && data[key] <= high;
const FILTERS = {
  domain: [...new Set(BOARD.datasets.map(data => data.domain))].sort()
    .map(domain => [domain, data => data.domain === domain]),
  rows: [["up to 1,000", within(0, 1000, "rows")], ["1,001 to 5,000", within(1000, 5000, "rows")],
         ["over 5,000", within(5000, Infinity, "rows")]],
  labels: [["up to 20", within(0, 20, "labels")], ["21 to 100", within(20, 100, "labels")],
           ["over 100", within(100, Infinity, "labels")]],
  shaped: [["shaped no method", data => !data.shaped.length]],
};
const COLUMNS = {  // each one's title, and the direction of its best first
  place: ["#", 1], name: ["Method", 1], rank: ["Mean rank", 1], score: ["Mean score", -1],
  wins: ["Wins", -1], groups: ["Groups", 1], seconds: ["Seconds", 1],
};
const sorting = {by: "place", reversed: false};

function standingsOf(setting, metric, chosen) {
  const {sign} = BOARD.metrics[metric], methods = [...setting.methods.keys()];
  const means = chosen.map(d => setting.means[metric][d]);
  const merits = means.map(row => row.map(value => value === null ? null : sign * value));
  const ranks = merits.map(row => ranksOf(row));
  const lines = methods.map(m => ({
    method: m,
    name: setting.methods[m],
    rank: mean(ranks.map(row => row[m])),
    score: mean(means.map(row => row[m])),
    wins: ranks.filter(row => row[m] === Math.min(...row)).length,
    seconds: mean(chosen.map(d => setting.seconds[d][m])),
  })).sort((a, b) => a.rank - b.rank);
  const groups = groupsOf(lines.map(line => line.method), differing(merits, methods));
  const letter = g => (10 + g % 26).toString(36).repeat(1 + g / 26);
  return lines.map((line, place) => ({
    ...line,
    place: place + 1,
    groups: groups.flatMap((group, g) => group.includes(line.method) ? [letter(g)] : []).join(" "),
  }));
}

function scoreText(value, {scale, decimals}) {
  return decimals === null ? String(+value.toPrecision(4)) : (scale * value).toFixed(decimals);
}

function showRanking(lines, metric, own) {
  const direction = (sorting.by === "score" ? -metric.sign : COLUMNS[sorting.by][1]) * (sorting.reversed ? -1 : 1);
  const compare = (a, b) => typeof a === "string" ? a.localeCompare(b) : a - b;
  const sorted = lines.toSorted(({[sorting.by]: a}, {[sorting.by]: b}) =>
    (a === null) - (b === null) || direction * compare(a, b));
  for (const heading of byId("ranking").tHead.rows[0].cells)
    heading.ariaSort = heading.dataset.key !== sorting.by ? null : direction > 0 ? "ascending" : "descending";
  byId("ranking").tBodies[0].replaceChildren(...sorted.map(line => element(
    "tr", {class: line.method === own ? "own" : ""},
    element("td", {}, line.place),
    element("th", {scope: "row"}, line.name),
    ...[line.rank.toFixed(2), line.score === null ? "incomplete" : scoreText(line.score, metric), line.wins,
        line.groups, line.seconds?.toFixed(1) ?? ""].map(text => element("td", {}, text)),
  )));
}

function showPlot(lines, metric, own) {
  const plot = byId("plot"), known = lines.filter(line => line.score !== null && line.seconds !== null);
  byId("timing").hidden = !known.length;
  if (!known.length) return;
  const width = plot.clientWidth, height = plot.clientHeight, left = 52, bottom = height - 42;
  const power = line => Math.log10(Math.max(line.seconds, 0.01));
  const first = Math.floor(Math.min(...known.map(power))), last = Math.floor(Math.max(...known.map(power))) + 1;
  const scores = known.map(line => line.score), low = Math.min(...scores), high = Math.max(...scores);
  const x = value => left + 14 + (width - left - 34) * (value - first) / (last - first);
  const y = value => bottom - 14 - (bottom - 50) * (high > low ? (value - low) / (high - low) : 0.5);
  const marks = [element("text", {x: 0, y: 14}, metric.title),
                 element("text", {x: (left + width) / 2, y: height - 4, class: "centred"}, "Seconds for one split")];
  for (let p = first; p <= last; p++)
    marks.push(element("line", {x1: x(p), x2: x(p), y1: 22, y2: bottom}),
               element("text", {x: x(p), y: bottom + 16, class: "centred"}, +`1e${p}`));
  for (const value of new Set([low, (low + high) / 2, high]))
    marks.push(element("line", {x1: left, x2: width, y1: y(value), y2: y(value)}),
               element("text", {x: left - 6, y: y(value) + 4, class: "right"}, scoreText(value, metric)));
  for (const line of known.toReversed())
    marks.push(element("g", {class: line.method === own ? "own" : "", transform: `translate(${x(power(line))} ${y(line.score)})`},
      element("title", {}, line.name), element("circle", {r: 10}), element("text", {y: 4, class: "centred"}, line.place)));
  plot.replaceChildren(...marks);
}

function showDatasets(lines, setting, metric, chosen) {
  const {sign} = BOARD.metrics[metric], table = byId("datasets");
  table.tHead.replaceChildren(element("tr", {}, ...["Data set", "Domain", "Rows", "Labels", ...lines.map(line => line.name)]
    .map(title => element("th", {scope: "col"}, title))));
  table.tBodies[0].replaceChildren(...chosen.map(d => {
    const data = BOARD.datasets[d];
    const ranks = ranksOf(setting.means[metric][d].map(value => value === null ? null : sign * value));
    return element("tr", {},
      element("th", {scope: "row"}, data.name + (data.shaped.length ? " *" : "")),
      ...[data.domain, data.rows, data.labels].map(text => element("td", {}, text)),
      ...lines.map(({method}) => element("td", {class: ranks[method] === Math.min(...ranks) ? "best" : ""}, setting.texts[metric][d][method])));
  }));
}

function show() {
  const setting = BOARD.settings[byId("setting").selectedIndex], metric = byId("metric").selectedIndex;
  const tests = Object.entries(FILTERS).map(([id, options]) => options[byId(id).selectedIndex - 1]?.[1] ?? (() => true));
  const chosen = [...BOARD.datasets.keys()].filter(d =>
    tests.every(test => test(BOARD.datasets[d])) && setting.means[metric][d].some(value => value !== null));
  const nPairs = setting.methods.length * (setting.methods.length - 1) / 2;
  const isHopeless = chosen.length && nPairs * 2 * 0.5 ** chosen.length >= LEVEL;
  byId("status").textContent = `${chosen.length} of ${BOARD.datasets.length} data sets. `
    + `${BOARD.metrics[metric].sign > 0 ? "Higher" : "Lower"} is better.`
    + (isHopeless ? " These are too few for any two methods to differ significantly." : "");
  byId("results").hidden = !chosen.length;
  if (!chosen.length) return;
  const lines = standingsOf(setting, metric, chosen);
  showRanking(lines, BOARD.metrics[metric], setting.own);
  showPlot(lines, BOARD.metrics[metric], setting.own);
  showDatasets(lines, setting, metric, chosen);
}

function offer(id, titles, selected = 0) {
  byId(id).append(...titles.map(title => element("option", {}, title)));
  byId(id).selectedIndex = selected;
  byId(id).onchange = show;
  byId(id).closest("label").hidden = titles.length < 2;
}

offer("metric", BOARD.metrics.map(metric => metric.title), BOARD.rankBy);
offer("setting", BOARD.settings.map(setting => setting.title),
      Math.max(BOARD.settings.findLastIndex(setting => setting.own !== null), 0));
for (const [id, options] of Object.entries(FILTERS)) offer(id, ["all", ...options.map(([title]) => title)]);
byId("shaped").closest("label").hidden = byId("star").hidden = BOARD.datasets.every(data => !data.shaped.length);
byId("ranking").tHead.rows[0].append(...Object.entries(COLUMNS).map(([key, [title]]) => {
  const button = element("button", {type: "button"}, title);
  button.onclick = () => {
    Object.assign(sorting, {by: key, reversed: sorting.by === key && !sorting.reversed});
    show();
  };
  return element("th", {scope: "col", "data-key": key}, button);
}));
window.onresize = show;
show();
