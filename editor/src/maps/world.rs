//! Every map as a thumbnail, joined by its portals.

use std::collections::{HashMap, VecDeque};

use dungeon_content::property::actor;
use dungeon_content::{Area, Content, Name, Position, Resolver, Size, Subject};
use egui::{Align2, FontId, Rect, Sense, Ui, Vec2, vec2};
use egui_material_icons::icons::ICON_MAP;

use crate::canvas::{Thumbnail, Viewport, paint_arrow, paint_outline, paint_plate, surface_ui};
use crate::theme::{self, GRID, overlay, tokens};
use crate::widgets::{empty_ui, shortened};
use crate::workbench::{Request, Workbench};

/// The side of a map's place in the world, at a zoom of 1.
const PLOT_SIDE: u32 = 256;

#[derive(Default)]
pub(crate) struct WorldView {
    pub(crate) viewport: Viewport,
    /// The plan, with the document's change count when it was made.
    plan: Option<(u64, Plan)>,
    thumbnails: HashMap<Name, Thumbnail>,
}

struct Plan {
    maps: Vec<PlannedMap>,
    links: Vec<Link>,
    size: Size,
}

struct PlannedMap {
    name: Name,
    size: Size,
    /// Its place in the world, which is a grid with one map in each cell.
    plot: Position,
}

/// A portal. Each end is an index of the maps, and a cell.
struct Link([(usize, Position); 2]);

impl WorldView {
    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        if bench.content.maps().is_empty() {
            return empty_ui(
                ui,
                ICON_MAP,
                "The maps appear here, joined by their portals.",
                |_| {},
            );
        }
        self.plan
            .take_if(|(count, _)| *count != bench.document.change_count());
        let (_, plan) = self
            .plan
            .get_or_insert_with(|| (bench.document.change_count(), Plan::new(bench.content)));
        let response = surface_ui(ui, ui.max_rect(), "World view");
        let (projection, _) = self.viewport.interact(ui, &response, plan.size, PLOT_SIDE);
        let painter = ui.painter_at(projection.rect);
        let picture = |PlannedMap { size, plot, .. }: &PlannedMap| {
            Thumbnail::fit(
                *size,
                projection
                    .screen_from_cell(*plot)
                    .shrink(projection.cell_points() * 0.09),
            )
        };
        let rects: Vec<_> = plan.maps.iter().map(picture).collect();

        let mut kept = HashMap::new();
        for (PlannedMap { name, .. }, rect) in plan
            .maps
            .iter()
            .zip(&rects)
            .filter(|(_, rect)| projection.rect.intersects(**rect))
        {
            let thumbnail = kept
                .entry(name.clone())
                .or_insert(self.thumbnails.remove(name).unwrap_or_default());
            thumbnail.paint(&painter, bench, name, *rect, 0);
            // Only for the keyboard and screen readers: the pointer belongs to the view, which pans and zooms.
            let node = ui.interact(
                rect.intersect(projection.rect),
                ui.make_persistent_id(name),
                Sense::hover(),
            );
            node.widget_info(|| {
                egui::WidgetInfo::labeled(egui::Role::Image, true, format!("Thumbnail of {name}"))
            });
            let is_current = bench.selection.map.as_ref() == Some(name);
            let is_hovered = response
                .hover_pos()
                .is_some_and(|point| rect.contains(point));
            if is_current || is_hovered {
                paint_outline(
                    &painter,
                    *rect,
                    if is_current {
                        overlay::ACCENT
                    } else {
                        overlay::LIGHT
                    },
                );
            }
            if is_hovered && response.double_clicked() {
                bench
                    .requests
                    .push(Request::Reveal(Subject::Map(name.clone())));
            } else if is_hovered && response.clicked() {
                bench
                    .selection
                    .select(bench.content, Subject::Map(name.clone()));
            }
        }
        self.thumbnails = kept;
        for Link(ends) in &plan.links {
            let [from, to] = ends.map(|(map, at)| point_of(rects[map], plan.maps[map].size, at));
            paint_arrow(&painter, from, to, overlay::LINK);
        }
        // Last, so that no arrow crosses a name.
        for (PlannedMap { name, .. }, rect) in plan.maps.iter().zip(&rects) {
            if projection.rect.intersects(*rect) {
                let longest = (projection.cell_points() / (2.0 * GRID)) as usize;
                paint_name(&painter, rect.center_bottom(), shortened(name, longest));
            }
        }
        bench.status.hint = "World: click a map to select it, and double-click to open it. The wheel zooms and the middle button pans.".to_owned();
    }
}

