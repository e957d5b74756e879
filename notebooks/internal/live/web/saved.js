// A browser may clear its storage, so the reader is told whether their work is also in a file.

/** @param {number} time */
function timeInWords(time) {
  return new Date(time).toLocaleString('en-GB', {dateStyle: 'medium', timeStyle: 'short'});
}

class SavedStatus {
  #askedToLast = false;

  /**
   * @param {Sheet} sheet
   * @param {() => void} download
   */
  constructor(sheet, download) {
    this.sheet = sheet;
    this.element = button('', download, 'saved');
    this.element.title = 'Download the notebook';
    addEventListener('storage', () => this.refresh());
  }

  get #fingerprint() { return this.sheet.present.reduce((sum, cell) => hashOf(cell.source + '\0', sum), 0); }

  /** @param {number} time when a file came to hold the work as it now stands */
  record(time) {
    this.last = {time, fingerprint: this.#fingerprint};
    this.sheet.store.writeNote('saved', this.last);
    this.refresh();
  }

  refresh() {
    const {sheet, element} = this;
    element.hidden = !sheet.hasWork;
    if (element.hidden) return;
    /** @type {{time: number, fingerprint: number} | undefined} */
    const last = sheet.store.readNote('saved') ?? this.last, current = last?.fingerprint === this.#fingerprint;
    element.classList.toggle('current', current);
    element.textContent = !last ? 'Not yet saved to a file' : `${current ? 'Saved to a file' : 'Changed since saved on'} ${timeInWords(last.time)}`;
    if (this.#askedToLast) return;
    this.#askedToLast = true;
    navigator.storage?.persist?.().catch(() => {}); // a refusal changes nothing
  }
}
