// One cell: the page's version of it, the reader's changes, and its controls.

/** @typedef {{cell_type: string, id?: string, source: string | string[], metadata?: {tags?: string[], queenslab_question?: unknown}, outputs?: Output[], execution_count?: number | null, attachments?: object}} StoredCell */

/** The most text of a cell's outputs that is kept in the browser, in characters. */
const keptOutput = 8000;

class Cell {
  count = 0;
  removed = false;
  stale = false;
  /** @type {Outputs | undefined} The reader's, which hide the page's. */
  outputs;
  /** @type {Editor | undefined} */
  editor;
  /** @type {Editor | undefined} The one that shows where this cell last failed. */
  faulty;
  /** @type {number | undefined} The hash of all that the outputs may depend on, when they were made, if that is known. */
  ranContext;
  /** @type {string | undefined} Names the run that gave the outputs. */
  runID;
  /** @type {object | undefined} The pictures that were pasted into it in Jupyter. */
  attachments;
  /** The hash of all that a run would depend on now. */
  context = 0;
  /** @type {number | undefined} The same, for the page's own outputs. */
  #publishedContext;
  #source = '';
  #status = make('span', {className: 'status'});
  #remark = make('p', {className: 'remark'});
  #run = button('Run', () => this.sheet.toggle(this), 'run');
  #reset = button('Reset', () => this.#undoChanges());
  #controls = make('div', {className: 'controls', role: 'group'});
  #name = make('span', {className: 'name'});
  #gone = make('div', {className: 'gone'}, 'This cell is removed. ', button('Restore', () => this.sheet.setRemoved(this, false)));

