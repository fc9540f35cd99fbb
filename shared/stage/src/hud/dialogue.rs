//! The dialogue box, a page at a time, and the answers to a question.

use std::ops::Range;
use std::sync::Arc;

use dungeon_content::Animation;
use dungeon_content::expression::{Markup, Style, Tint};
use dungeon_sim::{Menu, Speech};
use egui::text::LayoutJob;
use egui::{Align, Align2, Color32, Galley, Pos2, Rect, Shape, Stroke, TextFormat, Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::canvas::{Canvas, take_left, take_top};
use super::reading::Reading;

/// These are measured in the HUD's units.
const BOX_WIDTH: f32 = 42.0;
const PORTRAIT: f32 = 6.2;
const HEADING: f32 = 1.8;
const TEXT: f32 = 1.15;
pub(super) const LINE: f32 = 1.6;
const ANSWER: f32 = 1.8;
/// A narrower box has more lines.
const WIDE_BOX: f32 = 36.0;
const MOST_ANSWERS: usize = 6;
/// More letters than a page can hold. No more are laid out to find its end.
const MOST_LETTERS: usize = 1000;

/// How many of a text's letters it takes to end the character that the first `count` reach into.
fn whole_characters(letters: &[(char, Style)], count: usize) -> usize {
    let text: String = letters.iter().map(|(letter, _)| letter).collect();
    let mut taken = 0;
    for character in text.graphemes(true) {
        if taken < count {
            taken += character.chars().count();
        }
    }
    taken
}

impl Canvas<'_> {
    /// In a font that has no bold, emphasis takes the accent's colour.
    fn color_of(&self, style: Style) -> Color32 {
        match style.tint {
            Some(Tint::Red) => self.look.bad,
            Some(Tint::Green) => self.look.good,
            Some(Tint::Blue) => self.look.magic,
            Some(Tint::Yellow) => self.look.accent,
            Some(Tint::Violet) => self.look.state,
            Some(Tint::Grey) => self.look.quiet,
            Some(Tint::Own(color)) => Color32::from_rgb(color.0[0], color.0[1], color.0[2]),
            None if style.is_bold && !self.presentation.typeface.has_bold() => self.look.accent,
            None => self.look.text,
        }
    }

    /// A long text with its tags, each row centred on the point at which it is painted.
    pub(super) fn centred_paragraphs(&self, text: &str, width: f32) -> Arc<Galley> {
        let letters = Markup::read(text, self.game.content().format()).letters;
        let mut job = self.styled(&letters, letters.len(), width);
        job.halign = Align::Center;
        crate::lay_out(self.ui.ctx(), job)
    }

    /// Those from the first `shown` on take their room unseen, so that nothing moves as they are typed.
    fn styled(&self, letters: &[(char, Style)], shown: usize, width: f32) -> LayoutJob {
        let mut job = LayoutJob::default();
        job.wrap.max_width = width;
        let (seen, unseen) = letters.split_at(shown.min(letters.len()));
        for (letters, opacity) in [(seen, 1.0), (unseen, 0.0)] {
            for run in letters.chunk_by(|a, b| a.1 == b.1) {
                let style = run[0].1;
                let font = if style.is_bold {
                    self.bold(TEXT * self.text_size())
                } else {
                    self.font(TEXT * self.text_size())
                };
                let format = TextFormat {
                    italics: style.is_italic,
                    line_height: Some((LINE * self.text_size() * self.unit).round()),
                    ..TextFormat::simple(font, self.color_of(style).gamma_multiply(opacity))
                };
                job.append(
                    &run.iter().map(|(letter, _)| letter).collect::<String>(),
                    0.0,
                    format,
                );
            }
        }
        job
    }

    /// The letters of the page that begins at `start`. It ends with a sentence, unless that would leave most of it empty.
    fn page_of(&self, line: &Markup, start: usize, width: f32, rows: usize) -> Range<usize> {
        let is_blank = |place: &usize| {
            let (letter, _) = line.letters[*place];
            letter.is_whitespace() && letter != Markup::ICON
        };
        let first_from = |from| (from..line.letters.len()).find(|place| !is_blank(place));
        let start = first_from(start).unwrap_or(line.letters.len());
        let forced = line
            .page_starts
            .iter()
            .copied()
            .find(|place| *place > start);
        let limit = forced.unwrap_or(line.letters.len());
        let letters = &line.letters[start..limit.min(start + MOST_LETTERS)];
        let galley = crate::lay_out(self.ui.ctx(), self.styled(letters, 0, width));
        let rows = galley.rows.iter().take(rows);
        let fitting: usize = rows
            .map(|row| usize::from(row.char_count_including_newline()))
            .sum();
        let mut count = fitting.max(1).min(letters.len());
        if count < letters.len() {
            let ends_sentence = |count: &usize| match letters[count - 1].0 {
                '。' | '！' | '？' => letters[*count].0.is_alphanumeric(),
                '.' | '!' | '?' | '…' | '؟' | '”' => letters[*count].0.is_whitespace(),
                _ => false,
            };
            count = (count / 3 + 1..=count)
                .rfind(ends_sentence)
                .unwrap_or(count);
        }
        // Blanks alone make no page.
        start..first_from(start + count).map_or(line.letters.len(), |_| start + count)
    }

    /// Draws those of the line's icons that are among the `shown` letters, which `galley` starts with.
    fn icons(&mut self, line: &Markup, shown: Range<usize>, galley: &Galley, corner: Pos2) {
        for (place, name) in line.icons.iter().filter(|(place, _)| shown.contains(place)) {
            let mut index = place - shown.start;
            for row in &galley.rows {
                if let Some(glyph) = row.glyphs.get(index) {
                    // A glyph's place is the edge at which it starts to be read.
                    let runs_left = match row.glyphs.get(index + 1) {
                        Some(next) => next.pos.x < glyph.pos.x,
                        None => crate::is_right_to_left(galley.text()),
                    };
                    let half = glyph.advance_width * if runs_left { -0.5 } else { 0.5 };
                    let middle = vec2(glyph.pos.x + half, row.size.y / 2.0);
                    let rect = Rect::from_center_size(
                        corner + row.pos.to_vec2() + middle,
                        Vec2::splat(LINE * self.text_size() * self.unit),
                    );
                    self.sprite(rect, &Animation::new([name.clone()]));
                    break;
                }
                index = index.saturating_sub(usize::from(row.char_count_including_newline()));
            }
        }
    }

    /// The box has one size, however long the line is. Gives all that it and any answers cover.
    pub(super) fn dialogue(
        &mut self,
        speech: &Speech,
        reading: &mut Reading,
        question: Option<&Menu>,
        is_at_top: bool,
    ) -> Rect {
        let unit = self.unit;
        let width = self.room.width().min(BOX_WIDTH * unit);
        let rows = if width < WIDE_BOX * unit { 5 } else { 3 };
        let size = vec2(
            width,
            (HEADING + rows as f32 * LINE * self.text_size() + 1.4).max(PORTRAIT + 1.6) * unit,
        );
        let side = if is_at_top {
            Align2::CENTER_TOP
        } else {
            Align2::CENTER_BOTTOM
        };
        let rect = side.align_size_within_rect(size, self.room);
        self.frame(rect);
        let rest_after_portrait = |canvas: &mut Self| {
            let mut rest = rect.shrink(0.8 * unit);
            if !speech.portrait.is_empty() {
                let corner = take_left(&mut rest, (PORTRAIT + 0.6) * unit).min;
                let frame = Rect::from_min_size(corner, Vec2::splat(PORTRAIT * unit));
                canvas.well(frame);
                canvas.sprite(frame, &speech.portrait);
            }
            rest.min.x += 0.3 * unit;
            rest.max.x -= 1.1 * unit;
            canvas.placed(rest)
        };
        let mut rest = self.in_reading_order(rect, rest_after_portrait);

        let rows = rows + usize::from(speech.speaker.is_empty());
        let page = self.page_of(&reading.line, reading.start, rest.width(), rows);
        reading.end = Some(page.end);
        let line = &reading.line;
        let letters = &line.letters[page.start..page.end.min(page.start + MOST_LETTERS)];
        let typed = whole_characters(letters, reading.typed().saturating_sub(page.start));
        let galley = crate::lay_out(self.ui.ctx(), self.styled(letters, typed, rest.width()));
        let side = if crate::is_right_to_left(galley.text()) {
            Align::Max
        } else {
            Align::Min
        };
        if !speech.speaker.is_empty() {
            let heading = take_top(&mut rest, HEADING * unit);
            self.text(
                heading,
                side,
                self.words.text(&speech.speaker),
                self.bold(1.05),
                self.look.accent,
            );
        }
        let corner = Align2([side, Align::Min])
            .align_size_within_rect(galley.size(), rest)
            .min;
        let shown = page.start..page.start + typed;
        self.icons(line, shown.clone(), &galley, corner);
        self.painter.galley(corner, galley, self.look.text);
        self.announce(rect, line.text(shown).trim_end());

        match question.filter(|_| reading.is_done()) {
            Some(menu) => return rect.union(self.answers(rect, menu, is_at_top)),
            None if reading.is_typing() => {}
            None => self.next_mark(rect),
        }
        rect
    }

    fn answers(&mut self, beside: Rect, menu: &Menu, is_below: bool) -> Rect {
        let unit = self.unit;
        let label_width = |row: &dungeon_sim::Row| {
            self.width_of(&self.game.label_of(row, self.words), self.font(1.0))
        };
        let widest = menu.rows.iter().map(label_width).fold(8.0 * unit, f32::max) + 2.6 * unit;
        let size = vec2(
            widest.min(beside.width()),
            (menu.rows.len().min(MOST_ANSWERS) as f32 * ANSWER + 1.0) * unit,
        );
        let gap = vec2(0.0, unit / 3.0);
        let list = if is_below {
            Align2::RIGHT_TOP.anchor_size(beside.right_bottom() + gap, size)
        } else {
            Align2::RIGHT_BOTTOM.anchor_size(beside.right_top() - gap, size)
        };
        self.panel(list);
        self.column(list.shrink(unit / 2.0), menu, 0, ANSWER, true);
        list
    }

    /// The arrow that says that confirm goes on.
    fn next_mark(&self, rect: Rect) {
        let unit = self.unit;
        let bob = 0.12 * (self.feel.seconds() * 6.0).sin() * self.feel.motion();
        let tip = match self.words.is_right_to_left() {
            true => rect.left_bottom() + vec2(1.1, -0.55 - bob) * unit,
            false => rect.right_bottom() - vec2(1.1, 0.55 + bob) * unit,
        };
        let corners = vec![
            tip,
            tip + vec2(-0.35, -0.45) * unit,
            tip + vec2(0.35, -0.45) * unit,
        ];
        self.painter.add(Shape::convex_polygon(
            corners,
            self.look.accent,
            Stroke::NONE,
        ));
    }
}
