//! Gamepads, which may be plugged in and pulled out at any time.

use std::cell::RefCell;

use dungeon_content::Control;
use gilrs::{EventType, Gilrs};

use super::{Controls, Device, Holder, Labels};

#[derive(Clone, Debug, PartialEq)]
pub struct GamepadEvent {
    /// Tells pads apart.
    pub pad: usize,
    /// Its maker's USB number, which chooses the labels in hints.
    pub vendor: Option<u16>,
    pub change: GamepadChange,
}

/// Names are those of `input.json`, an axis without its sign.
#[derive(Clone, Debug, PartialEq)]
pub enum GamepadChange {
    Button(String, bool),
    Axis(String, f32),
    Unplugged,
}

thread_local! {
    /// Every stage shares it, since gilrs never ends the threads that it starts. A machine that cannot list gamepads
    /// has none.
    static GILRS: RefCell<Option<Gilrs>> = RefCell::new(Gilrs::new().ok());
}

#[derive(Default)]
pub(super) struct Gamepads {
    has_polled: bool,
}

/// A stick lets go at this share of the tilt at which it presses, so that it cannot chatter on the threshold.
const RELEASE_SHARE: f32 = 0.7;

impl Gamepads {
    /// What happened before the first poll was not meant for this stage.
    pub(super) fn poll(&mut self) -> Vec<GamepadEvent> {
        let events = GILRS.with_borrow_mut(|gilrs| gilrs.as_mut().map(Self::take_events));
        let had_polled = std::mem::replace(&mut self.has_polled, true);
        events.filter(|_| had_polled).unwrap_or_default()
    }

    fn take_events(gilrs: &mut Gilrs) -> Vec<GamepadEvent> {
        let mut events = Vec::new();
        while let Some(gilrs::Event { id, event, .. }) = gilrs.next_event() {
            let change = match event {
                EventType::ButtonPressed(button, _) => {
                    GamepadChange::Button(format!("{button:?}"), true)
                }
                EventType::ButtonReleased(button, _) => {
                    GamepadChange::Button(format!("{button:?}"), false)
                }
                EventType::AxisChanged(axis, tilt, _) => {
                    GamepadChange::Axis(format!("{axis:?}"), tilt)
                }
                EventType::Disconnected => GamepadChange::Unplugged,
                _ => continue,
            };
            events.push(GamepadEvent {
                pad: id.into(),
                vendor: gilrs
                    .connected_gamepad(id)
                    .and_then(|pad| Labels::vendor_of(pad.vendor_id(), pad.name())),
                change,
            });
        }
        events
    }
}

impl Controls {
    pub(crate) fn take_gamepad(&mut self, event: &GamepadEvent) {
        match &event.change {
            GamepadChange::Button(name, is_down) => {
                self.set_from_gamepad(event, Control::Button, name.clone(), *is_down)
            }
            GamepadChange::Axis(axis, tilt) => {
                for (name, tilt) in [(format!("{axis}+"), *tilt), (format!("{axis}-"), -tilt)] {
                    let is_held = self
                        .held
                        .iter()
                        .any(|(holder, _)| *holder == Holder::Gamepad(event.pad, name.clone()));
                    let threshold =
                        self.stick_threshold * if is_held { RELEASE_SHARE } else { 1.0 };
                    self.set_from_gamepad(event, Control::Axis, name, tilt > threshold);
                }
            }
            GamepadChange::Unplugged => self
                .release(|holder| matches!(holder, Holder::Gamepad(pad, _) if *pad == event.pad)),
        }
    }

    fn set_from_gamepad(
        &mut self,
        event: &GamepadEvent,
        control: Control,
        name: String,
        is_down: bool,
    ) {
        let Some(action) = self.action_of(control, |alias| alias == name) else {
            return;
        };
        if is_down {
            self.device = Device::Gamepad(Labels::of_vendor(event.vendor));
        }
        self.set(Holder::Gamepad(event.pad, name), action, is_down);
    }
}
