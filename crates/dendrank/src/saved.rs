//! Results as bytes, for a binding to store inside its language's own objects.
//!
//! The bytes are a version and then every field in order, private ones too. Changing
//! a field needs a new version and a reader for the old, which the tests insist on.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Agreement, Comparison, Error, Ordination, Result, Spectrum, Tree};

const VERSION: u8 = 1;

fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = vec![VERSION];
    postcard::to_extend(value, &mut bytes).expect("a vector has room for anything");
    bytes
}

fn from_bytes<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let value =
        bytes.strip_prefix(&[VERSION]).and_then(|fields| postcard::from_bytes_exact(fields).ok());
    value.ok_or_else(|| {
        Error::data(
            "the stored result is damaged, or from a newer dendrank",
            "Use a newer dendrank, or compute it again.",
        )
    })
}

macro_rules! stored {
    ($($result:ty),*) => {$(
        impl $result {
            /// Everything about it, as [`Self::from_bytes`] reads it.
            pub fn to_bytes(&self) -> Vec<u8> {
                to_bytes(self)
            }

            /// Reads what [`Self::to_bytes`] wrote. The contents are trusted.
            pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
                from_bytes(bytes)
            }
        }
    )*};
}

stored!(Agreement, Comparison, Ordination, Spectrum, Tree);
