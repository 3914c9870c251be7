// Rust's runtime gives each thread a small signal stack, with a guard page below it.
fn spin() -> u64 {
    let mut sum = 0u64;
    for turn in 0..20_000_000u64 {
        sum = sum.wrapping_mul(31).wrapping_add(turn);
    }
    sum
}

fn main() {
    let worker = std::thread::spawn(spin);
    println!("{} {}", spin(), worker.join().unwrap());
}
