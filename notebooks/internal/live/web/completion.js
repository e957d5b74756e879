// The list of names that Tab opens in an editor.

let completionLists = 0;

class Completion {
  #list = make('ul', {className: 'choices', role: 'listbox', ariaLabel: 'Completions', id: `queenslab-choices-${++completionLists}`, hidden: true});
  /** The text that Go was asked to complete, where its last word starts, and the names that fit. */
  #answer = {asked: '', start: 0, choices: /** @type {string[]} */ ([])};
  #chosen = 0;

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

  get #isOpen() { return !this.#list.hidden; }

  get #beforeCaret() { return this.editor.text.slice(0, this.editor.area.selectionStart); }

  /** @param {boolean} byTab so that a name with no rival is taken at once */
  async open(byTab) {
    const asked = this.#beforeCaret;
    const {text = '', choices = []} = await this.complete(asked);
    if (asked !== this.#beforeCaret || document.activeElement !== this.editor.area) return;
    this.#answer = {asked, start: asked.length - text.length, choices};
    if (choices.length === 1 && choices[0] !== text && byTab) this.#take(choices[0]);
    else this.#show();
  }

  /** Fits an open list to the changed text at once, since the next key may take a name from it. */
  follow() {
    if (!this.#isOpen) return;
    if (this.#beforeCaret.startsWith(this.#answer.asked)) return this.#show();
    this.close();
    void this.open(false);
  }

  #show() {
    const word = this.#beforeCaret.slice(this.#answer.start);
    const choices = this.#answer.choices.filter(choice => choice.startsWith(word)).slice(0, 200);
    if (choices.every(choice => choice === word)) return this.close();
    this.#list.replaceChildren(...choices.map((choice, i) =>
      make('li', {role: 'option', id: `${this.#list.id}-${i}`, onclick: () => this.#take(choice)}, choice)));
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

  /** @param {string} choice */
  #take(choice) {
    this.close();
    this.editor.replace(this.#answer.start, this.editor.area.selectionStart, choice);
  }

  /**
   * Reports whether the open list took a key.
   * @param {KeyboardEvent} event
   */
  takes({key, shiftKey, ctrlKey, metaKey}) {
    if (!this.#isOpen) return false;
    if (key === 'ArrowDown' || key === 'ArrowUp') this.#choose(this.#chosen + (key === 'ArrowUp' ? -1 : 1));
    else if ((key === 'Enter' || key === 'Tab') && !shiftKey && !ctrlKey && !metaKey) this.#take(this.#list.children[this.#chosen].textContent);
    else if (key === 'Escape') this.close();
    else {
      if (!/^([\p{L}\p{N}_]|Backspace|Shift)$/u.test(key)) this.close();
      return false;
    }
    return true;
  }
}
