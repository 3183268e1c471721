// Building elements. Strings only ever become text nodes or attributes, so the program's text stays text.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat(Infinity).filter(child => child));
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The text, cut to a number of characters. Its end is kept, since that is where Java names differ. */
function shorten(text, length) {
  return text.length > length ? "…" + text.slice(1 - length) : text;
}

/** A qualified name without its package. */
function unqualified(name) {
  return name.replace(/^([a-z_][\w]*\.)+(?=[A-Z])/, "");
}

/** Such as "1 step" or "1,200 steps". */
function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}
