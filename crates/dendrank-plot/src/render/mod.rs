//! A page as the bytes of a file.

pub mod pdf;
pub mod png;
pub mod svg;
mod typeset;

use dendrank::{Error, ErrorKind};

/// The failure of an encoder, which writes to memory and is given nothing invalid.
fn unencodable(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Resources, format!("the figure cannot be encoded: {error}"), "")
}
