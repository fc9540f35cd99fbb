//! The gamepads of this machine. A page reads its own, and hands their events to the stage.

use std::cell::RefCell;

use gilrs::{EventType, Gilrs};

use super::{GamepadChange, GamepadEvent, Labels};

thread_local! {
    /// Every stage shares it, since gilrs never ends the threads that it starts. A machine that cannot list gamepads
    /// has none.
    static GILRS: RefCell<Option<Gilrs>> = RefCell::new(Gilrs::new().ok());
}

#[derive(Default)]
pub(super) struct Gamepads {
    has_polled: bool,
}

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
