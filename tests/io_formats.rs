//! The formats that have a specification.

use thermodularity::io::{Cause, Format, Network, Reader};
use thermodularity::{Error, FileError, Graph, Partition};

/// Each of these is the path 1 – 2 – 3 with weights 2 and 1, and the isolated node 4.
const FILES: &[(Format, &str)] = &[
    (
        Format::Gml,
        "Creator \"me [1]\"\n# comment\ngraph\n[ directed 1 node [ id 1 graphics [ id 9 ] ]\n\
         node[id 2] node [ id 3 ] edge [ source 1 target 2 value 2.0 ]\n\
         edge [ target 2 source 3 ] node [ id 4 ] ]",
    ),
    (Format::Pajek, "% note\n*Vertices 4\n*Arcs\n*Edges\n1 2 2 c Red\n2 3 c Blue\n"),
    (Format::Pajek, "*Network x\n*vertices 4\n*arcslist\n1 2 2\n*Edgeslist :2 \"kin\"\n2 3\n"),
    (Format::Pajek, "Calls in May\n*Vertices 4\n*Description\nby phone\n*Edges 2\n1 2 2\n2 3\n"),
    (Format::Pajek, "# Infomap\n*Vertices\n1\n2\n3\n4\n*Links\n1 2 2\n2 3\n"),
    (Format::Pajek, "*Vertices 4\n0 \"1\"\n1 \"2\"\n2 \"3\"\n3 \"4\"\n*Links\n0 1 2\n1 2\n"),
    (Format::Sif, "1 pp 2\n1 pd 2\n1 pp 2\n2 pp 3\n4\n"),
    (Format::AdjacencyList, "# NetworkX\n1 2 2\n2 3\n3\n4\n"),
    #[cfg(feature = "json")]
    (
        Format::Json,
        r#"{ "nodes": [{"id": 1}, {"id": 2}, {"id": 3, "x": null}, {"id": 4}], "edges":
        [{"source": 1, "target": 2, "weight": 2}, {"source": 2, "target": 3, "key": 0}]}"#,
    ),
    #[cfg(feature = "json")]
    (
        Format::Json,
        r#"{"links": [{"source": 0, "target": 1, "value": 2}, {"source": 1, "target": 2}],
        "nodes": [{"name": "1"}, {"name": "2"}, {"name": "3"}, {"name": "4"}]}"#,
    ),
    (Format::Pajek, "*Vertices 4\n*Matrix\n0 2 0 0\n2 0 1 0\n0 1 0 0 0 0 0 0"),
    (
        Format::MatrixMarket,
        "%%MatrixMarket matrix coordinate real symmetric\n%\n4 4 2\n2 1 2\n3 2 1",
    ),
    (
        Format::MatrixMarket,
        "%%MatrixMarket matrix coordinate pattern general\n4 4 3\n1 2\n1 2\n2 3",
    ),
    (
        Format::MatrixMarket,
        "%%MatrixMarket MATRIX Array integer symmetric\n4 4\n0\n2\n0\n0\n0\n1\n0\n0\n0\n0",
    ),
    (Format::Metis, "% note\n4 2 1\n2 2\n1 2 3 1\n% note\n2 1\n\n"),
    (Format::Metis, "4 2 111 2\n9 8 7 2 2\n9 8 7 1 2 3 1\n9 8 7 2 1\n9 8 7"),
    (Format::Konect, "% sym posweighted\n% 2 4 4\n1 2  2 1217567877\n2 3"),
    #[cfg(feature = "xml")]
    (
        Format::GraphMl,
        r#"<?xml version="1.0"?><!DOCTYPE graphml><graphml>
        <key id="d0" for="edge" attr.name="Weight"><default>2</default></key><graph>
        <edge source="1" target="2"/><node id="1"/><node id="2"><graph><node id="3"/></graph></node>
        <edge source="2" target="&#51;"><data key="d0"> <![CDATA[1]]> </data></edge>
        <node id="4"/></graph></graphml>"#,
    ),
    #[cfg(feature = "xml")]
    (
        Format::Gexf,
        r#"<gexf><graph><nodes><node id="1"><viz:size value="9"/></node><node id="2"/><node id="3"/>
        <node id="4"/></nodes><edges><edge source="1" target="2" weight="2"/>
        <edge source="2" target="3"/></edges></graph></gexf>"#,
    ),
];

