//! Finding weights by their name, and reading them.

use super::names::plain_number;
use super::{Decimal, Parsed};
use crate::error::{Cause, FileError, Remedy, excerpt};

/// The names that weights go by, the likeliest first.
const USUAL_NAMES: &str = "weight weights edgeweight value w wt strength count frequency freq \
    combinedscore score correlation similarity";

/// The usual names of the columns or attributes with the layers and with the signs.
pub(super) const LAYER: &str = "layer";
pub(super) const SIGN: &str = "sign";

/// A heading without its case, its punctuation and a unit in brackets.
pub(super) fn keyword(heading: &str) -> String {
    let name = heading.split(['(', '[']).next().unwrap_or_default();
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The place of a keyword in a list of words.
pub(super) fn rank_in(words: &str, keyword: &str) -> Option<usize> {
    words.split(' ').position(|word| word == keyword)
}

/// How well a column or attribute fits as the weight, 0 being best. `wanted` is the user's choice.
pub(super) fn rank(name: &str, wanted: Option<&str>) -> Option<usize> {
    let word = keyword(name);
    match wanted {
        Some(wanted) if name == wanted => Some(0),
        Some(wanted) if name.trim().to_lowercase() == wanted.to_lowercase() => Some(1),
        Some(wanted) => {
            (!word.is_empty() && word == keyword(wanted) && !wanted.contains(['(', '[']))
                .then_some(2)
        }
        None => rank_in(USUAL_NAMES, &word)
            .or(name.to_lowercase().starts_with("weight_").then_some(usize::MAX)),
    }
}

/// A finite number with a decimal point, as the formats with a specification have it.
#[inline]
pub(super) fn parse(text: &str) -> Result<f64, Cause> {
    let number = text
        .parse()
        .or_else(|_| match text.trim().strip_prefix('−') {
            Some(size) => format!("-{size}").parse(),
            None => text.trim().parse(),
        })
        .ok()
        .filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| Cause::NotAWeight(excerpt(text)))
}

/// A weight with the sign that this text gives: `+` or `-`, `positive` or `negative`, or a number.
pub(super) fn with_sign(weight: f64, text: &str) -> Result<f64, Cause> {
    match &*text.trim().to_lowercase() {
        "+" | "pos" | "positive" => Ok(weight.abs()),
        "-" | "−" | "neg" | "negative" => Ok(-weight.abs()),
        number => match parse(number) {
            Ok(0.0) => Ok(0.0),
            Ok(number) => Ok(weight.copysign(number)),
            Err(_) => Err(Cause::syntax("a sign, such as + or -1", text)),
        },
    }
}

/// Whether a cell looks like a number, with either decimal mark.
pub(super) fn is_number(cell: &str) -> bool {
    parse(cell).is_ok() || (cell.contains(',') && parse(&cell.replace([',', '.'], "")).is_ok())
}

/// Whether a cell is one of the usual stand-ins for a number that is missing.
pub(super) fn is_gap(cell: &str) -> bool {
    let word = keyword(cell);
    let is_spreadsheet_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    word.is_empty() || is_spreadsheet_error || rank_in("na nan null none inf", &word).is_some()
}

/// The value of a cell that is a number or a truth value, for judging what its column holds.
pub(super) fn amount(cell: &str) -> Option<f64> {
    parse(cell).or_else(|_| parse(&cell.replace(',', "."))).ok().or_else(|| truth(cell))
}

fn truth(cell: &str) -> Option<f64> {
    let words = [("true", 1.0), ("false", 0.0), ("yes", 1.0), ("no", 0.0)];
    words.iter().find(|(word, _)| cell.eq_ignore_ascii_case(word)).map(|&(_, value)| value)
}

/// Whether a cell could be an entry of a matrix, as opposed to a name.
pub(super) fn is_entry(cell: &str) -> bool {
    is_number(cell) || truth(cell).is_some() || is_gap(cell)
}

/// Reads the numbers of a table, and refuses those whose decimal mark stays in doubt.
pub(super) struct Numbers {
    stated: Option<Decimal>,
    /// The mark that goes with the table's separator.
    usual: Decimal,
    /// For the point and for the comma, the first number that has it.
    first: [Option<(usize, String)>; 2],
    /// Whether some number has the unusual mark where it cannot separate thousands.
    settled: bool,
}

impl Numbers {
    pub(super) fn new(stated: Option<Decimal>, separator: u8) -> Self {
        let usual = if separator == b';' { Decimal::Comma } else { Decimal::Point };
        Self { stated, usual, first: [None, None], settled: false }
    }

    #[inline]
    pub(super) fn parse(&mut self, cell: &str, line: usize) -> Parsed<f64> {
        plain_number(cell).map_or_else(|| self.parse_other(cell, line), |number| Ok(number as f64))
    }

    #[inline(never)]
    fn parse_other(&mut self, cell: &str, line: usize) -> Parsed<f64> {
        let number = match self.stated {
            Some(mark) => parse_grouped(cell, mark).map_err(|cause| cause.at(line)),
            None => self.parse_either(cell, line),
        };
        number.or_else(|error| truth(cell).ok_or(error))
    }

    fn parse_either(&mut self, cell: &str, line: usize) -> Parsed<f64> {
        let (mark, number) = match parse(cell) {
            Ok(number) => (Decimal::Point, number),
            Err(cause) => match parse(&cell.replace(',', ".")) {
                Ok(number) => (Decimal::Comma, number),
                Err(_) if is_number(&cell.replace(char::is_whitespace, "")) => {
                    return Err(in_doubt(cell, line));
                }
                Err(_) => return Err(cause.at(line)),
            },
        };
        if cell.contains(mark.character()) {
            self.first[mark as usize].get_or_insert_with(|| (line, cell.to_owned()));
            self.settled |= mark != self.usual && !is_grouped(cell, mark.character());
        }
        Ok(number)
    }

    /// Call this after the last number.
    pub(super) fn finish(&self) -> Parsed<()> {
        let usual = &self.first[self.usual as usize];
        match &self.first[1 - self.usual as usize] {
            Some((line, cell)) if usual.is_some() || !self.settled => Err(in_doubt(cell, *line)),
            _ => Ok(()),
        }
    }
}

fn in_doubt(cell: &str, line: usize) -> FileError {
    let doubt = format!("{:?} may have a decimal mark or a thousands separator", excerpt(cell));
    let offers = [("for numbers like 1,234.5", "point"), ("for numbers like 1.234,5", "comma")];
    let offers = offers.map(|(purpose, mark)| Remedy::new(purpose).set("decimal", mark));
    Cause::ambiguous(doubt).at(line).offer(offers)
}

/// Whether `text` is a whole number with `mark` between its thousands.
fn is_grouped(text: &str, mark: char) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(mark);
    let leads = groups.next().and_then(plain_number).is_some_and(|lead| (1..1000).contains(&lead));
    leads && groups.all(|group| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit()))
}

/// A number with a known decimal mark. The other mark, or a space, may separate thousands.
fn parse_grouped(cell: &str, mark: Decimal) -> Result<f64, Cause> {
    let other = if mark == Decimal::Point { ',' } else { '.' };
    let text: String = cell.chars().map(|c| if c.is_whitespace() { other } else { c }).collect();
    let (whole, fraction) = text.split_at(text.find(mark.character()).unwrap_or(text.len()));
    let is_sound =
        !fraction.contains(other) && (!whole.contains(other) || is_grouped(whole, other));
    let number = parse(&text.replace(other, "").replace(',', ".")).ok().filter(|_| is_sound);
    number.ok_or_else(|| Cause::NotAWeight(excerpt(cell)))
}
