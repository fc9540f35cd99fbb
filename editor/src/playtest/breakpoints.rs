//! Tells the running game of the breakpoints, and the Rules panel of what runs.

use dungeon_content::{Content, Subject};
use dungeon_sim::{BlockPlace, RuleOwner};

use super::playing::Playing;
use crate::workbench::{Pane, Session};

fn owner_of(content: &Content, subject: &Subject) -> Option<RuleOwner> {
    Some(match subject {
        Subject::Actor(key) => RuleOwner::Actor(content.actor(*key)?.unique_name().to_owned()),
        Subject::Type(name) => RuleOwner::Type(name.clone()),
        Subject::Tile(name) => RuleOwner::Tile(name.to_string()),
        _ => RuleOwner::Game,
    })
}

impl Playing {
    pub(super) fn follow_blocks(&mut self, session: &mut Session) {
        let (content, marks) = (
            session.game.document.content(),
            &mut session.selection.marks,
        );
        let place = |(subject, address): (_, &dungeon_content::rules::Address)| {
            Some(BlockPlace {
                owner: owner_of(content, subject)?,
                address: address.clone(),
            })
        };
        self.stage
            .set_breakpoints(marks.breakpoints().filter_map(place).collect());
        let hit = self.stage.take_breakpoint();
        self.paused_at = hit
            .clone()
            .or(self.paused_at.take())
            .filter(|_| self.stage.is_frozen());
        let lit = self
            .stage
            .lit_blocks()
            .chain(self.paused_at.clone().map(|place| (place, 1.0)));
        let lit = lit.filter_map(|(place, strength)| {
            Some((place.owner.subject(content)?, place.address, strength))
        });
        marks.lit = lit.collect();
        let Some((subject, address)) =
            hit.and_then(|hit| Some((hit.owner.subject(content)?, hit.address)))
        else {
            return;
        };
        // The game stays in view.
        self.is_large = false;
        if !session.preferences.layout.is_beside_map(Pane::Rules) {
            session.preferences.layout.toggle_beside_map(Pane::Rules);
        }
        session.reveal_rules(subject, &address.to_string());
        session.context.request_repaint();
    }
}
