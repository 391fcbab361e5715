//! What the headings of a table say about its columns.

use super::network::no_such_column;
use super::row::Row;
use super::weight::{is_number, keyword, rank, rank_in};
use crate::error::{Cause, excerpt};

/// Columns past this many are not searched for headings or weights.
pub(super) const MAX_HEADINGS: usize = 1000;
/// In a wider row, `I` and `J` are more likely two of many nodes.
const MAX_LETTERS: usize = 6;

const SOURCES: &str = "source from src origin sender ego citing follower parent head start u i row";
const TARGETS: &str = "target to dst dest destination tgt trg receiver recipient alter cited \
    followee child tail end v j col column";
/// What a table's columns are called when nobody named them.
const PLACEHOLDERS: &str = "v x n var col column field";
/// What nodes of any kind are called.
const NODES: &str = "node nodeid vertex id name";
/// What nodes of one kind are called.
const KINDS: &str = "gene protein interactor person user author actor character word item species \
    city country team movie film product book song artist tag paper document doc term event group \
    member customer student course company director plant pollinator host site drug disease";
/// What a node is called in relation to another of its own kind.
const RELATIVES: &str = "friend neighbor neighbour contact partner coauthor predator prey follower \
    followee following manager parent child source target from to other ref reference";

/// The columns whose headings name an edge's two ends.
#[derive(Clone, Copy)]
pub(super) struct Ends {
    pub(super) columns: [usize; 2],
    /// False if other headings could name them too, and for those such as `start` and `end`, which
    /// may as well stand over times or flags.
    pub(super) is_sure: bool,
}

pub(super) fn ends(row: &Row) -> Option<Ends> {
    if row.width() > MAX_HEADINGS || row.cells().any(is_number) {
        return None;
    }
    let words: Vec<String> = row.cells().map(keyword).collect();
    let find = |word: String| words.iter().position(|other| *other == word);
    // The ranks and columns of the headings from a list, the likeliest first.
    let ranked = |list: &str| {
        let roles = words.iter().map(|word| role(word)).zip(0..);
        let roles = roles.filter(|(role, _)| role.len() > 1 || words.len() <= MAX_LETTERS);
        let mut found: Vec<(usize, usize)> =
            roles.filter_map(|(role, column)| Some((rank_in(list, role)?, column))).collect();
        found.sort_unstable();
        found.dedup_by_key(|(rank, _)| *rank);
        found
    };
    let by_number = words.iter().zip(0..).find_map(|(word, source)| {
        [['1', '2', '3'], ['a', 'b', 'c']].iter().find_map(|&[first, second, third]| {
            let noun = word.strip_suffix(first)?;
            let is_pair = is_among(&[PLACEHOLDERS, NODES, KINDS], noun)
                && find(format!("{noun}{third}")).is_none();
            let target = find(format!("{noun}{second}")).filter(|_| is_pair)?;
            Some(Ends { columns: [source, target], is_sure: true })
        })
    });
    let (sources, targets) = (ranked(SOURCES), ranked(TARGETS));
    let by_role = sources.first().zip(targets.first()).map(|(source, target)| {
        let is_firm = |(_, at): &&(usize, usize)| !matches!(role(&words[*at]), "start" | "end");
        let is_alone = [&sources, &targets].iter().all(|it| it.iter().filter(is_firm).count() == 1);
        let is_sure = (source.0, target.0) == (0, 0) || (is_alone && by_number.is_none());
        Ends { columns: [source.1, target.1], is_sure }
    });
    let by_prefix = words.iter().zip(0..).find_map(|(word, source)| {
        let prefixes = [("from", "to"), ("source", "target"), ("src", "dst"), ("start", "end")];
        prefixes.iter().find_map(|(first, second)| {
            let rest = word.strip_prefix(first)?;
            let is_time = ["time", "date", "year"].iter().any(|time| rest.contains(time));
            let target = find(format!("{second}{rest}")).filter(|_| !is_time)?;
            Some(Ends { columns: [source, target], is_sure: false })
        })
    });
    by_role.or(by_number).or(by_prefix)
}

/// What is left of a heading such as `FromNodeId` or `node_from`.
fn role(word: &str) -> &str {
    let word = word.strip_prefix("node").unwrap_or(word);
    ["id", "name", "node"].iter().fold(word, |word, end| word.strip_suffix(end).unwrap_or(word))
}

