//! The formats that are not read: how each is recognised, and how to convert it.

use std::collections::HashSet;

use memchr::memmem;

use crate::error::Cause;

const AS_CSV: &str = "open it in a spreadsheet program, and save the sheet as CSV";
const UNPACK: &str = "unpack it first";
const BY_GEPHI: &str = "open it in Gephi, and export it as GraphML";
const BY_PANDAS: &str = "load it with pandas, and save it with `to_csv`";
const BY_SCIPY: &str =
    "load it with NumPy or SciPy, and save the matrix as MatrixMarket with `scipy.io.mmwrite`";
const BY_R: &str = "load it in R, and save it with `write.csv` or igraph's `write_graph`";
const ZIP: &[u8] = b"PK\x03\x04";

/// How a file starts, what else its first block has, its name, and the advice.
const BINARY: &[(&[u8], &[u8], &str, &str)] = &[
    (ZIP, b"xl/", "an Excel workbook (xlsx)", AS_CSV),
    (ZIP, b"opendocument.spreadsheet", "a spreadsheet (ods)", AS_CSV),
    (ZIP, b".npy", "a NumPy or SciPy archive (npz)", BY_SCIPY),
    (ZIP, b"", "a zip archive", UNPACK),
    (b"\xd0\xcf\x11\xe0", b"", "an Excel workbook (xls)", AS_CSV),
    (b"\x93NUMPY", b"", "a NumPy array (npy)", BY_SCIPY),
    (b"MATLAB", b"MAT-file", "a MATLAB file (mat)", BY_SCIPY),
    (b"\x89HDF", b"", "an HDF5 file, such as h5ad,", BY_SCIPY),
    (b"PAR1", b"", "a Parquet table", BY_PANDAS),
    (b"ARROW1", b"", "an Arrow or Feather table", BY_PANDAS),
    (b"SQLite format", b"", "an SQLite database", BY_PANDAS),
    (b"RDX", b"", "an R workspace (RData)", BY_R),
    (b"X\n\0\0", b"", "an R object (rds)", BY_R),
    (b"\x80\x04", b"", "a Python pickle", "load it in Python, and save it as GraphML or CSV"),
    (b"\x80\x05", b"", "a Python pickle", "load it in Python, and save it as GraphML or CSV"),
    (b"BZh", b"", "a bzip2 file", UNPACK),
    (b"\xfd7zXZ", b"", "an xz file", UNPACK),
    (b"\x28\xb5\x2f\xfd", b"", "a Zstandard file", UNPACK),
    (b"7z\xbc\xaf", b"", "a 7z archive", UNPACK),
    (b"", b"\0ustar", "a tar archive", UNPACK),
];

/// The refusal for a file that is no text, if its first block tells what it is.
pub(super) fn binary(block: &[u8]) -> Option<Cause> {
    let fits = |(start, inside, ..): &&(&[u8], &[u8], _, _)| {
        block.starts_with(start) && memmem::find(block, inside).is_some()
    };
    BINARY.iter().find(fits).map(|&(_, _, what, advice)| Cause::Unsupported { what, advice })
}

/// The refusal for a text that would pass for a table. `line` is its first that is no comment, in
/// lower case.
pub(super) fn text(head: &str, line: &str, extension: &str) -> Option<Cause> {
    let starts = |starts: &[&str]| starts.iter().any(|start| line.starts_with(start));
    let (what, advice) = if is_dot(head) {
        ("Graphviz's DOT", "convert it to GML with Graphviz's `gv2gml`")
    } else if is_dimacs(head) {
        ("DIMACS", "keep the lines that start with `e` or `a`, without that letter")
    } else if extension == "tgf" || is_tgf(head) {
        ("the Trivial Graph Format (TGF)", "keep only the lines below the `#`")
    } else if line == "dl" || starts(&["dl n=", "dl n =", "dl nr", "dl, n"]) {
        ("UCINET's DL", BY_GEPHI)
    } else if starts(&["nodedef>"]) {
        ("GDF", BY_GEPHI)
    } else if starts(&["*node data", "*tie data"]) {
        ("NetDraw's VNA", BY_GEPHI)
    } else if starts(&["(tlp "]) {
        ("Tulip's TLP", BY_GEPHI)
    } else if extension == "lgl" {
        ("LGL", "load it with igraph, and save it as GraphML")
    } else if matches!(extension, "g6" | "s6") || starts(&[">>graph6", ">>sparse6"]) {
        ("graph6 or sparse6", "load it with NetworkX, and save it as GraphML")
    } else {
        return None;
    };
    Some(Cause::Unsupported { what, advice })
}

/// `graph` or `digraph`, perhaps a name, and a brace that is not NetworkX's.
fn is_dot(head: &str) -> bool {
    let is_comment = |line: &&str| ["//", "/*", "*", "#"].iter().any(|it| line.starts_with(it));
    let lines = head.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line));
    let start = lines.take(2).collect::<Vec<_>>().join(" ").to_lowercase();
    start.split_once('{').is_some_and(|(before, after)| {
        let keyword = before.split_whitespace().find(|&word| word != "strict");
        matches!(keyword, Some("graph" | "digraph")) && !after.starts_with(['\'', '}'])
    })
}

/// Comments that start with `c`, and then a line such as `p edge 4 3`.
fn is_dimacs(head: &str) -> bool {
    let mut lines = head.lines().map(|line| line.split_whitespace().take(5).collect::<Vec<_>>());
    lines.find(|words| words.first().is_some_and(|&first| first != "c")).is_some_and(|words| {
        let is_count = |word: &str| word.parse::<u64>().is_ok();
        matches!(words[..], ["p", kind, n, m] if !is_count(kind) && is_count(n) && is_count(m))
    })
}

/// Distinct nodes, a line with only `#`, and edges between those nodes.
fn is_tgf(head: &str) -> bool {
    let Some((nodes, edges)) = head.split_once("\n#\n") else { return false };
    let mut ids = HashSet::new();
    let mut firsts = nodes.lines().filter_map(|line| line.split_whitespace().next());
    firsts.all(|id| !id.starts_with('#') && ids.insert(id))
        && !edges.trim().is_empty()
        && edges.lines().all(|line| line.split_whitespace().take(2).all(|id| ids.contains(id)))
}
