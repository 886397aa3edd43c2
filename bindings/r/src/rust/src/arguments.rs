//! R's values on their way in, checked for type and length.

use std::ffi::OsString;
use std::marker::PhantomData;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::str::FromStr;

use dendrank::Error;
use savvy::{ListSexp, NotAvailableValue, Sexp, TypedSexp};

use crate::failure::Result;

/// A type that an R value can be read as. R keeps the value alive for `'r`.
pub trait Argument<'r>: Sized {
    /// Reads `value`, or says what the argument called `name` must be.
    fn read(value: &Sexp, name: &str) -> Result<Self>;
}

/// A named list, in which an absent name is `NULL`.
#[derive(Clone, Copy)]
pub struct List<'r>(savvy::ffi::SEXP, PhantomData<&'r Sexp>);

impl<'r> List<'r> {
    pub fn get<T: Argument<'r>>(self, name: &str) -> Result<T> {
        T::read(&ListSexp(self.0).get(name).unwrap_or(Sexp(savvy::sexp::null::null())), name)
    }

    /// A flag that is off unless it is given.
    pub fn flag(self, name: &str) -> Result<bool> {
        Ok(self.get::<Option<bool>>(name)?.unwrap_or_default())
    }

    /// An optional word or number, read as the command line reads it.
    pub fn parse<T: FromStr<Err = Error>>(self, name: &str) -> Result<Option<T>> {
        Ok(self.get::<Option<Word>>(name)?.map(|word| word.0.parse()).transpose()?)
    }
}

/// A string, or a number as text.
pub struct Word(pub String);

fn typed(value: &Sexp) -> TypedSexp {
    Sexp(value.0).into_typed()
}

fn refuse<T>(name: &str, what: &str) -> Result<T> {
    Err(Error::argument(format!("`{name}` must be {what}"), "").into())
}

/// The only element of a vector.
fn only<'r, T: Clone>(value: &Sexp, name: &str) -> Option<T>
where
    Vec<T>: Argument<'r>,
{
    <[T; 1]>::try_from(Vec::read(value, name).ok()?).ok().map(|[only]| only)
}

impl<'r, T: Argument<'r>> Argument<'r> for Option<T> {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        (!value.is_null()).then(|| T::read(value, name)).transpose()
    }
}

impl<'r> Argument<'r> for List<'r> {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        if value.is_list() { Ok(Self(value.0, PhantomData)) } else { refuse(name, "a list") }
    }
}

impl<'r> Argument<'r> for Vec<List<'r>> {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        let list = ListSexp(List::read(value, name)?.0);
        list.values_iter().map(|item| List::read(&item, name)).collect()
    }
}

/// Doubles where they lie.
impl<'r> Argument<'r> for &'r [f64] {
    #[allow(unsafe_code)]
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        let TypedSexp::Real(vector) = typed(value) else { return refuse(name, "numbers") };
        if vector.is_empty() {
            return Ok(&[]);
        }
        // savvy's slice asks for a writable pointer, for which R copies a vector that it has wrapped.
        let mut start = std::ptr::null();
        let place = &raw mut start;
        // SAFETY: the vector holds this many doubles. It is part of the request, so for `'r` R neither
        // frees it nor changes it. Expanding a compact vector may jump, which `unwind_protect` holds back.
        unsafe {
            savvy::unwind_protect(|| {
                *place = savvy_ffi::REAL_RO(value.0);
                value.0
            })?;
            Ok(std::slice::from_raw_parts(start, vector.len()))
        }
    }
}

impl Argument<'_> for Vec<f64> {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        let widen = |number: &i32| if number.is_na() { f64::NAN } else { f64::from(*number) };
        match typed(value) {
            TypedSexp::Integer(vector) => Ok(vector.iter().map(widen).collect()),
            _ => <&[f64]>::read(value, name).map(<[f64]>::to_vec),
        }
    }
}

impl Argument<'_> for Vec<i64> {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        match Vec::<f64>::read(value, name) {
            Ok(numbers) if numbers.iter().all(|number| number.fract() == 0.0) => {
                Ok(numbers.into_iter().map(|number| number as i64).collect())
            }
            _ => refuse(name, "whole numbers"),
        }
    }
}

impl Argument<'_> for Vec<Option<String>> {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        Ok(match typed(value) {
            TypedSexp::String(texts) => {
                texts.iter().map(|text| (!text.is_na()).then(|| text.into())).collect()
            }
            // Those of objects without labels.
            TypedSexp::Integer(numbers) => {
                numbers.iter().map(|number| (!number.is_na()).then(|| number.to_string())).collect()
            }
            _ => return refuse(name, "strings"),
        })
    }
}

impl Argument<'_> for Vec<String> {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        let texts: Option<Self> = Vec::<Option<String>>::read(value, name)?.into_iter().collect();
        texts.map_or_else(|| refuse(name, "free of NA"), Ok)
    }
}

impl Argument<'_> for Vec<u8> {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        let TypedSexp::Raw(bytes) = typed(value) else { return refuse(name, "a raw vector") };
        Ok(bytes.to_vec())
    }
}

impl Argument<'_> for f64 {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        only(value, name).map_or_else(|| refuse(name, "one number"), Ok)
    }
}

impl Argument<'_> for i64 {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        only(value, name).map_or_else(|| refuse(name, "one whole number"), Ok)
    }
}

impl Argument<'_> for usize {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        Self::try_from(i64::read(value, name)?).or_else(|_| refuse(name, "0 or more"))
    }
}

impl Argument<'_> for String {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        only(value, name).map_or_else(|| refuse(name, "one string"), Ok)
    }
}

impl Argument<'_> for Word {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        let word = only(value, name).or_else(|| only::<f64>(value, name).map(|x| x.to_string()));
        word.map_or_else(|| refuse(name, "one string or number"), |word| Ok(Self(word)))
    }
}

impl Argument<'_> for bool {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        match typed(value) {
            TypedSexp::Logical(flag) if flag.len() == 1 && !value.is_scalar_na() => {
                Ok(flag.iter().all(|flag| flag))
            }
            _ => refuse(name, "TRUE or FALSE"),
        }
    }
}

/// A path comes as bytes, since a file's name need not be UTF-8.
impl Argument<'_> for PathBuf {
    fn read(value: &Sexp, name: &str) -> Result<Self> {
        Ok(OsString::from_vec(Vec::read(value, name)?).into())
    }
}
