//! Edge lists.

use foldhash::HashSet;

use super::extras::Extras;
use super::weigher::Weigher;
use crate::error::{Cause, FileError, Remedy, excerpt};
use crate::io::draft::{Draft, Nodes};
use crate::io::names::{Names, is_missing, lookalikes, plain_number, stray_word};
use crate::io::row::Row;
use crate::io::table::{Columns, Table, Weights, could_be_name, joined_ends};
use crate::io::weight::is_number;
use crate::io::{Kind, Parsed, headings};

/// The rows whose names are looked up together.
const BATCH_ROWS: usize = 256;
/// What this many rows have in common is no accident.
const MANY_ROWS: usize = 10;

pub(super) fn read(mut table: Table, draft: &mut Draft) -> Parsed<Nodes> {
    let options = draft.options;
    let header = table.take_header(options);
    let columns = Columns::detect(&table, header, options)?;
    if options.columns.is_none() {
        check_single_names(&table, &columns)?;
    }
    let first = table.sample[0].clone();
    let likeness = Likeness::of(&table);
    let mut weigher = Weigher::new(columns.weights, &table, draft);
    let extras = Extras::new(&table, &columns, draft);
    let (has_extras, is_sided) = (extras.are_present(), options.has_sided_columns());
    let may_have_two_modes = is_sided && columns.may_have_two_modes(&table, columns.ends);
    let (mut names, mut rows) = (Names::default(), vec![Row::default(); BATCH_ROWS]);
    let (mut first_is_apart, mut missing) = (true, None);
    loop {
        let (mut ends, mut weights) =
            (Vec::with_capacity(BATCH_ROWS), Vec::with_capacity(BATCH_ROWS));
        for row in &mut rows {
            if !next_edge(&mut table, &columns, row)? {
                break;
            }
            ends.push(ends_of(row, &columns)?);
            weights.push((weigher.weigh(row)?, row.line));
        }
        let known = names.len() as u32;
        let nodes = names.ends(&ends, is_sided)?;
        if let Some(node) = (known..names.len() as u32)
            .find(|&it| is_missing(names.name(it)) || ["None", "-"].contains(&names.name(it)))
        {
            let row = nodes.iter().position(|&it| it == node).unwrap_or(0) / 2;
            missing =
                Some(Cause::syntax("the number of a node", names.name(node)).at(weights[row].1));
        }
        for ((&ends, &(weight, line)), row) in nodes.as_chunks().0.iter().zip(&weights).zip(&rows) {
            let weight = if has_extras { extras.apply(row, weight, draft) } else { Ok(weight) };
            let name = |node| &names.name(node)[usize::from(is_sided)..];
            weight.and_then(|it| draft.edge(ends, it, name)).map_err(|cause| cause.at(line))?;
            first_is_apart &= line == first.line || ends[0].min(ends[1]) > 1;
        }
        if weights.len() < BATCH_ROWS {
            break;
        }
    }
    if columns.header.is_none() && options.header.is_none() {
        let is_apart = first_is_apart && draft.summary.listed > 1;
        check_first_row(&first, names.len(), is_apart, likeness, draft)?;
    }
    let is_weighted = weigher.finish(draft)?;
    describe(&columns, is_weighted.then_some(&weigher.key), draft);
    remark_on_comments(&table, &first, draft);
    let names = names.into_vec();
    if let Some(remark) = stray_word(&names) {
        // Among names, `NA` may well be one.
        missing.map_or(Ok(()), Err)?;
        draft.remark(remark);
    }
    draft.summary.remarks.extend(lookalikes(names.iter().map(|name| &**name)));
    if !is_sided {
        return Ok(names.into());
    }
    let nodes = Nodes::sided(names);
    if !options.two_mode && !may_have_two_modes {
        check_sides(&nodes, draft)?;
    }
    if nodes.namesakes().next().is_some() {
        draft.remark("the two kinds of node share names, so theirs start with L and R".into());
    }
    Ok(nodes.plainly_named())
}

