// Keeps which of a page's exercises are done, and shows that on the site's index.

/**
 * Version 2 of the entry `queenslab-progress:2:<page>`. Version 1 had only the list of those that are done.
 * @typedef {object} Marked
 * @property {string[]} done
 * @property {string[]} partly those that pass in the page, and also have hidden tests
 * @property {number[]} [refused] a hash of each check that passed in the page and not in marking
 * @property {string} [edition] of the page that was marked
 * @property {number} [state] a hash of the work that was marked
 * @property {boolean} current whether the work still has that hash
 */

/** @param {string} path of a page. Some hosts serve it both with and without its extension. */
function pageAt(path) { return path.replace(/\.html$/, '').replaceAll(':', '%3A'); }

/** @param {string} path */
function progressKey(path, version = 2) { return `queenslab-progress:${version}:${pageAt(path)}`; }

/** @param {Marked | undefined} marked */
function keepProgress(marked) {
  try {
    localStorage.removeItem(progressKey(location.pathname, 1));
    if (marked) localStorage.setItem(progressKey(location.pathname), JSON.stringify(marked));
    else localStorage.removeItem(progressKey(location.pathname));
  } catch { // the store has told the reader that nothing is kept
  }
}

/**
 * @param {string} path
 * @returns {Marked}
 */
function progressOf(path) {
  const read = (/** @type {number} */ version) => {
    try {
      return JSON.parse(localStorage.getItem(progressKey(path, version)) ?? '');
    } catch {
      return undefined;
    }
  };
  return {done: [read(1) ?? []].flat(), partly: [], current: false, ...read(2)};
}

/** @param {number} state a hash of the work as it now stands */
function reviewProgress(state) {
  const marked = progressOf(location.pathname), current = marked.state === state;
  if (current !== marked.current) keepProgress({...marked, current});
  return {...marked, current};
}

function showProgress() {
  for (const entry of document.querySelectorAll('.catalogue > li')) {
    const {done, partly, edition, current} = progressOf(entry.querySelector('a')?.pathname ?? '');
    const isTrue = current && edition === entry.querySelector('.exercises')?.getAttribute('data-edition');
    for (const exercise of entry.querySelectorAll('[data-exercise]')) {
      const name = exercise.getAttribute('data-exercise') ?? '', passed = done.includes(name) || partly.includes(name);
      const doubt = !passed ? '' : !isTrue ? 'passed before a change: ' : partly.includes(name) ? 'passed before hidden tests: ' : '';
      exercise.classList.toggle('done', passed && !doubt);
      exercise.classList.toggle('unsure', !!doubt);
      exercise.children[0].textContent = doubt || (passed ? '✓ ' : '');
    }
  }
}
