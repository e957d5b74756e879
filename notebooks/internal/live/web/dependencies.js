// Works out what a cell's output may depend on, and sums that up as a hash. An output is dimmed
// when the hash is no longer the one that it was made with.
//
// This is asked at every key, and before Go has loaded, so it goes by names alone: a cell depends on
// each cell that declares a name which it mentions, and so on from there. It may take too much for
// a dependency, such as a local variable's namesake, but must never miss one.

/**
 * @typedef {object} Outline
 * @property {string} declarations the text above `%%`
 * @property {Set<string>} declares
 * @property {Set<string>} makes the variables that its statements make with `:=`
 * @property {Set<string>} extends the names in its methods' receivers
 * @property {Set<string>} initialisers the names in its `var` declarations
 * @property {Set<string>} needs the names in its declarations
 * @property {Set<string>} mentions the names in the whole cell
 * @property {boolean} affectsAll it has an import, an `init` or a command
 * @property {boolean} hasStatements outside any function
 */

const goToken = /\/\/.*|\/\*[^]*?\*\/|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|^[%!].*|[\p{L}\p{N}_]+|\S|\n/gmu;

/** @param {string} token */
function isName(token) { return /^[\p{L}_]/u.test(token); }

/**
 * Splits tokens at the ends of lines that are outside all brackets.
 * @param {string[]} tokens
 */
function topLevelLines(tokens) {
  /** @type {string[][]} */
  const lines = [[]];
  let depth = 0;
  for (const token of tokens) {
    if ('([{'.includes(token)) depth++;
    if (')]}'.includes(token)) depth--;
    if (depth <= 0 && (token === '\n' || token === ';')) lines.push([]);
    else lines.at(-1)?.push(token);
  }
  return lines.filter(line => line.length);
}

/**
 * @param {string} source
 * @returns {Outline}
 */
