// The exports of web/src/host. `cargo xtask dist` supplies the implementation.

/** Analyses inputs and hands out their report in pieces. */
export class Batch {
  constructor(options: string, policyName: string, hasPolicy: boolean);
  admits(name: string, size: number): boolean;
  add(input: number, name: string, bytes: Uint8Array): void;
  findPairs(): Uint32Array;
  tryPair(position: number, plan: Uint8Array, log: Uint8Array): void;
  unreadable(name: string, message: string): void;
  nextPiece(): Uint8Array<ArrayBuffer> | undefined;
  hasPlans(): boolean;
  reportJson(): Uint8Array<ArrayBuffer>;
}

export type Adjustment =
  "switch-values" | "remove-policy" | "swap-folders" | "remove-folders" | "download-again" | "switch-theme";

/** What the user does in a viewer. */
export interface ViewerListener {
  openFiles(files: File[]): void;
  addFiles(files: File[]): void;
  openDrop(transfer: DataTransfer): void;
  openText(text: string): void;
  openExample(id: string): void;
  adjust(what: Adjustment): void;
  move(fragment: string): void;
  select(json: string): void;
}

/** The mounted app and the report that it shows. */
export class Viewer {
  constructor(root: Element, listener: ViewerListener);
  static styles(): string;
  configure(theme: string, standalone: boolean, hasExamples: boolean): void;
  goTo(fragment: string, afresh: boolean): void;
  describe(asked: string): void;
  begin(progress: string | undefined): void;
  receive(piece: Uint8Array): void;
  crashed(name: string, cause: string): void;
  finish(): string;
  reportJson(): string | undefined;
  destroy(): void;
}

/** One instance of the module, with a memory of its own. Call it to start the instance. */
export interface Bindings {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  Batch: typeof Batch;
  Viewer: typeof Viewer;
}

export function createBindings(): Bindings;
