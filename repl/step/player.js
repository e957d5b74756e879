/**
 * The player of a trace in a browser. story.go defines the format, and cursor.go has the same moves for a terminal.
 * Everything in a story is shown as text, never as markup.
 *
 * @typedef {{ID: number, Name: number, Value: number}} Box
 * @typedef {{Call: number, Captured: number, Boxes: Box[] | null}} Group
 * @typedef {{Groups: number[], Hidden?: number[], Shared?: number[][], Notes?: number[], Pictures?: number[]}} View
 * @typedef {{Title: string, Rows: string[][], Board?: number[], Attacked?: number[]}} Picture
 * @typedef {{Title: string, Label: string, Result?: string, Parent: number, Depth: number, First: number, Last: number}} Call
 * @typedef {{Text: string, Line?: number, Colour?: string, Title: string, Changes: number[] | null}} Name
 * @typedef {object} Story
 * @property {number} Version
 * @property {{Number?: number, Spans: {Text: string, Class?: string, Name?: number}[] | null}[] | null} Lines
 * @property {Name[] | null} Names
 * @property {{Cells: {Text: string, Links?: number[]}[]}[]} Values
 * @property {Group[]} Groups
 * @property {Call[]} Calls
 * @property {View[]} Views
 * @property {Picture[]} Pictures
 * @property {string[]} Texts
 * @property {number[]} Line
 * @property {number[]} Call
 * @property {number[]} View
 * @property {number[]} Sentence
 * @property {(number[] | null)[]} Changed
 * @property {Record<number, string>} Printed
 * @property {number} Gap
 * @property {number} Skipped
 * @property {number} Failure
 */

/**
 * @param {string} tag
 * @param {string} className
 * @param {(string | Node)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** A place in a story, and the moves from it. A direction is 1 or -1. */
class Cursor {
  /** @param {Story} story */
  constructor(story) {
    this.story = story;
    this.last = story.Line.length - 1;
    this.at = Math.max(0, story.Failure);
  }

  /**
   * The next step that is no deeper than the present one, less some levels.
   * @param {number} direction
   * @param {number} levels
   */
  shallower(direction, levels) {
    const depth = (/** @type {number} */ step) => this.story.Calls[this.story.Call[step]].Depth;
    let step = this.at + direction;
    while (step > 0 && step < this.last && depth(step) > depth(this.at) - levels) step += direction;
    return step;
  }

  /**
   * The next step at which a variable changes, or an end of the run.
   * @param {number} direction
   * @param {number} name
   */
  change(direction, name) {
    const changes = this.story.Names?.[name].Changes ?? [];
    if (direction > 0) return changes.find(step => step > this.at) ?? this.last;
    return changes.filter(step => step < this.at).pop() ?? 0;
  }

  /** @param {number} step */
  number(step) {
    return (step + 1 + (step >= this.story.Gap ? this.story.Skipped : 0)).toLocaleString('en');
  }
}

/**
 * A variable's name, with the line that declares it if there is a namesake.
 * @param {Name} name
 */
