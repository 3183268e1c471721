// Narrowing the list by words, by whose code it is, and by status.

const STATUSES = {
  fails: finding => finding.status === "fails",
  reproduced: finding => finding.status === "reproduced",
  predicted: finding => finding.status === "predicted",
  "not replayed": finding => !finding.status,
  "probably harmless": finding => finding.section === "Probably harmless",
  accepted: finding => finding.section === "Accepted",
};

class Filter {
  constructor(findings, onChange) {
    [this.words, this.own, this.status] = ["filter", "own", "status"].map(id => document.getElementById(id));
    for (const [status, has] of Object.entries(STATUSES)) {
      const number = findings.filter(has).length;
      if (number > 0) this.status.append(html("option", { value: status }, `${status} (${number})`));
    }
    for (const control of [this.words, this.own, this.status]) control.addEventListener("input", onChange);
  }

  get isEmpty() {
    return !this.words.value.trim() && !this.own.checked && !this.status.value;
  }

  clear() {
    [this.words.value, this.own.checked, this.status.value] = ["", false, ""];
  }

  admits(finding) {
    const words = this.words.value.toLowerCase().split(/\s+/);
    return (finding.own || !this.own.checked) && (STATUSES[this.status.value]?.(finding) ?? true) &&
      words.every(word => hasWord(finding, word));
  }
}

/** A project's tests also run its dependencies, so the names of tests and threads are searched only on request. */
function hasWord(finding, word) {
  const [, field, text] = word.match(/^(?:(test|thread):)?(.*)$/);
  const searched = field ? finding.events.map(event => event[field]) :
    [finding.id, finding.kind, finding.status, finding.title, finding.variable, finding.locations, finding.classes];
  return searched.flat().join(" ").toLowerCase().includes(text);
}
