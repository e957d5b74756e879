// Work that leaves the page or comes into it: as a notebook, or as a snippet in a link.

/** The largest notebook that the page opens, in bytes. */
const largestFile = 32 << 20;

/**
 * @param {Sheet} sheet
 * @param {HTMLAnchorElement} link the page's link to its notebook, which is to give the reader's
 */
function offerDownload(sheet, link) {
  // Each of these comes before a click, a drag or "Save link as".
  link.onclick = link.onpointerdown = link.oncontextmenu = () => {
    const cells = sheet.present.map(cell => cell.toNotebook());
    const notebook = {...sheet.notebook, cells, nbformat_minor: Math.max(5, sheet.notebook.nbformat_minor ?? 0)}; // 5 brought ids
    URL.revokeObjectURL(link.href);
    link.href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1) + '\n'], {type: 'application/x-ipynb+json'}));
  };
}

/**
 * Puts a notebook in the place of the reader's work. Nothing of it runs, and its outputs come as text.
 * Reports whether it did so.
 * @param {Sheet} sheet
 * @param {File} file
 */
async function openNotebook(sheet, file) {
  const refuse = (/** @type {string} */ why) => {
    notify('file', `${file.name} was not opened: ${why}. Nothing here has changed.`);
    return false;
  };
  if (file.size > largestFile) return refuse(`it is larger than the limit of ${largestFile >> 20} MiB`);
  const url = await dataURL(file);
  const reply = await sheet.runtime.ask({op: 'open', file: url.split('base64,')[1] ?? ''});
  if (reply.error) return refuse(reply.error);
  /** @type {Notebook} */
  const {cells} = JSON.parse(reply.text ?? ''), ids = idsOf(cells), own = new Map(sheet.cells.map(cell => [cell.id, cell]));
  const related = ids.some(id => own.get(id)?.stored), {hasWork} = sheet;
  if (!related && !confirm(`${file.name} seems to be another notebook. Put its cells in the place of this page’s${hasWork ? ', and of your work here' : ''}?`)) return false;
  if (related && hasWork && !confirm(`Replace your work here with ${file.name}? To keep both, cancel and download this first.`)) return false;

  sheet.stop();
  /** @type {Work} */
  const work = new Map(sheet.cells.filter(({stored}) => stored).map(({id, type, original}) =>
    [id, {type, source: null, base: original, after: '', count: 0, removed: true, outputs: null, stale: false}]));
  cells.forEach((cell, i) => {
    const page = own.get(ids[i])?.stored;
    if (page && page.cell_type !== cell.cell_type) ids[i] = ids[i].slice(0, 50) + '-retyped';
    const asked = cell.metadata?.queenslab_question ?? page?.source;
    const base = page?.cell_type === cell.cell_type ? joined(asked) : null, source = joined(cell.source);
    work.set(ids[i], {
      type: cell.cell_type, source: source === base ? null : source, base, after: ids[i - 1] ?? '', removed: false, stale: false,
      count: Number(cell.execution_count) || 0, outputs: page && source === base && wholeText(cell.outputs) === wholeText(page.outputs) ? null : asText(cell.outputs ?? []),
    });
  });
  sheet.replaceWork(work);
  notify('file', `${file.name} is open. None of it has been run.`);
  return true;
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
