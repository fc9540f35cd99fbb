//! Wraps pieces of text into rows, and puts each row's pieces in the order in which they are seen.

use std::collections::VecDeque;
use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::epaint::text::{Glyph, PlacedRow, RowVisuals};
use egui::text::{LayoutJob, TextFormat, TextWrapping};
use egui::{Align, Context, Galley, Mesh, Rect, pos2, vec2};
use unicode_bidi::{BidiInfo, Level};
use unicode_segmentation::UnicodeSegmentation;

/// Signs that face the other way in right-to-left text.
const MIRRORED: [(&str, &str); 8] = [
    ("(", ")"),
    ("[", "]"),
    ("{", "}"),
    ("<", ">"),
    ("«", "»"),
    ("‹", "›"),
    ("≤", "≥"),
    ("⟨", "⟩"),
];

pub(super) struct Paragraph {
    pub(super) level: Level,
    pub(super) pieces: Vec<Piece>,
}

/// Text that egui lays out rightly by itself.
pub(super) struct Piece {
    text: String,
    level: Level,
    format: TextFormat,
    galley: Arc<Galley>,
    /// Whether it may though no space comes before it.
    pub(super) may_start_row: bool,
}

/// The pieces of one row, in the order in which they are read.
struct Row {
    level: Level,
    pieces: Vec<Piece>,
    is_wrapped: bool,
}

impl Piece {
    pub(super) fn new(context: &Context, text: &str, level: Level, format: TextFormat) -> Self {
        let mut pairs = MIRRORED
            .iter()
            .flat_map(|(left, right)| [(*left, *right), (*right, *left)]);
        let mirrored = pairs.find(|(sign, _)| level.is_rtl() && *sign == text);
        let mut job = LayoutJob::simple_format(
            mirrored.map_or(text, |(_, other)| other).to_owned(),
            format.clone(),
        );
        job.break_on_newline = false;
        let galley = context.fonts_mut(|fonts| fonts.layout_job(job));
        Self {
            text: text.to_owned(),
            level,
            format,
            galley,
            may_start_row: false,
        }
    }

    fn width(&self) -> f32 {
        self.galley.size().x
    }

    fn is_space(&self) -> bool {
        self.text.starts_with([' ', '\t'])
    }

    /// How wide each letter is, with its marks, in the order of reading. Where letters have merged, they share alike.
    fn letter_widths(&self) -> Vec<f32> {
        let glyphs = self.galley.rows.iter().flat_map(|row| &row.glyphs);
        let mut widths: Vec<_> = glyphs
            .map(|glyph| glyph.advance_width)
            .filter(|width| *width > 0.0)
            .collect();
        let count = self.text.graphemes(true).count();
        if widths.len() != count {
            return vec![self.width() / count as f32; count];
        }
        if self.level.is_rtl() {
            widths.reverse();
        }
        widths
    }

    /// As much of it as fits in `room` but at least `least` letters, and the rest.
    fn split(&self, context: &Context, room: f32, least: usize) -> [Option<Self>; 2] {
        let mut used = 0.0;
        let fitting = self.letter_widths().into_iter().take_while(|width| {
            used += width;
            used <= room
        });
        let cut: usize = self
            .text
            .graphemes(true)
            .take(fitting.count().max(least))
            .map(str::len)
            .sum();
        [&self.text[..cut], &self.text[cut..]].map(|text| {
            (!text.is_empty()).then(|| Self::new(context, text, self.level, self.format.clone()))
        })
    }
}

fn width_of(pieces: &[Piece]) -> f32 {
    pieces.iter().map(Piece::width).sum()
}

/// Takes the pieces of the next row from the front of `rest`.
fn take_row(context: &Context, rest: &mut VecDeque<Piece>, wrap: &TextWrapping) -> Vec<Piece> {
    let mut row = Vec::<Piece>::new();
    let mut room = wrap.max_width;
    while let Some(piece) = rest.pop_front() {
        if piece.is_space() || piece.width() <= room {
            room -= piece.width();
            row.push(piece);
            continue;
        }
        let may_start = |index: &usize| {
            row[index - 1].is_space() || row.get(*index).unwrap_or(&piece).may_start_row
        };
        let start = (1..=row.len()).rfind(may_start);
        let carried = match start.filter(|_| !wrap.break_anywhere) {
            Some(start) => row.drain(start..).chain([piece]).collect(),
            None => {
                let [head, tail] = piece.split(context, room, usize::from(row.is_empty()));
                row.extend(head);
                Vec::from_iter(tail)
            }
        };
        for piece in carried.into_iter().rev() {
            rest.push_front(piece);
        }
        break;
    }
    row
}

/// Ends a row with the sign that says that there is more.
fn elide(context: &Context, row: &mut Row, wrap: &TextWrapping) {
    let Some((sign, last)) = wrap.overflow_character.zip(row.pieces.last()) else {
        return;
    };
    let sign = Piece::new(context, &sign.to_string(), row.level, last.format.clone());
    let narrower = TextWrapping {
        max_width: wrap.max_width - sign.width(),
        break_anywhere: true,
        ..wrap.clone()
    };
    row.pieces = take_row(
        context,
        &mut std::mem::take(&mut row.pieces).into(),
        &narrower,
    );
    row.pieces.push(sign);
}