fn paint_name(painter: &egui::Painter, below: egui::Pos2, name: String) {
    let tokens = tokens(painter.ctx());
    let galley = painter.layout_no_wrap(
        name,
        FontId::proportional(theme::BODY_SIZE - 1.0),
        tokens.text,
    );
    let at = below + vec2(0.0, GRID);
    paint_plate(painter, (Align2::CENTER_TOP, at), galley, tokens.panel);
}

fn point_of(picture: Rect, size: Size, at: Position) -> egui::Pos2 {
    picture.clamp(picture.lerp_inside(
        (vec2(at.x as f32, at.y as f32) + Vec2::splat(0.5))
            / vec2(size.width as f32, size.height as f32),
    ))
}

impl Plan {
    /// Starts at the leader's map, and puts each map that a portal leads to on the side where that portal is.
    fn new(content: &Content) -> Self {
        let resolver = Resolver::new(content);
        let mut maps: Vec<_> = content
            .maps()
            .iter()
            .map(|(name, map)| PlannedMap {
                name: name.clone(),
                size: map.size(),
                plot: Position::ZERO,
            })
            .collect();
        let indices: HashMap<_, _> = content
            .maps()
            .names()
            .enumerate()
            .map(|(index, name)| (dungeon_content::fold(name), index))
            .collect();
        let index = |name: &str| indices.get(dungeon_content::fold(name).as_ref()).copied();
        let link = |(_, own): (_, &dungeon_content::Properties)| {
            let ((map, at), portal) = (own.place()?, resolver.traits(own).get(&actor::PORTAL)?);
            Some(Link([
                (index(map)?, at),
                (index(&portal.map)?, portal.position),
            ]))
        };
        let links: Vec<_> = content.actors().filter_map(link).collect();

        let start = content
            .leader()
            .and_then(|leader| index(content.actor(leader)?.place()?.0));
        let mut plots: Vec<Option<Position>> = vec![None; maps.len()];
        for first in start.into_iter().chain(0..maps.len()) {
            // A map that only leads here waits, so that a short cut home does not bend the route.
            let (mut onward, mut back) =
                (VecDeque::from([(first, Position::ZERO)]), VecDeque::new());
            while let Some((map, wanted)) = onward.pop_front().or_else(|| back.pop_front()) {
                if plots[map].is_some() {
                    continue;
                }
                let plot = nearest_free(&plots, wanted);
                plots[map] = Some(plot);
                for Link([from, to]) in &links {
                    if from.0 == map {
                        onward.push_back((to.0, plot + side(maps[map].size, from.1)));
                    } else if to.0 == map {
                        back.push_back((from.0, plot + side(maps[map].size, to.1)));
                    }
                }
            }
        }
        let bounds = plots
            .iter()
            .flatten()
            .fold(Area::default(), |bounds, plot| {
                bounds.union(Area::between(*plot, *plot))
            });
        for (map, plot) in maps.iter_mut().zip(plots) {
            map.plot = plot.unwrap_or_default() - bounds.origin;
        }
        Self {
            maps,
            links,
            size: bounds.size,
        }
    }
}

/// Gives a step towards the edge that a cell is nearest to, for the map's size. A tie goes sideways, as views are wide.
fn side(size: Size, at: Position) -> Position {
    let across = (at.x as f32 + 0.5) / size.width as f32 - 0.5;
    let down = (at.y as f32 + 0.5) / size.height as f32 - 0.5;
    if 1.2 * across.abs() >= down.abs() {
        Position::new(across.signum() as i32, 0)
    } else {
        Position::new(0, down.signum() as i32)
    }
}

fn nearest_free(plots: &[Option<Position>], wanted: Position) -> Position {
    let free_within = |reach: i32| {
        let square = Area::between(
            wanted - Position::new(reach, reach),
            wanted + Position::new(reach, reach),
        );
        square
            .positions()
            .filter(|plot| !plots.contains(&Some(*plot)))
            .min_by_key(|plot| {
                (
                    2 * (plot.x - wanted.x).abs() + 3 * (plot.y - wanted.y).abs(),
                    -plot.x,
                    -plot.y,
                )
            })
    };
    (0..).find_map(free_within).unwrap_or(wanted)
}
