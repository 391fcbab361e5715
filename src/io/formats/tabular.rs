//! A table that may be an edge list or a matrix.

use super::{Format, edge_list, matrix};
use crate::error::Cause;
use crate::io::Parsed;
use crate::io::draft::{Draft, Nodes};
use crate::io::row::BLANKS;
use crate::io::table::{Layout, Table, offers};
use crate::io::text::Text;
use crate::io::weight::is_entry;

/// An error shows the first rows, and the other ways to read them.
pub(super) fn read(text: Text, draft: &mut Draft) -> Parsed<Nodes> {
    let options = draft.options;
    let mut table = Table::open(text, options)?;
    draft.summary.remarks.extend(table.skip_titles(options.header == Some(false)));
    table.unindent()?;
    let rows = table.first_rows();
    table.check_separator(options).map_err(|error| error.showing(rows.clone()))?;
    let layout = Layout::detect(&table, options);
    let formats = offers::formats(&table, !matches!(layout, Ok(None)));
    let is_even = table.sample.iter().skip(1).all(|row| row.width() == table.sample[1].width());
    // Rows of several lengths speak against an edge list, and so do long rows of numbers.
    let is_grid =
        table.sample.back().is_some_and(|row| row.len() > 5 && row.cells().skip(1).all(is_entry));
    let has_spaces = table.separator == BLANKS && !is_even;
    let outcome = layout.and_then(|layout| match layout {
        Some(layout) => {
            draft.summary.format = Format::Matrix;
            matrix::read(table, layout, draft)
        }
        None => edge_list::read(table, draft),
    });
    let mut error = match outcome {
        Ok(nodes) => return Ok(nodes),
        Err(error) => {
            offers::with_formats(error, formats, is_grid || !is_even, options).showing(rows)
        }
    };
    if let (true, Cause::Ambiguous { doubt }) = (has_spaces, &mut error.cause) {
        doubt.push_str("; if names have spaces, quote them or put tabs between the columns");
    }
    Err(error)
}
