//! Pictures in SVG, which need no fonts, scripts or other files.

pub(super) mod axis;
pub(super) mod chart;
pub(super) mod colour;
pub(super) mod heat_map;
pub(super) mod key;
mod raster;
pub(super) mod rows;
pub(super) mod svg;
pub(super) mod thermal;

pub use chart::Chart;
pub use heat_map::heat_maps;
pub use svg::Svg;
pub use thermal::{Quantity, curves, distributions};
