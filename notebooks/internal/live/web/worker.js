// Runs in the Web Worker, after Go's own support script. Its first message is the compiled program, and the files.

/** @type {(event: MessageEvent<{program: WebAssembly.Module, image: DiskImage}>) => Promise<void>} */
self.onmessage = async ({data: {program, image}}) => {
  // Only Go's runtime writes here, with its last words. The first of them name the cause.
  let lastWords = '';
  const decoder = new TextDecoder();
  fs.writeSync = (_, bytes) => {
    if (lastWords.length < 2000) lastWords += decoder.decode(bytes);
    return bytes.length;
  };
  try {
    const go = new Go();
    refineClocks(go);
    self.disk = new Disk(image);
    disk.mount();
    await go.run(await WebAssembly.instantiate(program, go.importObject));
  } catch (error) {
    lastWords += error;
  }
  postMessage(JSON.stringify({died: lastWords}));
};
