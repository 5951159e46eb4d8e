// The address holds the view: the filters, the open findings, the sections shown in full, and where to go.

const FIRST_FINDINGS = 5;
const CHOICES = ["target", "suite", "verdict", "layer"];

const form = document.getElementById("filters");
const fields = all("[name]", form);
const results = document.getElementById("results");
const targets = all("#grid thead th").slice(1).map((heading) => heading.textContent);

// A plain anchor, as the links have for a browser without scripts, names a place to go to.
const parse = (hash) => new URLSearchParams(hash.includes("=") ? hash.slice(1) : hash.replace("#", "at="));
let view = parse(location.hash);
let drawn;

function go(next, replace = false) {
  history[replace ? "replaceState" : "pushState"](null, "", `#${next}`);
  view = next;
  draw();
  arrive();
}

function changed(change) {
  const next = new URLSearchParams(view);
  next.delete("at");
  change(next);
  return next;
}

function count(section, n, of) {
  const said = n === of ? number(n) : `${number(n)} of ${number(of)}`;
  for (const node of all(`#${section.id} > h2 .count, nav [href="#${section.id}"] .count`)) node.textContent = said;
}

function show(section, shown) {
  for (const node of all(`#${section.id}, nav [href="#${section.id}"]`)) node.hidden = !shown;
}

function filter(wanted) {
  const filtered = Object.values(wanted).some(Boolean);
  const found = search(wanted.text);
  const fitting = new Set(kinds.filter((kind) => CHOICES.every((name) => [kind[name], ""].includes(wanted[name]))));
  const byFinding = new Set();
  for (const finding of findings) {
    const own = finding.rows.filter((row) => fitting.has(row.kind));
    finding.chosen = own.filter(found.row);
    if (!finding.chosen.length && found.finding(finding)) finding.chosen = own;
    if (!found.named.length) finding.chosen.forEach((row) => byFinding.add(row));
    finding.fits = !filtered || finding.chosen.length > 0;
    finding.node.querySelector(".rows").replaceChildren();
  }
  const chosen = rows.filter((row) => byFinding.has(row) || (fitting.has(row.kind) && found.row(row)));
  count(results, chosen.length, rows.length);
  const container = results.querySelector(".rows");
  if (chosen.length) list(container, chosen, filtered ? PAGE : FIRST_FINDINGS * 2, true);
  else container.replaceChildren(element("p", "quiet", rows.length ? "No result fits." : "No results."));
  const anything = chosen.length || rows.some(found.row);
  document.getElementById("answer").replaceChildren(...answer(found, anything, wanted.target ? [wanted.target] : targets));
  for (const suites of all("#suites")) show(suites, !filtered);
}

function draw() {
  const wanted = Object.fromEntries(fields.map((field) => [field.name, view.get(field.name) ?? ""]));
  for (const field of fields) if (field.value !== wanted[field.name]) field.value = wanted[field.name];
  if (drawn !== JSON.stringify(wanted)) filter(wanted);
  drawn = JSON.stringify(wanted);

  const open = new Set([...view.getAll("open"), view.get("at")]);
  for (const section of all(".findings")) {
    const own = findings.filter(({ node }) => node.parentNode === section);
    const fit = own.filter(({ fits }) => fits);
    const shown = view.getAll("all").includes(section.id) ? fit : fit.slice(0, FIRST_FINDINGS);
    for (const finding of own) {
      finding.node.open = open.has(finding.key);
      finding.node.hidden = !shown.includes(finding) && !(finding.node.open && finding.fits) && finding.key !== view.get("at");
      if (finding.node.open) fill(finding);
    }
    const more = section.querySelector(":scope > .more");
    more.hidden = fit.every(({ node }) => !node.hidden);
    more.textContent = `Show all ${number(fit.length)}`;
    count(section, fit.length, own.length);
    show(section, own.some(({ node }) => !node.hidden));
  }
}

function fill({ node, rows, chosen, fits }) {
  const container = node.querySelector(".rows");
  if (container.hasChildNodes()) return;
  const listed = fits ? chosen : rows;
  list(container, listed, listed.length > 3 ? 1 : 3, false);
  container.querySelector(".result > details")?.setAttribute("open", "");
  if (listed.length < rows.length) {
    container.prepend(element("p", "about", `${number(listed.length)} of its ${number(rows.length)} results fit the filters.`));
  }
}

const summaryOf = (key) => findings.find((finding) => finding.key === key)?.node.querySelector("summary");

function arrive(place = view.get("at")) {
  const node = place && (summaryOf(place) ?? document.getElementById(place)?.querySelector("h2"));
  if (node) focus(node, "start");
}

for (const finding of findings) {
  // The browser also opens a finding by itself, as when its own search finds a word inside.
  finding.node.ontoggle = () => {
    const open = new Set([...view.getAll("open"), view.get("at")].filter(summaryOf));
    if (finding.node.open === open.has(finding.key)) return;
    open[finding.node.open ? "add" : "delete"](finding.key);
    go(changed((next) => {
      next.delete("open");
      open.forEach((key) => next.append("open", key));
    }));
  };
}

for (const more of all(".findings > .more")) {
  more.onclick = () => {
    const hidden = findings.filter(({ node, fits }) => node.parentNode === more.parentNode && fits && node.hidden);
    go(changed((next) => next.append("all", more.parentNode.id)));
    focus(summaryOf(hidden[0].key));
  };
}

for (const button of all("#grid button")) button.onclick = () => go(new URLSearchParams({ ...button.dataset, at: "results" }));

// A link to a place keeps the filters; one that has filters of its own replaces them.
document.onclick = (event) => {
  const anchor = event.target.closest("a[href^='#']");
  if (!anchor || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const asked = parse(anchor.hash);
  const onlyPlace = [...asked.keys()].every((key) => key === "at");
  go(onlyPlace ? changed((next) => next.set("at", asked.get("at"))) : asked);
  if (!asked.has("at")) focus(document.getElementById("answer"));
};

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

// One search is one step of the history, however many keys it takes.
let typing;
form.oninput = ({ target }) => {
  const next = changed((next) => {
    next.delete("all");
    if (target.value) next.set(target.name, target.value);
    else next.delete(target.name);
  });
  go(next, target.name === "text" && typing === view);
  if (target.name === "text") typing = view;
  if (target.name !== "text" || document.querySelector("main").getBoundingClientRect().top < 0) {
    document.querySelector("main").scrollIntoView();
  }
};
form.onsubmit = (event) => event.preventDefault();
form.onreset = (event) => {
  event.preventDefault();
  go(new URLSearchParams());
};
onpopstate = () => {
  view = parse(location.hash);
  draw();
  arrive();
};

form.hidden = false;
draw();
arrive(view.get("at") ?? view.getAll("open").at(-1));
