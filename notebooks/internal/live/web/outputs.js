// What a cell has printed and displayed: on the screen, and as a notebook stores it.

/**
 * @typedef {object} Output
 * @property {string} output_type
 * @property {string} [name] of a stream
 * @property {string | string[]} [text]
 * @property {Record<string, unknown>} [data]
 * @property {object} [metadata]
 * @property {string} [ename]
 * @property {string} [evalue]
 * @property {string[]} [traceback]
 */

/** @param {Output} output */
function plainText(output) {
  const plain = output.data?.['text/plain'];
  return plain ? joined(plain) + '\n' : [output.text ?? output.traceback?.join('\n') ?? ''].flat().join('');
}

/** @param {Output[]} [outputs] */
function wholeText(outputs = []) { return outputs.map(plainText).join(''); }

/**
 * Outputs as text alone, which is safe to show wherever it came from.
 * @param {Output[]} outputs
 * @returns {Output[]}
 */
function asText(outputs) {
  return outputs.map(output => output.traceback ? failure(plainText(output))
    : {output_type: 'stream', name: output.name === 'stderr' ? 'stderr' : 'stdout', text: plainText(output)});
}

/**
 * @param {string} text
 * @returns {Output}
 */
function failure(text) {
  const traceback = text.split('\n');
  return {output_type: 'error', ename: 'Error', evalue: traceback[0], traceback};
}

/** @type {Map<string, {output: Output, box: HTMLElement}>} The displays that may be replaced, by id. */
const displays = new Map();

class Outputs {
  /** @type {Output[]} */
  list = [];
  element = make('div', {className: 'outputs'});

  /** @param {Output[]} outputs whose displays, if any, the reader's own run has made */
  constructor(outputs = []) {
    for (const output of outputs) {
      if (output.data) this.take({data: /** @type {Record<string, string>} */ (output.data)});
      else this.add(output);
    }
  }

  /** @param {Output} output a stream or an error */
  add(output) {
    const last = this.list.at(-1), box = this.element.lastElementChild;
    if (box && last?.name && last.name === output.name) {
      last.text = plainText(last) + plainText(output);
      box.append(plainText(output));
    } else {
      this.list.push(output);
      this.element.append(make('pre', {className: `printed ${output.name ?? 'error'}`}, plainText(output)));
    }
  }

  /** @param {OutputEvent} event */
  take({stream, text, data, id = '', update}) {
    if (!data) return this.add({output_type: 'stream', name: stream, text});
    let display = update ? displays.get(id) : undefined;
    if (!display) {
      display = {output: {output_type: 'display_data', metadata: {}}, box: make('div', {className: 'html'})};
      this.list.push(display.output);
      this.element.append(display.box);
      if (id) displays.set(id, display);
    }
    display.output.data = data;
    const parsed = make('template', {innerHTML: data['text/html']}).content;
    // The page's policy stops requests, and these could still lead the reader away.
    for (const element of parsed.querySelectorAll('meta, base, link, iframe, object, embed, form')) element.remove();
    const scripts = [...parsed.querySelectorAll('script')];
    display.box.replaceChildren(parsed);
    // A script that was parsed never runs. Whether its copy may is up to the policy.
    for (const script of scripts) script.replaceWith(make('script', {text: script.textContent}));
  }

  /**
   * Carries out the colours and carriage returns in what was printed.
   * @param {Runtime} runtime
   */
  async finish(runtime) {
    for (const box of this.element.querySelectorAll(':scope > pre')) {
      if (box.scrollWidth > box.clientWidth) box.setAttribute('tabindex', '0'); // so that keys can scroll it
      const text = box.textContent;
      if (!['\x1b', '\r', '\b'].some(control => text.includes(control))) continue;
      const reply = await runtime.ask({op: 'terminal', text});
      if (reply.text) box.innerHTML = reply.text;
    }
  }
}

/** The box in which a running program is given a line of standard input. */
class InputLine {
  #field = make('input', {ariaLabel: 'The program is waiting for a line of input', placeholder: 'Type a line, and press Enter', autocapitalize: 'off'});

  /**
   * @param {(line: string) => void} give
   * @param {Outputs} outputs
   */
  constructor(give, outputs) {
    this.outputs = outputs;
    const answer = (/** @type {string} */ line) => {
      this.element.remove();
      give(line);
    };
    this.element = make('div', {className: 'input'}, this.#field, button('End of input', () => answer('\x04')));
    this.#field.onkeydown = event => {
      if (event.key !== 'Enter' || event.isComposing) return;
      outputs.add({output_type: 'stream', name: 'stdout', text: this.#field.value + '\n'});
      answer(this.#field.value);
    };
  }

  ask() {
    this.#field.value = '';
    this.outputs.element.after(this.element);
    this.#field.focus();
  }
}
