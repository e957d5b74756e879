// Shows the page as slides. It only hides what is not on the current slide, and moves
// nothing, so players, questions and live cells go on working as they do in the page.

/**
 * A slide's parts are revealed in turn. There is more than one where the notebook has fragments.
 * @typedef {Element[][]} Slide
 */

const html = document.documentElement;
const counter = Object.assign(document.createElement('nav'), {className: 'slide-bar', ariaLabel: 'Slides'});
const slideNumber = Object.assign(document.createElement('span'), {role: 'status'});
let place = {slide: 0, part: 0};

const isPresenting = () => html.classList.contains('presenting');
const cellsOfPage = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll('main > :not(.pager, script)')]);
const isPlainText = (/** @type {Element} */ cell) => cell.matches('.cell.prose:not(.editable)');

/** Divides the page anew each time, since the reader of a live page can add cells. */
function findSlides() {
  const cells = cellsOfPage();
  const followsMetadata = cells.some(cell => cell.matches('[data-slide=slide], [data-slide=subslide]'));
  const startsSection = document.querySelector('main > .prose > h2') ? 'h1, h2' : 'h1, h3';
  /** @type {Slide[]} */
  const slides = [[[]]];
  for (const cell of cells) {
    const kind = cell.dataset.slide ?? '';
    if (kind === 'skip' || kind === 'notes') continue;
    if (kind === 'slide' || kind === 'subslide') slides.push([[]]);
    if (kind === 'fragment') slides[slides.length - 1].push([]);
    if (cell.hidden) continue;
    for (const block of isPlainText(cell) ? cell.children : [cell]) {
      const isHeading = block.matches(startsSection) || block === cell && cell.firstElementChild?.matches(startsSection);
      if (isHeading && !followsMetadata) slides.push([[]]);
      slides.at(-1)?.at(-1)?.push(block);
    }
  }
  const filled = slides.map(slide => slide.filter(part => part.length)).filter(slide => slide.length);
  return filled.length ? filled : [[[]]];
}

/**
 * @param {number} slide
 * @param {number} part the last to reveal
 */
function showSlide(slide, part) {
  const slides = findSlides();
  slide = Math.max(0, Math.min(slide, slides.length - 1));
  place = {slide, part: Math.min(part, slides[slide].length - 1)};
  const shown = new Set(slides[slide].slice(0, place.part + 1).flat());
  for (const cell of cellsOfPage()) {
    const blocks = isPlainText(cell) ? [...cell.children] : [];
    for (const block of blocks) block.classList.toggle('off-slide', !shown.has(block));
    cell.classList.toggle('off-slide', ![cell, ...blocks].some(block => shown.has(block)));
  }
  slideNumber.textContent = `${slide + 1} / ${slides.length}`;
  history.replaceState(null, '', `#slide-${slide + 1}`);
  fitPictures();
}

/** Enlarges each output on the slide as far as it still fits on the screen. Pictures are drawn in pixels, and so ignore the size of the type. */
function fitPictures() {
  if (!isPresenting()) return;
  const usual = Math.min(innerWidth / 960, innerHeight / 540);
  for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('main .html:not(.off-slide *)'))) {
    if (box.querySelector('.queenslab-stepper')) continue; // which is measured in ems
    const fits = () => box.getBoundingClientRect().height <= innerHeight * .92 && box.scrollWidth <= box.clientWidth + 1;
    for (let zoom = usual * (box.querySelector('.queenslab-player:not(details:not([open]) *)') ? 1.4 : 1); zoom >= usual * .6; zoom -= usual / 20) {
      box.style.setProperty('--zoom', zoom.toFixed(2));
      if (fits()) break;
    }
  }
}

/**
 * Scrolls through a slide that is taller than the screen, and reports whether there was more to see.
 * It stops where a paragraph, a listing or an output starts, so that none is cut in two if it can be seen whole.
 * @param {1 | -1} direction
 */
function scrollSlide(direction) {
  const margin = innerHeight * .03;
  const boxes = [...document.querySelectorAll('main > .prose > *, main .listing, main .controls, main .outputs > :not(.saving)')]
    .filter(block => !block.matches('details:not([open]) *')).map(block => block.getBoundingClientRect()).filter(box => box.height > 0);
  const before = scrollY;
  if (direction > 0) {
    const cutOff = boxes.find(box => box.bottom > innerHeight);
    if (cutOff) scrollBy(0, cutOff.top > 2 * margin ? cutOff.top - margin : innerHeight * .85);
  } else {
    const first = boxes.find(box => box.top < 0 && box.top > -innerHeight);
    scrollBy(0, first && first !== boxes[0] ? first.top - margin : -innerHeight);
  }
  return Math.abs(scrollY - before) > 1;
}

