// Runs in the Web Worker. Go's package os calls Node's file system, so this is as much of one as it needs, in memory.

/**
 * @typedef {{bytes: Uint8Array<ArrayBuffer>, size: number, modified: number, isFolder: boolean}} DiskEntry
 * @typedef {Map<string, DiskEntry>} DiskEntries by absolute path
 * @typedef {{entries: DiskEntries, original: DiskEntries, home: string, limit: {bytes: number, entries: number}}} DiskImage
 */

const openFlags = {O_WRONLY: 1, O_RDWR: 2, O_CREAT: 4, O_TRUNC: 8, O_APPEND: 16, O_EXCL: 32, O_DIRECTORY: 64};

/** @param {string} code such as ENOENT, which Go turns into its own error */
function diskError(code) { return Object.assign(new Error(code), {code}); }

class Disk {
  /** @type {Map<number, {entry: DiskEntry, flags: number, at: number}>} by descriptor */
  #opened = new Map();
  #descriptors = 2;
  /** @type {{entries: DiskEntries, folder: string} | undefined} The reader's files, while a check has others. */
  #aside;
  #reportIsDue = false;
  #wasFull = false;

  /** @param {DiskImage} image */
  constructor(image) {
    this.image = image;
    this.entries = image.entries;
    this.folder = image.home;
  }

  /** Gives a check the page's own files alone, as the teacher's marking does. */
  setAside() {
    this.#aside = {entries: this.entries, folder: this.folder};
    this.entries = structuredClone(this.image.original);
    this.folder = this.image.home;
  }

  bringBack() {
    Object.assign(this, this.#aside);
    this.#aside = undefined;
  }

  /** Soon sends the page a copy, which outlasts this worker. */
  #changed() {
    if (this.#reportIsDue || this.#aside) return;
    this.#reportIsDue = true;
    setTimeout(() => {
      postMessage({entries: this.#aside?.entries ?? this.entries, wasFull: this.#wasFull});
      this.#reportIsDue = this.#wasFull = false;
    }, 50);
  }

  #full() {
    this.#wasFull ||= !this.#aside;
    this.#changed();
    return diskError('ENOSPC');
  }

  /** @param {string} name */
  resolve(name) {
    const parts = [];
    for (const part of (name.startsWith('/') ? name : `${this.folder}/${name}`).split('/')) {
      if (part === '..') parts.pop();
      else if (part && part !== '.') parts.push(part);
    }
    return '/' + parts.join('/');
  }

  /** @param {string} name */
  #find(name) {
    const entry = this.entries.get(this.resolve(name));
    if (entry) return entry;
    this.#findFolder(`${name}/..`);
    throw diskError('ENOENT');
  }

  /** @param {string} name */
  #findFolder(name) {
    if (!this.#find(name).isFolder) throw diskError('ENOTDIR');
  }

  /** @param {string} name */
  #below(name) {
    const start = this.resolve(name).replace(/\/?$/, '/');
    return [...this.entries.keys()].filter(path => path.startsWith(start) && path !== start).map(path => path.slice(start.length));
  }

