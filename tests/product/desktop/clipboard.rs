//! The system's clipboard, with `xclip` as the other program.

use dungeon_content::{Color, Surface};

use super::*;

impl Screen {
    /// It stays on the clipboard for as long as the process lives.
    fn put_on_clipboard(&self, kind: &str, file: PathBuf) -> Process {
        let mut xclip = self.command("xclip");
        xclip
            .args(["-quiet", "-selection", "clipboard", "-t", kind])
            .arg(&file);
        let owner = Process(xclip.stderr(Stdio::null()).spawn().unwrap());
        eventually("xclip has it", || {
            self.clipboard(kind) == std::fs::read(&file).unwrap()
        });
        owner
    }

    fn clipboard(&self, kind: &str) -> Vec<u8> {
        let mut xclip = self.command("xclip");
        xclip
            .args(["-o", "-selection", "clipboard", "-t", kind])
            .output()
            .unwrap()
            .stdout
    }
}

#[test]
fn a_spreadsheets_rows_are_pasted_and_an_ability_is_copied() {
    let (sandbox, screen) = (Sandbox::with_game(&two_rooms()), Screen::new());
    let _editor = screen.open(&sandbox, "dungeon", &["edit", "game"], "game.*Dungeon");
    eventually("the hero is copied", || {
        screen.keys("ctrl+c");
        screen.clipboard("UTF8_STRING").starts_with(b"A part of")
    });
    eventually("an ability is copied", || {
        screen.keys("Escape");
        screen.find("Iron Key");
        // The clipboard still holds the hero, who must not become an ability.
        screen.keys("ctrl+v ctrl+c");
        String::from_utf8_lossy(&screen.clipboard("UTF8_STRING")).contains("\nIron Key\tkey\t")
    });

    sandbox.write(
        "rows.tsv",
        "Name\tKind\tDescription\r\nTorch\titem\tГорит, 燃える\r\nRope\titem\t\r\n",
    );
    let _spreadsheet = screen.put_on_clipboard("UTF8_STRING", sandbox.path("rows.tsv"));
    eventually("the rows are pasted and saved", || {
        screen.keys("ctrl+v ctrl+s");
        sandbox.read("game/abilities.csv").contains("Rope")
    });
    let table = sandbox.read("game/abilities.csv");
    assert!(
        table.contains("Горит, 燃える") && !table.contains("A part of"),
        "{table}"
    );
}

#[test]
fn pixels_are_copied_as_a_picture_and_a_picture_is_pasted() {
    let (sandbox, screen) = (Sandbox::with_game(&two_rooms()), Screen::new());
    let _editor = screen.open(&sandbox, "dungeon", &["edit", "game"], "game.*Dungeon");
    let floor = two_rooms().content().image("floor").unwrap().clone();
    let mut copied = None;
    eventually("the tile is copied", || {
        // The Tile panel's tab.
        screen.xdotool("mousemove 316 54 sleep 0.3 click 1");
        screen.keys("ctrl+c");
        copied = image::load_from_memory(&screen.clipboard("image/png")).ok();
        copied.is_some()
    });
    let pixels = floor
        .size()
        .area()
        .positions()
        .flat_map(|at| floor.get(at).0);
    assert_eq!(
        copied.unwrap().to_rgba8().into_raw(),
        pixels.collect::<Vec<_>>()
    );

    let pink = [0xFF, 0x40, 0x90, 0xFF];
    image::RgbaImage::from_pixel(2, 2, image::Rgba(pink))
        .save(sandbox.path("pink.png"))
        .unwrap();
    let _painter = screen.put_on_clipboard("image/png", sandbox.path("pink.png"));
    let pink_pixels = || {
        let image = sandbox
            .open("guest", "game")
            .content()
            .image("floor")
            .unwrap()
            .clone();
        image
            .size()
            .area()
            .positions()
            .filter(|at| image.get(*at) == Color(pink))
            .count()
    };
    eventually("the picture is pasted and saved", || {
        screen.keys("ctrl+v");
        screen.xdotool("mousemove 640 350 sleep 0.3 click 1");
        screen.keys("ctrl+s");
        pink_pixels() > 0
    });
    assert_eq!(pink_pixels(), 4);
}