function drawName(name) {
  const label = make('span', 'name', name.Text, ...name.Line ? [make('sub', '', String(name.Line))] : []);
  if (/^#[0-9a-f]{6}$/.test(name.Colour ?? '')) label.style.backgroundColor = name.Colour + '40';
  return label;
}

/** @param {Story} story */
function drawCode(story) {
  return (story.Lines ?? []).map(line => {
    const spans = (line.Spans ?? []).map(span => span.Name && story.Names ? drawName(story.Names[span.Name - 1]) : make('span', span.Class ?? '', span.Text));
    return line.Number ? make('div', 'line', make('span', 'number', String(line.Number)), make('span', 'text', ...spans)) : make('div', 'heading', ...spans);
  });
}

/**
 * @param {Picture} picture
 * @param {Picture | undefined} before the same variable, at the last step that was shown
 */
function drawPicture(picture, before) {
  const columns = Math.max(...picture.Rows.map(row => row.length));
  const grid = make('div', 'grid');
  grid.style.setProperty('--columns', String(columns));
  grid.style.setProperty('--side', String(Math.max(columns, picture.Rows.length)));
  grid.setAttribute('role', 'img');
  grid.setAttribute('aria-label', `${picture.Title}: ${picture.Board?.join(' ') ?? picture.Rows.map(row => row.map(text => text || '-').join(' ')).join(', ')}`);
  picture.Rows.forEach((row, i) => {
    for (let j = 0; j < columns; j++) {
      const text = row[j] ?? '', square = make('div', j >= row.length ? 'absent' : (i + j) % 2 ? 'dark' : 'light', text);
      square.classList.toggle('long', text.length > 2);
      square.classList.toggle('queen', !!picture.Board);
      square.classList.toggle('attacked', !!text && !!picture.Attacked?.includes(j));
      square.classList.toggle('changed', !!before && (before.Rows[i]?.[j] ?? '') !== text);
      grid.append(square);
    }
  });
  return make('figure', '', make('figcaption', '', picture.Title), grid);
}

/**
 * Draws the variables into a panel, with an arrow to each that is captured or pointed to.
 * @param {HTMLElement} panel
 * @param {Cursor} cursor
 * @param {(name: number) => void} follow
 */
function drawVariables(panel, {story, at}, follow) {
  const view = story.Views[story.View[at]], changed = story.Changed[at] ?? [];
  const depthOf = (/** @type {number} */ i) => story.Calls[story.Groups[view.Groups[i]].Call]?.Depth;
  /** @type {Map<number, HTMLElement>} */
  const homes = new Map();
  /** @type {[HTMLElement, number][]} */
  const arrows = [];
  const stack = make('div', 'stack');
  view.Groups.forEach((index, i) => {
    const group = story.Groups[index], isActive = group.Call === story.Call[at];
    if (group.Call < 0 && !group.Boxes) return;
    const between = i > 1 && group.Call >= 0 ? depthOf(i) - depthOf(i - 1) - 1 : 0;
    if (between > 0) stack.append(make('div', 'between', `… ${between} more calls …`));
    const title = group.Call >= 0 ? story.Calls[group.Call].Title : i === 0 ? 'package level' : depthOf(i - 1) >= 6 ? 'elsewhere' : 'out of scope, but still alive';
    const frame = make('div', isActive ? 'frame active' : group.Call < 0 && i > 0 ? 'frame alive' : 'frame', make('div', 'title', isActive ? '▶ ' + title : title));
    group.Boxes?.forEach((box, j) => {
      const name = /** @type {Name[]} */ (story.Names)[box.Name], label = make('button', 'variable', drawName(name));
      label.title = 'Follow the changes of ' + name.Title;
      label.onclick = () => follow(box.Name);
      const value = make('div', 'value');
      frame.append(label, value);
      if (j < group.Captured) {
        value.append(make('div', 'captured', 'captured'));
        arrows.push([value, box.ID]);
        return;
      }
      homes.set(box.ID, value);
      value.classList.toggle('changed', changed.includes(box.ID));
      value.classList.toggle('hidden', !!view.Hidden?.includes(box.ID));
      story.Values[box.Value].Cells.forEach((cell, k, cells) => {
        const shown = value.appendChild(make('div', 'cell', cells.length > 1 ? `[${k}] ${cell.Text}` : cell.Text));
        for (const id of cell.Links ?? []) arrows.push([shown, id]);
      });
      if (value.matches('.hidden')) value.lastElementChild?.append(make('i', '', ' hidden'));
      view.Shared?.forEach((set, k) => set.includes(box.ID) && value.firstElementChild?.append(' ', make('span', 'shared', '#' + (k + 1))));
    });
    stack.append(frame);
  });
  view.Notes?.forEach((note, k) => stack.append(make('div', 'note', make('span', 'shared', '#' + (k + 1)), ' ' + story.Texts[note])));
  panel.replaceChildren(stack);
  drawArrows(stack, arrows.flatMap(([from, id]) => homes.has(id) ? [[from, /** @type {HTMLElement} */ (homes.get(id))]] : []));
  // The running call comes before the notes below it, and its newest variables before its title.
  const running = stack.querySelector('.active');
  panel.scrollTop = running instanceof HTMLElement ? running.offsetTop + Math.max(0, running.offsetHeight + 12 - panel.clientHeight) : panel.scrollHeight;
}

/**
 * Each target gets a lane of its own in the right margin.
 * @param {HTMLElement} stack
 * @param {HTMLElement[][]} arrows from and to
 */
function drawArrows(stack, arrows) {
  if (!arrows.length) return;
  const space = 'http://www.w3.org/2000/svg', svg = document.createElementNS(space, 'svg');
  stack.classList.add('linked');
  const area = stack.getBoundingClientRect(), targets = [...new Set(arrows.map(([, to]) => to))];
  for (const [from, to] of arrows) {
    const a = from.getBoundingClientRect(), b = to.getBoundingClientRect();
    const lane = area.width - 26 + targets.indexOf(to) * Math.min(8, 24 / targets.length);
    const [x, y] = [b.right - area.left + 1, b.top - area.top + 9], path = document.createElementNS(space, 'path');
    path.setAttribute('d', `M${a.right - area.left - 6} ${a.top - area.top + 14}H${lane}V${y}H${x}m6 -4l-6 4 6 4`);
    svg.append(path);
  }
  stack.append(svg);
}

/**
 * Draws the tree of calls. A small tree is drawn whole. Of a large one, only the calls in progress are opened.
 * @param {HTMLElement} panel
 * @param {Cursor} cursor
 * @param {number[][]} children of each call, after those that have no parent
 * @param {(step: number) => void} jump
 */
function drawTree(panel, {story, at}, children, jump) {
  const running = story.Call[at], isSmall = story.Calls.length <= 60;
  /** @type {number[]} */
  const path = [];
  for (let call = running; call >= 0 && path.length < 24; call = story.Calls[call].Parent) path.unshift(call);
  const link = (/** @type {string} */ className, /** @type {string} */ text, /** @type {number} */ step) => {
    const button = make('button', className, text);
    button.onclick = () => jump(step);
    button.tabIndex = -1; // there may be hundreds, and the keys have the same moves
    return button;
  };
  /** @type {(calls: number[]) => HTMLElement} */
  const list = calls => {
    const branch = make('div', 'branch'), next = calls.findIndex(call => story.Calls[call].Last >= at), middle = next < 0 ? calls.length : next;
    const reach = isSmall ? calls.length : 3, start = Math.max(0, middle - reach), end = middle + reach;
    if (start > 0) branch.append(link('more', `… ${start} earlier`, story.Calls[calls[start - 1]].First));
    for (const index of calls.slice(start, end)) {
      const call = story.Calls[index], isOpen = isSmall || path.includes(index), below = children[index + 1];
      const state = index === running ? 'running' : call.First > at ? 'future' : call.Last < at ? 'past' : 'open';
      branch.append(link(state, call.Label + (call.Result && call.Last <= at ? ' → ' + call.Result : '') + (below.length && !isOpen ? ' …' : ''), call.First));
      if (isOpen && below.length) branch.append(list(below));
    }
    if (end < calls.length) branch.append(link('more', `… ${calls.length - end} later`, story.Calls[calls[end]].First));
    return branch;
  };
  panel.replaceChildren(list(children[isSmall ? 0 : story.Calls[path[0]].Parent + 1]));
  reveal(panel, panel.querySelector('.running'));
}

/**
 * Scrolls a panel, and never the page.
 * @param {HTMLElement} panel
 * @param {Element | null | undefined} element
 */
function reveal(panel, element) {
  if (!element) return;
  const outer = panel.getBoundingClientRect(), inner = element.getBoundingClientRect();
  if (inner.top < outer.top + 20 || inner.bottom > outer.bottom - 20) panel.scrollTop += inner.top - outer.top - outer.height / 2;
  if (panel.id === 'tree') panel.scrollLeft += inner.left - outer.left - outer.width / 4;
}

/** @param {Cursor} cursor */
function outputAt({story, at}) {
  let printed = '';
  for (let step = at; step >= (story.Skipped && at >= story.Gap ? story.Gap : 0) && printed.length < 2000; step--) printed = (story.Printed[step] ?? '') + printed;
  return printed;
}

const controls = `<div id="player" tabindex="0" role="group" aria-label="Stepper. Left and right step, down steps over a call, up steps out, and Space plays.">
<div id="bar"><button id="first" title="First step (Home)" aria-label="First step">|◀</button><button id="back" title="Back (Left arrow)" aria-label="Back">◀</button>
<button id="play" title="Play (Space)">Play</button><button id="next" title="Forward (Right arrow)" aria-label="Forward">▶</button><button id="last" title="Last step (End)" aria-label="Last step">▶|</button>
<button id="over" title="Over a call (Down arrow; with Shift, backwards)">Over</button><button id="out" title="Out of this call (Up arrow; with Shift, backwards)">Out</button>
<select id="follow" aria-label="Where the arrows and Play stop"><option value="">Every step</option></select>
<input id="slider" type="range" min="0" aria-label="Step"><span id="count"></span></div>
<div id="sentence" aria-live="polite"></div>
<div id="stage"><div id="code" class="panel" tabindex="0" role="group" aria-label="The code"></div><div id="pictures"></div>
<div id="variables" class="panel" role="group" aria-label="The variables"></div><div id="tree" class="panel" tabindex="0" role="group" aria-label="The calls"></div>
<div id="output" class="panel" tabindex="0" role="group" aria-label="The output so far"></div></div></div>`;

/**
 * Builds the player in a shadow root, and returns the function that pauses it.
 * @param {ShadowRoot} root
 * @param {Story} story
 */
function startPlayer(root, story) {
  const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (root.getElementById(id));
  const slider = /** @type {HTMLInputElement} */ (part('slider')), follow = /** @type {HTMLSelectElement} */ (part('follow'));
  const cursor = new Cursor(story), lines = drawCode(story);
  /** @type {number[][]} */
  const children = [[], ...story.Calls.map(() => [])];
  story.Calls.forEach((call, i) => call.First >= 0 && children[call.Parent + 1].push(i));
  story.Names?.forEach((name, i) => name.Changes && follow.add(new Option('Changes of ' + name.Title, String(i))));
  part('code').append(...lines);
  part('tree').hidden = story.Calls.length < 2;
  part('output').hidden = !Object.keys(story.Printed).length;
  part('pictures').hidden = !story.Pictures;
  // The stage keeps one height, so that nothing jumps. A short run with few variables needs less.
  const rows = story.Views.reduce((most, view) => Math.max(most, view.Groups.reduce((sum, g) => sum + 1 + (story.Groups[g].Boxes?.length ?? 0), 0)), 0);
  if (!story.Pictures) part('stage').style.setProperty('--needed', `${Math.max(16, 1.45 * lines.length + (story.Calls.length > 1 ? 12 : 2), 1.8 * rows + 6)}em`);
  slider.max = String(cursor.last);

  /** @param {number} step */
  const go = step => {
    const picturesAt = (/** @type {number} */ i) => (story.Views[story.View[i]].Pictures ?? []).map(index => story.Pictures[index]);
    const at = Math.max(0, Math.min(cursor.last, step)), before = picturesAt(Math.max(0, at - 1));
    lines[story.Line[cursor.at]]?.classList.remove('next');
    lines[story.Line[at]]?.classList.add('next');
    cursor.at = at;
    if (part('stage').contains(root.activeElement)) part('player').focus({preventScroll: true}); // what has it is about to go
    part('player').classList.toggle('failed', at === story.Failure);
    part('sentence').textContent = story.Texts[story.Sentence[at]];
    part('count').textContent = `${cursor.number(at)} / ${cursor.number(cursor.last)}`;
    slider.value = String(at);
    part('pictures').replaceChildren(...picturesAt(at).map(picture => drawPicture(picture, before.find(old => old.Title === picture.Title))));
    part('output').textContent = outputAt(cursor);
    part('output').scrollTop = part('output').scrollHeight;
    drawVariables(part('variables'), cursor, name => { follow.value = String(name); });
    drawTree(part('tree'), cursor, children, jump);
    reveal(part('code'), lines[story.Line[at]]);
  };
  const following = (/** @type {number} */ direction) => follow.value ? cursor.change(direction, +follow.value) : cursor.at + direction;

  let timer = 0;
  const pause = () => {
    clearInterval(timer);
    timer = 0;
    part('play').textContent = 'Play';
    part('sentence').ariaLive = 'polite';
  };
  const play = () => {
    if (timer) return pause();
    if (cursor.at === cursor.last) go(0);
    const stops = follow.value ? story.Names?.[+follow.value].Changes?.length ?? 0 : cursor.last;
    timer = setInterval(() => { go(following(1)); if (cursor.at === cursor.last) pause(); }, stops > 1000 ? 30 : stops > 100 ? 150 : 700);
    part('play').textContent = 'Pause';
    part('sentence').ariaLive = 'off';
  };
  /** @param {number} step */
  function jump(step) {
    pause();
    go(step);
  }

  /** @type {Record<string, (direction: number) => void>} */
  const actions = {
    first: () => jump(0), last: () => jump(cursor.last), back: () => jump(following(-1)), next: () => jump(following(1)), play,
    over: direction => jump(cursor.shallower(direction, 0)), out: direction => jump(cursor.shallower(direction, 1)),
  };
  for (const id in actions) part(id).onclick = event => actions[id](event.shiftKey ? -1 : 1);
  slider.oninput = () => jump(+slider.value);

  // JupyterLab would take these keys, and the focus that a click gives. It keeps the others, such as Ctrl+S.
  /** @type {Record<string, (direction: number) => void>} */
  const keys = {
    ArrowLeft: actions.back, ArrowRight: actions.next, ArrowDown: actions.over, ArrowUp: actions.out, Home: actions.first, End: actions.last,
    ' ': play, PageUp: () => jump(cursor.at - 10), PageDown: () => jump(cursor.at + 10),
  };
  part('player').onkeydown = event => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey && event.key === 'Enter') return;
    const isNative = event.target === follow || [' ', 'Enter'].includes(event.key) && event.target instanceof HTMLButtonElement;
    if (keys[event.key] || isNative) event.stopPropagation();
    if (keys[event.key] && !isNative) {
      event.preventDefault();
      keys[event.key](event.shiftKey ? -1 : 1);
    }
  };
  part('player').onmousedown = event => event.stopPropagation();
  go(cursor.at);
  // Arrows and scrolling need a layout, which a player has not got while it is folded away.
  let width = 0;
  new ResizeObserver(([{contentRect}]) => {
    if (contentRect.width !== width) go(cursor.at);
    width = contentRect.width;
  }).observe(part('player'));
  return pause;
}

/**
 * @param {string} tag
 * @param {string} style
 */
function defineStepper(tag, style) {
  if (customElements.get(tag)) return;
  customElements.define(tag, class extends HTMLElement {
    pause = () => {};
    isStarted = false;
    disconnectedCallback() { this.pause(); }
    async connectedCallback() {
      if (this.isStarted) return;
      this.isStarted = true;
      const packed = Uint8Array.from(atob(this.dataset.steps ?? ''), character => character.charCodeAt(0));
      /** @type {Story} */
      const story = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
      if (story.Version !== 1) return; // the still stays
      const root = this.attachShadow({mode: 'open'});
      root.innerHTML = `<style>${style}</style><slot></slot>${controls}`;
      this.pause = startPlayer(root, story);
    }
  });
}
