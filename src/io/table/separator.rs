//! Telling what separates a table's columns.

use super::{Table, is_comment};
use crate::error::{Cause, Remedy};
use crate::io::row::{BLANKS, Row, after_brackets};
use crate::io::weight::is_number;
use crate::io::{Parsed, Reader};

/// In order of precedence: cells often hold commas, and seldom tabs.
const DELIMITERS: [u8; 4] = [b'\t', b';', b',', b'|'];
const SAMPLE_LINES: usize = 200;

/// The delimiter that most lines have outside quotes, or else blanks.
pub(super) fn choose(head: &str, options: &Reader) -> Result<u8, Cause> {
    if let Some(separator) = options.separator {
        let usable = |&byte: &u8| byte.is_ascii() && !b"\"\n\r".contains(&byte);
        let requirement = "one ASCII character, and no quote or line end";
        let invalid = Cause::InvalidOption { option: "separator", requirement };
        return u8::try_from(separator).ok().filter(usable).ok_or(invalid);
    }
    let lines: Vec<String> = (head.lines())
        .filter(|line| !line.trim().is_empty() && (options.no_comments || !is_comment(line)))
        .filter_map(outside_quotes)
        .take(SAMPLE_LINES)
        .collect();
    let has = |line: &String, delimiter: u8| line.trim().contains(char::from(delimiter));
    let votes = |delimiter: &u8| lines.iter().filter(|line| has(line, *delimiter)).count();
    let best = DELIMITERS.into_iter().rev().max_by_key(votes).filter(|best| votes(best) > 0);
    let Some(delimiter) = best else { return Ok(BLANKS) };

    // The later half is safe from titles.
    let body = &lines[lines.len() / 2..];
    let needs_blanks = |line: &&String| {
        let first_cell = line.split(char::from(delimiter)).next().unwrap_or_default();
        let words = first_cell.split_ascii_whitespace();
        words.clone().count() > 1 && (first_cell == *line || words.clone().all(is_number))
    };
    let against = body.iter().filter(needs_blanks).count();
    let tolerated = if delimiter == b'\t' { 0 } else { body.len() / 3 };
    Ok(if against > tolerated { BLANKS } else { delimiter })
}

/// A line with a letter for each quoted text or tuple, and without NetworkX's dictionary of attributes.
/// Lines on which a quote stays open say nothing.
fn outside_quotes(line: &str) -> Option<String> {
    let line = line.find("{'").map_or(line, |at| &line[..=at]);
    let (mut bare, mut rest) = (String::new(), line);
    while let Some(at) = rest.find(['(', '[']) {
        bare.extend([&rest[..at], "q"]);
        rest = after_brackets(&rest[at..]).unwrap_or(&rest[at + 1..]);
    }
    let line = bare + rest;
    let parts: Vec<&str> = line.split('"').step_by(2).collect();
    line.matches('"').count().is_multiple_of(2).then(|| parts.join("q"))
}

impl Table<'_> {
    /// Refuses rows such as `a b 1,5` or `(1, 2)`, which do not split into names.
    pub(in crate::io) fn check_separator(&self, options: &Reader) -> Parsed<()> {
        let is_split_weight =
            |row: &Row| row.width() == 2 && row.cell(0).contains(' ') && is_number(row.cell(1));
        let is_tuple = |row: &Row| row.width() == 1 && after_brackets(row.cell(0)).is_some();
        let line = self.sample[0].line;
        if self.sample.iter().all(is_tuple) {
            return Err(Cause::syntax(
                "names without brackets around them",
                self.sample[0].cell(0),
            )
            .at(line));
        } else if options.separator.is_none()
            && self.separator != BLANKS
            && self.sample.iter().all(is_split_weight)
        {
            let offers = [
                ("if they separate columns", ' '),
                ("if they are part of names", self.separator.into()),
            ];
            let offers = offers.map(|(purpose, mark)| Remedy::new(purpose).set("separator", mark));
            return Err(Cause::ambiguous("it is unclear what the spaces mean")
                .at(line)
                .offer(offers));
        }
        Ok(())
    }
}
