//! The ways in which a call ends early, and messages in R's spelling.

use std::any::Any;

use dendrank::{Error, ErrorKind, Spelt};

use crate::value::{Value, list};

pub type Result<T> = std::result::Result<T, Failure>;

pub enum Failure {
    Refusal(Error),
    /// R wants to leave the call: it was interrupted, or is out of memory.
    R(savvy::Error),
    Bug(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Refusal(error)
    }
}

impl From<savvy::Error> for Failure {
    fn from(error: savvy::Error) -> Self {
        Self::R(error)
    }
}

impl Failure {
    pub fn of_panic(panic: &(dyn Any + Send)) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        Self::Bug(text.or(panic.downcast_ref().copied()).unwrap_or("a panic").into())
    }

    /// The reply from which R makes a condition, unless R has a jump to finish.
    pub fn into_reply(self) -> savvy::Result<Value> {
        let bug = |what| ("internal", format!("this is a bug in dendrank: {what}"));
        let (kind, message) = match self {
            Self::R(jump @ savvy::Error::Aborted(_)) => return Err(jump),
            Self::R(error) => bug(error.to_string()),
            Self::Bug(what) => bug(what),
            Self::Refusal(error) => (kind_name(error.kind()), message(&error)),
        };
        Ok(list! { error: message, kind: kind.to_owned() })
    }
}

fn kind_name(kind: ErrorKind) -> &'static str {
    match kind {
        ErrorKind::Argument => "argument",
        ErrorKind::Resources => "resources",
        ErrorKind::Convergence => "convergence",
        _ => "data",
    }
}

fn message(error: &Error) -> String {
    match error.remedy() {
        "" => error.cause().into(),
        remedy => {
            let remedy = respell(remedy).replace("pcoa", "principal_coordinates()");
            let remedy = remedy.replace("`dist`", "dissimilarities()");
            format!("{}. {remedy}", error.cause())
        }
    }
}

/// Notes, with the options that they name spelt as R's arguments.
pub fn with_keywords(notes: &[String]) -> Value {
    notes.iter().map(|note| respell(note)).collect()
}

fn respell(text: &str) -> String {
    dendrank::respell(text, |name, value| match (name, value) {
        ("method", Spelt::Text(method)) => format!("linkage(x, {method:?})"),
        (_, Spelt::Bare) => format!("`{name}`"),
        (_, Spelt::Flag | Spelt::Text("yes")) => format!("{name} = TRUE"),
        (_, Spelt::Text("no")) => format!("{name} = FALSE"),
        (_, Spelt::Number(number)) => format!("{name} = {number}"),
        (_, Spelt::Text(list)) if list.contains(',') => format!("{name} = c({list})"),
        (_, Spelt::Text(word)) => format!("{name} = {word:?}"),
    })
}
