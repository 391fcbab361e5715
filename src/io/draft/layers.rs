//! The layer of each edge, and the copies of nodes that the layers need.

use foldhash::HashMap;

use super::{Draft, Nodes};
use crate::error::{Cause, Remedy, excerpt};
use crate::graph::Coupling;
use crate::io::names::{Names, is_missing};
use crate::io::{limits, weight};

/// A note names this many layers.
const LISTED: usize = 6;

#[derive(Default)]
pub(in crate::io) struct Layering {
    /// How the file has its layers coupled.
    pub(in crate::io) coupling: Option<Coupling>,
    /// Whether the file has its layers in their order, whatever their names.
    pub(in crate::io) is_in_order: bool,
    names: Names,
    current: Option<u32>,
    /// The layer and the node of each copy, in order of first appearance.
    places: Vec<(u32, u32)>,
    copies: HashMap<(u32, u32), u32>,
    /// The name of what each of the file's nodes is a copy of, if they are copies themselves.
    originals: Vec<Box<str>>,
}

/// The layers of the copies that have taken the place of a file's nodes.
pub(super) struct Arranged {
    pub(super) names: Vec<Box<str>>,
    pub(super) of_copies: Vec<usize>,
    pub(super) coupling: Coupling,
}

impl Layering {
    pub(super) fn enter(&mut self, name: &str) -> Result<(), Cause> {
        if name.is_empty() || (is_missing(name) && name != "NA") {
            return Err(Cause::syntax("the name of a layer", name));
        }
        self.current = Some(self.names.cell(name)?);
        Ok(())
    }

    /// Leaves the edges that come next without a layer.
    pub(in crate::io) fn leave(&mut self) {
        self.current = None;
    }

    /// Declares the file's next node to be the copy of `original` in `layer`.
    pub(in crate::io) fn add_copy(&mut self, original: &str, layer: &str) -> Result<(), Cause> {
        self.enter(layer)?;
        self.places.extend(self.current.map(|layer| (layer, self.originals.len() as u32)));
        self.originals.push(original.into());
        Ok(())
    }

    /// The copies of an edge's ends in the current layer.
    #[inline(never)]
    pub(super) fn copies(&mut self, ends: [u32; 2]) -> Result<[u32; 2], Cause> {
        if !self.originals.is_empty() {
            return Ok(ends);
        }
        let layer = self.current.ok_or(Cause::NoLayer)?;
        limits::check_nodes(self.places.len() + 2)?;
        Ok(ends.map(|node| {
            *self.copies.entry((layer, node)).or_insert_with(|| {
                self.places.push((layer, node));
                self.places.len() as u32 - 1
            })
        }))
    }

    /// Puts the copies in the place of the `nodes`, layer by layer, with their attributes.
    pub(super) fn arrange(self, nodes: &mut Nodes, draft: &mut Draft) -> Result<Arranged, Cause> {
        let names = self.names.into_vec();
        let order = chronology(&names).filter(|_| !self.is_in_order);
        let order = order.unwrap_or_else(|| (0..names.len()).collect());
        let positions = inverse(&order);
        let place = |copy: usize| (positions[self.places[copy].0 as usize], self.places[copy].1);
        let mut copies: Vec<usize> = (0..self.places.len()).collect();
        if self.originals.is_empty() {
            copies.sort_by_key(|&copy| place(copy).0);
        } else {
            nodes.ids = std::mem::replace(&mut nodes.names, self.originals);
        }
        let numbers = inverse(&copies);
        let ends = draft.edges.ends.as_flattened_mut().iter_mut();
        ends.for_each(|end| *end = numbers[*end as usize] as u32);

        let sources: Vec<usize> = copies.iter().map(|&copy| place(copy).1 as usize).collect();
        let absent = nodes.names.len() - sources.iter().collect::<foldhash::HashSet<_>>().len();
        if absent > 0 {
            draft.remark(format!(
                "nodes without an edge in any layer, which are left out: {absent}"
            ));
        }
        *nodes = copied(nodes, &sources)?;
        let names: Vec<Box<str>> = order.iter().map(|&layer| names[layer].clone()).collect();
        let coupling = draft.options.coupling.or(self.coupling).unwrap_or_default();
        describe(&names, coupling, draft);
        let of_copies = copies.iter().map(|&copy| place(copy).0).collect();
        Ok(Arranged { names, of_copies, coupling })
    }
}

