//! Labels from files, results to files, and graphs from memory.

use std::io::ErrorKind;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use thermodularity::io::{self, Export, LabelOrder, Labels, Network, OutputFormat, Reader};
use thermodularity::{Error, Graph, Partition, Result};

mod common;

fn labels(graph: &str, file: impl AsRef<[u8]>) -> Result<Labels> {
    let network = Reader::new().read(graph.as_bytes(), "graph")?;
    Reader::new().read_labels(file.as_ref(), "labels", &network)
}

fn exported(network: &Network, partition: &Partition, format: OutputFormat) -> Vec<u8> {
    let mut file = Vec::new();
    Export::new(network, partition).unwrap().write(format, &mut file).unwrap();
    file
}

#[test]
fn partitions_are_read_in_their_usual_forms() {
    let (named, numbered) = ("a b\nb c\n", "2 0\n0 1\n");
    let cases = [
        (named, "c 7\nb 5\na 5\nz 9\n"),
        (named, "Clubs\n\nmetabolite\tsubsystem\na\tx y\nb\tx y\nc\tx z\n"),
        (named, "a x y\nb x y\nc x z\n"),
        (named, "Community;Node\n5;a\n5;b\n7;c\n"),
        (named, "Id,Label,degree,modularity_class\n0,a,1,5\n1,b,2,5\n2,c,1,7\n"),
        (named, "*Vertices 3\r\n5\r\n5\r\n7\r\n"),
        ("node b\nb c\n", "node,community\nnode,5\nb,5\nc,7\n"),
        (numbered, ",vertex,side\n0,2,5\n1,0,5\n2,1,7\n"),
        (named, "cell,n_genes,leiden\nz,9,9\na,100,5\nb,101,5\nc,102,7\n"),
        (named, ",orig.ident,RNA_snn_res.0.5,seurat_clusters\na,s,1,5\nb,s,2,5\nc,s,2,7\n"),
        (named, "\"size\" \"cluster\"\n\"a\" 1 5\n\"b\" 2 5\n\"c\" 2 7\n"),
        (named, "\"x\"\n\"a\" 5\n\"b\" 5\n\"c\" 7\n"),
        (named, "class,package\na,5\nb,5\nc,7\n"),
        (named, "cluster,size,\n5,1,a\n5,2,b\n7,2,c\n"),
        (named, "a,5,\nb,5,\nc,7,\n"),
        ("3 1\n1 2\n", "node community\n1 3 5\n2 1 5\n3 2 7\n"),
        ("3 1\n1 2\n", ",who,side\n1,3,5\n2,1,5\n3,2,7\n"),
        ("3 1\n1 2\n", "# v2\n# node_id module flow\n3 5 0.5\n1 5 0.3\n2 7 0.2\n"),
        ("1e+05 1\n1 2.0\n", "100000 5\n1.0 5\n2 7\n"),
        (numbered, "5\n7\n5\n"),
        ("*Vertices 3\n1 a\n2 b\n3 c\n*Edges\n", "1 5\n2 5\n3 7\n"),
    ];
    for (graph, file) in cases {
        let partition = labels(graph, file).and_then(|labels| labels.partition());
        assert_eq!(partition.unwrap(), Partition::from_labels([0, 0, 1]), "{file:?}");
    }
}

#[test]
fn annotations_may_be_partial_but_partitions_not() {
    let partial = labels("a b\nb c\n", "a,Folate Metabolism\nb,\nz,x\n").unwrap();
    assert_eq!(partial.values, [Some("Folate Metabolism".into()), None, None]);
    assert!(partial.notes[1].contains("\"z\""));
    assert!(partial.partition().unwrap_err().to_string().contains("\"b\""));
    for file in ["a 1\na 2\n", "x 1\ny 2\n", "1\n1\n2\n", "*Vertices 2\n1\n1\n", ""] {
        assert!(labels("a b\nb c\n", file).is_err(), "{file:?}");
    }
}

