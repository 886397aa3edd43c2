//! Newick trees.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    dendrank_fuzz::read_leniently(&[b"(", bytes].concat());
});
