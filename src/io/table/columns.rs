//! Which columns of an edge list hold its ends and its weights.
//!
//! A reading is accepted only if no other fits. Otherwise each one that might is offered.

use super::{Table, offers};
use crate::error::{Cause, Remedy};
use crate::io::draft::Draft;
use crate::io::headings::{self, Headings, MAX_HEADINGS};
use crate::io::names::is_run;
use crate::io::row::{BLANKS, Row};
use crate::io::weight::{LAYER, SIGN, is_gap, is_number, keyword, with_sign};
use crate::io::{Kind, Parsed, Reader};

const ARROWS: [&str; 6] = ["-", "--", "->", "<->", "–", "→"];
/// Ends without the usual headings are looked for in this many columns.
const MAX_CANDIDATES: usize = 30;
const SHORT: usize = 20;

/// Where the rows have their weights.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::io) enum Weights {
    None,
    /// None, although this column has numbers.
    Unused(usize),
    Column(usize),
    /// A last column that rows may lack.
    Optional(usize),
    /// NetworkX's `{'weight': 2}` in the third column.
    Dictionary,
}

pub(in crate::io) struct Columns {
    /// One column twice if it has both ends, as in Cytoscape's `a (pp) b`.
    pub(in crate::io) ends: [usize; 2],
    pub(in crate::io) weights: Weights,
    /// The column with the layers, if they are kept and no dictionaries hold them.
    pub(in crate::io) layer: Option<usize>,
    /// The column that is headed as the signs, and has negative ones.
    pub(in crate::io) sign: Option<usize>,
    pub(in crate::io) header: Option<Row>,
    pub(in crate::io) headings: Headings,
    /// 1 if each row starts with a number that has no heading, as R writes them.
    shift: usize,
    /// The columns that hold more than row numbers, arrows or nothing.
    filled: Vec<usize>,
    /// Whether there are headings, and they do more than count the columns.
    is_headed: bool,
}

impl Columns {
    pub(in crate::io) fn detect(
        table: &Table,
        header: Option<Row>,
        options: &Reader,
    ) -> Parsed<Self> {
        let first = table.sample.front().ok_or(Cause::Empty)?;
        let has_blanks = matches!(table.separator, BLANKS | b'\t');
        // A first row may end in an empty cell that others fill, or in a needless separator.
        let widest = table.sample.iter().map(Row::width).max().unwrap_or(0);
        let width = header.as_ref().map_or(first.len().min(widest), Row::width);
        let is_wider = table.sample.iter().all(|row| row.width() == width + 1);
        let shift = usize::from(is_wider && has_row_numbers(table, has_blanks));
        let has_layers = options.kind == Kind::Multilayer && !has_dictionaries(table, &header);
        let least = 3 + usize::from(has_layers);
        let width = if header.is_none() && has_blanks { width.max(least) } else { width + shift };
        let start = shift + usize::from(header.as_ref().is_some_and(|row| row.indent() == 1));
        let is_arrow = |at| table.column(at).all(|cell| ARROWS.contains(&cell));
        let is_filled = |&at: &usize| {
            !is_arrow(at) && (at < start + 2 || table.column(at).any(|it| !it.is_empty()))
        };
        let is_headed = header.as_ref().is_some_and(|row| !headings::are_placeholders(row));
        let line = header.as_ref().unwrap_or(first).line;
        let words = std::iter::repeat_n("", shift).chain(header.iter().flat_map(Row::cells));
        let (headings, weights) =
            (Headings { words: words.map(Into::into).collect(), width }, Weights::None);
        let mut filled: Vec<usize> = (start..width.min(MAX_HEADINGS)).filter(is_filled).collect();
        let layer = has_layers.then(|| headings.find(options.layer_name())).transpose();
        let layer = layer.map_err(|it| it.at(line).offer(offers::layers(table, &headings)))?;
        let is_negative = |cell| with_sign(1.0, cell).is_ok_and(|sign| sign < 0.0);
        let sign = headings.best(Some(SIGN)).filter(|&at| table.column(at).any(is_negative));
        let sign = sign.or(headings.best(Some(SIGN)).filter(|_| options.kind == Kind::Signed));
        filled
            .retain(|&at| Some(at) != layer && (Some(at) != sign || options.kind != Kind::Signed));
        let ends = [0, 1];
        let mut columns =
            Self { ends, weights, layer, sign, header, headings, shift, filled, is_headed };

        let ends = columns.find_ends(table, options);
        columns.ends =
            ends.map_err(|it| it.at(line).offer(offers::ends(table, &columns, options)))?;
        if options.reads_weights() {
            let weights = columns.find_weights(table, options);
            let offers = || {
                let others =
                    offers::weights(table, &columns, columns.ends, &Remedy::new("for edges"));
                offers::signs(table, &columns, options).into_iter().chain(others)
            };
            columns.weights = weights.map_err(|cause| cause.at(line).offer(offers()))?;
        }
        Ok(columns)
    }

