"use strict";
// Pages through the embedded results. Text only ever enters the page as text nodes.

const PAGE = 50;
const [KIND, CASE, OP, MESSAGE, STANDING, FINDING, LAYER, PAIRS, LOG] = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const URGENCY = { match: 3, unsupported: 2 };

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const blocks = (name) => all(`script[data-block=${name}]`).flatMap((script) => JSON.parse(script.textContent));
const number = (n) => n.toLocaleString("en");

function element(name, className, ...children) {
  const made = document.createElement(name);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

const kinds = blocks("kinds").map(([suite, target, verdict]) => ({ suite, target, verdict }));
const byUrgency = [[], [], [], []];
for (const row of blocks("rows")) {
  const urgent = row[STANDING] && row[STANDING] !== "known";
  byUrgency[urgent ? 0 : URGENCY[kinds[row[KIND]].verdict] ?? 1].push(row);
}
const rows = byUrgency.flat();

const findings = all(".finding").map((node) => ({ node, text: node.textContent.toLowerCase(), rows: [] }));
const keyed = new Map(findings.map((f) => [`${f.node.dataset.target}\n${f.node.dataset.id}`, f]));
for (const row of rows) {
  if (row[FINDING]) keyed.get(`${kinds[row[KIND]].target}\n${row[FINDING]}`)?.rows.push(row);
}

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

function result(row) {
  const { target, verdict } = kinds[row[KIND]];
  const parts = [
    element("span", `verdict ${verdict in URGENCY ? verdict : "bad"}`, verdict),
    element("code", "case", row[CASE]),
    element("span", "about", [target, row[STANDING]].filter(Boolean).join(" · ")),
    row[MESSAGE] && element("span", "message", row[MESSAGE]),
  ];
  if (!row[PAIRS]?.length && !row[LOG]) return element("div", "result", element("div", "line", ...parts));
  return element(
    "details", "result",
    element("summary", "line", ...parts),
    row[PAIRS].length && comparison(row[PAIRS]),
    row[LOG] && element("pre", "log", row[LOG]),
  );
}

function list(container, chosen, first) {
  let shown = 0;
  const more = element("button", "more");
  const extend = (count) => {
    more.before(...chosen.slice(shown, (shown += count)).map(result));
    more.hidden = shown >= chosen.length;
    more.textContent = `Show more (${number(chosen.length - shown)} left)`;
  };
  more.onclick = () => extend(PAGE * 2);
  container.replaceChildren(more);
  extend(first);
}

const form = document.getElementById("filters");
const results = document.getElementById("results");

function filter() {
  const wanted = Object.fromEntries(new FormData(form));
  const words = wanted.text.toLowerCase().split(/\s+/).filter(Boolean);
  const fitting = kinds.map((kind) => Object.keys(kind).every((name) => !wanted[name] || wanted[name] === kind[name]));
  const fits = (row) => fitting[row[KIND]] && (!wanted.layer || wanted.layer === row[LAYER]);
  const has = (text) => words.every((word) => text.includes(word));
  const says = (row) => !words.length || has(`${row[CASE]} ${row[OP]} ${row[MESSAGE]} ${row[FINDING] ?? ""}`.toLowerCase());
  const unfiltered = !Object.values(wanted).some(Boolean);

  for (const finding of findings) {
    const named = has(finding.text);
    finding.node.hidden = !unfiltered && !finding.rows.some((row) => fits(row) && (named || says(row)));
  }
  const count = (root, n, of) =>
    (root.querySelector(".count").textContent = n === of ? number(n) : `${number(n)} of ${number(of)}`);
  for (const section of all(".findings")) {
    const left = all(".finding:not([hidden])", section).length;
    count(section, left, all(".finding", section).length);
    section.hidden = !left;
  }
  const chosen = rows.filter((row) => fits(row) && says(row));
  count(results, chosen.length, rows.length);
  const container = results.querySelector(".rows");
  if (chosen.length) list(container, chosen, PAGE);
  else container.replaceChildren(element("p", "quiet", rows.length ? "No result fits these filters." : "No results."));
}

function fill({ node, rows }) {
  const container = node.querySelector(".rows");
  if (container.hasChildNodes()) return;
  list(container, rows, rows.length > 3 ? 1 : 3);
  container.firstChild.open = true;
}

for (const finding of findings) finding.node.addEventListener("toggle", () => fill(finding));
if (findings.length) {
  findings[0].node.open = true;
  fill(findings[0]);
}

for (const button of all("#grid button")) {
  button.onclick = () => {
    for (const field of all("[name]", form)) field.value = button.dataset[field.name] ?? "";
    filter();
    form.scrollIntoView();
  };
}

for (const button of all(".copy")) {
  button.onclick = async () => {
    const source = button.nextElementSibling;
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      // A page served over plain HTTP, as by many CI servers, has no clipboard.
      getSelection().selectAllChildren(source);
      button.textContent = "Selected: now copy";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  };
}

form.hidden = false;
form.oninput = filter;
form.onsubmit = (event) => event.preventDefault();
form.onreset = () => setTimeout(filter);
filter();
