// The id of a cell from Markdown is md-SUBJECT-TEXT, so it changes when its author corrects it. Package nbfile has the details.

/**
 * Moves the stored work on each such cell to its new id, where there is no doubt which cell that is.
 * @param {Sheet} sheet
 * @param {Map<string, Kept>} work
 */
function followCorrections(sheet, work) {
  const inPage = sheet.cells.map(cell => cell.id);
  const gone = [...work.keys()].filter(id => !inPage.includes(id));
  for (const id of gone) {
    const subject = /^md-\w{8}-/.exec(id)?.[0], kept = work.get(id);
    if (!subject || !kept) continue;
    const successors = inPage.filter(other => other.startsWith(subject) && !work.has(other));
    if (successors.length !== 1 || gone.filter(other => other.startsWith(subject)).length !== 1) continue;
    work.set(successors[0], kept).delete(id);
    sheet.store.write(successors[0], kept);
    if (!sheet.store.unsaved.has(successors[0])) sheet.store.write(id, undefined);
  }
  return work;
}