fn is_among(lists: &[&str], word: &str) -> bool {
    lists.iter().any(|list| rank_in(list, word).is_some())
}

/// Whether a heading says that nodes stand below it, as `person` and `userId` do.
pub(super) fn is_noun(heading: &str) -> bool {
    let word = keyword(heading);
    is_among(&[NODES], &word) || is_among(&[KINDS, RELATIVES], role(&word))
}

/// Whether two headings name two kinds of node, as `user` and `movieId` do, or one kind, as `user`
/// and `friend`, or `paper` and `cited_id` do. Unknown words tell neither.
pub(super) fn are_kinds(headings: [&str; 2]) -> Option<bool> {
    let words = headings.map(keyword);
    let [one, other] = [role(&words[0]), role(&words[1])];
    let is_relative = |word: &String| {
        let noun = role(word);
        word.len() < 2
            || is_among(&[RELATIVES], noun)
            || noun.ends_with("ed")
            || noun.ends_with("ing")
    };
    let stem =
        |noun: &str| noun.chars().take_while(|c| !c.is_numeric()).take(4).collect::<String>();
    let are_alike = stem(one) == stem(other) || one.ends_with(other) || other.ends_with(one);
    let is_kind = |word: &String| word.ends_with("id") || is_among(&[KINDS], role(word));
    if are_alike || words.iter().any(is_relative) {
        Some(false)
    } else {
        words.iter().all(is_kind).then_some(true)
    }
}

/// Whether the headings only count the columns, as R's `V1`, `V2`, … and pandas' `0`, `1`, … do.
pub(super) fn are_placeholders(row: &Row) -> bool {
    let words: Vec<String> = row.cells().skip(row.indent()).map(keyword).collect();
    PLACEHOLDERS.split(' ').chain([""]).any(|prefix| {
        let numbers = words.iter().map(|word| word.strip_prefix(prefix).unwrap_or_default());
        counts_from(0, numbers.clone()) || counts_from(1, numbers)
    })
}

/// Whether the cells are `first`, `first + 1` and so on.
pub(super) fn counts_from<'a>(first: usize, cells: impl Iterator<Item = &'a str>) -> bool {
    cells.zip(first..).all(|(cell, number)| cell.parse() == Ok(number))
}

/// The names of a table's columns, in messages and in options.
pub(super) struct Headings {
    /// One for each column, or none at all.
    pub(super) words: Vec<String>,
    /// The number of columns.
    pub(super) width: usize,
}

impl Headings {
    pub(super) fn get(&self, column: usize) -> &str {
        self.words.get(column).map_or("", String::as_str)
    }

    /// What a message calls a column.
    pub(super) fn title(&self, column: usize) -> String {
        match self.get(column) {
            "" => format!("column {}", column + 1),
            heading => format!("{:?}", excerpt(heading)),
        }
    }

    /// What an option calls a column: its heading if that is plain and leads back to it, or else
    /// its number.
    pub(super) fn key(&self, column: usize) -> String {
        let heading = self.get(column);
        let is_plain = heading.starts_with(char::is_alphabetic)
            && heading.len() <= 40
            && heading.chars().all(|c| c.is_alphanumeric() || "_.- ".contains(c));
        if is_plain && self.best(Some(heading)) == Some(column) {
            heading.into()
        } else {
            (column + 1).to_string()
        }
    }

    /// The column that an option names, by its heading or by its number from 1.
    pub(super) fn find(&self, name: &str) -> Result<usize, Cause> {
        let numbered = || name.parse::<usize>().ok()?.checked_sub(1).filter(|&at| at < self.width);
        let missing = || no_such_column(name, self.words.iter().map(String::as_str));
        self.best(Some(name)).or_else(numbered).ok_or_else(missing)
    }

    /// The column with one of the usual headings for weights.
    pub(super) fn usual_weights(&self) -> Option<usize> {
        self.best(None)
    }

    /// The column with this heading or, without one, with a usual heading for weights.
    pub(super) fn best(&self, wanted: Option<&str>) -> Option<usize> {
        let ranked =
            self.words.iter().zip(0..).filter_map(|(it, at)| Some((rank(it, wanted)?, at)));
        ranked.min().map(|(_, column)| column)
    }
}
