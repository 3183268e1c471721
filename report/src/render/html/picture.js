// Drawing an order of steps, and the cycle of a deadlock.

const LABEL = 250, ROW = 36, FOLD = 18, NAME = 16, MARGIN = 24, CHARACTER = 7.3, CHARACTERS = 31;

/**
 * Draws one order, whose rows have these steps, in about this width. Returns the threads' names, the drawing below
 * them, and the element of each row. A row has one step, so its label may lie over the lanes to its right; only the
 * names need to be staggered.
 */
function drawOrder(threads, order, steps, room) {
  const gaps = threads.length - 1;
  const spacing = Math.min(Math.max((room - MARGIN - LABEL) / Math.max(gaps, 1), 28), LABEL + MARGIN);
  const x = lane => MARGIN + lane * spacing;
  const width = x(gaps) + LABEL;
  const staggered = threads.slice(0, -1).some(thread => thread.length * CHARACTER > spacing - 8);
  const nameY = lane => NAME * (staggered ? lane + 1 : 1);
  const folds = [], ys = [];
  let height = 2;
  for (const [, folded] of order.rows) {
    if (folded) folds.push(drawFold(folded, !ys.length, (height += FOLD) - FOLD / 2, width));
    ys.push((height += ROW) - ROW / 2);
  }
  const drawLane = (lane, y1, y2) => svg("line", { class: "lane", x1: x(lane), x2: x(lane), y1, y2 });
  const names = svg("svg", { class: "names", width, height: nameY(gaps) + 6 }, threads.map((thread, lane) => [
    svg("text", { class: "thread", x: x(lane) - 4, y: nameY(lane) },
      shorten(thread, CHARACTERS), svg("title", {}, thread)),
    drawLane(lane, nameY(lane) + 5, nameY(gaps) + 6),
  ]));
  const lanes = threads.map((_, lane) => drawLane(lane, 0, height));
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
  return { names, rows, drawing: svg("svg", { width, height: height + 2 }, lanes, folds, bars, arrows, rows) };
}

function drawFold(folded, isPrefix, y, width) {
  const label = count(folded, isPrefix ? "earlier step" : "more step");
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

/** The threads of a deadlock one below the other, so that any number fit. Each points at the one that it waits for. */
function drawCycle(events) {
  const LEFT = 26, BOX = 250, HEIGHT = 24, PITCH = 38, WIDTH = 640, top = index => 1 + index * PITCH;
  const middle = index => top(index) + HEIGHT / 2, centre = LEFT + BOX / 2;
  const parts = events.map((event, index) => {
    const next = event.waitsFor, wanted = "waits for " + shorten(unqualified(event.target ?? "the next"), 36);
    const [line, head] = next === index + 1
      ? [`M${centre},${top(index) + HEIGHT} V${top(next) - 7}`, `M${centre},${top(next)} l-4,-8 h8 z`]
      : [`M${LEFT},${middle(index)} H10 q-8,0 -8,-8 V${middle(next) + 8} q0,-8 8,-8 H${LEFT - 7}`,
        `M${LEFT},${middle(next)} l-8,-4 v8 z`];
    return [
      svg("rect", { class: "node", x: LEFT, y: top(index), width: BOX, height: HEIGHT, rx: HEIGHT / 2 }),
      svg("text", { class: "thread", x: centre, y: middle(index) + 4, "text-anchor": "middle" },
        shorten(event.thread, CHARACTERS)),
      svg("text", { x: LEFT + BOX + 12, y: middle(index) + 4 }, wanted, svg("title", {}, event.heading)),
      svg("path", { class: "arrow", d: line }),
      svg("path", { class: "head", d: head }),
    ];
  });
  const height = top(events.length - 1) + HEIGHT + 1;
  return svg("svg", { class: "cycle", width: WIDTH, viewBox: `0 0 ${WIDTH} ${height}` }, parts);
}
