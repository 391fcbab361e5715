//! The readings that a refusal offers, the likeliest first.

use super::columns::Columns;
use super::{GLANCE, Table};
use crate::error::{Cause, FileError, Remedy};
use crate::io::headings::{self, Headings};
use crate::io::row::Row;
use crate::io::weight::{amount, is_entry, is_number};
use crate::io::{Kind, Reader};

const MAX_OFFERS: usize = 3;

/// The options for each pair of columns that may hold the ends.
pub(super) fn ends(table: &Table, columns: &Columns, options: &Reader) -> Vec<Remedy> {
    let free = columns.candidates(options);
    let mut pairs = table.overlapping_pairs(&free);
    pairs.retain(|pair| pair.iter().all(|&at| table.is_full(at)));
    let is_named = |pair| columns.named_ends().is_some_and(|(named, _)| named == pair);
    pairs.sort_by_key(|&pair| (!is_named(pair), table.counts_rows(pair[0])));
    pairs.truncate(MAX_OFFERS);
    // Two kinds of node share no values.
    let is_open = |pair @ &[one, other]: &[usize; 2]| {
        let are_words = !table.is_numeric(one, 0) && !table.is_numeric(other, 0);
        !pairs.contains(pair) && (pairs.is_empty() || are_words)
    };
    let neighbours = free.windows(2).map(|pair| [pair[0], pair[1]]);
    pairs.extend(neighbours.filter(is_open).take(2).collect::<Vec<_>>());
    let mut offers = Vec::new();
    for (rank, ends) in pairs.into_iter().enumerate() {
        let ([one, other], [from, to]) =
            (ends.map(|at| columns.headings.title(at)), ends.map(|at| columns.headings.key(at)));
        let offer = |what| {
            Remedy::new(format!("for edges between {one} and {other}{what}"))
                .set("columns", format!("{from},{to}"))
        };
        let is_likely = columns.may_have_two_modes(table, ends);
        let mut kinds = vec![offer("")];
        if is_likely || (columns.header.is_none() && ends == [0, 1] && table.overlap(ends).0 > 0) {
            kinds.insert(usize::from(!is_likely), offer(", two kinds of node,").switch("two_mode"));
        }
        let is_weighed = columns.headings.usual_weights().is_some() || options.weight.is_some();
        let readings = kinds.into_iter().flat_map(|kind| match is_weighed || free.len() == 2 {
            true => vec![kind],
            false => weights(table, columns, ends, &kind),
        });
        offers.extend(readings.take(if rank == 0 { usize::MAX } else { 2 }));
    }
    offers
}

/// A reading with the weights of each column that may hold them, and with none.
pub(super) fn weights(
    table: &Table,
    columns: &Columns,
    ends: [usize; 2],
    reading: &Remedy,
) -> Vec<Remedy> {
    let with =
        |what: &str| Remedy { purpose: format!("{} {what}", reading.purpose), ..reading.clone() };
    let amounts: Vec<usize> =
        columns.amounts(table, ends).filter(|&at| table.is_full(at)).take(MAX_OFFERS).collect();
    let weighted = |&at: &usize| {
        with(&format!("weighted by {}", columns.headings.title(at)))
            .set("weight", columns.headings.key(at))
    };
    let mut offers: Vec<Remedy> = amounts.iter().map(weighted).collect();
    let is_likely = matches!(amounts[..], [only] if !table.has_times(only, ends));
    offers.insert(usize::from(is_likely), with("without weights").switch("unweighted"));
    offers
}

/// The signed reading, if a column has negative numbers.
pub(super) fn signs(table: &Table, columns: &Columns, options: &Reader) -> Option<Remedy> {
    let column = columns.amounts(table, columns.ends).find(|&at| table.has_signs(at))?;
    let purpose = format!("for edges with the signs in {}", columns.headings.title(column));
    (options.kind == Kind::Plain).then(|| Kind::Signed.offer(purpose))
}

