use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use thermodularity::io::write_edge_list;

use crate::network;

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    write_edge_list(&network(), fs::File::create(folder.path().join("graph.edges")).unwrap())
        .unwrap();
    folder
}

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_thermodularity"));
    command.current_dir(folder).args(arguments.split_whitespace()).stdin(Stdio::null());
    command
}

fn printed(folder: &Path, arguments: &str) -> Vec<u8> {
    let Output { status, stdout, stderr } = command(folder, arguments).output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    stdout
}

fn refusal(folder: &Path, arguments: &str) -> String {
    let output = command(folder, arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_saved_run_gives_the_outputs_of_the_run_itself() {
    let folder = folder();
    let at = folder.path();
    let outputs =
        |to| format!("--json --report {to}.html --tables {to} --figures {to} -o {to}.csv");
    let first =
        printed(at, &format!("analyze graph.edges --sweeps 200 --save run {}", outputs("a")));
    fs::remove_file(at.join("graph.edges")).unwrap();
    assert!(first == printed(at, &format!("report run {}", outputs("b"))));
    let listed = fs::read_dir(at.join("a")).unwrap().map(|file| file.unwrap().file_name());
    let inside = listed.map(|name| format!("/{}", name.display()));
    for end in inside.chain([".html".into(), ".csv".into()]) {
        let [a, b] = ["a", "b"].map(|start| fs::read(at.join(format!("{start}{end}"))).unwrap());
        assert!(a == b, "{end}");
    }

    fs::write(at.join("labels.csv"), "node,label\n0,pioneer\n1,pioneer\n").unwrap();
    assert!(first != printed(at, "report run --json --temperature 0.002"));
    printed(at, "report run --report b.html --annotations labels.csv");
    assert!(fs::read_to_string(at.join("b.html")).unwrap().contains("pioneer"));
    assert!(refusal(at, "report labels.csv").contains("labels.csv: this file is not a saved run"));
    assert!(refusal(at, "report run --report run --overwrite").contains("an input"));
}

#[test]
fn a_saved_run_of_the_sampler_gives_its_curves() {
    let folder = folder();
    let first = printed(folder.path(), "sample graph.edges --sweeps 50 --save run");
    assert_eq!(first, printed(folder.path(), "report run"));
    assert!(refusal(folder.path(), "report run --report page.html").contains("run of `sample`"));
    assert!(refusal(folder.path(), "sample graph.edges --save a --checkpoint a").contains("two"));
}

#[test]
fn a_command_that_is_killed_again_and_again_gives_the_same_bytes() {
    let folder = folder();
    let job = "analyze graph.edges --sweeps 1500 --json";
    let kept = format!("{job} --checkpoint kept --checkpoint-every 0.02");
    for (turn, life) in [30, 170, 90, 250, 130].into_iter().enumerate() {
        let mut killed = command(folder.path(), &format!("{kept} --threads {}", 1 + turn % 3));
        let mut child = killed.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(life));
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    assert!(printed(folder.path(), &kept) == printed(folder.path(), job));
    assert!(refusal(folder.path(), &format!("{kept} --seed 1")).contains("another seed"));
}
