//! Results in the shape that the command prints and Python returns. Needs the features `json` and
//! `serde`. A result that has no function here is serialized as it is.
//!
//! ```
//! use thermodularity::{NgModularity, Sampler, generate, json};
//!
//! let graph = generate::karate_club();
//! let ensemble = Sampler::new(&graph, NgModularity).sweeps(100).run()?;
//! assert!(json::ensemble(&graph, &ensemble)["temperatures"][0]["modularity_error"].is_number());
//! # Ok::<(), thermodularity::Error>(())
//! ```

use serde::Serialize;
use serde_json::{Value, json};

use crate::analysis::{Analysis, Community, Hierarchy, Level, Node, Tested, overlapping};
use crate::borders::{Border, Distinction};
use crate::ensemble::{Averages, Ensemble};
use crate::graph::Graph;
use crate::spectral::LeadingModule;

/// The fields of two objects as one.
pub fn joined(own: impl Serialize, common: Value) -> impl Serialize {
    #[derive(Serialize)]
    struct Joined<T> {
        #[serde(flatten)]
        own: T,
        #[serde(flatten)]
        common: Value,
    }
    Joined { own, common }
}

/// What every result says of its graph, but for the names of the nodes: its size, and any sides
/// and layers.
pub fn graph(graph: &Graph) -> Value {
    let (nodes, edges, weight) = (graph.node_count(), graph.edge_count(), graph.total_weight());
    let mut object = json!({ "graph": { "nodes": nodes, "edges": edges, "total_weight": weight } });
    if let Some(sides) = graph.sides() {
        object["sides"] = sides.iter().map(|&side| u8::from(side)).collect();
    }
    if let Some(layers) = graph.layers() {
        let (nodes, places): (Vec<&str>, Vec<&str>) = layers.named_places().unzip();
        let (names, coupling) = (layers.layer_names(), layers.coupling());
        object["layers"] =
            json!({ "names": names, "coupling": coupling, "node": nodes, "layer": places });
    }
    object
}

/// The averages at one temperature, each with its `_error`.
pub fn averages(graph: &Graph, at: &Averages) -> Value {
    let mut row = flattened(json!(at));
    row["scaled_temperature"] = json!(at.temperature * graph.edge_count() as f64);
    row
}

/// The result of the sampler on this graph.
pub fn ensemble(graph: &Graph, ensemble: &Ensemble) -> Value {
    let mut object = flattened(json!(ensemble));
    object["temperatures"] = ensemble.temperatures.iter().map(|at| averages(graph, at)).collect();
    object["peaks"] = ensemble.peaks.iter().map(|peak| flattened(json!(peak))).collect();
    object
}

/// Turns each estimate `name` of an object into the numbers `name` and `name_error`.
fn flattened(object: Value) -> Value {
    let Value::Object(fields) = object else { return object };
    let split = |(name, field): (String, Value)| match (field.get("value"), field.get("error")) {
        (Some(value), Some(error)) => {
            vec![(name.clone(), value.clone()), (name + "_error", error.clone())]
        }
        _ => vec![(name, field)],
    };
    Value::Object(fields.into_iter().flat_map(split).collect())
}

/// The result of a bisection.
pub fn leading_module(leading: &LeadingModule) -> Value {
    let mut object = json!(leading);
    object["eigenvector"] = leading.eigenvector.iter().copied().collect();
    object["indivisible"] = json!(leading.is_indivisible());
    object
}

/// The result of a test of borders, with the user's label for each community that was given.
pub fn distinction(found: &Distinction, given_labels: Option<&[String]>) -> Value {
    let mut object = json!(found);
    object["given_labels"] = json!(given_labels);
    object
}

/// The result of an analysis, which has the fields of its [`ensemble`] too.
pub fn analysis(analysis: &Analysis) -> impl Serialize {
    let mut object = ensemble(analysis.sampled_graph(), &analysis.ensemble);
    let own = [
        ("best", json!(analysis.best)),
        ("verdict", json!(analysis.verdict)),
        ("evidence", json!(analysis.evidence)),
        ("p_value", json!(analysis.significance.p_value)),
        ("z_score", json!(analysis.significance.z_score)),
        ("significance", json!(analysis.significance)),
        ("distinct", json!(analysis.distinct)),
        ("robustness", json!(analysis.robustness)),
        ("settling", json!(analysis.settling)),
        ("seed", json!(analysis.seed)),
        ("overran", json!(analysis.overran)),
        ("consensus", json!(analysis.consensus)),
        ("consensus_temperature", json!(analysis.temperature)),
        ("cohesion_temperatures", json!(analysis.temperatures)),
        ("overlapping", json!(overlapping(&analysis.nodes))),
        ("pruned_leaves", json!(analysis.pruned.as_ref().map_or(0, |it| it.leaf_count()))),
    ];
    own.into_iter().for_each(|(name, value)| object[name] = value);
    AnalysisFields {
        short: object,
        borders: &analysis.borders,
        levels: &analysis.levels,
        tested: analysis.tested.as_ref(),
        distinct_communities: &analysis.distinct_communities,
        distinct_memberships: &analysis.distinct_nodes,
        communities: &analysis.communities,
        node_memberships: &analysis.nodes,
        hierarchy: &analysis.hierarchy,
    }
}

/// The long lists are written straight from the analysis, since as a `Value` they
/// would take more memory than the whole run.
#[derive(Serialize)]
struct AnalysisFields<'a> {
    #[serde(flatten)]
    short: Value,
    borders: &'a [Border],
    levels: &'a [Level],
    #[serde(skip_serializing_if = "Option::is_none")]
    tested: Option<&'a Tested>,
    distinct_communities: &'a [Community],
    distinct_memberships: &'a [Node],
    communities: &'a [Community],
    node_memberships: &'a [Node],
    hierarchy: &'a Hierarchy,
}
