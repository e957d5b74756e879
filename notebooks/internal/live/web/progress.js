// Keeps which of a page's exercises are done, and shows that on the site's index.
// The format is version 1: an entry `queenslab-progress:1:<page>` lists the names of those that are.

/** @param {string} path of a page. Some hosts serve it both with and without its extension. */
function pageAt(path) { return path.replace(/\.html$/, '').replaceAll(':', '%3A'); }

/** @param {string} path */
function progressKey(path) { return `queenslab-progress:1:${pageAt(path)}`; }

/** @param {string[]} done */
function keepProgress(done) {
  try {
    localStorage.setItem(progressKey(location.pathname), JSON.stringify(done));
  } catch { // the store has told the reader that nothing is kept
  }
}

/**
 * @param {string} path
 * @returns {unknown[]}
 */
function progressOf(path) {
  try {
    return [JSON.parse(localStorage.getItem(progressKey(path)) ?? '[]')].flat();
  } catch {
    return [];
  }
}

function showProgress() {
  for (const entry of document.querySelectorAll('.catalogue > li')) {
    const done = progressOf(entry.querySelector('a')?.pathname ?? '');
    for (const exercise of entry.querySelectorAll('[data-exercise]')) {
      const isDone = done.includes(exercise.getAttribute('data-exercise'));
      exercise.classList.toggle('done', isDone);
      exercise.children[0].textContent = isDone ? '✓ ' : '';
    }
  }
}
