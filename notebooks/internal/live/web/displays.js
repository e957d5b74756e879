// Keeps the pictures, players and questions of each cell's last run, so that they are back after a reload.
// They are large, so they go in IndexedDB, where they take none of the little room that localStorage has for code.
// Where that fails, the page has their text.
//
// Version 1 of the database `queenslab-displays` has a store `runs`, of {run, outputs} by [page, cell's id].

/**
 * @param {IDBRequest} request
 * @returns {Promise<any>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @type {Promise<IDBDatabase> | undefined} */
let displayDatabase;

/** @param {IDBTransactionMode} mode */
async function keptRuns(mode) {
  if (!displayDatabase) {
    const opening = indexedDB.open('queenslab-displays', 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore('runs');
    displayDatabase = resultOf(opening);
  }
  return (await displayDatabase).transaction('runs', mode).objectStore('runs');
}

/**
 * Returns a name for the run, by which its outputs can be read again, if they were kept.
 * @param {string} page
 * @param {string} id
 * @param {Output[]} outputs
 */
async function keepDisplays(page, id, outputs) {
  if (!outputs.some(output => output.data)) return undefined;
  try {
    const run = randomID(), runs = await keptRuns('readwrite');
    runs.put({run, outputs}, [page, id]);
    await new Promise((resolve, reject) => Object.assign(runs.transaction, {oncomplete: resolve, onabort: reject}));
    return run;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} page
 * @param {string} id
 * @param {string} run
 * @returns {Promise<Output[] | undefined>}
 */
async function readDisplays(page, id, run) {
  try {
    const kept = await resultOf((await keptRuns('readonly')).get([page, id]));
    return kept?.run === run ? kept.outputs : undefined;
  } catch {
    return undefined;
  }
}
