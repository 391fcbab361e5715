//! The results as CSV tables.

mod scales;

use std::io::{self, Write};

use super::description::Description;
use super::result::Analysis;
use crate::io::{Cell, write_csv};

/// A table that [`Analysis::write_csv`] writes. Communities are those of
/// [`communities_from`](Analysis::communities_from), unless a table says otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Table {
    /// A row for each community: its size, cohesion, melting temperature and whether it is solid.
    Communities,
    /// A row for each node: its community and the next most frequent one, and whether it overlaps.
    Nodes,
    /// A row for each node and each community that it sits with.
    Memberships,
    /// A row for each community and each temperature.
    Cohesion,
    /// A row for each merge of the hierarchy. Branches below n are rows of the table of nodes.
    Hierarchy,
    /// A row for each temperature of the ensemble, with its averages.
    Temperatures,
    /// A row for each null network, with its score.
    Nulls,
    /// A row for each pair of adjacent distinct communities, with the evidence on their border.
    Borders,
    /// A row for each community of each level, with its parent. Levels are numbered from 1.
    Levels,
    /// A row for each node and each level, with its community there.
    NodeLevels,
    /// A row for each community of the [given partition](Analysis::tested), if there is one.
    Tested,
    /// A row for each node, with how firmly it belongs to its given community.
    TestedNodes,
}

impl Table {
    /// Every table.
    pub const ALL: &[Self] = &[
        Self::Communities,
        Self::Nodes,
        Self::Memberships,
        Self::Cohesion,
        Self::Hierarchy,
        Self::Temperatures,
        Self::Nulls,
        Self::Borders,
        Self::Levels,
        Self::NodeLevels,
        Self::Tested,
        Self::TestedNodes,
    ];

    /// The names of its columns.
    pub fn headings(self) -> &'static [&'static str] {
        match self {
            Self::Communities => &[
                "community",
                "size",
                "cohesion",
                "melting_temperature",
                "solid",
                "cohesion_error",
                "melting_temperature_error",
            ],
            Self::Nodes => &[
                "node",
                "community",
                "frequency",
                "alternative",
                "alternative_frequency",
                "overlapping",
                "frequency_error",
                "alternative_frequency_error",
            ],
            Self::Memberships => &["node", "community", "frequency", "frequency_error"],
            Self::Cohesion => &["community", "temperature", "cohesion", "cohesion_error"],
            Self::Hierarchy => &["branch", "left", "right", "frequency", "size"],
            Self::Temperatures => &[
                "temperature",
                "scaled_temperature",
                "modularity",
                "modularity_error",
                "heat_capacity",
                "entropy",
                "communities",
                "community_size",
                "lambda2",
                "converged",
            ],
            Self::Nulls => &["modularity"],
            Self::Borders => &[
                "community",
                "neighbour",
                "links",
                "expected_links",
                "p_value",
                "blur",
                "blur_limit",
                "finding",
                "negative_links",
                "expected_negative_links",
            ],
            Self::Levels => &["level", "community", "parent", "size", "gamma_from", "gamma_to"],
            Self::NodeLevels => &["node", "level", "community"],
            Self::Tested => &[
                "label",
                "size",
                "cohesion",
                "distinct",
                "joins",
                "merged_into",
                "divisible",
                "parts",
                "cohesion_error",
            ],
            Self::TestedNodes => &[
                "node",
                "label",
                "merged_into",
                "frequency",
                "alternative",
                "alternative_frequency",
                "frequency_error",
            ],
        }
    }

    /// A name for its file, such as `nodes.csv`.
    pub fn file_name(self) -> String {
        match self {
            Self::NodeLevels => "node_levels.csv".into(),
            Self::TestedNodes => "tested_nodes.csv".into(),
            _ => format!("{self:?}.csv").to_lowercase(),
        }
    }
}

impl Analysis {
    /// Writes a table as CSV that is safe to open in a spreadsheet: names stay text, whatever they
    /// start with. Yes and no are 1 and 0, and a value that does not exist is an empty cell.
    ///
    /// ```
    /// use thermodularity::analysis::{Analyzer, Table};
    /// use thermodularity::{NgModularity, generate};
    ///
    /// let analysis = Analyzer::new(generate::karate_club(), NgModularity).run()?;
    /// let mut file = Vec::new();
    /// analysis.write_csv(Table::Nodes, &mut file)?;
    /// assert_eq!(String::from_utf8(file)?.lines().count(), 1 + 34);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If `output` fails.
    pub fn write_csv(&self, table: Table, mut output: impl Write) -> io::Result<()> {
        let write = match table {
            Table::Communities => communities,
            Table::Nodes => nodes,
            Table::Memberships => memberships,
            Table::Cohesion => cohesion,
            Table::Hierarchy => hierarchy,
            Table::Temperatures => temperatures,
            Table::Nulls => nulls,
            Table::Borders => borders,
            Table::Levels => scales::levels,
            Table::NodeLevels => scales::node_levels,
            Table::Tested => scales::tested,
            Table::TestedNodes => scales::tested_nodes,
        };
        write(self, &mut output)
    }
}

