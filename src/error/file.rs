//! What can be wrong with a file.

use std::fmt;

use super::{Remedy, Setting};

/// A file that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub struct FileError {
    /// The file's path, or the name that was given to a stream.
    pub file: String,
    /// The line at fault, counted from 1, if there is one.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: Cause,
    help: Box<Help>,
}

#[derive(Debug)]
struct Help {
    rows: Vec<String>,
    remedies: Vec<Remedy>,
}

/// Why a file cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The operating system refused, or gzipped data are damaged.
    #[error(transparent)]
    Io(#[from] std::io::Error),

    /// The bytes are not text in this encoding.
    #[error("this is not {0} text, for it has an invalid byte or a NUL")]
    Encoding(&'static str),

    /// An option has a value that cannot be used.
    #[error("`{option}` must be {requirement}")]
    InvalidOption {
        /// The name of the reader's method.
        option: &'static str,
        /// The values that are allowed.
        requirement: &'static str,
    },

    /// The file has no data.
    #[error("the file is empty, or has only headings and comments")]
    Empty,

    /// The file is of a kind that is not read or written.
    #[error("{what} is not supported; {advice}")]
    Unsupported {
        /// The format, or the feature of one.
        what: &'static str,
        /// What to do instead.
        advice: &'static str,
    },

    /// The text breaks the rules of its format.
    #[error("expected {expected}, but found {found:?}")]
    Syntax {
        /// What the format has at this place.
        expected: &'static str,
        /// What the file has.
        found: String,
    },

    /// An XML document is not well-formed.
    #[error("the XML is not well-formed: {0}")]
    Xml(String),

    /// The file ends before this part of it.
    #[error("the file ends before {0}; it may have been cut short")]
    Truncated(&'static str),

    /// The file is not a saved run, or not a checkpoint, where one was expected.
    #[error("this file is not a {0} of thermodularity")]
    Foreign(&'static str),

    /// A saved run or a checkpoint is not as it was written.
    #[error("the file is damaged: {0}")]
    Damaged(String),

    /// A later release wrote the file.
    #[error(
        "the file has format {version}, but this release reads up to {latest}; use a newer one"
    )]
    Newer {
        /// The file's version of the format.
        version: u32,
        /// The latest that this release knows.
        latest: u32,
    },

    /// A checkpoint belongs to another run.
    #[error("this checkpoint was made {0}; choose another name, or delete it to start again")]
    OtherRun(&'static str),

    /// The file has more or less than its header says.
    #[error("there should be {declared} {what}, but there are {found}; is the file complete?")]
    Count {
        /// What was counted.
        what: &'static str,
        /// The number that the header calls for.
        declared: usize,
        /// The number in the file.
        found: usize,
    },

    /// A row of a table is wider or narrower than the rest.
    #[error(
        "this row has {found} columns, but the table has {expected}; quote names that contain \
         the separator"
    )]
    Ragged {
        /// The table's width.
        expected: usize,
        /// The row's width.
        found: usize,
    },

    /// The file can be read in more than one way. See [`FileError::remedies`].
    #[error("{doubt}")]
    Ambiguous {
        /// What is unclear.
        doubt: String,
    },

    /// A weight is missing, infinite or not a number.
    #[error("the weight {0:?} is not a finite number; correct it, or write 0 for no edge")]
    NotAWeight(String),

    /// A weight is below zero.
    #[error("the edge {from:?} – {to:?} has the negative weight {weight}")]
    NegativeWeight {
        /// One end.
        from: Box<str>,
        /// The other end.
        to: Box<str>,
        /// The weight.
        weight: f64,
    },

    /// The format keeps its edges in layers, which were not asked for.
    #[error("the edges are in layers")]
    HasLayers,

    /// Layers were asked for, but an edge is in none.
    #[error("an edge has no layer; layers come from a column, an attribute or a relation")]
    NoLayer,

    /// A column or attribute that was asked for is not there.
    #[error("there is no column or attribute {name:?}; the file has {available}")]
    NoSuchColumn {
        /// The name that was asked for.
        name: String,
        /// The names that there are.
        available: String,
    },

    /// A node is used that was never declared.
    #[error("the node {0:?} is not among the declared nodes")]
    UnknownNode(String),

    /// A node is declared twice, or given two labels.
    #[error("the node {0:?} is listed twice")]
    RepeatedNode(String),

    /// Some nodes of the graph have no label.
    #[error("{count} of the graph's nodes have no label, such as {first:?}")]
    Unlabelled {
        /// How many.
        count: usize,
        /// The name of the first.
        first: String,
    },

    /// The file is past one of the [limits](crate::io::limits).
    #[error("{what} is above the limit of {limit}")]
    TooLarge {
        /// What was measured.
        what: &'static str,
        /// The largest size that is accepted.
        limit: usize,
    },

    /// The file is well-formed, but what it holds is no valid graph.
    #[error(transparent)]
    Graph(Box<super::Error>),
}

