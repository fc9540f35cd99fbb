//! The few pictures that a dungeon needs, for a game that has none of its own.

use dungeon_content::{Color, Image, Position, Size};

/// `#` is the outline, `s`, `t` and `u` are stone from dark to light, and `f` is skin. `a`, `b` and `c` are a metal, from
/// dark to light.
pub(super) type Drawing = [&'static str; 16];

/// The metal of each key and its door, with its three shades.
pub(super) const METALS: [(&str, [u32; 3]); 8] = [
    ("Gold", [0xA8701E, 0xF5B14C, 0xFFE9A8]),
    ("Ruby", [0x8A2A3C, 0xE0505A, 0xFFA69A]),
    ("Jade", [0x1F6B52, 0x4FBF82, 0xB8F0C0]),
    ("Azure", [0x2A4E9A, 0x4F95E8, 0xB0DCFF]),
    ("Violet", [0x583A8F, 0x9C6BE0, 0xDCC2FF]),
    ("Silver", [0x6A7492, 0xB9C2D6, 0xFFFFFF]),
    ("Copper", [0x7A3E22, 0xC8703C, 0xF0B080]),
    ("Coral", [0xA04070, 0xF080B0, 0xFFD0E0]),
];

pub(super) const KEY: Drawing = [
    "................",
    "................",
    "................",
    "................",
    "..####..........",
    ".#cccb#.........",
    "#cb##bb########.",
    "#c#..#bccccccbb#",
    "#b#..#baaabaaba#",
    "#bb##ba###b##b#.",
    ".#bbaa#..#a##a#.",
    "..####....#..#..",
    "................",
    "................",
    "................",
    "................",
];

pub(super) const DOOR: Drawing = [
    "################",
    "#uuuuuuuuuuuuuu#",
    "#tttttttttttttt#",
    "#t############t#",
    "#t#b#sb##bs#b#t#",
    "#t#cccccccccb#t#",
    "#t#a#s####s#a#t#",
    "#t#b##ccbb##b#t#",
    "#t#b#cb##ba#b#t#",
    "#t#b#cb##ba#b#t#",
    "#t#b#bbb#aa#b#t#",
    "#t#b##baaa##b#t#",
    "#t#cc######cb#t#",
    "#t#a#sa##as#a#t#",
    "#s#b#sb##bs#b#s#",
    "################",
];

pub(super) const STAIRS_DOWN: Drawing = [
    "################",
    "#uuuuuuuuuuuuuu#",
    "#u############t#",
    "#u#uu#########t#",
    "#u#uu#########t#",
    "#u#uu#tt######t#",
    "#u#uu#tt######t#",
    "#u#uu#tt#ss###t#",
    "#u#uu#tt#ss###t#",
    "#u#uu#tt#ss#s#t#",
    "#u#uu#tt#ss#s#t#",
    "#u#uu#tt#ss#s#t#",
    "#u#tt#ss#ss#s#t#",
    "#u############t#",
    "#tttttttttttttt#",
    "################",
];

pub(super) const STAIRS_UP: Drawing = [
    "...........#####",
    "...........#uuu#",
    "........####uuu#",
    "........#uu#ttt#",
    ".....####uu#ttt#",
    ".....#uu#tt#ttt#",
    "..####uu#tt#ttt#",
    "..#uu#tt#tt#ttt#",
    "###uu#tt#tt#ttt#",
    "#u#tt#tt#tt#sss#",
    "#u#tt#tt#ss#sss#",
    "#t#tt#ss#ss#sss#",
    "#t#ss#ss#ss#sss#",
    "#s#ss#ss#ss#sss#",
    "################",
    "................",
];

pub(super) const COINS: Drawing = [
    "................",
    "................",
    "................",
    "................",
    "................",
    "......####......",
    ".....#cccb#.....",
    ".....#abba#.....",
    "..####cbbb#.....",
    ".#cccb#aba####..",
    ".#abba#bb#cccb#.",
    ".#cbbb#ba#abba#.",
    ".#aaaa#aa#aaaa#.",
    "..####.##.####..",
    "................",
    "................",
];

pub(super) const HERO: Drawing = [
    "................",
    ".....######.....",
    "....#ccbbbb#....",
    "...#cbbbbbba#...",
    "...#bffffffa#...",
    "...#bf#ff#fa#...",
    "...#bffffffa#...",
    "....#affffa#....",
    "...#cbbaabba#...",
    "..#fcbbbbbbaf#..",
    "..#f#bbuubb#f#..",
    "...##bbbbba##...",
    "....#baaaaa#....",
    "....#t#..#t#....",
    "....#s#..#s#....",
    ".....#....#.....",
];

pub(super) fn image(drawing: &Drawing, metal: usize, side: i32) -> Image {
    let [dark, middle, light] = METALS[metal].1;
    let pixel = |at: Position| {
        let rgb: u32 =
            match drawing[(at.y * 16 / side) as usize].as_bytes()[(at.x * 16 / side) as usize] {
                b'#' => 0x0E0C1C,
                b's' => 0x343B55,
                b't' => 0x5A6482,
                b'u' => 0x8E99B0,
                b'f' => 0xF2C9A0,
                b'a' => dark,
                b'b' => middle,
                b'c' => light,
                _ => return Color::TRANSPARENT,
            };
        Color((rgb << 8 | 0xFF).to_be_bytes())
    };
    Image::from_fn(Size::new(side.unsigned_abs(), side.unsigned_abs()), pixel)
}
