// Drawing an order of steps, and the cycle of a deadlock.

const LABEL = 250, ROW = 36, FOLD = 18, NAME = 16, MARGIN = 24, CHARACTER = 7.3, CHARACTERS = 31;

/**
 * Draws one order of a picture, in about this width. Returns the drawing, and the element of each row.
 * A row has one step, so its label may lie over the lanes to its right; only the threads' names need to be staggered.
 */
function drawOrder(picture, order, room) {
  // A value is that of the recorded run, which a read that is still to come need not see again.
  const isPending = step => order === picture.witness && step.critical && step.verb === "read";
  const steps = order.rows.map(([index]) => picture.steps[index])
    .map(it => isPending(it) ? { ...it, value: null } : it);
  const gaps = picture.lanes.length - 1;
  const spacing = Math.min(Math.max((room - MARGIN - LABEL) / gaps, 44), LABEL + MARGIN);
  const x = lane => MARGIN + lane * spacing;
  const width = x(gaps) + LABEL;
  const staggered = picture.lanes.slice(0, -1).some(thread => thread.length * CHARACTER > spacing - 8);
  const nameY = lane => NAME * (staggered ? lane + 1 : 1);
  const folds = [], ys = [];
  let height = nameY(gaps) + 8;
  for (const [, folded] of order.rows) {
    if (folded) folds.push(drawFold(folded, !ys.length, (height += FOLD) - FOLD / 2, width));
    ys.push((height += ROW) - ROW / 2);
  }
  const lanes = picture.lanes.map((thread, lane) => [
    svg("text", { class: "thread", x: x(lane) - 4, y: nameY(lane) },
      shorten(thread, CHARACTERS), svg("title", {}, thread)),
    svg("line", { class: "lane", x1: x(lane), x2: x(lane), y1: nameY(lane) + 5, y2: height }),
  ]);
  const bars = (order.bars ?? []).map(({ from, to }, index, all) => {
    const encloses = bar => steps[bar.from].lane === steps[from].lane && (bar.to ?? Infinity) > from;
    const depth = Math.min(all.slice(0, index).filter(encloses).length, 2);
    const box = { x: x(steps[from].lane) - 11 - 5 * depth, y: ys[from], width: 4,
      height: (ys[to] ?? height) - ys[from] };
    return svg("rect", { class: "bar", rx: 2, ...box }, svg("title", {}, `holds ${steps[from].target}`));
  });
  const arrows = (order.arrows ?? []).map(([from, to]) =>
    drawHandOff(x(steps[from].lane), ys[from], x(steps[to].lane), ys[to]));
  const rows = steps.map((step, row) => drawStep(step, x(step.lane), ys[row]));
  return { rows, drawing: svg("svg", { width, height: height + 2 }, lanes, folds, bars, arrows, rows) };
}

function drawFold(folded, isPrefix, y, width) {
  const label = `${folded.toLocaleString("en")} ${isPrefix ? "earlier" : "more"} step${folded === 1 ? "" : "s"}`;
  return [
    svg("line", { class: "fold", x1: 0, x2: width - CHARACTER * label.length, y1: y, y2: y }),
    svg("text", { class: "faint", x: width, y: y + 4, "text-anchor": "end" }, label),
  ];
}

function drawStep(step, x, y) {
  const value = step.value == null ? "" : ` = ${shorten(step.value.replace(/^object #/, "#"), 10)}`;
  const room = Math.max(CHARACTERS - step.verb.length - value.length, 6);
  const target = step.target == null ? "" : " " + shorten(unqualified(step.target), room);
  const action = step.verb + target + value, location = shorten(step.location, CHARACTERS);
  return svg("g", { class: step.critical ? "step critical" : "step" },
    svg("title", {}, describeStep(step)),
    svg("rect", { x: x + 7, y: y - ROW / 2 + 2, width: 12 + CHARACTER * Math.max(action.length, location.length),
      height: ROW - 4, rx: 5 }),
    svg("circle", { cx: x, cy: y, r: step.critical ? 5 : 3.5 }),
    svg("text", { class: "action", x: x + 13, y: y - 2 }, action),
    svg("text", { class: "faint", x: x + 13, y: y + 11 }, location));
}

function describeStep(step) {
  return [step.verb, step.target, step.value == null ? null : `= ${step.value}`].filter(part => part).join(" ");
}

/** An arrow that crosses between two rows, where it covers no text, and then runs down the receiver's lane. */
function drawHandOff(x1, y1, x2, y2) {
  const across = y1 + ROW / 2, turn = Math.sign(x2 - x1) * 6, tip = y2 - 4;
  const path = `M${x1},${y1} V${across - 6} q0,6 ${turn},6 H${x2 - turn} q${turn},0 ${turn},6 V${tip - 6}`;
  return [svg("path", { class: "arrow", d: path }), svg("path", { class: "head", d: `M${x2},${tip} l-4,-8 h8 z` })];
}

/** The threads of a deadlock in a row, each pointing at the one that it waits for. */
function drawCycle(events) {
  const BOX = 170, GAP = 210, left = index => 2 + index * (BOX + GAP);
  const parts = events.map((event, index) => {
    const wanted = "waits for " + shorten(unqualified(event.target ?? "it"), 18), next = event.waitsFor;
    const box = [
      svg("rect", { class: "node", x: left(index), y: 6, width: BOX, height: 34, rx: 17 }),
      svg("text", { class: "thread", x: left(index) + BOX / 2, y: 27, "text-anchor": "middle" },
        shorten(event.thread, 20)),
    ];
    const label = (x, y) => svg("text", { x, y, "text-anchor": "middle" }, wanted, svg("title", {}, event.heading));
    if (next === index + 1) {
      return [box, label(left(next) - GAP / 2, 16),
        svg("path", { class: "arrow", d: `M${left(index) + BOX},23 H${left(next) - 8}` }),
        svg("path", { class: "head", d: `M${left(next)},23 l-9,-4 v8 z` })];
    }
    const from = left(index) + BOX / 2, to = left(next) + BOX / 2;
    return [box, label((from + to) / 2, 80),
      svg("path", { class: "arrow", d: `M${from},40 v16 q0,8 -8,8 H${to + 8} q-8,0 -8,-8 v-8` }),
      svg("path", { class: "head", d: `M${to},40 l-4,9 h8 z` })];
  });
  return svg("svg", { class: "cycle", width: left(events.length) - GAP + 2, height: 88 }, parts);
}
