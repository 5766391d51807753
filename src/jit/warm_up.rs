//! How long a run is left to the interpreter alone. The clock moves only that, which no run can see.

use wasm_bindgen::prelude::wasm_bindgen;

/// A run that ends sooner than this never pays for the compiler.
const WARM_UP_MS: f64 = 1.0;
/// The steps between two looks at the clock.
pub const LAP_STEPS: u32 = 20_000;
/// For a clock that is coarse, or stands still.
const MOST_LAPS: u32 = 40;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance)]
    pub fn now() -> f64;
}

#[derive(Default)]
pub struct WarmUp {
    laps: u32,
    started: Option<f64>,
}

impl WarmUp {
    /// Says whether that lap was the last.
    pub fn finish_lap(&mut self) -> bool {
        let time = now();
        self.laps += 1;
        self.laps == MOST_LAPS || time - *self.started.get_or_insert(time) >= WARM_UP_MS
    }
}