fn inverse(order: &[usize]) -> Vec<usize> {
    let mut positions = vec![0; order.len()];
    order.iter().enumerate().for_each(|(position, &item)| positions[item] = position);
    positions
}

fn copied(nodes: &Nodes, sources: &[usize]) -> Result<Nodes, Cause> {
    let values = sources.len().saturating_mul(nodes.attributes.len());
    limits::check(
        "the number of copies times their attributes",
        values,
        limits::MAX_COPIED_VALUES,
    )?;
    let pick = |all: &[Box<str>]| sources.iter().filter_map(|&it| all.get(it).cloned()).collect();
    let attributes = nodes.attributes.iter().map(|(name, it)| (name.clone(), it.select(sources)));
    Ok(Nodes {
        names: pick(&nodes.names),
        ids: pick(&nodes.ids),
        attributes: attributes.collect(),
        sides: nodes.sides.as_ref().map(|sides| sources.iter().map(|&it| sides[it]).collect()),
    })
}

/// The layers from first to last, if their names tell: numbers, or one text with numbers in it.
fn chronology(names: &[Box<str>]) -> Option<Vec<usize>> {
    let numbers = names.iter().map(|name| Some(vec![weight::parse(name).ok()?]));
    let times = numbers.collect::<Option<_>>().or_else(|| times_in(names))?;
    let mut order: Vec<usize> = (0..names.len()).collect();
    order.sort_by(|&a, &b| times[a].partial_cmp(&times[b]).unwrap_or(std::cmp::Ordering::Equal));
    Some(order)
}

/// The numbers in names such as `week 10` or dates, from the largest unit down, if that is clear.
fn times_in(names: &[Box<str>]) -> Option<Vec<Vec<f64>>> {
    let wording = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let first = wording(names.first()?);
    let numbers = |name: &str| {
        let runs = name.split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok());
        (wording(name) == first).then(|| runs.collect::<Vec<f64>>())
    };
    let mut times: Vec<_> = names.iter().map(|name| numbers(name)).collect::<Option<_>>()?;
    let all =
        |at: usize, fits: fn(&f64) -> bool| times.iter().all(|it| it.get(at).is_some_and(fits));
    let [are_years, are_months] = [|it: &f64| *it >= 1000.0, |it: &f64| *it <= 12.0];
    if times.iter().all(|time| time.len() == 1) || all(0, are_years) {
        return Some(times);
    }
    // A day past the twelfth tells whether days or months come first.
    let month = usize::from(all(1, are_months));
    (all(2, are_years) && all(0, are_months) != all(1, are_months)).then_some(())?;
    for time in &mut times {
        let date = [time[2], time[month], time[1 - month]];
        time[..3].copy_from_slice(&date);
    }
    Some(times)
}

fn describe(names: &[Box<str>], coupling: Coupling, draft: &mut Draft) {
    let quoted = names.iter().take(LISTED).map(|name| format!("{:?}", excerpt(name)));
    let list: Vec<String> = quoted.chain((names.len() > LISTED).then(|| "…".into())).collect();
    let layers = format!("the layers, {} in all, are {}", names.len(), list.join(", "));
    let (doubt, other) = match coupling {
        Coupling::Ordered => ("each coupled with the next; if they have no order", "unordered"),
        Coupling::Unordered => ("all coupled with each other; if they have this order", "ordered"),
    };
    if draft.options.coupling.is_none() && names.len() > 2 {
        let remedy = Remedy::new(format!("{layers}, {doubt}")).set("coupling", other);
        draft.summary.alternatives.push(remedy);
    } else {
        draft.remark(layers);
    }
}
