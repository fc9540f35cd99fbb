//! Handing back to a map's rules what nobody can see.

use super::{EditError, Transaction};
use crate::patterns::reading::{Plan, pieces};
use crate::property::layer;
use crate::{Decimal, Resolver, Surface};

impl Transaction<'_> {
    /// Lets the rules draw wherever a tile of the same group of layers hides the result.
    pub(crate) fn draw_hidden_cells(&mut self, name: &str) -> Result<(), EditError> {
        let (content, map) = (self.content().clone(), self.map(name)?.clone());
        let resolver = Resolver::new(&content);
        let is_opaque = |tile: &String| {
            let frames = resolver.tile(tile).frames;
            let hides = |frame: &String| {
                content
                    .image(frame)
                    .is_some_and(|image| image.values().iter().all(|color| color.0[3] == 255))
            };
            !frames.is_empty() && frames.frames().iter().all(hides)
        };
        let opaque: Vec<_> = map.legend().iter().map(is_opaque).collect();
        for set in &self.pattern_sets()? {
            let Some(index) = map.plan_of(&set.name) else {
                continue;
            };
            let plan = Plan::new(&content, set, &map, &map.layers[index].cells);
            for area in pieces(map.size.area()) {
                let reading = plan.read(area);
                for (index, own) in set.layers.iter().enumerate() {
                    let above = set
                        .layers
                        .iter()
                        .filter(|other| other.group == own.group && other.z_index > own.z_index);
                    let covers: Vec<_> = above
                        .filter_map(|other| map.layers.get(map.layer_index(&other.name)?))
                        .filter(|other| other.properties.get(&layer::OPACITY) == Decimal::ONE)
                        .collect();
                    let is_hidden = |at: &_| {
                        covers.iter().any(|other| {
                            other
                                .cells
                                .get(*at)
                                .legend_index()
                                .is_some_and(|tile| opaque[tile])
                        })
                    };
                    let on_map = map.layer_index(&own.name);
                    let foreign = area
                        .positions()
                        .filter(is_hidden)
                        .filter(|at| !reading.could_make(index, *at, map.made(on_map, *at)));
                    self.write_made(
                        name,
                        set,
                        index,
                        foreign.map(|at| (at, reading.made(index, at))).collect(),
                    )?;
                }
            }
        }
        Ok(())
    }
}
