//! The tools of the canvases.

use super::selection::CanvasKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tool {
    Brush,
    Eraser,
    Fill,
    Replace,
    Line,
    Rectangle,
    Ellipse,
    Select,
    Wand,
    Picker,
    Actors,
}

impl Tool {
    pub(crate) const ALL: [Self; 11] = [
        Self::Actors,
        Self::Brush,
        Self::Eraser,
        Self::Fill,
        Self::Replace,
        Self::Line,
        Self::Rectangle,
        Self::Ellipse,
        Self::Select,
        Self::Wand,
        Self::Picker,
    ];

    /// The tool that acts on a canvas while this one is chosen: pixels have no actors.
    pub(crate) fn on(self, canvas: CanvasKind) -> Self {
        if canvas == CanvasKind::Image && self == Self::Actors {
            Self::Brush
        } else {
            self
        }
    }

    pub(crate) fn selects(self) -> bool {
        matches!(self, Self::Select | Self::Wand)
    }

    /// Whether it puts down the chosen tile or colour.
    pub(crate) fn paints(self) -> bool {
        !self.selects() && !matches!(self, Self::Eraser | Self::Picker | Self::Actors)
    }
}

/// What the pointer does to the running game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClickMode {
    Play,
    AskWhy,
    Edit,
}
