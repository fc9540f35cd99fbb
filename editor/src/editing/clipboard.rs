//! Cut, Copy, Paste and Duplicate. Text and pictures go through the system's clipboard, and parts of maps stay in the
//! editor.

use std::rc::Rc;

use dungeon_content::{Clip, Color, Image, Position, Size, Subject, Surface, limits};
use egui::{Color32, ColorImage, Event, ViewportCommand};

use super::subjects::delete_subjects;
use super::{Focus, edit_focus, selected_part};
use crate::workbench::{Command, Copied, Message, Pane, PendingPick, Request, Selected, Session};

/// What the system's clipboard holds for a part of a map. With nothing there, it would not pass Ctrl+V on.
const MAP_PART: &str = "A part of a Dungeon map";

fn picture_from_image(image: &Image) -> ColorImage {
    let size = image.size();
    let pixels = size.area().positions().map(|at| {
        let Color([red, green, blue, alpha]) = image.get(at);
        Color32::from_rgba_unmultiplied(red, green, blue, alpha)
    });
    ColorImage::new(
        [size.width as usize, size.height as usize],
        pixels.collect(),
    )
}

fn image_from_picture(picture: &ColorImage) -> Image {
    let pixel =
        |at: Position| Color(picture[(at.x as usize, at.y as usize)].to_srgba_unmultiplied());
    Image::from_fn(
        Size::new(picture.width() as u32, picture.height() as u32),
        pixel,
    )
}

/// What was last copied from a canvas. It outlives a change of slot, so that things can be pasted into another.
#[derive(Default)]
pub(crate) struct Clipboard {
    copied: Option<Copied>,
}

/// The window turns the clipboard's keys into these events.
pub(crate) fn clipboard_request(event: &Event) -> Option<Request> {
    match event {
        Event::Cut => Some(Request::Command(Command::Cut)),
        Event::Copy => Some(Request::Command(Command::Copy)),
        Event::Paste(text) => Some(Request::Send(Message::PasteText(text.clone()))),
        Event::PasteImage(picture) => Some(Request::Send(Message::PastePicture(picture.clone()))),
        _ => None,
    }
}

impl Clipboard {
    pub(crate) fn copy(&mut self, session: &mut Session) {
        if let Focus::Abilities(Some(row)) = edit_focus(session) {
            return session
                .context
                .copy_text(session.content().abilities().to_clipboard(&[row]));
        }
        if let Some(copied) = copy_of_selection(session) {
            match &copied {
                Copied::Map(_) => session.context.copy_text(MAP_PART.to_owned()),
                Copied::Pixels(image) => session.context.copy_image(picture_from_image(image)),
            }
            self.copied = Some(copied);
        }
    }

    pub(crate) fn cut(&mut self, session: &mut Session) {
        self.copy(session);
        match (edit_focus(session), selected_part(session)) {
            (Focus::Abilities(Some(_)), _) => delete_subjects(session),
            (_, Some(selected)) => {
                _ = session.edit("Cut", move |transaction, _| selected.clear(transaction))
            }
            _ => {}
        }
    }

    /// Pastes from the menu. What the system's clipboard holds arrives as an event, as it does after Ctrl+V.
    pub(crate) fn paste(&mut self, session: &mut Session) {
        session
            .context
            .send_viewport_cmd(ViewportCommand::RequestPaste);
        if !matches!(edit_focus(session), Focus::Abilities(_))
            && let Some(copied) = self.copied.clone()
        {
            wait_for_paste(session, copied);
        }
    }

    /// `is_block` says whether the text is a block of a rule.
    pub(crate) fn paste_text(&mut self, session: &mut Session, text: String, is_block: bool) {
        match (edit_focus(session), self.copied.clone()) {
            _ if session.selection.block.is_some() && is_block => {
                session.send(Message::Command(Command::Paste))
            }
            _ if session.selection.block.is_some() => session
                .toasts
                .refusal("The clipboard holds no block of a rule"),
            _ if is_block => session.toasts.refusal(
                "The clipboard holds a block of a rule. Choose the block that it is to follow",
            ),
            (Focus::Abilities(_), _) if text == MAP_PART => session
                .toasts
                .refusal("The clipboard holds a part of a map. Paste it in the Map panel"),
            (Focus::Abilities(_), _) if !text.contains(['\t', '\n', ',', ';']) => {
                session.toasts.refusal(
                    "The clipboard holds one value, and no rows. Click a field, and press Ctrl+V",
                )
            }
            (Focus::Abilities(_), _) => {
                session.edit("Paste abilities", move |transaction, selection| {
                    if let Some(row) = transaction.paste_abilities(&text)?.last() {
                        selection.inspect(Subject::Ability(*row));
                    }
                    Ok(())
                });
            }
            (_, Some(copied)) if !text.contains('\t') => wait_for_paste(session, copied),
            _ if text == MAP_PART => session
                .toasts
                .refusal("A part of a map can be pasted only in the window that it was copied in"),
            _ => session.toasts.refusal(
                "The clipboard holds text. Paste a spreadsheet's rows in the Abilities panel",
            ),
        }
    }

    pub(crate) fn paste_picture(&mut self, session: &mut Session, picture: &ColorImage) {
        let [width, height] = picture.size;
        if width.max(height) > limits::IMAGE_SIDE as usize {
            return session.toasts.refusal(format!(
                "The clipboard's picture is {width}×{height}, and an image has {} pixels a side at most. Import cuts a picture into tiles",
                limits::IMAGE_SIDE
            ));
        } else if session.selection.image.is_none()
            || matches!(edit_focus(session), Focus::Abilities(_))
        {
            return session.toasts.refusal(
                "The clipboard holds a picture. Choose a tile, and paste it in the Tile panel",
            );
        }
        // The way through the system rounds translucent colours, so what was copied here is taken as it was.
        let is_same = |own: &Copied| match own {
            Copied::Pixels(image) => {
                picture_from_image(image).pixels == picture.pixels
                    && image.size().width as usize == width
            }
            Copied::Map(_) => false,
        };
        let own = self.copied.clone().filter(is_same);
        wait_for_paste(
            session,
            own.unwrap_or_else(|| Copied::Pixels(Rc::new(image_from_picture(picture)))),
        );
    }
}

fn copy_of_selection(session: &Session) -> Option<Copied> {
    Some(match selected_part(session)? {
        Selected::Cells(part, _) => Copied::Map(Rc::new(Clip::copy(session.content(), part))),
        Selected::Pixels(name, region, _) => {
            let (image, bounds) = (session.content().images().get(&name)?, region.bounds());
            let pixel = |at| {
                if region.contains(at + bounds.origin) {
                    image.get(at + bounds.origin)
                } else {
                    Default::default()
                }
            };
            Copied::Pixels(Rc::new(Image::from_fn(bounds.size, pixel)))
        }
    })
}

/// Makes the next click on the fitting canvas paste.
fn wait_for_paste(session: &mut Session, copied: Copied) {
    session
        .preferences
        .layout
        .show(if let Copied::Map(_) = copied {
            Pane::Map
        } else {
            Pane::Tile
        });
    session.selection.pending_pick = Some(PendingPick::Paste(copied));
}

pub(crate) fn duplicate_selected(session: &mut Session) {
    match copy_of_selection(session)
        .filter(|_| matches!(edit_focus(session), Focus::Region(_) | Focus::Actors))
    {
        Some(Copied::Map(clip)) if clip.size().count() == 0 => {
            session.send(Message::Command(Command::DuplicateSubject))
        }
        Some(copied) => wait_for_paste(session, copied),
        None => session.send(Message::Command(Command::DuplicateSubject)),
    }
}
