//! Emphasis, colour, pauses and icons in what players read, as in `A [b]key[/b]![pause] [icon=iron_key]`.

use std::ops::Range;

use crate::property::Referent;
use crate::{Color, Format};

/// The longest pause, in ticks.
const LONGEST_PAUSE: u32 = 600;

/// A text whose tags have been read. Brackets that hold no tag are just text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Markup {
    pub letters: Vec<(char, Style)>,
    /// Before which letter the typing waits, and for how many ticks if the tag says.
    pub pauses: Vec<(usize, Option<u32>)>,
    /// The letters that must start a page.
    pub page_starts: Vec<usize>,
    /// The letters that stand for an image, which are all [`Markup::ICON`].
    pub icons: Vec<(usize, String)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub is_bold: bool,
    pub is_italic: bool,
    pub tint: Option<Tint>,
}

/// The named ones are colours of the HUD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub enum Tint {
    Red,
    Green,
    Blue,
    Yellow,
    Violet,
    #[strum(serialize = "grey", serialize = "gray")]
    Grey,
    #[strum(disabled)]
    Own(Color),
}

enum Tag<'a> {
    Bold(bool),
    Italic(bool),
    Color(Option<Tint>),
    Pause(Option<u32>),
    Page,
    Icon(&'a str),
}

fn read_tag(inside: &str) -> Option<Tag<'_>> {
    let (key, value) = inside.split_once('=').unwrap_or((inside, ""));
    let value = value.trim();
    Some(match (key.trim().to_ascii_lowercase().as_str(), value) {
        ("b", "") => Tag::Bold(true),
        ("/b", "") => Tag::Bold(false),
        ("i", "") => Tag::Italic(true),
        ("/i", "") => Tag::Italic(false),
        ("page", "") => Tag::Page,
        ("pause", "") => Tag::Pause(None),
        ("pause", ticks) => Tag::Pause(Some(ticks.parse::<u32>().ok()?.min(LONGEST_PAUSE))),
        ("/color" | "/colour", "") => Tag::Color(None),
        (_, "") => return None,
        ("color" | "colour", name) => {
            let own = || name.parse().ok().map(Tint::Own);
            Tag::Color(Some(name.parse().ok().or_else(own)?))
        }
        ("icon", name) => Tag::Icon(name),
        _ => return None,
    })
}

/// Each tag, with its bytes from bracket to bracket. One that starts with `[[` is not a tag.
fn tags(text: &str) -> impl Iterator<Item = (Range<usize>, Tag<'_>)> {
    text.match_indices('[').filter_map(|(start, _)| {
        let end = start + 1 + text[start + 1..].find(['[', ']'])?;
        let tag = read_tag(&text[start + 1..end])?;
        (text[end..].starts_with(']') && !text[..start].ends_with('['))
            .then_some((start..end + 1, tag))
    })
}

impl Markup {
    /// An em space, which makes room for an icon.
    pub const ICON: char = '\u{2003}';

    /// In format 1, tags are text like any other.
    pub fn read(text: &str, format: Format) -> Self {
        let mut markup = Self::default();
        let mut style = Style::default();
        if format == Format::One {
            markup.add(text, style);
            return markup;
        }
        let mut done = 0;
        for (span, tag) in tags(text) {
            markup.add(&text[done..span.start].replace("[[", "["), style);
            done = span.end;
            let place = markup.letters.len();
            match tag {
                Tag::Bold(is_on) => style.is_bold = is_on,
                Tag::Italic(is_on) => style.is_italic = is_on,
                Tag::Color(tint) => style.tint = tint,
                Tag::Pause(ticks) => markup.pauses.push((place, ticks)),
                Tag::Page => markup.page_starts.push(place),
                Tag::Icon(name) => {
                    markup.icons.push((place, name.to_owned()));
                    markup.letters.push((Self::ICON, style));
                }
            }
        }
        markup.add(&text[done..].replace("[[", "["), style);
        markup
    }

    fn add(&mut self, text: &str, style: Style) {
        self.letters
            .extend(text.chars().map(|letter| (letter, style)));
    }

    /// Those letters, with no icons.
    pub fn text(&self, range: Range<usize>) -> String {
        let letters = self.letters.get(range).unwrap_or_default().iter();
        letters
            .map(|(letter, _)| *letter)
            .filter(|letter| *letter != Self::ICON)
            .collect()
    }

    /// The first tag of a text, as it is written.
    pub(crate) fn first_tag(text: &str) -> Option<&str> {
        tags(text).next().map(|(span, _)| &text[span])
    }

    /// Lets `visit` see and change the name of each icon that is not worked out.
    pub(crate) fn visit_icons(text: &mut String, visit: &mut dyn FnMut(Referent, &mut String)) {
        let mut renamed = Vec::new();
        for (span, tag) in tags(text) {
            if let Tag::Icon(old) = tag
                && !old.contains('{')
            {
                let mut name = old.to_owned();
                visit(Referent::Image, &mut name);
                if name != old {
                    renamed.push((span, format!("[icon={name}]")));
                }
            }
        }
        for (span, tag) in renamed.into_iter().rev() {
            text.replace_range(span, &tag);
        }
    }
}