  /**
   * @param {string} name
   * @param {boolean} isFolder
   */
  #create(name, isFolder) {
    if (this.entries.has(this.resolve(name))) throw diskError('EEXIST');
    this.#findFolder(`${name}/..`);
    if (this.entries.size >= this.image.limit.entries) throw this.#full();
    this.entries.set(this.resolve(name), {bytes: new Uint8Array(), size: 0, modified: Date.now(), isFolder});
    this.#changed();
  }

  /**
   * @param {DiskEntry} entry
   * @param {number} size
   */
  #resize(entry, size) {
    if (entry.isFolder) throw diskError('EISDIR');
    let others = 0;
    for (const other of this.entries.values()) if (other !== entry) others += other.size;
    if (others + size > this.image.limit.bytes) throw this.#full();
    if (size > entry.bytes.length || size < entry.size) {
      const kept = entry.bytes.subarray(0, Math.min(size, entry.size));
      entry.bytes = new Uint8Array(Math.ceil(1.5 * size));
      entry.bytes.set(kept);
    }
    entry.size = size;
    entry.modified = Date.now();
    this.#changed();
  }

  /** @param {number} descriptor */
  #file(descriptor) {
    const file = this.#opened.get(descriptor);
    if (!file) throw diskError('EBADF');
    return file;
  }

  /** @param {DiskEntry} entry */
  #describe({size, modified, isFolder}) {
    return {
      dev: 0, ino: 0, nlink: 1, uid: 0, gid: 0, rdev: 0, blksize: 4096, blocks: 0, mode: isFolder ? 0o40755 : 0o100644,
      size, atimeMs: modified, mtimeMs: modified, ctimeMs: modified, isDirectory: () => isFolder,
    };
  }

  /** @param {string} name */
  chdir(name) {
    this.#findFolder(name);
    this.folder = this.resolve(name);
  }

  /** @type {Record<string, (...args: any[]) => unknown>} Node's functions, which here return or throw. */
  calls = {
    open: (name, flags) => {
      if (flags & openFlags.O_CREAT && (flags & openFlags.O_EXCL || !this.entries.has(this.resolve(name)))) this.#create(name, false);
      if (flags & openFlags.O_DIRECTORY) this.#findFolder(name);
      const entry = this.#find(name);
      if (flags & openFlags.O_TRUNC) this.#resize(entry, 0);
      this.#opened.set(++this.#descriptors, {entry, flags, at: 0});
      return this.#descriptors;
    },
    close: descriptor => this.#opened.delete(descriptor),
    read: (descriptor, buffer, offset, length, position) => {
      const file = this.#file(descriptor), from = position ?? file.at;
      if (file.entry.isFolder) throw diskError('EISDIR');
      if (file.flags & openFlags.O_WRONLY) throw diskError('EBADF');
      const bytes = file.entry.bytes.subarray(from, Math.min(from + length, file.entry.size));
      buffer.set(bytes, offset);
      if (position === null) file.at += bytes.length;
      return bytes.length;
    },
    write: (descriptor, buffer, offset, length, position) => {
      const file = this.#file(descriptor), from = file.flags & openFlags.O_APPEND ? file.entry.size : position ?? file.at;
      if (!(file.flags & (openFlags.O_WRONLY | openFlags.O_RDWR))) throw diskError('EBADF');
      this.#resize(file.entry, Math.max(file.entry.size, from + length));
      file.entry.bytes.set(buffer.subarray(offset, offset + length), from);
      if (position === null) file.at = from + length;
      return length;
    },
    truncate: (name, size) => this.#resize(this.#find(name), size),
    ftruncate: (descriptor, size) => this.#resize(this.#file(descriptor).entry, size),
    stat: name => this.#describe(this.#find(name)),
    lstat: name => this.#describe(this.#find(name)),
    fstat: descriptor => this.#describe(this.#file(descriptor).entry),
    chmod: name => void this.#find(name), // a page has one user
    fchmod: descriptor => void this.#file(descriptor),
    mkdir: name => this.#create(name, true),
    readdir: name => this.#below(name).filter(rest => !rest.includes('/')),
    unlink: name => {
      if (this.#find(name).isFolder) throw diskError('EISDIR');
      this.entries.delete(this.resolve(name));
      this.#changed();
    },
    rmdir: name => {
      this.#findFolder(name);
      if (this.#below(name).length) throw diskError('ENOTEMPTY');
      if (this.resolve(name) === '/') throw diskError('EBUSY');
      this.entries.delete(this.resolve(name));
      this.#changed();
    },
    rename: (oldName, newName) => {
      const from = this.resolve(oldName), to = this.resolve(newName), entry = this.#find(from);
      this.#findFolder(`${to}/..`);
      if (from === '/' || to.startsWith(from + '/')) throw diskError('EINVAL');
      if (entry.isFolder && this.entries.has(to)) throw diskError('ENOTDIR'); // Go has refused a folder already
      for (const rest of ['', ...this.#below(from).map(below => '/' + below)]) {
        const moved = this.#find(from + rest);
        this.entries.delete(from + rest);
        this.entries.set(to + rest, moved);
      }
      this.#changed();
    },
  };

  /** Takes the place of the stubs in Go's support script. */
  mount() {
    for (const [name, call] of Object.entries(this.calls)) {
      const stub = fs[name];
      fs[name] = (/** @type {any[]} */ ...args) => {
        if (name === 'write' && args[0] <= 2) return stub.apply(fs, args);
        const callback = args.pop();
        let result;
        try {
          result = call(...args);
        } catch (error) {
          return callback(error);
        }
        return callback(null, result);
      };
    }
    fs.constants = openFlags;
    path.resolve = name => this.resolve(name);
    process.cwd = () => this.folder;
    process.chdir = name => this.chdir(name);
  }
}