#[test]
fn a_doubt_about_the_label_column_offers_each() {
    let network = Reader::new().read(&b"a b\nb c\n"[..], "graph").unwrap();
    let files = [
        ("cell,louvain,leiden\na,1,5\nb,2,5\nc,3,7\n", ["leiden", "louvain"]),
        ("who,age,club\na,1,5\nb,2,5\nc,3,7\n", ["club", "age"]),
        ("a 1 5\nb 2 5\nc 3 7\n", ["3", "2"]),
    ];
    for (file, columns) in files {
        let read = |reader: Reader| reader.read_labels(file.as_bytes(), "labels", &network);
        let Err(Error::File(error)) = read(Reader::new()) else { panic!("{file:?}") };
        let offered = error.remedies().iter().map(|it| it.settings[0].value.as_deref().unwrap());
        assert_eq!(offered.collect::<Vec<_>>(), columns);
        let labels = read(Reader::new().label_column(columns[0])).unwrap();
        assert_eq!(labels.partition().unwrap(), Partition::from_labels([0, 0, 1]));
    }
}

#[test]
fn clu_files_go_by_number_and_mark_it() {
    let read = |graph: &str| Reader::new().read(graph.as_bytes(), "graph").unwrap();
    let (shuffled, partition) = ("3 1\n1 2\n", Partition::from_labels([0, 0, 1]));
    let file = exported(&read(shuffled), &partition, OutputFormat::Clu);
    assert!(file.starts_with(b"%") && file.ends_with(b"*Vertices 3\r\n1\r\n2\r\n1\r\n"));
    assert_eq!(labels(shuffled, &file).unwrap().partition().unwrap(), partition);
    let reordered = labels("1 2\n3 1\n", &file).unwrap();
    assert_eq!(reordered.partition().unwrap(), Partition::from_labels([0, 1, 0]));

    // As version 0.1.0 wrote it.
    let unmarked = b"*Vertices 3\r\n1\r\n1\r\n2\r\n";
    assert!(labels(shuffled, unmarked).unwrap_err().to_string().contains("label_order"));
    for (order, expected) in [(LabelOrder::Appearance, [0, 0, 1]), (LabelOrder::Number, [0, 1, 1])]
    {
        let labels =
            Reader::new().label_order(order).read_labels(&unmarked[..], "", &read(shuffled));
        assert_eq!(labels.unwrap().partition().unwrap(), Partition::from_labels(expected));
    }
    // Here the numbers are labels, and the vertices have others.
    for graph in ["1 2\n2 3\n", "*Vertices 3\n1 \"3\"\n2 \"1\"\n3 \"2\"\n*Edges\n"] {
        assert_eq!(labels(graph, unmarked).unwrap().partition().unwrap(), partition);
    }
}

#[cfg(feature = "xml")]
#[test]
fn graphml_keeps_the_attributes_and_their_types() {
    let gml = r#"graph [ node [ id 1 community "x" ok "True" p 1e-07 n 3000000000 zip "007" ]
        node [ id 2 community "y" ok "false" p 2 n 1 zip "8" ] edge [ source 1 target 2 ] ]"#;
    let graphml = r#"<graphml><key id="a" attr.name="ok" attr.type="boolean"/>
        <key id="b" attr.name="zip" attr.type="string"/><graph><node id="x"/><node id="y">
        <data key="a">1</data><data key="b">8</data></node></graph></graphml>"#;
    let cases = [
        (gml, &["community_1:string", "ok:boolean", "p:double", "n:long", "zip:string"][..]),
        (graphml, &["ok:boolean", "zip:string"]),
    ];
    for (file, keys) in cases {
        let network = Reader::new().read(file.as_bytes(), "").unwrap();
        let written = exported(&network, &Partition::whole(2), OutputFormat::GraphMl);
        let written = String::from_utf8(written).unwrap();
        for key in keys {
            assert!(written.contains(&key.replace(':', "\" attr.type=\"")), "{key}: {written}");
        }
    }
}

