// The id of a cell from Markdown is md-SUBJECT-TEXT, so it changes when its author corrects it. Package nbfile has the details.

/**
 * Returns a function that gives a corrected cell's id in this page, where there is no doubt which cell that is, and any other id as it is.
 * @param {Sheet} sheet
 * @param {string[]} ids of the cells in some work, which may be on an earlier version of the page
 */
function renamerFor(sheet, ids) {
  const inPage = sheet.cells.filter(cell => cell.stored).map(cell => cell.id);
  return (/** @type {string} */ id) => {
    const subject = /^md-\w{8}-/.exec(id)?.[0];
    if (!subject || inPage.includes(id)) return id;
    const successors = inPage.filter(other => other.startsWith(subject) && !ids.includes(other));
    const hasRival = ids.some(other => other !== id && other.startsWith(subject) && !inPage.includes(other));
    return successors.length === 1 && !hasRival ? successors[0] : id;
  };
}

/**
 * Returns the work with this page's ids, so that it is in the corrected cells, and added cells are still below them.
 * @param {Sheet} sheet
 * @param {Work} work
 * @returns {Work}
 */
function followCorrections(sheet, work) {
  const rename = renamerFor(sheet, [...work.keys()]);
  return new Map([...work].map(([id, kept]) => [rename(id), kept && {...kept, after: rename(kept.after)}]));
}

/**
 * Does the same to the work that the browser keeps for this page, and stores it under the new ids.
 * @param {Sheet} sheet
 * @param {Work} stored
 */
function moveStoredWork(sheet, stored) {
  const {store} = sheet, work = followCorrections(sheet, stored);
  for (const [id, kept] of work) if (kept?.after !== stored.get(id)?.after) store.write(id, kept);
  for (const id of stored.keys()) if (!work.has(id) && !store.unsaved.size) store.write(id, undefined);
  return work;
}