impl Cause {
    pub(crate) fn at(self, line: usize) -> FileError {
        FileError { line: Some(line), ..self.into() }
    }

    pub(crate) fn ambiguous(doubt: impl Into<String>) -> Self {
        Self::Ambiguous { doubt: doubt.into() }
    }

    pub(crate) fn syntax(expected: &'static str, found: &str) -> Self {
        Self::Syntax { expected, found: excerpt(found) }
    }

    /// The remedies that follow from the cause alone.
    fn remedies(&self) -> Vec<Remedy> {
        let encoding = |purpose, label| Remedy::new(purpose).set("encoding", label);
        match self {
            Self::Encoding(_) => vec![
                encoding("if it was saved on Windows in a Western language", "windows-1252"),
                encoding("if it is UTF-16 without a byte-order mark", "utf-16le"),
            ],
            Self::HasLayers => vec![Remedy::new("to read them").set("kind", "multilayer")],
            Self::NotAWeight(_) => vec![Remedy::new("to ignore all weights").switch("unweighted")],
            Self::NegativeWeight { .. } => vec![
                Remedy::new("to keep the signs").set("kind", "signed"),
                Remedy::new("to drop the negative edges").set("min_weight", 0),
            ],
            _ => Vec::new(),
        }
    }
}

impl FileError {
    /// The options that would lead to each plausible reading of the file.
    pub fn remedies(&self) -> &[Remedy] {
        &self.help.remedies
    }

    /// The first rows, if the file is a table, with bars between the cells that the reader saw.
    pub fn first_rows(&self) -> &[String] {
        &self.help.rows
    }

    /// The whole message, in which `spell` writes each option as its user would.
    pub fn word(&self, spell: impl Fn(&Setting) -> String) -> String {
        let place = self.line.map_or(String::new(), |line| format!(", line {line}"));
        let cause = match &self.cause {
            Cause::InvalidOption { option, requirement } => {
                format!("{} must be {requirement}", spell(&Setting::bare(option)))
            }
            cause => cause.to_string(),
        };
        let rows = self.first_rows().iter().map(|row| format!("\n    {row}"));
        let remedies = self.remedies().iter().map(|remedy| format!("\n  {}", remedy.word(&spell)));
        format!("{}{place}: {cause}{}", self.file, rows.chain(remedies).collect::<String>())
    }

    pub(crate) fn offer(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.help.remedies.extend(remedies);
        self
    }

    /// Replaces the remedies, where those of the cause would not help.
    pub(crate) fn only(mut self, remedies: impl IntoIterator<Item = Remedy>) -> Self {
        self.help.remedies.clear();
        self.offer(remedies)
    }

    pub(crate) fn showing(mut self, rows: Vec<String>) -> Self {
        self.help.rows = rows;
        self
    }

    pub(crate) fn in_file(self, file: impl fmt::Display) -> super::Error {
        Self { file: file.to_string(), ..self }.into()
    }
}

impl<C: Into<Cause>> From<C> for FileError {
    #[cold]
    fn from(cause: C) -> Self {
        let cause = cause.into();
        let help = Box::new(Help { rows: Vec::new(), remedies: cause.remedies() });
        Self { file: String::new(), line: None, cause, help }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.word(Setting::to_string))
    }
}

/// The start of a user's text, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