#[test]
fn formulas_are_written_as_text() {
    let network = Network::from(Graph::from_named_edges([("=1+1", "b;@c")]).unwrap());
    let (partition, mut file) = (Partition::singletons(2), Vec::new());
    let export = Export::new(&network, &partition).unwrap().figure("z", &[-0.5, f64::NAN]).unwrap();
    export.write(OutputFormat::Csv, &mut file).unwrap();
    let expected = "\"node\",\"community\",\"z\"\n\"'=1+1\",0,-0.5\n\"b;@c\",1,\"\"\n";
    assert_eq!(String::from_utf8(file).unwrap(), expected);
}

/// Graphs whose names are made of whatever means something to a parser.
fn awkward_graph() -> impl Strategy<Value = Graph> {
    let name = "([ \t\n,;|\"'#%=+@<>&*{}\\[\\]\\\\.éñ中-]|[a-c0-2]|node|NA|&amp;){1,4}";
    (prop::collection::btree_set(name, 2..9), any::<u64>(), -20..20).prop_map(
        |(names, seed, power)| {
            let graph = common::random_graph(names.len(), seed);
            let edges = graph.edges().map(|(i, j, weight)| (i, j, weight * 10f64.powi(power)));
            graph.with_edges(edges).unwrap().with_names(names).unwrap()
        },
    )
}

fn named_edges(graph: &Graph) -> Vec<([String; 2], u64)> {
    let named = |(i, j, weight): (usize, usize, f64)| {
        let mut ends = [i, j].map(|node| graph.name(node).into_owned());
        ends.sort();
        (ends, weight.to_bits())
    };
    let mut edges: Vec<_> = graph.edges().map(named).collect();
    edges.sort();
    edges
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn edge_lists_read_back(graph in awkward_graph()) {
        let mut file = Vec::new();
        io::write_edge_list(&graph, &mut file).unwrap();
        let network = Reader::new().read(&file[..], "file").unwrap();
        prop_assert_eq!(named_edges(&network.graph), named_edges(&graph));
    }

    #[test]
    fn results_read_back(graph in awkward_graph()) {
        let partition = Partition::from_labels((0..graph.node_count()).map(|node| node % 3));
        let network = Network::from(&graph);
        for format in [OutputFormat::Csv, OutputFormat::Clu] {
            let file = exported(&network, &partition, format);
            let labels = Reader::new().read_labels(&file[..], "file", &network).unwrap();
            prop_assert_eq!(&labels.partition().unwrap(), &partition);
        }
        #[cfg(feature = "xml")]
        {
            let file = exported(&network, &partition, OutputFormat::GraphMl);
            let again = Reader::new().read(&file[..], "file").unwrap();
            prop_assert_eq!(again.attribute("community").unwrap().partition().unwrap(), partition);
            prop_assert_eq!(again.graph, graph);
        }
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out.csv");
    io::check_writable(&path).unwrap();
    assert!(!path.exists());
    io::write_atomically(&path, |output| output.write_all(b"old")).unwrap();
    let failed = io::write_atomically(&path, |output| {
        output.write_all(&[b'x'; 100_000])?;
        Err(ErrorKind::StorageFull.into())
    });
    assert!(failed.unwrap_err().to_string().contains("out.csv"));
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    for bad in ["", "missing/out.csv", "missing/", "out.csv/x", &"x".repeat(300)] {
        assert!(io::check_writable(folder.path().join(bad)).is_err(), "{bad}");
    }
    assert!(OutputFormat::of("out.xlsx").is_err());
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_a_write() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&file, &link).unwrap();
    io::write_atomically(&link, |output| output.write_all(b"new")).unwrap();
    assert_eq!(fs::read(&file).unwrap(), b"new");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    fs::remove_file(&file).unwrap();
    io::write_atomically(&link, |output| output.write_all(b"anew")).unwrap();
    assert!(link.is_symlink() && fs::read(&file).unwrap() == b"anew");
}

