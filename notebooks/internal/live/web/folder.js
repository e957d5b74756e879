// The files that cells read and write. The worker has them in disk.js; this copy outlasts it, and lists them for the reader.

const folderLimit = {bytes: 16 << 20, entries: 1000};
const homeFolder = '/work';

/** @param {number} bytes */
function sizeInWords(bytes) {
  if (bytes < 1 << 10) return bytes === 1 ? '1 byte' : `${bytes} bytes`;
  return bytes < 1 << 20 ? `${(bytes / (1 << 10)).toFixed(1)} KiB` : `${(bytes / (1 << 20)).toFixed(1)} MiB`;
}

class Folder {
  /** @type {DiskEntries} */
  original = new Map();
  entries = this.original;
  #list = make('ul', {});
  element = make('div', {className: 'files'}, make('b', {}, 'Files'), this.#list,
    make('p', {}, `What cells write lasts until you leave the page. There is room for ${folderLimit.bytes >> 20} MiB in ${folderLimit.entries} files and folders.`));

  /** @param {Record<string, string>} dataFiles in base64, by name */
  constructor(dataFiles) {
    const add = (/** @type {string} */ name, /** @type {Uint8Array<ArrayBuffer> | undefined} */ bytes) =>
      this.original.set(name, {bytes: bytes ?? new Uint8Array(), size: bytes?.length ?? 0, modified: 0, isFolder: !bytes});
    for (const name of ['/', '/tmp', homeFolder]) add(name, undefined);
    for (const [name, content] of Object.entries(dataFiles)) {
      for (const slash of name.matchAll(/\//g)) add(`${homeFolder}/${name.slice(0, slash.index)}`, undefined);
      add(`${homeFolder}/${name}`, fromBase64(content));
    }
    this.show(this.original);
  }

  /** @returns {DiskImage} */
  get image() {
    // The worker changes the one and not the other, so they must share nothing.
    return {entries: structuredClone(this.entries), original: this.original, home: homeFolder, limit: folderLimit};
  }

  /** @param {{entries: DiskEntries, wasFull: boolean}} report from the worker */
  take({entries, wasFull}) {
    const added = [...entries].find(([name, entry]) => !entry.isFolder && !this.entries.has(name) && name.startsWith(homeFolder));
    this.show(entries);
    if (wasFull) {
      notify('folder', `A cell could not write, since this page has room for ${folderLimit.bytes >> 20} MiB in ${folderLimit.entries} files and folders.`);
    } else if (added) {
      notify('folder', 'A cell wrote ', this.#link(added[0]), '. Click it to download it, or find it later under More.');
    }
  }

  /** @param {DiskEntries} entries */
  show(entries) {
    this.entries = entries;
    const files = [...entries].filter(([, entry]) => !entry.isFolder);
    this.#list.replaceChildren(...files.map(([name, {size}]) => make('li', {}, this.#link(name), sizeInWords(size))));
    this.element.hidden = files.length === 0;
  }

  /** @param {string} name */
  #link(name) {
    return button(name.replace(new RegExp(`^${homeFolder}/`), ''), () => {
      const entry = this.entries.get(name);
      if (entry) saveAs(name.slice(name.lastIndexOf('/') + 1), new Blob([entry.bytes.subarray(0, entry.size)], {type: 'application/octet-stream'}));
      else notify('folder', 'That file has been removed since.');
    }, 'file');
  }
}
