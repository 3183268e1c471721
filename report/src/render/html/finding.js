// The view of one finding.

/** Returns the finding's elements, and a stepper if it has a picture. */
function viewFinding(finding, sources) {
  const { confirmation, acceptance, status } = finding;
  const cycle = finding.events.filter(event => event.waitsFor != null);
  const stepper = finding.picture && new Stepper(finding.picture, sources);
  const elements = [
    html("h2", {}, finding.title, html("span", { class: "tag" }, finding.id),
      status && html("span", { class: `tag ${status}` }, status)),
    acceptance && note("calm", `Accepted by ${acceptance.by}:`, acceptance.reason),
    confirmation && note(status, "", confirmation.summary, confirmation.output && html("pre", {}, confirmation.output)),
    finding.benign && note("calm", "Probably harmless:", finding.benign),
    cycle.length > 0 && html("figure", { "aria-label": "The cycle" }, drawCycle(cycle)),
    html("div", { class: "cards" }, finding.events.map(event => viewEvent(event, sources))),
    finding.inputs.length > 0 && note("", "Inputs:", html("pre", {}, finding.inputs.join("\n"))),
    finding.hints.length > 0 && note("", "Hint:", finding.hints.join(" ")),
    stepper?.element,
    finding.replay ? viewCommand(finding.replay) : note("", "Witness:", html("code", {}, finding.witness)),
  ];
  return { stepper, elements: elements.filter(element => element) };
}

function note(kind, label, ...text) {
  return html("div", { class: `note ${kind}` }, label && html("b", {}, label + " "), text);
}

function viewCommand(command) {
  const code = html("code", { class: "command" }, command), button = html("button", { id: "copy" }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      // A page that is served over plain HTTP, as by many CI servers, has no `navigator.clipboard`.
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    }
  });
  return note("", "Replay,", "in the folder where racewit ran: ", button, code);
}

function viewEvent(event, sources) {
  const isOwn = ownership(sources), frames = stack => stack.map(frame => viewFrame(frame, sources));
  const folded = (summary, ...children) => html("details", {}, html("summary", {}, summary), children);
  const viewStack = stack => foldStack(stack, isOwn).map(run => {
    if (run.shown) return frames(run.frames);
    const number = run.frames.reduce((sum, frame) => sum + (frame.frames ?? 1), 0);
    const where = run.frames.every(frame => frame.jdk) ? "the JDK" : "dependencies";
    return folded(run.frames.some(isOwn) ? count(number, "more frame") : `${count(number, "frame")} in ${where}`,
      frames(run.frames));
  });
  return html("section", { class: "card" },
    html("h3", {}, event.heading),
    event.test && html("p", { class: "faint test", title: event.test }, `in test ${unqualified(event.test)}`),
    viewStack(event.stack),
    event.callers && html("p", { class: "faint callers" }, event.callers),
    (event.context ?? []).map(([summary, stack]) => folded(summary, viewStack(stack))));
}

function viewFrame(frame, sources) {
  const line = sources[frame.source]?.lines?.[frame.line];
  const attributes = { class: frame.jdk ? "frame faint" : "frame", title: frame.class ?? "" };
  const parts = frame.text.split(/(?=\()/).map(part => html("span", {}, part));
  return html("div", attributes, parts, line && html("code", {}, line.trim()));
}
