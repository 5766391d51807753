// The package's entry. docs/javascript.md is its manual.

export type {
  Analysis,
  Breakpoint,
  ByteField,
  ByteLine,
  Call,
  Completion,
  Completions,
  Diagnostic,
  Dialect,
  Entry,
  HeapGraph,
  Hover,
  Limits,
  Mismatch,
  OpenedFile,
  Page,
  Plot,
  Profile,
  Progress,
  ReferenceEntry,
  Result,
  RunError,
  Snapshot,
  Status,
  StopState,
  StopState as BreakpointState,
  TypeName,
  ValueView,
} from "#wasm";
export * from "./bytes.js";
export * from "./editor.js";
export { type WasmSource, init } from "./engine.js";
export * from "./links.js";
export { type VmOptions, defaultLimits } from "./options.js";
export * from "./vm.js";
