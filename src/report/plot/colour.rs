//! The colours of all pictures.

use std::fmt;
use std::sync::LazyLock;

pub(crate) const INK: Colour = Colour::hex(0x1f2933);
pub(crate) const MUTED: Colour = Colour::hex(0x66727f);
pub(crate) const FAINT: Colour = Colour::hex(0xaab3bd);
pub(crate) const PAPER: Colour = Colour::hex(0xffffff);
/// Pairs that share no annotation.
pub(super) const SLATE: Colour = Colour::hex(0x4a5560);
pub(crate) const GRID: Colour = Colour::hex(0xe6eaee);

/// Colours for unordered things. The first six are Okabe and Ito's, for colour-blind readers.
pub(crate) const CATEGORIES: [u32; 12] = [
    0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x6f42c1, 0x8c9a1b, 0xa4133c,
    0x8c5a2b, 0x00c2b8, 0xff5ca8,
];

/// From never together to always, darkening all the way so that it also prints in grey.
pub(super) const BLUES: &[u32] =
    &[0xffffff, 0xf3f8e2, 0xc2e5c4, 0x6ec5c1, 0x2b93bd, 0x21549f, 0x0f1f5c];
/// The same for a page, on which colours mean communities.
pub(super) const GREYS: &[u32] = &[0xffffff, 0x121c28];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Colour(pub(crate) [u8; 3]);

impl Colour {
    const fn hex(code: u32) -> Self {
        Self([(code >> 16) as u8, (code >> 8) as u8, code as u8])
    }

    /// After the first twelve, each is as unlike all before it as can be. They repeat after hundreds.
    pub(crate) fn category(index: usize) -> Self {
        static ALL: LazyLock<Vec<Colour>> = LazyLock::new(|| {
            let grid =
                (0..512).map(|code: u32| Colour([0, 3, 6].map(|at| 36 * (code >> at & 7) as u8)));
            // Greys mean no community, and the rest must show on white and on black.
            let is_fit = |[light, a, b]: [f64; 3]| {
                (0.45..0.88).contains(&light) && (0.06..0.2).contains(&a.hypot(b))
            };
            let mut open: Vec<_> =
                grid.map(|it| (it, it.oklab(), f64::MAX)).filter(|it| is_fit(it.1)).collect();
            let mut all = CATEGORIES.map(Colour::hex).to_vec();
            for done in 0..open.len() {
                let last = all[done].oklab();
                for (_, place, gap) in &mut open {
                    *gap = gap.min((0..3).map(|axis| (place[axis] - last[axis]).powi(2)).sum());
                }
                if done + 1 == all.len() {
                    all.extend(open.iter().max_by(|a, b| a.2.total_cmp(&b.2)).map(|it| it.0));
                }
            }
            all
        });
        ALL[index % ALL.len()]
    }

    /// Lightness and two axes of hue in Ottosson's Oklab, where distance is how unlike colours look.
    fn oklab(self) -> [f64; 3] {
        let times = |rows: [[f64; 3]; 3], by: [f64; 3]| {
            rows.map(|row| (0..3).map(|at| row[at] * by[at]).sum())
        };
        let linear = self.0.map(|channel| (f64::from(channel) / 255.0).powf(2.2));
        let cones =
            times([[0.412, 0.536, 0.052], [0.212, 0.681, 0.107], [0.088, 0.282, 0.630]], linear);
        times(
            [[0.210, 0.794, -0.004], [1.978, -2.429, 0.451], [0.026, 0.783, -0.809]],
            cones.map(f64::cbrt),
        )
    }

    /// The colour for text on this one. It is never one that the dark theme replaces.
    pub(crate) fn lettering(self) -> Self {
        Self::hex(if self.oklab()[0] > 0.63 { 0x000000 } else { 0xfefefe })
    }

    /// The colour this share of the way along a scale.
    pub(super) fn ramp(stops: &[u32], share: f64) -> Self {
        let position = share * (stops.len() - 1) as f64;
        let below = (position as usize).min(stops.len() - 2);
        let [from, to] = [below, below + 1].map(|stop| Self::hex(stops[stop]).0);
        Self(std::array::from_fn(|channel| {
            let (from, to) = (f64::from(from[channel]), f64::from(to[channel]));
            (from + (to - from) * (position - below as f64)).round() as u8
        }))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "#{red:02x}{green:02x}{blue:02x}")
    }
}
