// The list of findings, the address and the keys.

const byId = id => document.getElementById(id);
const [summary, ...findings] = byId("data").textContent.trim().split("\n").map(line => JSON.parse(line));
const entries = listEntries(summary, findings), filter = new Filter(findings, followFilter), detail = byId("detail");
const listed = () => entries.filter(entry => !entry.element.hidden);
let current, stepper;

function buildList() {
  let heading;
  for (const entry of entries) {
    if (entry.section !== heading?.textContent) byId("list").append(heading = html("h3", {}, entry.section));
    entry.heading = heading;
    entry.element = byId("list").appendChild(html("a", {}, entry.link));
  }
}

/** Hides the entries that the filter rules out, and points each of the rest at its first finding that is left. */
function narrowList() {
  let admitted = 0;
  for (const entry of entries) entry.heading.hidden = true;
  for (const entry of entries) {
    entry.left = filter.isEmpty ? entry.ids : entry.findings.filter(it => filter.admits(it)).map(it => it.id);
    admitted += Math.min(entry.left.length, entry.findings.length);
    entry.element.href = addressOf(entry.left[0] ?? entry.ids[0]);
    entry.element.hidden = entry.left.length === 0;
    entry.heading.hidden &&= entry.element.hidden;
  }
  byId("count").textContent = (filter.isEmpty ? "" : `${admitted} of `) + count(findings.length, "finding");
}

function followFilter() {
  narrowList();
  if (current?.entry.left.includes(current.id)) return;
  const [first] = listed();
  if (first) history.replaceState(null, "", first.element.hash);
  showFirst();
}

function clearFilter() {
  filter.clear();
  narrowList();
}

function followAddress() {
  if (!location.hash) return showFirst();
  const isAddressed = id => addressOf(id) === location.hash, entry = entries.find(it => it.ids.some(isAddressed));
  if (!entry) {
    return showMessage(`This report has no finding ${location.hash.slice(1)}`,
      "It may have been fixed, or the link may be to another run's report.");
  }
  if (!entry.left.some(isAddressed)) clearFilter();
  show(entry, entry.ids.find(isAddressed));
}

function showFirst() {
  const [first] = listed();
  if (first) return show(first, first.left[0]);
  if (filter.isEmpty) return showMessage(summary.verdict, summary.coverage);
  const button = html("button", { id: "clear" }, "Clear the filter");
  button.addEventListener("click", () => {
    clearFilter();
    followAddress();
  });
  showMessage("No finding matches the filter", button);
}

function show(entry, id) {
  present({ entry, id }, entry.view(id));
  entry.element.setAttribute("aria-current", "true");
  entry.element.scrollIntoView({ block: "nearest" });
  if (byId("list").contains(document.activeElement)) entry.element.focus();
}

function showMessage(title, text) {
  present(null, { elements: [html("h2", {}, title), html("p", {}, text)] });
}

function present(selected, view) {
  current?.entry.element.removeAttribute("aria-current");
  [current, stepper] = [selected, view.stepper];
  detail.replaceChildren(...view.elements);
  detail.scrollTop = 0;
  stepper?.open();
}

function moveInList(distance) {
  const shown = listed(), next = shown[current ? shown.indexOf(current.entry) + distance : 0];
  if (!next) return;
  history.pushState(null, "", next.element.hash);
  followAddress();
  next.element.focus();
}

/** The keys that scroll act on the finding, wherever the focus is. */
function scrollingKeys() {
  const scrolled = getComputedStyle(detail).overflowY === "auto" ? detail : document.scrollingElement;
  const by = pixels => () => scrolled.scrollBy(0, pixels), page = scrolled.clientHeight * 0.9;
  return {
    ArrowDown: by(48), ArrowUp: by(-48), PageDown: by(page), PageUp: by(-page),
    End: by(scrolled.scrollHeight), Home: by(-scrolled.scrollHeight),
  };
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const leave = () => current ? current.entry.element.focus() : event.target.blur();
  const shortcuts = {
    j: () => moveInList(1),
    k: () => moveInList(-1),
    ArrowRight: () => stepper?.move(1),
    ArrowLeft: () => stepper?.move(-1),
    o: () => stepper?.cross(),
    "/": () => filter.words.focus(),
  };
  const actions = event.target === filter.words ? { Escape: leave, Enter: leave } :
    event.target === filter.status ? shortcuts : { ...shortcuts, ...scrollingKeys() };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
}

byId("verdict").textContent = summary.verdict;
byId("coverage").textContent = summary.coverage;
addEventListener("hashchange", followAddress);
addEventListener("keydown", onKey);
addEventListener("resize", () => stepper?.fit());
buildList();
narrowList();
followAddress();
