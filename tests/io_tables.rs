//! Edge lists and matrices, as people save and type them.

use std::io::Write;

use thermodularity::io::{Cause, Decimal, Format, Network, Reader, Repeats, limits};
use thermodularity::{Error, FileError, Graph, ModularityMatrix, NgModularity};

mod common;

fn read(reader: &Reader, file: impl AsRef<[u8]>) -> Network {
    let text = String::from_utf8_lossy(file.as_ref());
    reader.read(file.as_ref(), "file").unwrap_or_else(|error| panic!("{text:?}: {error}"))
}

fn refusal(file: impl AsRef<[u8]>) -> FileError {
    match Reader::new().read(file.as_ref(), "file") {
        Err(Error::File(error)) => error,
        other => panic!("{:?} gave {other:?}", String::from_utf8_lossy(file.as_ref())),
    }
}

fn path(names: [&str; 4], weights: [f64; 3]) -> Graph {
    Graph::from_named_weighted_edges((0..3).map(|i| (names[i], names[i + 1], weights[i]))).unwrap()
}

fn assert_all_give(expected: &Graph, files: &[&str]) {
    for file in files {
        assert_eq!(&read(&Reader::new(), file).graph, expected, "{file:?}");
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

const ABCD: [&str; 4] = ["a", "b", "c", "d"];
const CLEAN: &str = "a b 1.5\nb c 2\nc d 1\n";

#[test]
fn weighted_lists_give_the_clean_graph() {
    let files = [
        CLEAN,
        "a b 1.5\rb c 2\rc d 1",
        "\u{feff}a\tb\t1.5\r\n\r\nb\tc\t2\r\nc\td\t1\r\n",
        "  a   b\t1.5 # note\nb\tc 2e0\n% more\nc d 1.0\n",
        "a b 1,5\nb c 2\nc d 1\n",
        "a;b;1,5\nb;c;2\nc;d;1\n;;\n",
        "a|b|1.5\nb|c|2\nc|d|1\n",
        "a -> b 1.5\nb -> c 2\nc -> d 1\n",
        "\"a\", \"b\", \"1,5\",\nb, c, 2,\nc , d, 1,\n",
        "Source,Target,Type,weight,book\na,b,Undirected,1.5,1\nb,c,Undirected,2,1\nc,d,,1,1\n",
        "WEIGHT (kg);TO ;From\n1,5;b;a\n2;c;b\n1;d;c\n",
        "Calls from home to work\nMade by,me\n\nsource,target,value\na,b,1.5\nb,c,2\nc,d,1\n",
        "My calls\n\na b 1.5\nb c 2\nc d 1\n",
        "sep=;\nQuelle;Ziel;Weight\na;b;1,5\nb;c;2\nc;d;1\n",
        ",,,\n,from,to,w\n,a,b,1.5\n,b,c,2\n,c,d,1\n",
        ",source,target,weight\n0,a,b,1.5\n1,b,c,2\n2,c,d,1\n",
        "0,1,2\na,b,1.5\nb,c,2\nc,d,1\n",
        "\"from\" \"to\" \"weight\"\n\"1\" \"a\" \"b\" 1.5\n\"2\" \"b\" \"c\" 2\n3 c d 1\n",
        "# source, target, year, weight\na,b,1990,1.5\nb,c,1991,2\nc,d,1992,1\n",
        "gene1,gene2,score\na,b,1.5\n\u{feff}gene1,gene2,score\nb,c,2\nc,d,1\n",
        "a b 1.5 1217567877\nb c 2 1217573801\nc d 1 1217606247\n",
        "a b {'weight': 1.5, 'x': 7}\nb c {'x': 7, 'weight': np.int64(2)}\nc d {}\n",
        "```csv\na,b,1.5\nb,c,2\nc,d,1\n```\n",
        ",a,b,c,d\na,0,1.5,0,0\nb,1.5,0,2,0\nc,0,2,0,1\nd,0,0,1,0\n",
        "Table 1\nname;a;b;c;d\na;;1,5;;\nb;;;2;\nc;;;;1\nd;;;;\n",
        ",a,b,c,d\nd,0,0,1,0\nc,0,2,0,1\nb,1.5,0,2,0\na,0,1.5,0,0\n",
        "\"a\",\"b\",\"c\",\"d\"\n0,1.5,0,0\n1.5,0,2,0\n0,2,0,1\n0,0,1,0\n",
        "a b c d\na 0 1.5 0 0\nb 1.5 0 2 0\nc 0 2 0 1\nd 0 0 1 0\n",
        "a 0 1.5 0 0\nb 1.5 0 2 0\nc 0 2 0 1\nd 0 0 1 0\n",
    ];
    assert_all_give(&path(ABCD, [1.5, 2.0, 1.0]), &files);
}

#[test]
fn numbered_nodes_give_the_clean_graph() {
    let files = [
        "0 1\n1 2\n2 3\n",
        "Knoten Nachbar\n0 1\n1 2\n2 3\n",
        "# FromNodeId\tToNodeId\n0\t1\n1\t2\n2\t3\n",
        "id,from_stop,to_stop\n7,0,1\n8,1,2\n9,2,3\n",
        "u,v\n0,1\n1,2\n2,3\n",
        "0 1\t1\n1 2\t1\n2 3\t1\n",
        "0 1 0 0\n1 0 1 0\n0 1 0 1\n0 0 1 0\n",
        "0,1,2,3\n0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0\n",
        ",0,1,2,3\n0,0,1,0,0\n1,1,0,1,0\n2,0,1,0,1\n3,0,0,1,0\n",
    ];
    assert_all_give(&path(["0", "1", "2", "3"], [1.0; 3]), &files);
}

#[test]
fn names_are_text() {
    let lists = [
        ["7", "07", "99999999999999999999999", "999999999"],
        ["Ann Lee", "Zoë", "a name that is longer than a short key", "-1"],
        ["v1", "v2", "v3", "v4"],
        ["u", "v", "w", "x"],
        ["from", "to", "by", "at"],
    ];
    for names @ [a, b, c, d] in lists {
        assert_all_give(&path(names, [1.0; 3]), &[&format!("{a},{b}\n{b},{c}\n{c},{d}\n")]);
    }
    assert_all_give(&path(ABCD, [1.0; 3]), &["Person,Friend\na,b\nb,c\nc,d\n"]);
    let hashtags =
        "source,target\n#a,\"x \"\"y\"\",\nz\"\n\"x \"\"y\"\",\nz\",Zoe\u{308}\nZoë,#b\n";
    assert_all_give(&path(["#a", "x \"y\",\nz", "Zoë", "#b"], [1.0; 3]), &[hashtags]);
}

#[test]
fn encodings_and_gzip() {
    let (text, expected) = ("é,b\r\nb,c\r\nc,d\r\n", path(["é", "b", "c", "d"], [1.0; 3]));
    let units = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
    let little: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    let latin: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let joined = [gzip(&little[..9]), gzip(&little[9..])].concat();
    for file in [&little, &big, &joined] {
        assert_eq!(read(&Reader::new(), file).graph, expected);
    }
    assert_eq!(read(&Reader::new().encoding("latin1"), &latin).graph, expected);
    for file in [&latin[..], &little[2..], &little[..little.len() - 1]] {
        assert!(matches!(refusal(file).cause, Cause::Encoding(_)));
    }
    let packed = gzip(CLEAN.as_bytes());
    assert!(matches!(refusal(&packed[..packed.len() - 1]).cause, Cause::Truncated(_)));
}

#[test]
fn lines_are_counted_across_blocks() {
    // At an odd length, line ends and letters are cut at every position.
    let file = [&"é b 12\r\n".repeat(80_000).into_bytes()[..], b"\xff"].concat();
    assert_eq!(refusal(&file).line, Some(80_001));
    assert_eq!(read(&Reader::new(), &file[..file.len() - 1]).graph.total_weight(), 960_000.0);
}

#[test]
fn faults_name_their_line_and_their_remedy() {
    let faults = [
        ("a,b,1\nb,c,NA\n", 2, "\"NA\""),
        ("a,b,NaN\nc,d,1\n", 1, "\"NaN\""),
        ("a,b,1\nb,c,inf\n", 2, "\"inf\""),
        ("a,b,\nb,c,1\n", 1, "weight"),
        ("a b 1\nb c 2\nc d", 3, "weight"),
        ("a b 0.8\nb c -0.8\n", 2, "`min_weight"),
        ("a b\nb c\nc\n", 3, "two nodes"),
        ("source,target\nLee, Ann,Bo\n", 2, "quote"),
        ("a,b\n\"b,c\nc,d\n", 2, "quote"),
        ("a,b\n\"b,c\n\"c\",d\n", 2, "quote"),
        ("a\tb\t1,234\nb\tc\t5\n", 1, "`decimal"),
        ("a;b;1.234\nb;c;5\n", 1, "`decimal"),
        ("a;b;1,5\nb;c;2.5\n", 2, "`decimal"),
        ("a,b,1,5\nb,c,2,5\n", 1, "`weight"),
        ("a b 1,5\nb c 2,5\n", 1, "`separator"),
        ("(1, 2)\n(2, 3)\n", 1, "brackets"),
        ("a pp b\nb pp c\n", 1, "`columns"),
        ("1 2 1217567877\n2 3 1217573801\n", 1, "`unweighted"),
        ("wer,wen,Jahr\na,b,1990\nb,c,1991\n", 1, "`weight"),
        ("time,wer,wen\n5,a,b\n6,b,c\n", 1, "`columns"),
        ("source,target,weight\n1,2,0,5\n2,3,1,5\n", 2, "4 columns"),
        ("Calls, 2024\n\na,b\nb,c\n", 1, "title"),
        ("4 5\n1 2\n2 3\n3 4\n4 1\n1 3\n", 1, "`header"),
        ("0 1 2\n1 2 3\n2 3 4\n", 1, "`format"),
        (",x,y\na,1,0\nb,0,1\n", 1, "`two_mode"),
    ];
    for (file, line, remedy) in faults {
        let error = refusal(file);
        assert!(
            error.line == Some(line) && error.to_string().contains(remedy),
            "{file:?}: {error}"
        );
    }
    for file in ["", "\n \n", "# nothing\n", "source,target\n"] {
        assert!(matches!(refusal(file).cause, Cause::Empty), "{file:?}");
    }
    assert!(matches!(refusal(",a,b,c\na,0,1,1\nb,1,0,1\n").cause, Cause::Count { found: 2, .. }));
}

#[test]
fn options_settle_what_is_ambiguous() {
    let reader = Reader::new;
    let cases = [
        (reader().decimal(Decimal::Point), "a\tb\t1,234\nb\tc\t5\n", 1239.0),
        (reader().decimal(Decimal::Comma), "a;b;1.234,5\nb;c;1 000\n", 2234.5),
        (reader().separator(' '), "a b 1,5\nb c 2,5\n", 4.0),
        (reader().weight("4"), "a,b,1,5\nb,c,2,5\n", 10.0),
        (reader().weight("jahr"), "wer,wen,Jahr\na,b,1990\nb,c,1991\n", 3981.0),
        (reader().columns("1", "3"), "a pp b\nb pp c\n", 2.0),
        (reader().unweighted(), "a,b,NA\nb,c,7\n", 2.0),
        (reader().header(true), "3 2\n1 2 5\n2 3 6\n", 11.0),
        (reader().header(false), "source target\na b\n", 2.0),
        (reader().no_comments(), "#a #b\n#b c\n", 2.0),
        (reader().format(Format::EdgeList), "0 1 2\n1 2 3\n2 3 4\n", 9.0),
        (reader().format(Format::Matrix), "0 1 2\n1 2 3\n2 3 4\n", 12.0),
        (reader().repeats(Repeats::Add), "a b\nb a\n", 2.0),
        (reader().repeats(Repeats::Once), "a b 2\na b 3\nb a 1\n", 3.0),
    ];
    for (reader, file, total) in cases {
        assert_eq!(read(&reader, file).graph.total_weight(), total, "{file:?}");
    }
    assert!(reader().weight("calls").read(CLEAN.as_bytes(), "file").is_err());
}

#[test]
fn correlations_lose_their_diagonal_and_weak_entries() {
    let file = ",a,b,c\na,1,0.5,-0.25\nb,0.5000001,NA,0.125\nc,-0.25,0.125,1\n";
    let reader = Reader::new().drop_loops();
    let total = |reader: Reader| read(&reader, file).graph.total_weight();
    approx::assert_relative_eq!(total(reader.clone().min_weight(0.0)), 0.625, epsilon = 1e-6);
    assert_eq!(total(reader.min_weight(0.2).unweighted()), 1.0);
}

#[test]
fn choices_are_reported() {
    let cases = [
        ("ann,bo\ncy,di\n", "`header"),
        ("My graph\n1 2\n2 3\n", "\"My\" and \"graph\""),
        ("from,to,minutes\na,b,5\nb,c,6\n", "minutes"),
        ("a b\n#b c\nc a\n", "`no_comments"),
        ("a b\nb c 4\nc a\n", "count 1: 2"),
        ("1,2\n2,3\nTotal,2\n", "\"Total\""),
        ("Ann b\nb ann\n", "look alike"),
        ("# Nodes: 3 Edges: 3\n1 2\n2 3\n", "complete"),
    ];
    for (file, note) in cases {
        let notes = read(&Reader::new(), file).summary.notes().join("\n");
        assert!(notes.contains(note), "{file:?}: {notes}");
    }
    let notes = read(&Reader::new(), "w,source,target\n1,a,b\n2,b,c\n").summary.notes();
    assert_eq!(notes, [r#"read as edges between "source" and "target", with the weights in "w""#]);
}

#[test]
fn repeats_directions_and_loops_follow_the_rules() {
    let kite = "a b\na c\na d\nb c\nb d\nc d\nd e\ne f\ne g\nf g\n";
    let mirror: String = kite.lines().flat_map(|line| line.chars().rev().chain(['\n'])).collect();
    let cases = [
        (format!("{kite}a a"), "abcd/efg", 83.0 / 242.0, (0, 0, 1)),
        (format!("{kite}{mirror}a a"), "abcd/efg", 83.0 / 242.0, (0, 10, 1)),
        (format!("{kite}{mirror}a a\na a"), "abcd/efg", 83.0 / 242.0, (0, 10, 1)),
        (format!("{kite}d e\nd e"), "abcd/efg", 7.0 / 32.0, (2, 0, 0)),
        (format!("{kite}a g 0"), "abcd/efg", 71.0 / 200.0, (0, 0, 0)),
        ("a b 3\nb a 1\nb c 1\nc d 2\nd c 2".into(), "ab/cd", 7.0 / 18.0, (0, 2, 0)),
    ];
    for (file, groups, modularity, counts) in cases {
        let Network { graph, summary, .. } = read(&Reader::new(), &file);
        let matrix = ModularityMatrix::new(&graph, NgModularity).unwrap();
        let found = matrix.modularity(&common::partition(groups)).unwrap();
        approx::assert_relative_eq!(found, modularity, epsilon = 1e-12);
        assert_eq!((summary.repeats, summary.reciprocal, summary.loops), counts, "{file:?}");
    }
}

#[test]
fn endless_lines_and_bombs_are_refused() {
    let endless = Reader::new().read(std::io::repeat(b'a'), "file");
    assert!(endless.unwrap_err().to_string().contains(&limits::MAX_LINE_BYTES.to_string()));
    let megabyte = gzip(format!("#{}\n", " ".repeat(1 << 20)).as_bytes());
    let error = refusal(megabyte.repeat(1000));
    assert!(matches!(error.cause, Cause::TooLarge { limit: 200, .. }), "{error}");
}
