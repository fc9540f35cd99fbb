//! Panning and zooming, and the pointer in a canvas's own cells.

use dungeon_content::{Area, Position, Size};
use dungeon_stage::Camera;
use egui::emath::GuiRounding;
use egui::{
    CursorIcon, Event, Key, Modifiers, MouseWheelUnit, PointerButton, Popup, Pos2, Rect, Response,
    Ui, Vec2, pos2, vec2,
};

use crate::theme::GRID;

/// Each zoom is the number of screen pixels for one pixel of the art.
const ZOOMS: [f32; 21] = [
    0.003_906_25,
    0.007_812_5,
    0.015_625,
    0.031_25,
    0.0625,
    0.125,
    0.25,
    0.5,
    1.0,
    1.5,
    2.0,
    3.0,
    4.0,
    6.0,
    8.0,
    12.0,
    16.0,
    24.0,
    32.0,
    48.0,
    64.0,
];
/// How far a trackpad scrolls for what one notch of a wheel does.
const POINTS_PER_STEP: f32 = 50.0;

/// Until it is panned or zoomed, it keeps everything in view.
#[derive(Clone, Default)]
pub(crate) struct Viewport {
    /// The art's pixel in the middle, and the zoom.
    chosen: Option<(Pos2, f32)>,
    /// Scrolling that has not made a whole step yet.
    scrolled: f32,
    is_panning: bool,
    was_popup_open: bool,
    shown: Option<Projection>,
    /// The running game's camera, while the tools work over it. There is then no panning or zooming.
    pub(super) pinned: Option<Camera>,
}

/// Where a canvas's cells are on the screen during one frame.
#[derive(Clone, Copy)]
pub(crate) struct Projection {
    pub(crate) rect: Rect,
    pub(crate) camera: Camera,
    /// A cell's side in the art's pixels, which is 1 in the pixel editor.
    pub(crate) cell_side: u32,
    pub(crate) size: Size,
    pixels_per_point: f32,
}

/// What the pointer did, in cells, which may lie outside the map or the image.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pointer {
    Press {
        at: Position,
        point: Pos2,
        is_secondary: bool,
        modifiers: Modifiers,
    },
    Move {
        at: Position,
        holds_shift: bool,
    },
    Release,
}

impl Pointer {
    /// Whether it is a press that picks, whatever the tool.
    pub(crate) fn picks(self) -> bool {
        matches!(self, Self::Press { is_secondary, modifiers, .. } if is_secondary || modifiers.alt)
    }
}

impl Projection {
    pub(crate) fn screen_from_art(&self, point: Pos2) -> Pos2 {
        self.rect.min + self.camera.view_from_map(point) / self.pixels_per_point
    }

    pub(crate) fn screen_from_area(&self, area: Area) -> Rect {
        let corner = |at: Position| {
            self.screen_from_art(pos2(at.x as f32, at.y as f32) * self.cell_side as f32)
        };
        Rect::from_min_max(
            corner(area.origin),
            corner(area.last() + Position::new(1, 1)),
        )
    }

    pub(crate) fn screen_from_cell(&self, at: Position) -> Rect {
        self.screen_from_area(Area::new(at, Size::ONE))
    }

    pub(crate) fn cell_from_screen(&self, point: Pos2) -> Position {
        self.camera.cell_from_view(
            (point - self.rect.min) * self.pixels_per_point,
            self.cell_side,
        )
    }

    /// The cells of the map or the image that are in view.
    pub(crate) fn visible(&self) -> Area {
        Area::between(
            self.cell_from_screen(self.rect.min),
            self.cell_from_screen(self.rect.max),
        )
        .intersection(self.size.area())
    }

    /// The side of a cell on the screen, in points.
    pub(crate) fn cell_points(&self) -> f32 {
        self.cell_side as f32 * self.camera.zoom / self.pixels_per_point
    }

    /// Gives text such as `12, 7 · 300%`.
    pub(crate) fn describe(&self, pointer: Option<Position>) -> String {
        let cell = pointer
            .filter(|at| self.size.contains(*at))
            .map(|at| format!("{at}  ·  "))
            .unwrap_or_default();
        let percent = self.camera.zoom * 100.0;
        format!("{cell}{percent:.*}%", usize::from(percent < 10.0))
    }

