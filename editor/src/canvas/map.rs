//! The map canvas.

use std::collections::HashMap;

use dungeon_content::{Content, Map, Name, Position, Resolver, Size};
use dungeon_stage::{PlacedActor, Scene, Sprite, View};
use egui::{CursorIcon, Painter, Response, Sense, Ui, Vec2};
use egui_material_icons::icons::{ICON_ADD, ICON_LAYERS, ICON_MAP};

use super::actor_tool::{ActorTool, Ground};
use super::drawing::Drawing;
use super::mark::{Mark, Target};
use super::overlays::{paint_grid, paint_outline, paint_tag, paint_unseen_actors};
use super::viewport::{Pointer, Projection, Viewport};
use super::{Tool, options_ui, surface_ui, tools_ui};
use crate::command::Command;
use crate::requests::Workbench;
use crate::selection::CanvasKind;
use crate::theme::{self, GRID, overlay, tokens};
use crate::widgets::{animation_frame, empty_ui, paint_animation, paint_chequers, primary_button};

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
    drawing: Drawing,
    actor_tool: ActorTool,
    facts: Option<Facts>,
    /// The content with the brush's next touch on it, as of a change count.
    preview: Option<(Mark, u64, Content)>,
}

/// What is worked out from the content only when that changes.
struct Facts {
    content: Content,
    map: Name,
    legend_length: usize,
    actors: Vec<PlacedActor>,
    has_animated_tiles: bool,
}

impl MapCanvas {
    pub(crate) fn is_dragging(&self) -> bool {
        self.drawing.is_dragging() || self.actor_tool.is_dragging()
    }

    pub(crate) fn drop_drag(&mut self) {
        self.drawing.drop_drag();
        self.actor_tool.drop_drag();
    }

    pub(crate) fn start_placing(&mut self) {
        self.actor_tool.is_placing = true;
    }

    /// Says whether an actor was waiting to be placed.
    pub(crate) fn stop_placing(&mut self) -> bool {
        std::mem::take(&mut self.actor_tool.is_placing)
    }

    pub(crate) fn bring_into_view(&mut self, at: Position) {
        self.wanted_in_view = Some(at);
    }

    pub(crate) fn ui(&mut self, ui: &mut Ui, bench: &mut Workbench<'_>) {
        let content = bench.content;
        let Some((name, map)) = bench.selection.map(content) else {
            return empty_ui(ui, ICON_MAP, "This game has no map yet.", |ui| {
                bench.command_ui(ui, Command::NewMap, |ui| {
                    primary_button(ui, Some(ICON_ADD), "Make a map")
                })
            });
        };
        self.switch_to(name);
        let room = options_ui(ui, bench, |ui, bench| {
            brush_options_ui(ui, bench, name, map)
        });
        let rect = tools_ui(ui, bench, room, CanvasKind::Map);
        let response = surface_ui(ui, rect, "Map canvas");
        let (projection, pointers) =
            self.viewport
                .interact(ui, &response, map.size(), content.tile_size(map));
        let hovered = response
            .hover_pos()
            .map(|point| projection.cell_from_screen(point));
        if hovered.is_some() {
            bench.selection.canvas = CanvasKind::Map;
        }

        let facts = self
            .facts
            .take()
            .filter(|facts| facts.hold_for(content, name, map))
            .unwrap_or_else(|| Facts::new(content, name, map));
        let (ground, target) = (
            Ground {
                name,
                size: map.size(),
                actors: &facts.actors,
            },
            Target::Layer(name.clone(), bench.selection.layer),
        );
        self.use_tools(pointers, &response, hovered, &ground, &target, bench);

        let painter = ui.painter_at(projection.rect);
        paint_chequers(
            &painter,
            projection.screen_from_area(map.size().area()),
            2.0 * GRID,
        );
        self.update_preview(
            ui,
            hovered.filter(|at| map.size().contains(*at)),
            &target,
            bench,
        );
        self.paint_scene(&painter, &projection, &facts, bench);
        if bench.commands.is_on(Command::ToggleGrid) {
            paint_grid(&painter, &projection);
        }
        paint_unseen_actors(&painter, &projection, content, &facts.actors);
        self.paint_cursor(&painter, &projection, hovered, &ground, &target, bench);

        if bench.selection.canvas == CanvasKind::Map {
            let tool = bench.selection.tool;
            bench.status.hint = if tool == Tool::Actors {
                self.actor_tool.hint()
            } else {
                Drawing::hint(tool, &target)
            }
            .to_owned();
            bench.status.place = projection.describe(hovered);
        }
        self.facts = Some(facts);
    }

