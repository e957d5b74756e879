// Work that leaves the page or comes into it: as a notebook, or as a snippet in a link.

/** The largest notebook that the page opens, in bytes. */
const largestFile = 32 << 20;

/**
 * What a download records in its metadata, so that Open can tell the reader's changes from the teacher's later ones.
 * @typedef {object} Provenance
 * @property {1} format
 * @property {Record<string, number | undefined>} bases by cell, a hash of the page's source that it started from; none if the reader added it
 * @property {Record<string, number | undefined>} results by cell, its resultHash
 * @property {string[]} removed the page's cells that the reader removed
 */

/**
 * Ties a cell's outputs to its source, and to all else that they depend on.
 * @param {string} source
 * @param {Output[] | undefined} outputs
 * @param {number} context
 */
function resultHash(source, outputs, context) { return (hashOf(source + wholeText(outputs)) ^ context) >>> 0; }

/**
 * @param {Sheet} sheet
 * @returns {Provenance}
 */
function provenanceOf({cells, present}) {
  return {
    format: 1,
    bases: Object.fromEntries(present.flatMap(({id, base}) => base === null ? [] : [[id, hashOf(base)]])),
    results: Object.fromEntries(present.filter(cell => cell.type === 'code').map(cell => [cell.id, resultHash(cell.source, cell.currentOutputs, cell.context)])),
    removed: cells.filter(cell => cell.removed && cell.stored).map(({id}) => id),
  };
}

/**
 * @param {Sheet} sheet
 * @param {HTMLAnchorElement} link the page's link to its notebook, which is to give the reader's
 */
function offerDownload(sheet, link) {
  // Each of these comes before a click, a drag or "Save link as".
  link.onclick = link.onpointerdown = link.oncontextmenu = () => {
    const cells = sheet.present.map(cell => cell.toNotebook());
    const metadata = {...sheet.notebook.metadata, queenslab_page: provenanceOf(sheet)};
    const notebook = {...sheet.notebook, cells, metadata, nbformat_minor: Math.max(5, sheet.notebook.nbformat_minor ?? 0)}; // 5 brought ids
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1) + '\n'], {type: 'application/x-ipynb+json'}));
  };
}

/**
 * Returns the work in a notebook, unless it is refused.
 * @param {Sheet} sheet
 * @param {File} file
 */
async function readNotebook(sheet, file) {
  const refuse = (/** @type {string} */ why) => void notify('file', `${file.name} was not opened: ${why}. Nothing here has changed.`);
  if (file.size > largestFile) return refuse(`it is larger than the limit of ${largestFile >> 20} MiB`);
  const url = await dataURL(file);
  const reply = await sheet.runtime.ask({op: 'open', file: url.split('base64,')[1] ?? ''});
  if (reply.error) return refuse(reply.error);
  /** @type {Notebook} */
  const notebook = JSON.parse(reply.text ?? '');
  const ids = idsOf(notebook.cells), own = new Set(idsOf(sheet.notebook.cells));
  const title = notebook.metadata?.queenslab?.title, ownTitle = sheet.notebook.metadata?.queenslab?.title;
  const isOtherAssignment = title && ownTitle && title !== ownTitle;
  if (isOtherAssignment || 2 * ids.filter(id => own.has(id)).length < Math.min(ids.length, own.size)) {
    const other = isOtherAssignment ? `is work on “${title}”, and this page is “${ownTitle}”` : 'seems to be another notebook';
    if (!confirm(`${file.name} ${other}. Open it here all the same?`)) return undefined;
  }
  return workIn(notebook, sheet);
}

/**
 * Reads a notebook as changes to the page, like those that the browser keeps. So the cells that the reader
 * did not touch are the page's own, however it has been corrected since. Outputs come as text.
 * @param {Notebook} notebook
 * @param {Sheet} sheet
 */
function workIn({cells, metadata}, sheet) {
  const provenance = metadata?.queenslab_page?.format === 1 ? metadata.queenslab_page : undefined;
  const pageCells = new Map(sheet.cells.filter(({stored}) => stored).map(cell => [cell.id, cell]));
  const ids = idsOf(cells), removed = provenance?.removed ?? [], rename = renamerFor(sheet, [...ids, ...removed]);
  /** @type {Work} */
  const work = new Map();
  for (const {id, type, original} of pageCells.values()) {
    if (removed.map(rename).includes(id)) work.set(id, {type, source: null, base: original, after: '', count: 0, removed: true, outputs: null, stale: false});
  }
  let after = '';
  ids.forEach((idInFile, i) => {
    const id = rename(idInFile), cell = cells[i], source = joined(cell.source), baseHash = provenance?.bases?.[idInFile];
    const page = pageCells.get(id)?.type === cell.cell_type ? pageCells.get(id) : undefined;
    // A file with no provenance cannot say who changed a cell. A check is the teacher's, and anything else may be the reader's.
    const isUntouched = baseHash === hashOf(source) || source === page?.original || !provenance && !!page && source.startsWith('// CHECK ');
    if (isUntouched && !page) return;
    const isCurrent = source === page?.original;
    const isCorrected = provenance ? baseHash !== undefined && baseHash !== hashOf(page?.original ?? '') : false;
    const asked = cell.metadata?.queenslab_question;
    // The older source is not known, and it is enough that it differs from the page's.
    const base = isCurrent ? source : asked ? joined(asked) : isUntouched ? source : isCorrected ? '(an earlier version)' : page?.original ?? null;
    const hasOwnOutputs = cell.outputs?.length && (!isUntouched || isCurrent && wholeText(cell.outputs) !== wholeText(page?.stored?.outputs));
    const result = provenance?.results?.[idInFile], key = !page && pageCells.has(id) ? id.slice(0, 50) + '-retyped' : id;
    work.set(key, {
      type: cell.cell_type, source: isUntouched ? null : source, base, after, removed: false, stale: false,
      count: Number(cell.execution_count) || 0, outputs: hasOwnOutputs ? asText(cell.outputs ?? []) : null,
      // Hashing again undoes the first hash, and gives the context only if the source and the outputs are as they were.
      context: result === undefined ? undefined : resultHash(source, cell.outputs, result),
      attachments: isUntouched ? undefined : cell.attachments,
    });
    after = key;
  });
  return work;
}

/**
 * Copies a link whose fragment, in version 1, is `v=1&code=…`. A fragment is not sent to the server.
 * @param {Cell} cell
 */
async function shareSnippet(cell) {
  const link = `${location.href.replace(/[?#].*/, '')}#${new URLSearchParams({v: '1', code: cell.source})}`;
  const field = make('input', {value: link, readOnly: true, ariaLabel: 'The link'});
  const copied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
  cell.remark(copied ? 'This link is copied: ' : 'Copy this link: ', field);
  field.select();
}

/** @param {Sheet} sheet */
function takeSnippet(sheet) {
  const fields = new URLSearchParams(location.hash.slice(1)), code = fields.get('code');
  if (code === null) return;
  if (fields.get('v') !== '1') return notify('link', 'The code in this link is in a form that this page does not know.');
  history.replaceState(null, '', location.pathname + location.search); // or a reload would bring it again
  const cell = sheet.add(sheet.cells.at(-1), 'code');
  cell.editor?.replace(0, 0, joined(code));
  cell.remark('This code came with the link, and has not run. Read it, then press Run.');
  cell.element.scrollIntoView({block: 'center'});
}
