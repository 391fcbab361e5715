//! Directions, sides, signs and layers, from every format that has them, and back.
#![cfg(feature = "full")]

use rand::{RngExt, SeedableRng};
use thermodularity::io::{self, Export, Kind, Network, OutputFormat, Reader, Repeats};
use thermodularity::{Coupling, Error, Graph, Partition};

/// `/` ends a line, unless it closes a tag.
fn read_with(reader: Reader, file: &str) -> thermodularity::Result<Network> {
    let text = if file.starts_with('<') { file.into() } else { file.replace('/', "\n") };
    let name = if file.contains(" pp ") { "file.sif" } else { "file" };
    reader.read(text.as_bytes(), name)
}

fn read(kind: Kind, file: &str) -> Network {
    read_with(Reader::new().kind(kind), file).unwrap_or_else(|error| panic!("{file}: {error}"))
}

fn refusal(kind: Kind, file: &str) -> String {
    read_with(Reader::new().kind(kind), file).expect_err(file).to_string()
}

/// The sorted arcs or edges, as in `a>b:2 b-c`. An edge starts on the first side, or alphabetically.
fn spelled(graph: &Graph) -> String {
    let (mark, edges): (_, Vec<_>) = match graph.is_directed() {
        true => ('>', graph.arcs().collect()),
        false => ('-', graph.edges().collect()),
    };
    let spell = |&(i, j, weight): &(usize, usize, f64)| {
        let mut ends = [i, j].map(|it| (graph.sides().map(|sides| sides[it]), graph.name(it)));
        if mark == '-' {
            ends.sort();
        }
        let weight = if weight == 1.0 { String::new() } else { format!(":{weight}") };
        format!("{}{mark}{}{weight}", ends[0].1, ends[1].1)
    };
    let mut edges: Vec<String> = edges.iter().map(spell).collect();
    edges.sort();
    edges.join(" ")
}

fn assert_read(kind: Kind, cases: &[(&str, &str)]) {
    for (file, right) in cases {
        assert_eq!(spelled(&read(kind, file).graph), *right, "{file}");
    }
}

fn suggested(file: &str) -> Vec<String> {
    let settings =
        read(Kind::Plain, file).summary.alternatives.into_iter().flat_map(|it| it.settings);
    settings.filter(|it| it.option == "kind").filter_map(|it| it.value).collect()
}