/// Refuses a name in both columns, unless each column has its own numbering. Then some row is all
/// but sure to have one number twice.
fn check_sides(nodes: &Nodes, draft: &Draft) -> Parsed<()> {
    let Some(node) = nodes.namesakes().next() else { return Ok(()) };
    let name = |node: u32| &nodes.names[node as usize][1..];
    let mut edges = draft.ends().iter();
    let are_numbers = nodes.namesakes().all(|node| is_number(name(node as u32)));
    if are_numbers && edges.clone().any(|&[from, to]| name(from) == name(to)) {
        return Ok(());
    }
    let edge = edges.find(|ends| ends.contains(&(node as u32)));
    let edge = edge.map(|ends| ends.map(|end| excerpt(name(end))));
    let place = edge.map_or("an edge".into(), |[from, to]| format!("the edge {from:?} – {to:?}"));
    let doubt = format!(
        "each column must be one side, but {place} has {:?} in the other column than before",
        excerpt(name(node as u32))
    );
    let offer = Remedy::new("if each column has its own names").switch("two_mode");
    Err(FileError::from(Cause::ambiguous(doubt)).offer([offer]))
}

/// Refuses a row for each node with all its neighbours in one cell, as in `ann,"bo, cy"`.
fn check_single_names(table: &Table, columns: &Columns) -> Parsed<()> {
    let [source, target] = columns.ends;
    let nodes: HashSet<&str> = table.column(source).collect();
    let lists_nodes = |row: &&Row| {
        let parts = row.cell(target).split([',', ';', '|']);
        let mut known = parts.filter(|it| nodes.contains(it.trim_matches([' ', '[', ']', '\''])));
        known.nth(1).is_some() && !nodes.contains(row.cell(target))
    };
    let Some(row) = table.sample.iter().find(lists_nodes) else { return Ok(()) };
    let doubt = format!(
        "{:?} seems to list several nodes; give each of them its own cell or row",
        excerpt(row.cell(target))
    );
    let ends = format!("{},{}", columns.headings.key(source), columns.headings.key(target));
    Err(Cause::ambiguous(doubt)
        .at(row.line)
        .offer([Remedy::new("if it is one name").set("columns", ends)]))
}

/// Says how the table was read. `key` is there if any row had a weight.
fn describe(columns: &Columns, key: Option<&str>, draft: &mut Draft) {
    let weights = key.map(|key| match columns.weights {
        Weights::Column(at) | Weights::Optional(at) => {
            (columns.headings.get(at), columns.headings.title(at))
        }
        _ => (key, format!("{:?}", excerpt(key))),
    });
    let ends = match columns.ends.map(|column| columns.headings.title(column)) {
        [both, _] if columns.ends[0] == columns.ends[1] => format!("named in {both}"),
        [source, target] if draft.options.kind == Kind::Directed => {
            format!("from {source} to {target}")
        }
        [source, target] => format!("between {source} and {target}"),
    };
    let kinds =
        if draft.options.has_sided_columns() { ", which are two kinds of node" } else { "" };
    let how = weights
        .as_ref()
        .map_or("without weights".into(), |it| format!("with the weights in {}", it.1));
    let signs = columns.sign.filter(|_| draft.options.kind == Kind::Signed);
    let more = [("signs", signs), ("layers", columns.layer)].map(|(what, column)| {
        let title = column.map(|column| columns.headings.title(column));
        title.map_or(String::new(), |title| format!(", and the {what} in {title}"))
    });
    draft.summary.reading = Some(format!("read as edges {ends}{kinds}, {how}{}", more.concat()));
    draft.summary.weight =
        weights.map(|(name, title)| if name.is_empty() { title } else { excerpt(name) });
    columns.remark(draft);
}

