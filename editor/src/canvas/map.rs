//! The map canvas.

use std::collections::{BTreeSet, HashMap};

use dungeon_content::{ActorKey, Area, Content, Name, Position, limits};
use dungeon_stage::{Camera, PlacedActor, Scene, Sprite, View};
use egui::{CursorIcon, Painter, Response, Ui};
use egui_material_icons::icons::{ICON_ADD, ICON_MAP};

use super::actor_edits::{drop_actor, place_actor};
use super::actor_tool::{ActorTool, ActorsOnMap, Handle};
use super::annotations::{paint_handle, paint_outline, paint_tag};
use super::door_tool::DoorTool;
use super::drawing::ActiveTool;
use super::map_info::MapInfo;
use super::mark::{Mark, Target};
use super::neighbours::Neighbours;
use super::overlays::{Findings, paint_overlays};
use super::plan::paint_hand_marks_near;
use super::rule_cells::RuleCells;
use super::thumbnail::Thumbnail;
use super::tools::{Tools, tools_ui};
use super::viewport::{Pointer, Projection, Viewport};
use super::{options, overlays, sense_ui};
use crate::theme::{GRID, overlay, tokens};
use crate::widgets::{animation_frame, empty_ui, paint_chequers, primary_button};
use crate::workbench::{CanvasKind, Command, Overlay, PendingPick, Tool, Workbench};

/// How solid a Hidden actor's sprite is in the editor.
const GHOST_OPACITY: f32 = 0.45;

#[derive(Default)]
pub(crate) struct MapCanvas {
    pub(crate) viewport: Viewport,
    /// The map that `viewport` is for, and those of the others.
    shown: Option<Name>,
    other_viewports: HashMap<Name, Viewport>,
    wanted_in_view: Option<Position>,
    view: View,
    pub(super) minimap: Thumbnail,
    tools: Tools,
    actor_tool: ActorTool,
    door_tool: DoorTool,
    neighbours: Neighbours,
    rule_cells: RuleCells,
    /// Whether the last right click was on an actor, and so opens its menu instead of picking a tile.
    has_actor_menu: bool,
    info: Option<MapInfo>,
    preview: Option<Preview>,
}

/// The content with the next click's mark on it.
struct Preview {
    mark: Mark,
    change_count: u64,
    content: Content,
    /// The map's actors, only if the mark changes them.
    actors: Option<Vec<PlacedActor>>,
}

impl MapCanvas {
    pub(crate) fn is_dragging(&self) -> bool {
        self.tools.is_dragging() || self.actor_tool.is_dragging()
    }

    pub(crate) fn drop_drag(&mut self) {
        self.tools.drop_drag();
        self.actor_tool.drop_drag();
    }

    pub(crate) fn bring_into_view(&mut self, at: Position) {
        self.wanted_in_view = Some(at);
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>, findings: &Findings<'_>) {
        self.tools_over_ui(ui, bench, findings, |_, _| None);
    }