/// The columns that may hold the layers: those with the fewest values.
pub(super) fn layers(table: &Table, headings: &Headings) -> Vec<Remedy> {
    let mut columns: Vec<usize> = (0..headings.width.min(GLANCE)).collect();
    columns.retain(|&at| table.is_full(at));
    columns.sort_by_cached_key(|&at| table.overlap([at, at]).0);
    columns.truncate(columns.len().saturating_sub(2).min(MAX_OFFERS));
    let offer = |&at: &usize| {
        let purpose = format!("for the layers in {}", headings.title(at));
        Remedy::new(purpose).set("layer", headings.key(at))
    };
    columns.iter().map(offer).collect()
}

/// The formats that the first rows would fit. `is_grid` says that they may be a square matrix.
pub(in crate::io) fn formats(table: &Table, is_grid: bool) -> Vec<Remedy> {
    let (top, rows, body) =
        (&table.sample[0], table.sample.len(), table.sample.iter().skip(1).take(GLANCE));
    let widest = table.sample.iter().map(|row| row.width()).max().unwrap_or(0);
    let is_ragged = body.clone().any(|row| row.len() != table.sample[rows - 1].len());
    let is_wide = widest > 2 && headings::ends(top).is_none_or(|ends| !ends.is_sure);
    let has_zeros = body.clone().any(|row| {
        row.cells().take(GLANCE).any(|cell| cell.is_empty() || amount(cell) == Some(0.0))
    });
    let has_entries =
        is_wide && body.clone().all(|row| row.cells().skip(1).take(GLANCE).all(is_entry));
    let is_matrix = is_grid || (has_entries && (has_zeros || !table.is_numeric(0, 1)));
    let is_full = body.clone().all(|row| row.width() == widest);
    let is_square = rows.abs_diff(widest) < 2 || !table.complete;
    let is_column = |row: &Row| !is_ragged && top.cells().any(|name| name == row.cell(0));
    let is_list = table.is_key(0, 0) && (is_ragged || is_wide) && !(is_grid && is_full);
    let is_sif = is_wide
        && !table.is_numeric(1, 0)
        && table.overlap([0, 1]).0 == 0
        && table.overlap([0, 2]).0 > 0;
    let format = |purpose, name| Remedy::new(format!("for {purpose}")).set("format", name);
    let readings = [
        (
            is_matrix && (is_square || body.clone().any(is_column)),
            format("an adjacency matrix, or its lower triangle with the diagonal", "matrix"),
        ),
        (
            is_matrix && !is_ragged,
            format("a matrix of two kinds of node", "matrix").switch("two_mode"),
        ),
        (is_grid && widest < 5, format("an edge on each row", "edge-list")),
        (
            is_ragged && top.width() > 1 && top.cells().all(is_number),
            format("a METIS file", "metis"),
        ),
        (is_sif, format("a node, a relation and neighbours on each row", "sif")),
        (is_list, format("a node and its neighbours on each row", "adjacency-list")),
    ];
    readings.into_iter().filter_map(|(fits, reading)| fits.then_some(reading)).collect()
}

/// Adds the other formats to an error, if it is about the table's shape and the user named none.
pub(in crate::io) fn with_formats(
    error: FileError,
    formats: Vec<Remedy>,
    are_likelier: bool,
    options: &Reader,
) -> FileError {
    let is_about_shape = match error.cause {
        Cause::Ambiguous { .. } => {
            error.remedies().iter().all(|it| it.settings[0].option == "columns")
        }
        ref cause => {
            matches!(cause, Cause::Ragged { .. } | Cause::Syntax { .. } | Cause::Count { .. })
        }
    };
    if !is_about_shape || options.format.is_some() {
        return error;
    }
    let mut offers = error.remedies().to_vec();
    let at = if are_likelier { 0 } else { offers.len() };
    offers.splice(at..at, formats);
    error.only(offers)
}
