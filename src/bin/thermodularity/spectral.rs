//! `thermodularity bisect` and `thermodularity ssgb`

use clap::{Args, ValueEnum};
use thermodularity::spectral::{self, LeadingModule, Split, SplitRule, SplitTree};
use thermodularity::{Graph, json};

use crate::files::all_written;
use crate::options::Options;
use crate::save::Save;
use crate::session::Session;
use crate::{Result, output, progress};

const LISTED_SPLITS: usize = 30;
const LISTED_SIDES: usize = 6;

#[derive(Args)]
struct Shared {
    /// The relative residual of each eigenvector
    #[arg(long, value_name = "X", default_value = "1e-8", allow_hyphen_values = true)]
    tolerance: f64,

    #[command(flatten)]
    save: Save,

    #[command(flatten)]
    options: Options,
}

#[derive(Args)]
pub struct Bisect {
    /// Widen the module to x + εy ≥ 0, where y is the Perron vector of a connected graph
    #[arg(long, value_name = "EPSILON", default_value_t = 0.0, allow_hyphen_values = true)]
    shift: f64,

    #[command(flatten)]
    shared: Shared,
}

impl Bisect {
    pub fn run(&self) -> Result<()> {
        let Shared { tolerance, ref save, ref options } = self.shared;
        let mut session = Session::open(options, save.files()?)?;
        let watch = progress::watch()?;
        let leading = session.compute(|graph, variant| {
            let bisection = spectral::Bisection::new(graph, variant).shift(self.shift);
            let bisection = bisection.check_uniqueness(true);
            bisection.tolerance(tolerance).seed(options.seed).progress(watch).run()
        })?;
        let columns = [("eigenvector", leading.eigenvector.to_vec())];
        let saved = save.write(&session.loaded, &leading.best.partition, &columns);
        let fields = || json::leading_module(&leading);
        all_written([saved, session.print(fields, || describe_module(session.graph(), &leading))])
    }
}

fn describe_module(graph: &Graph, leading: &LeadingModule) -> String {
    let LeadingModule { eigenvalue, residual, products, .. } = *leading;
    let finding = if eigenvalue <= 0.0 {
        "The graph is indivisible: no set of nodes has a positive modularity.".into()
    } else if leading.is_indivisible() {
        "The graph is indivisible: the leading module holds every node.".into()
    } else {
        let (size, share) = (leading.module.len(), leading.module_modularity);
        let label = leading.best.partition.labels()[leading.module[0]];
        let warning = if leading.gain > 0.0 { "" } else { "\nThis split does not raise Q." };
        format!("Leading module: community {label}, of size {size}, with Q = {share:.6}{warning}")
    };
    let is_split = !leading.is_indivisible();
    let mut notes = String::new();
    if is_split && leading.unique == Some(false) {
        notes += "The eigenvector is not unique, so another --seed may give another split.\n";
    }
    if is_split && !leading.theorem_applies {
        notes += "The module need not be connected: that theorem does not hold for this variant.\n";
    }
    format!(
        "Leading eigenvalue: {} (residual {residual:.1e}, {products} products)\n{finding}\n{notes}\n{}",
        output::number(eigenvalue),
        output::partition("Bisection", graph, &leading.best)
    )
}

#[derive(Args)]
pub struct Ssgb {
    /// Improve each split by moving nodes between its sides
    #[arg(long)]
    refine: bool,

    /// The matrix that splits each part
    #[arg(long, default_value = "corrected")]
    restriction: Restriction,

    /// Stop at this many communities, taking the best splits first
    #[arg(long, value_name = "K")]
    max_communities: Option<usize>,

    #[command(flatten)]
    shared: Shared,
}

#[derive(Clone, Copy, ValueEnum)]
enum Restriction {
    /// The submatrix with its row sums taken off the diagonal, as in Newman's method
    Corrected,
    /// The submatrix as it is
    Principal,
    /// The variant applied afresh to the subgraph
    Rebuilt,
}

impl Ssgb {
    pub fn run(&self) -> Result<()> {
        let Shared { tolerance, ref save, ref options } = self.shared;
        let mut session = Session::open(options, save.files()?)?;
        let watch = progress::watch()?;
        let restriction = match self.restriction {
            Restriction::Corrected => spectral::Restriction::RowSumCorrected,
            Restriction::Principal => spectral::Restriction::Principal,
            Restriction::Rebuilt => spectral::Restriction::Rebuilt,
        };
        let tree = session.compute(|graph, variant| {
            let mut ssgb = spectral::Ssgb::new(graph, variant).restriction(restriction);
            if let Some(limit) = self.max_communities {
                ssgb = ssgb.max_communities(limit);
            }
            ssgb.refine(self.refine).tolerance(tolerance).seed(options.seed).progress(watch).run()
        })?;
        let saved = save.write(&session.loaded, &tree.best.partition, &[]);
        let text = || {
            let communities = output::partition("SSGB", session.graph(), &tree.best);
            format!("{}\n{communities}", describe_splits(&tree))
        };
        all_written([saved, session.print(|| &tree, text)])
    }
}

/// A table of the splits nearest to the root.
fn describe_splits(tree: &SplitTree) -> String {
    if tree.splits.is_empty() {
        return "No split was made.\n".into();
    }
    let mut splits: Vec<(usize, &Split)> = tree.splits.iter().enumerate().collect();
    splits.sort_by_key(|(_, split)| split.depth);
    splits.truncate(LISTED_SPLITS);
    splits.sort_by_key(|&(index, _)| index);
    let rows = splits.iter().map(|&(index, split)| {
        vec![
            index.to_string(),
            split.parent.map_or(String::new(), |parent| parent.to_string()),
            split.eigenvalue.map_or(String::new(), output::number),
            format!("{:.6}", split.gain),
            describe_sides(tree, split),
        ]
    });
    let table = output::table(&["split", "parent", "eigenvalue", "gain", ""], rows);
    match tree.splits.len() - splits.len() {
        0 => table,
        more => format!("{table}and {more} more; --json gives the whole tree\n"),
    }
}

fn describe_sides(tree: &SplitTree, split: &Split) -> String {
    let sizes: Vec<usize> = tree.sides(split).map(<[usize]>::len).collect();
    let mut terms: Vec<String> = sizes.iter().take(LISTED_SIDES).map(usize::to_string).collect();
    terms.extend((sizes.len() > LISTED_SIDES).then(|| "…".into()));
    let note = match split.rule {
        SplitRule::Components => format!(" ({} components)", sizes.len()),
        SplitRule::ComponentGroups => " (groups of components)".into(),
        _ => String::new(),
    };
    format!("{} nodes → {}{note}", sizes.iter().sum::<usize>(), terms.join(" + "))
}
