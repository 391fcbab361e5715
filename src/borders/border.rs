//! The evidence on the border between two communities.

/// What the test found at a [`Border`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Finding {
    /// Fewer links cross it than chance gives, and it is a step, not a gradual change.
    Sharp,
    /// It decides nothing, as both communities have closer neighbours. It was not measured, or its
    /// few links do not show a step on their own.
    Remote,
    /// One community shades into the other, as in a continuum.
    Blurred,
    /// A random network has a division as good.
    Chance,
}

/// Shows `sharp`, `remote`, `blurred` or `chance`.
impl std::fmt::Display for Finding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.pad(match self {
            Self::Sharp => "sharp",
            Self::Remote => "remote",
            Self::Blurred => "blurred",
            Self::Chance => "chance",
        })
    }
}

/// The evidence on two communities that at least one edge joins.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Border {
    /// The numbers of the two communities, the lower first.
    pub communities: [usize; 2],
    /// The number of positive links between them, or their total weight.
    pub links: f64,
    /// The same if the two were one well-mixed community.
    pub expected_links: f64,
    /// The number of negative links between them, or their total weight without its sign.
    #[cfg_attr(feature = "serde", serde(default))]
    pub negative_links: f64,
    /// The same if the two were one well-mixed community. A real border has more.
    #[cfg_attr(feature = "serde", serde(default))]
    pub expected_negative_links: f64,
    /// About how likely it is that one well-mixed community of their joint size has a division as
    /// good. It allows for the search that found the division.
    pub p_value: f64,
    /// How gradual the change from one to the other is: 0 at a clean step, and about 1 across a
    /// smooth cloud of points. It is `None` if the p-value already decides, and at remote borders
    /// of large networks.
    pub blur: Option<f64>,
    /// The most blur that a sharp border may have here. It is lower where the network has more
    /// triangles, as luck then makes sharper borders.
    pub blur_limit: f64,
    /// The conclusion.
    pub finding: Finding,
}

impl Border {
    /// The links as a share of the expected links: 0 for groups far apart, and 1 for mixed ones.
    /// Negative links beyond those expected lower it.
    pub fn mixing(&self) -> f64 {
        mixing([
            [self.links, self.expected_links],
            [self.negative_links, self.expected_negative_links],
        ])
    }

    /// Whether the test leaves the two communities apart.
    pub fn separates(&self) -> bool {
        matches!(self.finding, Finding::Sharp | Finding::Remote)
    }
}

/// [`Border::mixing`], from the links found and expected of each sign.
pub(super) fn mixing([[links, expected], [negative, expected_negative]]: [[f64; 2]; 2]) -> f64 {
    ((links + 2.0 * expected_negative - negative) / (expected + expected_negative)).max(0.0)
}

/// The borders by falling [mixing](Border::mixing).
pub fn closest_first(borders: &[Border]) -> Vec<&Border> {
    let mut sorted: Vec<&Border> = borders.iter().collect();
    sorted.sort_by(|a, b| b.mixing().total_cmp(&a.mixing()));
    sorted
}
