// Remembers what the reader said to each question. The page's note `answers` has them by cell, and
// then by a hash of the question, so one that the teacher has changed is asked again.

class Answers {
  /** @param {Store} store */
  constructor(store) { this.store = store; }

  /** @returns {Record<string, Record<number, string> | undefined>} */
  get #all() { return {...this.store.readNote('answers')}; }

  /** @param {Element} question */
  #key(question) { return hashOf(question.getAttribute('data-question') + (question.querySelector('b')?.parentElement?.textContent ?? '')); }

  /**
   * @param {Cell} cell
   * @param {Element} question
   * @param {string} answer
   */
  keep({id}, question, answer) {
    if (question.closest('queenslab-deck')) return; // a deck deals afresh, and keeps its own record
    question.setAttribute('data-answer', answer);
    const all = this.#all;
    this.store.writeNote('answers', {...all, [id]: {...all[id], [this.#key(question)]: answer}});
  }

  /** @param {Cell} cell */
  show({id, element}) {
    for (const question of element.querySelectorAll('queenslab-question:not(queenslab-deck *)')) {
      const answer = this.#all[id]?.[this.#key(question)];
      if (answer !== undefined) question.setAttribute('data-answer', answer);
    }
  }

  /** @param {Cell} cell one that is run again, and so asks again */
  forget({id}) {
    if (this.#all[id]) this.store.writeNote('answers', {...this.#all, [id]: undefined});
  }

  /** @param {Cell[]} cells */
  clear(cells) {
    this.store.writeNote('answers', undefined);
    for (const question of cells.flatMap(({element}) => [...element.querySelectorAll('queenslab-question')])) question.removeAttribute('data-answer');
  }
}
