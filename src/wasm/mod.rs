//! The WebAssembly bindings. They only convert: `js/` checks arguments first, and is the API that people use.

mod bytes;
mod diagnostics;
mod editor;
mod links;
mod session;
mod settings;

use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const NAMES: &str = r#"
export type Dialect = "compact" | "object";
export type Status = "ready" | "paused" | "finished" | "error";
export type TypeName = "null" | "int" | "float" | "string" | "array" | "set" | "dict" | "class" | "function";
"#;

fn to_js(value: &impl Serialize) -> JsValue {
    // Only an int beyond 2^53 could fail, and nothing here counts that high.
    serde_wasm_bindgen::to_value(value).unwrap_or_default()
}

fn error(message: &str) -> JsValue {
    js_sys::Error::new(message).into()
}
