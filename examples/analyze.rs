//! Says whether a network's communities are real: `cargo run --example analyze [GRAPH]`.

use thermodularity::analysis::{Analyzer, overlapping};
use thermodularity::{NgModularity, Result, generate, io};

fn main() -> Result<()> {
    let graph = match std::env::args_os().nth(1) {
        Some(path) => io::read_graph(path)?,
        None => generate::karate_club(),
    };
    let analysis = Analyzer::new(&graph, NgModularity).run()?;

    println!("{}: {}", analysis.verdict, analysis.evidence.join(" "));
    for (label, community) in analysis.distinct_communities.iter().enumerate() {
        println!("community {label} has {} nodes, and is {}", community.size, community.state());
    }
    for node in overlapping(&analysis.distinct_nodes) {
        let frequency = analysis.distinct_nodes[node].largest_frequency();
        println!("node {} is shared: its largest frequency is {frequency:.2}", graph.name(node));
    }
    println!("the two main branches have {:?} nodes", analysis.hierarchy.cut_into(2).sizes());
    Ok(())
}
