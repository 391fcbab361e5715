//! `thermodularity analyze`

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value, json};
use thermodularity::analysis::{Analysis, Analyzer, Node, Table, Verdict, overlapping};
use thermodularity::{Sampler, io, report};

use crate::files::{Files, all_written};
use crate::input::LabelOptions;
use crate::options::Options;
use crate::output::{self, number};
use crate::sample::{self, Length};
use crate::save::Save;
use crate::session::Session;
use crate::{Result, progress};

const LISTED_COMMUNITIES: usize = 20;
const LISTED_NODES: usize = 10;
const LISTED_MEMBERSHIPS: usize = 4;
/// The frequencies at which the hierarchy is cut for the summary.
const CUTS: [f64; 5] = [0.9, 0.7, 0.5, 0.3, 0.1];

#[derive(Args)]
pub struct Analyze {
    #[command(flatten)]
    options: Options,

    /// Write a page with the verdict, plots and tables, which needs no network connection
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,

    /// Colour the report by labels: a file with a node and a label on each line, or a node attribute
    #[arg(long, value_name = "FILE", requires = "report")]
    annotations: Option<PathBuf>,

    /// Write the communities, nodes, hierarchy and curves as CSV files into this folder
    #[arg(long, value_name = "FOLDER")]
    tables: Option<PathBuf>,

    /// Delete leaves first, and put each back with the node that it hung from
    #[arg(long)]
    prune_leaves: bool,

    /// The number of null networks [default: from 24 to 199, by the sampler's work]
    #[arg(long, value_name = "N")]
    nulls: Option<usize>,

    /// The temperature of the consensus, the overlaps and the hierarchy [default: chosen from the run]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    temperature: Option<f64>,

    #[command(flatten)]
    length: Length,

    #[command(flatten)]
    save: Save,

    #[command(flatten)]
    labels: LabelOptions,
}

impl Analyze {
    pub fn run(&self) -> Result<()> {
        let mut session = Session::open(&self.options, self.files()?)?;
        let annotations =
            self.annotations.as_ref().map(|it| self.labels.labels(&session.loaded, it));
        let annotations = annotations.transpose()?.map(|labels| labels.values);
        let watcher = progress::watch()?;
        let analysis = session.compute(|graph, variant| {
            let analyzer = Analyzer::from(self.length.apply(Sampler::new(graph, variant))?);
            let analyzer = self.temperature.into_iter().fold(analyzer, Analyzer::temperature);
            (self.nulls.into_iter().fold(analyzer, Analyzer::nulls))
                .prune_leaves(self.prune_leaves)
                .seed(self.options.seed)
                .progress(watcher)
                .run()
        })?;
        if let Some(chosen) = self.temperature.filter(|&chosen| chosen != analysis.temperature) {
            let [chosen, used] = [chosen, analysis.temperature].map(number);
            output::note(format_args!(
                "note: the temperature {chosen} is below all that were sampled, so {used} is used"
            ));
        }
        let mut outcomes = vec![session.print(|| fields(&analysis), || text(&analysis))];
        outcomes.extend(
            self.report.iter().map(|path| write_report(path, &analysis, annotations.as_deref())),
        );
        for (table, path) in self.table_paths() {
            let outcome = io::write_atomically(path, |file| analysis.write_csv(table, file));
            outcomes.push(outcome.map_err(Into::into));
        }
        let figure = |of: fn(&Node) -> f64| analysis.nodes.iter().map(of).collect();
        let figures = [
            ("frequency", figure(|node| node.frequency)),
            ("overlapping", figure(|node| node.overlapping.into())),
        ];
        outcomes.push(self.save.write(&session.loaded, &analysis.consensus.partition, &figures));
        all_written(outcomes)
    }

    fn files(&self) -> Result<Files> {
        let mut files = self.save.files()?.reads(&self.annotations);
        files = self.report.iter().fold(files, |files, path| files.writes(path, is_report));
        files = self.tables.as_deref().into_iter().fold(files, Files::makes);
        for (table, path) in self.table_paths() {
            files = files.writes(path, move |start| is_table(table, start));
        }
        Ok(files)
    }

    fn table_paths(&self) -> impl Iterator<Item = (Table, PathBuf)> {
        self.tables.iter().flat_map(|folder| {
            Table::ALL.iter().map(|&table| (table, folder.join(table.file_name())))
        })
    }
}

fn write_report(
    path: &Path,
    analysis: &Analysis,
    annotations: Option<&[Option<String>]>,
) -> Result<()> {
    let page = report::html(analysis, annotations)?;
    Ok(io::write_atomically(path, |file| file.write_all(page.as_bytes()))?)
}

fn is_report(start: &str) -> bool {
    start.starts_with("<!DOCTYPE html><html") && start.contains("<title>Community structure: ")
}

/// Whether a file starts with a table's first headings, quoted as we do. Later ones may change.
fn is_table(table: Table, start: &str) -> bool {
    start.starts_with(match table {
        Table::Communities => r#""community","size","cohesion""#,
        Table::Nodes | Table::Memberships => r#""node","community","frequency""#,
        Table::Cohesion => r#""community","temperature""#,
        Table::Hierarchy => r#""branch","left","right""#,
        Table::Temperatures => r#""temperature","scaled_temperature""#,
        Table::Nulls => r#""modularity""#,
        _ => return false,
    })
}

