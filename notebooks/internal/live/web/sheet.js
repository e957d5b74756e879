// The page's cells as a whole: their order, the queue of those to run, and the running total.

/**
 * @typedef {{locked?: Record<number, string>, questions?: Record<number, string>, handIns?: number[], files?: Record<string, string>, prompt: boolean, platform: string, edition: string, runtime: string}} Plan
 * @typedef {{cells: StoredCell[], metadata?: {queenslab?: {title?: string}, queenslab_page?: Provenance}, nbformat_minor?: number}} Notebook
 */

const keysHint = make('p', {id: 'queenslab-keys', className: 'keys'},
  'Shift+Enter runs a cell. While you type, Tab indents or completes a name; Escape and then Tab leaves the cell.');

/**
 * Gives each cell an id. One from before notebooks had them is known by its text.
 * @param {StoredCell[]} cells
 */
function idsOf(cells) {
  const taken = new Set();
  return cells.map(cell => {
    let id = typeof cell.id === 'string' && cell.id || `cell-${hashOf(joined(cell.source)).toString(36)}`;
    while (taken.has(id)) id += '-';
    taken.add(id);
    return id;
  });
}

class Sheet {
  /** @type {Cell[]} */
  #queue = [];
  /** @type {{cell: Cell, stopper: AbortController} | undefined} */
  #running;
  /** @type {AbortController | undefined} */
  #marking;
  #isWarm = false;
  /** A hash of all that the marks depend on. */
  #markedState = 0;
  #announcer = make('div', {className: 'unseen', role: 'status'});
  #progress = make('span', {className: 'progress', role: 'status'});
  #runAll = button('Run all', () => this.#running ? this.stop() : this.run(this.present.filter(cell => cell.runs), true), 'run');
  #total = button('Total', () => this.mark(), 'total');
  /** Called when any cell has changed. */
  onchange = () => {};

