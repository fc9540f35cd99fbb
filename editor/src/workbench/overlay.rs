//! What can be shown over the map.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

/// What can be shown over the map, or switched off.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, VariantArray,
)]
pub(crate) enum Overlay {
    Grid,
    Blocking,
    Plan,
    Neighbours,
    HiddenActors,
    MusicRanges,
    Paths,
    PortalLinks,
    Heat,
    FloorOrder,
    Findings,
    Reports,
    DimmedLayers,
    Minimap,
}

impl Overlay {
    #[deny(clippy::wildcard_enum_match_arm)]
    pub(crate) fn is_on_by_default(self) -> bool {
        match self {
            Self::Neighbours
            | Self::HiddenActors
            | Self::Paths
            | Self::PortalLinks
            | Self::Findings
            | Self::Reports
            | Self::Minimap => true,
            Self::Grid
            | Self::Plan
            | Self::Blocking
            | Self::MusicRanges
            | Self::Heat
            | Self::FloorOrder
            | Self::DimmedLayers => false,
        }
    }
}
