//! What a command or a drag applies to, and the floating of it: until the selection changes, moving it again gives
//! back whatever it covered.

use std::rc::Rc;

use dungeon_content::{
    Cell, Clip, Color, Content, EditError, Grid, Image, MapPart, Name, Rearrangement, Region,
    Surface, Transaction,
};

use super::selection::{CanvasKind, Selection};

#[derive(Clone)]
pub(crate) enum Selected {
    /// A part of a map, with a float for each of the part's layers.
    Cells(MapPart, Vec<Float<Grid>>),
    Pixels(Name, Region, Option<Float<Image>>),
}

/// What has been lifted, alone, and what lies under it.
#[derive(Clone)]
pub(crate) struct Float<S> {
    lifted: S,
    under: S,
}

/// The selection as the last move, turn or paste left it.
pub(crate) struct FloatingSelection {
    selected: Selected,
    /// It floats only while the content is still this.
    content: Content,
}

impl<S: Surface + Clone> Float<S> {
    fn lift(surface: &S, region: &Region, mut lifted: S) -> Self {
        let mut under = surface.clone();
        for at in region.positions() {
            lifted.set(at, surface.get(at));
            under.set(at, Default::default());
        }
        Self { lifted, under }
    }

    fn rearrange(
        &mut self,
        how: &Rearrangement,
        surface: &mut S,
        turn: impl Fn(S::Value) -> S::Value,
    ) {
        how.apply(&mut self.lifted, turn);
        surface.clone_from(&self.under);
        let filled = how
            .region_after(surface.size())
            .positions()
            .filter(|at| self.lifted.get(*at) != Default::default())
            .collect::<Vec<_>>();
        for at in filled {
            surface.set(at, self.lifted.get(at));
        }
    }
}

fn layer_of<'a>(content: &'a Content, map: &str, layer: usize) -> Option<&'a Grid> {
    Some(content.maps().get(map)?.layers().get(layer)?.cells())
}

impl Selected {
    pub(crate) fn of_part(part: MapPart) -> Self {
        Self::Cells(part, Vec::new())
    }

    /// The region that is selected on a canvas. On a map it is of one layer, or of all and of the actors too.
    pub(crate) fn on(canvas: CanvasKind, content: &Content, selection: &Selection) -> Option<Self> {
        let region = Region::clone(selection.region(canvas)?);
        let fresh = match canvas {
            CanvasKind::Image => Self::Pixels(selection.image.clone()?, region, None),
            CanvasKind::Map if selection.options.selects_everything => Self::of_part(
                MapPart::of_everything(content, selection.map.as_ref()?, region),
            ),
            CanvasKind::Map => Self::of_part(MapPart::of_layer(
                selection.map.as_ref()?,
                region,
                selection.layer,
            )),
        };
        let is_same = |floating: &&Rc<FloatingSelection>| match (&floating.selected, &fresh) {
            (Self::Cells(old, _), Self::Cells(new, _)) => {
                old.map == new.map && old.layers == new.layers
            }
            (Self::Pixels(old, ..), Self::Pixels(new, ..)) => old == new,
            _ => false,
        };
        let floating = selection
            .floating
            .as_ref()
            .filter(is_same)
            .filter(|floating| {
                floating.selected.region() == fresh.region() && floating.content == *content
            });
        Some(floating.map_or(fresh.clone(), |floating| floating.selected.clone()))
    }

    /// Makes what was just pasted float. `before` is the content without it, and `alone` that with the region
    /// emptied first.
    pub(crate) fn float_paste(
        mut self,
        before: &Content,
        alone: &Content,
        content: &Content,
        selection: &mut Selection,
    ) {
        match &mut self {
            Self::Cells(part, floats) => {
                part.actors.clone_from(&selection.actors);
                let float = |layer: &usize| {
                    let pasted = layer_of(alone, &part.map, *layer)?;
                    let under = layer_of(before, &part.map, *layer)
                        .cloned()
                        .unwrap_or_else(|| Grid::new(pasted.size()));
                    Some(Float {
                        under,
                        ..Float::lift(pasted, &part.region, Grid::new(pasted.size()))
                    })
                };
                *floats = part.layers.iter().filter_map(float).collect();
            }
            Self::Pixels(name, region, float) => {
                let (Some(pasted), Some(under)) = (alone.image(name), before.image(name)) else {
                    return;
                };
                *float = Some(Float {
                    under: Image::clone(under),
                    ..Float::lift(
                        pasted.as_ref(),
                        region,
                        Image::filled(pasted.size(), Color::TRANSPARENT),
                    )
                });
            }
        }
        selection.floating = Some(Rc::new(FloatingSelection {
            selected: self,
            content: content.clone(),
        }));
    }

