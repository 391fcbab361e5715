//! What the figures of groups share: badges, places for text that cover nothing, and warnings.

use maud::{Markup, html};

use crate::report::layout::Point;
use crate::report::plot::Svg;
use crate::report::plot::colour::{INK, MUTED, PAPER};
use crate::report::plot::key::note;
use crate::report::plot::svg::rounded;
use crate::report::subject::{Subject, View};
use crate::report::text::{self, fitted};

/// At this width, text can still be read on a phone.
pub(super) const WIDTH: f64 = 480.0;
pub(super) const BADGE_HEIGHT: f64 = 14.0;
const WIDEST_BADGE: f64 = 110.0;

/// A group's name on its colour.
pub(super) struct Badge<'a> {
    view: &'a View<'a>,
    group: usize,
    name: String,
}

impl<'a> Badge<'a> {
    pub(super) fn new(view: &'a View<'a>, group: usize) -> Self {
        Self { view, group, name: fitted(&view.name(group), WIDEST_BADGE) }
    }

    pub(super) fn width(&self) -> f64 {
        rounded(text::width(&self.name) + 7.0)
    }

    pub(super) fn at(&self, centre: Point) -> Markup {
        let ([x, y], colour) = (centre.map(rounded), self.view.colours[self.group]);
        html! {
            g data-group=(self.view.id(self.group)) {
                rect x=(rounded(x - self.width() / 2.0)) y=(rounded(y - BADGE_HEIGHT / 2.0))
                    width=(self.width()) height=(BADGE_HEIGHT) rx="3" fill=(colour) stroke=(PAPER) {}
                text x=(x) y=(y) dy="4.3" text-anchor="middle" font-size="12" font-weight="bold"
                    fill=(colour.lettering()) { (self.name) }
            }
        }
    }
}

/// The rectangles of a picture that text has taken, each as its centre and size.
pub(super) struct Ground {
    size: Point,
    taken: Vec<[Point; 2]>,
}

impl Ground {
    pub(super) fn new(size: Point) -> Self {
        Self { size, taken: Vec::new() }
    }

    pub(super) fn is_free(&self, centre: Point, size: Point) -> bool {
        let is_inside = |axis: usize| {
            (size[axis] / 2.0..=self.size[axis] - size[axis] / 2.0).contains(&centre[axis])
        };
        let is_clear = |[other, extent]: &[Point; 2]| {
            (0..2)
                .any(|axis| (centre[axis] - other[axis]).abs() >= (size[axis] + extent[axis]) / 2.0)
        };
        (0..2).all(is_inside) && self.taken.iter().all(is_clear)
    }

    /// Takes the rectangle if it is free, and says whether it was.
    pub(super) fn claim(&mut self, centre: Point, size: Point) -> bool {
        let is_free = self.is_free(centre, size);
        self.taken.extend(is_free.then_some([centre, size]));
        is_free
    }

    pub(super) fn take(&mut self, centre: Point, size: Point) {
        self.taken.push([centre, size]);
    }
}

/// A picture of a view's groups above its `remarks`, and above the warning that they may need, so
/// that it does not mislead when it stands alone.
pub(super) fn remarked(picture: Svg, remarks: &str, subject: &Subject, view: &View) -> Svg {
    let width = picture.width;
    let mut doubt = note(subject.doubt(view).unwrap_or_default(), INK, width);
    doubt.body = html! { g font-weight="bold" { (doubt.body) } };
    Svg::grid(1, [picture, note(remarks, MUTED, width), doubt])
}
