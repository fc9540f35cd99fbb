//! One application of a drawing tool. Its preview and its result both come from [`Mark::apply`].

use std::rc::Rc;

use dungeon_content::{
    ActorKey, Area, Cell, Color, EditError, Grid, Name, Position, Region, Size, Stamp, Surface,
    Transaction, shape,
};

use crate::workbench::Copied;

#[derive(Clone, PartialEq)]
pub(crate) struct Mark {
    pub(super) target: Target,
    pub(super) material: Material,
    /// Where the stamp's top left cell lies. The stamp repeats from there, so strokes and fills tile.
    pub(super) anchor: Position,
    pub(super) figure: Figure,
    /// The selection, outside which nothing is drawn.
    pub(super) within: Option<Rc<Region>>,
    /// Whether it is also drawn mirrored left to right, and top to bottom.
    pub(super) mirrors: [bool; 2],
}

/// What is drawn on.
#[derive(Clone, PartialEq)]
pub(crate) enum Target {
    Layer(Name, usize),
    Image(Name),
}

#[derive(Clone, PartialEq)]
pub(super) enum Material {
    Nothing,
    Color(Color),
    Stamp(Rc<Stamp>),
    /// One of the stamp's tiles by chance, in this many cells of a hundred.
    Scatter {
        stamp: Rc<Stamp>,
        percent: u8,
        seed: u64,
    },
    /// A terrain, with the least patch of it.
    Terrain(String, Size),
    /// A value for the plan of this set, or with `None` no value.
    Pattern {
        set: String,
        value: Option<String>,
        is_over_hand: bool,
    },
    /// Whether the cells are to block.
    Blocking(bool),
    Copied(Copied),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Figure {
    /// The brush, moved along a straight line.
    Line(Position, Position),
    Rectangle {
        area: Area,
        is_filled: bool,
    },
    Ellipse {
        area: Area,
        is_filled: bool,
    },
    /// What is alike and joined to this.
    Flood(Position),
    /// What is alike, joined or not.
    Alike(Position),
}

impl Material {
    /// How much one touch of the brush covers.
    pub(super) fn size(&self) -> Size {
        match self {
            Self::Stamp(stamp) if !stamp.tiles().is_empty() => stamp.size(),
            Self::Copied(Copied::Map(clip)) if clip.size().count() > 0 => clip.size(),
            Self::Copied(Copied::Pixels(image)) => image.size(),
            Self::Terrain(_, patch) => *patch,
            _ => Size::ONE,
        }
    }
}

impl Mark {
    /// Gives the actors that it pasted.
    pub(crate) fn apply(
        &self,
        transaction: &mut Transaction<'_>,
    ) -> Result<Vec<ActorKey>, EditError> {
        match (&self.target, &self.material) {
            (
                Target::Layer(map, _),
                Material::Pattern {
                    set,
                    value,
                    is_over_hand,
                },
            ) => {
                let Some(own) = transaction.content().maps().get(map).cloned() else {
                    return Ok(Vec::new());
                };
                let region = match own.plan_of(set) {
                    Some(plan) => self.cover(own.layers()[plan].cells().as_ref()),
                    None => self.cover(&Grid::new(own.size())),
                };
                transaction.paint_plan(map, set, value.as_deref(), region.positions())?;
                if *is_over_hand {
                    transaction.hand_back(map, &region)?;
                }
            }
            (Target::Layer(map, _), Material::Blocking(blocks)) => {
                let size = transaction
                    .content()
                    .maps()
                    .get(map)
                    .map(|own| own.size())
                    .unwrap_or_default();
                let positions: Vec<_> = self.cover(&Grid::new(size)).positions().collect();
                transaction.set_blocking(map, &positions, *blocks)?;
            }

            (Target::Layer(map, layer), material) => {
                let before = transaction.content().clone();
                let clip = if let Material::Copied(Copied::Map(clip)) = material {
                    Some(clip)
                } else {
                    None
                };
                let pasted = match clip {
                    Some(clip) => transaction.paste(clip, map, *layer, self.anchor)?,
                    None => self.paint(transaction, map, *layer).map(|()| Vec::new())?,
                };
                // A terrain's tile that was chosen by hand stays as it was put.
                return transaction
                    .mend_terrains(map, &before, clip.is_some())
                    .map(|()| pasted);
            }
            (Target::Image(name), Material::Copied(Copied::Pixels(pixels))) => transaction
                .change_image(name, |image| {
                    let filled = pixels
                        .size()
                        .area()
                        .positions()
                        .filter(|at| pixels.get(*at) != Color::TRANSPARENT);
                    for at in filled {
                        image.set(at + self.anchor, pixels.get(at));
                    }
                })?,
            (Target::Image(name), material) => {
                let color = if let Material::Color(color) = material {
                    *color
                } else {
                    Color::TRANSPARENT
                };
                transaction.change_image(name, |image| self.draw(image, |_| Some(color)))?;
            }
        }
        Ok(Vec::new())
    }

