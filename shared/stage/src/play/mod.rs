//! The game loop: elapsed time becomes ticks, and the game's state becomes a picture.

mod follow;
mod hud;
mod keyboard;

use dungeon_content::conditions::animation;
use dungeon_sim::{Action, ActorView, Event, Game, Input, Mode, TICKS_PER_SECOND};
use egui::emath::GuiRounding;
use egui::{Color32, Rect, Role, Sense, Vec2, WidgetInfo, vec2};

use crate::render::rect_from_area;
use crate::{Gpu, Scene, Sprite, View};
use follow::Follow;
use hud::Hud;
use keyboard::Keyboard;

/// After a stall the game loses time rather than racing to catch up.
const MOST_TICKS_A_FRAME: u32 = 5;
const NIGHT: Color32 = Color32::from_rgb(0x0E, 0x0C, 0x1A);

/// A running game in a window.
pub struct Stage {
    game: Game,
    /// For playing again.
    start: Game,
    keyboard: Keyboard,
    /// What arrived since the last tick.
    inputs: Vec<Input>,
    /// Elapsed time that has not become a tick yet, in ticks.
    owed: f32,
    is_frozen: bool,
    follow: Follow,
    hud: Hud,
    view: View,
}

impl Stage {
    pub fn new(game: Game) -> Self {
        Self {
            start: game.clone(),
            game,
            keyboard: Keyboard::default(),
            inputs: Vec::new(),
            owed: 0.0,
            is_frozen: false,
            follow: Follow::default(),
            hud: Hud::default(),
            view: View::default(),
        }
    }

    /// A frozen stage with nothing left to fade in.
    pub(crate) fn still(game: Game) -> Self {
        Self {
            is_frozen: true,
            ..Self::new(game)
        }
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Whether the host has stopped time. The game's own pause card is [`Mode::Paused`].
    pub fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    pub fn set_frozen(&mut self, is_frozen: bool) {
        self.is_frozen = is_frozen;
    }

    /// Call at the start of each frame, before any widget. While the game has the keyboard, its keys reach
    /// nothing else. When it loses the keyboard, or the window loses focus, every held key is let go.
    pub fn take_keys(&mut self, context: &egui::Context, has_keyboard: bool) {
        self.keyboard.take(context, has_keyboard, &mut self.inputs);
    }

    /// Advances by one tick, frozen or not.
    pub fn tick(&mut self) {
        let mut inputs = std::mem::take(&mut self.inputs);
        if self.game.mode() == Mode::Won && inputs.contains(&Input::Press(Action::Confirm)) {
            (self.game, self.follow, self.hud) =
                (self.start.clone(), Follow::default(), Hud::default());
            inputs.clear();
        }
        let events = self.game.tick(&inputs).to_vec();
        if events
            .iter()
            .any(|event| matches!(event, Event::EnteredMap { .. }))
        {
            self.follow = Follow::default();
        }
        self.follow.tick(&self.game);
        self.hud.tick(&self.game, &events);
    }

    /// Runs the ticks that are due, and fills the room that `ui` has left with the game.
    pub fn ui(&mut self, ui: &mut egui::Ui, gpu: &mut Gpu) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::CLICK);
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game"));
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        let view_pixels = rect.size() * ui.pixels_per_point();
        let tile_size = self.game.content().tile_size(self.game.map().1);
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.clicked())
        {
            let cell = self
                .follow
                .camera(&self.game, view_pixels)
                .cell_from_view((pointer - rect.min) * ui.pixels_per_point(), tile_size);
            let click = if self.game.mode() == Mode::World {
                Input::WalkTo(cell)
            } else {
                Input::Press(Action::Confirm)
            };
            self.inputs.push(click);
        }

        if !self.is_frozen && ui.current_pass_index() == 0 {
            self.owed = (self.owed + ui.input(|input| input.stable_dt) * TICKS_PER_SECOND as f32)
                .min(MOST_TICKS_A_FRAME as f32);
            // A frame that is a hair short of a tick gets its tick, or a 60 Hz display would stutter.
            while self.owed >= 0.9 {
                self.owed -= 1.0;
                self.tick();
            }
            ui.request_repaint();
        }

        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, NIGHT);
        let scene = scene(&self.game, &self.follow, view_pixels);
        self.view.paint(gpu, &painter, rect, &scene);
        self.hud.paint(&painter, rect, &self.game);
    }
}

fn scene<'a>(game: &'a Game, follow: &Follow, view_pixels: Vec2) -> Scene<'a> {
    let (content, (name, map)) = (game.content(), game.map());
    let mut scene = Scene::new(content, name, map, follow.camera(game, view_pixels));
    let tile_size = content.tile_size(map);
    let walk_frame = frame_at(game, &animation::WALK_RATE);
    (scene.frame, scene.has_parallax) = (frame_at(game, &animation::IDLE_RATE), true);
    let sprite = |actor: ActorView<'a>| {
        let image = content.image(actor.animation.frame(if actor.is_walking {
            walk_frame
        } else {
            scene.frame
        })?)?;
        let mut sprite = Sprite::of_actor(image, actor.area, tile_size, actor.z_index);
        // On whole pixels of the screen, so that it stays crisp in mid-step.
        sprite.rect = sprite
            .rect
            .translate((lag(&actor, tile_size) * scene.camera.zoom).round() / scene.camera.zoom);
        Some(sprite)
    };
    scene.sprites = game.visible_actors().filter_map(sprite).collect();
    scene
}

fn frame_at(game: &Game, rate: &dungeon_content::property::Key<i32>) -> u64 {
    game.ticks() * u64::from(game.content().conditions().get(rate).unsigned_abs())
        / u64::from(TICKS_PER_SECOND)
}

/// How far an actor in mid-step is behind the cell that it is stepping into, in the map's pixels.
fn lag(actor: &ActorView<'_>, tile_size: u32) -> Vec2 {
    let left = actor
        .step
        .map_or(0.0, |(done, ticks)| 1.0 - done as f32 / ticks as f32);
    let ahead = actor.facing.offset();
    vec2(ahead.x as f32, ahead.y as f32) * -left * tile_size as f32
}

/// Where the leader is drawn, in the map's pixels.
fn leader_rect(game: &Game) -> Rect {
    let (leader, tile_size) = (game.leader_view(), game.content().tile_size(game.map().1));
    rect_from_area(leader.area, tile_size).translate(lag(&leader, tile_size))
}
