// The list of findings, the filter and the keys.

const byId = id => document.getElementById(id);
const [summary, ...findings] = byId("data").textContent.trim().split("\n").map(line => JSON.parse(line));
const SECTIONS = ["Shown to fail", "Findings", "In dependencies", "Probably harmless", "Accepted"];

/** What the list links to: each finding, then each kind of note that has anything in it. */
const entries = [
  ...SECTIONS.flatMap(section => findings.filter(finding => finding.section === section)).map(finding => ({
    id: finding.id,
    section: finding.section,
    link: [finding.title, html("small", {}, finding.locations.join(" · "))],
    words: [finding.id, finding.kind, finding.status, finding.title, ...finding.locations,
      ...finding.events.flatMap(event => [event.thread, event.test])].join(" ").toLowerCase(),
    view: () => viewFinding(finding, summary.sources),
  })),
  ...summary.notes.filter(([, items]) => items.length > 0).map(([title, items]) => ({
    id: title.split(" ")[0].toLowerCase(),
    section: "Notes",
    link: `${title} (${items.length})`,
    words: title.toLowerCase(),
    view: () => ({ elements: [html("h2", {}, title), html("ul", {}, items.map(item => html("li", {}, item)))] }),
  })),
];
let current, stepper;

function buildList() {
  let heading;
  for (const entry of entries) {
    if (entry.section !== heading?.textContent) byId("list").append(heading = html("h3", {}, entry.section));
    entry.heading = heading;
    entry.element = byId("list").appendChild(html("a", { href: `#${encodeURIComponent(entry.id)}` }, entry.link));
  }
}

function showSelected() {
  current?.element.removeAttribute("aria-current");
  current = entries.find(entry => entry.element.hash === location.hash) ?? entries[0];
  const view = current?.view() ?? { elements: [html("h2", {}, summary.verdict), html("p", {}, summary.coverage)] };
  stepper = view.stepper;
  byId("detail").replaceChildren(...view.elements);
  byId("detail").scrollTop = 0;
  current?.element.setAttribute("aria-current", "true");
  current?.element.scrollIntoView({ block: "nearest" });
}

function filter() {
  const words = byId("filter").value.toLowerCase().split(/\s+/);
  for (const entry of entries) entry.heading.hidden = true;
  for (const entry of entries) {
    entry.element.hidden = !words.every(word => entry.words.includes(word));
    entry.heading.hidden &&= entry.element.hidden;
  }
}

function moveInList(distance) {
  const shown = entries.filter(entry => !entry.element.hidden);
  const next = shown[shown.indexOf(current) + distance];
  if (!next) return;
  history.replaceState(null, "", next.element.hash);
  showSelected();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const leaveFilter = () => byId("filter").blur();
  const actions = event.target === byId("filter") ? { Escape: leaveFilter, Enter: leaveFilter } : {
    j: () => moveInList(1),
    k: () => moveInList(-1),
    ArrowRight: () => stepper?.move(1),
    ArrowLeft: () => stepper?.move(-1),
    o: () => stepper?.cross(),
    "/": () => byId("filter").focus(),
  };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

byId("verdict").textContent = summary.verdict;
byId("coverage").textContent = summary.coverage;
byId("filter").addEventListener("input", filter);
addEventListener("hashchange", showSelected);
addEventListener("keydown", onKey);
buildList();
showSelected();
