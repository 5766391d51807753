//! Lets compiled code be added to the function table. In `RUSTFLAGS` this would break wasm-pack.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg=--growable-table");
    }
}