fn fields(analysis: &Analysis) -> Value {
    let mut object = sample::fields(analysis.sampled_graph(), &analysis.ensemble);
    let own = [
        ("best", json!(analysis.best)),
        ("verdict", json!(analysis.verdict)),
        ("evidence", json!(analysis.evidence)),
        ("p_value", json!(analysis.significance.p_value)),
        ("z_score", json!(analysis.significance.z_score)),
        ("significance", json!(analysis.significance)),
        ("robustness", json!(analysis.robustness)),
        ("consensus", json!(analysis.consensus)),
        ("consensus_temperature", json!(analysis.temperature)),
        ("communities", json!(analysis.communities)),
        ("cohesion_temperatures", json!(analysis.temperatures)),
        ("node_memberships", json!(analysis.nodes)),
        ("overlapping", json!(overlapping(&analysis.nodes))),
        ("hierarchy", json!(analysis.hierarchy)),
        ("pruned_leaves", json!(analysis.pruned.as_ref().map_or(0, |it| it.leaf_count()))),
    ];
    own.into_iter().for_each(|(name, value)| object[name] = value);
    object
}

fn text(analysis: &Analysis) -> String {
    let summary = sample::summary(analysis.sampled_graph(), &analysis.ensemble);
    let pruning = analysis.pruned.as_ref().map_or(String::new(), |pruned| {
        format!("Sampled without {} leaves:\n", pruned.leaf_count())
    });
    let parts = [verdict, communities, shared_nodes, levels].map(|part| part(analysis));
    format!("{}\n{pruning}{summary}", parts.join("\n"))
}

fn verdict(analysis: &Analysis) -> String {
    let verdict = analysis.verdict;
    let evidence = analysis.evidence.iter().map(|sentence| format!("  {sentence}\n"));
    let warning = match verdict {
        Verdict::Chance => "  Random networks have communities like those below, solid ones too.\n",
        _ => "",
    };
    format!("Verdict: {verdict}. {}\n{}{warning}", verdict.meaning(), evidence.collect::<String>())
}

fn communities(analysis: &Analysis) -> String {
    let edges = analysis.sampled_graph().edge_count() as f64;
    let members = analysis.consensus.partition.communities();
    let mut labels: Vec<usize> = (0..members.len()).collect();
    labels.sort_by_key(|&label| Reverse(members[label].len()));
    let row = |&label: &usize| {
        let community = &analysis.communities[label];
        vec![
            label.to_string(),
            community.size.to_string(),
            if community.size > 1 { format!("{:.2}", community.cohesion) } else { "–".into() },
            community.melting_temperature.map_or("–".into(), |at| output::rounded(edges * at, 2)),
            community.state().into(),
            output::members(&analysis.graph, &members[label]),
        ]
    };
    let headings = ["community", "size", "cohesion", "melts at m·T", "state", ""];
    let table = output::table(&headings, labels.iter().take(LISTED_COMMUNITIES).map(row));
    let title = format!("Consensus at m·T = {}", number(edges * analysis.temperature));
    let headline = output::headline(&title, &analysis.consensus);
    format!("{headline}\n{table}{}", remainder(labels.len(), LISTED_COMMUNITIES))
}

fn shared_nodes(analysis: &Analysis) -> String {
    let shared = overlapping(&analysis.nodes);
    if shared.is_empty() {
        return "No node is shared between communities.\n".into();
    }
    let row = |&node: &usize| {
        let memberships = analysis.nodes[node].memberships.iter().take(LISTED_MEMBERSHIPS);
        let shares = memberships.map(|it| format!("{:.2} with {}", it.frequency, it.community));
        vec![output::members(&analysis.graph, &[node]), shares.collect::<Vec<_>>().join(", ")]
    };
    let table = output::table(&["node", ""], shared.iter().take(LISTED_NODES).map(row));
    let rest = remainder(shared.len(), LISTED_NODES);
    format!("Overlapping nodes, and how often they sit with each community:\n\n{table}{rest}")
}

fn levels(analysis: &Analysis) -> String {
    let row = |frequency: f64| {
        let sizes = analysis.hierarchy.cut(frequency).sizes();
        let lone = sizes.iter().filter(|&&size| size == 1).count();
        let largest = sizes.iter().copied().max().unwrap_or(0);
        let counts = [sizes.len() - lone, largest, lone].map(|count| count.to_string());
        [frequency.to_string()].into_iter().chain(counts).collect()
    };
    let table = output::table(&["frequency", "groups", "largest", "lone nodes"], CUTS.map(row));
    format!("Hierarchy, cut where groups are together at least this often:\n\n{table}")
}

fn remainder(count: usize, listed: usize) -> String {
    match count.saturating_sub(listed) {
        0 => String::new(),
        more => format!("and {more} more; --report, --tables and --json have them all\n"),
    }
}
