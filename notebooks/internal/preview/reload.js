// Loads a previewed page again when there is a new edition, and shows what is wrong with the last save.

const [navigationEntry] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
const loadedEdition = navigationEntry.serverTiming.find(entry => entry.name === 'edition')?.description;

const banner = Object.assign(document.createElement('pre'), {id: 'queenslab-problem', role: 'alert'});
banner.style.cssText = 'position:fixed;z-index:9;inset:auto 0 0;max-height:35vh;margin:0;padding:12px 20px;overflow:auto;' +
  'border-top:3px solid #b92d1b;background:#fdecea;color:#5f1208;font:14px/1.5 monospace;white-space:pre-wrap';

/** @param {string} problem '' for none */
function showProblem(problem) {
  if (banner.textContent !== problem) banner.textContent = problem;
  if (!problem) banner.remove();
  else if (!banner.isConnected) document.body?.append(banner);
}

// The browser keeps the place on a reload, but by the pixel. We keep it by the text, which may have moved.
const placeKey = `queenslab-preview-place:${location.pathname}`;
const landmarks = () => [...document.querySelectorAll('main > .prose > *, main .listing')];

function keepPlace() {
  const inView = landmarks().filter(element => element.getBoundingClientRect().bottom > 0).slice(0, 8);
  const places = inView.map(element => [element.textContent, element.getBoundingClientRect().top]);
  sessionStorage.setItem(placeKey, JSON.stringify(scrollY > 0 ? places : []));
}

function findPlace() {
  /** @type {[string, number][]} */
  const places = JSON.parse(sessionStorage.getItem(placeKey) ?? '[]');
  sessionStorage.removeItem(placeKey);
  for (const [text, top] of places) {
    const same = landmarks().filter(element => element.textContent === text);
    if (same.length === 1) return scrollBy(0, same[0].getBoundingClientRect().top - top);
  }
}

async function askForNews() {
  try {
    const {edition, problem} = await (await fetch('news')).json();
    if (edition !== loadedEdition) {
      keepPlace();
      return location.reload();
    }
    showProblem(problem);
    setTimeout(askForNews, 50);
  } catch {
    showProblem('queenslab render --watch has stopped, so this page no longer follows your saves.');
    setTimeout(askForNews, 2000);
  }
}

addEventListener('load', () => {
  findPlace();
  void askForNews();
});