/// The next row that is not the header again, as it is in files that were joined.
#[inline]
fn next_edge(table: &mut Table, columns: &Columns, row: &mut Row) -> Parsed<bool> {
    while table.next(row)? {
        if !columns.header.as_ref().is_some_and(|header| header.has_cells_of(row)) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The names in a row, if it has the table's shape.
#[inline]
fn ends_of<'a>(row: &'a Row, columns: &Columns) -> Parsed<[&'a str; 2]> {
    let [mut source, mut target] = [row.cell(columns.ends[0]), row.cell(columns.ends[1])];
    if columns.ends[0] == columns.ends[1] {
        [source, target] = joined_ends(source).unwrap_or_default();
    }
    if source.is_empty() || target.is_empty() {
        return Err(Cause::syntax("the names of two nodes", &row.excerpt()).at(row.line));
    } else if row.len() > columns.headings.width && row.width() > columns.headings.width {
        return Err(
            Cause::Ragged { expected: columns.headings.width, found: row.width() }.at(row.line)
        );
    }
    Ok([source, target])
}

/// How the first row compares with the next ones, if nothing has shown it to be a header.
#[derive(Clone, Copy, PartialEq)]
enum Likeness {
    /// Its names are serial numbers or codes.
    Alike,
    Unclear,
    /// A blank line follows it.
    SetApart,
    /// It is `0,1` or `0,1,2`, as pandas heads unnamed columns, and breaks a rule that all others keep.
    Counting,
}

impl Likeness {
    fn of(table: &Table) -> Self {
        let (first, others) = (&table.sample[0], table.sample.range(1..));
        let [one, other] = [0, 1].map(|at| first.cell(at));
        // What `user17` has in common with `user203`, and `TP53` with `CDK12`.
        let pattern = |name: &str| {
            let has_digits = name.chars().rev().skip(1).any(|c| c.is_ascii_digit());
            has_digits.then(|| name.replace(|c: char| !c.is_lowercase(), ""))
        };
        let is_code = |name| {
            let mut names = others.clone().flat_map(|row| [row.cell(0), row.cell(1)]);
            pattern(name).is_some_and(|own| names.any(|it| pattern(it).as_ref() == Some(&own)))
        };
        let stands_out = || {
            let mut pairs = HashSet::default();
            let are_distinct = others.clone().all(|row| pairs.insert([row.cell(0), row.cell(1)]));
            (are_distinct && pairs.contains(&[one, other]))
                || others.clone().all(|row| row.cells().any(|cell| cell.contains('.')))
        };
        if table.separator == b','
            && others.len() >= MANY_ROWS
            && headings::counts_from(0, first.cells())
            && stands_out()
        {
            Self::Counting
        } else if table.sample.get(1).is_some_and(|second| second.line > first.line + 1) {
            Self::SetApart
        } else if is_code(one) || is_code(other) || table.has_names_like(0, [0, 1]) {
            Self::Alike
        } else {
            Self::Unclear
        }
    }
}

/// A first row may turn out to count the others or, if its names occur nowhere else, to head them.
fn check_first_row(
    first: &Row,
    nodes: usize,
    is_apart: bool,
    likeness: Likeness,
    draft: &mut Draft,
) -> Parsed<()> {
    let others = draft.summary.listed - 1;
    let is_size = others > 3
        && (first.width() == 2 || first.cell(0) == first.cell(1))
        && plain_number(first.cell(0)).is_some_and(|n| (n..=n + 2).contains(&nodes))
        && first.cells().last().and_then(plain_number) == Some(others);
    let is_lone = is_apart && !is_number(first.cell(0)) && !first.cells().skip(2).any(is_number);
    // Among mostly separate pairs, one more is no surprise.
    let are_scattered = 2 * nodes > 3 * others + 4;
    let (line, text) = (first.line, first.excerpt());
    let other = match likeness {
        _ if is_size => "the numbers of nodes and edges",
        Likeness::Counting => "the numbers of the columns",
        _ if !is_lone => return Ok(()),
        Likeness::SetApart => "a title",
        Likeness::Unclear if !are_scattered => "headings, for its names occur nowhere else",
        _ => {
            let doubt = format!(
                "line {line}, {text:?}, has names that occur nowhere else; if they are headings"
            );
            draft.summary.alternatives.push(Remedy::new(doubt).set("header", "yes"));
            return Ok(());
        }
    };
    let offers = [("to skip it", "yes"), ("to keep it", "no")];
    let offers = offers.map(|(purpose, header)| Remedy::new(purpose).set("header", header));
    Err(Cause::ambiguous(format!("{text:?} may be an edge, or {other}")).at(line).offer(offers))
}

fn remark_on_comments(table: &Table, first: &Row, draft: &mut Draft) {
    let is_like_row = |(_, comment): &&(usize, String)| {
        let row = Row::of(comment, table.separator);
        could_be_name(comment) && row.len() == first.len() && headings::ends(&row).is_none()
    };
    let above = table.preamble.iter().find(is_like_row).map(|&(line, _)| line);
    if let Some(line) = above.or(table.doubtful_comment) {
        let doubt = format!("line {line} is skipped as a comment; if it is an edge");
        draft.summary.alternatives.push(Remedy::new(doubt).switch("no_comments"));
    }
    // SNAP states a count, but not reliably enough to refuse a file for it.
    let stated = table.preamble.iter().find_map(|(_, comment)| {
        plain_number(comment.split_once("Edges:")?.1.split_whitespace().next()?)
    });
    let listed = draft.summary.listed;
    if let Some(stated) = stated.filter(|&stated| stated > listed) {
        draft.remark(format!(
            "a comment promises {stated} edges, but there are {listed}; is the file complete?"
        ));
    }
}
