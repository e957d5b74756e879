// Asks for an answer before a question's fold opens, and deals a deck of them. figure.Question and figure.Deck write the elements.
if (!customElements.get('queenslab-question')) {
  /**
   * @typedef {{name: string, answer: string, sentence: string}} Mistake
   * @typedef {{truth: string, choices?: string[], estimate?: boolean, mistakes?: Mistake[]}} Question
   */

  // answer.go reads an answer in the same way, and says why.
  const numberWords = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');

  /** @param {string} word */
  const trimmed = word => word.replace(/[.…]+$/, '')
    .replace(/^(-?)(\d*)(\.\d+)$/, (_, sign, whole, fraction) => sign + (whole || '0') + fraction.replace(/\.?0*$/, ''));

  /** @param {string} answer */
  const words = answer => answer.toLowerCase().split(/[\s[\](){}<>,;:/|"'`“”„‘’«»，]+/).map(trimmed).filter(Boolean);

  /** @type {(answer: string, wanted: string[]) => string[]} */
  const read = (answer, wanted) => {
    const said = words(answer).map(word => numberWords.includes(word) && !wanted.includes(word) ? `${numberWords.indexOf(word)}` : word);
    const isRunTogether = said.length === 1 && said[0].length === wanted.length && !/\D/.test(said[0]) && wanted.join('').length === wanted.length;
    return isRunTogether ? said[0].split('') : said;
  };

  /** @type {(answer: string, truth: string) => boolean} */
  const same = (answer, truth) => read(answer, words(truth)).join(' ') === words(truth).join(' ');

  /** @type {(answer: string, truth: string) => boolean} */
  const isUnclear = (answer, truth) => {
    const wanted = words(truth), said = read(answer, wanted), typed = said.join(''), whole = wanted.join('');
    return typed === whole ? said.length !== wanted.length : whole !== '' && typed.replace(/\D/g, '') === whole;
  };

  /** @type {(answer: string, truth: string) => string} */
  const firstDifference = (answer, truth) => {
    const wanted = words(truth), said = read(answer, wanted);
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

  /**
   * While a page is parsed, an element is connected before it has its children.
   * @param {() => void} start
   */
  const whenParsed = start => document.readyState === 'loading' ? addEventListener('DOMContentLoaded', start) : start();

  customElements.define('queenslab-question', class extends HTMLElement {
    /** A page that remembers an answer gives it back in this attribute, and removes that to ask again. */
    static observedAttributes = ['data-answer'];
    /** @type {((answer: string) => void) | undefined} */
    #settle;
    /** @type {(() => void) | undefined} */
    #askAgain;

    connectedCallback() { whenParsed(() => this.#ask()); }

    attributeChangedCallback() {
      if (this.dataset.answer !== undefined) this.#settle?.(this.dataset.answer);
      else this.#askAgain?.();
    }

    #ask() {
      const fold = this.querySelector('details'), summary = fold?.querySelector('summary');
      if (!fold || !summary || summary.style.display === 'none') return;
      /** @type {Question} */
      const question = JSON.parse(this.dataset.question ?? '');
      const row = styled('div', 'display:flex;flex-wrap:wrap;gap:6px;align-items:flex-start');
      const verdict = styled('div', 'white-space:pre-wrap;overflow-wrap:anywhere;max-width:60em;outline:none');
      verdict.tabIndex = -1;
      verdict.role = 'status';
      /** @param {string} answer */
      const take = answer => {
        const isTypedExactly = !question.choices && !question.estimate;
        if (isTypedExactly && !verdict.textContent && isUnclear(answer, question.truth)) {
          verdict.textContent = 'Type just the values, with a space between them.';
          return;
        }
        this.#settle?.(answer.trim());
        verdict.focus({preventScroll: true});
        const {right, mistake} = this.#judge(question, answer.trim());
        this.dispatchEvent(new CustomEvent('queenslab-answer', {bubbles: true, detail: {answer: answer.trim(), right, mistake}}));
      };
      this.#settle = answer => {
        verdict.textContent = this.#judge(question, answer).sentence;
        row.remove();
        fold.open = true;
      };
      row.append(...question.choices ? this.#buttons(question.choices, take) : this.#field(question, take));
      // Or Jupyter would take the keys for its own commands.
      row.dataset.lmSuppressShortcuts = 'true';
      row.addEventListener('keydown', event => event.stopPropagation());
      this.style.display = 'block';
      summary.style.display = 'none';
      fold.before(row, verdict);
      this.#askAgain = () => {
        verdict.textContent = '';
        verdict.before(row);
        fold.open = false;
      };
      if (this.dataset.answer !== undefined) this.#settle(this.dataset.answer);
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
      field.placeholder = question.truth.includes('\n') ? 'Answer on one line' : 'Your answer';
      const submit = () => field.value.trim() ? take(field.value) : field.focus();
      field.addEventListener('keydown', event => event.key === 'Enter' && submit());
      // A field of one line would join pasted lines with nothing between them.
      field.addEventListener('paste', event => {
        event.preventDefault();
        field.setRangeText((event.clipboardData?.getData('text') ?? '').replace(/\s+/g, ' '), field.selectionStart ?? 0, field.selectionEnd ?? 0, 'end');
      });
      return [field, ...this.#buttons(['Check'], submit)];
    };

    /** @type {(question: Question, answer: string) => {right: boolean, mistake?: string, sentence: string}} */
    #judge = (question, answer) => {
      const right = question.choices ? answer === question.truth : same(answer, question.truth);
      const mistake = right ? undefined : question.mistakes?.find(known => same(answer, known.answer));
      if (right) return {right, sentence: '✓ Right. It is:'};
      if (question.estimate) return {right, sentence: `You said ${answer}. The answer is:`};
      const reason = mistake?.sentence ?? (question.choices ? '' : firstDifference(answer, question.truth));
      return {right, mistake: mistake?.name, sentence: `✗ You said ${answer}. ${reason ? reason + ' ' : ''}The answer is:`};
    };
  });

  /**
   * Version 1 of a student's progress, by the name of each mistake. drill.Progress is the same, with the same rules.
   * @typedef {Record<string, {streak: number, shown: boolean} | undefined>} Progress
   */
  const progressKey = 'queenslab-drills:1', firmStreak = 3;

  /** @param {Progress[string]} standing */
  const need = ({streak, shown} = {streak: 0, shown: false}) => streak >= firmStreak ? 0 : shown ? 7 - streak : streak === 0 ? 4.5 : 2;

  /** @param {Element} card */
  const ideasOf = card => {
    /** @type {Question} */
    const {mistakes = []} = JSON.parse(card.querySelector('queenslab-question')?.getAttribute('data-question') ?? '{}');
    return mistakes.map(mistake => mistake.name);
  };

  customElements.define('queenslab-deck', class extends HTMLElement {
    /** @type {Progress} */
    #progress = {};
    /** @type {HTMLElement[]} */
    #unasked = [];
    #next = styled('button', control + 'cursor:pointer;margin:6px 0;scroll-margin:1rem', 'Next drill');
    #standings = styled('details', 'margin:6px 0');

    connectedCallback() { whenParsed(() => this.#start()); }

    #start() {
      if (this.contains(this.#standings)) return;
      this.style.display = 'block';
      this.#unasked = /** @type {HTMLElement[]} */ ([...this.children]);
      this.append(this.#next, this.#standings);
      this.#next.addEventListener('click', () => {
        this.#deal();
        this.scrollIntoView({block: 'start'});
      });
      this.addEventListener('queenslab-answer', event => this.#record(/** @type {CustomEvent} */ (event)));
      this.style.scrollMarginTop = '4rem';
      this.#load();
      this.#deal();
    }

    #load() {
      try {
        this.#progress = {...JSON.parse(localStorage.getItem(progressKey) ?? '{}')};
      } catch { // then it lasts only as long as the page
      }
    }

    /** Shows the card whose ideas are most needed. */
    #deal() {
      const urgency = new Map(this.#unasked.map(card => {
        const needs = ideasOf(card).map(name => need(this.#progress[name]));
        return [card, Math.max(...needs) + needs.reduce((sum, one) => sum + one, 0) / 5 + Math.random()];
      }));
      const dealt = this.#unasked.sort((a, b) => (urgency.get(a) ?? 0) - (urgency.get(b) ?? 0)).pop();
      for (const card of this.querySelectorAll(':scope > div')) /** @type {HTMLElement} */ (card).style.display = card === dealt ? '' : 'none';
      this.#next.style.display = 'none';
      this.#showStandings();
    }

    /** @param {CustomEvent<{right: boolean, mistake?: string}>} event */
    #record({target, detail: {right, mistake}}) {
      this.#load(); // another tab may have added to it
      for (const name of ideasOf(/** @type {Element} */ (/** @type {Element} */ (target).closest('queenslab-deck > div')))) {
        const {streak, shown} = this.#progress[name] ?? {streak: 0, shown: false};
        if (right) this.#progress[name] = {streak: streak + 1, shown};
        else if (!mistake || mistake === name) this.#progress[name] = {streak: 0, shown: shown || mistake === name};
      }
      try {
        localStorage.setItem(progressKey, JSON.stringify(this.#progress));
      } catch { // as above
      }
      // It goes straight below the answer, since the steps that follow can fill a phone's screen.
      /** @type {Element} */ (target).querySelector('details > summary + *')?.after(this.#next);
      if (this.#unasked.length > 0) this.#next.style.display = '';
      else this.#next.replaceWith(styled('p', '', 'That was the last drill here.'));
      this.#next.scrollIntoView({block: 'nearest'});
      this.#showStandings();
    }

    #showStandings() {
      /** @type {string[]} */
      const ideas = JSON.parse(this.dataset.ideas ?? '[]');
      const isFirm = (/** @type {string} */ name) => need(this.#progress[name]) === 0;
      const state = (/** @type {string} */ name) => isFirm(name) ? '✓ firm' : `${this.#progress[name]?.streak ?? 0} of ${firmStreak}`;
      this.#standings.replaceChildren(
        styled('summary', 'cursor:pointer', `Firm on ${ideas.filter(isFirm).length} of ${ideas.length} ideas`),
        styled('div', 'margin:4px 0', 'Three right answers in a row show that you do not believe this:'),
        ...ideas.map(name => styled('div', '', `${state(name)} · ${name}`)));
    }
  });
}
