//! The maps that touch the open one, shown faintly round it.

use std::collections::HashMap;

use dungeon_content::{Name, Neighbour, Position, Subject};
use egui::{Painter, Pos2, Response};

use super::annotations::paint_tag;
use super::thumbnail::Thumbnail;
use super::viewport::Projection;
use crate::theme::{overlay, tokens};
use crate::workbench::{Overlay, Request, Workbench};

/// How much of the canvas's colour lies over a neighbour.
const VEIL: f32 = 0.6;

#[derive(Default)]
pub(super) struct Neighbours {
    maps: Vec<Neighbour>,
    thumbnails: HashMap<Name, Thumbnail>,
}

impl Neighbours {
    pub(super) fn update(&mut self, map: &Name, bench: &Workbench<'_>) {
        self.maps = if bench.shows(Overlay::Neighbours) {
            bench.content.neighbours(map)
        } else {
            Vec::new()
        };
        self.thumbnails
            .retain(|name, _| self.maps.iter().any(|neighbour| neighbour.name == *name));
    }

    /// The neighbour at a point of the window, and its own cell there.
    pub(super) fn at(&self, projection: &Projection, point: Pos2) -> Option<(Name, Position)> {
        let at = projection.cell_from_screen(point);
        let neighbour = self
            .maps
            .iter()
            .find(|neighbour| neighbour.area.contains(at))?;
        Some((neighbour.name.clone(), at - neighbour.area.origin))
    }

    /// A cell of a neighbour, in the open map's coordinates.
    pub(super) fn cell_of(&self, map: &Name, at: Position) -> Option<Position> {
        Some(
            self.maps
                .iter()
                .find(|neighbour| neighbour.name == *map)?
                .area
                .origin
                + at,
        )
    }

    /// A double click opens one.
    pub(super) fn ui(
        &mut self,
        painter: &Painter,
        response: &Response,
        projection: &Projection,
        bench: &mut Workbench<'_>,
    ) {
        for Neighbour { name, area, .. } in &self.maps {
            let rect = projection.screen_from_area(*area);
            self.thumbnails
                .entry(name.clone())
                .or_default()
                .paint(painter, bench, name, rect, 0);
            painter.rect_filled(rect, 0.0, tokens(painter.ctx()).canvas.gamma_multiply(VEIL));
            if let Some(point) = response
                .hover_pos()
                .filter(|point| rect.contains(*point) && !response.dragged())
            {
                paint_tag(painter, egui::Rect::from_pos(point), name, overlay::LIGHT);
                if response.double_clicked() {
                    bench
                        .requests
                        .push(Request::Reveal(Subject::Map(name.clone())));
                }
            }
        }
    }
}
