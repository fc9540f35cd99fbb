//! Gamepads, which may be plugged in and pulled out at any time.

use dungeon_content::Control;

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

/// A stick lets go at this share of the tilt at which it presses, so that it cannot chatter on the threshold.
const RELEASE_SHARE: f32 = 0.7;

impl GamepadEvent {
    /// Uses the pad's name too, to tell whose labels it has.
    #[doc(hidden)]
    pub fn of_named_pad(
        pad: usize,
        name: &str,
        vendor: Option<u16>,
        change: GamepadChange,
    ) -> Self {
        Self {
            pad,
            vendor: Labels::vendor_of(vendor, name),
            change,
        }
    }
}

impl Controls {
    pub(crate) fn take_gamepad(&mut self, event: &GamepadEvent) {
        match &event.change {
            GamepadChange::Button(name, true) if self.listening.is_some() => {
                self.heard = Some((Control::Button, name.clone()))
            }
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
