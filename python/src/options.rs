//! Keyword arguments, with errors that name them.

use std::time::Duration;

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde::de::DeserializeOwned;
use serde::de::value::{self, StrDeserializer};

use crate::error::raise;

/// A dictionary of options, in which `None` is the same as no entry.
#[derive(FromPyObject)]
pub struct Options<'py>(Bound<'py, PyDict>);

impl<'py> Options<'py> {
    pub fn py(&self) -> Python<'py> {
        self.0.py()
    }

    /// The option with this name, which must be what `expected` says.
    pub fn get<T: FromPyObjectOwned<'py>>(
        &self,
        name: &str,
        expected: &str,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)?.filter(|value| !value.is_none()) else {
            return Ok(None);
        };
        value.extract().map(Some).map_err(|error: T::Error| {
            let found: String = format!("{value:?}").chars().take(60).collect();
            let message = format!("`{name}` must be {expected}, not {found}");
            match Into::<PyErr>::into(error).is_instance_of::<PyTypeError>(self.py()) {
                true => PyTypeError::new_err(message),
                false => PyValueError::new_err(message),
            }
        })
    }

    pub fn number(&self, name: &str) -> PyResult<Option<f64>> {
        self.get(name, "a number")
    }

    pub fn count(&self, name: &str) -> PyResult<Option<usize>> {
        self.get(name, "a whole number that is not negative")
    }

    pub fn text(&self, name: &str) -> PyResult<Option<String>> {
        self.get(name, "a string")
    }

    pub fn flag(&self, name: &str) -> PyResult<Option<bool>> {
        self.get(name, "True or False")
    }

    pub fn is_set(&self, name: &str) -> PyResult<bool> {
        Ok(self.flag(name)? == Some(true))
    }

    /// One of the names that the library has for the values of `T`.
    pub fn choice<T: DeserializeOwned>(&self, name: &str) -> PyResult<Option<T>> {
        self.text(name)?.map(|text| choose(name, &text)).transpose()
    }

    pub fn seconds(&self) -> PyResult<Option<Duration>> {
        let duration = |seconds: f64| {
            let duration = Duration::try_from_secs_f64(seconds).ok().filter(|it| !it.is_zero());
            let refusal =
                || thermodularity::Error::parameter("`seconds`", seconds, "finite and positive");
            duration.ok_or_else(refusal).map_err(raise)
        };
        self.number("seconds")?.map(duration).transpose()
    }

    /// Refuses more than one of these options.
    pub fn allow_one(&self, names: &[&str]) -> PyResult<()> {
        let is_given = |name: &&&str| {
            let value = self.0.get_item(**name).ok().flatten();
            value.is_some_and(|it| !it.is_none() && it.extract::<bool>().unwrap_or(true))
        };
        match names.iter().filter(is_given).collect::<Vec<_>>()[..] {
            [one, other, ..] => {
                Err(PyValueError::new_err(format!("give `{one}` or `{other}`, not both")))
            }
            _ => Ok(()),
        }
    }
}

pub fn choose<T: DeserializeOwned>(option: &str, text: &str) -> PyResult<T> {
    T::deserialize(StrDeserializer::<value::Error>::new(text)).map_err(|error| {
        let message = error.to_string().replace('`', "\"");
        let known = message.rsplit_once(", expected ").map_or(&*message, |parts| parts.1);
        PyValueError::new_err(format!("`{option}` must be {known}, not {text:?}"))
    })
}
