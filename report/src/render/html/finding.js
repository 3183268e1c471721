// The view of one finding, and stepping through its picture.

/** Returns the finding's elements, and a stepper if it has a picture. */
function viewFinding(finding, sources) {
  const { confirmation, acceptance, status } = finding;
  const note = (kind, label, ...text) =>
    html("div", { class: `note ${kind}` }, label && html("b", {}, label + " "), text);
  const cycle = finding.events.filter(event => event.waitsFor != null);
  const stepper = finding.picture && new Stepper(finding.picture, sources);
  const elements = [
    html("h2", {}, finding.title, html("span", { class: "tag" }, finding.id),
      status && html("span", { class: `tag ${status}` }, status)),
    acceptance && note("calm", `Accepted by ${acceptance.by}:`, acceptance.reason),
    confirmation && note(status, "", confirmation.summary, confirmation.output && html("pre", {}, confirmation.output)),
    finding.benign && note("calm", "Probably harmless:", finding.benign),
    cycle.length > 0 && html("figure", {}, html("figcaption", {}, "The cycle"), drawCycle(cycle)),
    html("div", { class: "cards" }, finding.events.map(event => viewEvent(event, sources))),
    finding.inputs.length > 0 && note("", "Inputs:", html("pre", {}, finding.inputs.join("\n"))),
    finding.hints.map(hint => note("", "Hint:", hint)),
    note("", finding.replay ? "Replay:" : "Witness:",
      html("code", { class: "command" }, finding.replay ?? finding.witness)),
    stepper?.elements,
  ];
  return { stepper, elements: elements.flat().filter(element => element) };
}

function viewEvent(event, sources) {
  const SHOWN = 6;
  const frames = stack => stack.map(frame => viewFrame(frame, sources));
  const folded = (summary, stack) => html("details", {}, html("summary", {}, summary), frames(stack));
  const rest = event.stack.slice(SHOWN);
  return html("section", { class: "card" },
    html("h3", {}, event.heading),
    event.test && html("p", { class: "faint" }, `in test ${event.test}`),
    frames(event.stack.slice(0, SHOWN)),
    rest.length > 0 && folded(`${rest.length} more`, rest),
    (event.context ?? []).map(([summary, stack]) => folded(summary, stack)));
}

function viewFrame(frame, sources) {
  const line = sources[frame.source]?.lines?.[frame.line];
  const attributes = { class: frame.jdk ? "frame faint" : "frame", title: frame.class ?? "" };
  const parts = frame.text.split(/(?=\()/).map(part => html("span", {}, part));
  return html("div", attributes, parts, line && html("code", {}, line.trim()));
}

/** The two orders side by side, with one step selected and its source below. */
class Stepper {
  constructor(picture, sources) {
    this.picture = picture;
    this.sources = sources;
    const room = document.getElementById("detail").clientWidth / 2 - 64;
    this.orders = [picture.recorded, picture.witness].map(order => ({ order, ...drawOrder(picture, order, room) }));
    this.orders.forEach(({ rows }, side) =>
      rows.forEach((element, row) => element.addEventListener("click", () => this.select(side, row))));
    const captions = [["Recorded order", "what ran"], ["Witness", "what can run; the red steps are next"]];
    const figures = this.orders.map(({ drawing }, side) => html("figure", {},
      html("figcaption", {}, captions[side][0], html("span", {}, captions[side][1])), drawing));
    this.source = html("div", { id: "source", "aria-live": "polite" });
    this.elements = [html("div", { class: "orders" }, figures), this.source];
    this.select(1, Math.max(picture.witness.rows.findIndex(([step]) => picture.steps[step].critical), 0));
  }

  /** Selects the next or the previous step of the same order. */
  move(distance) {
    this.select(this.side, this.row + distance);
    this.orders[this.side].rows[this.row]?.scrollIntoView({ block: "center", inline: "nearest" });
  }

  /** Selects the same step in the other order, or the last there if that order does not have it. */
  cross() {
    const { rows } = this.orders[1 - this.side].order;
    const twin = rows.findIndex(([step]) => step === this.step);
    this.select(1 - this.side, twin < 0 ? rows.length - 1 : twin);
  }

  select(side, row) {
    const selected = this.orders[side].order.rows[row];
    if (!selected) return;
    Object.assign(this, { side, row, step: selected[0] });
    this.orders.forEach(({ order, rows }, eachSide) => rows.forEach((element, eachRow) => {
      const same = order.rows[eachRow][0] === this.step;
      element.classList.toggle("selected", same && eachSide === side);
      element.classList.toggle("twin", same && eachSide !== side);
    }));
    this.showSource(this.picture.steps[this.step]);
  }

  showSource(step) {
    const { frame } = step, source = this.sources[frame?.source];
    const near = Object.entries(source?.lines ?? {}).filter(([number]) => Math.abs(number - frame.line) <= 3);
    const lines = near.map(([number, text]) =>
      html("span", Number(number) === frame.line ? { class: "here" } : {}, `${number.padStart(5)}  ${text}`));
    this.source.replaceChildren(
      html("p", {}, html("b", {}, `${this.picture.lanes[step.lane]}: ${describeStep(step)} `),
        html("span", { class: "faint" }, frame?.text ?? `at ${step.location}`)),
      html("pre", {}, lines));
  }
}
