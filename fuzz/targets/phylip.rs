//! PHYLIP matrices, under a count that the first byte gives.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Some((count, rows)) = bytes.split_first() {
        let count = format!("{}\n", count % 24);
        dendrank_fuzz::read(&[count.as_bytes(), rows].concat(), &Default::default());
    }
});
