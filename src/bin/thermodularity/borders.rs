//! `thermodularity borders`

use std::path::PathBuf;

use clap::Args;
use thermodularity::borders::{Border, BorderTest, Distinction, Standing, closest_first};
use thermodularity::io::Labels;
use thermodularity::{Graph, Partition, json};

use crate::files::all_written;
use crate::input::LabelOptions;
use crate::options::Options;
use crate::save::Save;
use crate::session::Session;
use crate::{Result, levels, output, progress};

const LISTED_BORDERS: usize = 15;
const KEY: &str = "\
\"If mixed\" is the links that the two would have as one group. Blur is 0 at a clean step, and 1 where
they shade into each other. A sharp border has its blur within the limit, and p of at most 0.05,
which is how likely one group is to have a division as good.";

#[derive(Args)]
pub struct Borders {
    /// Test these communities, and join those without a real border: a file, or a node attribute
    #[arg(long, value_name = "PARTITION")]
    partition: Option<PathBuf>,

    #[command(flatten)]
    save: Save,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    labels: LabelOptions,
}

impl Borders {
    pub fn run(&self) -> Result<()> {
        let mut session = Session::open(&self.options, self.save.files()?.reads(&self.partition))?;
        let labels = self.partition.as_ref().map(|it| self.labels.labels(&session.loaded, it));
        let labels = labels.transpose()?;
        let given = labels.as_ref().map(Labels::partition).transpose()?;
        let watch = progress::watch()?;
        let found = session.compute(|graph, variant| {
            let test = BorderTest::new(graph, variant).seed(self.options.seed).progress(watch);
            given.iter().cloned().fold(test, BorderTest::partition).run()
        })?;
        let names = labels.zip(given).map(|(labels, given)| names(labels, &given));
        let saved = self.save.write(&session.loaded, &found.distinct.partition, &[]);
        let fields = || json::distinction(&found, names.as_deref());
        all_written([
            saved,
            session.print(fields, || text(session.graph(), &found, names.as_deref())),
        ])
    }
}

/// The user's own label for each community.
fn names(mut labels: Labels, partition: &Partition) -> Vec<String> {
    let name = |members: Vec<usize>| labels.values[members[0]].take().unwrap_or_default();
    partition.communities().into_iter().map(name).collect()
}

fn text(graph: &Graph, found: &Distinction, given_names: Option<&[String]>) -> String {
    let outcome = match found.distinct.partition.community_count() {
        1 => "No border stands out. That does not prove that there are no communities.\n".into(),
        _ => output::partition("Distinct communities", graph, &found.distinct),
    };
    let borders = match found.given_borders.as_ref().zip(given_names) {
        Some((borders, names)) => {
            table("your communities", borders, |it| output::one_line(&names[it]))
        }
        None => table("them", &found.borders, |label| label.to_string()),
    };
    let rest = match found.given_communities.as_ref().zip(given_names) {
        Some((standings, names)) => doubts(standings, names),
        None => levels::text(&found.levels, &found.distinct.partition),
    };
    let parts = [outcome, borders, rest, format!("Seed {}.", found.seed)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
}

/// The user's communities that should join another, or that hide distinct parts.
fn doubts(standings: &[Standing], names: &[String]) -> String {
    let name = |label: usize| output::one_line(&names[label]);
    let row = |(label, it): (usize, &Standing)| {
        let parts = if it.parts > 1 { it.parts.to_string() } else { "–".into() };
        let row = vec![name(label), it.joins.map_or("–".into(), name), parts];
        (it.joins.is_some() || it.parts > 1).then_some(row)
    };
    let rows: Vec<_> = standings.iter().enumerate().filter_map(row).collect();
    if rows.is_empty() {
        return String::new();
    }
    let rest = output::remainder(rows.len(), LISTED_BORDERS, "--json has them all");
    let headings = ["community", "should join", "distinct parts"];
    let table = output::table(&headings, rows.into_iter().take(LISTED_BORDERS));
    format!("Those of your communities that should be merged or divided:\n\n{table}{rest}")
}

/// The borders with the most mixing, and a key. It is empty if there are none.
pub fn table(between: &str, borders: &[Border], name: impl Fn(usize) -> String) -> String {
    if borders.is_empty() {
        return String::new();
    }
    let borders = closest_first(borders);
    let is_signed = borders.iter().any(|border| border.expected_negative_links > 0.0);
    let links = |positive: f64, negative: f64| match is_signed {
        true => format!("+{} −{}", output::rounded(positive, 3), output::rounded(negative, 3)),
        false => output::rounded(positive, 3),
    };
    let row = |border: &&Border| {
        let [first, second] = border.communities.map(&name);
        vec![
            first,
            second,
            links(border.links, border.negative_links),
            links(border.expected_links, border.expected_negative_links),
            if border.p_value < 0.001 { "<0.001".into() } else { format!("{:.3}", border.p_value) },
            border.blur.map_or("–".into(), |blur| format!("{blur:.2}")),
            format!("{:.2}", border.blur_limit),
            border.finding.to_string(),
        ]
    };
    let headings = ["community", "neighbour", "links", "if mixed", "p", "blur", "limit", "finding"];
    let table = output::table(&headings, borders.iter().take(LISTED_BORDERS).map(row));
    let rest = output::remainder(borders.len(), LISTED_BORDERS, "--json has them all");
    format!(
        "Borders between {between}, the closest first:\n\n{table}{rest}\n{KEY}\nA remote one decides nothing, as both sides have closer neighbours.\n"
    )
}