#[test]
fn sparse_rows_are_the_adjacency_matrix() {
    let dense = ndarray::array![[3.0, 2.0, 0.0], [2.0, 0.0, 0.0], [0.0, 0.0, 0.0]];
    let sparse = Graph::from_csr(&[0, 3, 4, 4], &[1, 0, 1, 0], Some(&[0.5, 3.0, 1.5, 2.0]));
    assert_eq!(sparse.unwrap(), Graph::from_adjacency(&dense).unwrap());
    let error =
        |offsets: &[i32], columns: &[i32]| Graph::from_csr(offsets, columns, None).unwrap_err();
    assert!(matches!(error(&[0, 1, 1], &[1]), Error::NotSymmetric { row: 0, column: 1, .. }));
    assert!(matches!(error(&[0, 1, 2], &[1, -1]), Error::NoSuchNode { .. }));
    assert!(matches!(error(&[0, 3, 2], &[1, 0]), Error::InvalidEntry { index: 2, .. }));
    assert!(matches!(error(&[0, 1, 3], &[1, 0]), Error::WrongLength { .. }));
}

#[cfg(feature = "petgraph")]
#[test]
fn petgraph_ids_map_back_after_a_removal() {
    let edges = [(0, 1, 9.0), (1, 2, 1.0), (2, 1, 2.0), (2, 3, 4.0)];
    let mut theirs = petgraph::stable_graph::StableDiGraph::<(), f64>::from_edges(edges);
    theirs.remove_node(0.into());
    let (graph, ids) = Graph::from_petgraph(&theirs, |&weight| weight).unwrap();
    assert_eq!(graph, Graph::from_arcs([(0, 1, 1.0), (1, 0, 2.0), (1, 2, 4.0)]).unwrap());
    assert_eq!(ids, [1.into(), 2.into(), 3.into()]);
    assert!(Graph::from_petgraph(&theirs, |_| f64::NAN).is_err());
}

#[cfg(feature = "petgraph")]
#[test]
fn an_undirected_edge_of_petgraph_counts_once() {
    let edges = [(0, 1, 2.0), (2, 1, 3.0), (2, 2, 5.0)];
    let mut csr = petgraph::csr::Csr::<(), f64, petgraph::Undirected>::with_nodes(3);
    edges.iter().for_each(|&(from, to, weight)| _ = csr.add_edge(from, to, weight));
    let (graph, _) = Graph::from_petgraph(&csr, |&weight| weight).unwrap();
    assert_eq!(graph, common::graph("ab:2 bc:3 cc:5"));

    let parallel = petgraph::graph::UnGraph::<(), f64>::from_edges([(0, 1, 2.0), (1, 0, 2.0)]);
    let (graph, _) = Graph::from_petgraph(&parallel, |&weight| weight).unwrap();
    assert_eq!(graph, common::graph("ab:4"));
}

#[test]
fn labels_are_found_beside_row_numbers_and_may_be_missing() {
    let network = Reader::new().read(&b"a b\nb c\n"[..], "graph").unwrap();
    let read = |reader: Reader, file: &str| {
        let values = reader.read_labels(file.as_bytes(), "labels", &network).ok()?.values;
        Some(values.iter().map(|it| it.as_deref().unwrap_or("?")).collect::<Vec<_>>().join(" "))
    };
    let cases = [
        (",0,1\n0,c,7\n1,a,5\n2,b,5\n", Some("5 5 7")),
        ("\"1\" \"c\" 7\n\"2\" \"a\" 5\n\"3\" \"b\" 5\n", Some("5 5 7")),
        ("a,1\nb,NA\nc,2\n", Some("1 ? 2")),
        ("a,EU\nb,NA\nc,AF\n", Some("EU NA AF")),
        ("a red 0.5\nb red 0.25\nc blue 1\n", None),
    ];
    for (file, labels) in cases {
        assert_eq!(read(Reader::new(), file).as_deref(), labels, "{file:?}");
    }
    assert_eq!(read(Reader::new().label_column("2"), cases[4].0).unwrap(), "red red blue");
    let in_order = Reader::new().label_order(thermodularity::io::LabelOrder::Appearance);
    assert_eq!(read(in_order, "\"x\"\n1\n1\n2\n").unwrap(), "1 1 2");
}
