//! Where each finger is. egui follows only the first, and takes a long press for something else, but a player walks
//! with one thumb for as long as they like and strikes with the other.

use std::collections::BTreeMap;

use egui::{Event, InputState, Pos2, Rect, TouchId, TouchPhase};

#[derive(Default)]
pub(crate) struct Fingers {
    by_id: BTreeMap<TouchId, Finger>,
    /// While its button is down.
    mouse: Option<Finger>,
}

#[derive(Clone, Copy)]
struct Finger {
    landed: Pos2,
    now: Pos2,
    /// It still counts during the frame in which it lifts, so that the briefest tap is seen.
    has_lifted: bool,
}

impl Fingers {
    pub(super) fn follow(&mut self, input: &InputState) {
        self.by_id.retain(|_, finger| !finger.has_lifted);
        for event in &input.events {
            if let &Event::Touch { id, phase, pos, .. } = event {
                let finger = self.by_id.entry(id).or_insert(Finger {
                    landed: pos,
                    now: pos,
                    has_lifted: false,
                });
                finger.now = pos;
                finger.has_lifted = matches!(phase, TouchPhase::End | TouchPhase::Cancel);
            }
        }
        let pointer = &input.pointer;
        self.mouse = match (pointer.press_origin(), pointer.latest_pos()) {
            (Some(landed), Some(now)) if pointer.primary_down() => Some(Finger {
                landed,
                now,
                has_lifted: false,
            }),
            _ => None,
        };
    }

    /// Whether a finger or the mouse is on `button`, having come down within `pad`.
    pub(crate) fn hold(&self, button: Rect, pad: Rect) -> bool {
        let mut all = self.by_id.values().chain(&self.mouse);
        all.any(|finger| pad.contains(finger.landed) && button.contains(finger.now))
    }
}
