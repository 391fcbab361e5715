//! The search for a Fiedler vector, by locally optimal conjugate gradients (LOBPCG).
//!
//! Unlike Lanczos's method it takes any direction, has a usable vector after every step, and needs
//! the memory of six.

use nalgebra::DMatrix;
use rand::RngExt;

use super::laplacian::Laplacian;
use crate::linalg::vector::{add_multiple, dot, normalize, update};
use crate::random::{Random, stream};

/// A direction of which less than this share is new would add only rounding errors.
const LEAST_NEW: f64 = 1e-7;
/// A unit vector that is this close to a constant is one.
const LEAST_CONTRAST: f64 = 1e-12;
const BLOCK_AVERAGES: usize = 6;
/// A gain below this is none, however small the quotient is.
const LEAST_GAIN: f64 = 1e-9;

/// A vector that sums to 0, with its product.
struct Imaged {
    x: Vec<f64>,
    image: Vec<f64>,
}

pub(super) struct Descent<'a> {
    laplacian: &'a Laplacian,
    /// Of unit length.
    best: Imaged,
    last_step: Option<Imaged>,
}

impl<'a> Descent<'a> {
    /// Starts from `x`, on at least two nodes, or from noise if it is constant.
    pub(super) fn new(laplacian: &'a Laplacian, mut x: Vec<f64>) -> Self {
        normalize(&mut x);
        if standardise(&mut x) < LEAST_CONTRAST {
            x = noise(x.len(), &mut stream(0, 0));
        }
        standardise(&mut x);
        Self { laplacian, best: Imaged { image: laplacian.product(&x), x }, last_step: None }
    }

    /// Starts from noise that was averaged over the drawn communities. That leaves the large blocks,
    /// so the search is not caught by a few nodes whose eigenvalue is only nearly the lowest.
    pub(super) fn from_blocks(
        laplacian: &'a Laplacian,
        random: &mut Random,
        proceed: impl Fn() -> bool,
    ) -> Self {
        let mut x = noise(laplacian.row_sums.len(), random);
        for _ in (0..BLOCK_AVERAGES).take_while(|_| proceed()) {
            x = laplacian.averaged(&x);
            standardise(&mut x);
        }
        Self::new(laplacian, x)
    }

    /// The best vector so far. It sums to 0, and has unit length.
    pub(super) fn vector(&self) -> &[f64] {
        &self.best.x
    }

    /// Its Rayleigh quotient.
    pub(super) fn quotient(&self) -> f64 {
        dot(&self.best.x, &self.best.image)
    }

    /// The quotient's gradient over the row sums, so that nodes in small communities keep pace.
    pub(super) fn gradient(&self) -> Vec<f64> {
        let (mut gradient, quotient) = (self.best.image.clone(), self.quotient());
        let inputs = [&self.best.x[..], &self.laplacian.row_sums];
        update(&mut gradient, inputs, move |image, [x, sum]| (image - quotient * x) / sum);
        gradient
    }

    /// Goes to the best mixture of the vector, the last step and `direction`.
    pub(super) fn step(&mut self, mut direction: Vec<f64>) {
        normalize(&mut direction);
        centre(&mut direction);
        let overlap = dot(&direction, &self.best.x);
        add_multiple(&mut direction, -overlap, &self.best.x);
        if normalize(&mut direction) < LEAST_NEW {
            return;
        }
        centre(&mut direction);
        let mut step = Imaged { image: self.laplacian.product(&direction), x: direction };
        let last = self.last_step.take().and_then(|last| last.apart_from([&self.best, &step]));

        let basis: Vec<&Imaged> = [&self.best, &step].into_iter().chain(&last).collect();
        let entry = |i: usize, j: usize| dot(&basis[i].x, &basis[j].image);
        let spectrum = DMatrix::from_fn(basis.len(), basis.len(), entry).symmetric_eigen();
        let mixture = spectrum.eigenvectors.column(spectrum.eigenvalues.imin());
        step.scale(mixture[1]);
        last.inspect(|last| step.add(mixture[2], last));
        self.best.scale(mixture[0]);
        self.best.add(1.0, &step);
        self.best.scale(dot(&self.best.x, &self.best.x).sqrt().recip());
        self.last_step = Some(step);
    }

    /// Follows the gradient until two steps in a row gain less than the share `tolerance`, for at
    /// most `steps` steps, or until `proceed` says to stop. Returns about what is left to gain.
    pub(super) fn converge(
        &mut self,
        tolerance: f64,
        steps: usize,
        proceed: impl Fn() -> bool,
    ) -> f64 {
        let (mut gains, mut taken) = ([f64::MAX, 0.0], 0);
        while taken < steps && proceed() {
            let before = self.quotient();
            self.step(self.gradient());
            (gains, taken) = ([before - self.quotient(), gains[0]], taken + 1);
            if gains[0].max(gains[1]) < tolerance * before + LEAST_GAIN {
                break;
            }
        }
        // Among crowded eigenvalues, the excess falls with the square of the steps.
        gains[0].max(0.0) * taken as f64 / 2.0
    }
}

impl Imaged {
    fn scale(&mut self, factor: f64) {
        update(&mut self.x, [], move |x, []| factor * x);
        update(&mut self.image, [], move |x, []| factor * x);
    }

    fn add(&mut self, factor: f64, other: &Self) {
        add_multiple(&mut self.x, factor, &other.x);
        add_multiple(&mut self.image, factor, &other.image);
    }

    /// The part that is orthogonal to two orthonormal vectors, at unit length.
    fn apart_from(mut self, others: [&Self; 2]) -> Option<Self> {
        let whole = dot(&self.x, &self.x).sqrt();
        others.into_iter().for_each(|other| self.add(-dot(&self.x, &other.x), other));
        let length = dot(&self.x, &self.x).sqrt();
        // The image is not computed afresh, so scaling up a small rest would scale up its errors.
        (length > 1e-3 * whole).then(|| {
            self.scale(length.recip());
            self
        })
    }
}

pub(super) fn noise(nodes: usize, random: &mut Random) -> Vec<f64> {
    (0..nodes).map(|_| random.random::<f64>() - 0.5).collect()
}

/// Centres `x` and scales it to unit length. Returns the length in between.
fn standardise(x: &mut [f64]) -> f64 {
    centre(x);
    normalize(x)
}

fn centre(x: &mut [f64]) {
    let mean = x.iter().sum::<f64>() / x.len() as f64;
    update(x, [], move |x, []| x - mean);
}
