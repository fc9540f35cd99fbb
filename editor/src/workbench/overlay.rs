//! What can be shown over the map.

use serde::{Deserialize, Serialize};

/// What can be shown over the map, or switched off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Overlay {
    Grid,
    Blocking,
    HiddenActors,
    MusicRanges,
    Paths,
    PortalLinks,
    Heat,
    Findings,
    DimmedLayers,
    Minimap,
}

impl Overlay {
    pub(crate) const ALL: [Self; 10] = [
        Self::Grid,
        Self::Blocking,
        Self::HiddenActors,
        Self::MusicRanges,
        Self::Paths,
        Self::PortalLinks,
        Self::Heat,
        Self::Findings,
        Self::DimmedLayers,
        Self::Minimap,
    ];

    pub(crate) fn is_on_by_default(self) -> bool {
        matches!(
            self,
            Self::HiddenActors | Self::Paths | Self::PortalLinks | Self::Findings | Self::Minimap
        )
    }
}
