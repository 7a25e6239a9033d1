//! Heap bytes a slot beyond the values. A program of its own, because counting allocations would
//! slow the timed rows.

use spawnpool_benches::for_each_arena;
use spawnpool_benches::peers::{Container, Value};

const SLOTS: usize = 65_536;

fn overhead<C: Container<Value<WORDS>>, const WORDS: usize>() -> (&'static str, f64) {
    let mut kept = None;
    let heap = allocation_counter::measure(|| {
        let container = kept.insert(C::with_capacity(SLOTS));
        for _ in 0..SLOTS {
            container.insert([0; WORDS]);
        }
    });
    (C::NAME, heap.bytes_current as f64 / SLOTS as f64 - size_of::<Value<WORDS>>() as f64)
}

fn main() {
    println!("### Bytes a slot\n\n| Beyond the value, 65k × 32 B | bytes |\n|---|--:|");
    let pool = overhead::<spawnpool::Pool<_>, 4>();
    for (name, bytes) in for_each_arena!(overhead::<_, 4>()).into_iter().chain([pool]) {
        println!("| {name} | {bytes:.2} |");
    }
}