function outlineOf(source) {
  const matches = [...source.matchAll(goToken)].filter(([token]) => !/^\/[/*]/.test(token));
  const end = matches.find(([token]) => /^%(%|main\b)/.test(token))?.index ?? source.length;
  const above = matches.filter(({index}) => index < end).map(([token]) => token);
  const namesIn = (/** @type {string[]} */ tokens) => tokens.flatMap(token => /^(!|%step)/.test(token) ? token.match(/[\p{L}\p{N}_]+/gu) ?? [] : [token]).filter(isName);
  /** @type {Outline} */
  const outline = {
    declarations: source.slice(0, end), declares: new Set(), makes: new Set(), extends: new Set(), initialisers: new Set(),
    needs: new Set(namesIn(above)), mentions: new Set(namesIn(matches.map(([token]) => token))), affectsAll: false, hasStatements: false,
  };
  for (const [keyword, ...rest] of topLevelLines(above)) {
    if (keyword === 'func' && rest[0] === '(') {
      for (const name of namesIn(rest.slice(0, rest.indexOf(')')))) outline.extends.add(name);
    } else if (keyword === 'import' || keyword === 'func' && rest[0] === 'init' || /^%(?!handin|drill|step)/.test(keyword)) {
      outline.affectsAll = true;
    } else if (['func', 'type', 'var', 'const'].includes(keyword)) {
      for (const spec of rest[0] === '(' ? topLevelLines(rest.slice(1, -1)) : [rest]) {
        for (let i = 0; i === 0 || spec[i - 1] === ','; i += 2) outline.declares.add(spec[i]);
      }
      if (keyword === 'var') for (const name of namesIn(rest)) outline.initialisers.add(name);
    } else if (keyword !== 'package' && !keyword.startsWith('%')) {
      outline.hasStatements = true;
      const made = /^([^ ]+( , [^ ]+)*) : =/.exec([keyword, ...rest].join(' '))?.[1] ?? '';
      for (const name of namesIn(made.split(' '))) if (name !== '_') outline.makes.add(name);
    }
  }
  return outline;
}

/** @type {WeakMap<Cell, {source: string, outline: Outline}>} */
const outlines = new WeakMap();

/** @param {Cell} cell */
function outlineOfCell(cell) {
  let known = outlines.get(cell);
  if (known?.source !== cell.source) outlines.set(cell, known = {source: cell.source, outline: outlineOf(cell.source)});
  return known.outline;
}

class Dependencies {
  /** @type {Map<string, Cell[]>} The cells that declare each name. */
  #declaring = new Map();

  /**
   * @param {Cell[]} cells the code cells, in order
   * @param {Plan} plan
   */
  constructor(cells, plan) {
    this.cells = cells;
    this.plan = plan;
    for (const cell of cells) {
      for (const name of outlineOfCell(cell).declares) this.#declaring.set(name, [...this.#declaring.get(name) ?? [], cell]);
    }
  }

  /**
   * Of several cells that declare a name, the one that ran last counts, or else the nearest above.
   * @param {string} name
   * @param {number} at
   */
  #inForce(name, at) {
    const rivals = this.#declaring.get(name) ?? [], latest = Math.max(...rivals.map(({count}) => count));
    const candidates = rivals.filter(({count}) => count === latest);
    return candidates.findLast(cell => this.cells.indexOf(cell) < at) ?? candidates.at(-1);
  }

  /**
   * Returns a hash of all that a cell's output may depend on, apart from its own source.
   * @param {Cell} cell
   */
  of(cell) {
    const at = this.cells.indexOf(cell), own = outlineOfCell(cell);
    if (at < 0) return 0;
    const needed = new Set(this.cells.filter((other, i) => {
      const {affectsAll, hasStatements} = outlineOfCell(other);
      return this.plan.prompt ? i < at : affectsAll || hasStatements && i < at;
    }));
    const names = new Set([...own.mentions, ...[...needed].flatMap(other => [...outlineOfCell(other).needs])]);
    /** @type {Set<Cell>} All their text counts, since a mistake below `%%` takes away what a cell declares. */
    const used = new Set();
    const need = (/** @type {Cell | undefined} */ other) => {
      if (!other || used.has(other)) return;
      used.add(other);
      for (const name of outlineOfCell(other).needs) names.add(name); // the loop below reaches these too
    };
    for (const name of names) {
      // Statements can use a value from further down. Those above them are needed already.
      const makers = own.hasStatements ? this.cells.filter(other => outlineOfCell(other).makes.has(name)) : [];
      if (this.cells.indexOf(makers[0]) > at) makers.forEach(need);
      if (!this.#declaring.has(name)) continue;
      if (!own.declares.has(name)) need(this.#inForce(name, at));
      // A method changes its type, and `var ready = fill(table)` may change whatever fill can reach.
      for (const other of this.cells) if (outlineOfCell(other).extends.has(name) || this.#initialiserReaches(other, name)) need(other);
    }
    const winners = [...names].filter(name => this.#hasRivals(name) && !own.declares.has(name)).map(name => this.#inForce(name, at)?.id);
    const texts = this.cells.filter(other => other !== cell && (needed.has(other) || used.has(other))).map(other => {
      const {declarations, hasStatements} = outlineOfCell(other);
      // A change to statements, or to an input at the prompt, takes effect only when it is run.
      if (this.plan.prompt || hasStatements) return [other.source, other.source === other.ranSource];
      return used.has(other) ? other.source : declarations;
    });
    return hashOf(JSON.stringify([this.plan.platform, texts, winners]));
  }

  /** @param {string} name */
  #hasRivals(name) { return (this.#declaring.get(name)?.length ?? 0) > 1; }

  /** @type {Map<Cell, Set<string>>} */
  #reached = new Map();

  /**
   * @param {Cell} cell
   * @param {string} name
   */
  #initialiserReaches(cell, name) {
    let reached = this.#reached.get(cell);
    if (!reached) {
      const {initialisers, declares} = outlineOfCell(cell);
      reached = new Set(initialisers);
      for (const known of reached) {
        for (const other of this.#declaring.get(known) ?? []) {
          // Its own variables lead only to what their initialisers name, but its functions to anything.
          if (other !== cell || new RegExp(`func\\s+${known}\\b`).test(cell.source)) for (const next of outlineOfCell(other).needs) reached.add(next);
        }
      }
      for (const declared of declares) reached.delete(declared);
      this.#reached.set(cell, reached);
    }
    return reached.has(name);
  }

  /** Returns a hash of all that the marks may depend on. */
  ofMarks() {
    const winners = [...this.#declaring.keys()].filter(name => this.#hasRivals(name)).map(name => this.#inForce(name, Infinity)?.id);
    return hashOf(JSON.stringify([this.plan.edition, this.cells.map(({source}) => source), winners]));
  }
}
