// The browser's side of the workloads.
import { engines, race } from "./engines.mjs";

const wasm = {
  cairn: "/pkg/wasm/cairn_vm_bg.wasm",
  lua: "/node_modules/wasmoon/dist/glue.wasm",
  quickjs: "/node_modules/@jitl/quickjs-wasmfile-release-sync/dist/emscripten-module.wasm",
};

self.onmessage = async ({ data: { workloads, rounds } }) => {
  try {
    self.postMessage({ times: await race(await engines(wasm), workloads, rounds) });
  } catch (error) {
    self.postMessage({ error: String(error) });
  }
};