/// Gives the rows, and whether text was left out.
fn wrap(context: &Context, plain: &Galley, paragraphs: Vec<Paragraph>) -> (Vec<Row>, bool) {
    let mut wrap = plain.job.wrap.clone();
    // Room was made for what egui measured, and the pieces may add up to a hair more.
    if !plain.elided && plain.rows.len() == paragraphs.len() {
        wrap.max_width = f32::INFINITY;
    }
    let mut rows = Vec::new();
    for Paragraph { level, pieces } in paragraphs {
        let mut rest = VecDeque::from(pieces);
        loop {
            if rows.len() == wrap.max_rows {
                if let Some(last) = rows.last_mut() {
                    elide(context, last, &wrap);
                }
                return (rows, true);
            }
            let pieces = take_row(context, &mut rest, &wrap);
            rows.push(Row {
                level,
                pieces,
                is_wrapped: !rest.is_empty(),
            });
            if rest.is_empty() {
                break;
            }
        }
    }
    (rows, false)
}

impl Row {
    /// How many pieces take up room. The spaces at which it wraps do not.
    fn shown(&self) -> usize {
        let spaces = self
            .pieces
            .iter()
            .rev()
            .take_while(|piece| self.is_wrapped && piece.is_space());
        self.pieces.len() - spaces.count()
    }

    fn width(&self) -> f32 {
        width_of(&self.pieces[..self.shown()])
    }

    /// The left edge of each piece that takes up room.
    fn left_edges(&self) -> Vec<f32> {
        let levels: Vec<_> = self.pieces[..self.shown()]
            .iter()
            .map(|piece| piece.level)
            .collect();
        let mut edges = vec![0.0; levels.len()];
        let mut x = 0.0;
        for index in BidiInfo::reorder_visual(&levels) {
            edges[index] = x;
            x += self.pieces[index].width();
        }
        edges
    }

    /// egui finds a cursor by its glyph's `pos`, or after the last by the row's `size`. So there is one glyph for each
    /// `char` in the order of reading, and those two say where the cursor goes. What is drawn is in the mesh.
    fn fill(&self, target: &mut egui::epaint::text::Row, model: Glyph, pixels_per_point: f32) {
        let heights = self.pieces.iter().map(|piece| piece.galley.size().y);
        let height = heights.reduce(f32::max).unwrap_or(target.size.y);
        let edges = self.left_edges();
        let mut mesh = Mesh::default();
        let mut cursor = 0.0;
        target.glyphs.clear();
        for (index, piece) in self.pieces.iter().enumerate() {
            let first_vertex = mesh.vertices.len() as u32;
            let left = edges.get(index);
            let way = match left {
                None => 0.0,
                Some(left) => {
                    let offset = vec2(*left, height - piece.galley.size().y)
                        .round_to_pixels(pixels_per_point);
                    for row in &piece.galley.rows {
                        let mut part = row.visuals.mesh.clone();
                        part.translate(offset);
                        mesh.append(part);
                    }
                    cursor = if piece.level.is_rtl() {
                        left + piece.width()
                    } else {
                        *left
                    };
                    if piece.level.is_rtl() { -1.0 } else { 1.0 }
                }
            };
            for (letter, width) in piece.text.graphemes(true).zip(piece.letter_widths()) {
                for chr in letter.chars() {
                    let mut glyph = model;
                    (
                        glyph.chr,
                        glyph.pos.x,
                        glyph.advance_width,
                        glyph.first_vertex,
                    ) = (chr, cursor, width, first_vertex);
                    target.glyphs.push(glyph);
                }
                cursor += way * width;
            }
        }
        target.size = vec2(cursor, height);
        target.visuals = RowVisuals {
            mesh_bounds: mesh.calc_bounds(),
            glyph_index_start: 0,
            glyph_vertex_range: 0..mesh.vertices.len(),
            mesh,
        };
    }
}

/// A galley to stand in for `plain`, which egui made of the same text.
pub(super) fn place(context: &Context, plain: &Galley, paragraphs: Vec<Paragraph>) -> Galley {
    let mut galley = plain.clone();
    let Some(model) = plain.rows.iter().find_map(|row| row.glyphs.first()) else {
        return galley;
    };
    let (rows, elided) = wrap(context, plain, paragraphs);
    let width = rows.iter().map(Row::width).fold(plain.size().x, f32::max);
    let left = -width * plain.job.halign.to_factor();
    let mut top = 0.0;
    galley.rows.clear();
    for (index, row) in rows.iter().enumerate() {
        let align = match plain.job.halign {
            Align::Min if row.level.is_rtl() => Align::Max,
            align => align,
        };
        let mut filled = egui::epaint::text::Row::clone(&plain.rows[0].row);
        row.fill(&mut filled, *model, plain.pixels_per_point);
        let pos = pos2(left + (width - row.width()) * align.to_factor(), top)
            .round_to_pixels(plain.pixels_per_point);
        top += filled.size.y;
        let ends_with_newline = !row.is_wrapped && index + 1 < rows.len();
        galley.rows.push(PlacedRow {
            pos,
            row: filled.into(),
            ends_with_newline,
        });
    }
    let meshes = || galley.rows.iter().map(|row| &row.visuals.mesh);
    let bounds = galley
        .rows
        .iter()
        .map(|row| row.visuals.mesh_bounds.translate(row.pos.to_vec2()));
    galley.num_vertices = meshes().map(|mesh| mesh.vertices.len()).sum();
    galley.num_indices = meshes().map(|mesh| mesh.indices.len()).sum();
    galley.mesh_bounds = bounds.fold(Rect::NOTHING, Rect::union);
    galley.rect = Rect::from_min_size(pos2(left, 0.0), vec2(width, top));
    galley.elided = elided;
    galley
}