/// What [`Cell::Number`] leaves empty.
const MISSING: f64 = f64::NAN;

fn communities(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = described(analysis).communities.iter().enumerate().map(|(index, it)| {
        let [melting, melting_error] =
            [it.melting_temperature, it.melting_temperature_error].map(|it| it.unwrap_or(MISSING));
        let (index, size, solid) = (index as f64, it.size as f64, it.solid.into());
        [index, size, it.cohesion, melting, solid, it.cohesion_error, melting_error]
            .map(Cell::Number)
    });
    write_csv(output, Table::Communities.headings(), rows)
}

fn nodes(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = described(analysis).nodes.iter().enumerate().map(|(index, node)| {
        let [other, often, error] = node.alternative().map_or([MISSING; 3], |it| {
            [it.community as f64, it.frequency, node.error_with(it.community).unwrap_or(MISSING)]
        });
        let (own, overlaps) = (node.community as f64, node.overlapping.into());
        let numbers = [own, node.frequency, other, often, overlaps, node.frequency_error, error];
        named(analysis, index, numbers)
    });
    write_csv(output, Table::Nodes.headings(), rows)
}

fn memberships(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = described(analysis).nodes.iter().enumerate().flat_map(|(index, node)| {
        let memberships = node.memberships.iter().zip(&node.membership_errors);
        memberships.map(move |(it, &error)| {
            named(analysis, index, [it.community as f64, it.frequency, error])
        })
    });
    write_csv(output, Table::Memberships.headings(), rows)
}

fn cohesion(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = described(analysis).communities.iter().enumerate().flat_map(|(index, community)| {
        let points = analysis.temperatures.iter().zip(&community.cohesion_curve);
        let errors = community.cohesion_curve_errors.iter().chain(std::iter::repeat(&MISSING));
        points.zip(errors).map(move |((&at, &cohesion), &error)| {
            [index as f64, at, cohesion, error].map(Cell::Number)
        })
    });
    write_csv(output, Table::Cohesion.headings(), rows)
}

fn hierarchy(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = (analysis.graph.node_count()..).zip(analysis.hierarchy.merges()).map(|(id, it)| {
        [id as f64, it.left as f64, it.right as f64, it.frequency, it.size as f64].map(Cell::Number)
    });
    write_csv(output, Table::Hierarchy.headings(), rows)
}

fn temperatures(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let edges = analysis.sampled_graph().edge_count() as f64;
    let rows = analysis.ensemble.temperatures.iter().map(|at| {
        [
            at.temperature,
            at.temperature * edges,
            at.modularity.value,
            at.modularity.error,
            at.heat_capacity.value,
            at.entropy.value,
            at.communities.value,
            at.community_size.value,
            at.lambda2.map_or(MISSING, |lambda2| lambda2.value),
            at.converged.into(),
        ]
        .map(Cell::Number)
    });
    write_csv(output, Table::Temperatures.headings(), rows)
}

fn nulls(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = analysis.significance.null_scores.iter().map(|&score| [Cell::Number(score)]);
    write_csv(output, Table::Nulls.headings(), rows)
}

fn borders(analysis: &Analysis, output: &mut dyn Write) -> io::Result<()> {
    let rows = analysis.borders.iter().map(|it| {
        let ([a, b], blur) = (it.communities.map(|label| label as f64), it.blur.unwrap_or(MISSING));
        let numbers = [a, b, it.links, it.expected_links, it.p_value, blur, it.blur_limit];
        let negative = [it.negative_links, it.expected_negative_links].map(Cell::Number);
        let finding = Cell::Text(it.finding.to_string().into());
        numbers.map(Cell::Number).into_iter().chain([finding]).chain(negative)
    });
    write_csv(output, Table::Borders.headings(), rows)
}

fn described(analysis: &Analysis) -> Description<'_> {
    analysis.description(analysis.communities_from)
}

fn named<const N: usize>(
    analysis: &Analysis,
    node: usize,
    numbers: [f64; N],
) -> impl Iterator<Item = Cell<'_>> {
    [Cell::Text(analysis.graph.name(node))].into_iter().chain(numbers.map(Cell::Number))
}
