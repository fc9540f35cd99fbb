//! The game loop: elapsed time becomes ticks, and the game's state becomes a picture and sound.

mod feel;
mod follow;
mod host;
mod light;
#[cfg(not(target_arch = "wasm32"))]
pub mod measure;
mod save_pictures;
mod shadows;
mod surroundings;
mod trace;
mod transport;
mod world;

use dungeon_content::conditions::sounds;
use dungeon_sim::{Action, Event, Game, Input, Mode, TICKS_PER_SECOND, Timeline};
use egui::emath::GuiRounding;
use egui::{Role, Sense, WidgetInfo};

use crate::audio::cues;
use crate::hud::{Hud, NIGHT, Presentation, Shown};
use crate::input::Controls;
use crate::profile::{Finish, Scale};
use crate::{Camera, Channel, GamepadEvent, Gpu, Mixer, Profile, View};
pub(crate) use feel::{Cast, Feel};
use follow::Follow;
pub(crate) use save_pictures::SavePictures;
pub(crate) use surroundings::Surroundings;
pub use transport::Speed;
pub(crate) use world::{Viewport, image_of};

/// After a stall the game loses time rather than racing to catch up.
const MOST_TICKS_A_FRAME: u32 = 5;

/// A running game in a window.
pub struct Stage {
    timeline: Timeline,
    speed: Speed,
    /// Whether clicks are the host's.
    is_hands_off: bool,
    /// Whether the HUD and the panels are left out.
    is_bare: bool,
    /// `None` until it has been drawn. It holds while the stage is bare, though the host's tools take some of its room.
    last_zoom: Option<f32>,
    profile: Profile,
    presentation: Presentation,
    controls: Controls,
    /// Elapsed time that has not become a tick yet, in ticks.
    owed: f32,
    is_frozen: bool,
    has_quit: bool,
    /// What the window was last asked for.
    is_full_screen: bool,
    /// `None` unless the host has asked.
    trace: Option<trace::Trace>,
    around: Surroundings,
    follow: Follow,
    feel: Feel,
    hud: Hud,
    mixer: Mixer,
    view: View,
    /// One for each joined map that is in view.
    neighbour_views: Vec<View>,
}

impl Stage {
    /// Its saves, settings and rankings last only as long as it does.
    pub fn new(game: Game) -> Self {
        Self::on(Timeline::new(game))
    }

    /// Goes on from the timeline's moment.
    pub fn on(timeline: Timeline) -> Self {
        let game = timeline.game();
        let around = Surroundings::new(timeline.game());
        Self {
            controls: Controls::new(game.content()),
            follow: Follow::new(game, &around),
            presentation: Presentation::new(game.content(), &Profile::default()),
            timeline,
            speed: Speed::NORMAL,
            is_hands_off: false,
            is_bare: false,
            last_zoom: None,
            profile: Profile::default(),
            owed: 0.0,
            is_frozen: false,
            has_quit: false,
            is_full_screen: false,
            trace: None,
            around,
            feel: Feel::default(),
            hud: Hud::default(),
            mixer: Mixer::default(),
            view: View::default(),
            neighbour_views: Vec::new(),
        }
    }

    /// Call it before the stage's first tick.
    pub fn with_profile(mut self, mut profile: Profile) -> Self {
        if !profile.saves.is_empty() {
            let mut game = self.game().clone();
            for save in profile.saves.drain(..) {
                game.offer_save(save);
            }
            self.timeline = Timeline::new(game);
        }
        self.controls
            .read_aliases(self.timeline.game().content(), &profile.settings.bindings);
        self.profile = profile;
        self.follow_presentation();
        self
    }

    pub fn with_mixer(self, mixer: Mixer) -> Self {
        Self { mixer, ..self }
    }

    /// A frozen stage with nothing left to fade in.
    #[doc(hidden)]
    pub fn still(game: Game) -> Self {
        let mut stage = Self {
            is_frozen: true,
            ..Self::new(game)
        };
        stage.hud.story.settle(stage.timeline.game());
        stage
    }

