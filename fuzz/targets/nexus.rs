//! Nexus trees and distances.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    dendrank_fuzz::read_leniently(&[b"#NEXUS\n", bytes].concat());
});
