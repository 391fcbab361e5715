//! From a line to its cells.
//!
//! The `csv` crate knows neither runs of blanks nor a space before a quote, and lets an unclosed
//! quote swallow the rest of a file.

use crate::error::excerpt;

const OUTLINED_CELLS: usize = 10;
/// A bracket that stays open for longer is just a character.
const MAX_TUPLE_BYTES: usize = 200;

/// The separator that stands for any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

/// The cells of one row, trimmed and unquoted.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    /// The line on which the row starts.
    pub(super) line: usize,
    /// Whether it starts with a quote.
    pub(super) is_quoted: bool,
    text: String,
    ends: Vec<usize>,
}

/// How a line left its row.
#[derive(PartialEq)]
pub(super) enum Split {
    Complete,
    /// A quoted cell goes on in the next line.
    Open,
    /// A quote from an earlier line closes in the middle of a cell, so it was a stray one.
    Stray,
}

impl Row {
    /// The cells of a single line.
    pub(super) fn of(line: &str, separator: u8) -> Self {
        let mut row = Self::default();
        row.split(0, line, separator);
        row
    }

    /// Starts the row afresh from the line with this number.
    #[inline]
    pub(super) fn split(&mut self, number: usize, line: &str, separator: u8) -> Split {
        self.line = number;
        self.is_quoted = line.starts_with('"');
        self.text.clear();
        self.ends.clear();
        self.scan(line, separator)
    }

    /// Goes on with a row that was left [open](Split::Open).
    pub(super) fn resume(&mut self, line: &str, separator: u8) -> Split {
        let Some(rest) = self.push_quoted(line) else { return Split::Open };
        let (tail, rest) = cut(rest, separator);
        if !tail.trim().is_empty() {
            return Split::Stray;
        }
        self.ends.push(self.text.len());
        rest.map_or(Split::Complete, |rest| self.scan(rest, separator))
    }

    #[inline]
    fn scan(&mut self, line: &str, separator: u8) -> Split {
        let is_padding = |byte: u8| byte == b' ' || (byte == b'\t' && separator != b'\t');
        let mut unread = Some(line);
        while let Some(mut rest) = unread {
            // Nearly every cell is a plain word or number, which needs none of the rules below.
            if rest.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric) {
                let cell;
                (cell, unread) = cut(rest, separator);
                self.push(cell);
                continue;
            }
            rest = &rest[rest.bytes().take_while(|&byte| is_padding(byte)).count()..];
            match rest.as_bytes() {
                [] if separator == BLANKS => break,
                [b'#'] | [b'#', b' ', ..] if separator == BLANKS && self.len() >= 2 => break,
                // NetworkX writes an edge's attributes as one Python dictionary.
                [b'{', b'\'' | b'}', ..] if self.len() == 2 => {
                    self.push(rest);
                    break;
                }
                // It also writes the nodes of a grid as tuples, with no quotes around them.
                [b'(' | b'[', ..] if self.len() < 2 || separator == BLANKS => {
                    let after = after_brackets(rest).unwrap_or(rest);
                    self.text.push_str(&rest[..rest.len() - after.len()]);
                    let tail;
                    (tail, unread) = cut(after, separator);
                    self.text.push_str(tail.trim_end());
                    self.ends.push(self.text.len());
                    continue;
                }
                [b'"', ..] => match self.push_quoted(&rest[1..]) {
                    Some(after) => rest = after,
                    None => return Split::Open,
                },
                _ => {}
            }
            let cell;
            (cell, unread) = cut(rest, separator);
            self.push(cell);
        }
        Split::Complete
    }

    /// Adds the text up to the closing quote, and returns what follows that.
    fn push_quoted<'a>(&mut self, mut rest: &'a str) -> Option<&'a str> {
        while let Some((inside, after)) = rest.split_once('"') {
            self.text.push_str(inside);
            let Some(after_doubled) = after.strip_prefix('"') else { return Some(after) };
            self.text.push('"');
            rest = after_doubled;
        }
        self.text.extend([rest, "\n"]);
        None
    }

    #[inline(always)]
    fn push(&mut self, cell: &str) {
        let is_plain = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_graphic);
        if is_plain(cell.as_bytes().first()) && is_plain(cell.as_bytes().last()) {
            self.text.push_str(cell);
        } else {
            // Joined files have byte-order marks in the middle.
            self.text.push_str(cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
        }
        self.ends.push(self.text.len());
    }

    /// The number of cells, empty ones included.
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of cells up to the last that is not empty.
    #[inline]
    pub(super) fn width(&self) -> usize {
        let last = self.ends.iter().position(|&end| end == self.text.len());
        last.filter(|_| !self.text.is_empty()).map_or(0, |last| last + 1)
    }

    /// The number of empty cells at the start.
    pub(super) fn indent(&self) -> usize {
        self.ends.iter().take_while(|&&end| end == 0).count()
    }

    /// Removes up to this many empty cells from the start.
    pub(super) fn unindent(&mut self, cells: usize) {
        self.ends.drain(..cells.min(self.indent()));
    }

    pub(super) fn bytes(&self) -> usize {
        self.text.len() + self.len()
    }

    /// A cell. Those past the end are empty.
    #[inline]
    pub(super) fn cell(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        &self.text[if column == 0 { 0 } else { self.ends[column - 1] }..end]
    }

    /// The cells up to the last that is not empty.
    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.width()).map(|column| self.cell(column))
    }

    pub(super) fn has_cells_of(&self, other: &Self) -> bool {
        self.text == other.text && self.ends == other.ends
    }

    /// The first cells with bars between them, to show how the row was split.
    pub(super) fn outline(&self) -> String {
        let mut cells: Vec<String> = self.cells().take(OUTLINED_CELLS).map(excerpt).collect();
        cells.extend((self.width() > OUTLINED_CELLS).then(|| "…".into()));
        cells.join(" | ").replace('\n', " ")
    }

    /// The row as one line, for messages.
    pub(super) fn excerpt(&self) -> String {
        excerpt(&self.cells().take(30).collect::<Vec<_>>().join(" "))
    }
}

/// The text before the first separator, and after it if there is one.
#[inline]
fn cut(text: &str, separator: u8) -> (&str, Option<&str>) {
    let other = if separator == BLANKS { b'\t' } else { separator };
    match text.bytes().position(|byte| byte == separator || byte == other) {
        Some(at) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}

/// What follows the brackets that a text starts with, if they close around a word or a number.
pub(super) fn after_brackets(text: &str) -> Option<&str> {
    let mut depth = 0;
    let end = text.bytes().take(MAX_TUPLE_BYTES).position(|byte| {
        depth += i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
        depth <= 0
    })?;
    (end > 0 && text[..end].contains(char::is_alphanumeric)).then(|| &text[end + 1..])
}