    pub(crate) fn region(&self) -> &Region {
        match self {
            Self::Cells(part, _) => &part.region,
            Self::Pixels(_, region, _) => region,
        }
    }

    /// Removes it. What it floated over comes back.
    pub(crate) fn clear(&self, transaction: &mut Transaction<'_>) -> Result<(), EditError> {
        let before = transaction.content().clone();
        match self {
            Self::Cells(part, floats) => {
                part.layers
                    .iter()
                    .try_for_each(|layer| transaction.require_paintable(&part.map, *layer))?;
                transaction.clear(part)?;
                for (layer, float) in part.layers.iter().zip(floats) {
                    transaction.change_cells(&part.map, *layer, |_, cells| {
                        cells.clone_from(&float.under)
                    })?;
                }
                transaction.mend_terrains(&part.map, &before, true)
            }
            Self::Pixels(name, _, Some(float)) => {
                transaction.change_image(name, |image| image.clone_from(&float.under))
            }
            Self::Pixels(name, region, None) => transaction.change_image(name, |image| {
                for at in region.positions() {
                    image.set(at, Color::TRANSPARENT);
                }
            }),
        }
    }

    /// Leaves it selected on `canvas` where it ends up. Cells are kept on the map; a move may push pixels off the image.
    pub(crate) fn rearrange(
        mut self,
        transaction: &mut Transaction<'_>,
        how: Rearrangement,
        selection: &mut Selection,
        canvas: Option<CanvasKind>,
    ) -> Result<(), EditError> {
        let before = transaction.content().clone();
        let size = match &self {
            Self::Cells(part, _) => before.maps().get(&part.map).map(|map| map.size()),
            Self::Pixels(name, ..) => before.image(name).map(|image| image.size()),
        };
        let size = size.unwrap_or_default();
        let may_leave = matches!(self, Self::Pixels(..)) && how.transform().is_none();
        let how = if may_leave {
            how
        } else {
            how.held_inside(size)
                .ok_or_else(|| format!("the selection would not fit in {size} once it is turned"))?
        };
        match &mut self {
            Self::Cells(part, floats) => {
                part.layers
                    .iter()
                    .try_for_each(|layer| transaction.require_paintable(&part.map, *layer))?;
                if floats.is_empty() {
                    floats.extend(
                        part.layers
                            .iter()
                            .filter_map(|layer| layer_of(&before, &part.map, *layer))
                            .map(|cells| Float::lift(cells, &part.region, Grid::new(size))),
                    );
                }
                let turn = |cell: Cell| {
                    how.transform()
                        .map_or(cell, |transform| cell.transformed(transform))
                };
                for (layer, float) in part.layers.iter().zip(floats) {
                    transaction.change_cells(&part.map, *layer, |_, cells| {
                        float.rearrange(&how, cells, turn)
                    })?;
                }
                transaction.rearrange_actors(part, &how)?;
                transaction.mend_terrains(&part.map, &before, true)?;
                part.region = how.region_after(size);
            }
            Self::Pixels(name, region, float) => {
                transaction.change_image(name, |image| {
                    float
                        .get_or_insert_with(|| {
                            Float::lift(image, region, Image::filled(size, Color::TRANSPARENT))
                        })
                        .rearrange(&how, image, |color| color)
                })?;
                *region = how.region_after(size);
            }
        }
        if let Some(canvas) = canvas {
            selection.set_region(canvas, self.region().clone());
            selection.floating = Some(Rc::new(FloatingSelection {
                selected: self,
                content: transaction.content().clone(),
            }));
        }
        Ok(())
    }
}

/// What the clipboard holds.
#[derive(Clone)]
pub(crate) enum Copied {
    Map(Rc<Clip>),
    Pixels(Rc<Image>),
}

impl PartialEq for Copied {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Map(a), Self::Map(b)) => Rc::ptr_eq(a, b),
            (Self::Pixels(a), Self::Pixels(b)) => Rc::ptr_eq(a, b),
            _ => false,
        }
    }
}
