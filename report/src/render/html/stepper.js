// The two orders of a picture side by side, with one step selected and its source below.

const SIDES = [
  { key: "recorded", name: "Recorded order", gloss: "what ran" },
  { key: "witness", name: "Witness", gloss: "what can run; the red steps are next" },
];
const FAILURE = { name: "The run that failed", gloss: "the order of the red steps made it fail" };
const WITNESS = 1, MIN_ROWS = 4;

class Stepper {
  constructor(picture, sources) {
    this.sources = sources;
    this.isFailure = picture.recorded.rows.length === 0;
    const folded = foldPicture(picture, ownership(sources));
    const unfold = html("input", { id: "unfold", type: "checkbox" });
    unfold.addEventListener("change", () => {
      this.draw(unfold.checked ? picture : folded);
      this.open();
    });
    this.figures = html("div", { class: this.isFailure ? "orders one" : "orders" });
    this.source = html("div", { id: "source", "aria-live": "polite" });
    this.element = html("section", { class: "stepper" }, this.figures, this.source, folded.folded > 0 &&
      html("label", { class: "faint" }, unfold, ` Show ${count(folded.folded, "step")} in dependencies and the JDK`));
    this.draw(folded);
  }

  draw(picture) {
    const room = document.getElementById("detail").clientWidth / (this.isFailure ? 1 : 2) - 64;
    this.picture = picture;
    this.orders = SIDES.map(({ key }, side) => {
      const order = picture[key], steps = order.rows.map(([index]) => picture.steps[index])
        .map(step => this.isFailure ? step : asSeenIn(side, step));
      const { names, drawing, rows } = drawOrder(picture.lanes, order, steps, room);
      rows.forEach((element, row) => element.addEventListener("click", () => this.select(side, row)));
      return { order, steps, rows, pane: html("div", { class: "pane" }, names, drawing) };
    });
    const figure = ({ name, gloss }, side) =>
      html("figure", {}, html("figcaption", {}, name, html("span", {}, gloss)), this.orders[side].pane);
    this.figures.replaceChildren(...this.isFailure ? [figure(FAILURE, WITNESS)] : SIDES.map(figure));
  }

  /** Once it is on the page: selects the finding's first step, and scrolls each order to the finding's steps. */
  open() {
    const critical = this.orders.map(({ steps }) => steps.flatMap((step, row) => step.critical ? [row] : []));
    this.select(WITNESS, critical[WITNESS][0] ?? 0);
    this.fit();
    this.orders.forEach(({ pane, rows }, side) => {
      pane.scrollTop = pane.scrollHeight;
      for (const row of critical[side].toReversed()) revealIn(pane, rows[row]);
    });
  }

  /** Gives the orders what the first screen has left, but room for a few steps at least. */
  fit() {
    const { pane } = this.orders[WITNESS];
    const top = pane.getBoundingClientRect().top + this.element.parentNode.scrollTop;
    const least = pane.firstChild.getBoundingClientRect().height + MIN_ROWS * ROW;
    const height = Math.max(innerHeight - top - this.source.offsetHeight - 32, least);
    for (const order of this.orders) order.pane.style.maxHeight = `${height}px`;
  }

  /** Selects the next or the previous step of the same order. */
  move(distance) {
    this.select(this.side, this.row + distance);
    this.reveal();
  }

  /** Selects the same step in the other order, if that has it. */
  cross() {
    const twin = this.twin();
    if (twin >= 0) {
      this.select(1 - this.side, twin);
    } else if (!this.isFailure) {
      this.showSource(`This step is not in the ${SIDES[1 - this.side].name.toLowerCase()}.`);
    }
    this.reveal();
  }

  twin() {
    return this.orders[1 - this.side].order.rows.findIndex(([step]) => step === this.step);
  }

  reveal() {
    const { pane, rows } = this.orders[this.side];
    if (!rows[this.row]) return;
    revealIn(pane, rows[this.row]);
    for (const element of [this.source, rows[this.row]]) element.scrollIntoView({ block: "nearest" });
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
    this.showSource();
  }

  showSource(remark) {
    const step = this.orders[this.side].steps[this.row], { frame } = step, source = this.sources[frame?.source];
    const near = Object.entries(source?.lines ?? {}).filter(([number]) => Math.abs(number - frame.line) <= 3);
    const lines = near.map(([number, text]) =>
      html("span", Number(number) === frame.line ? { class: "here" } : {}, `${number.padStart(5)}  ${text}`));
    this.source.replaceChildren(
      html("p", {}, html("b", {}, `${this.picture.lanes[step.lane]}: ${describeStep(step)} `),
        html("span", { class: "faint" }, frame?.text ?? `at ${step.location}`),
        remark && html("em", { class: "remark" }, remark)),
      source?.lines?.[frame.line] == null
        ? html("p", { class: "faint missing" }, `No source: ${whyNoSource(frame, source)}.`)
        : html("pre", {}, lines));
  }
}

/** A read that the witness has yet to run need not see its recorded value. It has the witness's, if that is known. */
function asSeenIn(side, step) {
  const isPending = side === WITNESS && step.critical && step.verb === "read";
  return isPending ? { ...step, value: step.witnessValue } : step;
}

function whyNoSource(frame, source) {
  if (!frame) return "the trace does not say which class this step is in";
  if (frame.jdk) return "this step is in the JDK";
  if (frame.source == null || frame.line == null) return `${frame.class} was compiled without debug information`;
  if (source) return source.withheld ?? `${source.path} does not have this line`;
  return `${frame.source} was not found. Name its folder or its -sources.jar with racewit report --sources`;
}

/** Scrolls a pane, and nothing around it, until a step is clear of its edges and of the threads' names. */
function revealIn(pane, step) {
  const box = () => step.getBoundingClientRect(), { top, left } = pane.getBoundingClientRect();
  pane.scrollTop -= Math.max(pane.firstChild.getBoundingClientRect().bottom + ROW - box().top, 0);
  pane.scrollTop += Math.max(box().bottom + 4 - (top + pane.clientHeight), 0);
  pane.scrollLeft += Math.max(box().right - (left + pane.clientWidth), 0);
  pane.scrollLeft -= Math.max(left - box().left, 0);
}
