//! The command line, as scripts use it.
#![cfg(feature = "cli")]

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

const TRIANGLES: &str = "a b\na c\nb c\nc d\nd e\nd f\ne f\n";

fn run(arguments: &[&str], input: &str) -> Output {
    let mut child = (Command::new(env!("CARGO_BIN_EXE_thermodularity")).args(arguments))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // A command that refuses its arguments may be gone before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

fn json(arguments: &str, input: &str) -> Value {
    let output = run(&arguments.split(' ').chain(["--json"]).collect::<Vec<_>>(), input);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[test]
fn every_command_finds_the_two_triangles() {
    for command in
        ["sample - --sweeps 200", "optimize -", "bisect -", "ssgb -", "analyze - --sweeps 200"]
    {
        let object = json(&format!("{command} --timings"), TRIANGLES);
        assert_eq!(object["nodes"], serde_json::json!(["a", "b", "c", "d", "e", "f"]));
        assert_eq!(
            object["graph"],
            serde_json::json!({"nodes": 6, "edges": 7, "total_weight": 7.0})
        );
        assert_eq!(object["best"]["membership"], serde_json::json!([0, 0, 0, 1, 1, 1]));
        assert!((number(&object["best"]["modularity"]) - 5.0 / 14.0).abs() < 1e-12);
        assert!(number(&object["timings"]["read"]) >= 0.0);
    }
}

#[test]
fn sample_reports_the_named_temperatures_in_their_order() {
    let object = json("sample - --temperatures 0.0714285714,1,0.0357142857", TRIANGLES);
    let rows = object["temperatures"].as_array().unwrap();
    let column = |name: &str| rows.iter().map(|row| number(&row[name])).collect::<Vec<f64>>();
    assert_eq!(column("temperature"), [0.0714285714, 1.0, 0.0357142857]);
    assert!((column("modularity")[0] - 0.224124).abs() < 0.003);
    assert!((column("entropy")[2] - 0.299086).abs() < 0.05);
    for name in ["modularity_error", "heat_capacity", "communities", "community_size", "lambda2"] {
        assert!(column(name).iter().all(|&value| value > 0.0), "{name}");
    }
    assert!(object["converged"] == true && number(&object["critical_temperature"]) > 0.0);
}

#[test]
fn the_karate_club_is_robust_on_any_number_of_threads() {
    let club = String::from_utf8(run(&["generate", "karate"], "").stdout).unwrap();
    let [one, two, seven] = [1, 2, 7]
        .map(|threads| json(&format!("analyze - --sweeps 1000 --threads {threads}"), &club));
    assert!(one == two && one == seven);
    assert!(one["verdict"] == "robust" && number(&one["p_value"]) < 0.05);
    assert_eq!(one["consensus"]["membership"].as_array().unwrap().len(), 34);
}

#[test]
fn a_written_partition_scores_the_same_and_never_replaces_the_graph() {
    let folder = tempfile::tempdir().unwrap();
    let [graph, groups] = ["graph.csv", "groups.csv"].map(|name| folder.path().join(name));
    std::fs::write(&graph, TRIANGLES).unwrap();
    let [graph, groups] = [&graph, &groups].map(|path| path.to_str().unwrap());

    assert!(run(&["optimize", graph, "--output", groups], "").status.success());
    let scored = run(&["score", graph, groups, "--json"], "");
    let scored: Value = serde_json::from_slice(&scored.stdout).unwrap();
    assert!((number(&scored["modularity"]) - 5.0 / 14.0).abs() < 1e-12);

    let refused = run(&["sample", graph, "--sweeps", "1000000000", "--output", graph], "");
    assert_eq!(refused.status.code(), Some(1));
    assert_eq!(std::fs::read_to_string(graph).unwrap(), TRIANGLES);
}

#[test]
fn bad_input_exits_with_1_and_bad_usage_with_2() {
    let cases = [
        ("sample -", "a b 1\nb c -2\n", 1, "line 2"),
        ("sample - --temperatures 0", TRIANGLES, 1, "temperature"),
        ("optimize no-such-file", "", 1, "no-such-file"),
        ("sample - --variant rn", TRIANGLES, 2, "--gamma"),
        ("sample - --sweeps 5 --seconds 1", TRIANGLES, 2, "--seconds"),
    ];
    for (arguments, input, status, cause) in cases {
        let output = run(&arguments.split(' ').collect::<Vec<_>>(), input);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{arguments}: {message}");
        assert!(message.contains(cause) && output.stdout.is_empty(), "{arguments}: {message}");
    }
}

#[test]
fn scales_and_given_groups_reach_the_json() {
    use serde_json::json as value;
    let steps = &json("scan - --from 0.1 --to 2", TRIANGLES)["steps"];
    assert_eq!(steps[1]["membership"], value!([0, 0, 0, 1, 1, 1]));
    assert!(steps[0]["from"] == 0.1 && (number(&steps[0]["to"]) - 2.0 / 7.0).abs() < 1e-12);

    let club = String::from_utf8(run(&["generate", "karate"], "").stdout).unwrap();
    let two = json("optimize - --communities 2 --seed 7", &club);
    assert!(two["seed"] == 7 && number(&two["gamma"]) < 1.0);

    let folder = tempfile::tempdir().unwrap();
    let labels = folder.path().join("labels.csv");
    let with_labels = |arguments: &str, text: &str, graph: &str| {
        std::fs::write(&labels, text).unwrap();
        let arguments = arguments.split(' ').chain([labels.to_str().unwrap(), "--json"]);
        serde_json::from_slice::<Value>(&run(&arguments.collect::<Vec<_>>(), graph).stdout).unwrap()
    };
    let fixed = with_labels("optimize - --fix --start", "node,community\na,x\nf,x\n", TRIANGLES);
    assert_eq!(fixed["best"]["membership"][0], fixed["best"]["membership"][5]);

    let rows =
        two["nodes"].as_array().unwrap().iter().zip(two["best"]["membership"].as_array().unwrap());
    let rows: String = rows.map(|(node, label)| format!("{node},side{label}\n")).collect();
    let analysis = with_labels(
        "analyze - --sweeps 200 --partition",
        &format!("node,community\n{rows}"),
        &club,
    );
    let first = &analysis["tested"]["communities"][0];
    assert!(first["label"] == "side0" && first["distinct"] == true && first["divisible"] == false);
    assert_eq!(analysis["tested"]["merged"]["membership"], two["best"]["membership"]);
    assert_eq!(analysis["levels"][0]["membership"], analysis["distinct"]["membership"]);
}