    /// Each map keeps its own pan and zoom.
    fn switch_to(&mut self, name: &Name) {
        if self.shown.as_ref() != Some(name) {
            let old = std::mem::replace(
                &mut self.viewport,
                self.other_viewports.remove(name).unwrap_or_default(),
            );
            self.other_viewports
                .extend(self.shown.replace(name.clone()).map(|name| (name, old)));
            self.drawing = Drawing::default();
        }
        if let Some(at) = self.wanted_in_view.take() {
            self.viewport.bring_into_view(at);
        }
    }

    fn use_tools(
        &mut self,
        pointers: Vec<Pointer>,
        response: &Response,
        hovered: Option<Position>,
        ground: &Ground<'_>,
        target: &Target,
        bench: &mut Workbench<'_>,
    ) {
        let tool = bench.selection.tool;
        self.actor_tool.is_placing &= tool == Tool::Actors;
        for pointer in pointers {
            let picks = matches!(pointer, Pointer::Press { is_secondary, modifiers, .. } if is_secondary || modifiers.alt);
            if self.actor_tool.is_dragging()
                || tool == Tool::Actors && !picks && !self.drawing.is_dragging()
            {
                self.actor_tool.handle(pointer, ground, bench);
            } else {
                self.drawing.handle(pointer, tool, target, bench);
            }
        }
        if let Some(at) = hovered.filter(|at| {
            tool == Tool::Actors && response.double_clicked() && ground.actor_at(*at).is_none()
        }) {
            self.actor_tool.place(at, ground, bench);
        }
    }

    fn update_preview(
        &mut self,
        ui: &Ui,
        hovered: Option<Position>,
        target: &Target,
        bench: &Workbench<'_>,
    ) {
        let holds_shift = ui.input(|input| input.modifiers.shift);
        let mark = hovered.and_then(|at| {
            self.drawing.preview(
                bench.selection.tool,
                target,
                bench.selection,
                at,
                holds_shift,
            )
        });
        self.preview = mark.and_then(|mark| match self.preview.take() {
            Some(known) if known.0 == mark && known.1 == bench.change_count => Some(known),
            _ => bench
                .rehearse(|transaction, _| mark.apply(transaction))
                .ok()
                .map(|content| (mark, bench.change_count, content)),
        });
    }

    fn paint_scene(
        &mut self,
        painter: &Painter,
        projection: &Projection,
        facts: &Facts,
        bench: &mut Workbench<'_>,
    ) {
        let content = self
            .preview
            .as_ref()
            .map_or(bench.content, |(.., content)| content);
        let Some(map) = content.maps().get(&facts.map) else {
            return;
        };
        // A sprite can be much larger than its cell, so actors just out of view are drawn too.
        let margin = dungeon_content::limits::IMAGE_SIDE.div_ceil(projection.cell_side) as i32;
        let visible = projection.visible();
        let near = dungeon_content::Area::between(
            visible.origin - Position::new(margin, 0),
            visible.last() + Position::new(margin, margin),
        );
        let actors = facts
            .actors
            .iter()
            .filter(|actor| !actor.area.intersection(near).is_empty());

        let mut scene = Scene::new(content, &facts.map, map, projection.camera);
        if facts.has_animated_tiles
            || actors
                .clone()
                .any(|actor| actor.animation.frames().len() > 1)
        {
            scene.frame = animation_frame(painter.ctx(), content);
        }
        let sprite = |actor: &PlacedActor| {
            let sprite = actor.sprite(content, projection.cell_side, scene.frame)?;
            Some(Sprite {
                opacity: if actor.is_hidden { GHOST_OPACITY } else { 1.0 },
                ..sprite
            })
        };
        scene.sprites = actors.filter_map(sprite).collect();
        self.view.paint(bench.gpu, painter, projection.rect, &scene);
    }