    /// `backdrop` may show the running game in the canvas's place, and then gives its camera.
    pub(crate) fn tools_over_ui(
        &mut self,
        ui: &mut Ui,
        bench: &mut Workbench<'_>,
        findings: &Findings<'_>,
        backdrop: impl FnOnce(&mut Ui, &mut Workbench<'_>) -> Option<Camera>,
    ) {
        let content = bench.content;
        let Some((name, map)) = bench.selection.map(content) else {
            return empty_ui(ui, ICON_MAP, "This game has no map yet.", |ui| {
                bench.command_ui(ui, Command::NewMap, |ui| {
                    primary_button(ui, Some(ICON_ADD), "Make a map")
                })
            });
        };
        self.switch_to(name);
        let room = options::map_ui(ui, bench, name, map);
        let rect = tools_ui(ui, bench, room, CanvasKind::Map);
        let under = ui.painter().add(egui::Shape::Noop);
        self.viewport.pinned = backdrop(
            &mut ui.new_child(egui::UiBuilder::new().max_rect(rect)),
            bench,
        );
        let response = sense_ui(ui, rect, "Map canvas");
        ui.painter().set(
            under,
            dungeon_stage::fills::solid(ui.painter(), rect, tokens(ui).canvas),
        );
        let (projection, pointers) =
            self.viewport
                .interact(ui, &response, map.size(), content.tile_size(map));
        let hovered = response
            .hover_pos()
            .map(|point| projection.cell_from_screen(point));

        self.neighbours.update(name, bench);
        let info = MapInfo::of(self.info.take(), content, name, map);
        let on_map = ActorsOnMap {
            info: &info,
            projection: &projection,
            shows_hidden: bench.shows(Overlay::HiddenActors),
        };
        let target = Target::Layer(name.clone(), bench.selection.layer);
        let active = ActiveTool {
            tool: bench.selection.tool,
            target: &target,
            size: map.size(),
        };
        self.use_tools(pointers, &response, &on_map, &active, bench);

        let painter = ui.painter_at(projection.rect);
        let mut frame = None;
        if self.viewport.pinned.is_none() {
            self.neighbours.ui(&painter, &response, &projection, bench);
            paint_chequers(
                &painter,
                projection.screen_from_area(map.size().area()),
                2.0 * GRID,
            );
            self.update_preview(
                ui,
                hovered.filter(|at| map.size().contains(*at)),
                &active,
                bench,
            );
            frame = Some(self.paint_scene(&painter, &projection, &info, bench));
        }
        paint_overlays(&painter, &projection, map, &info, findings, bench);
        self.rule_cells.paint(&painter, &projection, name, bench);
        self.tools
            .paint(&painter, &projection, hovered, &active, bench);
        self.paint_actor_tool(&painter, &response, &on_map, bench);
        let rect_of = |map: &Name, at| {
            let at = if map == name {
                at
            } else {
                self.neighbours.cell_of(map, at)?
            };
            Some(projection.screen_from_cell(at))
        };
        if let Some(hint) = DoorTool::paint(&painter, bench.selection, rect_of) {
            bench.status.hint = hint;
        }
        if let Some(at) =
            hovered.filter(|_| active.tool.paints() && !bench.selection.options.paints_over_hand)
            && paint_hand_marks_near(&painter, &projection, map, at, bench)
        {
            "A dot marks a cell that was painted by hand, and so stays. Tick Redraw all to let the patterns draw it.".clone_into(&mut bench.status.hint);
        }
        if let Some(frame) = frame
            && bench.shows(Overlay::Minimap)
            && projection.visible().size != map.size()
        {
            self.minimap_ui(ui, &projection, name, frame, bench);
        }
        self.info = Some(info);
    }

    /// Each map keeps its own pan and zoom.
    fn switch_to(&mut self, name: &Name) {
        if self.shown.as_ref() != Some(name) {
            let old = std::mem::replace(
                &mut self.viewport,
                self.other_viewports.remove(name).unwrap_or_default(),
            );
            if let Some(before) = self.shown.replace(name.clone()) {
                self.other_viewports.insert(before, old);
            }
            self.tools = Tools::default();
        }
        if let Some(at) = self.wanted_in_view.take() {
            self.viewport.bring_into_view(at);
        }
    }

    fn use_tools(
        &mut self,
        pointers: Vec<Pointer>,
        response: &Response,
        on_map: &ActorsOnMap<'_>,
        active: &ActiveTool<'_>,
        bench: &mut Workbench<'_>,
    ) {
        let was_picking = bench.selection.pending_pick.is_some();
        for pointer in pointers {
            if active.tool == Tool::Door
                && matches!(
                    bench.selection.pending_pick,
                    None | Some(PendingPick::DoorExit(..))
                )
            {
                let end_at = |point| {
                    let at = on_map.projection.cell_from_screen(point);
                    if active.size.contains(at) {
                        Some((on_map.info.map.clone(), at))
                    } else {
                        self.neighbours.at(on_map.projection, point)
                    }
                };
                self.door_tool.handle(pointer, response, bench, end_at);
                continue;
            }

            let is_for_actors = match &bench.selection.pending_pick {
                Some(pending_pick) => pending_pick.is_for_actors(),
                None if active.tool == Tool::Actors
                    && let Some(key) = pointed_actor(pointer, on_map) =>
                {
                    if !bench.selection.actors.contains(&key) {
                        bench.selection.actors = vec![key];
                    }
                    self.has_actor_menu = !self.actor_tool.is_dragging();
                    true
                }
                None => {
                    self.has_actor_menu &= !matches!(pointer, Pointer::Press { .. });
                    active.tool == Tool::Actors && !pointer.picks()
                }
            };
            if self.actor_tool.is_dragging() || is_for_actors && !self.tools.is_dragging() {
                self.actor_tool.handle(pointer, on_map, bench);
            } else {
                self.tools.handle(pointer, active, bench);
            }
        }
        if self.has_actor_menu {
            response.context_menu(|ui| bench.subject_items_ui(ui));
        }
        let cell = response
            .ctx
            .pointer_latest_pos()
            .map(|point| on_map.projection.cell_from_screen(point));
        let Some(at) = cell.filter(|at| active.size.contains(*at)) else {
            return;
        };
        if let Some(key) = response.dnd_release_payload::<ActorKey>() {
            drop_actor(*key, on_map.info.map.clone(), at, bench);
        } else if active.tool == Tool::Actors
            && response.double_clicked()
            && !was_picking
            && on_map.actor_at(at).is_none()
        {
            place_actor(on_map.info.map.clone(), at, bench);
        }
    }

    fn update_preview(
        &mut self,
        ui: &Ui,
        hovered: Option<Position>,
        active: &ActiveTool<'_>,
        bench: &Workbench<'_>,
    ) {
        let hovered = hovered.filter(|_| {
            bench
                .selection
                .pending_pick
                .as_ref()
                .is_none_or(|pending_pick| !pending_pick.is_for_actors())
        });
        let mark = hovered.and_then(|at| {
            self.tools.drawing.preview(
                active,
                bench.selection,
                at,
                ui.input(|input| input.modifiers.shift),
            )
        });
        let change_count = bench.document.change_count();
        self.preview = mark.and_then(|mark| match self.preview.take() {
            Some(known) if known.mark == mark && known.change_count == change_count => Some(known),
            _ => {
                let content = bench
                    .dry_run(|transaction, _| mark.apply(transaction).map(drop))
                    .ok()?;
                let actors = self
                    .shown
                    .as_ref()
                    .filter(|_| !content.shares_traits_with(bench.content))
                    .map(|map| PlacedActor::all_on(&content, map));
                Some(Preview {
                    mark,
                    change_count,
                    content,
                    actors,
                })
            }
        });
    }

    /// Gives the frame that animations are at.
    fn paint_scene(
        &mut self,
        painter: &Painter,
        projection: &Projection,
        info: &MapInfo,
        bench: &mut Workbench<'_>,
    ) -> u64 {
        let content = self
            .preview
            .as_ref()
            .map_or(bench.content, |preview| &preview.content);
        let Some(map) = content.maps().get(&info.map) else {
            return 0;
        };
        // A sprite can be much larger than its cell, so actors just out of view are drawn too.
        let margin = limits::IMAGE_SIDE.div_ceil(projection.cell_side) as i32;
        let visible = projection.visible();
        let near = Area::between(
            visible.origin - Position::new(margin, 0),
            visible.last() + Position::new(margin, margin),
        );
        let actors = self
            .preview
            .as_ref()
            .and_then(|preview| preview.actors.as_ref())
            .unwrap_or(&info.actors);
        let shows_hidden = bench.shows(Overlay::HiddenActors);
        let actors = actors.iter().filter(|actor| {
            (shows_hidden || !actor.is_hidden)
                && !actor.area.intersection(near).is_empty()
                && actor.shows_at(projection.camera, projection.cell_side)
        });

        let mut scene = Scene::new(content, &info.map, map, projection.camera);
        if info.has_animated_tiles
            || actors
                .clone()
                .any(|actor| actor.animation.frames().len() > 1)
        {
            scene.frame = animation_frame(painter.ctx(), content);
        }
        let frame = scene.frame;
        let sprites = actors.filter_map(|actor| {
            let opacity = if actor.is_hidden { GHOST_OPACITY } else { 1.0 };
            Some(Sprite {
                opacity,
                ..actor.sprite(projection.cell_side, frame)?
            })
        });
        scene.sprites = sprites.collect();
        scene.shows_markers = true;
        scene.spotlight = bench
            .shows(Overlay::DimmedLayers)
            .then_some(bench.selection.layer);
        self.view.paint(bench.gpu, painter, projection.rect, &scene);
        scene.frame
    }

    fn paint_actor_tool(
        &self,
        painter: &Painter,
        response: &Response,
        on_map: &ActorsOnMap<'_>,
        bench: &mut Workbench<'_>,
    ) {
        let (selection, projection) = (&*bench.selection, on_map.projection);
        let selected: BTreeSet<_> = selection.actors.iter().collect();
        for (actor, markers) in on_map
            .info
            .actors_with_markers()
            .filter(|(actor, _)| selected.contains(&actor.key))
        {
            paint_outline(
                painter,
                projection.screen_from_area(actor.area),
                overlay::ACCENT,
            );
            overlays::paint_path(painter, projection, actor.area.origin, &markers.path);
        }
        let pointer = painter
            .ctx()
            .pointer_hover_pos()
            .filter(|_| response.contains_pointer());
        let cell = pointer
            .map(|point| projection.cell_from_screen(point))
            .filter(|at| projection.size.contains(*at));
        let is_picking = selection
            .pending_pick
            .as_ref()
            .is_some_and(PendingPick::is_for_actors);
        if let Some(at) =
            cell.filter(|_| is_picking || response.dnd_hover_payload::<ActorKey>().is_some())
        {
            paint_outline(painter, projection.screen_from_cell(at), overlay::ACCENT);
            painter.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        if !is_picking && (selection.tool != Tool::Actors || selection.pending_pick.is_some()) {
            return;
        }
        if let Some(area) = self.actor_tool.selection_box() {
            paint_outline(painter, projection.screen_from_area(area), overlay::LIGHT);
        }
        for (_, at, color) in on_map.handles(selection) {
            paint_handle(painter, at, color);
        }
        match (
            pointer.and_then(|point| on_map.handle_at(selection, point)),
            cell.and_then(|at| on_map.actor_at(at)),
        ) {
            _ if is_picking || !response.hovered() => {}
            (Some(Handle::Corner), _) => painter.ctx().set_cursor_icon(CursorIcon::ResizeNwSe),
            (Some(_), _) => painter.ctx().set_cursor_icon(CursorIcon::Move),
            (None, Some(actor)) => {
                let name = bench
                    .content
                    .actor(actor.key)
                    .map_or("", |own| own.unique_name());
                paint_tag(
                    painter,
                    projection.screen_from_area(actor.area),
                    name,
                    overlay::LIGHT,
                );
            }
            (None, None) => {}
        }
        if selection.canvas == CanvasKind::Map {
            bench.status.hint = ActorTool::hint(selection).to_owned();
        }
    }
}

/// The actor under a press of the right button.
fn pointed_actor(pointer: Pointer, on_map: &ActorsOnMap<'_>) -> Option<ActorKey> {
    let Pointer::Press {
        at,
        is_secondary: true,
        ..
    } = pointer
    else {
        return None;
    };
    on_map.actor_at(at).map(|actor| actor.key)
}
