//! MatrixMarket: a banner, a size, and then entries, by coordinates or column after column.

use super::{check_count, count, for_each_line, header, node_count, node_index};
use crate::error::Cause;
use crate::io::draft::{Draft, Nodes};
use crate::io::kind::Direction;
use crate::io::names::{SIDES, numbered};
use crate::io::text::Text;
use crate::io::{Kind, Parsed, limits, weight};

struct Banner {
    is_dense: bool,
    has_values: bool,
    /// Only the lower triangle is stored.
    is_symmetric: bool,
}

impl Banner {
    fn parse(line: &str) -> Result<Self, Cause> {
        let lowercase = line.to_lowercase();
        let words: Vec<&str> =
            lowercase.trim_start_matches('%').split_whitespace().take(6).collect();
        match words[..] {
            ["matrixmarket", "matrix", _, "complex", _] | [_, _, _, _, "skew-symmetric"] => {
                let advice = "save it as a real and general one";
                Err(Cause::Unsupported { what: "a complex or skew-symmetric matrix", advice })
            }
            [
                "matrixmarket",
                "matrix",
                storage @ ("coordinate" | "array"),
                field @ ("real" | "double" | "integer" | "unsigned-integer" | "pattern"),
                symmetry @ ("general" | "symmetric" | "hermitian"),
            ] => Ok(Self {
                is_dense: storage == "array",
                has_values: field != "pattern",
                is_symmetric: symmetry != "general",
            }),
            _ => {
                let expected = "a banner such as %%MatrixMarket matrix coordinate real general";
                Err(Cause::syntax(expected, line))
            }
        }
    }

    /// The numbers of rows, columns and entries.
    fn size(&self, line: &str) -> Result<[usize; 3], Cause> {
        let mut words = line.split_ascii_whitespace();
        let (rows, columns) = (node_count(words.next())?, node_count(words.next())?);
        if rows != columns && self.is_symmetric {
            return Err(Cause::syntax("the size of a square matrix, as it is symmetric", line));
        }
        let entries = match (self.is_dense, self.is_symmetric) {
            (false, _) => count(words.next(), "the number of entries")?,
            (true, false) => rows.saturating_mul(columns),
            (true, true) => rows.saturating_mul(rows + 1) / 2,
        };
        limits::check_unmentioned(rows.max(columns), entries.saturating_mul(2))?;
        Ok([rows, columns, entries])
    }
}

pub(super) fn read(mut text: Text, draft: &mut Draft) -> Parsed<Nodes> {
    let banner = loop {
        match text.next_line()?.ok_or(Cause::Empty)? {
            (_, line) if line.trim().is_empty() => {}
            (number, line) => {
                break Banner::parse(line.trim()).map_err(|cause| cause.at(number))?;
            }
        }
    };
    let [rows, columns, entries] = header(&mut text, |line| banner.size(line))?;
    let has_sides = draft.options.kind == Kind::Bipartite && !banner.is_symmetric;
    let two_mode = rows != columns || draft.options.two_mode || has_sides;
    if !two_mode {
        draft.direct(if banner.is_symmetric { Direction::BothWays } else { Direction::Entry });
    }
    if two_mode && banner.is_symmetric {
        let requirement = "left out for a symmetric matrix";
        return Err(Cause::InvalidOption { option: "two_mode", requirement }.into());
    }
    // The columns of a two-mode matrix are nodes of their own, after those of the rows.
    let shift =
        if two_mode { limits::check_nodes(rows + columns).map(|_| rows as u32)? } else { 0 };
    let name = |node: u32| (if node < shift { node + 1 } else { node + 1 - shift }).to_string();
    let (mut found, mut row, mut column) = (0, 0, 0);
    for_each_line(&mut text, |line| {
        if line.is_empty() {
            return Ok(());
        }
        found += 1;
        if found > entries {
            return Err(Cause::syntax("no more entries than the size line declares", line));
        }
        if banner.is_dense {
            draft.entry([row, shift + column], weight::parse(line)?, name)?;
            row += 1;
            if row as usize == rows {
                column += 1;
                row = if banner.is_symmetric { column } else { 0 };
            }
            return Ok(());
        }
        let mut words = line.split_ascii_whitespace();
        let ends = [node_index(words.next(), rows)?, shift + node_index(words.next(), columns)?];
        draft.written_edge(
            ends,
            banner.has_values.then(|| words.next().unwrap_or_default()),
            name,
        )?;
        words.next().map_or(Ok(()), |extra| Err(Cause::syntax("the end of the entry", extra)))
    })?;
    check_count("entries", entries, found)?;
    if !two_mode {
        return Ok(numbered(1, rows).into());
    }
    draft.remark("the rows and the columns are two kinds of node: L1, L2, … and R1, R2, …".into());
    let side = |(mark, count)| (1..=count).map(move |number| format!("{mark}{number}").into());
    Ok(Nodes::sided(SIDES.into_iter().zip([rows, columns]).flat_map(side).collect()))
}
