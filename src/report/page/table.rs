//! Tables that sort by any column.

use maud::{Markup, html};

/// A column's heading, which tells how to align and sort it.
#[derive(Clone, Copy)]
pub(super) enum Column<'a> {
    Text(&'a str),
    Number(&'a str),
}

/// A table of these `tr` elements.
pub(super) fn table<'a>(
    columns: impl IntoIterator<Item = Column<'a>>,
    rows: impl IntoIterator<Item = Markup>,
) -> Markup {
    let headings = columns.into_iter().map(|column| heading(column, None));
    html! { .table.written { (frame(headings, rows)) } }
}

/// A table that the script fills with a `kind` of item. Each column names one of their fields.
pub(super) fn list<'a>(
    kind: &str,
    columns: impl IntoIterator<Item = (&'a str, Column<'a>)>,
) -> Markup {
    let headings = columns.into_iter().map(|(field, column)| heading(column, Some(field)));
    html! {
        .table data-list=(kind) {
            (frame(headings, []))
            p.count { span role="status" {} " " button.more hidden { "Show more" } }
        }
    }
}

fn frame(headings: impl Iterator<Item = Markup>, rows: impl IntoIterator<Item = Markup>) -> Markup {
    html! {
        .scroller {
            table {
                thead { tr { @for heading in headings { (heading) } } }
                tbody { @for row in rows { (row) } }
            }
        }
    }
}

fn heading(column: Column, field: Option<&str>) -> Markup {
    html! {
        @match column {
            Column::Text(heading) => th.text data-field=[field] { button { (heading) } },
            Column::Number(heading) => th data-field=[field] { button { (heading) } },
        }
    }
}
