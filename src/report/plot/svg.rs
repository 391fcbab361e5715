//! A picture with a size, and ways to put pictures together.

use std::fmt;
use std::path::Path;

use maud::{Markup, html};

use super::colour::{INK, PAPER};
use crate::error::Result;
use crate::io::write_atomically;
use crate::report::text::fitted;

/// How every picture starts.
const OPENING: &str = r#"<svg class="thermodularity" "#;
const TITLE_HEIGHT: f64 = 28.0;

/// A picture. It displays as a whole SVG document, which is also valid inside HTML.
#[derive(Clone, Debug)]
#[must_use]
pub struct Svg {
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) body: Markup,
}

impl Svg {
    /// Puts pictures side by side, starting a new row after every `columns` of them.
    pub fn grid(columns: usize, pictures: impl IntoIterator<Item = Self>) -> Self {
        let mut grid = Self { width: 0.0, height: 0.0, body: html! {} };
        let (mut left, mut top) = (0.0, 0.0);
        for (index, picture) in pictures.into_iter().enumerate() {
            if index % columns.max(1) == 0 {
                (left, top) = (0.0, grid.height);
            }
            grid.body.0 += &picture.placed(left, top).0;
            left += picture.width;
            grid.width = grid.width.max(left);
            grid.height = grid.height.max(top + picture.height);
        }
        grid
    }

    /// The same picture under a heading.
    pub fn titled(self, title: &str) -> Self {
        let body = html! {
            text x=(self.width / 2.0) y="20" text-anchor="middle" font-size="15" font-weight="600" {
                (fitted(title, self.width.max(240.0)))
            }
            (self.placed(0.0, TITLE_HEIGHT))
        };
        Self { height: self.height + TITLE_HEIGHT, body, ..self }
    }

    /// Writes the picture to a file, whole or not at all.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        write_atomically(path, |file| writeln!(file, "{self}"))
    }

    /// Whether a file that starts with this text is a picture that this crate wrote.
    pub fn is_own(start: &str) -> bool {
        start.starts_with(OPENING)
    }

    pub(crate) fn markup(&self) -> Markup {
        html! {
            svg.thermodularity xmlns="http://www.w3.org/2000/svg" width=(self.width) height=(self.height)
                viewBox={ "0 0 " (self.width) " " (self.height) } fill=(INK) font-size="13"
                font-family="Helvetica, Arial, sans-serif" {
                rect width="100%" height="100%" fill=(PAPER) {}
                (self.body)
            }
        }
    }

    pub(crate) fn placed(&self, left: f64, top: f64) -> Markup {
        html! { g transform={ "translate(" (left) " " (top) ")" } { (self.body) } }
    }
}

impl fmt::Display for Svg {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.markup().0)
    }
}

/// A coordinate without the digits that nobody can see.
pub(crate) fn rounded(coordinate: f64) -> f64 {
    (coordinate * 10.0).round() / 10.0
}
