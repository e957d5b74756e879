// Asks for an answer before a question's fold opens. figure.Question writes the element.
if (!customElements.get('queenslab-question')) {
  /**
   * @typedef {{name: string, answer: string, sentence: string}} Mistake
   * @typedef {{truth: string, choices?: string[], estimate?: boolean, mistakes?: Mistake[]}} Question
   */

  /** @param {string} answer */
  const words = answer => answer.toLowerCase().split(/[\s[\](){}<>,;:"'`]+/).map(word => word.replace(/\.$/, '')).filter(Boolean);

  /** @type {(a: string, b: string) => boolean} */
  const same = (a, b) => words(a).join(' ') === words(b).join(' ');

  /** @type {(given: string, truth: string) => string} */
  const firstDifference = (given, truth) => {
    const said = words(given), wanted = words(truth);
    const at = wanted.findIndex((word, i) => word !== said[i]);
    if (wanted.length < 2) return '';
    if (at < 0) return `It ends before your “${said[wanted.length]}”.`;
    if (at >= said.length) return `Yours stops before “${wanted[at]}”.`;
    return `They first differ at value ${at + 1}: you have “${said[at]}” for “${wanted[at]}”.`;
  };

  /**
   * @template {keyof HTMLElementTagNameMap} Tag
   * @param {Tag} tag
   * @param {string} style
   */
  const styled = (tag, style, text = '') => {
    const element = document.createElement(tag);
    element.style.cssText = style;
    element.textContent = text;
    return element;
  };
  const control = 'box-sizing:border-box;min-height:40px;padding:6px 14px;border:1px solid #888;border-radius:6px;background:#8881;color:inherit;font:inherit;';

  customElements.define('queenslab-question', class extends HTMLElement {
    connectedCallback() {
      // While a page is parsed, an element is connected before it has its children.
      if (document.readyState === 'loading') addEventListener('DOMContentLoaded', () => this.#ask());
      else this.#ask();
    }

    #ask() {
      const fold = this.querySelector('details'), summary = fold?.querySelector('summary');
      if (!fold || !summary || summary.style.display === 'none') return;
      /** @type {Question} */
      const question = JSON.parse(this.dataset.question ?? '');
      const row = styled('div', 'display:flex;flex-wrap:wrap;gap:6px;align-items:flex-start');
      const verdict = styled('div', 'white-space:pre-wrap;overflow-wrap:anywhere;max-width:60em;outline:none');
      verdict.tabIndex = -1;
      /** @param {string} answer */
      const take = answer => {
        verdict.textContent = this.#judge(question, answer.trim());
        row.remove();
        fold.open = true;
        verdict.focus({preventScroll: true});
      };
      row.append(...question.choices ? this.#buttons(question.choices, take) : this.#field(question, take));
      // Or Jupyter would take the keys for its own commands.
      row.dataset.lmSuppressShortcuts = 'true';
      row.addEventListener('keydown', event => event.stopPropagation());
      this.style.display = 'block';
      summary.style.display = 'none';
      fold.before(row, verdict);
    }

    /** @type {(choices: string[], take: (answer: string) => void) => HTMLElement[]} */
    #buttons = (choices, take) => choices.map(choice => {
      const button = styled('button', control + 'cursor:pointer', choice);
      button.addEventListener('click', () => take(choice));
      return button;
    });

    /** @type {(question: Question, take: (answer: string) => void) => HTMLElement[]} */
    #field = (question, take) => {
      const field = styled('input', control + 'flex:1 1 10em;min-width:0;max-width:26em;font-size:max(1em,16px)');
      Object.assign(field, {ariaLabel: 'Your answer', autocapitalize: 'off', autocomplete: 'off', spellcheck: false});
      field.placeholder = question.truth.includes('\n') ? 'Your answer, on one line' : 'Your answer';
      const submit = () => words(field.value).length > 0 ? take(field.value) : field.focus();
      field.addEventListener('keydown', event => event.key === 'Enter' && submit());
      // A field of one line would join pasted lines with nothing between them.
      field.addEventListener('paste', event => {
        event.preventDefault();
        field.setRangeText((event.clipboardData?.getData('text') ?? '').replace(/\s+/g, ' '), field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
      });
      return [field, ...this.#buttons(['Check'], submit)];
    };

    /** @type {(question: Question, answer: string) => string} */
    #judge = (question, answer) => {
      const right = same(answer, question.truth);
      const mistake = right ? undefined : question.mistakes?.find(known => same(answer, known.answer));
      this.dispatchEvent(new CustomEvent('queenslab-answer', {bubbles: true, detail: {right, mistake: mistake?.name}}));
      if (right) return '✓ Right. It is:';
      if (question.estimate) return `You said ${answer}. It is:`;
      const reason = mistake?.sentence ?? (question.choices ? '' : firstDifference(answer, question.truth));
      return `✗ You said ${answer}. ${reason ? reason + ' ' : ''}It is:`;
    };
  });
}
