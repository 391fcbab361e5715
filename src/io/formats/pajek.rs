//! Pajek: `*Vertices`, and then any sections of edges, arcs, lists of neighbours and matrices.
//!
//! Infomap adds `*Links`, `*Bipartite` and layers, and need not count its vertices or number them
//! from 1.

use super::declared::{name_by_labels, set_attribute};
use super::relations::Relations;
use super::{check_count, count, for_each_line, node_count, node_index};
use crate::error::{Cause, excerpt};
use crate::io::draft::{Draft, Nodes};
use crate::io::kind::Direction;
use crate::io::names::{Names, numbered};
use crate::io::network::Attributes;
use crate::io::text::Text;
use crate::io::{Parsed, limits, weight};

enum Section {
    /// Titles, and sections that are of no use here.
    Prose,
    Vertices,
    Edges,
    Lists,
    /// Infomap's `layer node node`, or with `true` its `layer node layer node`.
    Layers(bool),
    /// Infomap's links between the copies of a node.
    Couplings,
    /// The number of entries so far.
    Matrix(usize),
    /// A partition or vector of a project file, with its name and the number of values so far.
    Values(String, usize),
    Ignored,
}

struct Parser<'a> {
    section: Section,
    /// The number of vertices, if the file numbers them from 1.
    nodes: Option<usize>,
    /// Their ids otherwise.
    ids: Names,
    has_vertices: bool,
    /// In a two-mode network, the number of the last vertex of the first kind.
    first_mode: Option<usize>,
    attributes: Attributes,
    vertex_lines: usize,
    edge_lines: usize,
    has_edge_section: bool,
    relations: Relations<'a>,
    /// The relation of this section's edges.
    relation: Option<usize>,
    /// The links between the copies of a node that were skipped.
    couplings: usize,
}

/// Whether a file is Pajek's, from its first line in lower case or from those below a title.
pub(super) fn starts<'a>(first: &str, mut lines: impl Iterator<Item = &'a str>) -> bool {
    let counts_vertices = |line: &str| {
        let (keyword, rest) = line.split_once([' ', '\t']).unwrap_or_default();
        keyword.eq_ignore_ascii_case("*vertices") && rest.trim_start().starts_with(char::is_numeric)
    };
    let openings = [
        "*vertices",
        "*network",
        "*nodes",
        "*links",
        "*bipartite",
        "*multilayer",
        "*intra",
        "*states",
    ];
    openings.iter().any(|opening| first.starts_with(opening)) || lines.any(counts_vertices)
}

pub(super) fn read(mut text: Text, draft: &mut Draft) -> Parsed<Nodes> {
    let mut parser = Parser {
        section: Section::Prose,
        nodes: None,
        ids: Names::default(),
        has_vertices: false,
        first_mode: None,
        attributes: Attributes::new(),
        vertex_lines: 0,
        edge_lines: 0,
        has_edge_section: false,
        relations: Relations::new(draft.options, false),
        relation: None,
        couplings: 0,
    };
    for_each_line(&mut text, |line| match line.as_bytes() {
        [] | [b'#', ..] => Ok(()),
        [b'*', ..] => parser.begin(line, draft),
        _ => parser.read(line, draft),
    })?;
    parser.end_section()?;
    if !parser.has_edge_section {
        return Err(Cause::Truncated("its *Edges or *Arcs").into());
    }
    parser.relations.finish(draft)?;
    if parser.couplings > 0 {
        draft.remark(format!("links between layers, which ω replaces: {}", parser.couplings));
    }
    let mentions = parser.vertex_lines + 2 * draft.summary.listed.max(parser.edge_lines);
    limits::check_unmentioned(parser.nodes.unwrap_or(0), mentions)?;
    let ids = parser.nodes.map_or_else(|| parser.ids.into_vec(), |nodes| numbered(1, nodes));
    let is_second = |id: &str, first: usize| id.parse().is_ok_and(|number: usize| number > first);
    let sides = parser.first_mode.map(|first| ids.iter().map(|id| is_second(id, first)).collect());
    Ok(Nodes { sides, ..name_by_labels(ids, parser.attributes, draft) })
}

