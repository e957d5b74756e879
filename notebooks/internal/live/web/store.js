// Keeps the reader's work in the browser. Each cell has an entry of its own, so two tabs never undo each other.

/**
 * Version 1 of an entry, whose key is `queenslab-work:1:<page>:<cell's id>`.
 * @typedef {object} Kept
 * @property {string} notebook its file name, by which work is found when a page has moved
 * @property {string} type
 * @property {string | null} source null while it is the page's
 * @property {string | null} base the page's source when the reader changed it; null in a cell that they added
 * @property {string} after the id of the cell above, or '' at the top
 * @property {number} count when it last ran, or 0
 * @property {boolean} removed
 * @property {Output[] | null} outputs as text; null while they are the page's
 * @property {boolean} stale the source has changed since those outputs
 * @property {number} [context] a hash of the cells that those outputs may depend on, as they then stood
 * @property {string} [run] names the run that gave those outputs, whose displays may be in displays.js
 * @property {object} [attachments] the pictures that were pasted into it, as a notebook stores them
 */

/** @typedef {Map<string, Omit<Kept, 'notebook'> | undefined>} Work by cell; undefined for the page's version */

const storePrefix = 'queenslab-work:1:';

class Store {
  page = pageAt(location.pathname);
  /** @type {Set<string>} The cells whose work is only on the screen. */
  unsaved = new Set();

  /** @param {string} notebook */
  constructor(notebook) {
    this.notebook = notebook;
    try {
      localStorage.removeItem(storePrefix);
    } catch (error) {
      this.#warn(error);
    }
  }

  /** @param {unknown} error */
  #warn(error) {
    const full = error instanceof DOMException && error.name === 'QuotaExceededError';
    notify('storage', full ? 'This browser’s storage is full, so your latest work is not kept.' : 'This browser does not let the page keep your work.',
      ' Use “Download notebook” before you leave.');
  }

  /** Returns the entries for this notebook, by page and then by cell. */
  read() {
    /** @type {Map<string, Map<string, Kept>>} */
    const pages = new Map([[this.page, new Map()]]);
    try {
      for (const [key, text] of Object.entries(localStorage)) {
        const [, page, id] = (key.startsWith(storePrefix) && /^([^:]*):(.*)$/s.exec(key.slice(storePrefix.length))) || [];
        const kept = page && parseKept(text);
        if (kept && (page === this.page || kept.notebook === this.notebook)) pages.set(page, (pages.get(page) ?? new Map()).set(id, kept));
      }
    } catch (error) {
      this.#warn(error);
    }
    return pages;
  }

  /**
   * @param {string} id
   * @param {Omit<Kept, 'notebook'> | undefined} kept undefined if there is nothing to keep
   */
  write(id, kept) {
    const key = `${storePrefix}${this.page}:${id}`, notebook = this.notebook;
    try {
      try {
        if (kept) localStorage.setItem(key, JSON.stringify({...kept, notebook}));
        else localStorage.removeItem(key);
      } catch { // the code matters more than its outputs
        localStorage.setItem(key, JSON.stringify({...kept, notebook, outputs: []}));
      }
      if (this.unsaved.delete(id) && this.unsaved.size === 0) notify('storage');
    } catch (error) {
      if (!this.unsaved.has(id)) this.#warn(error);
      this.unsaved.add(id);
    }
  }

  /**
   * A note is about the page as a whole. Its key is `queenslab-<topic>:1:<page>`.
   * @param {'aside' | 'saved' | 'answers'} topic
   * @returns {any} undefined if there is none
   */
  readNote(topic) {
    try {
      return JSON.parse(localStorage.getItem(`queenslab-${topic}:1:${this.page}`) ?? '');
    } catch {
      return undefined;
    }
  }

  /**
   * Reports whether the note could be kept.
   * @param {'aside' | 'saved' | 'answers'} topic
   * @param {unknown} note undefined to remove it
   */
  writeNote(topic, note) {
    const key = `queenslab-${topic}:1:${this.page}`;
    try {
      if (note) localStorage.setItem(key, JSON.stringify(note));
      else localStorage.removeItem(key);
      return true;
    } catch {
      return false;
    }
  }

  /** @param {(id: string, kept: Kept | undefined) => void} changed gets each change that another tab makes */
  watch(changed) {
    const own = `${storePrefix}${this.page}:`;
    addEventListener('storage', ({key, newValue}) => {
      if (key?.startsWith(own) && !this.unsaved.has(key.slice(own.length))) changed(key.slice(own.length), parseKept(newValue));
    });
  }
}

/**
 * @param {string | null} text
 * @returns {Kept | undefined}
 */
function parseKept(text) {
  try {
    const kept = JSON.parse(text ?? '');
    return {...kept, outputs: kept.outputs && asText(kept.outputs)};
  } catch {
    return undefined;
  }
}
