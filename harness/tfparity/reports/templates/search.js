// What a search finds, and the one answer for an op or a class that it names.

const MOST_ANSWERS = 4;
const MOST_SIMILAR = 8;

// An op, or a function or class such as framework.optimizers.Adam, with its results and its gaps in the coverage.
const subjects = new Map();
const subject = (name) => subjects.get(name) ?? subjects.set(name, { name, rows: [], gaps: [] }).get(name);
for (const row of rows) {
  const name = row.op || (row.kind.suite === "api" && row.id.split("/")[1]);
  if (name) (row.subject = subject(name)).rows.push(row);
}
for (const group of all(".names[data-state='Not covered'] p")) {
  const { target, suite } = group.parentNode.dataset;
  const gap = { target, suite, reason: group.querySelector("b")?.textContent };
  for (const name of group.querySelector("code").textContent.split(", ")) subject(name).gaps.push(gap);
}

// A word must start where a word of the text does, in camel case too: "race" is not in "Trace".
function wordFinder(word) {
  const pattern = new RegExp(word.replace(/[^\w]/g, "\\$&"), "gi");
  const starts = (text, at) => !/^(?:[a-z0-9][a-z]|[A-Z][a-z]|\d\d)/.test(text.slice(at - 1, at + 1));
  return (text) => text.search(pattern) >= 0 && [...text.matchAll(pattern)].some(({ index }) => !index || starts(text, index));
}

function search(text) {
  const words = text.split(/\s+/).filter(Boolean);
  const finders = words.map(wordFinder);
  const has = (said) => finders.every((finds) => finds(said));
  const dotted = (name) => `.${name.toLowerCase()}.`;
  const similar = words.length === 1 ? [...subjects.values()].filter(({ name }) => has(name)) : [];
  const named = new Set(similar.filter(({ name }) => dotted(name).includes(dotted(words[0]))));
  return {
    text: words.join(" "),
    named: [...named],
    similar: similar.filter((one) => !named.has(one)),
    row: (row) => !words.length
      || (named.size ? named.has(row.subject) : has(`${row.id} ${row.op} ${row.kind.verdict} ${row.message}`)),
    finding: ({ key, title, text }) =>
      named.size ? title.split(/\W+/).includes(words[0]) : has(text) || key === words[0],
  };
}

function tell(own, gap) {
  const compared = own.filter((row) => !UNCOMPARED.includes(row.kind.verdict));
  const failing = own.filter(isFailing);
  const refused = own.filter((row) => row.kind.verdict === "refused").length;
  const agreed = compared.length - refused;
  const uncompared = own.filter((row) => UNCOMPARED.includes(row.kind.verdict));
  const reasons = [...new Set(uncompared.map((row) => row.message))];
  const said = [
    failing.length ? element("b", "bad", `${number(failing.length)} of ${number(compared.length)} results fail. `)
      : element("b", "", agreed ? `No result fails; ${number(agreed)} compared in value. ` : refused ? "No value was compared. " : "Not tested. "),
    refused && `${number(refused)} refused by both sides. `,
    uncompared.length && `${number(uncompared.length)} not compared: ${reasons.slice(0, 3).join("; ")}${reasons[3] ? "; …" : "."} `,
    gap && !failing.length && `Not covered: ${gap.reason}.`,
  ];
  const owners = new Set(failing.map((row) => row.finding).filter(Boolean));
  return element("dd", "", ...said, ...[...owners].map((finding) => element("div", "", findingLink(finding))));
}

function card({ name, rows, gaps }, targets) {
  const places = [...new Set([...rows.map((row) => row.kind), ...gaps].map(({ suite }) => suite))]
    .flatMap((suite) => targets.map((target) => ({ suite, target })));
  const lines = places.flatMap(({ suite, target }) => {
    const here = (place) => place.suite === suite && place.target === target;
    return [element("dt", "", `${suite} on ${target}`), tell(rows.filter((row) => here(row.kind)), gaps.find(here))];
  });
  return element("div", "card", element("h2", "", name), element("dl", "", ...lines));
}

function answer(found, anything, targets) {
  const others = [...found.named.slice(MOST_ANSWERS), ...found.similar];
  const links = others.slice(0, MOST_SIMILAR).flatMap(({ name }) => [link({ text: name }, name), " "]);
  const rest = others.length > MOST_SIMILAR && `and ${number(others.length - MOST_SIMILAR)} more`;
  const unknown = found.text && !anything && !found.named.length;
  return [
    ...found.named.slice(0, MOST_ANSWERS).map((one) => card(one, targets)),
    unknown && element("p", "warning", `No result mentions “${found.text}”. If it is an op or a class, this run did not test it.`),
    links.length && element("p", "similar", "Similar names: ", ...links, rest),
  ].filter(Boolean);
}
