//! Numbers for node names, in order of first appearance.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::HashMap;
use unicode_normalization::UnicodeNormalization;

use super::limits;
use crate::error::{Cause, excerpt};

/// Names that are numbers below this index a table, whose pages cost nothing until they are used.
const TABLE_LIMIT: usize = 1 << 25;
const SHORT_BYTES: usize = 20;
/// What goes before the names on each side of a two-mode network.
pub(super) const SIDES: [char; 2] = ['L', 'R'];

/// Looking up names is most of the work of reading, and its cost is in cache misses. So a number
/// indexes a table, and a short name lies in its map's own memory.
#[derive(Default)]
pub(super) struct Names {
    names: Vec<Box<str>>,
    /// A node's index plus 1, or 0 for a name that is new.
    numbered: Vec<u32>,
    short: HashMap<[u8; SHORT_BYTES], u32>,
    long: HashMap<Box<str>, u32>,
}

/// Where a name is kept.
#[derive(Clone, Copy)]
enum Key<'a> {
    Number(usize),
    /// Padded with NULs, which text never has.
    Short([u8; SHORT_BYTES]),
    Long(&'a str),
}

impl<'a> Key<'a> {
    #[inline]
    fn of(name: &'a str) -> Self {
        match plain_number(name) {
            Some(number) if number < TABLE_LIMIT => Self::Number(number),
            _ if name.len() > SHORT_BYTES => Self::Long(name),
            _ => {
                let mut bytes = [0; SHORT_BYTES];
                bytes[..name.len()].copy_from_slice(name.as_bytes());
                Self::Short(bytes)
            }
        }
    }
}

impl Names {
    /// The node with this name, which is added if it is new.
    pub(super) fn node(&mut self, name: &str) -> Result<u32, Cause> {
        let name = composed(name);
        self.node_by(Key::of(&name), &name)
    }

    /// Adds a node whose name must be new.
    pub(super) fn add(&mut self, name: &str) -> Result<u32, Cause> {
        let next = self.len() as u32;
        if self.node(name)? == next { Ok(next) } else { Err(Cause::RepeatedNode(excerpt(name))) }
    }

    /// The node on side 0 or 1 of a two-mode network, each of which has its own names.
    pub(super) fn sided_node(&mut self, side: usize, name: &str) -> Result<u32, Cause> {
        self.node(&format!("{}{name}", SIDES[side]))
    }

    /// The nodes at the ends of a table's rows, one after another. In a loop that only looks them
    /// up, the cache misses overlap.
    pub(super) fn ends(&mut self, ends: &[[&str; 2]], two_mode: bool) -> Result<Vec<u32>, Cause> {
        let names = ends.as_flattened();
        if two_mode {
            return (0..names.len()).map(|at| self.sided_node(at % 2, names[at])).collect();
        }
        let keys: Vec<Key> = names.iter().map(|name| Key::of(name)).collect();
        let found: Vec<Option<u32>> = keys.iter().map(|key| self.find(key)).collect();
        names
            .iter()
            .zip(found)
            .map(|(name, node)| node.map_or_else(|| self.cell(name), Ok))
            .collect()
    }

    /// Like [`node`](Self::node), but all spellings of a [`whole_number`] are one node.
    pub(super) fn cell(&mut self, name: &str) -> Result<u32, Cause> {
        let Some(digits) = whole_number(name) else { return self.node(name) };
        let node = self.node_by(Key::of(&digits), name)?;
        self.insert(Key::of(name), node);
        Ok(node)
    }

    fn node_by(&mut self, key: Key, name: &str) -> Result<u32, Cause> {
        if let Some(node) = self.find(&key) {
            return Ok(node);
        }
        let node = limits::check_nodes(self.names.len() + 1)? as u32 - 1;
        self.insert(key, node);
        self.names.push(name.into());
        Ok(node)
    }

    fn insert(&mut self, key: Key, node: u32) {
        match key {
            Key::Number(number) => {
                if number >= self.numbered.len() {
                    let mut larger = vec![0; (number + 1).next_power_of_two()];
                    larger[..self.numbered.len()].copy_from_slice(&self.numbered);
                    self.numbered = larger;
                }
                self.numbered[number] = node + 1;
            }
            Key::Short(bytes) => _ = self.short.insert(bytes, node),
            Key::Long(name) => _ = self.long.insert(name.into(), node),
        }
    }

