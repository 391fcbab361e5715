//! Plain edge lists.

use std::borrow::Cow;
use std::io::{self, BufWriter, ErrorKind, Write};

use crate::graph::Graph;

/// Writes a line for each edge: two names and, unless all weights are 1, the weight, with spaces
/// between. Names are quoted where they need it. An edge list has no place for isolated nodes.
///
/// An arc starts with its source, and an edge between two sides with the first. A graph with layers
/// gets headings, and the layer at the end of each line.
///
/// ```
/// use thermodularity::{Graph, io};
///
/// let mut file = Vec::new();
/// io::write_edge_list(&Graph::from_named_edges([("Ann Lee", "Bo")])?, &mut file)?;
/// assert_eq!(file, b"\"Ann Lee\" Bo\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If `output` fails, or an edge joins two layers.
pub fn write_edge_list(graph: &Graph, output: impl Write) -> io::Result<()> {
    let mut output = BufWriter::new(output);
    let (names, layers): (Vec<Cow<str>>, Vec<Cow<str>>) = match graph.layers() {
        Some(all) => {
            all.named_places().map(|it| (quoted(it.0.into()), quoted(it.1.into()))).unzip()
        }
        None => (graph.names().map(quoted).collect(), Vec::new()),
    };
    let is_weighted = graph.listed().any(|(_, _, weight)| weight != 1.0);
    if !layers.is_empty() {
        let check = graph.refuse_edges(|i, j, _| layers[i] != layers[j], "joins two layers");
        check.map_err(|error| io::Error::new(ErrorKind::InvalidData, error))?;
        writeln!(output, "source target{} layer", if is_weighted { " weight" } else { "" })?;
    }
    let sides = graph.sides().filter(|_| !graph.is_directed());
    for (from, to, weight) in graph.listed() {
        let (from, to) = if sides.is_some_and(|it| it[from]) { (to, from) } else { (from, to) };
        write!(output, "{} {}", names[from], names[to])?;
        if is_weighted {
            write!(output, " {}", super::spreadsheet::number(weight))?;
        }
        if let Some(layer) = layers.get(from) {
            write!(output, " {layer}")?;
        }
        writeln!(output)?;
    }
    output.flush()
}

fn quoted(name: Cow<'_, str>) -> Cow<'_, str> {
    if name.chars().all(|c| c.is_alphanumeric() || "_-.:+".contains(c)) && !name.is_empty() {
        name
    } else {
        format!("\"{}\"", name.replace('"', "\"\"")).into()
    }
}