    fn centre(&self) -> Pos2 {
        self.camera
            .map_from_view(self.rect.size() * self.pixels_per_point / 2.0)
    }
}

impl Viewport {
    pub(crate) fn fit(&mut self) {
        self.chosen = None;
    }

    pub(crate) fn zoom_by(&mut self, steps: i32) {
        if let Some(shown) = self.shown {
            self.zoom_about(&shown, steps, shown.rect.center());
        }
    }

    /// Keeps the view on the same art, after that has moved by `pixels`.
    pub(crate) fn shift(&mut self, pixels: Vec2) {
        if let Some((centre, _)) = &mut self.chosen {
            *centre += pixels;
        }
    }

    pub(crate) fn rect_of(&self, at: Position) -> Option<Rect> {
        self.shown.map(|shown| shown.screen_from_cell(at))
    }

    /// The cell that was last drawn at a point of the window.
    pub(crate) fn cell_at(&self, point: Pos2) -> Option<Position> {
        self.shown
            .filter(|shown| shown.rect.contains(point))
            .map(|shown| shown.cell_from_screen(point))
    }

    /// Takes over the view of the running game, which is drawn in `rect`.
    pub(crate) fn follow(
        &mut self,
        ui: &Ui,
        (rect, camera): (Rect, Camera),
        size: Size,
        cell_side: u32,
    ) -> Projection {
        *self.shown.insert(Projection {
            rect,
            camera,
            cell_side,
            size,
            pixels_per_point: ui.pixels_per_point(),
        })
    }

    /// Centres on a cell, unless it is in view already.
    pub(crate) fn bring_into_view(&mut self, at: Position) {
        if let Some(shown) = self.shown.filter(|shown| {
            self.chosen.is_some() && !shown.rect.contains_rect(shown.screen_from_cell(at))
        }) {
            self.centre_on(pos2(at.x as f32 + 0.5, at.y as f32 + 0.5) * shown.cell_side as f32);
        }
    }

    pub(crate) fn centre_on(&mut self, point: Pos2) {
        self.chosen = self.shown.map(|shown| {
            (
                point,
                self.chosen.map_or(shown.camera.zoom, |(_, zoom)| zoom),
            )
        });
    }

    /// Pans and zooms, and gives the projection and what the pointer did apart from that.
    pub(crate) fn interact(
        &mut self,
        ui: &Ui,
        response: &Response,
        size: Size,
        cell_side: u32,
    ) -> (Projection, Vec<Pointer>) {
        let project = |viewport: &Self| {
            viewport.project(response.rect, size, cell_side, ui.pixels_per_point())
        };
        let is_over = response.enabled()
            && (response.hovered()
                || response.is_pointer_button_down_on() && response.contains_pointer());
        // The click that closes a menu is not meant for the canvas.
        let takes_presses =
            is_over && !std::mem::replace(&mut self.was_popup_open, Popup::is_any_open(ui));
        let holds_space = !ui.text_edit_focused() && ui.input(|input| input.key_down(Key::Space));
        let (events, travel, hover) = ui.input(|input| {
            (
                input.events.clone(),
                input.pointer.delta(),
                input.pointer.hover_pos(),
            )
        });

        if self.is_panning {
            self.pan(&project(self), travel);
        }
        let mut pointers = Vec::new();
        for event in events {
            let shown = project(self);
            match event {
                Event::PointerButton {
                    pos,
                    button,
                    pressed: true,
                    modifiers,
                } if takes_presses && response.rect.contains(pos) => match button {
                    PointerButton::Middle => self.is_panning = true,
                    PointerButton::Primary if holds_space => self.is_panning = true,
                    PointerButton::Primary | PointerButton::Secondary => {
                        pointers.push(Pointer::Press {
                            at: shown.cell_from_screen(pos),
                            point: pos,
                            is_secondary: button == PointerButton::Secondary,
                            modifiers,
                        });
                    }
                    _ => {}
                },
                Event::PointerButton {
                    pressed: false,
                    button,
                    ..
                } => {
                    self.is_panning = false;
                    if button != PointerButton::Middle {
                        pointers.push(Pointer::Release);
                    }
                }
                Event::PointerMoved(pos) if !self.is_panning => pointers.push(Pointer::Move {
                    at: shown.cell_from_screen(pos),
                    holds_shift: ui.input(|input| input.modifiers.shift),
                }),
                Event::WindowFocused(false) => pointers.push(Pointer::Release),
                // A trackpad scrolls by points, and a wheel by lines.
                Event::MouseWheel {
                    unit: MouseWheelUnit::Point,
                    delta,
                    modifiers,
                    ..
                } if is_over => {
                    if modifiers.command || modifiers.ctrl {
                        self.scrolled += delta.y / POINTS_PER_STEP;
                    } else {
                        self.pan(&shown, delta);
                    }
                }
                Event::MouseWheel { delta, .. } if is_over => {
                    self.scrolled += delta.y.clamp(-1.0, 1.0);
                    self.pan(&shown, vec2(delta.x * POINTS_PER_STEP, 0.0));
                }
                Event::Zoom(factor) if is_over => self.scrolled += 2.0 * factor.log2(),
                _ => {}
            }
            if let Some(about) = hover.filter(|_| self.scrolled.abs() >= 1.0) {
                self.zoom_about(&shown, self.scrolled as i32, about);
                self.scrolled = self.scrolled.fract();
            }
        }
        if self.is_panning || is_over && holds_space {
            ui.set_cursor_icon(if self.is_panning {
                CursorIcon::Grabbing
            } else {
                CursorIcon::Grab
            });
        }
        // The middle of the view stays on the art, so that it cannot be lost.
        let extent = vec2(size.width as f32, size.height as f32) * cell_side as f32;
        self.chosen = self
            .chosen
            .map(|(centre, zoom)| (centre.clamp(Pos2::ZERO, extent.to_pos2()), zoom));
        (*self.shown.insert(project(self)), pointers)
    }

