//! What the command does to files, and what it leaves alone.
#![cfg(all(feature = "cli", unix))]

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

const TRIANGLES: &str = "a,b\na,c\nb,c\nc,d\nd,e\nd,f\ne,f\n";
const PROGRAM: &str = env!("CARGO_BIN_EXE_thermodularity");

/// A folder with the graph `edges.csv`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("edges.csv", TRIANGLES);
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// A shell, in which `tm` is the program and `analyze` a quick analysis of the graph.
    fn shell(&self, line: &str) -> Command {
        let setup = r#"tm() { "$0" "$@"; }; analyze() { tm analyze edges.csv --sweeps 50 --nulls 2 "$@"; }"#;
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup}; {line}"), PROGRAM]).current_dir(&self.0);
        shell
    }

    fn run(&self, line: &str, status: i32) -> String {
        let Output { status: found, stdout, stderr } = self.shell(line).output().unwrap();
        let printed = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert_eq!(found.code(), Some(status), "{line}: {printed}");
        printed
    }

    fn assert_keeps(&self, name: &str, line: &str, cause: &str) {
        let before = self.read(name);
        let printed = self.run(line, 1);
        assert!(printed.contains(cause) && !printed.contains("nodes,"), "{line}: {printed}");
        assert_eq!(self.read(name), before, "{line}");
    }
}

#[test]
fn no_input_is_replaced() {
    let folder = Folder::new();
    folder.run("tm optimize edges.csv -o groups.csv && ln -s groups.csv link.csv", 0);
    let lines = [
        ("groups.csv", "tm optimize edges.csv --start groups.csv -o link.csv"),
        ("groups.csv", "tm optimize edges.csv --start - -o groups.csv < groups.csv"),
        ("groups.csv", "analyze --report r.html --annotations groups.csv -o ./groups.csv"),
        ("edges.csv", "tm optimize - -o edges.csv --overwrite < edges.csv"),
        ("groups.csv", "analyze --report /dev/stdin < groups.csv"),
        ("edges.csv", "analyze --report /dev/stdout >> edges.csv"),
    ];
    for (name, line) in lines {
        folder.assert_keeps(name, line, "an input");
    }
}

#[test]
fn a_users_own_file_is_replaced_only_on_request() {
    let lines = [
        ("nodes.csv", "\"node\",\"community\",\"age\"\n\"a\",1,30\n", "analyze --tables ."),
        ("precious.csv", "1,2\n", "analyze --report precious.csv"),
        ("index.html", "<!DOCTYPE html><html><title>Home", "analyze --report index.html"),
        ("truth.csv", "\"node\",\"community\"\n\"a\",1\n", "tm ssgb edges.csv -o truth.csv"),
        ("edited.csv", "\"node\",\"community\"\n\"a\",0\n\"b\",7\n", "analyze -o edited.csv"),
        ("truth.clu", "*Vertices 6\r\n1\r\n", "tm bisect edges.csv -o truth.clu"),
        ("net.graphml", "<graphml/>", "tm sample edges.csv --sweeps 50 -o net.graphml"),
    ];
    for (name, text, line) in lines {
        let folder = Folder::new();
        folder.write(name, text);
        folder.assert_keeps(name, line, "--overwrite");
        folder.run(&format!("{line} --overwrite"), 0);
        assert_ne!(folder.read(name), text);
        // Now it is the command's own.
        folder.run(line, 0);
    }
}

#[test]
fn an_output_is_recognised_whatever_its_names() {
    let folder = Folder::new();
    folder.write("edges.csv", &format!("\"two\nlines\",a\n{TRIANGLES}"));
    folder.run("tm optimize edges.csv -o out.csv && tm optimize edges.csv -o out.csv", 0);
}

#[test]
fn two_outputs_need_two_names() {
    let folder = Folder::new();
    let lines = [
        "analyze --report out.csv -o ./out.csv",
        "analyze --tables new/er -o new/er/../er/nodes.csv",
        "ln -s out.csv link.html; analyze --report link.html -o out.csv",
        "analyze -o printed.csv > printed.csv",
    ];
    for line in lines {
        assert!(folder.run(line, 1).contains("two outputs"), "{line}");
    }
    folder.run("test ! -e out.csv && test ! -e new", 0);
}

