//! Abilities: their table, and the form of one.

mod form;
mod stats;
mod table;

use dungeon_content::Subject;

pub(crate) use form::ability_form_ui;
pub(crate) use table::AbilityList;

use crate::workbench::{Pane, Session};

pub(crate) fn new_ability(session: &mut Session) {
    session.edit("New ability", |transaction, selection| {
        let row = transaction.add_ability()?;
        selection.inspect(Subject::Ability(row));
        selection.unnamed_ability = Some(row);
        Ok(())
    });
    session.preferences.layout.show(Pane::Abilities);
}
