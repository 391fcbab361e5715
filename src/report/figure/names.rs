//! The names on a drawing of the network, placed where they cover the least.

use maud::{Markup, html};

use super::marks::{BADGE_HEIGHT, Badge, Ground};
use super::network::Spot;
use crate::report::layout::Point;
use crate::report::plot::svg::rounded;
use crate::report::subject::{Subject, View};
use crate::report::text::{self, fitted};

const MOST_BADGES: usize = 36;
/// Up to so many nodes, each is named if there is room. In a crowd, a name could be anyone's.
const FEW_NODES: usize = 80;
const NAMED_HUBS: usize = 16;
const WIDEST_NAME: f64 = 160.0;
const LINE: f64 = 11.0;
const WAYS: [[i8; 2]; 8] = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];

/// A badge at the hub of each group, and the names of the hubs, in a picture of this size.
pub(super) fn names(subject: &Subject, view: &View, spots: &[Spot], size: Point) -> Markup {
    let (mut all, mut texts) = (Ground::new(size), Ground::new(size));
    spots.iter().for_each(|spot| all.take(spot.centre, [1.7 * spot.radius; 2]));
    let mut markup = html! {};

    for &group in view.groups().iter().take(MOST_BADGES) {
        let (badge, members) = (Badge::new(view, group), &view.members[group]);
        let extent = [badge.width(), BADGE_HEIGHT];
        let places = || members.iter().take(FEW_NODES).flat_map(|&it| around(spots[it], extent));
        let clear = places().find(|&place| all.is_free(place, extent));
        if let Some(place) = clear.or_else(|| places().find(|&place| texts.is_free(place, extent)))
        {
            [&mut all, &mut texts].into_iter().for_each(|ground| ground.take(place, extent));
            markup.0 += &badge.at(place).0;
        }
    }

    let (mut hubs, degrees): (Vec<usize>, _) =
        ((0..spots.len()).collect(), subject.graph.degrees());
    hubs.sort_by(|&a, &b| degrees[b].total_cmp(&degrees[a]));
    for &node in hubs.iter().take(if spots.len() <= FEW_NODES { FEW_NODES } else { NAMED_HUBS }) {
        let name = fitted(&subject.name_in_layer(node), WIDEST_NAME);
        let extent = [0.85 * text::width(&name), LINE];
        if let Some([x, y]) = around(spots[node], extent).find(|&place| all.claim(place, extent)) {
            let label = html! {
                text data-node=(node) x=(rounded(x)) y=(rounded(y + 4.2)) text-anchor="middle"
                    font-size="11" { (name) }
            };
            markup.0 += &label.0;
        }
    }
    markup
}

/// The centres of rectangles of this extent that just touch a node.
fn around(spot: Spot, extent: Point) -> impl Iterator<Item = Point> {
    let reach = extent.map(|length| spot.radius + 0.5 + length / 2.0);
    WAYS.into_iter()
        .map(move |way| [0, 1].map(|it| spot.centre[it] + f64::from(way[it]) * reach[it]))
}