/** @param {1 | -1} direction */
function advance(direction) {
  const slides = findSlides(), {slide, part} = place;
  if (scrollSlide(direction)) return;
  if (slides[slide]?.[part + direction]) {
    showSlide(slide, part + direction);
    if (direction > 0) scrollSlide(1);
  } else if (slides[slide + direction]) {
    jumpTo(slide + direction, direction > 0 ? 0 : Infinity);
  }
}

/**
 * @param {number} slide
 * @param {number} part
 */
function jumpTo(slide, part = 0) {
  showSlide(slide, part);
  scrollTo(0, 0);
}

/** @param {number} [slide] or else the one that is being read */
function startPresenting(slide) {
  slide ??= findSlides().findIndex(parts => parts.flat().some(block => block.getBoundingClientRect().bottom > innerHeight * .2));
  html.classList.add('presenting');
  jumpTo(slide);
}

function stopPresenting() {
  const first = findSlides()[place.slide]?.[0][0];
  html.classList.remove('presenting');
  history.replaceState(null, '', location.pathname + location.search);
  if (document.fullscreenElement) void document.exitFullscreen();
  first?.scrollIntoView();
}

function togglePresenting() {
  if (isPresenting()) return stopPresenting();
  startPresenting();
  html.requestFullscreen?.().catch(() => {}); // a frame may forbid it, and the slides then fill the frame
}

/** Follows a link to a slide, and while presenting one to any heading. */
function followAddress() {
  const number = /^#slide-(\d+)$/.exec(location.hash)?.[1], target = document.querySelector(':target');
  if (number && !target) startPresenting(Number(number) - 1);
  else if (target) turnTo(target);
}

/** @param {Element} target whose slide is shown, while presenting */
function turnTo(target) {
  const slide = isPresenting() ? findSlides().findIndex(parts => parts.flat().some(block => block.contains(target))) : -1;
  if (slide >= 0) jumpTo(slide, Infinity);
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const [target] = event.composedPath();
  const within = (/** @type {string} */ selector) => target instanceof Element && !!target.closest(selector);
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || within('textarea, input, select, [contenteditable]')) return;
  if (event.key === ' ' && within('button, summary')) return;
  /** @type {Record<string, (() => void) | undefined>} */
  const whilePresenting = {
    ArrowRight: () => advance(1), ArrowDown: () => advance(1), ArrowLeft: () => advance(-1), ArrowUp: () => advance(-1),
    ' ': () => advance(event.shiftKey ? -1 : 1), Home: () => jumpTo(0), End: () => jumpTo(Infinity), Escape: stopPresenting,
  };
  const action = event.key.toLowerCase() === 'p' ? togglePresenting : isPresenting() && whilePresenting[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

/**
 * A clicker sends these two keys. They turn the slide even while a player or an editor has the others.
 * @param {KeyboardEvent} event
 */
function pressClicker(event) {
  if (!isPresenting() || event.ctrlKey || event.key !== 'PageDown' && event.key !== 'PageUp') return;
  event.preventDefault();
  event.stopPropagation();
  advance(event.key === 'PageDown' ? 1 : -1);
}

function setUpSlides() {
  if (counter.isConnected) return;
  /** @type {(text: string, title: string, action: () => void) => HTMLElement} */
  const control = (textContent, title, action) => Object.assign(document.createElement('button'), {textContent, title, ariaLabel: title,
    onclick() { action(); /** @type {HTMLElement} */ (document.activeElement).blur(); }});
  counter.append(control('‹', 'Back', () => advance(-1)), slideNumber, control('›', 'Forward', () => advance(1)), control('×', 'Leave the slides (Escape)', stopPresenting));
  document.body.append(counter);
  document.querySelector('.bar .present')?.addEventListener('click', togglePresenting);
  addEventListener('keydown', pressKey);
  addEventListener('keydown', pressClicker, true);
  addEventListener('hashchange', followAddress);
  addEventListener('queenslab-reveal', ({target}) => turnTo(/** @type {Element} */ (target)));
  // In full screen the browser takes Escape for itself. In an editor, that key only means to leave the cell.
  addEventListener('fullscreenchange', () => {
    if (!document.fullscreenElement && isPresenting() && !document.activeElement?.matches('textarea')) stopPresenting();
  });
  addEventListener('resize', fitPictures);
  addEventListener('load', fitPictures, true); // of the page, and of each picture
  addEventListener('toggle', fitPictures, true); // a question has shown its answer
  new MutationObserver(changes => {
    if (changes.some(change => /** @type {Element} */ (change.target).closest('.outputs'))) fitPictures();
  }).observe(document.querySelector('main') ?? document.body, {childList: true, subtree: true});
  followAddress();
}

// A live page says when its text is whole, just before it makes its cells editable.
addEventListener('queenslab-text', () => queueMicrotask(setUpSlides));
addEventListener('DOMContentLoaded', setUpSlides);
