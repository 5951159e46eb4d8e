// The embedded results, and how one is drawn. Text only ever enters the page as text nodes.

const PAGE = 50;
const UNCOMPARED = ["unsupported", "unanswered", "skipped"];

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const blocks = (name) => all(`script[data-block=${name}]`).flatMap((script) => JSON.parse(script.textContent));
const number = (n) => n.toLocaleString("en");

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

const link = (view, text) => Object.assign(element("a", "", text), { href: `#${new URLSearchParams(view)}` });

function focus(node, block = "nearest") {
  if (node.tabIndex < 0) node.tabIndex = -1;
  node.focus({ preventScroll: true });
  node.scrollIntoView({ block });
}

const findings = all(".finding").map((node) => ({
  node,
  key: node.dataset.key,
  title: node.querySelector(".title").textContent,
  text: all(".searched", node).map((part) => part.textContent).join(" "),
  rows: [],
}));

const kinds = blocks("kinds").map(([suite, target, verdict, layer]) => ({ suite, target, verdict, layer }));
const isFailing = (row) => !["match", "refused", ...UNCOMPARED].includes(row.kind.verdict);
const urgency = (row) =>
  row.standing && row.standing !== "known" ? 0 : isFailing(row) ? 1 : UNCOMPARED.includes(row.kind.verdict) ? 3 : 2;
const rows = blocks("rows")
  .map(([kind, id, op, message, standing, finding, pairs = [], log]) =>
    ({ kind: kinds[kind], id, op, message, standing, finding: findings[finding], pairs, log }))
  .sort((one, other) => urgency(one) - urgency(other));
for (const row of rows) row.finding?.rows.push(row);

function side(value, other) {
  if (!value) return element("td", "quiet", "nothing");
  const [kind, elements, differing, offset, more] = value;
  const list = element("div", "elements", offset && element("span", "quiet", `from element ${number(offset)}:`));
  elements.forEach((text, index) => {
    const shown = element(differing.includes(index) ? "mark" : "span", "", text || '""');
    if (kind) shown.title = `element ${offset + index}`;
    list.append(shown);
  });
  if (more) list.append(element("span", "quiet", "…"));
  const otherKind = other && other[0] && other[0] !== kind;
  return element("td", "", kind && element("div", "kind", otherKind ? element("mark", "", kind) : kind), list);
}

function comparison(pairs) {
  const head = element("tr", "", ...["", "Expected", "Actual"].map((title) => element("th", "", title)));
  const body = pairs.map(([label, expected, actual]) =>
    element("tr", "", element("th", "", label), side(expected, actual), side(actual, expected)));
  return element("table", "comparison", element("thead", "", head), element("tbody", "", ...body));
}

function result(row, linked) {
  const { target, verdict } = row.kind;
  const parts = [
    element("span", `verdict ${isFailing(row) ? "bad" : verdict}`, verdict),
    element("code", "case", row.id),
    element("span", "about", [target, row.standing].filter(Boolean).join(" · ")),
    row.message && element("span", "message", row.message),
  ];
  const line = row.pairs.length || row.log
    ? element(
      "details", "",
      element("summary", "line", ...parts),
      row.pairs.length && comparison(row.pairs),
      row.log && element("pre", "log", row.log),
    )
    : element("div", "line", ...parts);
  const owner = linked && row.finding && element("p", "owner", "Finding: ", findingLink(row.finding));
  return element("div", "result", line, owner);
}

const findingLink = (finding) => link({ at: finding.key }, finding.title);

function list(container, chosen, first, linked) {
  let shown = 0;
  const more = element("button", "more");
  const extend = (count) => {
    const added = chosen.slice(shown, (shown += count)).map((row) => result(row, linked));
    more.before(...added);
    more.hidden = shown >= chosen.length;
    more.textContent = `Show more (${number(chosen.length - shown)} left)`;
    return added;
  };
  more.onclick = () => focus(extend(PAGE * 2)[0].querySelector(".line"));
  container.replaceChildren(more);
  extend(first);
}
