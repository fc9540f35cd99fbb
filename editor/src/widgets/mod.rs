//! The small parts that panels and dialogs are made of. They know nothing of the open game or the selection.

mod art;
mod buttons;
mod dialog;
mod expression;
mod field;
mod form;
mod list;
mod path_input;
mod text_edit;
mod toasts;

pub(crate) use art::{
    CELL_SIZE, ability_ui, animation_frame, cell_of_point, fit_cells, gallery_ui, paint_chequers,
    paint_picture, paint_stamp, paint_tile, rect_of_cells,
};
pub(crate) use buttons::{
    combo_box, icon_button, icon_only, labelled_button, mode_button, primary_button, tooltip,
};
pub(crate) use dialog::{
    DialogSearch, NameInput, buttons_ui, confirm_ui, error_ui, growth, inset_ui, list_room,
    size_ui, takes_enter,
};
pub(crate) use expression::{
    complete_ui, is_completing, is_pointed_at, layout_expression, mistake_ui,
};
pub(crate) use field::{TEXT_MARGIN, number_ui, pressed_at, search_ui, select_all};
pub(crate) use form::{FormSearch, group_ui};
pub(crate) use list::{
    asset_icon, empty_ui, following_rows_ui, heading_ui, line_ui, matches_search, rows_ui,
    subject_icon,
};
pub(crate) use path_input::PathInput;
pub(crate) use text_edit::{elided_line, multiline, single_line, text_edit_ui, unfocused_line};
pub(crate) use toasts::Toasts;

/// Gives text such as `3 actors` or `3 tiles`. No other things are selected together.
pub(crate) fn count_subjects(subjects: &[dungeon_content::Subject]) -> String {
    let are_tiles = matches!(subjects, [dungeon_content::Subject::Tile(_), ..]);
    counted(subjects.len(), if are_tiles { "tile" } else { "actor" })
}

/// Gives text such as `1 map` or `3 maps`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Gives `text`, cut to `longest` characters if need be.
pub(crate) fn shortened(text: &str, longest: usize) -> String {
    text.chars()
        .take(longest)
        .chain(text.chars().nth(longest).map(|_| '…'))
        .collect()
}

pub(crate) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(letters)
        .collect()
}

/// An error's text as a sentence. One that starts with a file's name keeps its spelling.
pub(crate) fn sentence(cause: &dyn std::fmt::Display) -> String {
    let mut text = cause.to_string();
    let first_word = text.split(' ').next().unwrap_or_default();
    if [
        "a",
        "an",
        "the",
        "there",
        "could",
        "it",
        "this",
        "something",
    ]
    .contains(&first_word)
    {
        text[..1].make_ascii_uppercase();
    }
    if text.ends_with(['.', '?', '!']) {
        text
    } else {
        text + "."
    }
}