    /// Moves the art by `travel` points of the screen.
    fn pan(&mut self, shown: &Projection, travel: Vec2) {
        if travel != Vec2::ZERO && self.pinned.is_none() {
            let (centre, zoom) = self.chosen.unwrap_or((shown.centre(), shown.camera.zoom));
            self.chosen = Some((centre - travel * shown.pixels_per_point / zoom, zoom));
        }
    }

    fn zoom_about(&mut self, shown: &Projection, steps: i32, point: Pos2) {
        let old = self.chosen.map_or(shown.camera.zoom, |(_, zoom)| zoom);
        let count = steps.unsigned_abs() as usize;
        let further = if steps > 0 {
            ZOOMS.iter().filter(|zoom| **zoom > old).take(count).last()
        } else {
            ZOOMS
                .iter()
                .rev()
                .filter(|zoom| **zoom < old)
                .take(count)
                .last()
        };
        let Some(&zoom) = further.filter(|_| self.pinned.is_none()) else {
            return;
        };
        let from_centre = (point - shown.rect.center()) * shown.pixels_per_point;
        let centre = self.chosen.map_or(shown.centre(), |(centre, _)| centre);
        self.chosen = Some((centre + from_centre / old - from_centre / zoom, zoom));
    }

    fn project(&self, rect: Rect, size: Size, cell_side: u32, pixels_per_point: f32) -> Projection {
        let rect = rect.round_to_pixels(pixels_per_point);
        let extent = vec2(size.width as f32, size.height as f32) * cell_side as f32;
        let (centre, zoom) = self.chosen.unwrap_or_else(|| {
            let fit = ((rect.size() - Vec2::splat(2.0 * GRID)).max(Vec2::splat(1.0))
                * pixels_per_point
                / extent)
                .min_elem();
            // Whole zooms are the crispest, but at the smallest ones they would waste too much of the view.
            let step = if fit >= 3.0 { 1.0 } else { 0.25 };
            (
                (extent / 2.0).to_pos2(),
                if fit < 1.0 {
                    fit
                } else {
                    ((fit / step).floor() * step).min(ZOOMS[ZOOMS.len() - 1])
                },
            )
        });
        Projection {
            rect,
            camera: self
                .pinned
                .unwrap_or_else(|| Camera::centred(centre, zoom, rect.size() * pixels_per_point)),
            cell_side,
            size,
            pixels_per_point,
        }
    }
}
