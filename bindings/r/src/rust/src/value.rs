//! Results on their way out.

use dendrank::{Context, Objects, pair_count};
use savvy::{
    NotAvailableValue, OwnedIntegerSexp, OwnedListSexp, OwnedLogicalSexp, OwnedRawSexp,
    OwnedRealSexp, OwnedStringSexp, Sexp,
};

use crate::failure::Result;
use crate::job::Job;

/// R's `NA_real_`: the NaN whose low word is 1954.
pub const NA_REAL: f64 = f64::from_bits(f64::NAN.to_bits() | 1954);

/// An R value without attributes, bar a list's names. The R code gives it shape and class.
pub enum Value {
    Null,
    Logical(Vec<bool>),
    Integer(Vec<i32>),
    Double(Vec<f64>),
    Text(Vec<Option<String>>),
    Raw(Vec<u8>),
    List(Vec<(&'static str, Value)>),
    /// A vector that was too large to make here and copy.
    InR(OwnedRealSexp),
}

/// A named list, written like a struct.
macro_rules! list {
    ($($name:ident: $value:expr),* $(,)?) => {
        $crate::value::Value::List(vec![$((stringify!($name), $value.into())),*])
    };
}
pub(crate) use list;

impl Value {
    /// Places that count from 0, as R's indices from 1.
    pub fn indices(places: impl IntoIterator<Item = usize>) -> Self {
        places.into_iter().map(|place| place + 1).collect()
    }

    /// The labels, or `NULL`. If they only count from 1 they are integers, which cost R less.
    pub fn labels(objects: &Objects) -> Self {
        let counts = |(label, number): (&String, usize)| {
            label.parse() == Ok(number) && !label.starts_with(['0', '+'])
        };
        match objects.labels() {
            Some(labels) if labels.iter().zip(1..).all(counts) => Self::indices(0..labels.len()),
            labels => labels.map(<[String]>::to_vec).into(),
        }
    }

    /// A condensed matrix of `n` objects, which `write` puts straight into R's memory.
    #[allow(unsafe_code)]
    pub fn condensed(
        n: usize,
        is_long: bool,
        job: &Job,
        write: impl FnOnce(&mut [f64], &Context) -> dendrank::Result<()> + Send,
    ) -> Result<Self> {
        job.context.reserve(pair_count(n) * size_of::<f64>(), "the matrix")?;
        // Zeroing gigabytes here would use one thread, and could not be interrupted.
        // SAFETY: `write` only reads what it has written, and R sees the vector only if it is all written.
        let mut vector = unsafe { OwnedRealSexp::new_without_init(pair_count(n))? };
        let values = vector.as_mut_slice();
        job.run_if(is_long, |context| write(values, context))?;
        Ok(Self::InR(vector))
    }

    /// The R value. Nothing protects it, so it must be stored or returned before R allocates again.
    pub fn into_r(self) -> savvy::Result<Sexp> {
        Ok(match self {
            Self::Null => Sexp(savvy::sexp::null::null()),
            Self::Logical(flags) => OwnedLogicalSexp::try_from_slice(flags)?.into(),
            Self::Integer(numbers) => OwnedIntegerSexp::try_from_slice(numbers)?.into(),
            Self::Double(numbers) => OwnedRealSexp::try_from_slice(numbers)?.into(),
            Self::Text(texts) => {
                let texts = texts.iter().map(|text| text.as_deref().unwrap_or(<&str>::na()));
                OwnedStringSexp::try_from_slice(Vec::from_iter(texts))?.into()
            }
            Self::Raw(bytes) => OwnedRawSexp::try_from_slice(bytes)?.into(),
            Self::InR(vector) => vector.into(),
            Self::List(items) => {
                let is_named = items.iter().any(|(name, _)| !name.is_empty());
                let mut list = OwnedListSexp::new(items.len(), is_named)?;
                for (index, (name, item)) in items.into_iter().enumerate() {
                    list.set_value(index, item.into_r()?)?;
                    list.set_name(index, name)?;
                }
                list.into()
            }
        })
    }
}

fn integer(count: usize) -> i32 {
    i32::try_from(count).unwrap_or(i32::na())
}

/// Lets an iterator or a `Vec` of elements become a vector, with `None` as `NA`.
macro_rules! vectors {
    ($($element:ty => $variant:ident by $convert:expr;)*) => {$(
        impl FromIterator<$element> for Value {
            fn from_iter<I: IntoIterator<Item = $element>>(elements: I) -> Self {
                Self::$variant(elements.into_iter().map($convert).collect())
            }
        }

        impl From<Vec<$element>> for Value {
            fn from(elements: Vec<$element>) -> Self {
                elements.into_iter().collect()
            }
        }
    )*};
}

vectors! {
    bool => Logical by bool::from;
    f64 => Double by f64::from;
    i32 => Integer by i32::from;
    usize => Integer by integer;
    String => Text by Some;
    Option<f64> => Double by |number| number.unwrap_or(NA_REAL);
    Option<usize> => Integer by |count| count.map_or(i32::na(), integer);
    Option<String> => Text by Option::from;
    Value => List by |item| ("", item);
}

macro_rules! scalars {
    ($($element:ty),*) => {$(
        impl From<$element> for Value {
            fn from(element: $element) -> Self {
                vec![element].into()
            }
        }
    )*};
}

scalars!(bool, f64, usize, String);

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
