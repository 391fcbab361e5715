//! Text in rows and columns: edge lists, matrices and lists of labels.
//!
//! Nothing in such a file says how to read it, so its layout is worked out from its first rows.

mod columns;
mod header;
mod matrix;
pub(super) mod offers;
mod sample;
mod separator;

use std::collections::VecDeque;

use super::row::{BLANKS, Row, Split};
use super::text::Text;
use super::{Parsed, Reader, limits};
use crate::error::Cause;
pub(super) use columns::{Columns, Weights, joined_ends};
pub(super) use matrix::Layout;

const SAMPLE_ROWS: usize = 1000;
/// The sample of a wide matrix ends at this size, once it has a few rows.
const SAMPLE_BYTES: usize = 1 << 20;
const FEW_ROWS: usize = 4;
/// This many rows and columns tell a matrix, or a title.
const GLANCE: usize = 50;
/// The most rows of titles, and the most comments that are kept.
const PREAMBLE_ROWS: usize = 50;

/// The rows of a table, without blank rows and comments.
pub(super) struct Table<'a> {
    text: Text<'a>,
    pub(super) separator: u8,
    /// The first rows, which are read ahead.
    pub(super) sample: VecDeque<Row>,
    /// Whether the sample is the whole table.
    complete: bool,
    has_comments: bool,
    /// The comments above the first row, with their marks.
    pub(super) preamble: Vec<(usize, String)>,
    /// The first comment that could as well be a row.
    pub(super) doubtful_comment: Option<usize>,
    /// The number of cells in the row that was read last.
    last_len: usize,
    /// The empty columns to the left of the table.
    indent: usize,
}

impl<'a> Table<'a> {
    pub(super) fn open(mut text: Text<'a>, options: &Reader) -> Parsed<Self> {
        let separator = separator::choose(text.head()?, options)?;
        let mut table = Self {
            text,
            separator,
            sample: VecDeque::new(),
            complete: false,
            has_comments: !options.no_comments,
            preamble: Vec::new(),
            doubtful_comment: None,
            last_len: 0,
            indent: 0,
        };
        let (mut row, mut bytes) = (Row::default(), 0);
        while table.sample.len() < if bytes < SAMPLE_BYTES { SAMPLE_ROWS } else { FEW_ROWS } {
            table.complete = !table.read_row(&mut row)?;
            if table.complete {
                break;
            }
            bytes += row.bytes();
            table.sample.push_back(row.clone());
        }
        Ok(table)
    }

    /// Puts the next row into `row`, if there is one.
    #[inline]
    pub(super) fn next(&mut self, row: &mut Row) -> Parsed<bool> {
        if let Some(first) = self.sample.pop_front() {
            *row = first;
            return Ok(true);
        }
        let found = self.read_row(row)?;
        if self.indent > 0 {
            row.unindent(self.indent);
        }
        Ok(found)
    }

    #[inline]
    fn read_row(&mut self, row: &mut Row) -> Parsed<bool> {
        while let Some((number, line)) = self.text.next_line()? {
            let split = row.split(number, line, self.separator);
            if self.has_comments && is_comment(line) {
                if self.last_len == 0 && self.preamble.len() < PREAMBLE_ROWS {
                    self.preamble.push((number, line.to_owned()));
                }
                let fits =
                    self.last_len > 0 && (row.len() == self.last_len || split == Split::Open);
                let is_like_row = fits && (self.separator != BLANKS || could_be_name(line));
                // Spreadsheets write no comments, and do not quote hashtags.
                if !(is_like_row && could_be_name(line) && matches!(self.separator, b',' | b';')) {
                    self.doubtful_comment = self.doubtful_comment.or(is_like_row.then_some(number));
                    continue;
                }
            }
            if split == Split::Open {
                self.close_quote(row)
                    .map_err(|error| error.cause.at(error.line.unwrap_or(number)))?;
            }
            if row.width() > 0 {
                self.last_len = row.len();
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn close_quote(&mut self, row: &mut Row) -> Parsed<()> {
        while let Some((_, line)) = self.text.next_line()? {
            match row.resume(line, self.separator) {
                Split::Complete => return Ok(()),
                Split::Stray => return Err(Cause::syntax("a closing quote", line).into()),
                Split::Open => {
                    let what = "the length in bytes of the quoted text that starts here";
                    limits::check(what, row.bytes(), limits::MAX_LINE_BYTES)?;
                }
            }
        }
        Err(Cause::Truncated("the quote that opens here is closed").into())
    }

    /// Drops the first rows, and says so.
    pub(super) fn skip(&mut self, rows: usize) -> Option<String> {
        let skipped: Vec<Row> = self.sample.drain(..rows).collect();
        let (first, last) = (skipped.first()?, skipped.last()?);
        let lines = match rows {
            1 => format!("line {}", first.line),
            _ => format!("lines {} to {}", first.line, last.line),
        };
        Some(format!("skipped {lines} above the table: {:?}", first.excerpt()))
    }

    /// Drops the empty columns to the left of the table.
    pub(super) fn unindent(&mut self) -> Parsed<()> {
        self.indent = self.sample.iter().map(Row::indent).min().ok_or(Cause::Empty)?;
        self.sample.iter_mut().for_each(|row| row.unindent(self.indent));
        Ok(())
    }

    pub(super) fn first_rows(&self) -> Vec<String> {
        self.sample.iter().take(FEW_ROWS).map(Row::outline).collect()
    }
}

/// The fence that comes with a table copied from Markdown counts too.
#[inline]
fn is_comment(line: &str) -> bool {
    matches!(
        line.trim_ascii_start().as_bytes(),
        [b'#' | b'%', ..] | [b'/', b'/', b' ', ..] | [b'`', b'`', b'`', ..]
    )
}

/// Whether a comment starts like a hashtag.
pub(super) fn could_be_name(comment: &str) -> bool {
    comment.trim_ascii_start()[1..].starts_with(char::is_alphanumeric)
}
