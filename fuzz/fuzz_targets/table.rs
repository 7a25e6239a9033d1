#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| spawnpool_fuzz::table(bytes));
