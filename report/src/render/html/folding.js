// Folding away what is not the user's own: the steps and frames of dependencies and of the JDK.

/** Code is the user's own if its source was found. With no such source at all, only the JDK's is not. */
function ownership(sources) {
  const isFound = source => source != null && !source.dependency, anyFound = Object.values(sources).some(isFound);
  return frame => !frame?.jdk && (!anyFound || frame?.class == null || isFound(sources[frame.source]));
}

/**
 * The picture with only the finding's steps, the user's own, and those that take a lock under which one of the
 * finding's steps runs. Lanes that are left empty are dropped.
 */
function foldPicture(picture, isOwn) {
  const kept = picture.steps.map(step => step.critical || isOwn(step.frame));
  for (const { rows, bars } of [picture.recorded, picture.witness]) {
    const stepAt = row => picture.steps[rows[row][0]];
    for (const { from, to } of bars ?? []) {
      const inside = rows.slice(from, to ?? rows.length).map(([step]) => picture.steps[step]);
      if (!inside.some(step => step.critical && step.lane === stepAt(from).lane)) continue;
      for (const row of [from, to ?? from]) kept[rows[row][0]] = true;
    }
  }
  const lanes = picture.lanes.map((_, lane) => lane)
    .filter(lane => picture.steps.some((step, index) => kept[index] && step.lane === lane));
  return {
    folded: kept.filter(isKept => !isKept).length,
    lanes: lanes.map(lane => picture.lanes[lane]),
    steps: picture.steps.map(step => ({ ...step, lane: lanes.indexOf(step.lane) })),
    recorded: foldOrder(picture.recorded, kept),
    witness: foldOrder(picture.witness, kept),
  };
}

function foldOrder(order, kept) {
  const rows = [], newRows = [];
  let hidden = 0;
  for (const [step, folded] of order.rows) {
    newRows.push(kept[step] ? rows.push([step, hidden + folded]) - 1 : null);
    hidden = kept[step] ? 0 : hidden + folded + 1;
  }
  const isKept = row => newRows[row] != null;
  return {
    rows,
    bars: (order.bars ?? []).filter(({ from, to }) => isKept(from) && isKept(to ?? from))
      .map(({ from, to }) => ({ from: newRows[from], to: newRows[to] })),
    arrows: (order.arrows ?? []).filter(ends => ends.every(isKept)).map(ends => ends.map(row => newRows[row])),
  };
}

/** A stack as runs of frames that are `shown` or not. Its innermost frame and the first few of the user's are shown. */
function foldStack(stack, isOwn) {
  const runs = [];
  let left = 3;
  stack.forEach((frame, depth) => {
    const shown = left > 0 && (depth === 0 || isOwn(frame));
    if (shown) left--;
    if (runs.at(-1)?.shown !== shown) runs.push({ shown, frames: [] });
    runs.at(-1).frames.push(frame);
  });
  return runs;
}
