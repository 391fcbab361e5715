//! What the rows of an edge list may have besides ends and weights: layers, signs and directions.

use super::weigher::entries;
use crate::error::Cause;
use crate::io::draft::Draft;
use crate::io::kind::Direction;
use crate::io::row::Row;
use crate::io::table::{Columns, Table};
use crate::io::{Kind, weight};

pub(super) struct Extras {
    layer: Option<usize>,
    /// The key of the layer, if the third column has NetworkX's dictionaries.
    key: Option<String>,
    sign: Option<usize>,
    /// Gephi's column that says `Directed` or `Undirected`.
    direction: Option<usize>,
}

impl Extras {
    pub(super) fn new(table: &Table, columns: &Columns, draft: &mut Draft) -> Self {
        let kind = draft.options.kind;
        // SNAP says so in a comment.
        if table.preamble.iter().any(|(_, comment)| comment.contains("Directed graph")) {
            draft.direct(Direction::OneWay);
        }
        let fits = |at: &usize| table.column(*at).all(|cell| Direction::named(cell).is_some());
        let is_keyed = kind == Kind::Multilayer && columns.layer.is_none();
        Self {
            layer: columns.layer,
            key: is_keyed.then(|| draft.options.layer_name().into()),
            sign: columns.sign.filter(|_| kind == Kind::Signed),
            direction: columns.headings.best(Some("type")).filter(fits),
        }
    }

    pub(super) fn are_present(&self) -> bool {
        self.layer.or(self.sign).or(self.direction).is_some() || self.key.is_some()
    }

    /// Tells the draft the row's layer and direction, and returns its weight with its sign.
    pub(super) fn apply(&self, row: &Row, weight: f64, draft: &mut Draft) -> Result<f64, Cause> {
        if let Some(column) = self.layer {
            draft.enter_layer(row.cell(column))?;
        } else if let Some(key) = &self.key {
            let entry = entries(row.cell(2)).find(|entry| entry.0 == key);
            draft.enter_layer(entry.ok_or(Cause::NoLayer)?.1)?;
        }
        if let Some(column) = self.direction {
            draft.direct(Direction::named(row.cell(column)).unwrap_or_default());
        }
        self.sign.map_or(Ok(weight), |column| weight::with_sign(weight, row.cell(column)))
    }
}
