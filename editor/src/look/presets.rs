//! Ready looks. Each sets the colours, the frame and the font, and leaves the rest as it is.

use dungeon_content::assets::Asset;
use dungeon_content::conditions::look;
use dungeon_content::property::game;
use dungeon_content::{Content, Decimal, EditError, Subject, Transaction, Value};
use egui::{Button, Ui};

use crate::theme::GRID;
use crate::workbench::Workbench;

/// A file's name and its bytes.
type File = (&'static str, &'static [u8]);

const PIXEL_FONT: File = (
    "Dungeon Pixel.ttf",
    include_bytes!("../../looks/Dungeon Pixel.ttf"),
);

struct Preset {
    name: &'static str,
    help: &'static str,
    /// In the order of the conditions. An empty one is the usual.
    colors: [&'static str; 11],
    roundness: Option<Decimal>,
    frame: Option<File>,
    font: Option<File>,
}

const PRESETS: [Preset; 3] = [
    Preset {
        name: "Night",
        help: "Smooth, dark panels, as a new game has them",
        colors: [""; 11],
        roundness: None,
        frame: None,
        font: None,
    },
    Preset {
        name: "Parchment",
        help: "Ink on paper, with a pixel font",
        colors: [
            "#F1E4C3", "#8A6440", "#E0CB9C", "#3B2414", "#70573A", "#1F4E8C", "#2C6A2A", "#A82A24",
            "#1D6B7A", "#6B3A96", "#F6E3B0",
        ],
        roundness: Some(Decimal::thousandths(400)),
        frame: Some((
            "parchment frame.png",
            include_bytes!("../../looks/parchment.png"),
        )),
        font: Some(PIXEL_FONT),
    },
    Preset {
        name: "Classic",
        help: "The blue windows of a console's RPG, with a pixel font",
        colors: [
            "#1C2A78", "#C8D0F0", "#3347A8", "#FFFFFF", "#B4BEE0", "#FFD95A", "#7FE08A", "#FF8F85",
            "#8FD8FF", "#DDB4FF", "#FFFFFF",
        ],
        roundness: Some(Decimal::ZERO),
        frame: Some((
            "classic frame.png",
            include_bytes!("../../looks/classic.png"),
        )),
        font: Some(PIXEL_FONT),
    },
];

fn subject() -> Subject {
    Subject::Conditions(look::FRAME.group.to_owned())
}

impl Preset {
    fn colors(&self) -> impl Iterator<Item = (&'static str, Option<Value>)> {
        let rows = look::ALL.iter().filter(|row| super::is_color(row));
        let value = |text: &str| (!text.is_empty()).then(|| Value::Text(text.to_owned()));
        rows.zip(self.colors)
            .map(move |(row, text)| (row.name, value(text)))
    }

    fn has_colors_of(&self, content: &Content) -> bool {
        let own = content.properties(&subject());
        own.is_some_and(|own| {
            self.colors()
                .all(|(name, value)| own.value(name) == value.as_ref())
        })
    }

    fn apply(&self, transaction: &mut Transaction<'_>) -> Result<(), EditError> {
        let mut add = |kind, file: Option<File>| -> Result<_, EditError> {
            let Some((name, bytes)) = file else {
                return Ok(None);
            };
            let added = transaction.add_asset(kind, name, bytes.to_vec().into())?;
            Ok(transaction.content().name_of(&added).map(Value::Text))
        };
        let (frame, font) = (
            add(Asset::Picture, self.frame)?,
            add(Asset::Font, self.font)?,
        );
        transaction.set_property(&Subject::Settings, game::FONT.name, font)?;
        let roundness = self.roundness.map(Value::Decimal);
        let others = [(look::FRAME.name, frame), (look::ROUNDNESS.name, roundness)];
        (self.colors().chain(others))
            .try_for_each(|(name, value)| transaction.set_property(&subject(), name, value))
    }
}

pub(super) fn ui(ui: &mut Ui, bench: &mut Workbench<'_>) {
    ui.horizontal_wrapped(|ui| {
        ui.add_space(2.0 * GRID);
        ui.weak("Presets");
        for preset in &PRESETS {
            let button = Button::new(preset.name).selected(preset.has_colors_of(bench.content));
            if ui.add(button).on_hover_text(preset.help).clicked() {
                bench.edit(format!("Use the look {}", preset.name), |transaction, _| {
                    preset.apply(transaction)
                });
            }
        }
    });
}
