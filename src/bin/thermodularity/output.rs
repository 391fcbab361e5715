//! Text for people: results on standard output, and notes on standard error.

use std::borrow::Cow;
use std::fmt::Arguments;
use std::io::{BufWriter, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use thermodularity::{Graph, Partition, ScoredPartition};

use crate::Result;

const LISTED_COMMUNITIES: usize = 30;
const LISTED_MEMBERS: usize = 20;

static IS_SILENT: AtomicBool = AtomicBool::new(false);

/// Prints a line of results. A reader that stops early, such as `head`, is no error.
pub fn print(text: Arguments) -> Result<()> {
    print_text(&text.to_string())
}

pub fn print_text(text: &str) -> Result<()> {
    let mut stdout = BufWriter::new(std::io::stdout().lock());
    match writeln!(stdout, "{}", harmless(text)).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write to standard output: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Drops all further notes, which another process gives.
pub fn silence() {
    IS_SILENT.store(true, Ordering::Relaxed);
}

pub fn note(text: Arguments) {
    if IS_SILENT.load(Ordering::Relaxed) {
        return;
    }
    // If standard error is closed, there is nobody left to tell.
    let _ = writeln!(std::io::stderr(), "{}", harmless(&text.to_string()));
}

/// A text in which the characters that steer a terminal or reorder a line are escaped. The escapes
/// are JSON's, so JSON keeps its meaning.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let is_harmful = |c: char| {
        (c.is_control() && c != '\n')
            || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
            || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}')
    };
    if !text.contains(is_harmful) {
        return text.into();
    }
    let escaped = |c| if is_harmful(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    text.chars().map(escaped).collect::<String>().into()
}

/// A number of any magnitude, to about four significant digits.
pub fn number(value: f64) -> String {
    rounded(value, 4)
}

pub fn rounded(value: f64, digits: u8) -> String {
    let decimals = usize::from(digits) - 1;
    let magnitude = value.abs();
    if value.fract() == 0.0 && magnitude < 1e9 {
        format!("{value}")
    } else if (1e-3..1e6).contains(&magnitude) {
        format!("{value:.*}", (decimals as f64 - magnitude.log10().floor()).max(0.0) as usize)
    } else {
        format!("{value:.decimals$e}")
    }
}

/// Right-aligned columns under their headings. A last column with an empty heading is free text.
pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut lines: Vec<Vec<String>> = vec![headings.iter().map(|&text| text.into()).collect()];
    lines.extend(rows);
    let width = |column: usize| match headings[column] {
        "" => 0,
        _ => lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0),
    };
    let widths: Vec<usize> = (0..headings.len()).map(width).collect();
    let format = |line: &Vec<String>| {
        let cells: Vec<String> =
            line.iter().zip(&widths).map(|(cell, width)| format!("{cell:>width$}")).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    lines.iter().map(format).collect()
}

/// A name that cannot break a table's row.
pub fn one_line(name: &str) -> String {
    harmless(name).replace('\n', "\\n")
}

/// A line on the rows that were not listed, if any, and where to find them.
pub fn remainder(count: usize, listed: usize, advice: &str) -> String {
    match count.saturating_sub(listed) {
        0 => String::new(),
        more => format!("and {more} more; {advice}\n"),
    }
}

/// The first names of a set of nodes, on one line.
pub fn members(graph: &Graph, nodes: &[usize]) -> String {
    let name = |&node: &usize| one_line(&graph.name(node));
    let mut names: Vec<String> = nodes.iter().take(LISTED_MEMBERS).map(name).collect();
    names.extend((nodes.len() > LISTED_MEMBERS).then(|| "…".into()));
    names.join(", ")
}

/// One line with a partition's Q and its number of communities.
pub fn headline(title: &str, scored: &ScoredPartition) -> String {
    let count = scored.partition.community_count();
    let noun = if count == 1 { "community" } else { "communities" };
    format!("{title}: Q = {:.6}, {count} {noun}\n", scored.modularity)
}

/// A partition's number of communities, the size of its largest, and its number of lone nodes.
pub fn outline(partition: &Partition) -> [String; 3] {
    [partition.community_count(), partition.largest_size(), partition.lone_count()]
        .map(|count| count.to_string())
}

/// A partition's headline, and its largest communities with their first members.
pub fn partition(title: &str, graph: &Graph, scored: &ScoredPartition) -> String {
    let mut communities: Vec<_> = scored.partition.communities().into_iter().enumerate().collect();
    communities.sort_by_key(|(_, nodes)| std::cmp::Reverse(nodes.len()));
    let rows = (communities.iter().take(LISTED_COMMUNITIES)).map(|(label, nodes)| {
        vec![label.to_string(), nodes.len().to_string(), members(graph, nodes)]
    });
    let advice = "--json and --output give every node's community";
    let rest = remainder(communities.len(), LISTED_COMMUNITIES, advice);
    format!("{}\n{}{rest}", headline(title, scored), table(&["community", "size", ""], rows))
}
