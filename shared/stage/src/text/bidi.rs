//! Right-to-left text. egui shapes a word of Hebrew or Arabic, but puts words, numbers and signs in the order in which
//! they are stored. So such text is cut into pieces that egui gets right, and [`rows`](super::rows) places them.
//! Chinese and Japanese that wrap go the same way, since egui lets a row end in an opening bracket or start with `ー`.

use std::ops::Range;
use std::sync::Arc;

use egui::layers::ShapeIdx;
use egui::text::{LayoutJob, TextFormat};
use egui::{Context, Galley, Shape, Ui};
use unicode_bidi::{BidiClass, BidiInfo, Direction, Level, bidi_class, get_base_direction};
use unicode_segmentation::UnicodeSegmentation;

use super::rows::{self, Paragraph, Piece};

fn is_right_to_left_letter(letter: char) -> bool {
    !letter.is_ascii() && matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
}

/// Whether any of the text needs [`lay_out`].
pub fn has_right_to_left(text: &str) -> bool {
    !text.is_ascii()
        && text
            .chars()
            .any(|letter| is_right_to_left_letter(letter) || is_arabic_digit(letter))
}

/// Whether the text starts at the right.
pub fn is_right_to_left(text: &str) -> bool {
    get_base_direction(text) == Direction::Rtl
}

/// These are read from the left, but egui takes them for Arabic letters.
fn is_arabic_digit(letter: char) -> bool {
    matches!(letter, '\u{660}'..='\u{66C}' | '\u{6F0}'..='\u{6F9}')
}

/// Whether it is of Chinese or Japanese, where a row may end between most letters.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{3000}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{FF00}'..='\u{FF9F}')
}

/// Where a row may start in a line, beside after a space.
fn unspaced_breaks(line: &str) -> Vec<usize> {
    let breaks = unicode_linebreak::linebreaks(line).map(|(index, _)| index);
    let is_beside_one = |index: &usize| {
        line[..*index].ends_with(is_unspaced) || line[*index..].starts_with(is_unspaced)
    };
    breaks.filter(is_beside_one).collect()
}

/// Like egui's own layout, with any right-to-left text in its proper order. Labels need not call it: it is for text
/// that is measured or edited.
pub fn lay_out(context: &Context, job: LayoutJob) -> Arc<Galley> {
    let plain = context.fonts_mut(|fonts| fonts.layout_job(job));
    let is_wrapped = || (plain.rows.iter().rev().skip(1)).any(|row| !row.ends_with_newline);
    if has_right_to_left(plain.text()) || is_wrapped() && plain.text().contains(is_unspaced) {
        reordered(context, &plain, |_| None)
    } else {
        plain
    }
}

/// A label is often an English sentence that starts with a name. So it runs from the right only if most of it does.
fn level_of_label(line: &str) -> Option<Level> {
    let from_left = line
        .chars()
        .filter(|letter| bidi_class(*letter) == BidiClass::L);
    let from_right = line
        .chars()
        .filter(|letter| is_right_to_left_letter(*letter));
    (from_left.count() >= from_right.count()).then(Level::ltr)
}

/// Where `level_of` gives none, a line goes the way of its first letter.
fn reordered(
    context: &Context,
    plain: &Galley,
    level_of: fn(&str) -> Option<Level>,
) -> Arc<Galley> {
    let job = &*plain.job;
    let mut start = 0;
    let mut paragraphs = Vec::new();
    for line in job
        .text
        .split(|letter| letter == '\n' && job.break_on_newline)
    {
        let bidi = BidiInfo::new(line, level_of(line));
        let breaks = unspaced_breaks(line);
        let pieces = cut(line, &bidi.levels, &breaks, |index| {
            section_at(job, start + index)
        });
        let piece = |range: Range<usize>| {
            let format = format_at(job, start + range.start);
            let mut piece = Piece::new(
                context,
                &line[range.clone()],
                bidi.levels[range.start],
                format,
            );
            piece.may_start_row = breaks.binary_search(&range.start).is_ok();
            piece
        };
        paragraphs.push(Paragraph {
            level: bidi
                .paragraphs
                .first()
                .map_or(Level::ltr(), |first| first.level),
            pieces: pieces.into_iter().map(piece).collect(),
        });
        start += line.len() + 1;
    }
    Arc::new(rows::place(context, plain, paragraphs))
}

fn section_at(job: &LayoutJob, index: usize) -> usize {
    job.sections
        .partition_point(|section| section.byte_range.end.0 <= index)
}

fn format_at(job: &LayoutJob, index: usize) -> TextFormat {
    let section = job.sections.get(section_at(job, index));
    section
        .map(|section| section.format.clone())
        .unwrap_or_default()
}

/// What neighbouring letters must share to be one piece.
#[derive(PartialEq)]
enum Word {
    /// A change of format does not part these letters, since that would unjoin them.
    RightToLeft(Level),
    LeftToRight {
        level: Level,
        section: usize,
    },
}

/// Whole words, and each space or sign by itself. A piece also starts at each of `breaks`.
fn cut(
    line: &str,
    levels: &[Level],
    breaks: &[usize],
    section_at: impl Fn(usize) -> usize,
) -> Vec<Range<usize>> {
    let (mut pieces, mut last) = (Vec::<Range<usize>>::new(), None);
    for (index, letter) in line.grapheme_indices(true) {
        let level = levels[index];
        let word = if letter.starts_with(is_right_to_left_letter) {
            Some(Word::RightToLeft(level))
        } else if level.is_rtl()
            || letter.starts_with(char::is_whitespace)
            || letter.starts_with(is_arabic_digit)
        {
            None
        } else {
            Some(Word::LeftToRight {
                level,
                section: section_at(index),
            })
        };
        match pieces.last_mut() {
            Some(piece)
                if word.is_some() && word == last && breaks.binary_search(&index).is_err() =>
            {
                piece.end += letter.len()
            }
            _ => pieces.push(index..index + letter.len()),
        }
        last = word;
    }
    pieces
}

/// Lays out again all that was painted with egui's own layout, so that no label has to know of this module.
pub(super) struct Reorder;

impl egui::Plugin for Reorder {
    fn debug_name(&self) -> &'static str {
        "right-to-left text"
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let mut layers: Vec<_> = ui.memory(|memory| memory.layer_ids().collect());
        if !layers.contains(&ui.layer_id()) {
            layers.push(ui.layer_id());
        }
        for layer in layers {
            let found: Vec<_> = ui.graphics(|graphics| {
                let shapes = graphics
                    .get(layer)
                    .into_iter()
                    .flat_map(|list| list.all_entries());
                let texts =
                    shapes
                        .enumerate()
                        .filter_map(|(index, clipped)| match &clipped.shape {
                            Shape::Text(text) if has_right_to_left(text.galley.text()) => {
                                Some((index, text.galley.clone()))
                            }
                            _ => None,
                        });
                texts.collect()
            });
            for (index, galley) in found {
                // One that is not the one in egui's cache was made by `lay_out`.
                let plain = ui.fonts_mut(|fonts| fonts.layout_job(LayoutJob::clone(&galley.job)));
                if Arc::ptr_eq(&plain, &galley) {
                    let galley = reordered(ui, &plain, level_of_label);
                    ui.graphics_mut(|graphics| {
                        graphics
                            .entry(layer)
                            .mutate_shape(ShapeIdx(index), |clipped| {
                                if let Shape::Text(text) = &mut clipped.shape {
                                    text.galley = galley;
                                }
                            });
                    });
                }
            }
        }
    }
}
