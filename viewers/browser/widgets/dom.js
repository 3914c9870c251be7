// Making elements. Text only ever becomes a text node, so no name can turn into markup.

/** @typedef {Node | string | false | null | undefined} Content false, null and undefined are left out */
/** @typedef {string | number | boolean | undefined | ((event: any) => void)} Setting */

/** @param {(Content | Content[])[]} content */
function present(content) {
  return /** @type {(Node | string)[]} */ (content.flat().filter(Boolean));
}

/**
 * A setting is a listener if it is a function, and else an attribute, which false and undefined leave out.
 * @param {Element} element
 * @param {Record<string, Setting>} settings
 * @param {(Content | Content[])[]} content
 */
function furnished(element, settings, content) {
  for (const [name, value] of Object.entries(settings)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...present(content));
  return element;
}

/**
 * An XHTML element, which is what an XML document needs.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Record<string, Setting>} settings a string is the class
 * @param {(Content | Content[])[]} content
 */
export function el(tag, settings = "", ...content) {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  furnished(element, typeof settings === "string" ? { class: settings || false } : settings, content);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Record<string, Setting>} settings
 * @param {(Content | Content[])[]} content
 */
export function svg(tag, settings, ...content) {
  return furnished(document.createElementNS("http://www.w3.org/2000/svg", tag), settings, content);
}

/**
 * Downloads a file that is named after this page.
 * @param {string} url of its data
 * @param {string} ending of its name
 */
export function saveFile(url, ending) {
  const page = decodeURIComponent(location.pathname.split("/").pop() ?? "").replace(/\.\w+$/, "");
  el("a", { href: url, download: `${page || "nestlog"}${ending}` }).click();
}

/**
 * @param {Element} element
 * @param {(Content | Content[])[]} content
 */
export function fill(element, ...content) {
  element.replaceChildren(...present(content));
}

/**
 * @param {string} label
 * @param {string} tip
 * @param {() => void} click
 */
export function button(label, tip, click) {
  return el("button", { type: "button", "data-tip": tip, click }, label);
}

/**
 * A button, and the dialog that it opens. Escape or a click outside closes that too.
 * @param {string} label
 * @param {string} tip
 * @param {Content[]} content
 */
export function dialogButton(label, tip, ...content) {
  const close = () => dialog.close();
  /** @type {HTMLDialogElement} */
  const dialog = el(
    "dialog",
    { "aria-label": label, click: (event) => event.target === dialog && close() },
    el("div", "", content, button("Close", "", close))
  );
  return [button(label, tip, () => dialog.showModal()), dialog];
}

/**
 * A labelled list to choose from, which is hidden if there is no choice.
 * @param {string} label
 * @param {{id: string, label: string}[]} choices
 * @param {(id: string) => void} choose
 */
export function chooser(label, choices, choose) {
  const options = choices.map((choice) => el("option", { value: choice.id }, choice.label));
  const select = el("select", { "aria-label": label, change: () => choose(select.value) }, options);
  return { select, element: el("label", { class: "field", hidden: choices.length < 2 }, label, select) };
}

/**
 * The choice with this id, or else the first.
 * @template {{id: string}} Choice
 * @param {Choice[]} choices
 * @param {string} id
 */
export function chosen(choices, id) {
  return choices.find((choice) => choice.id === id) ?? choices[0];
}

/**
 * A listener for keydown. Keys that are pressed with a modifier are left to the browser.
 * @param {Record<string, () => void>} actions by the name of the key
 */
export function onKeys(actions) {
  return (/** @type {KeyboardEvent} */ event) => {
    const isShortcut = event.metaKey || (event.ctrlKey !== event.altKey && !event.getModifierState("AltGraph"));
    if (isShortcut || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    actions[event.key]();
  };
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/**
 * A length for CSS.
 * @param {number} fraction
 */
export function cssPercent(fraction) {
  return `${(100 * clamp(fraction || 0, 0, 1)).toFixed(2)}%`;
}
