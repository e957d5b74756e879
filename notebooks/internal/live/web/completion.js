// The list of names that Tab opens in an editor.

let completionLists = 0;

class Completion {
  #list = make('ul', {className: 'choices', role: 'listbox', ariaLabel: 'Completions', id: `queenslab-choices-${++completionLists}`, hidden: true});
  #word = '';
  #chosen = 0;
  /** @type {string[]} */
  #choices = [];

  /**
   * @param {Editor} editor
   * @param {(before: string) => Promise<Reply>} complete
   */
  constructor(editor, complete) {
    this.editor = editor;
    this.complete = complete;
    editor.element.append(this.#list);
    editor.area.setAttribute('aria-controls', this.#list.id);
    editor.area.ariaAutoComplete = 'list';
    editor.area.addEventListener('blur', () => this.close());
    editor.area.addEventListener('pointerdown', () => this.close());
    this.#list.onmousedown = event => event.preventDefault(); // which keeps the focus in the editor
  }

  get isOpen() { return !this.#list.hidden; }

  /** @param {boolean} asked by Tab, so that a name with no rival is taken at once */
  async open(asked) {
    const {area} = this.editor, before = () => area.value.slice(0, area.selectionStart), typed = before();
    const {text = '', choices = []} = await this.complete(typed);
    if (typed !== before() || document.activeElement !== area) return;
    this.#word = text;
    this.#choices = choices.slice(0, 200);
    if (choices.length === 0 || choices.length === 1 && choices[0] === text) return this.close();
    if (choices.length === 1 && asked) return this.#take(0);
    this.#list.replaceChildren(...this.#choices.map((choice, i) =>
      make('li', {role: 'option', id: `${this.#list.id}-${i}`, onclick: () => this.#take(i)}, choice)));
    this.#list.hidden = false;
    const caret = this.editor.caretBox(), box = this.editor.element.getBoundingClientRect();
    this.#list.style.top = `${caret.bottom - box.top + 2}px`;
    this.#list.style.left = `${Math.max(0, Math.min(caret.left - box.left, box.width - this.#list.offsetWidth))}px`;
    this.#choose(0);
  }

  close() {
    this.#list.hidden = true;
    this.editor.area.removeAttribute('aria-activedescendant');
  }

  /** @param {number} index */
  #choose(index) {
    const items = [...this.#list.children];
    this.#chosen = (index + items.length) % items.length;
    items.forEach((item, i) => item.ariaSelected = String(i === this.#chosen));
    items[this.#chosen].scrollIntoView({block: 'nearest'});
    this.editor.area.setAttribute('aria-activedescendant', items[this.#chosen].id);
  }

  /** @param {number} index */
  #take(index) {
    const {value, selectionStart: end} = this.editor.area;
    this.close();
    // The reader may have typed on since the list was made.
    const word = /[\p{L}\p{N}_]*$/u.exec(value.slice(0, end))?.[0] ?? '', stem = this.#word.replace(/[\p{L}\p{N}_]*$/u, '');
    this.editor.replace(end - word.length - stem.length, end, this.#choices[index]);
  }

  /**
   * Reports whether the open list took a key.
   * @param {KeyboardEvent} event
   */
  takes({key, shiftKey, ctrlKey, metaKey}) {
    if (!this.isOpen) return false;
    if (key === 'ArrowDown' || key === 'ArrowUp') this.#choose(this.#chosen + (key === 'ArrowUp' ? -1 : 1));
    else if ((key === 'Enter' || key === 'Tab') && !shiftKey && !ctrlKey && !metaKey) this.#take(this.#chosen);
    else if (key === 'Escape') this.close();
    else {
      if (!/^([\p{L}\p{N}_]|Backspace|Shift)$/u.test(key)) this.close();
      return false;
    }
    return true;
  }
}
