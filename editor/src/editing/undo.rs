//! Undo and redo, and the list of steps. A click on one goes to that point, backwards or forwards.

use egui::Ui;
use egui_material_icons::icons::{ICON_CHECK, ICON_FOLDER_OPEN, ICON_REDO};

use crate::widgets::rows_ui;
use crate::workbench::{
    ListRow, OUTSIDE_CHANGES_STEP, Question, RowIcon, Session, UPDATE_STEP, Workbench,
};

/// The newest step comes first.
pub(crate) fn undo_ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    let (document, done) = (bench.document, bench.document.position());
    let count = document.steps().len();
    rows_ui(ui, count + 1, |ui, row| {
        let position = count - row;
        let (icon, label, detail) = match position
            .checked_sub(1)
            .and_then(|step| document.steps().nth(step))
        {
            Some(label) if position > done => (ICON_REDO, label, "undone"),
            Some(label) => (ICON_CHECK, label, ""),
            None => (ICON_FOLDER_OPEN, "As it was opened", ""),
        };
        if (ListRow {
            leading: RowIcon::Icon(icon),
            label,
            detail,
            is_selected: position == done,
        })
        .ui(ui, bench)
        .clicked()
            && position != done
        {
            bench.later(move |session| go_to_step(session, position));
        }
    });
}

/// Undoes or redoes until `position` steps are done, after a question if that takes back someone else's work.
pub(crate) fn go_to_step(session: &mut Session, position: usize) {
    let document = &session.game.document;
    let warning = document.steps().take(document.position()).skip(position).find_map(|label| match label {
        OUTSIDE_CHANGES_STEP => Some("This step took in changes that were made elsewhere. If you undo it and save, those are replaced, and stay only in History."),
        UPDATE_STEP => Some("This step merged in what others published. If you undo it and save, your next offer or publish takes their work out. To update later instead, restore the earlier version in History."),
        _ => None,
    });
    let Some(text) = warning else {
        return go_to(session, position);
    };
    session.ask(
        Question::new("Undo someone else's changes?", text)
            .destructive("Undo them", move |session| go_to(session, position)),
    );
}

/// Goes to a point of the history, and back to where the last step that this undoes or redoes was made.
fn go_to(session: &mut Session, position: usize) {
    let document = &mut session.game.document;
    let is_back = position < document.position();
    document.go_to(position - usize::from(!is_back && position > 0));
    let earlier = session.game.before_edits.get(&document.revision());
    document.go_to(position);
    if let Some(earlier) = earlier {
        session.selection.return_to(earlier, is_back);
    }
}
