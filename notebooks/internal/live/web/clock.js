// Runs in the Web Worker. A browser's clock stands still for up to a millisecond, so
// code that seeds a random source from it would draw the same numbers again and again.

/**
 * Gives Go two clocks that move on at every reading, as they do elsewhere.
 * @param {Go} go
 */
function refineClocks(go) {
  const write = (/** @type {number} */ address, /** @type {number} */ value) => {
    go.mem.setUint32(address, value, true); // which keeps the low bits
    go.mem.setUint32(address + 4, value / 2 ** 32, true);
  };
  let microseconds = 0, nanoseconds = 0;
  // Each is given Go's stack pointer, and puts its results above that.
  go.importObject.gojs['runtime.walltime'] = (/** @type {number} */ stack) => {
    microseconds = Math.max(microseconds + 1, Date.now() * 1000);
    write((stack >>> 0) + 8, Math.floor(microseconds / 1e6));
    go.mem.setInt32((stack >>> 0) + 16, microseconds % 1e6 * 1000 + Math.floor(Math.random() * 1000), true);
  };
  go.importObject.gojs['runtime.nanotime1'] = (/** @type {number} */ stack) => {
    nanoseconds = Math.max(nanoseconds + 2, Math.floor(performance.now() * 1e6));
    write((stack >>> 0) + 8, nanoseconds);
  };
}