    /// Tells of the columns that are not used, but could be.
    pub(in crate::io) fn remark(&self, draft: &mut Draft) {
        if self.headings.best(Some(LAYER)).is_some_and(|at| !self.ends.contains(&at)) {
            draft.suggest(Kind::Multilayer);
        }
        if self.sign.is_some() {
            draft.suggest(Kind::Signed);
        }
        if let Weights::Unused(column) = self.weights {
            draft.unused_weights(&self.headings.title(column), &self.headings.key(column));
        }
    }

    pub(super) fn named_ends(&self) -> Option<([usize; 2], bool)> {
        let ends = headings::ends(self.header.as_ref().filter(|_| self.is_headed)?)?;
        Some((ends.columns.map(|column| column + self.shift), ends.is_sure))
    }

    /// The columns that could hold ends, since they do not hold the weights.
    pub(super) fn candidates(&self, options: &Reader) -> Vec<usize> {
        let weight = options
            .weight
            .as_ref()
            .map_or(self.headings.usual_weights(), |name| self.headings.find(name).ok());
        self.filled.iter().copied().filter(|&at| Some(at) != weight).take(MAX_CANDIDATES).collect()
    }

    fn find_ends(&self, table: &Table, options: &Reader) -> Result<[usize; 2], Cause> {
        let are_flags = |ends: [usize; 2]| {
            table.sample[0].width() > 2 && ends.iter().all(|&at| table.has_flags(at))
        };
        if let Some([source, target]) = &options.columns {
            return Ok([self.headings.find(source)?, self.headings.find(target)?]);
        } else if let Some((ends, true)) = self.named_ends().filter(|it| !are_flags(it.0)) {
            return Ok(ends);
        }
        let free = self.candidates(options);
        let is_joined = |&at: &usize| {
            self.headings.get(at).ends_with("name")
                && table.column(at).all(|it| joined_ends(it).is_some())
        };
        if let Some(column) = free.iter().copied().find(is_joined) {
            return Ok([column; 2]);
        }
        let pairs = table.overlapping_pairs(&free);
        let alike = |one, other| table.is_numeric(one, 0) == table.is_numeric(other, 0);
        let shares = |pair: &[usize; 2], ends: [usize; 2]| {
            pair.iter().filter(|at| ends.contains(at)).count()
        };
        let is_unrivalled = |ends: [usize; 2]| match free.len() {
            ..4 => !ends.iter().any(|&at| table.has_flags(at)) || free.len() == 2,
            _ => {
                pairs.first().is_some_and(|best| shares(best, ends) == 2)
                    && pairs.iter().all(|it| shares(it, ends) > 0)
            }
        };
        let unclear = || Cause::ambiguous("it is unclear which columns hold the ends of edges");
        let ends = match (self.named_ends(), &free[..]) {
            // Headings that are not sure need the columns to bear them out.
            (Some((ends, _)), _) if is_unrivalled(ends) => ends,
            (None, &[source, target]) => [source, target],
            (None, &[a, b, c]) if !self.is_headed && is_weighted_list(table, [a, b, c]) => [a, b],
            // Of more columns, the first two must be the only ones that share values, or a type.
            (None, &[a, b, ..]) if pairs == [[a, b]] => [a, b],
            (None, &[a, b, ref rest @ ..])
                if pairs.is_empty() && alike(a, b) && !rest.iter().any(|&at| alike(a, at)) =>
            {
                [a, b]
            }
            (_, [] | [_]) => return Err(Cause::ambiguous("no two columns hold the ends of edges")),
            _ => return Err(unclear()),
        };
        if are_flags(ends) {
            return Err(unclear());
        } else if !options.has_sided_columns() && self.may_have_two_modes(table, ends) {
            let [one, other] = ends.map(|column| self.headings.title(column));
            return Err(Cause::ambiguous(format!(
                "a number may mean the same node under {one} and {other}, or two kinds of node"
            )));
        }
        Ok(ends)
    }

    /// Whether columns that share numbers may count different things, such as users and items.
    pub(in crate::io) fn may_have_two_modes(&self, table: &Table, ends: [usize; 2]) -> bool {
        let are_kinds = headings::are_kinds(ends.map(|column| self.headings.get(column)));
        self.named_ends().is_none()
            && ends.iter().all(|&column| table.is_numeric(column, 0))
            && table.overlap(ends).0 > 0
            && are_kinds.unwrap_or_else(|| table.count_apart(ends))
    }

