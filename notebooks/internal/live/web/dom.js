// Small helpers for building the page.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
function button(label, action, className = '') {
  return make('button', {type: 'button', className, onclick: () => void action()}, label);
}

/**
 * A notebook stores text whole, or as a list of lines.
 * @param {unknown} text
 */
function joined(text) {
  return (Array.isArray(text) ? text.join('') : String(text ?? '')).replace(/\r\n?/g, '\n');
}

/**
 * @param {string} text
 * @param {number} [before] the hash of what comes before it
 */
function hashOf(text, before = 0) {
  let sum = before;
  for (const letter of text) sum = Math.imul(sum, 31) + letter.charCodeAt(0) >>> 0;
  return sum;
}

function randomID() { return [...crypto.getRandomValues(new Uint32Array(2))].map(n => n.toString(36)).join(''); }

/** @param {string} text */
function fromBase64(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return bytes;
}

/**
 * Has the browser download something.
 * @param {string} name
 * @param {Blob} content
 */
function saveAs(name, content) {
  const href = URL.createObjectURL(content);
  make('a', {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const notices = make('div', {className: 'notices', role: 'status'});

/**
 * Says something about the whole page until it is dismissed, in place of the last on that topic.
 * @param {string} topic
 * @param {(Node | string)[]} content nothing, to take the notice away
 */
function notify(topic, ...content) {
  notices.querySelector(`.${topic}`)?.remove();
  if (content.length) notices.append(make('div', {className: topic}, make('p', {}, ...content), button('Dismiss', () => notify(topic))));
}
