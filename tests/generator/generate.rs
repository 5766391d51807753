//! Prints generated programs for the tests that run in Node: `generate FIRST_SEED COUNT`.

mod programs;

fn main() -> Result<(), std::num::ParseIntError> {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|word| word.parse()).collect();
    if let [first, count] = numbers?[..] {
        (first..first + count).for_each(|seed| print!("{}\0", programs::program(seed)));
    }
    Ok(())
}
