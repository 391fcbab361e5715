//! GML: lists of keys and values, where a value is a number, a string or another list.

use std::borrow::Cow;

use super::declared::{Declared, SECOND_GRAPH, set_attribute};
use crate::error::Cause;
use crate::io::draft::{Draft, Nodes};
use crate::io::kind::Direction;
use crate::io::text::line_at;
use crate::io::{Parsed, limits, weight};

/// The names of characters 160 to 255, which is how the specification writes Latin-1.
const LATIN_1: &str = "nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy \
    reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 \
    frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml \
    Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute \
    Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute \
    ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash \
    ugrave uacute ucirc uuml yacute thorn yuml";

enum Value<'a> {
    /// A number or a string, with its entities still in it.
    Plain(&'a str),
    /// A list has been opened, and its entries come next.
    List,
}

struct Parser<'a> {
    document: &'a str,
    rest: &'a str,
    depth: usize,
}

/// Whether a text is GML as far as the opening of its graph.
pub(super) fn starts(head: &str) -> bool {
    Parser::new(head).find_graph().unwrap_or(false)
}

pub(super) fn read(document: &str, draft: &mut Draft) -> Parsed<Nodes> {
    let (mut parser, mut declared) = (Parser::new(document), Declared::new(draft));
    let outcome = parser.read_graph(&mut declared);
    outcome.map_err(|cause| cause.at(line_at(document.trim_end(), parser.offset())))?;
    declared.finish(document, draft)
}

impl<'a> Parser<'a> {
    fn new(document: &'a str) -> Self {
        Self { document, rest: document, depth: 0 }
    }

    fn offset(&self) -> usize {
        self.document.len() - self.rest.len()
    }

    fn read_graph(&mut self, declared: &mut Declared<'a>) -> Result<(), Cause> {
        if !self.find_graph()? {
            return Err(Cause::Truncated("`graph [`"));
        }
        let mut fields = Vec::new();
        declared.direct_all(Direction::BothWays);
        while let Some((key, value)) = self.entry()? {
            if let (Value::Plain(flag), true) = (&value, key.eq_ignore_ascii_case("directed")) {
                declared.direct_all(Direction::stated(weight::amount(flag) != Some(0.0)));
            }
            let (Value::List, offset) = (value, self.offset()) else { continue };
            self.read_fields(&mut fields)?;
            let mut take = |name: &str, expected| {
                let at = fields.iter().position(|field| field.0 == name);
                at.map(|at| fields.remove(at).1).ok_or_else(|| Cause::syntax(expected, "]"))
            };
            if key.eq_ignore_ascii_case("node") {
                let node = declared.node(&take("id", "the node's id")?)?;
                for (name, value) in &fields {
                    set_attribute(&mut declared.attributes, name, node, value)?;
                }
            } else if key.eq_ignore_ascii_case("edge") {
                let source = take("source", "the edge's source")?;
                let edge =
                    declared.edge([&source, &take("target", "the edge's target")?], offset)?;
                for (name, value) in fields.drain(..) {
                    declared.set_edge_attribute(name, Some(edge), value)?;
                }
            }
        }
        if self.find_graph()? { Err(SECOND_GRAPH) } else { Ok(()) }
    }

    /// Goes into the next list called `graph`, if there is one.
    fn find_graph(&mut self) -> Result<bool, Cause> {
        while let Some((key, value)) = self.entry()? {
            if matches!(value, Value::List) && key.eq_ignore_ascii_case("graph") && self.depth == 1
            {
                return Ok(true);
            }
            self.skip_to(0)?;
        }
        Ok(false)
    }

    /// The plain entries of the list that is open, up to its end.
    fn read_fields(&mut self, fields: &mut Vec<(&'a str, Cow<'a, str>)>) -> Result<(), Cause> {
        fields.clear();
        while let Some((key, value)) = self.entry()? {
            match value {
                Value::Plain(text) => fields.push((key, unescape(text))),
                Value::List => self.skip_to(self.depth - 1)?,
            }
        }
        Ok(())
    }

    fn skip_to(&mut self, depth: usize) -> Result<(), Cause> {
        while self.depth > depth {
            self.entry()?;
        }
        Ok(())
    }

    /// The next key and value, or `None` at the end of the open list.
    fn entry(&mut self) -> Result<Option<(&'a str, Value<'a>)>, Cause> {
        let key = match self.token()? {
            "" if self.depth == 0 => return Ok(None),
            "" => return Err(Cause::Truncated("its last `]`")),
            "]" if self.depth > 0 => {
                self.depth -= 1;
                return Ok(None);
            }
            key if key.starts_with(|c: char| c.is_alphabetic() || c == '_') => key,
            other => return Err(Cause::syntax("a GML key", other)),
        };
        let value = match self.token()? {
            "" => return Err(Cause::Truncated("the value of its last key")),
            "]" => return Err(Cause::syntax("a value", "]")),
            "[" => {
                self.depth += 1;
                limits::check("the depth of nesting", self.depth, limits::MAX_DEPTH)?;
                Value::List
            }
            text => Value::Plain(text.trim_matches('"')),
        };
        Ok(Some((key, value)))
    }

    /// A bracket, a word, or a string with its quotes. At the end it is empty.
    fn token(&mut self) -> Result<&'a str, Cause> {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest.split_once('\n').unwrap_or_default().1.trim_ascii_start();
        }
        let length = match self.rest.as_bytes() {
            [b'[' | b']', ..] => 1,
            [b'"', inside @ ..] => {
                let unclosed = Cause::Truncated("the quote that opens here is closed");
                memchr::memchr(b'"', inside).ok_or(unclosed)? + 2
            }
            bytes => {
                let is_inside = |byte: &&u8| !byte.is_ascii_whitespace() && !b"[]\"".contains(byte);
                bytes.iter().take_while(is_inside).count()
            }
        };
        let token;
        (token, self.rest) = self.rest.split_at(length);
        Ok(token)
    }
}

/// Resolves entities. Any other `&` stays, as in the classic files' `TexasA&M`.
pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    let Some((start, rest)) = text.split_once('&') else { return text.into() };
    let mut plain = start.to_owned();
    for part in rest.split('&') {
        let entity = part.split_once(';').and_then(|(name, after)| Some((character(name)?, after)));
        let (character, after) = entity.unwrap_or(('&', part));
        plain.push(character);
        plain.push_str(after);
    }
    plain.into()
}

fn character(entity: &str) -> Option<char> {
    let code = match entity {
        "amp" => '&'.into(),
        "quot" => '"'.into(),
        "apos" => '\''.into(),
        "lt" => '<'.into(),
        "gt" => '>'.into(),
        _ => match entity.strip_prefix('#') {
            Some(hex) if hex.starts_with(['x', 'X']) => u32::from_str_radix(&hex[1..], 16).ok()?,
            Some(decimal) => decimal.parse().ok()?,
            None => 160 + LATIN_1.split(' ').position(|name| name == entity)? as u32,
        },
    };
    char::from_u32(code).filter(|&character| character != '\0')
}
