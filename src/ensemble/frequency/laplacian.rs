//! Products with the Laplacian of the frequency matrix of some draws.

use ndarray::Array2;

use super::distinct;
use super::snapshots::{Label, Snapshot, with_labels};
use super::table::Table;
use crate::linalg::vector::{dot, update};

/// A dense matrix of this many nodes takes 3 MB.
const MOST_DENSE: usize = 600;
/// With more nodes for each draw, forming the matrix takes longer than its products save.
const DENSE_NODES_PER_DRAW: usize = 3;
/// Draws are multiplied this many at a time, so that no sum waits for the one before it.
const GROUP: usize = 8;

enum Matrix {
    Dense(Array2<f64>),
    /// The distinct draws, and the weight of each.
    Draws(Table, Vec<[f64; GROUP]>),
}

/// The Laplacian among some nodes, in units in which a uniform F has the eigenvalue 1.
pub(super) struct Laplacian {
    matrix: Matrix,
    /// The row sums of F, with its diagonal of ones.
    pub(super) row_sums: Vec<f64>,
    /// (n − 1) / ΣFᵢⱼ, or 0 if no two nodes are ever together.
    scale: f64,
}

impl Laplacian {
    pub(super) fn new(draws: &[&Snapshot], nodes: &[usize]) -> Self {
        let matrix = Matrix::new(draws, nodes);
        let row_sums = matrix.product(&vec![1.0; nodes.len()]);
        let size = nodes.len() as f64;
        let total = row_sums.iter().sum::<f64>() - size;
        let scale = if total > 1e-9 * size { (size - 1.0) / total } else { 0.0 };
        Self { matrix, row_sums, scale }
    }

    /// The mean of `x` around each node, with the weights of its row of F.
    pub(super) fn averaged(&self, x: &[f64]) -> Vec<f64> {
        let mut product = self.matrix.product(x);
        update(&mut product, [&self.row_sums], |entry, [sum]| entry / sum);
        product
    }

    pub(super) fn product(&self, x: &[f64]) -> Vec<f64> {
        let (mut product, scale) = (self.matrix.product(x), self.scale);
        update(&mut product, [&self.row_sums, x], move |entry, [sum, x]| scale * (sum * x - entry));
        product
    }
}

impl Matrix {
    fn new(draws: &[&Snapshot], nodes: &[usize]) -> Self {
        let (mut weights, mut columns): (Vec<f64>, Vec<&Snapshot>) = distinct(draws).unzip();
        if nodes.len() <= MOST_DENSE.min(DENSE_NODES_PER_DRAW * columns.len()) {
            return Self::Dense(Table::new(draws, nodes).matrix());
        }
        weights.resize(weights.len().next_multiple_of(GROUP), 0.0);
        columns.resize(weights.len(), draws[0]);
        Self::Draws(Table::new(&columns, nodes), weights.as_chunks().0.to_vec())
    }

    fn product(&self, x: &[f64]) -> Vec<f64> {
        match self {
            Self::Dense(matrix) => {
                let entries = matrix.as_slice().expect("the rows are in order");
                entries.chunks_exact(x.len()).map(|row| dot(row, x)).collect()
            }
            Self::Draws(table, weights) => {
                with_labels!(&table.labels, rows => spread(rows, table.communities, weights, x))
            }
        }
    }
}

/// F·x. Each draw adds to every node the sum of x over its community.
fn spread<L: Label>(
    rows: &[L],
    communities: usize,
    weights: &[[f64; GROUP]],
    x: &[f64],
) -> Vec<f64> {
    let (mut product, mut sums) = (vec![0.0; x.len()], vec![[0.0; GROUP]; communities]);
    let (cells, groups) = (rows.as_chunks::<GROUP>().0, weights.len());
    for (group, weights) in weights.iter().enumerate() {
        let rows = || cells.chunks_exact(groups).map(|row| &row[group]);
        for (labels, x) in rows().zip(x) {
            (0..GROUP).for_each(|lane| sums[labels[lane].index()][lane] += x);
        }
        for sums in &mut sums {
            (0..GROUP).for_each(|lane| sums[lane] *= weights[lane]);
        }
        for (labels, entry) in rows().zip(&mut product) {
            let [a, b, c, d, e, f, g, h] =
                std::array::from_fn(|lane| sums[labels[lane].index()][lane]);
            *entry += ((a + b) + (c + d)) + ((e + f) + (g + h));
        }
        sums.fill([0.0; GROUP]);
    }
    product
}
