// What the scripts here get from elsewhere, for tsc.

// From Go's support script, in the worker.
declare class Go {
  importObject: WebAssembly.Imports;
  mem: DataView;
  run(instance: WebAssembly.Instance): Promise<void>;
}
declare const fs: Record<string, any> & {writeSync(file: number, bytes: Uint8Array): number};
declare const path: {resolve(name: string): string};
declare const process: {cwd(): string, chdir(name: string): void};

// For package wasm.
declare var disk: Disk;

// From live.Runtime.
declare var queenslabRuntime: {worker: string, size: number, digits: string, program: string} | undefined;
