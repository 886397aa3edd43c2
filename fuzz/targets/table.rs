//! Tables of observations.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    dendrank_fuzz::read_table(bytes);
});
