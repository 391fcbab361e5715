//! The evidence on a border, and which borders decide whether two groups stay apart.

use super::border::{Border, Finding};
use super::chance::{expected_links, p_value};
use super::context::Context;
use super::groups::{Groups, Pair};
use super::shape::Shape;

/// How far each group looks for a larger one to join.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Its closest neighbour.
    Closest,
    /// Its two closest neighbours, and the closest of those that are larger than itself.
    Near,
}

/// The pairs that decide whether `group` joins a larger one, the closest first. Borders that leak
/// less decide nothing: their few links say more about the corner that they touch than about them.
pub(super) fn deciding(groups: &Groups, group: usize, reach: Reach) -> Vec<Pair<'_>> {
    let contacts = groups.all[group].contacts.iter();
    let pair = |&(other, between)| Pair::new(groups, group, other, between);
    let mut pairs: Vec<(f64, Pair)> = contacts.map(pair).map(|it| (it.leak(), it)).collect();
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let upward = pairs.into_iter().enumerate().filter(|(_, (_, pair))| pair.smaller == group);
    let counts = |&(found, (rank, _)): &(usize, (usize, _))| match reach {
        Reach::Closest => rank == 0,
        Reach::Near => rank < 2 || found == 0,
    };
    upward.enumerate().take_while(counts).map(|(_, (_, (_, pair)))| pair).collect()
}

/// The evidence on a border, without its shape.
pub(super) fn judge_by_chance(context: &Context, pair: Pair) -> Border {
    let [expected_links, expected_negative_links] =
        expected_links(pair).map(|it| it * context.unit);
    Border {
        communities: [pair.smaller.min(pair.larger), pair.smaller.max(pair.larger)],
        links: pair.between.weight * context.unit,
        expected_links,
        negative_links: pair.foes().map_or(0.0, |foes| foes.between.weight * context.unit),
        expected_negative_links,
        p_value: p_value(pair),
        blur: None,
        blur_limit: Shape::default().blur_limit(pair, context.clustering),
        finding: Finding::Chance,
    }
}

/// Adds its shape to the evidence on a border that beats chance.
pub(super) fn judge_by_shape(context: &Context, pair: Pair, shape: Shape, border: &mut Border) {
    border.blur = Some(shape.blur);
    border.blur_limit = shape.blur_limit(pair, context.clustering);
    border.finding =
        if shape.blur <= border.blur_limit { Finding::Sharp } else { Finding::Blurred };
}
