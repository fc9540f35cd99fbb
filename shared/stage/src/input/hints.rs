//! What to call an action's control, on the device in use.

use dungeon_content::Control;
use dungeon_sim::Action;
use serde::{Deserialize, Serialize};

use super::Controls;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Device {
    Keyboard,
    Touch,
    Gamepad(Labels),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Labels {
    Xbox,
    Nintendo,
    PlayStation,
}

const NINTENDO: u16 = 0x057E;

impl Labels {
    /// Other makers' pads in Nintendo's layout say so only in their names.
    pub(super) fn vendor_of(vendor: Option<u16>, name: &str) -> Option<u16> {
        let is_nintendo = ["nintendo", "switch", "joy-con", "8bitdo sn30", "8bitdo pro"]
            .iter()
            .any(|word| name.to_lowercase().contains(word));
        is_nintendo.then_some(NINTENDO).or(vendor)
    }

    pub(super) fn of_vendor(vendor: Option<u16>) -> Self {
        match vendor {
            Some(NINTENDO) => Self::Nintendo,
            Some(0x054C) => Self::PlayStation,
            _ => Self::Xbox,
        }
    }

    fn of(self, button: &str) -> &str {
        let all = match button {
            "South" => ["A", "B", "Cross"],
            "East" => ["B", "A", "Circle"],
            "West" => ["X", "Y", "Square"],
            "North" => ["Y", "X", "Triangle"],
            "Start" => ["Menu", "+", "Options"],
            "Select" => ["View", "−", "Share"],
            "LeftTrigger" => ["LB", "L", "L1"],
            "RightTrigger" => ["RB", "R", "R1"],
            "LeftTrigger2" => ["LT", "ZL", "L2"],
            "RightTrigger2" => ["RT", "ZR", "R2"],
            "LeftThumb" => ["LS", "LS", "L3"],
            "RightThumb" => ["RS", "RS", "R3"],
            "DPadUp" | "DPadDown" | "DPadLeft" | "DPadRight" => ["D-pad"; 3],
            other => [other; 3],
        };
        all[self as usize]
    }
}

impl Controls {
    fn first(&self, action: Action, control: Control) -> Option<&str> {
        let mut aliases = self.aliases.iter();
        let found = aliases.find(|alias| alias.control == control && alias.action == action.name());
        found.map(|alias| alias.name.as_str())
    }

    /// What to call an action's first key and its first button, whichever device is in use.
    pub(crate) fn names(&self, action: Action, chosen: Option<Labels>) -> [Option<&str>; 2] {
        let own = match self.device {
            Device::Gamepad(own) => own,
            Device::Keyboard | Device::Touch => Labels::Xbox,
        };
        let key = self.first(action, Control::Key);
        let button = self.first(action, Control::Button);
        [
            key.map(|key| if key == "Escape" { "Esc" } else { key }),
            button.map(|button| chosen.unwrap_or(own).of(button)),
        ]
    }

    /// `None` if nothing on that device does it. `chosen` is the player's setting, which wins over the pad's maker.
    pub(crate) fn hint(&self, action: Action, chosen: Option<Labels>) -> Option<&str> {
        let [key, button] = self.names(action, chosen);
        match self.device {
            Device::Keyboard => key,
            Device::Touch => {
                Some("Tap").filter(|_| matches!(action, Action::Confirm | Action::Move(_)))
            }
            Device::Gamepad(_) => button.or(self.first(action, Control::Axis).map(|_| "Stick")),
        }
    }
}