#[test]
fn figures_replace_only_earlier_figures() {
    let folder = Folder::new();
    folder.run("analyze --figures a && analyze --figures a --report r.html", 0);
    assert!(folder.read("a/network.svg").starts_with("<svg"));
    assert!(folder.read("r.html").contains("<h1>edges.csv</h1>"));
    folder.write("a/network.svg", "<svg>my own</svg>");
    folder.assert_keeps("a/network.svg", "analyze --figures a", "--overwrite");
    folder.run("rm a/entropy.svg a/matrix.svg", 0);
    folder.run("tm sample edges.csv --sweeps 50 --no-frequencies --figures a", 0);
    folder.run("test -s a/entropy.svg && test ! -e a/matrix.svg", 0);
    folder.run("tm scan edges.csv --figures a && test -s a/scan.svg", 0);
}

#[test]
fn a_report_on_standard_output_adds_to_a_log() {
    let folder = Folder::new();
    folder.write("log", "yesterday\n");
    folder.run("analyze --report /dev/stdout >> log", 0);
    let log = folder.read("log");
    assert!(log.starts_with("yesterday\n") && log.contains("Verdict:") && log.ends_with("</html>"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_failed_write_skips_no_other() {
    let folder = Folder::new();
    let printed =
        folder.run("analyze --report /dev/full --tables out -o groups.csv > /dev/full", 1);
    assert!(printed.contains("standard output") && printed.contains("/dev/full"), "{printed}");
    assert!(
        folder.read("groups.csv").contains("\"f\"") && !folder.read("out/nulls.csv").is_empty()
    );
}

#[cfg(target_os = "linux")]
#[test]
fn signals_stop_the_work_and_keep_its_result() {
    // Under `nohup`, a hangup stays ignored.
    for (prefix, signal, ignored) in [("", "TERM", 0), ("", "HUP", 0), ("nohup", "TERM", 1)] {
        let folder = Folder::new();
        let line = format!(
            r#"tm generate planted > big; exec env --default-signal {prefix} "$0" optimize big --seconds 600 -o out.csv"#
        );
        let mut child =
            folder.shell(&line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        notes.find(|note| note.contains("read as")).unwrap();
        let mask = |name: &str| {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let mask = status.lines().find_map(|line| line.strip_prefix(name)).unwrap();
            u64::from_str_radix(mask.trim(), 16).unwrap()
        };
        let (hangup, terminate) = (1, 1 << 14);
        let is_ready = || {
            mask("SigCgt:") & terminate != 0 && (mask("SigCgt:") | mask("SigIgn:")) & hangup != 0
        };
        (0..2000)
            .take_while(|_| !is_ready())
            .for_each(|_| std::thread::sleep(std::time::Duration::from_millis(5)));
        assert_eq!(mask("SigIgn:") & hangup, ignored);
        folder.run(&format!("kill -{signal} {}", child.id()), 0);
        assert!(child.wait().unwrap().success(), "{signal}");
        assert_eq!(folder.read("out.csv").lines().count(), 1 + 128);
    }
}

#[test]
fn advice_can_be_pasted_into_a_shell() {
    let folder = Folder::new();
    folder.write("calls.csv", "when;who calls;who's called\n10;a;b\n20;b;c\n30;a;b\n");
    let refusal = folder.run("tm optimize calls.csv", 1);
    assert!(refusal.contains("10 | a | b"), "{refusal}");
    let advice = refusal.lines().find_map(|line| line.split_once(", use ")).unwrap().1;
    let printed = folder.run(&format!("tm optimize calls.csv {advice}"), 0);
    assert!(printed.contains("3 nodes, 2 edges, total weight 3"), "{printed}");
    assert!(printed.contains(r#"between "who calls" and "who's called", without weights"#));
}

#[test]
fn names_cannot_steer_the_terminal() {
    let folder = Folder::new();
    let name = "x\u{1b}[2J\u{9b}\u{202e}y";
    folder.write("odd.csv", &format!("{name},b\nb,c\n"));
    folder.write("bad.csv", &format!("{name},b\nb,c,d\n"));
    for (line, status) in
        [("odd.csv", 0), ("odd.csv --json", 0), ("bad.csv", 1), (&format!("'{name}'"), 1)]
    {
        let printed = folder.run(&format!("tm optimize {line}"), status);
        assert!(
            printed.contains("202e") && !printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{printed:?}"
        );
    }
    let json = folder.run("tm optimize odd.csv --json 2> /dev/null", 0);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&json).unwrap()["nodes"][0], name);
}

#[test]
fn another_temperature_is_announced() {
    let folder = Folder::new();
    assert!(folder.run("analyze --temperature 1e-9", 0).contains("is used"));
    assert!(!folder.run("analyze --temperature 0.1", 0).contains("is used"));
}

#[test]
fn null_networks_come_from_a_folder_and_a_bad_one_is_named() {
    let folder = Folder::new();
    let analyze = "tm analyze edges.csv --sweeps 50 --null-networks nulls";
    assert!(folder.run(analyze, 1).contains("error: nulls: "));
    folder.run("mkdir nulls", 0);
    assert!(folder.run(analyze, 1).contains("nulls: this folder has no networks"));

    // The same network with its lines in another order, which must not mix up its nodes.
    folder.run("touch nulls/.hidden; sort -r edges.csv | tee nulls/1.csv > nulls/2.csv", 0);
    let printed = folder.run(&format!("{analyze} --variant rn --gamma 0.3"), 0);
    assert!(printed.contains("Verdict: chance") && printed.contains("compared with 2 of them"));
    assert!(folder.run(&format!("{analyze} -o nulls/1.csv"), 1).contains("replace an input"));

    folder.write("nulls/3.csv", &TRIANGLES.replace('f', "z"));
    assert!(folder.run(analyze, 1).contains("nulls/3.csv: it has a node z"));
    folder.write("nulls/3.csv", "a,b\na,c\nb,c\n");
    assert!(folder.run(analyze, 1).contains("nulls/3.csv: it lacks 3 of the network's nodes"));
}

#[test]
fn a_table_without_the_columns_of_errors_is_an_earlier_output() {
    let folder = Folder::new();
    folder.write("memberships.csv", "\"node\",\"community\",\"frequency\"\n\"a\",0,1\n");
    folder.run("analyze --tables .", 0);
    assert!(folder.read("memberships.csv").contains("frequency_error"));
}

#[test]
fn a_table_to_which_a_column_was_added_is_the_users_own() {
    let folder = Folder::new();
    folder.run("analyze --tables out", 0);
    let annotated = folder.read("out/nodes.csv").replace('\n', ",note\n");
    folder.write("out/nodes.csv", &annotated);
    folder.run("analyze --tables out", 1);
    assert_eq!(folder.read("out/nodes.csv"), annotated);
}

#[test]
fn the_output_has_the_distinct_communities_unless_the_consensus_is_asked_for() {
    let folder = Folder::new();
    folder.run("tm generate karate > club.txt", 0);
    for (option, count) in [("", "2"), ("--communities-from consensus", "4")] {
        folder.run(&format!("tm analyze club.txt --sweeps 400 -o out.csv {option}"), 0);
        assert!(
            folder.run("tm score club.txt out.csv", 0).contains(&format!("{count} communities"))
        );
    }
    let merged = folder.run("tm borders club.txt --partition out.csv", 0);
    assert!(merged.contains("Q = 0.371466, 2 communities") && merged.contains("chance\n"));
}

#[test]
fn a_variant_chooses_what_is_read_and_its_partition_reads_back() {
    let layers =
        "from,to,weight,year/a,b,2,1/b,c,1,1/c,d,2,1/a,b,1,2/b,c,2,2/a,c,2,2/c,d,1,2/d,d,1,2";
    let signs = "a b 2/a c 1/b c 1/d e 2/e f 1/c d 1/a d -1/b e -2/d f -1/c f -1";
    let cases = [
        ("directed", "a b 3/b a/b c/c a/c d 2/d e/e f 2/f d/f f", 60.0 / 169.0),
        ("bipartite", "a w 2/a x/b w/b x/b y/c y/c z 3", 0.4),
        ("signed", signs, 363.0 / 1040.0),
        ("multilayer --layer year --omega 0.1", layers, 221.0 / 868.0),
        ("multilayer --layer year", layers, 41.0 / 112.0),
    ];
    let folder = Folder::new();
    for (variant, edges, optimum) in cases {
        folder.write("in", &edges.replace('/', "\n"));
        let unnamed = variant.replace("--layer year", "");
        for line in [
            format!("optimize in -o out.csv --variant {variant}"),
            format!("optimize in -o out.graphml --variant {variant}"),
            format!("score in out.csv --variant {variant}"),
            format!("score out.graphml community --variant {unnamed}"),
        ] {
            let printed = folder.run(&format!("tm {line}"), 0);
            assert!(printed.contains(&format!("Q = {optimum:.6}")), "{line}: {printed}");
        }
    }
    let json = folder.run("tm optimize out.graphml --variant multilayer --json", 0);
    assert!(json.contains(r#""node":["a","b","c","d","a","#) && json.contains(r#""b@2""#));
    folder.write("in", &signs.replace('/', "\n"));
    assert!(folder.run("tm optimize in", 1).contains("use --variant signed\n"));
    assert!(folder.run("tm optimize in --variant signed --omega 2", 2).contains("--omega"));
}
