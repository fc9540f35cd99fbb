//! Whose rules are being worked on, going to one of their blocks, and picking a cell for one on the map.

use std::rc::Rc;

use dungeon_content::property::actor::RULES;
use dungeon_content::rules::{Address, Field};
use dungeon_content::{Content, Position, Subject, Value};
use serde_json::Value as Json;

use super::command::Command;
use super::message::Message;
use super::pane::Pane;
use super::selection::PendingPick;
use super::session::Session;
use super::tool::Tool;

/// It outlasts the selection while a map or a layer is selected, so that a rule's cells can be seen on any map.
#[derive(Clone)]
pub(crate) struct RuleFocus {
    pub(crate) owner: Subject,
    /// The block of the owner's that was chosen last.
    pub(crate) block: Option<ChosenBlock>,
}

#[derive(Clone)]
pub(crate) struct ChosenBlock {
    pub(crate) subject: Subject,
    /// Text that starts with its address, such as `rule 2, action 1`.
    place: String,
    /// What it is to do when it is next drawn.
    pub(crate) pending_action: Option<BlockAction>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BlockAction {
    ComeIntoView,
    /// It comes into view too.
    TakeKeyboard,
    Run(Command),
}

impl ChosenBlock {
    pub(crate) fn new(
        subject: &Subject,
        at: &Address,
        pending_action: Option<BlockAction>,
    ) -> Self {
        Self {
            subject: subject.clone(),
            place: at.to_string(),
            pending_action,
        }
    }

    pub(crate) fn is_at(&self, address: &Address) -> bool {
        self.after(address).is_some() && !self.is_inside(address)
    }

    pub(crate) fn is_inside(&self, address: &Address) -> bool {
        self.after(address)
            .is_some_and(|rest| rest.starts_with(", "))
    }

    /// Whether it has yet to come into view.
    pub(crate) fn is_gone_to(&self) -> bool {
        matches!(
            self.pending_action,
            Some(BlockAction::ComeIntoView | BlockAction::TakeKeyboard)
        )
    }

    fn after(&self, address: &Address) -> Option<&str> {
        let rest = self.place.strip_prefix(&address.to_string());
        rest.filter(|rest| !rest.starts_with(|next: char| next.is_ascii_digit()))
    }
}

/// A field of a block that waits for a click on the map.
#[derive(PartialEq)]
pub(crate) struct CellPick {
    pub(crate) subject: Subject,
    pub(crate) address: Address,
    pub(crate) field: &'static Field,
    /// The subject's rules when it began. Once they change, `address` may be another block's.
    rules: Option<Json>,
    /// The pane that the map was brought in front of.
    back: Option<Pane>,
}

impl Default for RuleFocus {
    fn default() -> Self {
        Self {
            owner: game_rules(),
            block: None,
        }
    }
}

/// The subject that holds the game's own rules.
pub(crate) fn game_rules() -> Subject {
    Subject::Conditions(RULES.group.to_owned())
}

pub(super) fn may_have_rules(subject: &Subject) -> bool {
    matches!(
        subject,
        Subject::Actor(_) | Subject::Tile(_) | Subject::Type(_)
    ) || *subject == game_rules()
}

pub(crate) fn own_rules<'a>(content: &'a Content, subject: &Subject) -> Option<&'a Json> {
    match content.properties(subject)?.value(RULES.name)? {
        Value::Raw(rules) => Some(rules),
        _ => None,
    }
}

impl Session {
    /// Brings the [`RuleFocus`] up to date with the selection.
    pub(crate) fn follow_rules(&mut self) {
        let (content, selection) = (self.game.document.content(), &mut self.selection);
        selection.pending_pick.take_if(|pick| {
            matches!(pick, PendingPick::RuleCell(pick) if own_rules(content, &pick.subject) != pick.rules.as_ref())
        });
        let old = &selection.rules.owner;
        let owner = match (&selection.pending_pick, &selection.subjects()[..]) {
            (Some(PendingPick::RuleCell(pick)), _) => pick.subject.clone(),
            (_, [subject]) if may_have_rules(subject) => subject.clone(),
            (_, [Subject::Settings]) => game_rules(),
            _ if content.properties(old).is_none() => game_rules(),
            _ => old.clone(),
        };
        let blocks = [selection.block.clone(), selection.rules.block.take()];
        let mut blocks = blocks.into_iter().flatten();
        selection.rules = RuleFocus {
            block: blocks.find(|block| block.subject == owner),
            owner,
        };
    }

    /// Shows a subject's rules in the Rules panel. If `place` starts with the address of a block, it goes to that.
    pub(crate) fn reveal_rules(&mut self, subject: Subject, place: &str) {
        self.select_block(subject, place);
        self.preferences.layout.show(Pane::Rules);
    }

    fn select_block(&mut self, subject: Subject, place: &str) {
        let content = self.game.document.content();
        let standing = content.properties(&subject).and_then(|own| own.place());
        let standing = standing.map(|(_, at)| at);
        self.selection.select(content, subject.clone());
        if let Some(at) = standing {
            self.selection.tool = Tool::Actors;
            self.send(Message::ShowCell(at));
        }
        self.selection.block = (!place.is_empty()).then(|| ChosenBlock {
            subject,
            place: place.to_owned(),
            pending_action: Some(BlockAction::ComeIntoView),
        });
    }

    /// Shows the map, at the cell that the field has now, and waits for a click. `back` is the pane to return to.
    pub(crate) fn start_cell_pick(
        &mut self,
        (subject, address, field): (Subject, Address, &'static Field),
        now: Option<(Option<String>, Position)>,
        back: Option<Pane>,
    ) {
        let content = self.game.document.content();
        self.selection.rules.block = Some(ChosenBlock::new(&subject, &address, None));
        self.selection.pending_pick = Some(PendingPick::RuleCell(Rc::new(CellPick {
            rules: own_rules(content, &subject).cloned(),
            subject,
            address,
            field,
            back,
        })));
        if let Some((map, at)) = now {
            self.selection.show_map(content, &map.unwrap_or_default());
            self.send(Message::ShowCell(at));
        }
        self.preferences.layout.show(Pane::Map);
    }

    /// Goes back to the block, whether or not a cell was picked.
    pub(crate) fn end_cell_pick(&mut self, pick: &CellPick) {
        self.selection.pending_pick = None;
        self.select_block(pick.subject.clone(), &pick.address.to_string());
        if let Some(pane) = pick.back {
            self.preferences.layout.show(pane);
        }
    }
}
