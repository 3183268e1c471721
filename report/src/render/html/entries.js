// What the list links to. An entry has the `ids` that address it, its `findings`, and a `view` for each of its ids.

const SECTIONS = ["Shown to fail", "Findings", "In dependencies", "Probably harmless", "Accepted"];

/** Each finding or group of findings, then each kind of note that has anything in it. */
function listEntries(summary, findings) {
  const groups = new Map(summary.groups.flatMap(group => group.ids.map(id => [id, group])));
  const entries = SECTIONS.flatMap(section => findings.filter(it => it.section === section)).flatMap(finding => {
    const group = groups.get(finding.id);
    if (!group) return [findingEntry(finding, summary.sources)];
    if (group.ids[0] !== finding.id) return [];
    return [groupEntry(group, findings.filter(it => groups.get(it.id) === group), summary.sources)];
  });
  return [...entries, ...summary.notes.filter(([, items]) => items.length > 0).map(noteEntry)];
}

function findingEntry(finding, sources) {
  return {
    ids: [finding.id],
    findings: [finding],
    section: finding.section,
    link: [finding.title, html("small", {}, finding.locations.join(" · "))],
    view: () => viewFinding(finding, sources),
  };
}

/** A group shows one of its findings, below a folded list of them all. */
function groupEntry({ title, ids }, findings, sources) {
  const item = ({ id, variable, locations }) =>
    html("li", {}, html("a", { href: addressOf(id) }, unqualified(variable)), ` at ${locations.join(" and ")}`);
  return {
    ids,
    findings,
    section: findings[0].section,
    link: [title, html("small", {}, count(findings.length, "finding"))],
    view: id => {
      const { stepper, elements } = viewFinding(findings.find(finding => finding.id === id), sources);
      const caption = html("summary", {}, `${title}: this is one of ${count(findings.length, "finding")}`);
      const list = html("details", { class: "group" }, caption, html("ul", {}, findings.map(item)));
      return { stepper, elements: [list, ...elements] };
    },
  };
}

function noteEntry([title, items]) {
  return {
    ids: [title.split(" ")[0].toLowerCase()],
    findings: [],
    section: "Notes",
    link: `${title} (${items.length})`,
    view: () => ({ elements: [html("h2", {}, title), html("ul", {}, items.map(item => html("li", {}, item)))] }),
  };
}

function addressOf(id) {
  return `#${encodeURIComponent(id)}`;
}
