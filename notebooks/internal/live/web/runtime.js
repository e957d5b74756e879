// Starts Go in a Web Worker when it is first needed, and again whenever it dies.

/**
 * @typedef {{stream?: string, text?: string, data?: Record<string, string>, id?: string, update?: boolean}} OutputEvent
 * @typedef {{error?: string, cell?: number, line?: number, text?: string, choices?: string[], done?: string[], partly?: string[]}} Reply
 * @typedef {Reply & {n?: number, event?: OutputEvent, asks?: boolean, ready?: boolean, died?: string}} Message
 */

/**
 * Undoes pack in live.go.
 * @param {{size: number, digits: string, program: string}} packed
 */
function unpack({size, digits, program}) {
  const digitOf = Uint8Array.from({length: 128}, (_, code) => digits.indexOf(String.fromCharCode(code)));
  const text = new TextEncoder().encode(program), bytes = new DataView(new ArrayBuffer(size + 6));
  for (let from = 0, to = 0; to < size; from += 7, to += 6) {
    let value = 0;
    for (let i = from + 6; i >= from; i--) value = value * digits.length + digitOf[text[i]];
    bytes.setUint32(to, value, true); // which keeps the low bits
    bytes.setUint16(to + 4, value / 2 ** 32, true);
  }
  return new Uint8Array(bytes.buffer, 0, size);
}

/**
 * Runs a script whose name does not end in .js. A server may forbid that, so from one it is fetched. From disk nothing can be.
 * @param {string} file
 */
async function loadScript(file) {
  let src = file;
  if (location.protocol !== 'file:') {
    const response = await fetch(file);
    if (!response.ok) throw new Error(response.statusText);
    src = URL.createObjectURL(new Blob([await response.arrayBuffer()], {type: 'text/javascript'}));
  }
  await new Promise((resolve, reject) => document.head.append(make('script', {src, onload: resolve, onerror: reject})));
  if (src !== file) URL.revokeObjectURL(src);
}

class Runtime {
  /** @type {Promise<{program: WebAssembly.Module, url: string}> | undefined} */
  #compiled;
  /** @type {Promise<Worker> | undefined} */
  #started;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {Map<number, (reply: Reply) => void>} */
  #waiting = new Map();
  #isReady = false;
  #requests = 0;
  /** @type {(message: Message) => void} Gets the output and the questions of the cell that ran last. */
  listener = () => {};

  /**
   * @param {string} file the runtime's script, unless the page holds it
   * @param {Folder} folder
   * @param {(stage: string) => void} progress gets '' at the end
   */
  constructor(file, folder, progress) {
    this.file = file;
    this.folder = folder;
    this.progress = progress;
  }

  async #compile() {
    this.progress('Loading Go…');
    if (this.file) {
      await loadScript(this.file).catch(() => {
        throw new Error(`This page cannot run its cells: it needs the file ${this.file} beside it, and could not load that.`);
      });
    } else if (document.readyState === 'loading') {
      await new Promise(resolve => addEventListener('DOMContentLoaded', resolve));
    }
    const packed = self.queenslabRuntime;
    if (typeof packed?.program !== 'string') throw new Error('This page cannot run its cells: its copy of Go is cut short. Get the page again.');
    this.progress('Starting Go…');
    const unpacked = new Blob([unpack(packed)]).stream().pipeThrough(new DecompressionStream('gzip'));
    const program = await WebAssembly.compileStreaming(new Response(unpacked, {headers: {'Content-Type': 'application/wasm'}}));
    self.queenslabRuntime = undefined;
    return {program, url: URL.createObjectURL(new Blob([packed.worker], {type: 'text/javascript'}))};
  }

  /** @returns {Promise<Worker>} */
  async #start() {
    const {program, url} = await (this.#compiled ??= this.#compile());
    const worker = this.#worker = new Worker(url);
    worker.postMessage({program, image: this.folder.image});
    return new Promise((resolve, reject) => {
      const died = (/** @type {string} */ lastWords) => {
        const cause = /out of memory|could not allocate/i.test(lastWords) ? 'out of memory: the program needs more than a browser gives a page'
          : /stack/.test(lastWords) ? 'stack overflow: the calls go deeper than a browser allows' : lastWords.trim().split('\n')[0];
        reject(new Error(`Go could not start in this browser: ${cause}`));
        this.#end(cause || 'Go stopped');
      };
      worker.onerror = event => died(event.message ?? '');
      worker.onmessage = ({data}) => {
        if (typeof data !== 'string') return this.folder.take(data);
        /** @type {Message} */
        const message = JSON.parse(data);
        this.#isReady ||= !!message.ready;
        if (message.ready) resolve(worker);
        else if (message.died !== undefined) died(message.died);
        else if (message.n) this.#waiting.get(message.n)?.(message);
        else this.listener(message);
      };
    });
  }

  /** @param {string} cause */
  #end(cause) {
    if (!this.#worker) return;
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
    this.#worker = this.#started = undefined;
    this.#isReady = false;
    const error = `${cause}\nGo was started afresh. Your code is all here, but values made by earlier statements are gone.`;
    for (const answer of this.#waiting.values()) answer({error});
  }

  /** Ends the worker, and with it all values. The next request starts another. */
  forget() {
    if (this.#isReady) this.#end('interrupted'); // one that is still starting has no values
  }

  start() {
    return this.#started ??= this.#start().then(worker => {
      notify('runtime');
      return worker;
    }, error => {
      this.#started = this.#compiled = undefined;
      notify('runtime', error.message, ' You can still read it, edit it and download your work.');
      throw error;
    }).finally(() => this.progress(''));
  }

  /**
   * Asks the worker for something. A failure of any kind is in the reply.
   * @param {object} request as package worker reads it
   * @param {AbortSignal} [signal]
   * @param {number} [grace] how many milliseconds the worker has to heed the signal, before it is ended
   * @returns {Promise<Reply>}
   */
  ask(request, signal, grace = 350) {
    const n = ++this.#requests;
    return new Promise(resolve => {
      const answer = (/** @type {Reply} */ reply) => {
        this.#waiting.delete(n);
        resolve(reply);
      };
      signal?.addEventListener('abort', () => {
        if (!this.#waiting.has(n)) return answer({error: 'interrupted'});
        this.tell({n, op: 'stop'});
        setTimeout(() => this.#waiting.has(n) && this.#end('interrupted'), grace);
      });
      this.start().then(worker => {
        if (signal?.aborted) return;
        this.#waiting.set(n, answer);
        worker.postMessage(JSON.stringify({...request, n}));
      }, error => answer({error: error.message}));
    });
  }

  /** @param {object} request one that has no reply */
  tell(request) {
    this.#worker?.postMessage(JSON.stringify(request));
  }
}
