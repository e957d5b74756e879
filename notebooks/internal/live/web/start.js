// Makes the page live. Until this has run, and if it cannot, the page is a plain one.

const downloadLink = /** @type {HTMLAnchorElement} */ (document.querySelector('.bar .download'));
const sheet = new Sheet(
  JSON.parse(document.currentScript?.dataset.plan ?? ''),
  JSON.parse(new TextDecoder().decode(Uint8Array.from(atob(downloadLink.href.split(',')[1]), byte => byte.charCodeAt(0)))),
  new Store(downloadLink.download));

const picker = make('input', {type: 'file', accept: '.ipynb', hidden: true, onchange: async () => {
  if (picker.files?.[0]) await openNotebook(sheet, picker.files[0]);
  picker.value = '';
}});
sheet.toolbar.append(picker, button('Open…', () => picker.click()), button('Print', () => print()));
document.querySelector('main')?.before(make('div', {className: 'dock'}, notices, sheet.toolbar));
const firstEditor = sheet.cells.find(cell => cell.runs);
if (firstEditor) firstEditor.element.before(keysHint);
else document.querySelector('main')?.append(make('div', {className: 'controls'}, button('+ Code', () => sheet.add(sheet.cells.at(-1), 'code'))));
document.documentElement.classList.add('live');
offerDownload(sheet, downloadLink);

const keptByPage = sheet.store.read(), keptHere = keptByPage.get(sheet.store.page) ?? new Map();
sheet.restore(keptHere);
for (const [page, work] of keptByPage) {
  const isWork = (/** @type {Kept} */ kept) => kept.source !== null;
  if ([...keptHere.values()].some(isWork) || ![...work.values()].some(isWork)) continue;
  notify('moved', `This browser has work on ${sheet.store.notebook} from the page at ${decodeURI(page)}. `, button('Copy it here', () => {
    // Whatever has been typed here since stays.
    sheet.restore(new Map([...work].filter(([id]) => !sheet.cells.some(cell => cell.id === id && cell.isEdited))));
    for (const cell of sheet.cells) sheet.save(cell);
    notify('moved');
  }));
}

addEventListener('beforeunload', event => { if (sheet.store.unsaved.size) event.preventDefault(); });
if (sheet.plan.prompt) {
  takeSnippet(sheet);
  addEventListener('hashchange', () => takeSnippet(sheet));
}
