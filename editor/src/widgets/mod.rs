//! The small parts that panels and dialogs are made of.

mod art;
mod buttons;
mod expression;
mod field;
mod list;
mod text_edit;
mod toasts;

pub(crate) use art::{
    CELL_SIZE, GalleryCell, ability_ui, animation_frame, gallery_ui, paint_animation,
    paint_chequers,
};
pub(crate) use buttons::{combo_box, icon_button, labelled_button, primary_button};
pub(crate) use expression::is_pointed_at;
pub(crate) use field::{TextField, Typing, number_ui, search_ui, select_all};
pub(crate) use list::{
    ListRow, RowIcon, empty_ui, heading_ui, line_ui, matches_search, subject_icon,
};
pub(crate) use text_edit::{multiline, single_line, text_edit_ui, unfocused_line};
pub(crate) use toasts::Toasts;

/// `3 actors` or `3 tiles`: no other things are selected together.
pub(crate) fn count_subjects(subjects: &[dungeon_content::Subject]) -> String {
    let are_tiles = matches!(subjects, [dungeon_content::Subject::Tile(_), ..]);
    counted(subjects.len(), if are_tiles { "tile" } else { "actor" })
}

/// `1 map`, `3 maps`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `text`, cut to `longest` characters if need be.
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
