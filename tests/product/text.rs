//! The order in which right-to-left text is laid out.

use std::sync::Arc;

use dungeon_stage::lay_out;
use egui::text::LayoutJob;
use egui::{Color32, Context, FontId, Galley, Shape};

fn job(text: &str, width: f32) -> LayoutJob {
    LayoutJob::simple(
        text.to_owned(),
        FontId::proportional(20.0),
        Color32::WHITE,
        width,
    )
}

/// What is painted for a label of this text.
fn painted(job: LayoutJob) -> Arc<Galley> {
    let context = Context::default();
    dungeon_stage::install_fonts(&context);
    let mut output = context.run_ui(Default::default(), |ui| {
        ui.painter().galley(
            egui::Pos2::ZERO,
            ui.painter().layout_job(job.clone()),
            Color32::WHITE,
        );
    });
    output.textures_delta.clear();
    let mut texts = output
        .shapes
        .into_iter()
        .filter_map(|clipped| match clipped.shape {
            Shape::Text(text) => Some(text.galley),
            _ => None,
        });
    texts.next().unwrap()
}

/// Each row's letters from the left. A glyph's place is the edge at which it starts to be read.
fn seen(galley: &Galley) -> Vec<String> {
    let row = |row: &egui::epaint::text::PlacedRow| {
        let mut glyphs = row.glyphs.clone();
        glyphs.retain(|glyph| glyph.chr != ' ');
        let middle = |glyph: &egui::epaint::text::Glyph| {
            let way = if glyph.chr.is_ascii_alphanumeric() || glyph.chr.is_numeric() {
                0.5
            } else {
                -0.5
            };
            glyph.pos.x + way * glyph.advance_width
        };
        glyphs.sort_by(|a, b| middle(a).total_cmp(&middle(b)));
        glyphs.iter().map(|glyph| glyph.chr).collect()
    };
    galley.rows.iter().map(row).collect()
}

fn backwards(text: &str) -> String {
    text.chars().rev().collect()
}

#[test]
fn words_run_from_the_right_and_numbers_and_latin_from_the_left() {
    for (before, middle, after) in [
        ("שלם", "120", "זהב!"),
        ("ادفع", "120", "ذهب."),
        ("ادفع", "١٢٣", "ذهب"),
        ("שלום", "Hero", "טוב"),
    ] {
        let galley = painted(job(&format!("{before} {middle} {after}"), f32::INFINITY));
        assert_eq!(
            seen(&galley),
            [format!("{}{middle}{}", backwards(after), backwards(before))]
        );
    }
    let galley = painted(job("אב has none", f32::INFINITY));
    assert_eq!(seen(&galley), [format!("{}hasnone", backwards("אב"))]);
    let galley = painted(job("say אב גד now", f32::INFINITY));
    assert_eq!(seen(&galley), [format!("say{}now", backwards("אבגד"))]);
}

#[test]
fn the_first_words_are_in_the_first_row_and_rows_end_at_the_right() {
    let width = painted(job("אאאא בבבב", f32::INFINITY)).size().x + 2.0;
    let galley = painted(job("אאאא בבבב גג", width));
    assert_eq!(seen(&galley), [backwards("אאאאבבבב"), "גג".to_owned()]);
    let [first, second] =
        [0, 1].map(|row| galley.rows[row].pos.x + galley.rows[row].glyphs[0].pos.x);
    assert!((first - second).abs() <= 1.0, "{first} {second}");

    let mut cut = job("אאאא בבבב גג", width);
    cut.wrap.max_rows = 1;
    let galley = painted(cut);
    assert!(galley.elided && galley.rows.len() == 1 && galley.size().x <= width + 1.0);
    assert!(seen(&galley)[0].starts_with('…') && seen(&galley)[0].ends_with("אאאא"));
}

#[test]
fn any_mix_keeps_one_glyph_for_each_char_so_that_it_can_be_edited() {
    let parts = [
        "שָׁלוֹם",
        "لا",
        "می\u{200c}رود",
        " ",
        " ",
        "\n",
        "(",
        "12",
        "٣",
        "a",
        "é",
        "漢字",
        "\u{202e}",
        "\t",
        "\u{2029}",
        "\r",
    ];
    let (context, mut dice) = (Context::default(), dungeon_tests::Dice::new(7));
    dungeon_stage::install_fonts(&context);
    let mut output = context.run_ui(Default::default(), |ui| {
        for width in (0..300).map(|case| (case % 30 * 8) as f32) {
            let text: String = (0..12).map(|_| dice.one_of(&parts)).chain(["א"]).collect();
            let galley = lay_out(ui, job(&text, width));
            let rows = galley
                .rows
                .iter()
                .map(|row| row.text() + if row.ends_with_newline { "\n" } else { "" });
            assert_eq!(rows.collect::<String>(), text);
        }
    });
    output.textures_delta.clear();
}