    fn paint_cursor(
        &self,
        painter: &Painter,
        projection: &Projection,
        hovered: Option<Position>,
        ground: &Ground<'_>,
        target: &Target,
        bench: &Workbench<'_>,
    ) {
        let (selection, content) = (&*bench.selection, bench.content);
        let name_of =
            |actor: &PlacedActor| content.actor(actor.key).map_or("", |own| own.unique_name());
        let selected: std::collections::HashSet<_> = selection.actors.iter().collect();
        for actor in ground
            .actors
            .iter()
            .filter(|actor| selected.contains(&actor.key))
        {
            paint_outline(
                painter,
                projection.screen_from_area(actor.area),
                overlay::ACCENT,
            );
        }
        if let Some(area) = self.actor_tool.selection_box() {
            paint_outline(painter, projection.screen_from_area(area), overlay::LIGHT);
        }
        let Some(at) =
            hovered.filter(|at| projection.size.contains(*at) || self.drawing.is_dragging())
        else {
            return;
        };
        if selection.tool != Tool::Actors || self.drawing.is_dragging() {
            paint_outline(
                painter,
                projection.screen_from_area(self.drawing.cursor(
                    selection.tool,
                    target,
                    selection,
                    at,
                )),
                overlay::LIGHT,
            );
        } else if self.actor_tool.is_placing {
            paint_outline(painter, projection.screen_from_cell(at), overlay::ACCENT);
            painter.ctx().set_cursor_icon(CursorIcon::Copy);
        } else if let Some(actor) = ground.actor_at(at) {
            paint_tag(
                painter,
                projection.screen_from_area(actor.area),
                name_of(actor),
                overlay::LIGHT,
            );
        }
    }
}

impl Facts {
    fn new(content: &Content, name: &Name, map: &Map) -> Self {
        let resolver = Resolver::new(content);
        Self {
            content: content.clone(),
            map: name.clone(),
            legend_length: map.legend().len(),
            actors: PlacedActor::all_on(content, name),
            has_animated_tiles: map
                .legend()
                .iter()
                .any(|tile| resolver.tile(tile).frames.frames().len() > 1),
        }
    }

    fn hold_for(&self, content: &Content, name: &Name, map: &Map) -> bool {
        self.content.shares_traits_with(content)
            && self.map == *name
            && self.legend_length == map.legend().len()
    }
}

/// Says what is being painted on, and with what.
fn brush_options_ui(ui: &mut Ui, bench: &mut Workbench<'_>, name: &Name, map: &Map) {
    ui.label(egui::RichText::new(name.as_str()).font(dungeon_stage::bold(theme::BODY_SIZE)));
    ui.weak(map.size().to_string());
    if let Some(layer) = map.layers().get(bench.selection.layer) {
        ui.separator();
        ui.label(ICON_LAYERS.rich_text().color(tokens(ui).quiet));
        ui.label(format!("on {}", layer.name()));
    }
    let stamp = bench.selection.stamp.clone();
    let Some(tile) = stamp.tiles().first() else {
        return;
    };
    ui.separator();
    let (rect, _) = ui.allocate_exact_size(Vec2::splat(5.0 * GRID), Sense::hover());
    paint_animation(
        ui,
        bench,
        &Resolver::new(bench.content).tile(tile).frames,
        rect,
    );
    ui.label(if stamp.size() == Size::ONE {
        format!("with {tile}")
    } else {
        format!("with a {} stamp", stamp.size())
    });
    bench.command_icon_ui(ui, Command::FlipHorizontally);
    bench.command_icon_ui(ui, Command::FlipVertically);
}