  /**
   * @param {Plan} plan
   * @param {Notebook} notebook
   * @param {Store} store
   */
  constructor(plan, notebook, store) {
    this.plan = plan;
    this.notebook = notebook;
    this.store = store;
    this.answers = new Answers(store);
    this.isMarked = !!plan.handIns;
    this.folder = new Folder(plan.files ?? {});
    this.runtime = new Runtime(plan.runtime, this.folder, stage => this.#progress.replaceChildren(...stage ? [make('progress', {ariaHidden: 'true'}), stage] : []));
    const elements = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('main [data-cell]:not([data-cell] *)'));
    this.cells = idsOf(notebook.cells).map((id, i) => new Cell(this, id, notebook.cells[i].cell_type,
      {stored: notebook.cells[i], element: elements[i], locked: plan.locked?.[i], question: plan.questions?.[i], handsIn: plan.handIns?.includes(i)}));
    this.#total.hidden = !this.isMarked;
    this.#total.ariaLive = 'polite';
    this.toolbar = make('div', {className: 'toolbar', role: 'region', ariaLabel: 'The whole notebook'}, this.#runAll, this.#total, this.#progress, this.#announcer);
    this.#refresh();
    addEventListener('queenslab-answer', event => {
      const question = /** @type {HTMLElement} */ (event.target), cell = this.cells.find(({element}) => element.contains(question));
      if (cell) this.answers.keep(cell, question, /** @type {CustomEvent} */ (event).detail.answer);
    });
    store.watch((id, kept) => {
      if (this.#running?.cell.id !== id || kept?.source !== this.#running.cell.source) this.restore(new Map([[id, kept]]));
    });
  }

  /** The cells that are in the notebook, as it would be downloaded. */
  get present() { return this.cells.filter(cell => !cell.removed); }

  get hasWork() { return this.cells.some(cell => cell.isEdited || cell.removed); }

  /** @returns {Work} */
  get work() { return new Map(this.cells.filter(cell => this.#kept(cell)).map(cell => [cell.id, this.#kept(cell)])); }

  /** The total in words, if it is that of the work as it stands. */
  get total() { return this.#total.dataset.state === 'current' ? this.#total.textContent : undefined; }

  #refresh() {
    const present = this.present, dependencies = new Dependencies(present.filter(cell => cell.type === 'code'), this.plan);
    const markedState = dependencies.ofMarks(), withText = present.reduce((sum, cell) => hashOf(cell.source + '\0', sum), markedState);
    let number = 0;
    for (const cell of this.cells) {
      if (!cell.removed) number++;
      cell.refresh(number, cell.handsIn ? withText : dependencies.of(cell));
    }
    if (markedState !== this.#markedState) this.#outdateTotal();
    this.#markedState = markedState;
    this.onchange();
  }

  /** @param {Cell} cell */
  #kept(cell) { return cell.keep(this.cells[this.cells.indexOf(cell) - 1]?.id ?? ''); }

  /** @param {Cell | undefined} cell */
  save(cell) {
    if (cell) this.store.write(cell.id, this.#kept(cell));
  }

  /** @param {Cell} cell */
  changed(cell) {
    this.#refresh();
    this.save(cell);
    this.#reviewProgress();
  }

  /** @param {Work} work which takes the place of all the reader's */
  replaceWork(work) {
    // Cells that the reader added go first, so that those in the work take their places there.
    for (const cell of this.cells.filter(({stored}) => !stored)) this.discard(cell);
    for (const cell of this.cells) cell.status('');
    this.restore(new Map([...this.cells.map(({id}) => /** @type {const} */ ([id, undefined])), ...work]));
    for (const cell of this.cells) this.save(cell);
  }

  /** @param {Work} work */
  restore(work) {
    const find = (/** @type {string} */ id) => this.cells.find(cell => cell.id === id), left = new Map(work);
    const place = (/** @type {string} */ id) => {
      const kept = left.get(id);
      if (!left.delete(id)) return;
      let cell = find(id);
      if (!cell && kept && kept.source !== null) {
        place(kept.after);
        cell = this.#insert(kept.after ? find(kept.after) ?? this.cells.at(-1) : undefined, id, kept.type);
      }
      if (cell && !cell.stored && !kept) this.#drop(cell);
      else cell?.restore(kept);
    };
    for (const id of work.keys()) place(id);
    this.#refresh();
    this.#reviewProgress();
    for (const cell of this.cells) this.answers.show(cell);
  }

  /** Tells the index whether its ticks still hold, and dims any here that marking has refused, as after an edit to a check. */
  #reviewProgress() {
    const marked = reviewProgress(this.#markedState), {current, done, partly, refused = []} = marked;
    const questionOf = (/** @type {Cell} */ cell) => /^\/\/ CHECK (\S+)/.exec(cell.original ?? '')?.[1];
    const passes = (/** @type {Cell} */ cell) => wholeText(cell.currentOutputs).includes('Every check passed');
    const versionOf = (/** @type {Cell} */ cell) => hashOf(cell.source, cell.context);
    const refusedCells = this.cells.filter(cell => {
      const question = questionOf(cell);
      if (!question || !this.cells.every(other => questionOf(other) !== question || passes(other))) return false;
      // Until the work is marked again, a refusal outlasts any change that the check does not depend on.
      return current ? ![...done, ...partly].includes(question) : refused.includes(versionOf(cell));
    });
    for (const cell of this.cells) cell.element.classList.toggle('refused', refusedCells.includes(cell));
    const versions = refusedCells.map(versionOf);
    if (current && versions.join() !== refused.join()) keepProgress({...marked, refused: versions});
  }

  /**
   * @param {Cell | undefined} above
   * @param {string} id
   * @param {string} type
   */
  #insert(above, id, type) {
    const cell = new Cell(this, id, type);
    if (above) above.element.after(cell.element);
    else if (this.cells.length) this.cells[0].element.before(cell.element);
    else document.querySelector('main')?.append(cell.element);
    this.cells.splice(above ? this.cells.indexOf(above) + 1 : 0, 0, cell);
    return cell;
  }

  /** @param {Cell} cell */
  #drop(cell) {
    this.stop(cell);
    cell.element.remove();
    this.cells.splice(this.cells.indexOf(cell), 1);
  }

  /**
   * @param {Cell | undefined} above
   * @param {string} type
   */
  add(above, type) {
    const cell = this.#insert(above, randomID(), type);
    this.save(this.cells[this.cells.indexOf(cell) + 1]);
    this.changed(cell);
    cell.editor?.area.focus();
    return cell;
  }

  /**
   * @param {Cell} cell
   * @param {boolean} removed
   */
  setRemoved(cell, removed) {
    if (!cell.stored && !cell.source.trim()) return this.discard(cell);
    this.stop(cell);
    cell.removed = removed;
    this.changed(cell);
    /** @type {HTMLElement | null} */ (cell.element.querySelector(removed ? '.gone button' : 'textarea'))?.focus();
    void this.mark();
  }

  /** @param {Cell} cell one that the reader added */
  discard(cell) {
    const at = this.cells.indexOf(cell);
    this.#drop(cell);
    this.store.write(cell.id, undefined);
    this.save(this.cells[at]);
    this.#refresh();
    this.#reviewProgress();
    this.cells.slice(0, at).findLast(other => other.editor && !other.removed)?.editor?.area.focus({preventScroll: true});
  }

  /**
   * Follows Shift+Enter. At the prompt, the next input is ready. In a lesson the output and the text below are yet to be read.
   * @param {Cell} cell
   */
  moveOn(cell) {
    if (!this.plan.prompt || !cell.source.trim()) return;
    const next = this.present.slice(this.present.indexOf(cell) + 1).find(other => other.runs);
    (next ?? this.add(cell, 'code')).editor?.area.focus();
  }

  /**
   * The notebook as the worker reads it.
   * @param {Cell} [at]
   */
  #state(at) {
    const present = this.present;
    return {
      cells: present.map(({id, type, source, count, stored}) => ({id, type, source, count, tags: stored?.metadata?.tags})),
      at: at ? present.indexOf(at) : 0, prompt: this.plan.prompt, sheet: JSON.stringify(this.notebook.metadata?.queenslab),
    };
  }

  /**
   * @param {Cell} cell
   * @returns {Assistant}
   */
  assistant(cell) {
    return {
      colour: text => this.runtime.ask({op: 'colour', text}),
      complete: async text => {
        if (this.#running) return {};
        const wasMarking = !!this.#marking;
        this.#marking?.abort();
        const reply = await this.runtime.ask({op: 'complete', text, ...this.#state(cell)});
        if (wasMarking) void this.mark();
        return reply;
      },
    };
  }

  /** Starts Go ahead of the first run. A notice tells of a failure. */
  warm() {
    if (!this.#isWarm) void this.runtime.ask({op: 'warm'});
    this.#isWarm = true;
  }

  /** @param {Cell} cell */
  toggle(cell) {
    if (this.#running?.cell === cell || this.#queue.includes(cell)) this.stop(cell);
    else this.run([cell]);
  }

  /** @param {Cell} [cell] or else every cell */
  stop(cell) {
    const all = !cell || cell === this.#running?.cell;
    for (const waiting of this.#queue) if (all || waiting === cell) waiting.status('');
    this.#queue = this.#queue.filter(waiting => !all && waiting !== cell);
    if (all) this.#running?.stopper.abort();
  }

  /**
   * @param {Cell[]} cells
   * @param {boolean} [all] so that a failure, which ends the queue, is brought into view
   */
  run(cells, all) {
    for (const cell of cells.filter(asked => !this.#queue.includes(asked))) {
      this.#queue.push(cell);
      if (cell !== this.#running?.cell) cell.status('Waiting…', 'waiting');
    }
    this.#isWarm = true;
    if (!this.#running) void this.#work(all);
  }

  /** @param {boolean} [all] */
  async #work(all) {
    this.#runAll.textContent = 'Stop';
    this.#marking?.abort();
    for (let cell; (cell = this.#queue.shift());) {
      this.#running = {cell, stopper: new AbortController()};
      const failed = await this.#execute(cell, this.#running.stopper.signal);
      // A lesson may show an error on purpose.
      if (failed && all && (cell.isEdited || !cell.stored?.outputs?.some(output => output.traceback))) {
        this.stop();
        cell.unfold();
        cell.outputs?.element.scrollIntoView({block: 'center'});
      }
    }
    this.#running = undefined;
    this.#runAll.textContent = 'Run all';
    await this.mark();
  }

  /**
   * Runs a cell, and reports whether it failed.
   * @param {Cell} cell
   * @param {AbortSignal} signal
   */
  async #execute(cell, signal) {
    cell.status('Starting Go…', 'running');
    // Marking that is slow to stop ends the worker, which must not happen once the cell has begun.
    let ready = await this.runtime.ask({op: 'wait'}, signal);
    if (ready.error && !signal.aborted) ready = await this.runtime.ask({op: 'wait'}, signal); // a check that was stuck has been ended
    if (ready.error) { // its outputs stay, since nothing ran
      cell.status(signal.aborted ? 'Stopped' : 'Go is not available', 'failed');
      this.stop();
      return false;
    }
    const outputs = new Outputs(), began = performance.now(), seconds = () => (performance.now() - began) / 1000;
    const line = new InputLine(text => this.runtime.tell({op: 'input', text}), outputs);
    cell.status('Running…', 'running');
    const clock = setInterval(() => cell.status(`${line.element.isConnected ? 'Waiting for input' : 'Running'}… ${seconds().toFixed(0)} s`, 'running'), 1000);
    // So that the page does not jump when an output is replaced by one as tall.
    cell.element.style.minHeight = `${cell.element.offsetHeight}px`;
    cell.remark();
    cell.showOutputs(outputs);
    if (!cell.stored) cell.base = null; // one that has left the page is now the reader's own
    cell.ranSource = cell.source;
    cell.runID = undefined;
    cell.stale = false;
    cell.count = 1 + Math.max(...this.cells.map(other => other.count));
    cell.faulty?.markFault(0);
    this.answers.forget(cell);
    this.#refresh(); // having run last, it may now count in the place of another cell
    cell.ranContext = cell.context;
    this.changed(cell);
    this.runtime.listener = ({event, asks}) => asks ? line.ask() : event && outputs.take(event);
    const present = this.present, reply = await this.runtime.ask({op: 'run', ...this.#state(cell)}, signal);
    clearInterval(clock);
    line.element.remove();
    if (reply.error) outputs.add(failure(reply.error));
    const faultyCell = present[(reply.cell ?? 0) - 1], faulty = faultyCell?.editor, {line: faultyLine = 0} = reply;
    cell.faulty = faulty;
    if (faulty) {
      faulty.markFault(faultyLine);
      outputs.element.append(button(`Go to line ${faultyLine} of cell ${reply.cell}`, () => {
        faultyCell.unfold();
        faultyCell.element.dispatchEvent(new Event('queenslab-reveal', {bubbles: true})); // it may be on another slide
        faulty.goTo(faultyLine);
      }));
    }
    await outputs.finish(this.runtime);
    offerPictures(cell);
    cell.offerSteps();
    if (cell.outputs === outputs) cell.runID = await keepDisplays(this.store.page, cell.id, outputs.list);
    cell.element.style.minHeight = '';
    const outcome = signal.aborted ? 'Stopped' : reply.error ? 'Failed' : 'Done';
    if (cell.outputs === outputs) cell.status(`${outcome} ${signal.aborted ? 'after' : 'in'} ${seconds().toFixed(2)} s`, reply.error ? 'failed' : 'done');
    this.#announcer.textContent = `Cell ${present.indexOf(cell) + 1}: ${outcome}. ${(reply.error ?? wholeText(outputs.list)).slice(0, 500)}`;
    if (this.cells.includes(cell)) this.changed(cell);
    return !!reply.error;
  }

  #outdateTotal() {
    this.#marking?.abort();
    this.#total.dataset.state = 'outdated';
    this.#total.title = 'Mark the worksheet as it now stands';
  }

  /** Works out the total in the background, as the grade command would for the download. */
  async mark() {
    if (!this.isMarked || this.#running) return;
    this.#marking?.abort();
    const marking = this.#marking = new AbortController();
    this.#total.dataset.state = 'marking';
    const reply = await this.runtime.ask({op: 'total', ...this.#state()}, marking.signal, 3000);
    if (this.#marking === marking) this.#marking = undefined;
    if (marking.signal.aborted) return;
    this.#total.textContent = reply.error ? 'Total unknown' : `Total: ${reply.text}`;
    this.#total.title = reply.error ?? 'What the checks give the worksheet as it now stands';
    if (!reply.error) keepProgress({done: reply.done ?? [], partly: reply.partly ?? [], edition: this.plan.edition, state: this.#markedState, current: true});
    this.#reviewProgress();
    this.#total.dataset.state = 'current';
  }
}
