//! Text fields that can also edit right-to-left text, which egui's cannot.

use std::sync::Arc;

use dungeon_stage::{has_right_to_left, is_right_to_left, lay_out};
use egui::text::{CCursor, CCursorRange, LayoutJob, TextWrapping};
use egui::{Color32, Event, Galley, Key, Response, TextBuffer, TextEdit, TextStyle, Ui, Vec2};

/// Replaces [`TextEdit::singleline`] for [`text_edit_ui`].
pub(crate) fn single_line(text: &mut String) -> TextEdit<'_> {
    let is_plain = !has_right_to_left(text);
    let edit = TextEdit::singleline(text);
    // A closure that holds nothing takes no memory, so nothing leaks.
    let layouter = Box::new(|ui: &Ui, text: &dyn TextBuffer, _| layout(ui, text, f32::INFINITY));
    if is_plain {
        edit
    } else {
        edit.layouter(Box::leak(layouter))
    }
}

/// Replaces [`single_line`] in a field without the keyboard, so that long text shows its start and not its left.
pub(crate) fn unfocused_line(text: &mut String) -> TextEdit<'_> {
    if is_right_to_left(text) {
        elided_line(text)
    } else {
        single_line(text)
    }
}

/// Works like [`unfocused_line`], and ends any text that is cut off with an ellipsis.
pub(crate) fn elided_line(text: &mut String) -> TextEdit<'_> {
    let layouter = Box::new(|ui: &Ui, text: &dyn TextBuffer, width| {
        // One letter for another, so that a click finds its place.
        let mut job = job(ui, &text.as_str().replace('\n', "↵"), f32::INFINITY);
        job.wrap = TextWrapping::truncate_at_width(width);
        lay_out(ui, job)
    });
    TextEdit::singleline(text).layouter(Box::leak(layouter))
}

/// Replaces [`TextEdit::multiline`] for [`text_edit_ui`].
pub(crate) fn multiline(text: &mut String) -> TextEdit<'_> {
    let is_plain = !has_right_to_left(text);
    let edit = TextEdit::multiline(text);
    if is_plain {
        edit
    } else {
        edit.layouter(Box::leak(Box::new(layout)))
    }
}

fn layout(ui: &Ui, text: &dyn TextBuffer, width: f32) -> Arc<Galley> {
    lay_out(ui, job(ui, text, width))
}

fn job(ui: &Ui, text: &dyn TextBuffer, width: f32) -> LayoutJob {
    let font = TextStyle::Body.resolve(ui.style());
    let mut job = LayoutJob::simple(text.as_str().to_owned(), font, Color32::PLACEHOLDER, width);
    job.break_on_newline = width.is_finite();
    job
}

/// Shows a field. In right-to-left text, a click puts the cursor where it points, and the arrows go the way they show.
pub(crate) fn text_edit_ui(ui: &mut Ui, edit: TextEdit<'_>) -> Response {
    // Which field has the keyboard is known only once it is shown, so the frame before says.
    let marker = ui.next_auto_id().with("is typed from the right");
    if ui.data(|data| data.get_temp(marker)) == Some(true) {
        ui.input_mut(|input| input.events.iter_mut().for_each(swap_arrows));
    }
    let mut output = edit.show(ui);
    let (response, galley) = (output.response.response, output.galley);
    let is_from_right = response.has_focus() && is_right_to_left(galley.text());
    ui.data_mut(|data| data.insert_temp(marker, is_from_right));

    let (origin, shift) = ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
    let pointer = response
        .interact_pointer_pos()
        .filter(|_| has_right_to_left(galley.text()) && !response.triple_clicked());
    if let Some(pointer) = pointer {
        let end = nearest_cursor(&galley, pointer - output.galley_pos);
        let start = match (output.state.cursor.char_range(), origin) {
            (Some(range), _) if shift || response.drag_stopped() => range.secondary,
            (_, Some(origin)) => nearest_cursor(&galley, origin - output.galley_pos),
            (_, None) => end,
        };
        let range = if response.double_clicked() {
            word_around(galley.text(), end)
        } else {
            CCursorRange::two(start, end)
        };
        output.state.cursor.set_char_range(Some(range));
        output.state.store(ui, response.id);
    }
    response
}

fn word_around(text: &str, cursor: CCursor) -> CCursorRange {
    let letters: Vec<_> = text.chars().collect();
    let (before, after) = letters.split_at(cursor.index.0.min(letters.len()));
    let is_in_word = |letter: &&char| !letter.is_whitespace();
    let start = before.len() - before.iter().rev().take_while(is_in_word).count();
    let end = before.len() + after.iter().take_while(is_in_word).count();
    CCursorRange::two(CCursor::new(start), CCursor::new(end))
}

fn swap_arrows(event: &mut Event) {
    match event {
        Event::Key {
            key: key @ Key::ArrowLeft,
            ..
        } => *key = Key::ArrowRight,
        Event::Key {
            key: key @ Key::ArrowRight,
            ..
        } => *key = Key::ArrowLeft,
        _ => {}
    }
}

/// Gives the nearest cursor in the row that `point` is level with.
fn nearest_cursor(galley: &Galley, point: Vec2) -> CCursor {
    let mut first = 0;
    for (index, row) in galley.rows.iter().enumerate() {
        if point.y < row.max_y() || index + 1 == galley.rows.len() {
            let places = row
                .glyphs
                .iter()
                .map(|glyph| glyph.pos.x)
                .chain([row.size.x]);
            let distances = places.map(|x| (row.pos.x + x - point.x).abs());
            let nearest = distances
                .enumerate()
                .min_by(|(_, a), (_, b)| a.total_cmp(b));
            return CCursor::new(first + nearest.map_or(0, |(column, _)| column));
        }
        first += row.glyphs.len() + usize::from(row.ends_with_newline);
    }
    CCursor::new(first)
}
