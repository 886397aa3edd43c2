//! Pair lists, as they are found and with their columns named.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for pairs in [None, "1,2,3".parse().ok(), "4,a,1".parse().ok()] {
        dendrank_fuzz::read(bytes, &dendrank_io::ReadOptions { pairs, ..Default::default() });
    }
});
