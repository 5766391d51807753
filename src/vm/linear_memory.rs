//! Growing WebAssembly's memory in large steps.
//!
//! The allocator grows it by just what it needs, and V8 may run a full collection at each growth.

use std::arch::wasm32::memory_size;
use std::cell::Cell;

const PAGE_BYTES: usize = 1 << 16;
const MOST_STEP_BYTES: usize = 64 << 20;

thread_local! {
    static KNOWN_PAGES: Cell<usize> = const { Cell::new(0) };
}

/// If the memory has grown since the last call, makes it half as large again. The allocator keeps
/// the block that is freed here, and pages cost nothing until they are written.
#[inline]
pub fn grow_ahead() {
    let pages = memory_size(0);
    if pages > KNOWN_PAGES.get() {
        let bytes = (pages / 2 * PAGE_BYTES).min(MOST_STEP_BYTES);
        let mut block = Vec::<u8>::new();
        _ = block.try_reserve_exact(bytes);
        drop(std::hint::black_box(block));
        KNOWN_PAGES.set(memory_size(0));
    }
}
