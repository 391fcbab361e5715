//! METIS: a header `nodes edges [format [constraints]]`, and a line of neighbours for each node.

use super::{check_count, count, for_each_line, header, node_count, node_index};
use crate::error::Cause;
use crate::io::Parsed;
use crate::io::draft::{Draft, Nodes};
use crate::io::names::numbered;
use crate::io::text::Text;

struct Header {
    nodes: usize,
    edges: usize,
    has_edge_weights: bool,
    /// The size and the weights of the node itself, which start its line.
    leading_numbers: usize,
}

impl Header {
    fn parse(line: &str) -> Result<Self, Cause> {
        let mut words = line.split_ascii_whitespace();
        let (nodes, edges) =
            (node_count(words.next())?, count(words.next(), "the number of edges")?);
        let code = words.next().unwrap_or("0");
        let flags = u8::from_str_radix(code, 2).ok().filter(|&flags| flags < 8);
        let flags = flags.ok_or_else(|| Cause::syntax("a METIS format code such as 011", code))?;
        let node_weights = count(words.next().or(Some("1")), "the number of node weights")?.max(1);
        let node_weights = if flags & 0b010 != 0 { node_weights } else { 0 };
        let leading_numbers = node_weights.saturating_add(usize::from(flags & 0b100 != 0));
        Ok(Self { nodes, edges, has_edge_weights: flags & 0b001 != 0, leading_numbers })
    }
}

pub(super) fn read(mut text: Text, draft: &mut Draft) -> Parsed<Nodes> {
    let header = header(&mut text, Header::parse)?;
    let (mut lines, mut loops) = (0, 0);
    for_each_line(&mut text, |line| {
        if lines == header.nodes {
            let expected = "the end of the METIS file, after its last node";
            return if line.is_empty() { Ok(()) } else { Err(Cause::syntax(expected, line)) };
        }
        let mut words = line.split_ascii_whitespace().skip(header.leading_numbers);
        while let Some(word) = words.next() {
            let ends = [lines as u32, node_index(Some(word), header.nodes)?];
            loops += usize::from(ends[0] == ends[1]);
            let weight = header.has_edge_weights.then(|| words.next().unwrap_or_default());
            draft.numbered_edge(ends, weight)?;
        }
        lines += 1;
        Ok(())
    })?;
    check_count("lines of neighbours", header.nodes, lines)?;
    // METIS has no loops, but NetworKit writes them, and lists each once.
    let (ends, listed) = (header.edges.saturating_mul(2), draft.summary.listed);
    if listed + loops != ends {
        check_count("neighbours, two for each edge", ends, listed)?;
    }
    Ok(numbered(1, header.nodes).into())
}
