//! The widgets that need the [`Workbench`](super::Workbench), because they show the game or ask for a change.

mod art;
mod command_buttons;
mod language;
mod list_row;
mod text_field;

pub(crate) use art::{GalleryCell, Portrait, paint_animation};
pub(crate) use list_row::{ListRow, RowIcon};
pub(crate) use text_field::{TextField, Typing};
