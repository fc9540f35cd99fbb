//! Every screen of a game, in each preset, in Japanese and in Arabic, and in small and upright views. Set
//! `DUNGEON_SCREENSHOTS` to a folder to see them.

use dungeon_content::{Content, Stored, Subject};
use dungeon_sim::{Action, Game, Input};
use dungeon_stage::{Gpu, Stage};
use dungeon_tests::*;
use egui::epaint::TextShape;
use egui::{Key, Pos2, RawInput, Rect, Shape, vec2};
use serde_json::{Value, json};

const SIZES: [[u32; 2]; 3] = [[1280, 720], [640, 360], [405, 720]];
const LINE: &str = "The well ran dry in the spring, {leader}. They say that something [b]sleeps[/b] on the lowest step, with the key of the sluice round its neck.";

/// A screen's name, the actions that lead to it or else none for the title, the rows that are then chosen, and the
/// keys that are pressed after that.
type Screen = (&'static str, Value, &'static [&'static str], &'static [Key]);

fn screens() -> Vec<Screen> {
    let quest = json!({"Objective": "Bring back {ess} Ess", "Quest": "The sluice"});
    let world = json!([quest, {"Give": "Potion", "Amount": 2}]);
    let ask = json!({"Ask": "Will you go?", "Choices": [{"Text": "Yes"}, {"Text": "Not today"}]});
    vec![
        ("title", json!(null), &[], &[]),
        ("credits", json!(null), &["Credits"], &[]),
        ("help", json!(null), &["How to play"], &[]),
        ("settings", json!(null), &["Settings"], &[]),
        ("text", json!(null), &["Settings"], &[Key::Tab]),
        (
            "controls",
            json!(null),
            &["Settings"],
            &[Key::Tab, Key::Tab],
        ),
        ("world", world.clone(), &[], &[]),
        ("pause", world.clone(), &["pause"], &[]),
        ("journal", world.clone(), &["pause", "Journal"], &[]),
        ("saves", world.clone(), &["pause", "Save as"], &[]),
        ("party", world.clone(), &["party"], &[]),
        ("item", world, &["party", "Potion"], &[]),
        ("dialogue", json!([{"Say": LINE}]), &[], &[Key::Enter]),
        ("question", json!([ask]), &[], &[]),
        (
            "picture",
            json!([{"Picture": "crypt", "Caption": "Will you go?"}]),
            &[],
            &[],
        ),
        ("shop", json!([{"Shop": "self"}]), &[], &[]),
        ("battle", json!([{"Battle": "Skeleton 1"}]), &[], &[]),
        (
            "puzzle",
            json!([{"Puzzle": "twist"}]),
            &["left", "confirm", "confirm", "right", "confirm"],
            &[],
        ),
        (
            "puzzle-help",
            json!([{"Puzzle": "twist"}]),
            &["pause", "How to play"],
            &[],
        ),
        ("won", json!([{"Win": true}]), &[], &[]),
        ("lost", json!([{"Lose": true}]), &[], &[]),
    ]
}

struct View {
    context: egui::Context,
    size: [u32; 2],
}

impl View {
    fn new(size: [u32; 2]) -> Self {
        let context = egui::Context::default();
        dungeon_stage::install_fonts(&context);
        Self { context, size }
    }

    fn rect(&self) -> Rect {
        Rect::from_min_size(Pos2::ZERO, vec2(self.size[0] as f32, self.size[1] as f32))
    }

    /// Gives the texts that were painted.
    fn frame(&self, stage: &mut Stage, gpu: &mut Gpu, key: Option<Key>) -> Vec<TextShape> {
        let event = |pressed| {
            key.map(|key| egui::Event::Key {
                key,
                physical_key: Some(key),
                pressed,
                repeat: false,
                modifiers: Default::default(),
            })
        };
        let input = RawInput {
            screen_rect: Some(self.rect()),
            events: [true, false].into_iter().filter_map(event).collect(),
            ..Default::default()
        };
        let mut output = self.context.run_ui(input, |ui| {
            stage.take_keys(ui.ctx(), true);
            if key.is_some() {
                stage.tick();
            }
            stage.ui(ui, gpu);
        });
        output.textures_delta.clear();
        let texts = output
            .shapes
            .into_iter()
            .filter_map(|clipped| match clipped.shape {
                Shape::Text(text) if !text.galley.text().is_empty() => Some(text),
                _ => None,
            });
        texts.collect()
    }
}

fn stage_at(content: &Content, language: &str, (_, actions, rows, _): &Screen) -> Stage {
    let mut game = Game::new(content, 0).unwrap();
    let merchant = Subject::Actor(content.actor_named("Merchant").unwrap());
    match actions {
        Value::Null => game.show_title(),
        _ => assert!(game.preview(&merchant, &json!({"When": "interact", "Do": actions}))),
    }
    for row in *rows {
        game.tick(&[]);
        let input = match Action::ALL.into_iter().find(|action| action.name() == *row) {
            Some(action) => Input::Press(action),
            None => {
                let menu = game.menus().pop().unwrap();
                Input::Choose(menu.rows.iter().position(|own| own.label == *row).unwrap())
            }
        };
        game.tick(&[input]);
    }
    let mut stage = Stage::new(game);
    stage.set_frozen(true);
    stage.set_language(&language.parse().unwrap());
    (0..100).for_each(|_| stage.tick());
    stage
}

/// Says what is wrong with the texts of a screen: each must be whole, in view, and clear of the others.
fn faults(texts: &[TextShape], view: Rect, is_layered: bool) -> Vec<String> {
    let ink = |text: &TextShape| text.galley.mesh_bounds.translate(text.pos.to_vec2());
    let mut faults = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let words = text.galley.text();
        if text.galley.elided {
            faults.push(format!("{words} is cut short"));
        }
        if !view.expand(1.0).contains_rect(ink(text)) {
            faults.push(format!("{words} is out of view"));
        }
        // An outline is the same text again.
        for other in texts[..index]
            .iter()
            .filter(|other| other.galley.text() != words)
        {
            if !is_layered && ink(text).shrink(1.5).intersects(ink(other).shrink(1.5)) {
                faults.push(format!("{words} covers {}", other.galley.text()));
            }
        }
    }
    faults
}