    fn paint(
        &self,
        transaction: &mut Transaction<'_>,
        map: &Name,
        layer: usize,
    ) -> Result<(), EditError> {
        transaction.require_paintable(map, layer)?;
        // To a fill, all the tiles of one terrain are alike.
        if let Figure::Flood(start) = self.figure {
            let flooded = transaction.content().flood(map, layer, start);
            let within = self.within.as_ref().map_or_else(
                || flooded.clone(),
                |selection| flooded.without(&flooded.without(selection)),
            );
            let figure = Figure::Rectangle {
                area: within.bounds(),
                is_filled: true,
            };
            return Self {
                figure,
                within: Some(Rc::new(within)),
                ..self.clone()
            }
            .paint(transaction, map, layer);
        }
        match &self.material {
            Material::Stamp(stamp) | Material::Scatter { stamp, .. }
                if stamp.tiles().is_empty() =>
            {
                Err(
                    "there is no tile to paint with; choose one in the Tiles panel"
                        .to_owned()
                        .into(),
                )
            }
            Material::Copied(_) => Err("the clipboard holds pixels; paste them in the Tile panel"
                .to_owned()
                .into()),
            Material::Stamp(stamp) => transaction.change_cells(map, layer, |map, cells| {
                let (pattern, size) = (stamp.cells_for(map), stamp.size());
                if let (
                    Figure::Rectangle {
                        area,
                        is_filled: true,
                    },
                    None,
                    [cell],
                ) = (&self.figure, &self.within, pattern.values())
                {
                    return cells.fill(*area, *cell);
                }
                let tiled = |at: Position| {
                    Position::new(
                        at.x.rem_euclid(size.width as i32),
                        at.y.rem_euclid(size.height as i32),
                    )
                };
                self.draw(cells, |at| {
                    Some(pattern.get(tiled(at - self.anchor))).filter(|cell| *cell != Cell::EMPTY)
                });
            }),
            Material::Scatter {
                stamp,
                percent,
                seed,
            } => transaction.change_cells(map, layer, |map, cells| {
                let choices: Vec<_> = stamp
                    .cells_for(map)
                    .values()
                    .iter()
                    .copied()
                    .filter(|cell| *cell != Cell::EMPTY)
                    .collect();
                self.draw(cells, |at| {
                    let chance = at.scrambled(*seed);
                    (chance % 100 < u64::from(*percent))
                        .then(|| choices[(chance / 100) as usize % choices.len()])
                });
            }),
            Material::Terrain(name, _) => {
                let cells = transaction
                    .content()
                    .maps()
                    .get(map)
                    .map(|map| map.layers()[layer].cells().clone());
                let positions: Vec<_> = cells
                    .iter()
                    .flat_map(|cells| self.cover(cells.as_ref()).positions().collect::<Vec<_>>())
                    .collect();
                transaction.paint_terrain(map, layer, name, &positions)
            }
            _ => transaction.change_cells(map, layer, |_, cells| {
                self.draw(cells, |_| Some(Cell::EMPTY))
            }),
        }
    }

    /// Where `material` gives nothing, the surface stays as it is.
    fn draw<S: Surface>(&self, surface: &mut S, material: impl Fn(Position) -> Option<S::Value>) {
        for at in self.cover(surface).positions() {
            if let Some(value) = material(at) {
                surface.set(at, value);
            }
        }
    }

    /// The positions that it draws on.
    fn cover(&self, surface: &impl Surface) -> Region {
        let (bounds, brush) = (surface.size().area(), self.material.size());
        let mut region = match self.figure {
            Figure::Line(from, to) => {
                let touches = shape::line(from, to)
                    .flat_map(|at| Area::new(at, brush).intersection(bounds).positions());
                Region::from_positions(
                    Area::new(from, brush)
                        .union(Area::new(to, brush))
                        .intersection(bounds),
                    touches,
                )
            }
            Figure::Rectangle { area, is_filled } => {
                Region::from_fn(area.intersection(bounds), |at| {
                    shape::in_rectangle(area, is_filled, at)
                })
            }
            Figure::Ellipse { area, is_filled } => {
                Region::from_fn(area.intersection(bounds), |at| {
                    shape::in_ellipse(area, is_filled, at)
                })
            }
            Figure::Flood(start) => Region::flood(surface, start),
            Figure::Alike(start) => Region::from_fn(bounds, |at| {
                bounds.contains(start) && surface.get(at) == surface.get(start)
            }),
        };
        let flips = [
            dungeon_content::Transform::FlipHorizontally,
            dungeon_content::Transform::FlipVertically,
        ];
        for (flip, _) in flips
            .into_iter()
            .zip(self.mirrors)
            .filter(|(_, is_on)| *is_on)
        {
            region = Region::from_fn(bounds, |at| {
                region.contains(at) || region.contains(flip.position(at, bounds.size))
            });
        }
        match &self.within {
            Some(selection) => Region::from_fn(region.bounds(), |at| {
                region.contains(at) && selection.contains(at)
            }),
            None => region,
        }
    }
}
