// An editor is the browser's own text area, with its text made transparent over a coloured copy.
// So undo, selection, dictation, input methods and screen readers are all the browser's.

/** @typedef {{colour(text: string): Promise<Reply>, complete(before: string): Promise<Reply>}} Assistant */

class Editor {
  #copy = make('code', {});
  #gutter = make('div', {className: 'gutter', ariaHidden: 'true'});
  #colouring = false;
  /** Tab indents only once the reader is typing, so that it can still take them through the page. */
  #typing = false;
  /** @type {Completion | undefined} */
  #completion;
  #faultyLine = 0;
  area = make('textarea', {autocomplete: 'off'});
  /** Called when the text has been changed here. */
  onchange = () => {};

  /**
   * @param {Assistant | undefined} assistant undefined for plain text
   * @param {Element | null} listing a listing whose colours to start with
   */
  constructor(assistant, listing) {
    this.assistant = assistant;
    this.#copy.append(...listing?.querySelector('code')?.childNodes ?? []);
    this.area.value = this.#copy.textContent;
    this.element = make('div', {className: assistant ? 'listing editor' : 'editor text'}, this.#gutter,
      make('div', {className: 'scroller', tabIndex: -1}, make('div', {className: 'layers'}, make('pre', {ariaHidden: 'true'}, this.#copy), this.area)));
    this.area.oninput = event => {
      this.#typing = true;
      this.#show();
      void this.#colour();
      this.onchange();
      this.#completion?.follow();
      const typed = /** @type {InputEvent} */ (event).data;
      // A phone has no Tab.
      if (typed === '.' && matchMedia('(hover: none)').matches) void this.#completion?.open(false);
    };
    this.area.onscroll = () => this.area.scrollTo(0, 0);
    if (assistant) {
      Object.assign(this.area, {spellcheck: false, wrap: 'off', autocapitalize: 'off'}).setAttribute('autocorrect', 'off');
      this.#completion = new Completion(this, assistant.complete);
      this.area.onkeydown = event => { if (!event.isComposing && this.#takes(event)) event.preventDefault(); };
      this.area.onbeforeinput = event => this.#indentAsTyped(event);
      this.area.onblur = () => {
        this.#typing = false;
        if (document.hasFocus()) this.element.querySelector('.scroller')?.scrollTo(0, 0);
      };
      this.area.onpointerup = () => this.#typing = true;
    }
    this.#number();
  }

  get text() { return this.area.value; }

  /** Sets the text from elsewhere, which undo cannot take back. */
  set text(text) {
    if (text === this.text) return;
    const {selectionStart, selectionEnd, value} = this.area;
    this.area.value = text;
    if (document.activeElement === this.area) this.area.setSelectionRange(selectionStart, selectionEnd);
    this.#show();
    if (text.trim() !== value.trim()) void this.#colour(); // which starts Go
  }

  /**
   * Edits as the reader would, so that undo takes it back. Only execCommand does that.
   * @param {number} start
   * @param {number} end
   * @param {string} text
   */
  replace(start, end, text) {
    this.area.focus();
    this.area.setSelectionRange(start, end);
    if (document.activeElement !== this.area) { // it is folded away, and execCommand would edit another cell
      this.area.setRangeText(text);
      this.area.dispatchEvent(new InputEvent('input'));
    } else if (text || start < end) {
      document.execCommand(text ? 'insertText' : 'delete', false, text);
    }
  }

  /** @param {number} line from 1, or 0 for none */
  markFault(line) {
    this.#faultyLine = line;
    this.#number();
  }

  /** @param {number} line */
  goTo(line) {
    const lines = this.text.split('\n'), start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const at = start + Math.max(0, lines[line - 1]?.search(/\S/) ?? 0);
    this.area.focus({preventScroll: true});
    this.area.setSelectionRange(at, at);
    this.#gutter.children[line - 1]?.scrollIntoView({block: 'center'});
  }

  caretBox() {
    const at = this.area.selectionStart;
    return this.#range(Math.max(0, at - 1), at).getBoundingClientRect();
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  #range(start, end) {
    const range = new Range(), texts = document.createTreeWalker(this.#copy, NodeFilter.SHOW_TEXT);
    range.setStart(this.#copy, 0);
    for (let passed = 0, node; passed <= end && (node = /** @type {Text} */ (texts.nextNode())); passed += node.length) {
      if (passed <= start && start <= passed + node.length) range.setStart(node, start - passed);
      if (end <= passed + node.length) range.setEnd(node, end - passed);
    }
    return range;
  }

  /** Patches the copy at once, keeping its colours until better ones come. */
  #show() {
    const was = this.#copy.textContent, now = this.text, most = Math.min(was.length, now.length);
    let head = 0, tail = 0;
    while (head < most && was[head] === now[head]) head++;
    while (head + tail < most && was.at(-1 - tail) === now.at(-1 - tail)) tail++;
    const changed = this.#range(head, was.length - tail);
    changed.deleteContents();
    changed.insertNode(new Text(now.slice(head, now.length - tail)));
    this.#copy.normalize();
    this.markFault(0);
  }

  async #colour() {
    if (this.#colouring || !this.assistant) return;
    const text = this.text;
    this.#colouring = true;
    const reply = await this.assistant.colour(text);
    this.#colouring = false;
    if (text !== this.text) return void this.#colour();
    if (reply.text) this.#copy.innerHTML = reply.text;
    if (this.#copy.textContent !== text) this.#copy.textContent = text; // HTML cannot carry every character
  }

  #number() {
    const lines = this.assistant ? this.text.split('\n').length : 0, gutter = this.#gutter;
    while (gutter.children.length > lines) gutter.lastChild?.remove();
    for (let line = gutter.children.length + 1; line <= lines; line++) gutter.append(make('div', {}, String(line)));
    gutter.querySelector('.faulty')?.removeAttribute('class');
    gutter.children[this.#faultyLine - 1]?.classList.add('faulty');
  }

  /** The caret's line, up to the caret. */
  #lineSoFar() {
    const before = this.text.slice(0, this.area.selectionStart);
    return before.slice(before.lastIndexOf('\n') + 1);
  }

  /** @param {KeyboardEvent} event */
  #takes(event) {
    if (this.#completion?.takes(event)) return true;
    if (event.key === 'Escape' || event.key.startsWith('Arrow')) this.#typing = event.key !== 'Escape';
    const {selectionStart: start, selectionEnd: end} = this.area, line = this.#lineSoFar();
    const tab = event.key === 'Tab' && this.#typing && !event.ctrlKey && !event.altKey && !event.metaKey;
    if (event.key === ' ' && event.ctrlKey || tab && !event.shiftKey && start === end && /[\p{L}\p{N}_.]$/u.test(line)) {
      void this.#completion?.open(true);
    } else if (tab && !event.shiftKey && start === end) {
      this.replace(start, end, '\t');
    } else if (tab) {
      const from = start - line.length, to = start < end ? end : (this.text + '\n').indexOf('\n', end), lines = this.text.slice(from, to);
      const moved = event.shiftKey ? lines.replace(/^(\t| {1,4})/gm, '') : lines.replace(/^(?=.)/gm, '\t');
      if (moved === lines) return false;
      this.replace(from, to, moved);
      if (start < end) this.area.setSelectionRange(from, from + moved.length);
      else this.area.selectionStart = this.area.selectionEnd = Math.max(from, start + moved.length - lines.length);
    } else {
      return false;
    }
    return true;
  }

  /** @param {InputEvent} event */
  #indentAsTyped(event) {
    const {selectionStart: start, selectionEnd: end} = this.area, line = this.#lineSoFar();
    if (event.inputType === 'insertLineBreak') {
      event.preventDefault();
      this.replace(start, end, '\n' + /^\s*/.exec(line)?.[0] + (/([{([]|^\s*(case\b.*|default):)\s*$/.test(line) ? '\t' : ''));
    } else if (event.inputType === 'insertText' && /^[})]$/.test(event.data ?? '') && /^\s*\t$/.test(line)) {
      event.preventDefault();
      this.replace(start - 1, end, event.data ?? '');
    }
  }
}