fn attempt(file: &str, format: Format) -> Result<Network, FileError> {
    let name = match format {
        Format::Metis => "file.GRAPH",
        Format::Sif => "file.sif",
        Format::AdjacencyList => "file.adjlist.gz",
        _ => "file",
    };
    Reader::new().read(file.as_bytes(), name).map_err(|error| match error {
        Error::File(error) => error,
        other => panic!("{other}"),
    })
}

fn read(file: &str) -> Network {
    attempt(file, Format::default()).unwrap()
}

fn names(network: &Network) -> Vec<String> {
    network.graph.names().map(String::from).collect()
}

#[test]
fn every_format_gives_the_same_graph() {
    let graph = Graph::from_weighted_edges([(0, 1, 2.0), (1, 2, 1.0)]).unwrap();
    let expected = graph.with_node_count(4).unwrap().with_names(["1", "2", "3", "4"]).unwrap();
    for &(format, file) in FILES {
        for line_end in ["\n", "\r\n", "\r"] {
            let network = attempt(&file.replace('\n', line_end), format).unwrap();
            assert_eq!((&network.graph, network.summary.format), (&expected, format), "{file}");
        }
    }
}

#[test]
fn a_file_cut_short_is_refused_where_its_format_can_tell() {
    for &(format, file) in FILES {
        let last = match format {
            Format::Gml | Format::GraphMl | Format::Gexf | Format::Json => file.len() - 1,
            Format::Sif | Format::AdjacencyList => continue,
            Format::Pajek if !file.contains("*Matrix") => continue,
            _ => file.rfind('\n').unwrap(),
        };
        let first = if format == Format::Konect { file.find("1 2").unwrap() } else { 0 };
        for end in first..=last {
            let outcome = Reader::new().format(format).read(&file.as_bytes()[..end], "file");
            assert!(outcome.is_err(), "{:?}", &file[..end]);
        }
    }
}

#[test]
fn damaged_files_cause_no_panic() {
    for &(format, file) in FILES {
        for (at, patch) in
            (0..file.len()).flat_map(|at| ["", "0", "\"", "\n", "é", "]", "<"].map(|p| (at, p)))
        {
            let damaged = [&file[..at], patch, &file[at + 1..]].concat();
            if let Ok(network) = attempt(&damaged, format) {
                assert!(network.graph.total_weight().is_finite());
            }
        }
    }
}

