//! Cut, Copy, Paste and Duplicate. Text and pictures go through the system's clipboard, and parts of maps stay in the
//! editor.

use std::rc::Rc;

use dungeon_content::{Clip, Color, Image, Position, Size, Subject, Surface, limits};
use egui::{Color32, ColorImage, Event, ViewportCommand};

use super::editing::Focus;
use super::{Editor, Pane};
use crate::canvas::{Copied, Selected};
use crate::command::Command;
use crate::requests::{Request, Then};
use crate::selection::PendingPick;

/// What the system's clipboard holds for a part of a map. With nothing there, it would not pass Ctrl+V on.
const MAP_PART: &str = "A part of a Dungeon map";

/// The window turns the clipboard's keys into these events.
pub(super) fn request_for(event: &Event) -> Option<Request> {
    let paste: Then = match event {
        Event::Cut => return Some(Request::Command(Command::Cut)),
        Event::Copy => return Some(Request::Command(Command::Copy)),
        Event::Paste(text) => {
            let text = text.clone();
            Box::new(move |editor| editor.paste_text(text))
        }
        Event::PasteImage(picture) => {
            let picture = picture.clone();
            Box::new(move |editor| editor.paste_picture(&picture))
        }
        _ => return None,
    };
    Some(Request::Run(Box::new(|editor| {
        editor.end_drag();
        paste(editor);
    })))
}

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

impl Editor {
    fn copied(&self) -> Option<Copied> {
        Some(match self.selected()? {
            Selected::Cells(part, _) => Copied::Map(Rc::new(Clip::copy(self.content(), part))),
            Selected::Pixels(name, region, _) => {
                let (image, bounds) = (self.content().images().get(&name)?, region.bounds());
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

    pub(super) fn copy(&mut self) {
        if let Focus::Abilities(Some(row)) = self.focus() {
            return self
                .context
                .copy_text(self.content().abilities().to_clipboard(&[row]));
        }
        if let Some(copied) = self.copied() {
            match &copied {
                Copied::Map(_) => self.context.copy_text(MAP_PART.to_owned()),
                Copied::Pixels(image) => self.context.copy_image(picture_from_image(image)),
            }
            self.clipboard = Some(copied);
        }
    }

    pub(super) fn cut(&mut self) {
        self.copy();
        match (self.focus(), self.selected()) {
            (Focus::Abilities(Some(_)), _) => self.delete_subjects(),
            (_, Some(selected)) => {
                _ = self.edit("Cut", move |transaction, _| selected.clear(transaction))
            }
            _ => {}
        }
    }

    /// From the menu. What the system's clipboard holds arrives as an event, as it does after Ctrl+V.
    pub(super) fn paste(&mut self) {
        self.context
            .send_viewport_cmd(ViewportCommand::RequestPaste);
        if !matches!(self.focus(), Focus::Abilities(_))
            && let Some(copied) = self.clipboard.clone()
        {
            self.hold(copied);
        }
    }

    fn paste_text(&mut self, text: String) {
        let is_block = crate::sheet::take_pasted_block(&self.context, &text);
        match (self.focus(), self.clipboard.clone()) {
            _ if self.selection.block.is_some() && is_block => self.run_command(Command::Paste),
            _ if self.selection.block.is_some() => self
                .toasts
                .refusal("The clipboard holds no block of a rule"),
            _ if is_block => self.toasts.refusal(
                "The clipboard holds a block of a rule. Choose the block that it is to follow",
            ),
            (Focus::Abilities(_), _) if text == MAP_PART => self
                .toasts
                .refusal("The clipboard holds a part of a map. Paste it in the Map panel"),
            (Focus::Abilities(_), _) if !text.contains(['\t', '\n', ',', ';']) => {
                self.toasts.refusal(
                    "The clipboard holds one value, and no rows. Click a field, and press Ctrl+V",
                )
            }
            (Focus::Abilities(_), _) => {
                self.edit("Paste abilities", move |transaction, selection| {
                    if let Some(row) = transaction.paste_abilities(&text)?.last() {
                        selection.inspect(Subject::Ability(*row));
                    }
                    Ok(())
                });
            }
            (_, Some(copied)) if !text.contains('\t') => self.hold(copied),
            _ if text == MAP_PART => self
                .toasts
                .refusal("A part of a map can be pasted only in the window that it was copied in"),
            _ => self.toasts.refusal(
                "The clipboard holds text. Paste a spreadsheet's rows in the Abilities panel",
            ),
        }
    }

    fn paste_picture(&mut self, picture: &ColorImage) {
        let [width, height] = picture.size;
        if width.max(height) > limits::IMAGE_SIDE as usize {
            return self.toasts.refusal(format!(
                "The clipboard's picture is {width}×{height}, and an image has {} pixels a side at most. Import cuts a picture into tiles",
                limits::IMAGE_SIDE
            ));
        } else if self.selection.image.is_none() || matches!(self.focus(), Focus::Abilities(_)) {
            return self.toasts.refusal(
                "The clipboard holds a picture. Choose a tile, and paste it in the Tile panel",
            );
        }
        // The way through the system rounds translucent colours, so what was copied here is taken as it was.
        let own = self.clipboard.clone().filter(|own| matches!(own, Copied::Pixels(image) if picture_from_image(image).pixels == picture.pixels && image.size().width as usize == width));
        self.hold(own.unwrap_or_else(|| Copied::Pixels(Rc::new(image_from_picture(picture)))));
    }

    /// Makes the next click on the fitting canvas paste.
    fn hold(&mut self, copied: Copied) {
        self.preferences
            .layout
            .show(if let Copied::Map(_) = copied {
                Pane::Map
            } else {
                Pane::Tile
            });
        self.selection.pending_pick = Some(PendingPick::Paste(copied));
    }

    pub(super) fn duplicate(&mut self) {
        match self
            .copied()
            .filter(|_| matches!(self.focus(), Focus::Region(_) | Focus::Actors))
        {
            Some(Copied::Map(clip)) if clip.size().count() == 0 => {
                self.run_command(Command::DuplicateSubject)
            }
            Some(copied) => self.hold(copied),
            None => self.run_command(Command::DuplicateSubject),
        }
    }
}
