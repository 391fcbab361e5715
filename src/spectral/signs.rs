//! From an eigenvector to two sides: its orientation, and the rule for entries that are zero.

use ndarray::Array1;

use super::operator::Operator;
use crate::graph::Links;
use crate::linalg::vector::{normalize, residual};
use crate::linalg::{Eigenpair, SymmetricOperator};

/// The label of the side {x ≥ 0}, and of the rest.
pub(super) const INSIDE: u32 = 0;
pub(super) const OUTSIDE: u32 = 1;

/// The size below which an entry of the eigenvector may be all error, and so counts as zero.
pub(super) fn zero_threshold(operator: &Operator, pair: &Eigenpair) -> f64 {
    // The error is the residual over the gap, which is unknown: take it as 1% of the eigenvalue.
    let error = 100.0 * pair.residual / pair.value.abs().min(operator.link_scale());
    (error + 1e-12).min(1e-4) / (pair.vector.len() as f64).sqrt()
}

/// Whether two unit vectors, found to this `tolerance`, lie on one line. Those from two random
/// starts do so only if the eigenspace is a line.
pub(super) fn are_parallel(x: &Array1<f64>, y: &Array1<f64>, tolerance: f64) -> bool {
    1.0 - x.dot(y).abs() <= (100.0 * tolerance).clamp(1e-8, 0.1)
}

/// Makes vᵀx positive or, if it is zero, the first entry that is not.
pub(super) fn orient(operator: &Operator, x: &mut Array1<f64>, zero: f64) {
    // A heavy null model makes vᵀx and its error small, but its sign matters no less.
    let mean = operator.mean(&x.to_vec()) * operator.null_model_weight();
    let mut deciders = std::iter::once(mean).chain(x.iter().copied());
    if deciders.find(|value| value.abs() > zero).is_some_and(|value| value < 0.0) {
        x.mapv_inplace(|entry| -entry);
    }
}

/// Sets the entries that count as zero to 0, if the vector then still meets the tolerance.
pub(super) fn clear_noise(operator: &Operator, pair: &mut Eigenpair, zero: f64, tolerance: f64) {
    let clear = |&entry: &f64| if entry.abs() > zero { entry } else { 0.0 };
    if pair.vector.iter().all(|entry| clear(entry) == *entry) {
        return;
    }
    let mut x: Vec<f64> = pair.vector.iter().map(clear).collect();
    normalize(&mut x);
    let mut product = vec![0.0; x.len()];
    operator.apply(&x, &mut product);
    pair.products += 1;
    let allowed = (tolerance * pair.value.abs().min(operator.link_scale())).max(operator.noise());
    let share = residual(product, pair.value, &x, allowed.recip());
    if share <= 1.0 {
        (pair.vector, pair.residual) = (x.into(), share * allowed);
    }
}

/// The side of each node. A zero is inside if a path of zeros leads from it to a positive entry.
///
/// Where {x ≥ 0} is connected, that is every zero. But an entry that is negative and too small to
/// tell from zero cannot cut the side in two, and isolated nodes stay out.
pub(super) fn sides(links: &Links, x: &Array1<f64>, zero: f64) -> Vec<u32> {
    let side = |&entry: &f64| if entry > zero { INSIDE } else { OUTSIDE };
    let mut sides: Vec<u32> = x.iter().map(side).collect();
    let is_zero = |node: &usize| x[*node].abs() <= zero;
    let touches_inside = |node: &usize| links.row(*node).any(|(j, _)| sides[j] == INSIDE);
    let mut reached: Vec<usize> = (0..x.len()).filter(is_zero).filter(touches_inside).collect();
    while let Some(node) = reached.pop() {
        if std::mem::replace(&mut sides[node], INSIDE) == OUTSIDE {
            reached.extend(links.row(node).map(|(j, _)| j).filter(is_zero));
        }
    }
    sides
}
