//! The table of tools.

use strum::VariantArray;

use super::selection::CanvasKind;

/// The tools are in the order of their buttons beside a canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub(crate) enum Tool {
    Actors,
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
    Block,
    Door,
}

/// What a press and a drag do with a tool.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ToolAction {
    /// It places, selects and moves actors.
    Arrange,
    /// It draws along the pointer's way.
    Stroke,
    /// It empties along the pointer's way.
    Erase,
    /// It draws over what is like the clicked cell and joined to it.
    FillJoined,
    /// It draws over everything that is like the clicked cell.
    FillAlike,
    /// It draws a shape between the two ends of the drag.
    Shape(ShapeKind),
    SelectBox,
    /// It selects what is like the clicked cell and joined to it.
    SelectJoined,
    /// It takes a colour or a stamp.
    Pick,
    /// It makes cells block, or frees them, whichever changes the first.
    Block,
    /// It joins two cells by Portals.
    Join,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ShapeKind {
    Line,
    Rectangle,
    Ellipse,
}

/// What a tool works with, which decides the options above the canvas and what a flip applies to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ToolKind {
    Paints,
    Selects,
    Other,
}

pub(crate) struct ToolRow {
    pub(crate) action: ToolAction,
    kind: ToolKind,
    /// Whether the pixel editor has it too.
    works_on_pixels: bool,
    /// Whether the canvas shows what a click would draw.
    pub(crate) has_preview: bool,
}

impl Tool {
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(crate) fn row(self) -> ToolRow {
        use ToolAction::*;
        use ToolKind::*;
        let row = |action, kind, works_on_pixels, has_preview| ToolRow {
            action,
            kind,
            works_on_pixels,
            has_preview,
        };
        match self {
            Self::Actors => row(Arrange, Other, false, false),
            Self::Brush => row(Stroke, Paints, true, true),
            Self::Eraser => row(Erase, Other, true, false),
            Self::Fill => row(FillJoined, Paints, true, false),
            Self::Replace => row(FillAlike, Paints, true, false),
            Self::Line => row(Shape(ShapeKind::Line), Paints, true, true),
            Self::Rectangle => row(Shape(ShapeKind::Rectangle), Paints, true, false),
            Self::Ellipse => row(Shape(ShapeKind::Ellipse), Paints, true, false),
            Self::Select => row(SelectBox, Selects, true, false),
            Self::Wand => row(SelectJoined, Selects, true, false),
            Self::Picker => row(Pick, Other, true, false),
            Self::Block => row(Block, Other, false, false),
            Self::Door => row(Join, Other, false, false),
        }
    }

    /// What the status bar says of it.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(crate) fn hint(self, canvas: CanvasKind) -> &'static str {
        let is_map = canvas == CanvasKind::Map;
        match self {
            Self::Actors => {
                "Actors: click to select, drag to move, double-click to place one. Shift+click selects more. Drag the corner to make a region."
            }
            Self::Brush if is_map => {
                "Brush: drag to paint. Shift+click draws a line. Right click picks a tile, and a right drag a stamp."
            }
            Self::Brush => {
                "Pencil: drag to draw. Shift+click draws a line. Right click picks a colour."
            }
            Self::Eraser => "Eraser: drag to erase. Shift+click erases a line.",
            Self::Fill => "Fill: click to fill everything alike that is joined to it.",
            Self::Replace if is_map => {
                "Replace: click a tile to paint over it everywhere on this layer."
            }
            Self::Replace => "Replace: click a colour to draw over it everywhere in this image.",
            Self::Line => "Line: drag from end to end. Shift keeps it straight or diagonal.",
            Self::Rectangle => "Rectangle: drag from corner to corner. Shift makes a square.",
            Self::Ellipse => "Ellipse: drag from corner to corner. Shift makes a circle.",
            Self::Select => {
                "Select: drag a rectangle. Shift adds and Ctrl takes away. Drag inside the selection to move it. Esc deselects."
            }
            Self::Wand => {
                "Wand: click to select what is alike and joined. Shift adds and Ctrl takes away. Drag inside the selection to move it."
            }
            Self::Picker if is_map => "Picker: click a tile, or drag over several to make a stamp.",
            Self::Picker => "Picker: click a pixel to take its colour.",
            Self::Block => {
                "Block or free: drag from a free cell to block cells, and from a blocked one to free them. What is drawn stays."
            }
            Self::Door => {
                "Door: drag between two cells, or click one, open another map and click the other. Each leads to the other."
            }
        }
    }

    /// The tool that acts on a canvas while this one is chosen. The brush stands in for one that pixels do not have.
    pub(crate) fn on(self, canvas: CanvasKind) -> Self {
        if canvas == CanvasKind::Image && !self.row().works_on_pixels {
            Self::Brush
        } else {
            self
        }
    }

    pub(crate) fn selects(self) -> bool {
        self.row().kind == ToolKind::Selects
    }

    /// Whether it puts down the chosen tile or colour.
    pub(crate) fn paints(self) -> bool {
        self.row().kind == ToolKind::Paints
    }

    /// Whether it can work by rectangles instead of strokes.
    pub(crate) fn can_span(self) -> bool {
        matches!(self.row().action, ToolAction::Erase | ToolAction::Block)
    }

    /// Whether its shape can be drawn filled or as an outline.
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(crate) fn can_fill(self) -> bool {
        let ToolAction::Shape(shape) = self.row().action else {
            return false;
        };
        match shape {
            ShapeKind::Rectangle | ShapeKind::Ellipse => true,
            ShapeKind::Line => false,
        }
    }
}

/// What the pointer does to the running game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ClickMode {
    Play,
    AskWhy,
    Edit,
}