  /**
   * @param {Sheet} sheet
   * @param {string} id
   * @param {string} type
   * @param {{stored: StoredCell, element: HTMLElement, locked?: string, question?: string, handsIn?: boolean}} [page] unless the reader added it
   */
  constructor(sheet, id, type, page) {
    this.sheet = sheet;
    this.id = id;
    this.type = type;
    this.stored = page?.stored;
    this.question = page?.question;
    this.handsIn = !!page?.handsIn;
    /** The source in the page. */
    this.original = page ? joined(page.stored.source) : null;
    /** The source in the page that the reader's changes started from. */
    this.base = this.original;
    this.#source = this.original ?? '';
    /** @type {string | undefined} The source that last ran, here or for the page's own outputs, if it is known. */
    this.ranSource = this.#source;
    this.element = page?.element ?? make('div', {});
    this.storedOutputs = this.element.querySelector('.outputs');
    // A cell with outputs and no code had its code left out of the page.
    this.runs = type === 'code' && !page?.locked && (this.#source.trim() !== '' || !this.storedOutputs);
    if (page?.locked) this.element.append(make('p', {className: 'remark'}, `This cell shows its stored output, and cannot run here: ${page.locked}.`));
    if (this.runs || !page || this.question !== undefined) this.#makeEditable();
    this.element.classList.toggle('hand-in', this.handsIn);
    offerPictures(this);
  }

  #makeEditable() {
    const {sheet, element} = this, listing = this.type === 'code' ? element.querySelector('.listing') : null;
    const editor = this.editor = new Editor(this.type === 'code' ? sheet.assistant(this) : undefined, listing);
    element.hidden = false;
    element.classList.add('cell', 'editable', this.type === 'code' ? 'code' : 'prose');
    if (listing) listing.replaceWith(editor.element);
    else element.append(editor.element);
    if (this.question !== undefined) {
      editor.area.placeholder = 'Write your answer here.';
      for (const text of element.querySelectorAll('em')) text.hidden = `*${text.textContent}*` === essayPlaceholder;
    }
    const ours = this.runs || !this.stored;
    this.#controls.append(...[
      this.runs && this.#run, this.#name, this.#status, this.stored && this.#reset,
      sheet.plan.prompt && this.runs && button('Link', () => shareSnippet(this)),
      button('+ Code', () => sheet.add(this, 'code')), button('+ Text', () => sheet.add(this, 'markdown')),
      ours && button('Remove', () => sheet.setRemoved(this, true)),
    ].filter(control => !!control));
    // Code that is folded can be run without being opened.
    const fold = editor.element.parentElement?.matches('.fold:not(:has(.outputs))') && this.runs ? editor.element.parentElement : undefined;
    (fold ?? editor.element).after(this.#controls, this.#remark);
    if (!this.stored) this.#gone.append(button('Delete for good', () => sheet.discard(this)));
    element.append(this.#gone);
    editor.area.setAttribute('aria-describedby', keysHint.id);
    editor.area.onfocus = () => { if (this.runs) sheet.warm(); };
    editor.area.addEventListener('keydown', event => {
      if (event.key !== 'Enter' || !this.runs || !(event.shiftKey || event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      sheet.run([this]);
      if (event.shiftKey) sheet.moveOn(this);
    });
    editor.onchange = () => {
      const typed = editor.text, original = this.original ?? '';
      this.#source = typed === this.#shown(original) ? original : (this.question ?? '') + typed;
      this.stale = this.outputs ? this.#source !== this.ranSource : this.isEdited;
      sheet.changed(this);
    };
    editor.text = this.#shown(this.#source);
  }

  /**
   * Returns the part of a source that is in the editor.
   * @param {string} source
   */
  #shown(source) {
    if (this.question === undefined) return source;
    return source === this.original ? '' : answerIn(source, this.question);
  }

  get source() { return this.#source; }
  /** Whether the outputs that show may be untrue because of a change elsewhere. */
  get isBehind() { return this.context !== (this.outputs ? this.ranContext : this.#publishedContext); }
  /** The outputs that are true of the work as it stands. */
  get currentOutputs() { return this.stale || this.isBehind ? [] : this.outputs?.list ?? this.stored?.outputs ?? []; }
  get isEdited() { return this.#source !== this.original; }

  #undoChanges() {
    this.sheet.stop(this);
    this.showOutputs(undefined);
    this.count = 0;
    this.base = this.original;
    const typed = this.editor?.text ?? '', show = (/** @type {string} */ text) => this.editor?.replace(0, this.editor.text.length, text);
    // The browser's own undo would take back the last edit in the whole page, which may be in another cell by then.
    if (this.isEdited) this.remark('This is the page’s version again. ', button('Undo', () => {
      show(typed);
      this.remark();
    }));
    show(this.#shown(this.original ?? ''));
    this.stale = false;
    this.status('');
    this.sheet.changed(this);
  }

  /** @param {(Node | string)[]} content */
  remark(...content) { this.#remark.replaceChildren(...content); }

  /**
   * @param {string} text
   * @param {'' | 'waiting' | 'running' | 'done' | 'failed'} state
   */
  status(text, state = '') {
    this.#status.textContent = text;
    this.element.dataset.state = state;
    this.#run.textContent = state === 'waiting' || state === 'running' ? 'Stop' : 'Run';
  }

  /** @param {Outputs | undefined} outputs */
  showOutputs(outputs) {
    this.outputs?.element.remove();
    this.outputs = outputs;
    this.storedOutputs?.toggleAttribute('hidden', !!outputs);
    if (outputs) (this.storedOutputs ?? this.#remark).after(outputs.element);
  }

  /** Gives each failing call that a check shows a button, which steps through it in a new cell. */
  offerSteps() {
    for (const line of this.outputs?.element.querySelectorAll('.queenslab-step') ?? []) {
      line.after(' ', button('Step through it', () => {
        const cell = this.sheet.add(this, 'code');
        cell.editor?.replace(0, 0, line.textContent);
        this.sheet.run([cell]);
      }));
    }
  }

  /** Opens the folds that hide this cell or a part of it, and returns them. */
  unfold() {
    const folds = /** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll('main .fold:not([open])'));
    const hiding = [...folds].filter(fold => fold.contains(this.element) || this.element.contains(fold));
    for (const fold of hiding) fold.open = true;
    return hiding;
  }

  /**
   * @param {number} number its place in the notebook
   * @param {number} context the hash of the cells that it may depend on
   */
  refresh(number, context) {
    this.context = context;
    this.#publishedContext ??= context;
    this.element.classList.toggle('behind', this.isBehind);
    if (this.editor && this.#name.textContent !== `cell ${number}`) { // this runs for every cell at every key
      this.#name.textContent = `cell ${number}`;
      this.#controls.ariaLabel = `Cell ${number}`;
      this.editor.area.ariaLabel = `${this.type === 'code' ? 'Code' : 'Text'} of cell ${number}`;
    }
    this.#reset.toggleAttribute('disabled', !this.isEdited && !this.outputs);
    this.element.classList.toggle('removed', this.removed);
    this.element.classList.toggle('stale', this.stale);
  }

  /**
   * Returns what to keep in the browser, if anything.
   * @param {string} after
   */
  keep(after) {
    const {type, base, count, removed, stale} = this;
    if (!this.isEdited && !count && !removed) return undefined;
    let outputs = this.outputs ? asText(this.outputs.list) : null;
    const isAsPublished = !this.isEdited && !stale && this.ranContext === this.#publishedContext;
    if (outputs?.length && isAsPublished && wholeText(outputs) === wholeText(this.stored?.outputs)) outputs = null; // those have the pictures
    if (outputs && wholeText(outputs).length > keptOutput) {
      outputs = [{output_type: 'stream', name: 'stdout', text: `${wholeText(outputs).slice(0, keptOutput)}\n… Run the cell again to see the rest.`}];
    }
    return {
      type, source: this.isEdited ? this.#source : null, base: this.isEdited ? base : this.original, after, count, removed, outputs, stale,
      context: this.ranContext, run: this.runID, attachments: this.attachments,
    };
  }

  /** Puts the displays of the last run in the place of their text, if the browser still has them. */
  async #restoreDisplays() {
    const {outputs, runID, sheet} = this;
    const whole = outputs && runID && await readDisplays(sheet.store.page, this.id, runID);
    if (!whole || this.outputs !== outputs) return;
    this.showOutputs(new Outputs(whole));
    offerPictures(this);
    this.offerSteps();
    sheet.answers.show(this);
  }

  /** @param {Omit<Kept, 'notebook'> | undefined} kept undefined for the page's version */
  restore(kept) {
    this.#source = kept?.source ?? this.original ?? kept?.base ?? '';
    this.base = kept && this.isEdited ? kept.base : this.original;
    // A cell that has left the page must not count before the one that took its place, until it is run again.
    const hasLeft = !this.stored && !!kept?.base;
    this.count = hasLeft ? 0 : kept?.count ?? 0;
    this.removed = kept?.removed ?? false;
    const corrected = !!kept && this.original !== null && kept.base !== this.original;
    const reworded = corrected && this.question !== undefined && kept.source !== null;
    if (this.question !== undefined && kept?.source) {
      const answer = answerIn(kept.source, kept.base ?? this.question);
      this.#source = answer ? this.question + answer : this.original ?? '';
      this.base = this.original;
    }
    this.ranContext = kept?.context;
    this.runID = kept?.run;
    this.attachments = kept?.attachments;
    this.stale = !!kept && (kept.stale || (kept.outputs ? corrected && !this.isEdited : this.isEdited));
    this.ranSource = this.stale ? undefined : this.#source;
    if (!this.editor && (this.isEdited || this.removed)) this.#makeEditable();
    if (this.editor) this.editor.text = this.#shown(this.#source);
    this.showOutputs(kept?.outputs ? new Outputs(kept.outputs) : undefined);
    void this.#restoreDisplays();
    if (reworded) {
      this.remark('The question has changed since you answered it. Your answer is kept.');
    } else if (corrected && this.isEdited) {
      this.remark('The page’s version of this cell has changed since you edited it. Yours is kept.',
        make('details', {}, make('summary', {}, 'The new version, which Reset would bring'), make('pre', {}, this.original ?? '')));
    } else if (hasLeft) {
      this.remark('This cell is no longer in the page. It is kept, since you edited it.');
    } else if (this.attachments) {
      this.remark('The pictures that you pasted here are not shown, but are kept, and are in the notebook that you download.');
    } else {
      this.remark();
    }
  }

  /** @returns {StoredCell} */
  toNotebook() {
    /** @type {StoredCell} */
    const cell = {metadata: {}, ...this.stored, cell_type: this.type, id: this.id, source: this.#source.split(/(?<=\n)/)};
    if (this.attachments) cell.attachments = {...cell.attachments, ...this.attachments};
    // With its question known, an answer can be told from it even when the page has been corrected.
    if (this.question !== undefined) return {...cell, metadata: {...cell.metadata, queenslab_question: this.original}};
    if (this.type !== 'code') return cell;
    // The marker reads the counts, so they are the reader's alone.
    return {...cell, execution_count: this.count || null, outputs: this.currentOutputs};
  }
}
