//! Keys, gamepads and the on-screen pad become the game's actions, through the game's aliases.

mod bindings;
mod gamepad;
mod hints;
#[cfg(not(target_arch = "wasm32"))]
mod machine;
mod touch;

use dungeon_content::conditions::input;
use dungeon_content::{Alias, Content, Control};
use dungeon_sim::{Action, Game, Input, Mode};
use egui::{Event, FocusDirection};

pub(crate) use bindings::Bindings;
pub use gamepad::{GamepadChange, GamepadEvent};
pub(crate) use hints::{Device, Labels};

/// What holds an action down.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Holder {
    Key(egui::Key),
    Gamepad(usize, String),
    Overlay,
}

pub(crate) struct Controls {
    /// The game's, with the player's own in their place.
    pub(crate) aliases: Vec<Alias>,
    /// The action for which the player is about to press a key or a button, and then what was pressed.
    pub(crate) listening: Option<Action>,
    pub(crate) heard: Option<(Control, String)>,
    stick_threshold: f32,
    held: Vec<(Holder, Action)>,
    /// The ticks since the last press, if that was in a panel.
    ticks_held: Option<u32>,
    /// What arrived since the last tick.
    pub(crate) inputs: Vec<Input>,
    /// The one last used.
    pub(crate) device: Device,
    pub(crate) fingers: touch::Fingers,
    #[cfg(not(target_arch = "wasm32"))]
    gamepads: machine::Gamepads,
}

impl Controls {
    pub(crate) fn new(content: &Content) -> Self {
        Self {
            aliases: content.aliases().0,
            stick_threshold: content.conditions().float(&input::STICK_THRESHOLD),
            listening: None,
            heard: None,
            held: Vec::new(),
            ticks_held: None,
            inputs: Vec::new(),
            device: Device::Keyboard,
            fingers: Default::default(),
            #[cfg(not(target_arch = "wasm32"))]
            gamepads: Default::default(),
        }
    }

    pub(crate) fn read_aliases(&mut self, content: &Content, bindings: &Bindings) {
        self.aliases = bindings.over(&content.aliases().0);
        self.stick_threshold = content.conditions().float(&input::STICK_THRESHOLD);
    }

    /// The next key or button does nothing else, and is given to `heard`.
    pub(crate) fn listen_for(&mut self, action: Action) {
        self.release(|_| true);
        self.listening = Some(action);
    }

    /// Call it after a jump in time, where the game may think that a direction is held.
    pub(crate) fn start_afresh(&mut self) {
        self.held.clear();
        self.inputs = dungeon_content::Direction::ALL
            .map(|direction| Input::Release(Action::Move(direction)))
            .into();
    }

    pub(crate) fn take(&mut self, context: &egui::Context, has_keyboard: bool) {
        if has_keyboard {
            // Otherwise the arrows and Tab would walk the focus onto a button, and Space would press it.
            context.memory_mut(|memory| {
                memory.move_focus(FocusDirection::None);
                memory.stop_text_input();
            });
            context.input_mut(|input| input.events.retain(|event| !self.take_event(event)));
        }
        #[cfg(not(target_arch = "wasm32"))]
        let events = self.gamepads.poll();
        #[cfg(target_arch = "wasm32")]
        let events = Vec::new();
        context.input(|input| self.fingers.follow(input));
        if has_keyboard && context.input(|input| input.focused) {
            for event in &events {
                self.take_gamepad(event);
            }
        } else {
            self.release(|_| true);
        }
    }

    /// While time stands still, a click or a tap does nothing. What is still held counts when time goes on.
    pub(crate) fn forget_taps(&mut self) {
        let mut kept = Vec::new();
        for input in std::mem::take(&mut self.inputs) {
            match input {
                Input::Release(action) if kept.contains(&Input::Press(action)) => {
                    kept.retain(|other| *other != Input::Press(action));
                }
                Input::Press(_) | Input::Release(_) => kept.push(input),
                _ => {}
            }
        }
        kept.retain(|input| !matches!(input, Input::Press(action) if !self.is_down(*action)));
        self.inputs = kept;
    }

