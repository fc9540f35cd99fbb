//! Turns keys into the game's actions.

use dungeon_content::Direction;
use dungeon_sim::{Action, Input};
use egui::{Event, FocusDirection, Key};

const ALIASES: [(Key, Action); 12] = [
    (Key::ArrowUp, Action::Move(Direction::Up)),
    (Key::ArrowDown, Action::Move(Direction::Down)),
    (Key::ArrowLeft, Action::Move(Direction::Left)),
    (Key::ArrowRight, Action::Move(Direction::Right)),
    (Key::W, Action::Move(Direction::Up)),
    (Key::S, Action::Move(Direction::Down)),
    (Key::A, Action::Move(Direction::Left)),
    (Key::D, Action::Move(Direction::Right)),
    (Key::Enter, Action::Confirm),
    (Key::Space, Action::Confirm),
    (Key::Escape, Action::Cancel),
    (Key::P, Action::Pause),
];

#[derive(Default)]
pub(super) struct Keyboard {
    held: Vec<(Key, Action)>,
}

impl Keyboard {
    pub(super) fn take(
        &mut self,
        context: &egui::Context,
        has_keyboard: bool,
        inputs: &mut Vec<Input>,
    ) {
        if has_keyboard {
            // Otherwise the arrows and Tab would walk the focus onto a button, and Space would press it.
            context.memory_mut(|memory| {
                memory.move_focus(FocusDirection::None);
                memory.stop_text_input();
            });
            context.input_mut(|input| input.events.retain(|event| !self.take_event(event, inputs)));
        }
        if !has_keyboard || !context.input(|input| input.focused) {
            self.release_all(inputs);
        }
    }

    /// Says whether the event was the game's.
    fn take_event(&mut self, event: &Event, inputs: &mut Vec<Input>) -> bool {
        let &Event::Key {
            key,
            physical_key,
            pressed,
            repeat,
            modifiers,
        } = event
        else {
            if *event == Event::WindowFocused(false) {
                self.release_all(inputs);
            }
            return matches!(event, Event::Text(_));
        };
        // By position, so that WASD is the same four keys on every layout.
        let key = physical_key.unwrap_or(key);
        let Some(&(_, action)) = ALIASES.iter().find(|(alias, _)| *alias == key) else {
            return false;
        };
        if pressed && (modifiers.command || modifiers.ctrl || modifiers.alt) {
            return false;
        }
        let was_held = self.held.contains(&(key, action));
        // A direction that was already down when play started counts from its first repeat.
        if pressed && !was_held && (!repeat || matches!(action, Action::Move(_))) {
            self.held.push((key, action));
            inputs.push(Input::Press(action));
        } else if !pressed && was_held {
            self.held.retain(|(held, _)| *held != key);
            inputs.extend(
                self.held
                    .iter()
                    .all(|(_, other)| *other != action)
                    .then_some(Input::Release(action)),
            );
        }
        true
    }

    fn release_all(&mut self, inputs: &mut Vec<Input>) {
        inputs.extend(
            self.held
                .drain(..)
                .map(|(_, action)| Input::Release(action)),
        );
    }
}