    #[inline]
    fn find(&self, key: &Key) -> Option<u32> {
        match key {
            Key::Number(number) => self.numbered.get(*number)?.checked_sub(1),
            Key::Short(bytes) => self.short.get(bytes).copied(),
            Key::Long(name) => self.long.get(*name).copied(),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.names.len()
    }

    pub(super) fn name(&self, node: u32) -> &str {
        &self.names[node as usize]
    }

    pub(super) fn into_vec(self) -> Vec<Box<str>> {
        self.names
    }
}

/// The value of a name of up to nine digits with no leading zero: `7` and `07` are two names.
#[inline]
pub(super) fn plain_number(name: &str) -> Option<usize> {
    if !matches!(name.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) || name.len() > 9 {
        return None;
    }
    name.bytes().try_fold(0, |number, byte| {
        byte.is_ascii_digit().then(|| 10 * number + usize::from(byte - b'0'))
    })
}

/// The digits of a whole number that a program wrote as a float: R's `1e+05`, or pandas' `7.0`.
pub(super) fn whole_number(name: &str) -> Option<Cow<'_, str>> {
    if let Some(digits) = name.strip_suffix(".0").filter(|digits| plain_number(digits).is_some()) {
        return Some(digits.into());
    }
    let is_float = matches!(
        name.as_bytes(),
        [b'0'..=b'9', .., b'e' | b'E', b'+', _, _] | [b'0'..=b'9', .., b'.', b'0']
    );
    let is_padded = matches!(name.as_bytes(), [b'0', b'0'..=b'9', ..]);
    let number: f64 = Some(name).filter(|_| is_float && !is_padded)?.parse().ok()?;
    (number.fract() == 0.0 && number < 1e15).then(|| (number as u64).to_string().into())
}

/// Whether the names are the numbers from 0 or 1 up, in any order, with at most this many gaps.
pub(super) fn is_run<'a>(names: impl Iterator<Item = &'a str>, gaps: usize) -> bool {
    let numbers: Option<BTreeSet<usize>> = names.map(plain_number).collect();
    numbers.is_some_and(|all| all.last().is_some_and(|&last| last <= all.range(1..).count() + gaps))
}

/// The names `first`, `first + 1` and so on.
pub(super) fn numbered(first: usize, count: usize) -> Vec<Box<str>> {
    (first..first + count).map(|number| number.to_string().into()).collect()
}

/// A name in Unicode's composed form, so that an accent is the same however it was typed.
pub(super) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || unicode_normalization::is_nfc(name) {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(name.nfc().collect())
    }
}

/// A note on two names that may be one, typed in two ways: `Ann` and `ann.`.
pub(super) fn lookalikes<'a>(mut names: impl Iterator<Item = &'a str> + Clone) -> Option<String> {
    if names.clone().all(|name| plain_number(name).is_some()) {
        return None;
    }
    let mut seen: HashMap<String, &str> = HashMap::default();
    names.find_map(|name| {
        let bare = name.trim_matches(|c: char| c.is_whitespace() || ".#'".contains(c));
        let bare = bare.strip_suffix(".0").unwrap_or(bare);
        let key = if bare.is_ascii() {
            bare.to_ascii_lowercase()
        } else {
            bare.nfkc().flat_map(char::to_lowercase).collect()
        };
        let earlier = seen.insert(key, name).filter(|&earlier| earlier != name)?;
        let [one, other] = [earlier, name].map(excerpt);
        Some(format!("{one:?} and {other:?} look alike, but are kept apart"))
    })
}

/// Whether a cell is what R, pandas, a spreadsheet or a database writes for a missing value.
pub(super) fn is_missing(cell: &str) -> bool {
    ["NA", "<NA>", "NaN", "nan", "n/a", "N/A", "#N/A", "NULL"].contains(&cell)
}

/// A word or two among numbered nodes is likely to come from a total or a footer.
pub(super) fn stray_word(names: &[Box<str>]) -> Option<String> {
    let is_word = |name: &&str| plain_number(name).is_none() && name.parse::<f64>().is_err();
    let words: Vec<_> = names.iter().map(|name| &**name).filter(is_word).take(3).collect();
    let word = excerpt(words.first().filter(|_| words.len() < 3 && names.len() > 2 * words.len())?);
    Some(format!("{word:?} is read as a node, although the others are numbers"))
}

/// Whether a column's name is this row's in another case, or as R changes it: `V1` for `1`, and
/// `Ann.Lee` for `Ann Lee`.
pub(super) fn is_respelled(column: &str, row: &str) -> bool {
    // A long name must not be worked through once for each column.
    if row.len() > 4 * column.len() {
        return false;
    }
    let row = composed(row);
    let dotted = row.replace(|c: char| !c.is_alphanumeric() && c != '_', ".");
    column.to_lowercase() == row.to_lowercase()
        || column == dotted
        || column.strip_prefix(['V', 'X', 'v', 'x']) == Some(&dotted)
}
