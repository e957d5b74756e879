// What the scripts here get from elsewhere, for tsc.

// From Go's support script, in the worker.
declare class Go {
  importObject: WebAssembly.Imports;
  run(instance: WebAssembly.Instance): Promise<void>;
}
declare const fs: {writeSync(file: number, bytes: Uint8Array): number};

// From live.Runtime.
declare var queenslabRuntime: {worker: string, size: number, digits: string, program: string} | undefined;