#[test]
fn faults_name_their_line() {
    let faults = [
        ("graph [\nnode [ id 1 ]\nedge [ source 1 target 2 ]\n]", 3, "\"2\" is not among"),
        ("graph [\nnode [ id 1 ]\nnode [ id 1 ]\n]", 3, "twice"),
        ("graph [ node [ id 1 ]\nedge [ source 1 target 1 weight NAN ] ]", 2, "NAN"),
        ("graph [ ]\ngraph [ ]", 2, "second graph"),
        ("*Vertices 2\n*Edges\n1 2\n0 1", 4, "\"0\" is not among"),
        ("*Vertices 2\n*Edges\n1 2 NA", 3, "NA"),
        ("*Vertices 2\n*Edges\n*Egdes\n1 2", 4, "below *Edges"),
        ("*Vertices 2\n*Intra\n1 1 2", 2, "layers"),
        #[cfg(feature = "json")]
        (
            "{\"nodes\": [{\"id\": 1}],\n\"edges\": [{\"source\": 1, \"target\": 2}]}",
            2,
            "not among",
        ),
        #[cfg(feature = "json")]
        ("[{\"source\": 1,\n\"target\": 2, \"weight\": NaN}]", 2, "NaN"),
        ("*Vertices 2\n1 \"a\n*Edges", 2, "quote"),
        ("%%MatrixMarket matrix coordinate real symmetric\n2 3 1\n1 2 1", 2, "square"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 -1", 3, "negative"),
        ("%%MatrixMarket matrix coordinate complex general\n", 1, "complex"),
        #[cfg(feature = "xml")]
        ("<graphml><graph>\n<hyperedge/></graph></graphml>", 2, "hyperedge"),
        #[cfg(feature = "xml")]
        ("<gexf><graph>\n</nodes></gexf>", 2, "well-formed"),
        #[cfg(feature = "xml")]
        ("<!DOCTYPE x [<!ENTITY a \"b\">]><gexf><graph>\n<node id=\"&a;\"/>", 2, "entity"),
    ];
    for (file, line, cause) in faults {
        let error = attempt(file, Format::default()).unwrap_err();
        assert!(error.line == Some(line) && error.to_string().contains(cause), "{file}: {error}");
    }
}

#[test]
fn other_formats_are_named() {
    let files: [(&[u8], &str); 13] = [
        (b"{\"nodes\": []}", "JSON"),
        (b"digraph G {\na -> b\n}", "DOT"),
        (b"// calls\nstrict graph\n{ a -- b; b -- c }", "DOT"),
        (b"DL n=3\n", "UCINET"),
        (b"<html></html>", "HTML"),
        (b"c a path\np edge 3 2\ne 1 2\ne 2 3\n", "DIMACS"),
        (b"1 Ann\n2 Bo\n#\n1 2\n", "TGF"),
        (b"PK\x03\x04\x14\0xl/workbook.xml", "xlsx"),
        (b"PK\x03\x04\x14\0indices.npy", "npz"),
        (b"PK\x03\x04\x14\0edges.csv", "zip"),
        (b"MATLAB 5.0 MAT-file\0\x01IM", "mat"),
        (b"PAR1\x15\x04\x15\0", "Parquet"),
        (b"\x89HDF\r\n\x1a\n", "HDF5"),
    ];
    for (file, name) in files {
        let Err(Error::File(error)) = Reader::new().read(file, "file") else { panic!("{name}") };
        assert!(
            matches!(error.cause, Cause::Unsupported { what, .. } if what.contains(name)),
            "{error}"
        );
    }
    for list in ["PAR1 PAR2\n", "p q\nc p\n", "a b\n#\nb c\n", "graph tree {}\n", "<a> <b>\n"] {
        assert_eq!(read(list).summary.format, Format::EdgeList, "{list:?}");
    }
}

#[test]
fn huge_claims_and_deep_nesting_are_refused() {
    let files = [
        (Format::Pajek, "*Vertices 4000000000\n*Edges\n1 2".into()),
        (Format::Pajek, "*Vertices 99000000\n*Edges\n1 2".into()),
        (Format::Metis, "99999999999999999999999 1\n2\n1".into()),
        (Format::Konect, "% sym unweighted\n% 1 99000000 99000000\n1 2".into()),
        (
            Format::MatrixMarket,
            "%%MatrixMarket matrix coordinate real general\n99000000 99000000 0".into(),
        ),
        (Format::Gml, format!("graph [ {}", "a [ ".repeat(100_000))),
        #[cfg(feature = "xml")]
        (Format::GraphMl, format!("<graphml>{}", "<a>".repeat(100_000))),
    ];
    for (format, file) in files {
        let error = attempt(&file, format).unwrap_err();
        assert!(matches!(error.cause, Cause::TooLarge { .. }), "{error}");
    }
}

#[test]
fn labels_become_names_if_they_are_distinct() {
    let gml = |second: &str| {
        read(&format!(
            "graph [ node [ id 5 label \"A&M &quot;&#233;&yuml;\" ] node [ id 7 {second} ] ]"
        ))
    };
    assert_eq!(names(&gml("label \"b\"")), ["A&M \"éÿ", "b"]);
    assert_eq!(names(&gml("label \"A&amp;M &quot;éÿ\"")), ["5", "7"]);
    assert_eq!(names(&gml("")), ["5", "7"]);
}

#[test]
fn attributes_serve_as_partitions() {
    let files = [
        "graph [ node [ id 1 club \"x\" ] node [ id 2 club \"y\" ] node [ id 3 club \"x\" ] ]",
        "*Vertices 3\n*Edges\n*Partition club\n*Vertices 3\n1\n2\n1\n",
        #[cfg(feature = "xml")]
        r#"<graphml><key id="k" for="node" attr.name="Club"><default>x</default></key><graph>
        <node id="a"/><node id="b"><data key="k">y</data></node><node id="c"/></graph></graphml>"#,
        #[cfg(feature = "xml")]
        r#"<gexf><graph><attributes class="node"><attribute id="0" title="club"><default>x</default>
        </attribute></attributes><nodes><node id="a"/><node id="b"><attvalues>
        <attvalue for="0" value="y"/></attvalues></node><node id="c"/></nodes></graph></gexf>"#,
    ];
    for file in files {
        let network = read(file);
        let partition = network.attribute("club").unwrap().partition().unwrap();
        assert_eq!(partition, Partition::from_labels([0, 1, 0]), "{file}");
        assert!(network.attribute("team").unwrap_err().to_string().contains("lub"));
    }
}

#[test]
fn weights_can_be_named_or_ignored() {
    let file =
        "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 value 2 weight 3 km 5 ] ]";
    let total = |reader: Reader| Some(reader.read(file.as_bytes(), "").ok()?.graph.total_weight());
    assert_eq!(total(Reader::new()), Some(3.0));
    assert_eq!(total(Reader::new().weight("km")), Some(5.0));
    assert_eq!(total(Reader::new().unweighted()), Some(1.0));
    assert_eq!(total(Reader::new().weight("miles")), None);
}

#[test]
fn the_sides_of_a_two_mode_network_stay_apart_and_are_remembered() {
    let banner = "%%MatrixMarket matrix";
    let files = [
        ("% bip unweighted\n% 2 2 2\n1 1\n2 1\n".into(), "L1 R1* L2 R2*", "L1-R1 R1-L2"),
        ("*Vertices 3 1\n*Matrix\n4 5\n".into(), "1 2* 3*", "1-2 1-3"),
        ("*Vertices 3\n1 p\n2 q\n3 x\n*Bipartite 3\n1 3\n3 2\n".into(), "p q x*", "p-x q-x"),
        ("*Bipartite 7\n1 7\n2 7\n".into(), "1 7* 2", "1-7 7-2"),
        (format!("{banner} coordinate pattern general\n1 2 1\n1 2\n"), "L1 R1* R2*", "L1-R2"),
        (format!("{banner} array real general\n2 1\n0\n3\n"), "L1 L2 R1*", "L2-R1"),
        (",bee,fly\nrose,0,2\n".to_owned(), "bee* fly* rose", "fly-rose"),
    ];
    for (file, nodes, edges) in files {
        let network = read(&file);
        let (names, sides) = (names(&network), network.sides().unwrap());
        let marked = names
            .iter()
            .zip(sides)
            .map(|(name, &is_second)| name.clone() + if is_second { "*" } else { "" });
        assert_eq!(marked.collect::<Vec<_>>().join(" "), nodes);
        let pairs = network.graph.edges().map(|(i, j, _)| format!("{}-{}", names[i], names[j]));
        assert_eq!(pairs.collect::<Vec<_>>().join(" "), edges);
    }
    assert!(read("a b\n").sides().is_none());
}

#[test]
fn relations_are_chosen_by_name_or_number() {
    let file = "*Vertices 3\n*Arcs :1 \"likes\"\n1 2 1\n3: 1 3 8\n*Arcs :2 \"is kin\"\n2 3 2\n\
        *Matrix :1\n0 0 4\n0 0 0\n0 0 0\n";
    let total = |names: &[&str]| {
        let reader = names.iter().copied().fold(Reader::new(), Reader::relation);
        Some(reader.read(file.as_bytes(), "").ok()?.graph.total_weight())
    };
    assert_eq!([total(&[]), total(&["hates"])], [None; 2]);
    let chosen = [&["likes"][..], &["2"], &["is kin", "3"], &["all"]];
    assert_eq!(chosen.map(total), [5.0, 2.0, 10.0, 15.0].map(Some));
    let sif =
        Reader::new().relation("pd").read(&b"a b\tpp\tc\nc\tpd\td\te\n"[..], "x.sif").unwrap();
    assert_eq!((sif.graph.edge_count(), names(&sif).join("/")), (2, "a b/c/d/e".into()));
}

#[test]
fn a_dynamic_network_keeps_the_edges_that_remain() {
    let file = "% sym dynamic\n1 2 +1 1\n2 3 +1 9\n2 3 -1 5\n1 3 +1 2\n3 1 -1 3\n";
    assert_eq!(read(file).graph.edges().collect::<Vec<_>>(), [(0, 1, 1.0), (1, 2, 1.0)]);
}

#[test]
fn quotes_in_pajek_labels_survive() {
    let file = r#"*Vertices 4
        1 "a \"b\" c" 0.0 0.0 ellipse
        2 "d\\" 0.0 0.0
        3 "e\" 0.0
        4 "f &#34;g"
        *Edges"#;
    assert_eq!(names(&read(file)), ["a \"b\" c", "d\\", "e\\", "f \"g"]);
}

#[cfg(feature = "xml")]
#[test]
fn graphml_may_have_a_prefix_and_declare_its_encoding() {
    let file = b"<?xml version='1.0' encoding='ISO-8859-1'?><g:graphml xmlns:g='x'><g:graph>\
        <g:node id='Jos\xe9'/></g:graph></g:graphml>";
    assert_eq!(names(&Reader::new().read(&file[..], "").unwrap()), ["José"]);
}