    /// The columns besides the ends that could hold weights.
    pub(super) fn amounts<'a>(
        &'a self,
        table: &'a Table,
        ends: [usize; 2],
    ) -> impl Iterator<Item = usize> {
        self.filled.iter().copied().filter(move |&at| {
            let has_amounts = table.is_numeric(at, 0) || table.has_denials(at);
            has_amounts && !ends.contains(&at) && keyword(self.headings.get(at)) != "id"
        })
    }

    fn find_weights(&self, table: &Table, options: &Reader) -> Result<Weights, Cause> {
        let ends = self.ends;
        if has_dictionaries(table, &self.header) {
            return Ok(Weights::Dictionary);
        } else if let Some(name) = &options.weight {
            return self.headings.find(name).map(Weights::Column);
        } else if let Some(column) =
            self.headings.usual_weights().filter(|column| !ends.contains(column))
        {
            return Ok(Weights::Column(column));
        }
        let doubt =
            |column, what| Err(Cause::ambiguous(format!("{} {what}", self.headings.title(column))));
        let spare: Vec<usize> = self.amounts(table, ends).collect();
        let signed: Vec<usize> = spare.iter().copied().filter(|&it| table.has_signs(it)).collect();
        if let (Kind::Signed, None, &[column]) = (options.kind, self.sign, &signed[..]) {
            return Ok(Weights::Column(column));
        } else if self.is_headed {
            let is_named = self.named_ends().is_some() || options.columns.is_some();
            if let Some(&column) = spare.iter().find(|&&at| !is_named || table.has_denials(at)) {
                return doubt(column, "may hold weights, or say which rows are edges, or neither");
            }
            return Ok(spare.first().map_or(Weights::None, |&column| Weights::Unused(column)));
        }
        // Without headings, the weights follow the ends, and no other column could hold them.
        let column = ends[0].max(ends[1]) + 1;
        let column = column + usize::from(self.layer == Some(column));
        let mut cells = table.column(column).filter(|cell| !is_gap(cell)).peekable();
        let has_words = cells.peek().is_some() && !cells.any(is_number);
        let rival = spare.iter().find(|&&at| at > column && !table.has_unix_times(at));
        match rival {
            Some(&rival) => doubt(rival, "may hold the weights, or something else"),
            None if column >= self.headings.width || (has_words && options.columns.is_some()) => {
                Ok(Weights::None)
            }
            None if has_words => {
                doubt(column, "has words: kinds of edge, or parts of unquoted names")
            }
            None if table.has_times(column, ends) => doubt(column, "may hold times, or weights"),
            None if matches!(table.separator, BLANKS | b'\t') => Ok(Weights::Optional(column)),
            None => Ok(Weights::Column(column)),
        }
    }
}

fn has_dictionaries(table: &Table, header: &Option<Row>) -> bool {
    header.is_none() && table.sample[0].cell(2).starts_with('{')
}

/// Whether the first column has R's row numbers, which sorting and filtering leave out of order.
fn has_row_numbers(table: &Table, has_blanks: bool) -> bool {
    let is_no_end = table.counts_rows(0) || table.overlap([1, 2]).1 > table.overlap([0, 1]).1;
    let is_marked = table.sample[0].is_quoted || (has_blanks && is_no_end);
    is_marked && table.is_key(0, 0) && table.is_numeric(0, 0)
}

/// Whether three columns without headings can only be two ends and a number.
fn is_weighted_list(table: &Table, [a, b, c]: [usize; 3]) -> bool {
    let leads_with_weights = table.has_fractions(a) && !table.has_fractions(b);
    let (shared, share) = table.overlap([a, b]);
    // In a short list, the ends may share little but their numbering.
    let ids = table.column(a).chain(table.column(b));
    let is_one_numbering = table.sample.len() < SHORT && is_run(ids, 2);
    let has_times = |at, ends| {
        let (values, rival) = (table.overlap([at, at]).0, table.overlap(ends).1);
        let has_rival = (rival > 0.25 && rival >= share)
            || (shared == 0 && (rival > 0.0 || table.repeats([a, b])));
        // An end by which the list is sorted never falls either, but then no pair repeats.
        let is_end = !table.repeats([a, b])
            && (is_one_numbering || 2 * shared > values || 2.0 * share > rival);
        let counts_rows = at == a && values > 4 && table.counts_rows(at) && 2 * shared <= values;
        table.has_dates(at)
            || (has_rival && (counts_rows || (table.has_times(at, ends) && !is_end)))
    };
    let leads_with_times = has_times(a, [b, c]) || has_times(b, [a, c]);
    let is_node = |cell| table.column(a).chain(table.column(b)).any(|name| name == cell);
    let lists_neighbours = !table.is_full(c)
        && table.is_key(a, 0)
        && table.column(c).all(|cell| cell.is_empty() || is_node(cell));
    table.column(c).any(|cell| is_number(cell) || cell.starts_with('{'))
        && !(leads_with_weights || leads_with_times || lists_neighbours)
}

/// The two names in Cytoscape's name for an edge, `source (kind) target`.
pub(in crate::io) fn joined_ends(cell: &str) -> Option<[&str; 2]> {
    let (source, rest) = cell.split_once(" (")?;
    let (_, target) = rest.split_once(") ").filter(|(_, target)| !target.contains(") "))?;
    Some([source, target]).filter(|_| !target.starts_with('('))
}
