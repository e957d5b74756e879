// Starts a page afresh, or from a file. The work is put aside in the browser, so that it can be brought back even after a reload.

class Afresh {
  /** @type {Work | undefined} Only while storage has no room for it. */
  #unstored;
  /** @type {DiskEntries | undefined} */
  #files;
  startButton = button('Start afresh', () => this.#start());
  undoButton = button('Bring back earlier work', () => this.#undo());

  /** @param {Sheet} sheet */
  constructor(sheet) {
    this.sheet = sheet;
    this.undoButton.hidden = !this.#aside;
    addEventListener('storage', () => { this.undoButton.hidden = !this.#aside; }); // another tab may start afresh
  }

  /** @returns {Work | undefined} */
  get #aside() {
    const entries = this.sheet.store.readNote('aside');
    return this.#unstored ?? (Array.isArray(entries) ? followCorrections(this.sheet, new Map(entries)) : undefined);
  }

  get isOnlyInMemory() { return !!this.#unstored; }

  #start() {
    if (!this.sheet.hasWork) { // what is aside is worth more than some outputs
      this.#show(new Map(), this.sheet.folder.original);
      this.#forgetResults();
      return notify('afresh', 'The page is as it was published.');
    }
    if (!this.#mayPutAside()) return;
    this.#exchange(new Map(), this.sheet.folder.original);
    this.#forgetResults();
    notify('afresh', 'The page is as it was published, and your work is put aside. ', button('Undo', () => this.#undo()));
  }

  #mayPutAside() {
    return !this.#aside || confirm('This puts your present work aside, in the place of the earlier work that is there. Go on?');
  }

  #forgetResults() {
    keepProgress(undefined);
    this.sheet.answers.clear(this.sheet.cells);
  }

  /**
   * Shows the work from a file, unless the reader declines, and offers a way back.
   * @param {Work} work
   * @param {string} name the file's
   */
  open(work, name) {
    const {hasWork, folder} = this.sheet;
    if (hasWork && !this.#mayPutAside()) return false;
    if (hasWork) this.#exchange(work, folder.entries);
    else this.#show(work, folder.entries);
    notify('file');
    notify('afresh', `${name} is open. None of it has been run.${hasWork ? ' Your earlier work is put aside.' : ''} `,
      button('Undo', () => hasWork ? this.#undo() : this.#start()));
    return true;
  }

  #undo() {
    const work = this.#aside;
    if (!work) return notify('afresh', 'No earlier work is put aside.');
    this.#exchange(work, this.#files ?? this.sheet.folder.original);
    void this.sheet.mark(); // for the index's ticks
    notify('afresh', 'Your earlier work is back.', this.#aside ? ' What you wrote since is put aside in its place, under More.' : '');
  }

  /**
   * Puts the present work aside, so that neither direction loses any.
   * @param {Work} work
   * @param {DiskEntries} files
   */
  #exchange(work, files) {
    const {sheet} = this, present = sheet.hasWork ? sheet.work : undefined;
    this.#files = sheet.folder.entries;
    this.#show(work, files);
    const stored = sheet.store.writeNote('aside', present && [...present]);
    this.#unstored = stored ? undefined : present;
    if (this.#unstored) notify('aside', 'This browser cannot store the work that is put aside, so it lasts only until you leave the page.');
    this.undoButton.hidden = !present;
  }

  /**
   * @param {Work} work
   * @param {DiskEntries} files
   */
  #show(work, files) {
    this.sheet.stop();
    this.sheet.runtime.forget();
    this.sheet.folder.show(files);
    this.sheet.replaceWork(work);
  }
}
