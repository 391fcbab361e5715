//! The choice among a file's kinds of edge, such as "likes" and "dislikes".

use crate::error::{Cause, Remedy, excerpt};
use crate::graph::Coupling;
use crate::io::draft::Draft;
use crate::io::names::Names;
use crate::io::{Kind, Parsed, Reader, limits};

const ALL: &str = "all";
const MAX_LISTED: usize = 10;

pub(super) struct Relations<'a> {
    wanted: &'a [String],
    /// Whether the format adds its relations up when the user chooses none.
    merges: bool,
    ids: Names,
    relations: Vec<Relation>,
    /// How many of them have edges.
    used: usize,
}

#[derive(Default)]
struct Relation {
    name: String,
    is_wanted: bool,
    is_used: bool,
}

impl<'a> Relations<'a> {
    pub(super) fn new(options: &'a Reader, merges: bool) -> Self {
        let (ids, relations, used) = Default::default();
        let merges = merges || options.kind == Kind::Multilayer;
        Self { wanted: &options.relations, merges, ids, relations, used }
    }

    /// The index of the relation with this id. Its name may be empty.
    pub(super) fn declare(&mut self, id: &str, name: &str) -> Result<usize, Cause> {
        let index = self.ids.node(id)? as usize;
        limits::check("the number of relations", self.ids.len(), limits::MAX_ATTRIBUTES)?;
        self.relations.resize_with(self.ids.len(), Relation::default);
        let relation = &mut self.relations[index];
        if !name.is_empty() || relation.name.is_empty() {
            relation.name = if name.is_empty() { id } else { name }.into();
        }
        relation.is_wanted |=
            self.wanted.iter().any(|it| [id, &relation.name, ALL].contains(&&**it));
        Ok(index)
    }

    /// Counts an edge of this relation, and says whether to read it.
    pub(super) fn keeps(&mut self, index: usize) -> bool {
        let relation = &mut self.relations[index];
        self.used += usize::from(!std::mem::replace(&mut relation.is_used, true));
        relation.is_wanted || (self.wanted.is_empty() && (self.merges || self.used == 1))
    }

    /// Makes a relation the layer of the edges that come next, if layers are kept.
    pub(super) fn enter(&self, index: Option<usize>, draft: &mut Draft) -> Result<(), Cause> {
        let Some(layers) = &mut draft.layers else { return Ok(()) };
        layers.coupling = Some(Coupling::Unordered);
        layers.leave();
        index.map_or(Ok(()), |index| draft.enter_layer(&self.relations[index].name))
    }

    /// Says whether to read an edge that belongs to no relation.
    pub(super) fn keeps_others(&self) -> bool {
        self.wanted.is_empty() || self.wanted.iter().any(|name| name == ALL)
    }

    pub(super) fn finish(mut self, draft: &mut Draft) -> Parsed<()> {
        let used = self.relations.iter().zip(0..).filter(|(relation, _)| relation.is_used);
        let used: Vec<(String, u32)> =
            used.take(MAX_LISTED).map(|(it, at)| (excerpt(&it.name), at)).collect();
        let offer = |(name, index): &(String, u32)| {
            Remedy::new(format!("for only {name:?}")).set("relation", self.ids.name(*index))
        };
        let mut offers: Vec<Remedy> = used.iter().map(offer).collect();
        for wanted in self.wanted.iter().filter(|&name| name != ALL) {
            let is_named = self.relations.iter().any(|relation| relation.name == *wanted);
            if !is_named && self.ids.node(wanted)? as usize >= self.relations.len() {
                let cause =
                    Cause::syntax("the name or number of one of the file's relations", wanted);
                return Err(crate::FileError::from(cause).offer(offers));
            }
        }
        if self.used < 2 || !self.wanted.is_empty() || draft.layers.is_some() {
            return Ok(());
        } else if self.merges {
            draft.suggest(Kind::Multilayer);
            let doubt = format!("{} relations are added up; {}", self.used, offers[0].purpose);
            draft.summary.alternatives.push(Remedy { purpose: doubt, ..offers.swap_remove(0) });
            return Ok(());
        }
        offers.push(Remedy::new("to add them up").set("relation", ALL));
        offers.push(Kind::Multilayer.offer("to make each a layer"));
        let doubt =
            format!("the file has {} relations, which may not belong in one graph", self.used);
        Err(crate::FileError::from(Cause::ambiguous(doubt)).offer(offers))
    }
}
