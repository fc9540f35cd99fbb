//! A tile as another program has it.

use crate::model::JsonObject;
use crate::{Image, Size, Surface};

#[derive(Clone)]
pub(in crate::exchange) struct ImportedTile {
    pub(in crate::exchange) name: String,
    /// There is always at least one frame.
    pub(in crate::exchange) frames: Vec<Image>,
    pub(in crate::exchange) properties: JsonObject,
}

impl ImportedTile {
    pub(in crate::exchange) fn plain(name: String, image: Image) -> Self {
        Self {
            name,
            frames: vec![image],
            properties: JsonObject::new(),
        }
    }

    pub(in crate::exchange) fn size(&self) -> Size {
        self.frames.iter().fold(Size::default(), |most, frame| {
            Size::new(
                most.width.max(frame.size().width),
                most.height.max(frame.size().height),
            )
        })
    }

    pub(in crate::exchange) fn is_opaque(&self) -> bool {
        self.frames
            .iter()
            .all(|frame| frame.values().iter().all(|color| color.0[3] == 255))
    }

    pub(in crate::exchange) fn is_blank(&self) -> bool {
        self.frames
            .iter()
            .all(|frame| frame.values().iter().all(|color| color.0[3] == 0))
    }

    pub(in crate::exchange) fn with_frames(&self, change: impl FnMut(&Image) -> Image) -> Self {
        Self {
            name: self.name.clone(),
            frames: self.frames.iter().map(change).collect(),
            properties: self.properties.clone(),
        }
    }
}
