// A printed page is whole and current, or says that it is not.

/** @param {Sheet} sheet */
function prepareForPaper(sheet) {
  const heading = make('p', {className: 'on-paper'});
  document.querySelector('main')?.before(heading);
  /** @type {HTMLDetailsElement[]} */
  let opened = [];
  addEventListener('beforeprint', () => {
    const total = sheet.total ?? 'The total is not known for this version of the work, so press Total and print again';
    heading.textContent = sheet.isMarked ? `${total}. Printed ${timeInWords(Date.now())}.` : '';
    opened = sheet.present.filter(cell => cell.isEdited).flatMap(cell => cell.unfold());
  });
  addEventListener('afterprint', () => {
    for (const fold of opened) fold.open = false;
  });
}

/** @param {Sheet} sheet */
async function markAndPrint(sheet) {
  if (!sheet.total) await sheet.mark();
  print();
}
