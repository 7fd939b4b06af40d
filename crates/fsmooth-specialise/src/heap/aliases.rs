//! Which cells may share memory.
//!
//! The invariant: if F# could have one array at two nodes, or twice at one, then those nodes are linked. Links are
//! between pairs, not classes, so two buffers that are swapped in a loop may each be either original and still be known
//! to differ.

use std::collections::BTreeMap;

use fsmooth_syntax::Span;

use super::{Cell, CellId, Content, Heap};

/// All the arrays at one level of a whole array's cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Node {
    pub cell: CellId,
    pub level: usize,
}

impl Node {
    pub fn inner(self, level: usize) -> Node {
        Node { level: self.level + level, ..self }
    }
}

/// Says that `target` now holds arrays that were at `source`.
#[derive(Clone, Copy)]
pub struct Claim {
    pub target: Node,
    pub source: Node,
    /// Claims of one group take different arrays, unless the source holds one twice.
    pub group: usize,
    /// Whether the group takes more than one of the source's arrays.
    pub takes_many: bool,
}

impl Claim {
    /// The claims for an array of so many levels, and for everything inside it.
    pub fn of_array(target: Node, source: Node, levels: usize, group: usize) -> impl Iterator<Item = Claim> {
        (0..levels).map(move |level| Claim {
            target: target.inner(level),
            source: source.inner(level),
            group,
            takes_many: level > 0,
        })
    }
}

impl Heap {
    pub fn node(&self, cell: CellId) -> Node {
        if let Content::Row(place) = &self[cell].content { place.node() } else { Node { cell, level: 0 } }
    }

    pub fn aliases(&self, node: Node) -> impl Iterator<Item = Node> + '_ {
        let least = Node { cell: CellId(0), level: 0 };
        self[node.cell].aliases.range((node.level, least)..(node.level + 1, least)).map(|&(_, alias)| alias)
    }

    pub fn are_linked(&self, a: Node, b: Node) -> bool {
        self[a.cell].aliases.contains(&(a.level, b))
    }

    /// Says whether the link is new.
    pub fn link(&mut self, [a, b]: [Node; 2]) -> bool {
        // The outermost level is a single array.
        if (a == b && a.level == 0) || self.are_linked(a, b) {
            return false;
        }
        self.links_made += 1;
        self.edit(a.cell).aliases.insert((a.level, b));
        self.edit(b.cell).aliases.insert((b.level, a));
        true
    }

    /// Says whether any link is new.
    pub fn link_all(&mut self, links: impl IntoIterator<Item = [Node; 2]>) -> bool {
        links.into_iter().fold(false, |grew, link| self.link(link) | grew)
    }

    /// The links within one cell, by level.
    pub fn inner_links(&self, cell: CellId) -> Vec<[usize; 2]> {
        let inner = self[cell].aliases.iter().filter(|(_, alias)| alias.cell == cell);
        inner.map(|&(level, alias)| [level, alias.level]).collect()
    }

    /// Drops the links within one cell that are known to be needless.
    pub fn drop_inner_links(&mut self, cell: CellId, is_needless: impl Fn([usize; 2]) -> bool) {
        self.edit(cell).aliases.retain(|&(level, alias)| alias.cell != cell || !is_needless([level, alias.level]));
    }

    /// The links that the claims' targets need: to each other, and to the cells that pass `survives`.
    pub fn inherited_links(&self, claims: &[Claim], survives: impl Fn(CellId) -> bool) -> Vec<[Node; 2]> {
        let mut by_source: BTreeMap<Node, Vec<&Claim>> = BTreeMap::new();
        claims.iter().for_each(|claim| by_source.entry(claim.source).or_default().push(claim));
        let mut links = Vec::new();
        for claim in claims {
            let holds_twice = self.are_linked(claim.source, claim.source);
            for holder in self.aliases(claim.source).chain([claim.source]) {
                if survives(holder.cell) {
                    links.push([claim.target, holder]);
                }
                let may_overlap = |other: &&&Claim| {
                    holder != claim.source || other.group != claim.group || (claim.takes_many && holds_twice)
                };
                let others = by_source.get(&holder).into_iter().flatten().filter(may_overlap);
                links.extend(others.map(|other| [claim.target, other.target]));
            }
        }
        links
    }

    /// Allows for another state that a cell may be in, but for its content and its links to cells that fail
    /// `survives`. Says whether more programs are refused for it.
    pub fn allow_for(&mut self, cell: CellId, other: &Cell, survives: impl Fn(CellId) -> bool) -> bool {
        let links = other.aliases.iter().filter(|(_, alias)| survives(alias.cell));
        let grew = self.link_all(links.map(|&(level, alias)| [Node { cell, level }, alias]));
        if !other.written.is_subset(&self[cell].written) {
            self.edit(cell).written.extend(&other.written);
        }
        self.make_stale(cell, other.stale) | grew
    }

    /// Says whether the cell was not stale before, and now is.
    pub fn make_stale(&mut self, cell: CellId, write: Option<Span>) -> bool {
        let changes = write.is_some() && self[cell].stale.is_none();
        if changes {
            self.edit(cell).stale = write;
        }
        changes
    }
}