impl Parser<'_> {
    fn begin(&mut self, line: &str, draft: &mut Draft) -> Result<(), Cause> {
        let (keyword, rest) = line.split_at(line.find([' ', '\t', ':']).unwrap_or(line.len()));
        let (keyword, rest) = (keyword.to_lowercase(), rest.trim());
        if keyword == "*vertices"
            && matches!(self.section, Section::Values(_, 0) | Section::Ignored)
        {
            return Ok(());
        }
        self.end_section()?;
        let mut words = rest.split_ascii_whitespace();
        self.section = match &*keyword {
            "*network" | "*vertices" | "*nodes" if self.has_vertices || self.has_edge_section => {
                return Err(super::declared::SECOND_GRAPH);
            }
            "*vertices" | "*nodes" => {
                self.nodes = words.next().map(|word| node_count(Some(word))).transpose()?;
                let first_mode = count(words.next(), "").ok();
                self.first_mode =
                    first_mode.filter(|first| (1..self.nodes.unwrap_or(0)).contains(first));
                self.has_vertices = true;
                Section::Vertices
            }
            "*edges" | "*arcs" | "*links" => Section::Edges,
            "*bipartite" => {
                let second = count(words.next(), "the first vertex of the second kind")?;
                self.first_mode = Some(second.saturating_sub(1));
                Section::Edges
            }
            "*edgeslist" | "*arcslist" => Section::Lists,
            "*matrix" | "*partition" | "*vector" if self.nodes.is_none() => {
                return Err(Cause::syntax("*Vertices with their number", line));
            }
            "*matrix" => Section::Matrix(0),
            "*partition" | "*vector" => match rest.trim_matches('"') {
                "" => Section::Values(keyword[1..].into(), 0),
                name => Section::Values(excerpt(name), 0),
            },
            "*permutation" | "*cluster" | "*hierarchy" => Section::Ignored,
            "*multilayer" | "*multiplex" | "*intra" | "*inter" if draft.layers.is_none() => {
                return Err(Cause::HasLayers);
            }
            "*multilayer" | "*multiplex" => Section::Layers(true),
            "*intra" => Section::Layers(false),
            "*inter" => Section::Couplings,
            "*states" => {
                let advice = "save the edges as an edge list";
                return Err(Cause::Unsupported { what: "Infomap's network of states", advice });
            }
            _ => Section::Prose,
        };
        match &*keyword {
            "*edges" | "*edgeslist" => draft.direct(Direction::BothWays),
            "*arcs" | "*arcslist" => draft.direct(Direction::OneWay),
            "*matrix" => draft.direct(Direction::Entry),
            _ => draft.direct(Direction::Unstated),
        }
        self.has_edge_section |= matches!(self.section, Section::Layers(_));
        if matches!(self.section, Section::Edges | Section::Lists | Section::Matrix(_)) {
            self.has_edge_section = true;
            self.relation = rest
                .strip_prefix(':')
                .map(|relation| {
                    let (id, name) =
                        relation.trim().split_once([' ', '\t']).unwrap_or((relation.trim(), ""));
                    self.relations.declare(id, name.trim().trim_matches('"'))
                })
                .transpose()?;
        }
        Ok(())
    }

    #[inline]
    fn node(&mut self, word: Option<&str>) -> Result<u32, Cause> {
        match self.nodes {
            Some(nodes) => node_index(word, nodes),
            None => count(word, "the number of a node")
                .and_then(|_| self.ids.node(word.unwrap_or_default())),
        }
    }

    /// Whether to read the edges of a line, which may name its own relation.
    #[inline]
    fn keeps(&mut self, own: Option<&str>, draft: &mut Draft) -> Result<bool, Cause> {
        let own = own.map(|id| self.relations.declare(id, "")).transpose()?;
        self.edge_lines += 1;
        let relation = own.or(self.relation);
        let is_kept = match relation {
            Some(relation) => self.relations.keeps(relation),
            None => self.relations.keeps_others(),
        };
        if is_kept {
            self.relations.enter(relation, draft)?;
        }
        Ok(is_kept)
    }

    fn end_section(&self) -> Result<(), Cause> {
        let (rows, columns) = self.matrix_shape();
        match self.section {
            Section::Matrix(found) => {
                check_count("matrix entries", rows.saturating_mul(columns), found)
            }
            Section::Values(_, found) => check_count("values", self.nodes.unwrap_or(0), found),
            _ => Ok(()),
        }
    }

    fn matrix_shape(&self) -> (usize, usize) {
        let nodes = self.nodes.unwrap_or(0);
        self.first_mode
            .filter(|&first| first < nodes)
            .map_or((nodes, nodes), |first| (first, nodes - first))
    }

    fn read(&mut self, line: &str, draft: &mut Draft) -> Result<(), Cause> {
        let mut words = line.split_ascii_whitespace().peekable();
        match self.section {
            // What looks like edges must not be lost to a section that is misspelt or unknown.
            Section::Prose
                if (self.has_vertices || self.has_edge_section)
                    && words.clone().take(2).all(weight::is_number) =>
            {
                Err(Cause::syntax("numbers only below *Edges, *Arcs, *Matrix and the like", line))
            }
            Section::Prose | Section::Ignored => Ok(()),
            Section::Vertices => self.read_vertex(line),
            Section::Edges | Section::Lists => {
                let relation = words.next_if(|word| word.ends_with(':'));
                if !self.keeps(relation.map(|id| id.trim_end_matches(':')), draft)? {
                    return Ok(());
                }
                let from = self.node(words.next())?;
                if matches!(self.section, Section::Lists) {
                    return words.try_for_each(|to| self.edge(from, Some(to), None, draft));
                }
                let (to, third) = (words.next(), words.next());
                // Drawing parameters, such as `c Blue`, may follow the ends directly.
                let is_parameter =
                    |word: &str| word.starts_with(char::is_alphabetic) && !weight::is_gap(word);
                let has_parameter = third.is_some_and(is_parameter) && words.next().is_some();
                self.edge(
                    from,
                    to,
                    third.filter(|word| !has_parameter && !word.starts_with('[')),
                    draft,
                )
            }
            Section::Layers(has_two_layers) => self.read_layered(line, has_two_layers, draft),
            Section::Couplings => {
                self.couplings += 1;
                Ok(())
            }
            Section::Matrix(found) => self.read_entries(words, found, draft),
            Section::Values(ref name, ref mut found) => {
                *found += 1;
                set_attribute(&mut self.attributes, name, *found as u32 - 1, line)
            }
        }
    }

    #[inline]
    fn edge(
        &mut self,
        from: u32,
        to: Option<&str>,
        weight: Option<&str>,
        draft: &mut Draft,
    ) -> Result<(), Cause> {
        let ends = [from, self.node(to)?];
        match self.nodes {
            Some(_) => draft.numbered_edge(ends, weight),
            None => draft.written_edge(ends, weight, |node| self.ids.name(node)),
        }
    }

    fn read_layered(&mut self, line: &str, has_two: bool, draft: &mut Draft) -> Result<(), Cause> {
        let mut words = line.split_ascii_whitespace();
        let (layer, from) = (words.next(), words.next());
        let (other, to) = (if has_two { words.next() } else { layer }, words.next());
        let node = self.node(from)?;
        if layer == other {
            draft.enter_layer(layer.unwrap_or_default())?;
            return self.edge(node, to, words.next(), draft);
        } else if from != to {
            return Err(Cause::syntax("an edge within a layer, or between a node's copies", line));
        }
        self.couplings += 1;
        Ok(())
    }

    fn read_entries<'w>(
        &mut self,
        words: impl Iterator<Item = &'w str>,
        mut found: usize,
        draft: &mut Draft,
    ) -> Result<(), Cause> {
        let (nodes, (rows, columns)) = (self.nodes.unwrap_or(0), self.matrix_shape());
        let is_kept = self.keeps(None, draft)?;
        for word in words {
            if found >= rows.saturating_mul(columns) {
                return Err(Cause::syntax("the end of the matrix", word));
            }
            let ends = [found / columns, nodes - columns + found % columns].map(|end| end as u32);
            let entry = if is_kept { weight::parse(word)? } else { 0.0 };
            draft.entry(ends, entry, |node| (node + 1).to_string())?;
            found += 1;
        }
        self.section = Section::Matrix(found);
        Ok(())
    }

    /// `number "label" x y z`, and drawing parameters that are of no use here.
    fn read_vertex(&mut self, line: &str) -> Result<(), Cause> {
        let (id, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        if id == "0" && self.vertex_lines == 0 {
            self.nodes = None;
        }
        let node = self.node(Some(id))?;
        if self.attributes.get("label").is_some_and(|labels| labels.values.contains_key(&node)) {
            return Err(Cause::RepeatedNode(excerpt(id)));
        }
        self.vertex_lines += 1;
        let (label, rest) =
            label(rest.trim_start()).ok_or_else(|| Cause::syntax("a closing quote", line))?;
        let coordinates = rest.split_ascii_whitespace().take_while(|word| weight::is_number(word));
        // Pajek and igraph write a quote as `&#34;`.
        let label = super::gml::unescape(&label);
        let values = Some(&*label).filter(|label| !label.is_empty()).into_iter().chain(coordinates);
        let names = ["label", "x", "y", "z"].into_iter().skip(usize::from(label.is_empty()));
        names
            .zip(values)
            .try_for_each(|(name, value)| set_attribute(&mut self.attributes, name, node, value))
    }
}

/// The label that a text starts with, and the rest. NetworkX escapes `"` and `\` by a backslash.
fn label(text: &str) -> Option<(String, &str)> {
    let Some(quoted) = text.strip_prefix('"') else {
        let (label, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
        return Some((label.into(), rest));
    };
    let (mut label, mut letters) = (String::new(), quoted.chars());
    while let Some(letter) = letters.next() {
        let rest = letters.as_str();
        let is_escape = match (letter, rest.as_bytes()) {
            // In other programs' labels, a backslash before the last quote is just a backslash.
            ('\\', [b'"', after @ ..]) => after.contains(&b'"'),
            ('\\', [b'\\', ..]) | ('"', [b'"', ..]) => true,
            // Older writers leave inner quotes as they are.
            ('"', [] | [b' ' | b'\t', ..]) => return Some((label, rest)),
            _ => false,
        };
        label.extend(if is_escape { letters.next() } else { Some(letter) });
    }
    None
}
