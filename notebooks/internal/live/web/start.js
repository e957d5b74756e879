// Makes the page live. Until this has run, and if it cannot, the page is a plain one.

dispatchEvent(new Event('queenslab-text')); // for the plain page's script, which would wait for the runtime
const downloadLink = /** @type {HTMLAnchorElement} */ (document.querySelector('.bar .download'));
const sheet = new Sheet(
  JSON.parse(document.currentScript?.dataset.plan ?? ''),
  JSON.parse(new TextDecoder().decode(fromBase64(downloadLink.href.split(',')[1]))),
  new Store(downloadLink.download));
const savedStatus = new SavedStatus(sheet, () => downloadLink.click());
const afresh = new Afresh(sheet);

function addToolbar() {
  // It accepts any file, since iOS greys out all of them when asked for a kind that it does not know.
  const picker = make('input', {type: 'file', hidden: true, onchange: async () => {
    const file = picker.files?.[0];
    const work = file && await readNotebook(sheet, file);
    if (work && afresh.open(work, file.name)) savedStatus.record(file.lastModified);
    picker.value = '';
  }});
  const menu = make('div', {className: 'more'},
    button('Open…', () => picker.click()), button('Print', () => markAndPrint(sheet)), afresh.startButton, afresh.undoButton, sheet.folder.element);
  const opener = button('More', () => showMenu(!!menu.hidden));
  const showMenu = (/** @type {boolean} */ shown) => {
    menu.hidden = !shown;
    opener.ariaExpanded = String(shown);
  };
  showMenu(false);
  addEventListener('click', ({target}) => { if (target !== opener) showMenu(false); });
  sheet.toolbar.onkeydown = ({key}) => {
    if (key !== 'Escape') return;
    showMenu(false);
    opener.focus();
  };
  sheet.toolbar.append(picker, opener, menu, savedStatus.element);
  document.querySelector('main')?.before(make('div', {className: 'dock'}, notices, sheet.toolbar));
}

/** Shows the work that the browser has for this page, or offers what it has from the same page at another address. */
function restoreWork() {
  const byPage = sheet.store.read();
  sheet.restore(moveStoredWork(sheet, byPage.get(sheet.store.page) ?? new Map()));
  if (sheet.hasWork) return;
  for (const [page, work] of byPage) {
    if ([...work.values()].every(kept => kept.source === null)) continue;
    notify('moved', `This browser has work on ${sheet.store.notebook} from the page at ${decodeURI(page)}. `, button('Copy it here', () => {
      // Whatever has been typed here since stays.
      sheet.restore(new Map([...followCorrections(sheet, work)].filter(([id]) => !sheet.cells.some(cell => cell.id === id && cell.isEdited))));
      for (const cell of sheet.cells) sheet.save(cell);
      notify('moved');
    }));
  }
}

addToolbar();
const firstEditor = sheet.cells.find(cell => cell.runs);
if (firstEditor) firstEditor.element.before(keysHint);
else document.querySelector('main')?.append(make('div', {className: 'controls'}, button('+ Code', () => sheet.add(sheet.cells.at(-1), 'code'))));
document.documentElement.classList.add('live');
offerDownload(sheet, downloadLink);
downloadLink.addEventListener('click', () => savedStatus.record(Date.now()));
prepareForPaper(sheet);
sheet.onchange = () => savedStatus.refresh();
restoreWork();

addEventListener('beforeunload', event => { if (sheet.store.unsaved.size || afresh.isOnlyInMemory) event.preventDefault(); });
if (sheet.plan.prompt) {
  takeSnippet(sheet);
  addEventListener('hashchange', () => takeSnippet(sheet));
}
