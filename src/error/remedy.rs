//! What would settle a doubt about a file, in terms that each front end words for itself.

use std::fmt;

/// Options of a [`Reader`](crate::io::Reader) that lead to one reading of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Remedy {
    /// What the options achieve, such as "to read a square matrix".
    pub purpose: String,
    /// The options to add to those that were given.
    pub settings: Vec<Setting>,
}

/// An option of a [`Reader`](crate::io::Reader), with its value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Setting {
    /// The name of the reader's method, such as `min_weight`.
    pub option: String,
    /// The value, if the option takes one. Two columns have a comma between them.
    pub value: Option<String>,
}

impl Remedy {
    pub(crate) fn new(purpose: impl Into<String>) -> Self {
        Self { purpose: purpose.into(), settings: Vec::new() }
    }

    pub(crate) fn set(mut self, option: &str, value: impl ToString) -> Self {
        self.settings.push(Setting { option: option.into(), value: Some(value.to_string()) });
        self
    }

    pub(crate) fn switch(mut self, option: &str) -> Self {
        self.settings.push(Setting::bare(option));
        self
    }

    /// The remedy as a sentence, in which `spell` writes each option as its user would.
    pub fn word(&self, spell: impl Fn(&Setting) -> String) -> String {
        let settings: Vec<String> = self.settings.iter().map(spell).collect();
        format!("{}, use {}", self.purpose, settings.join(" "))
    }
}

impl Setting {
    pub(super) fn bare(option: &str) -> Self {
        Self { option: option.into(), value: None }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => write!(formatter, "`{} = {value}`", self.option),
            None => write!(formatter, "`{}`", self.option),
        }
    }
}
