//! The library's errors as Python's, with options spelled as keywords.

use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use thermodularity::Error;
use thermodularity::io::{Cause, Setting};

pub fn raise(error: Error) -> PyErr {
    let message = error.word(spell);
    match error {
        Error::File(error) => match error.cause {
            Cause::Io(cause) => match cause.raw_os_error() {
                Some(number) => {
                    let text = cause.to_string().replace(&format!(" (os error {number})"), "");
                    PyOSError::new_err((number, text, error.file))
                }
                None => std::io::Error::new(cause.kind(), message).into(),
            },
            _ => PyValueError::new_err(message),
        },
        Error::Threads(_) => PyOSError::new_err(message),
        Error::NotConverged { .. } => PyRuntimeError::new_err(message),
        _ => PyValueError::new_err(message),
    }
}

/// Runs `work`, and turns its error or its panic into an exception.
pub fn guarded<T>(work: impl FnOnce() -> thermodularity::Result<T>) -> PyResult<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        PyRuntimeError::new_err(format!("thermodularity has a bug, please report it: {text}"))
    });
    outcome?.map_err(raise)
}

/// An option as it is written in a call.
pub fn spell(Setting { option, value, .. }: &Setting) -> String {
    match (option.as_str(), value.as_deref()) {
        ("unweighted" | "two_mode" | "drop_loops" | "no_comments", None) => {
            format!("{option}=True")
        }
        (_, None) => format!("`{option}`"),
        ("header", Some(value)) => {
            format!("header={}", if value == "yes" { "True" } else { "False" })
        }
        ("min_weight", Some(value)) => format!("min_weight={value}"),
        ("kind", Some(value)) => format!("variant={value:?}"),
        ("columns", Some(both)) => {
            format!("columns={:?}", both.split_once(',').unwrap_or_default())
        }
        (_, Some(value)) => format!("{option}={value:?}"),
    }
}
