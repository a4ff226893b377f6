// The scripts in this folder are joined into one module. Text reaches the page only through `el`, as text nodes.

const CONTROL = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** With the characters that could hide or reorder text spelt out. */
function printable(text) {
  return String(text).replace(CONTROL, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** el("p.muted", "text", child, [more children]). A child that is null, undefined, false or "" is left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes);
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child instanceof Node ? child : printable(child));
  }
  return node;
}

function having(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

const link = (selector, href, ...children) => having(el(selector, ...children), { href });
const button = (text, onclick) => Object.assign(el("button", text), { type: "button", onclick });
const heading = (text) => having(el("h1", text), { tabindex: -1 });
const mark = () => having(el("span.mark"), { "aria-hidden": true });
const spaced = (name) => name.replaceAll("_", " ");
const numeral = (number) => number.toLocaleString("en", { maximumFractionDigits: 6 });
const counted = (number, noun) => `${numeral(number)} ${noun}${number === 1 ? "" : "s"}`;
const shown = (value) => (typeof value === "string" ? value : JSON.stringify(value ?? null));

function address(parts, query = "") {
  return `#/${parts.map(encodeURIComponent).join("/")}${String(query) && `?${query}`}`;
}
