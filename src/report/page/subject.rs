//! An analysis with the names, ranks and colours that all sections share.

use std::cmp::Reverse;

use maud::{Markup, html};

use crate::analysis::{Analysis, Description, Grouping, Verdict};
use crate::error::Result;
use crate::report::plot::colour::{Colour, MUTED};
use crate::report::plot::heat_map::Colouring;
use crate::report::plot::thermal::scaled;
use crate::report::text::{number, shortened};

/// Longer names are cut short, which bounds the size of the page.
const LONGEST_NAME: usize = 60;

pub(super) struct Subject<'a> {
    pub(super) analysis: &'a Analysis,
    /// The communities that the page shows, and their figures.
    pub(super) grouping: Grouping,
    pub(super) shown: Description<'a>,
    pub(super) colouring: Option<Colouring<'a>>,
    /// The numbers of the communities, the largest first.
    pub(super) by_size: Vec<usize>,
    ranks: Vec<usize>,
}

impl<'a> Subject<'a> {
    pub(super) fn new(
        analysis: &'a Analysis,
        annotations: Option<&'a [Option<String>]>,
    ) -> Result<Self> {
        // A single community leaves nothing to draw.
        let grouping = match analysis.distinct.partition.community_count() {
            1 => Grouping::Consensus,
            _ => analysis.communities_from,
        };
        let shown = analysis.description(grouping);
        let mut by_size: Vec<usize> = (0..shown.communities.len()).collect();
        by_size.sort_by_key(|&community| Reverse(shown.communities[community].size));
        let mut ranks = vec![0; by_size.len()];
        by_size.iter().enumerate().for_each(|(rank, &community)| ranks[community] = rank);
        let colouring = Colouring::new(&analysis.graph, annotations)?;
        Ok(Self { analysis, grouping, shown, colouring, by_size, ranks })
    }

    /// What the shown communities are called.
    pub(super) fn kind(&self) -> &'static str {
        match self.grouping {
            Grouping::Distinct => "distinct communities",
            Grouping::Consensus => "communities of the consensus",
        }
    }

    /// A warning for every section that shows communities, unless some are real.
    pub(super) fn caution(&self) -> Markup {
        let verdict = self.analysis.verdict;
        html! {
            @if verdict != Verdict::Robust {
                p class={ "caution " (verdict) } {
                    "The verdict is " (verdict) ", so the groups below are not shown to be real. "
                    "Noise falls into such groups too."
                }
            }
        }
    }

    pub(super) fn name(&self, node: usize) -> String {
        shortened(&self.analysis.graph.name(node), LONGEST_NAME)
    }

    pub(super) fn annotation(&self, node: usize) -> Option<String> {
        Some(shortened(self.colouring.as_ref()?.label(node)?, LONGEST_NAME))
    }

    pub(super) fn community_of(&self, node: usize) -> usize {
        self.shown.nodes[node].community
    }

    /// Whether the node is a community of its own.
    pub(super) fn is_alone(&self, node: usize) -> bool {
        self.shown.communities[self.community_of(node)].size == 1
    }

    /// Up to `count` of these nodes, from the highest degree down.
    pub(super) fn hubs(&self, nodes: &[usize], count: usize) -> Vec<usize> {
        let (mut nodes, degrees) = (nodes.to_vec(), self.analysis.graph.degrees());
        nodes.sort_by(|&a, &b| degrees[b].total_cmp(&degrees[a]));
        nodes.truncate(count);
        nodes
    }

    /// The names of these nodes, with an ellipsis if they are only some of a `total`.
    pub(super) fn names(&self, nodes: &[usize], total: usize) -> String {
        let names: Vec<String> = nodes.iter().map(|&node| self.name(node)).collect();
        names.join(", ") + if total > nodes.len() { ", …" } else { "" }
    }

    pub(super) fn colour(&self, community: usize) -> Colour {
        match self.shown.communities[community].size {
            1 => MUTED,
            _ => Colour::category(self.ranks[community]),
        }
    }

    /// A community's number, with its colour.
    pub(super) fn badge(&self, community: usize) -> Markup {
        html! { (community) i.swatch style={ "background:" (self.colour(community)) } {} }
    }

    /// m·T
    pub(super) fn scaled(&self, temperature: f64) -> f64 {
        scaled(self.analysis.sampled_graph(), temperature)
    }

    /// Names the temperature at which the consensus, the tree and the tables are taken.
    pub(super) fn working_temperature(&self) -> String {
        format!("m·T = {}", number(self.scaled(self.analysis.temperature)))
    }
}