    /// Those that it has belong to the context that it was last drawn in.
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) fn forget_textures(&mut self) {
        self.hud.textures = Default::default();
    }

    pub fn game(&self) -> &Game {
        self.timeline.game()
    }

    pub fn mixer_mut(&mut self) -> &mut Mixer {
        &mut self.mixer
    }

    /// Whether the host has stopped time. The game's own pause card is [`Mode::Paused`].
    pub fn is_frozen(&self) -> bool {
        self.is_frozen
    }

    pub fn set_frozen(&mut self, is_frozen: bool) {
        self.is_frozen = is_frozen;
    }

    /// Whether the player has chosen Quit, so that the host should close it.
    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    /// Whether the player's setting has made the window fill the screen.
    pub fn is_full_screen(&self) -> bool {
        self.is_full_screen
    }

    /// What hints call the control of an action, on the device last used.
    pub fn hint(&self, action: Action) -> Option<&str> {
        self.controls
            .hint(action, self.profile.settings.button_labels)
    }

    /// Call at the start of each frame, before any widget. While the game has the keyboard, its keys reach
    /// nothing else, and gamepads reach it. When it loses the keyboard, or the window loses focus, all is let go.
    pub fn take_keys(&mut self, context: &egui::Context, has_keyboard: bool) {
        self.controls.take(context, has_keyboard);
    }

    /// Takes an event of a gamepad that is not the machine's own. [`Self::take_keys`] reads those.
    pub fn take_gamepad(&mut self, event: &GamepadEvent) {
        self.controls.take_gamepad(event);
    }

    /// Advances by one tick, frozen or not.
    pub fn tick(&mut self) {
        self.follow_presentation();
        let words = &self.presentation.words;
        let mut inputs = self.controls.next_tick(self.timeline.game());
        let is_live = self.timeline.is_live();
        self.hud
            .hint_uses
            .count(self.timeline.game(), &self.feel, &inputs);
        self.hud.items.take_cancel(&mut inputs);
        if is_live {
            let game = self.timeline.game();
            self.hud.options.take_inputs(
                game,
                &self.presentation,
                &mut inputs,
                &mut self.controls,
                &mut self.profile,
            );
            self.hud.story.take_hurry(game, words, &mut inputs);
        }
        self.timeline.tick(&inputs);
        let mut events = self.game().events().to_vec();
        // A replay saves nothing and quits nothing, and stops where the run did.
        events.retain(|event| !is_live || self.carry_out(event));
        self.is_frozen |= !is_live && self.timeline.is_live();
        let game = self.timeline.game();
        self.is_frozen |= self.trace.as_mut().is_some_and(|trace| trace.tick(game));
        let (settings, words) = (&self.profile.settings, &self.presentation.words);
        let crossing = events.iter().find_map(|event| match event {
            Event::Crossed { shift } => Some(*shift),
            _ => None,
        });
        // A step over an edge has no fade and no sound of its own.
        if let Some(entry) = events
            .iter()
            .position(|event| *event == Event::EnteredMap)
            .filter(|_| crossing.is_some())
        {
            events.remove(entry);
        }
        let has_jumped = events
            .iter()
            .any(|event| matches!(event, Event::EnteredMap | Event::Restarted));
        if has_jumped || crossing.is_some() || events.contains(&Event::TilesChanged) {
            self.around = Surroundings::new(game);
        }
        if has_jumped {
            self.follow = Follow::new(game, &self.around);
        } else if let Some(shift) = crossing {
            self.follow.cross(game, shift);
        }
        self.around.follow(game);
        self.follow.tick(game, &self.around);
        self.feel
            .tick(game, words, &events, settings.reduced_motion);

        let gains = settings.gains();
        let mut cues: Vec<_> = events
            .iter()
            .filter_map(|event| cues::of_event(game, event))
            .collect();
        let has_typed = self.hud.story.tick(
            game,
            &self.feel,
            words,
            &events,
            settings.factor(Scale::TextSpeed),
        );
        if has_typed {
            cues.push({
                (
                    game.content().conditions().get(&sounds::LETTER),
                    Channel::Effects,
                    false,
                )
            });
        }
        if events
            .iter()
            .any(|event| matches!(event, Event::Skipped | Event::Voice(_)))
        {
            self.mixer.hush();
        }
        // Several of one sound on one tick would only be louder.
        cues.dedup();
        for (track, channel, ducks) in cues {
            self.mixer
                .play(game.content(), &track, gains[channel as usize], ducks);
        }
        self.mixer.advance(
            game.content(),
            &cues::background(game, &self.around),
            gains,
            1.0 / TICKS_PER_SECOND as f32,
        );
        self.hud
            .tick(game, &self.feel, words, &events, &mut self.profile.troubles);
        if self.is_frozen {
            self.hud.end_entrance();
        }
    }

    fn follow_presentation(&mut self) {
        let content = self.timeline.game().content();
        if self.presentation.follow(content, &self.profile) {
            self.hud.forget_words();
        }
    }

    /// Does what an event asks of the host, and says whether it stands.
    fn carry_out(&mut self, event: &Event) -> bool {
        match event {
            Event::Saved | Event::SavedOnTheWay => {
                return self
                    .timeline
                    .game()
                    .last_save()
                    .is_some_and(|save| self.profile.keep_save(save));
            }
            Event::Adjusted(setting, by) => self.profile.adjust(*setting, *by),
            Event::Won => self.profile.add_finish(Finish {
                ticks: self.game().ticks_played(),
                ess: self.game().purse().shown(),
            }),
            Event::Quit => self.has_quit = true,
            _ => {}
        }
        true
    }

    /// Runs the ticks that are due, and fills the room that `ui` has left with the game.
    /// Gives where that is, and how it shows the map.
    pub fn ui(&mut self, ui: &mut egui::Ui, gpu: &mut Gpu) -> (egui::Rect, Camera) {
        crate::use_fonts_of(ui.ctx(), self.game().content());
        let (rect, response) = ui.allocate_exact_size(
            ui.available_size(),
            if self.is_hands_off {
                Sense::hover()
            } else {
                Sense::CLICK
            },
        );
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Game"));
        let rect = rect.round_to_pixels(ui.pixels_per_point());
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.clicked())
        {
            self.click(&self.viewport(rect, ui.pixels_per_point()), pointer);
        }
        if response.secondary_clicked() {
            self.controls.inputs.push(Input::Press(Action::Cancel));
        }

        // The first frame shows the start, and does not wait for the sound card to open.
        if self.last_zoom.is_none() {
            ui.request_repaint();
        } else if !self.is_frozen && ui.current_pass_index() == 0 {
            self.owed += (ui.input(|input| input.stable_dt) * TICKS_PER_SECOND as f32)
                .min(MOST_TICKS_A_FRAME as f32)
                * self.speed.factor()
                * self.battle_speed();
            // A frame that is a hair short of a tick gets its tick, or a 60 Hz display would stutter.
            while self.owed >= 0.9 && !self.is_frozen {
                self.owed -= 1.0;
                self.tick();
            }
            self.owed = self.owed.min(1.0);
            ui.request_repaint();
        }
        if std::mem::replace(&mut self.is_full_screen, self.profile.settings.full_screen)
            != self.is_full_screen
        {
            ui.ctx()
                .send_viewport_cmd(egui::ViewportCommand::Fullscreen(self.is_full_screen));
        }

        self.follow_presentation();
        self.presentation.typeface.install(ui.ctx());
        let painter = ui.painter_at(rect);
        let viewport = self.viewport(rect, ui.pixels_per_point());
        self.last_zoom = Some(viewport.camera.zoom);
        painter.add(crate::fills::solid(&painter, rect, NIGHT));
        let neighbours = world::neighbour_scenes(
            self.timeline.game(),
            &self.feel,
            viewport.camera,
            rect.size() * ui.pixels_per_point(),
        );
        self.neighbour_views
            .resize_with(neighbours.len(), View::default);
        for (view, scene) in self.neighbour_views.iter_mut().zip(&neighbours) {
            view.paint(gpu, &painter, rect, scene);
        }
        self.view.paint(
            gpu,
            &painter,
            rect,
            &world::scene(self.timeline.game(), &self.feel, viewport.camera),
        );
        if let Some(mesh) =
            light::darkness(self.timeline.game(), &self.around, &viewport, &self.feel)
        {
            painter.add(mesh);
        }
        let shown = Shown {
            game: self.timeline.game(),
            feel: &self.feel,
            profile: &self.profile,
            presentation: &self.presentation,
            viewport: &viewport,
        };
        if !self.is_bare {
            self.hud.ui(ui, shown, &mut self.controls, Some(gpu));
        }
        self.controls.inputs.retain(|input| {
            !self.is_hands_off || !matches!(input, Input::Point(_) | Input::Choose(_))
        });
        if self.is_frozen {
            self.controls.forget_taps();
        }
        (rect, viewport.camera)
    }

    /// More ticks in a second, and not fewer in a turn, so that the setting changes neither the hash nor a time.
    fn battle_speed(&self) -> f32 {
        if self.game().mode() == Mode::Battle && self.game().is_busy() {
            self.profile.settings.factor(Scale::BattleSpeed)
        } else {
            1.0
        }
    }

    /// Where each fighter of a battle was last drawn.
    #[doc(hidden)]
    pub fn fighter_places(&self) -> &[(dungeon_sim::ActorId, egui::Rect)] {
        &self.hud.fighter_places
    }

    fn viewport(&self, rect: egui::Rect, pixels_per_point: f32) -> Viewport {
        let pixels = rect.size() * pixels_per_point;
        let tile_size = self.game().content().tile_size(self.game().map().1);
        let mut camera = self.follow.camera(
            self.timeline.game(),
            pixels,
            self.last_zoom.filter(|_| self.is_bare),
        );
        camera.corner +=
            (self.feel.shake(self.timeline.game()) * pixels.min_elem()).round() / camera.zoom;
        Viewport {
            rect,
            camera,
            pixels_per_point,
            tile_size,
        }
    }

    /// A click on no control: it walks, hurries a battle, or closes a panel.
    fn click(&mut self, viewport: &Viewport, pointer: egui::Pos2) {
        self.controls.inputs.extend(match self.game().mode() {
            Mode::World => Some(Input::Visit(viewport.cell_at(pointer))),
            Mode::Dialogue
                if self.game().menus().is_empty()
                    || self.hud.story.has_more(self.timeline.game()) =>
            {
                Some(Input::Press(Action::Confirm))
            }
            Mode::Battle if self.game().is_busy() => Some(Input::Press(Action::Confirm)),
            Mode::Battle | Mode::Party | Mode::Shop => Some(Input::Press(Action::Cancel)),
            _ => None,
        });
    }
}
