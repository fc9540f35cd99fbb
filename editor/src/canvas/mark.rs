//! One application of a drawing tool. Its preview and its result both come from [`Mark::apply`].

use std::rc::Rc;

use dungeon_content::property::layer;
use dungeon_content::{
    Area, Cell, Color, EditError, Name, Position, Region, Size, Stamp, Surface, Transaction, shape,
};

#[derive(Clone, PartialEq)]
pub(super) struct Mark {
    pub(super) target: Target,
    pub(super) ink: Ink,
    /// Where the stamp's top left cell lies. The stamp repeats from there, so strokes and fills tile.
    pub(super) anchor: Position,
    pub(super) figure: Figure,
}

/// What is drawn on.
#[derive(Clone, PartialEq)]
pub(super) enum Target {
    Layer(Name, usize),
    Image(Name),
}

#[derive(Clone, PartialEq)]
pub(super) enum Ink {
    Nothing,
    Color(Color),
    Stamp(Rc<Stamp>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Figure {
    /// The brush, moved along a straight line.
    Line(Position, Position),
    Flood(Position),
}

impl Ink {
    /// How much one touch of the brush covers.
    pub(super) fn size(&self) -> Size {
        if let Self::Stamp(stamp) = self {
            stamp.size()
        } else {
            Size::ONE
        }
    }
}

impl Mark {
    pub(super) fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), EditError> {
        match (&self.target, &self.ink) {
            (Target::Image(name), ink) => {
                let color = if let Ink::Color(color) = ink {
                    *color
                } else {
                    Color::TRANSPARENT
                };
                transaction.change_image(name, |image| self.draw(image, |_| Some(color)))
            }
            (Target::Layer(name, index), ink) => {
                let layer = transaction
                    .content()
                    .maps()
                    .get(name)
                    .and_then(|map| map.layers().get(*index));
                match layer {
                    None => {
                        return Err("this map has no layer to paint on; add one"
                            .to_owned()
                            .into());
                    }
                    Some(layer) if layer.properties.get(&layer::HIDDEN) => {
                        return Err(format!(
                            "the layer {} is hidden; show it to paint on it",
                            layer.name()
                        )
                        .into());
                    }
                    Some(_) => {}
                }
                match ink {
                    Ink::Stamp(stamp) if stamp.tiles().is_empty() => Err(
                        "there is no tile to paint with; choose one in the Tiles panel"
                            .to_owned()
                            .into(),
                    ),
                    Ink::Stamp(stamp) => transaction.change_cells(name, *index, |map, cells| {
                        let (pattern, size) = (stamp.cells_for(map), stamp.size());
                        let tiled = |at: Position| {
                            Position::new(
                                at.x.rem_euclid(size.width as i32),
                                at.y.rem_euclid(size.height as i32),
                            )
                        };
                        self.draw(cells, |at| {
                            Some(pattern.get(tiled(at - self.anchor)))
                                .filter(|cell| *cell != Cell::EMPTY)
                        });
                    }),
                    _ => transaction.change_cells(name, *index, |_, cells| {
                        self.draw(cells, |_| Some(Cell::EMPTY))
                    }),
                }
            }
        }
    }

    /// Where `ink` gives nothing, the surface stays as it is.
    fn draw<S: Surface>(&self, surface: &mut S, ink: impl Fn(Position) -> Option<S::Value>) {
        let put =
            |surface: &mut S, at| ink(at).into_iter().for_each(|value| surface.set(at, value));
        match self.figure {
            Figure::Line(from, to) => {
                let bounds = surface.size().area();
                let touches = shape::line(from, to).flat_map(|at| {
                    Area::new(at, self.ink.size())
                        .intersection(bounds)
                        .positions()
                });
                touches.for_each(|at| put(surface, at));
            }
            Figure::Flood(start) => Region::flood(surface, start)
                .positions()
                .for_each(|at| put(surface, at)),
        }
    }
}