    /// The inputs of the next tick. In a panel, a held direction repeats.
    pub(crate) fn next_tick(&mut self, game: &Game) -> Vec<Input> {
        let conditions = game.content().conditions();
        self.ticks_held = self
            .ticks_held
            .filter(|_| game.mode() != Mode::World)
            .map(|ticks| ticks.saturating_add(1));
        let is_due = self
            .ticks_held
            .and_then(|ticks| ticks.checked_sub(conditions.count(&input::REPEAT_DELAY)))
            .is_some_and(|late| {
                late > 0 && late % conditions.count(&input::REPEAT_TICKS).max(1) == 0
            });
        // A piece of the puzzle would spin.
        let is_rotation =
            |way| game.mode() == Mode::Puzzle && way == dungeon_content::Direction::Up;
        if let (true, Some((_, action @ Action::Move(way)))) = (is_due, self.held.last())
            && !is_rotation(*way)
        {
            self.inputs.push(Input::Press(*action));
        }
        std::mem::take(&mut self.inputs)
    }

    pub(crate) fn is_down(&self, action: Action) -> bool {
        self.held.iter().any(|(_, held)| *held == action)
    }

    pub(crate) fn set_from_overlay(&mut self, action: Action, is_down: bool) {
        self.set(Holder::Overlay, action, is_down);
    }

    fn action_of(&self, control: Control, is_named: impl Fn(&str) -> bool) -> Option<Action> {
        Action::named(
            self.aliases
                .iter()
                .find(|alias| alias.control == control && is_named(&alias.name))?
                .action,
        )
    }

    /// An action is let go when the last thing that holds it is.
    fn set(&mut self, holder: Holder, action: Action, is_down: bool) {
        let place = self
            .held
            .iter()
            .position(|(other, held)| *other == holder && *held == action);
        match (place, is_down) {
            (None, true) => {
                self.held.push((holder, action));
                self.inputs.push(Input::Press(action));
                self.ticks_held = Some(0);
            }
            (Some(place), false) => {
                self.held.remove(place);
                if !self.is_down(action) {
                    self.inputs.push(Input::Release(action));
                }
            }
            _ => {}
        }
    }

    fn release(&mut self, is_meant: impl Fn(&Holder) -> bool) {
        for (holder, action) in self
            .held
            .clone()
            .into_iter()
            .filter(|(holder, _)| is_meant(holder))
        {
            self.set(holder, action, false);
        }
    }

    /// Says whether the event was the game's.
    fn take_event(&mut self, event: &Event) -> bool {
        let &Event::Key {
            key,
            physical_key,
            pressed,
            repeat,
            modifiers,
        } = event
        else {
            match event {
                Event::WindowFocused(false) => self.release(|_| true),
                Event::Touch { .. } => self.device = Device::Touch,
                _ => {}
            }
            return matches!(event, Event::Text(_));
        };
        // By position, so that WASD is the same four keys on every layout.
        let key = physical_key.unwrap_or(key);
        let is_chord = modifiers.command || modifiers.ctrl || modifiers.alt;
        // The function keys are the editor's and the browser's.
        let is_function_key = (egui::Key::F1..=egui::Key::F35).contains(&key);
        if self.listening.is_some() && pressed && !is_chord && !is_function_key {
            if !repeat {
                self.heard = Some((Control::Key, key.name().to_owned()));
            }
            return true;
        }
        let Some(action) =
            self.action_of(Control::Key, |name| egui::Key::from_name(name) == Some(key))
        else {
            return false;
        };
        if pressed && is_chord {
            return false;
        }
        // A direction that was already down when play started counts from its first repeat.
        if !repeat || matches!(action, Action::Move(_)) {
            self.set(Holder::Key(key), action, pressed);
        }
        self.device = Device::Keyboard;
        true
    }
}