fn assert_holds_up(name: &str, game: &Stored, language: &str) {
    let (mut gpu, mut found) = (Gpu::headless().unwrap(), Vec::new());
    for size in SIZES {
        let view = View::new(size);
        for screen in screens() {
            let mut stage = stage_at(game.content(), language, &screen);
            view.frame(&mut stage, &mut gpu, None);
            for key in screen.3 {
                view.frame(&mut stage, &mut gpu, Some(*key));
            }
            let texts = view.frame(&mut stage, &mut gpu, None);
            let shot = format!("{name}-{}x{}-{}", size[0], size[1], screen.0);
            let is_translated = |text: &TextShape| text.galley.text().contains(|c| c > '\u{600}');
            assert!(
                texts.len() > 2 && (language == "en" || texts.iter().any(is_translated)),
                "{shot}"
            );
            let faults = faults(&texts, view.rect(), screen.0 == "item");
            found.extend(faults.iter().map(|fault| format!("{shot}: {fault}")));
            if let Some(folder) = std::env::var_os("DUNGEON_SCREENSHOTS") {
                let picture = dungeon_stage::screenshot_of(&mut gpu, stage, size).unwrap();
                let path = std::path::Path::new(&folder).join(format!("{shot}.png"));
                image::save_buffer(
                    path,
                    &picture.bytes,
                    size[0],
                    size[1],
                    image::ColorType::Rgba8,
                )
                .unwrap();
            }
        }
    }
    assert!(found.is_empty(), "{}", found.join("\n"));
}

fn translated(game: &Stored) -> Stored {
    let catalogue = |path| (path, std::fs::read(fixture(path)).unwrap());
    with_files(game, &["languages/ja.po", "languages/ar.po"].map(catalogue))
}

fn in_preset(preset: &str) -> Stored {
    let mut editor = Driver::editing(&translated(&sample_game("catacombs")));
    editor.click_through(&["Game", "Look", preset]).saved()
}

#[test]
fn every_screen_holds_up_in_each_preset() {
    assert_holds_up("sample", &translated(&sample_game("catacombs")), "en");
    for preset in ["Night", "Parchment", "Classic"] {
        assert_holds_up(preset, &in_preset(preset), "en");
    }
}

#[test]
fn every_screen_holds_up_in_japanese_and_in_arabic() {
    for preset in ["Night", "Classic"] {
        let game = in_preset(preset);
        for language in ["ja", "ar"] {
            assert_holds_up(&format!("{preset}-{language}"), &game, language);
        }
    }
}

#[test]
fn a_row_of_japanese_never_starts_or_ends_with_what_it_may_not() {
    let text = "「ちょっと、チャーリー！」と王様は言った。（キャッシュは１００ゴールド）だよ、ねえ……『えっ？』";
    let view = View::new(SIZES[0]);
    let mut output = view.context.run_ui(RawInput::default(), |ui| {
        for width in (120..400).step_by(7) {
            let font = egui::FontId::proportional(20.0);
            let job = egui::text::LayoutJob::simple(
                text.to_owned(),
                font,
                egui::Color32::WHITE,
                width as f32,
            );
            let galley = dungeon_stage::lay_out(ui.ctx(), job);
            let rows: Vec<String> = galley.rows.iter().map(|row| row.text()).collect();
            assert!(
                rows.len() > 1 && rows.concat() == text && galley.size().x <= width as f32 + 1.0,
                "{rows:?}"
            );
            for row in &rows {
                assert!(
                    !row.starts_with(|c| "、。！？」』）…ーっょャッュ".contains(c)),
                    "{rows:?}"
                );
                assert!(!row.ends_with(['「', '『', '（']), "{rows:?}");
            }
        }
    });
    output.textures_delta.clear();
}

#[test]
fn a_pixel_font_is_drawn_with_no_blended_pixel_at_any_size() {
    let font = sample_game("catacombs").content().fonts().remove(0);
    assert_eq!(font.pixels_to_the_em(), Some(10.0));
    let files = [
        (
            "game.json",
            br#"{"Format": 2, "Party": ["Hero"], "Font": "pixel.ttf"}"#.to_vec(),
        ),
        (
            "conditions.json",
            br##"{"Look": {"Panel Color": "#000000", "Text Color": "#FF00FF"}}"##.to_vec(),
        ),
        ("fonts/pixel.ttf", font.bytes.to_vec()),
    ];
    let game = with_files(&cook(json!([]), json!([])), &files);
    let mut gpu = Gpu::headless().unwrap();
    for size in [[1280, 720], [640, 360], [1001, 703], [405, 720]] {
        let mut game = Game::new(game.content(), 0).unwrap();
        game.preview(
            &Subject::Settings,
            &json!({"When": "start", "Do": [{"Say": LINE}]}),
        );
        game.tick(&[]);
        let picture = dungeon_stage::screenshot_of(&mut gpu, Stage::still(game), size).unwrap();
        let pixels = picture.bytes.as_chunks::<4>().0.iter();
        let inked: Vec<_> = pixels
            .filter(|[red, green, blue, _]| *red > 8 && *green == 0 && red == blue)
            .collect();
        assert!(
            inked.len() > 500 && inked.iter().all(|pixel| pixel[0] > 247),
            "{size:?}"
        );
    }
}