fn graphml(default: &str, edges: &str) -> String {
    let nodes = r#"<node id="a"/><node id="b"/><node id="c"/>"#;
    format!(r#"<graphml><graph edgedefault="{default}">{nodes}{edges}</graph></graphml>"#)
}

fn gexf(graph: &str, edges: &str) -> String {
    let nodes = r#"<nodes><node id="a"/><node id="b"/><node id="c"/></nodes>"#;
    format!("<gexf><graph {graph}>{nodes}<edges>{edges}</edges></graph></gexf>")
}

fn gml(rest: &str) -> String {
    format!(r#"graph [ node [ id "a" ] node [ id "b" ] node [ id "c" ] {rest} ]"#)
}

#[test]
fn each_format_says_which_edges_have_directions() {
    let (ba, bc) = (r#"<edge source="b" target="a"/>"#, r#"<edge source="b" target="c""#);
    let gml_edges = r#"edge [ source "b" target "a" ] edge [ source "c" target "c" ]"#;
    let json = |flag| format!(r#"{{{flag}"links": [{{"source": "b", "target": "a"}}]}}"#);
    let mixed = "b>a b>c c>b";
    assert_read(
        Kind::Directed,
        &[
            ("a b 3/b a 1/a b 1/b b 2", "a>b:4 b>a b>b:2"),
            ("a b/b a", "a>b b>a"),
            ("to,from/a,b/c,b", "b>a b>c"),
            ("Source,Target,Type/b,a,Directed/b,c,Undirected", mixed),
            (",a,b,c/a,0,0,0/b,1,0,1/c,0,1,0", mixed),
            (",a,b,c/a,0,2,0/b,,0,1/c,,,0", "a>b:2 b>a:2 b>c c>b"),
            (&graphml("directed", &format!(r#"{ba}{bc} directed="false"/>"#)), mixed),
            (&graphml("undirected", &format!(r#"{bc} directed="true"/>{ba}"#)), "a>b b>a b>c"),
            (
                &gexf(r#"defaultedgetype="directed""#, &format!(r#"{ba}{bc} type="mutual"/>"#)),
                mixed,
            ),
            (&gexf("", ba), "a>b b>a"),
            (&gml(&format!("{gml_edges} directed 1")), "b>a c>c"),
            (&gml(gml_edges), "a>b b>a c>c:2"),
            (&json(r#""directed": true, "#), "b>a"),
            (&json(r#""directed": false, "#), "a>b b>a"),
            (&json(""), "b>a"),
            ("*Vertices 3/*Arcs/2 1/*Edges/2 3/*Arcslist/3 1", "2>1 2>3 3>1 3>2"),
            ("*Vertices 2/*Matrix/0 0/5 0", "2>1:5"),
            ("%%MatrixMarket matrix coordinate pattern general/2 2 1/2 1", "2>1"),
            ("%%MatrixMarket matrix coordinate pattern symmetric/2 2 1/2 1", "1>2 2>1"),
            ("% asym unweighted/2 1", "2>1"),
            ("% sym unweighted/2 1", "1>2 2>1"),
            ("b pp a c/c pp b", mixed),
        ],
    );
    let once = Reader::new().kind(Kind::Directed).repeats(Repeats::Once);
    assert_eq!(spelled(&read_with(once, "a b 3/a b 2/b a 1").unwrap().graph), "a>b:3 b>a");
}

#[test]
fn a_plain_reading_names_the_kind_that_would_keep_more() {
    let arc = r#"<edge source="b" target="a"/>"#;
    let cases: &[(&str, &[&str])] = &[
        ("a b/b a/b c", &["directed"]),
        ("# Directed graph: x/1 2/2 3", &["directed"]),
        (&graphml("directed", arc), &["directed"]),
        (",a,b,c/a,0,1,0/b,0,0,1/c,1,0,0", &["directed"]),
        (",x,y,z/a,1,1,0/b,0,1,1", &["bipartite"]),
        ("a x/a y/b x/b y", &["bipartite"]),
        ("source,target,weight,sign/a,b,2,+/b,c,1,-", &["signed"]),
        ("source,target,layer/a,b,x/b,c,y", &["multilayer"]),
        ("a b/b a/b c/c b", &[]),
        ("a b/b c/c a", &[]),
        ("a b/a c", &[]),
        (",a,b,c/a,0,1,1/b,0,0,1/c,0,0,0", &[]),
        (&graphml("undirected", arc), &[]),
    ];
    for (file, kinds) in cases {
        assert_eq!(suggested(file), *kinds, "{file}");
        assert!(!read(Kind::Plain, file).graph.is_directed());
    }
    for file in ["a b 1/b c -1", "from,to,vote/a,b,1/b,c,-1", "% sym signed/1 2 -1"] {
        let Err(Error::File(error)) = read_with(Reader::new(), file) else { panic!("{file}") };
        assert_eq!(error.remedies()[0].settings[0].to_string(), "`kind = signed`");
    }
}

#[test]
fn sides_come_from_columns_attributes_or_edges() {
    let marked = |name: &str| {
        let nodes = [("a", 1), ("b", 0), ("c", 1)];
        let nodes = nodes.map(|(id, side)| format!(r#"node [ id "{id}" {name} {side} ]"#));
        let edges = r#"edge [ source "a" target "b" ] edge [ source "b" target "c" ]"#;
        format!("graph [ {} {edges} ]", nodes.join(" "))
    };
    assert_read(
        Kind::Bipartite,
        &[
            ("z a 2/z b 1/y b 1", "y-b z-a:2 z-b"),
            ("1 1/1 2/2 1", "L1-R1 L1-R2 L2-R1"),
            ("userId,movieId/1,2/2,3/1,3", "L1-R2 L1-R3 L2-R3"),
            (",a,b,c/x,1,1,0/y,0,1,0/z,0,0,1", "x-a x-b y-b z-c"),
            (",a,b,c/a,0,1,0/b,1,0,1/c,0,1,0", "a-b c-b"),
            ("%%MatrixMarket matrix coordinate pattern general/2 2 1/2 1", "L2-R1"),
            ("*Vertices 3 1/*Edges/2 1/1 3", "1-2 1-3"),
            (&marked("bipartite"), "b-a b-c"),
            (&marked("colour"), "a-b c-b"),
        ],
    );
    for name in ["bipartite", "type", "side"] {
        let graph = read(Kind::Plain, &marked(name)).graph;
        assert_eq!(graph.sides(), Some(&[true, false, true][..]));
    }
    assert!(read(Kind::Plain, &marked("colour")).graph.sides().is_none());
    assert!(read(Kind::Signed, "a x 1/a y -1/b x 1/b y 1").graph.sides().is_some());
    assert!(refusal(Kind::Bipartite, "a x/b x/x y").contains(r#"the edge "x" – "y""#));
    assert!(refusal(Kind::Bipartite, "1 2/2 3/3 1").contains("two_mode"));
    assert!(refusal(Kind::Bipartite, "*Vertices 3/*Edges/1 2/2 3/3 1").contains("odd length"));
}

#[test]
fn signs_are_kept_and_correlations_lose_their_diagonal() {
    let right = "a-b:0.5 a-c:-0.25 b-c:-0.75";
    assert_read(
        Kind::Signed,
        &[
            ("a b 2/b c -1/c c -3", "a-b:2 b-c:-1 c-c:-3"),
            ("a b -2/b a -2/b c 1/c b 1", "a-b:-2 b-c"),
            ("a b 2/a b -2/b c 1", "b-c"),
            ("from,to,vote/a,b,1/b,c,-1", "a-b b-c:-1"),
            ("from,to,weight,sign/a,b,2,-/b,c,3,+", "a-b:-2 b-c:3"),
            ("from,to,sign/a,b,-1/b,c,1", "a-b:-1 b-c"),
            (&gml(r#"edge [ source "a" target "b" sign -1 weight 2 ]"#), "a-b:-2"),
            (",a,b,c/a,1.0,0.5,-0.25/b,0.5,1.0,-0.75/c,-0.25,-0.75,1.0", right),
            (r#""a" "b" "c"/"a" 1 0.5 -0.25/"b" 0.5 1 -0.75/"c" -0.25 -0.75 1"#, right),
            ("a,b,c/1,0.5,-0.25/0.5,0.9999999,-0.75/-0.25,-0.75,1", right),
            (",a,b,c/a,NA,0.5,-0.25/b,0.5,NA,-0.75/c,-0.25,-0.75,NA", right),
            ("Var1,Var2,value/a,a,1/a,b,-0.5/b,a,-0.5/b,b,1", "a-b:-0.5"),
            (",a,b,c/a,,0.5,−0.25/b,0.5,1,−0.75/c,−0.25,−0.75,1", right),
            ("a a 1/b b 1/a b -2", "a-a a-b:-2 b-b"),
        ],
    );
    let signed = || Reader::new().kind(Kind::Signed);
    let with = |reader, file| spelled(&read_with(reader, file).unwrap().graph);
    assert_eq!(with(signed().min_weight(0.3).unweighted(), "a b .5/a c -.2/b c -.7"), "a-b b-c:-1");
    assert_eq!(with(signed().repeats(Repeats::Once), "a b -3/a b 2/b c -1"), "a-b:-3 b-c:-1");
}

fn layers(graph: &Graph) -> String {
    let layers = graph.layers().unwrap();
    format!("{} {:?}", layers.layer_names().join(" "), layers.coupling())
}

#[test]
fn layers_come_from_columns_attributes_and_relations() {
    let right = "a@1-b@1:2 b@2-c@2";
    let edges =
        r#"edge [ source "b" target "c" layer 2 ] edge [ source "a" target "b" layer 1 weight 2 ]"#;
    let vertices = "*Vertices 3/1 a/2 b/3 c";
    assert_read(
        Kind::Multilayer,
        &[
            ("source,target,weight,layer/b,c,1,2/a,b,2,1", right),
            ("Layer from to/1 a b/2 b c/1 a b", right),
            ("a b {'weight': 2, 'layer': 1}/b c {'layer': 2}", right),
            (&gml(edges), right),
            (&format!("{vertices}/*Edges :1/1 2 2/*Edges :2/2 3"), right),
            (&format!("{vertices}/*Intra/1 1 2 2/2 2 3/*Inter/1 2 2 0.5"), right),
            (&format!("{vertices}/*Multilayer/1 1 1 2 2/2 2 2 3/1 2 2 2 0.5"), right),
            ("a pp b/b pd c", "a@pp-b@pp b@pd-c@pd"),
        ],
    );
    let named = |name: &str| Reader::new().kind(Kind::Multilayer).layer(name);
    for (name, file) in [
        ("1", "1 a b 2/2 b c 1"),
        ("3", "a b 1 2/b c 2 1"),
        ("4", "a b 2 1/b c 1 2"),
        ("year", "one,other,year,weight/a,b,1,2/b,c,2,1"),
        ("time", "% sym positive/a b 2 1/b c 1 2"),
        (
            "kind",
            &gexf(
                "",
                r#"<edge source="a" target="b" kind="1" weight="2"/><edge source="b" target="c" kind="2"/>"#,
            ),
        ),
    ] {
        assert_eq!(spelled(&read_with(named(name), file).unwrap().graph), right, "{file}");
    }
    for (file, cause) in [
        ("from,to,year/a,b,1/b,c,1", "`layer = year`"),
        ("from,to,layer/a,b,1/b,c,", "line 3"),
        ("*Vertices 2/*Edges/1 2", "no layer"),
        ("*Vertices 2/*Multilayer/1 1 2 2", "within a layer"),
        (
            &gml(r#"edge [ source "a" target "b" layer 1 ] edge [ source "b" target "c" ]"#),
            "no layer",
        ),
    ] {
        assert!(refusal(Kind::Multilayer, file).contains(cause), "{file}");
    }
    assert!(read_with(Reader::new().layer("year"), "a b").is_err());
}

#[test]
fn layers_are_in_the_order_that_their_names_tell() {
    for (names, right) in [
        ("10 9 -1.5", "-1.5 9 10"),
        ("t10 t9 t1", "t1 t9 t10"),
        ("2024-10-01 2024-9-30 2023-12-31", "2023-12-31 2024-9-30 2024-10-01"),
        ("30.9.24 1.10.24 2.10.24", "30.9.24 1.10.24 2.10.24"),
        ("30.9.2024 1.10.2023 2.1.2024", "1.10.2023 2.1.2024 30.9.2024"),
        ("9-30-2024 10-1-2023 1-2-2024", "10-1-2023 1-2-2024 9-30-2024"),
        ("3-2-2024 1-4-2024 2-1-2024", "3-2-2024 1-4-2024 2-1-2024"),
        ("spring summer autumn", "spring summer autumn"),
    ] {
        let rows: String = names.split(' ').map(|name| format!("/a,b,{name}")).collect();
        let graph = read(Kind::Multilayer, &format!("from,to,layer{rows}")).graph;
        assert_eq!(layers(&graph), format!("{right} Ordered"));
    }
    assert_eq!(layers(&read(Kind::Multilayer, "a pp b/b pd c").graph), "pp pd Unordered");
    let reader = Reader::new().kind(Kind::Multilayer).coupling(Coupling::Ordered);
    assert_eq!(layers(&read_with(reader, "a pp b/b pd c").unwrap().graph), "pp pd Ordered");
}

fn layered() -> Graph {
    let layer = |edges: &[(&str, &str)]| Graph::from_named_edges(edges.iter().copied()).unwrap();
    let all =
        [("3", layer(&[("Ann Lee", "b@c"), ("b@c", "=d")])), ("1", layer(&[("=d", "Ann Lee")]))];
    Graph::from_layers(all, Coupling::Unordered).unwrap()
}

fn exported(network: &Network, partition: &Partition, format: OutputFormat) -> Vec<u8> {
    let mut file = Vec::new();
    Export::new(network, partition).unwrap().write(format, &mut file).unwrap();
    assert!(format.is_own(std::str::from_utf8(&file).unwrap()));
    file
}

#[test]
fn every_kind_is_written_and_read_back() {
    let edges = [("a", "b", 2.0), ("c", "b", 1.0), ("b", "a", 0.5), ("c", "c", 1.0)];
    let path = Graph::from_named_edges([("a", "b"), ("b", "c")]).unwrap();
    for (kind, graph) in [
        (Kind::Directed, Graph::from_named_arcs(edges).unwrap()),
        (Kind::Bipartite, path.with_sides([true, false, true]).unwrap()),
        (
            Kind::Signed,
            Graph::from_named_signed_edges([("a", "b", -2.0), ("b", "c", 1.0)]).unwrap(),
        ),
        (Kind::Multilayer, layered()),
    ] {
        let reader = Reader::new().kind(kind);
        let mut list = Vec::new();
        io::write_edge_list(&graph, &mut list).unwrap();
        assert_eq!(spelled(&reader.read(&list[..], "list").unwrap().graph), spelled(&graph));

        let partition = Partition::from_labels((0..graph.node_count()).map(|node| node % 2));
        let file = exported(&Network::from(&graph), &partition, OutputFormat::GraphMl);
        let network = reader.read(&file[..], "graphml").unwrap();
        assert!(network.graph == graph, "{kind:?}");
        assert_eq!(network.attribute("community").unwrap().partition().unwrap(), partition);
        let again =
            String::from_utf8(exported(&network, &partition, OutputFormat::GraphMl)).unwrap();
        assert!(["side_1", "layer_1", "node_1"].iter().all(|name| !again.contains(name)));
    }
}

#[test]
fn a_partition_of_layers_names_both_and_reads_back() {
    let (network, partition) = (Network::from(layered()), Partition::from_labels([0, 1, 1, 2, 0]));
    let labels = |file: &[u8]| Reader::new().read_labels(file, "labels", &network)?.partition();
    let csv = exported(&network, &partition, OutputFormat::Csv);
    assert!(csv.starts_with(b"\"node\",\"layer\",\"community\"\n\"Ann Lee\",3,0\n"));
    assert_eq!(labels(&csv).unwrap(), partition);
    assert_eq!(labels(&exported(&network, &partition, OutputFormat::Clu)).unwrap(), partition);
    let by_copy = "Ann Lee@3,x\nb@c@3,y\n=d@3,y\n=d@1,z\nAnn Lee@1,x\n";
    assert_eq!(labels(by_copy.as_bytes()).unwrap(), partition);
    let bare = "Ann Lee,3,x\nb@c,3,y\n=d,3,y\n=d,1,z\nAnn Lee,1,x\n";
    assert_eq!(labels(bare.as_bytes()).unwrap(), partition);
    let by_node = labels(b"Ann Lee,x\nb@c,y\n=d,y\n").unwrap();
    assert_eq!(by_node, Partition::from_labels([0, 1, 1, 1, 0]));
}

#[test]
fn a_matrix_in_memory_is_read_as_its_file_is() {
    let mut random = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(0);
    for case in 0..300 {
        let mut matrix = [[0.0; 6]; 6];
        matrix.as_flattened_mut().fill_with(|| [0.0, 0.0, 1.0, 2.5][random.random_range(0..4)]);
        for (i, j) in (0..6).flat_map(|i| (0..i).map(move |j| (i, j))).skip(case % 2) {
            matrix[i][j] = matrix[j][i];
        }
        // The rows are out of order, and keep their zeros.
        let columns: Vec<usize> = (0..36).map(|at| 5 - at % 6).collect();
        let values: Vec<f64> = (0..36).map(|at| matrix[at / 6][columns[at]]).collect();
        let offsets: Vec<usize> = (0..=6).map(|row| 6 * row).collect();
        let file = matrix.map(|row| row.map(|entry| entry.to_string()).join(",")).join("/");
        let plain = Reader::new().format(io::Format::Matrix).header(false);
        for reader in [plain.clone(), plain.clone().drop_loops(), plain.kind(Kind::Directed)] {
            let graph = reader.read_csr(&offsets, &columns, Some(&values), 6, None).unwrap().graph;
            assert_eq!(
                spelled(&graph),
                spelled(&read_with(reader, &file).unwrap().graph),
                "{file}"
            );
        }
    }
}
