//! What comes after the `?` of a request for an asset.

use std::str::FromStr;

use super::InkError;
use crate::Hash;

/// The most pixels that a side of a converted picture may have.
pub(super) const LONGEST_SIDE: u32 = 2048;

/// The options of a request for an asset. Unknown keys are passed over, since caches and pages add their own.
#[derive(Debug, Default)]
pub(crate) struct Query {
    pub(super) is_raw: bool,
    pub(super) is_picture: bool,
    pub(super) frame: Option<usize>,
    pub(super) width: Option<u32>,
    pub(super) height: Option<u32>,
    pub(super) style: Style,
    /// The hash of the manifest of one publish.
    pub(crate) version: Option<Hash>,
}

/// How an image fills a picture of another shape.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Style {
    /// All of it shows, in the middle, on transparency.
    #[default]
    Contain,
    /// It fills the picture, and its ends are cut off.
    Cover,
    Stretch,
}

impl FromStr for Query {
    type Err = InkError;

    fn from_str(text: &str) -> Result<Self, InkError> {
        let mut query = Self::default();
        for pair in text.split('&') {
            let pair = percent_encoding::percent_decode_str(pair)
                .decode_utf8_lossy()
                .to_lowercase();
            let (key, value) = pair.split_once('=').unwrap_or((&pair, ""));
            let refusal =
                |takes: &str| InkError::Unfit(format!("{key} takes {takes}, not {value:?}"));
            let is_on = !["0", "false", "no", "off"].contains(&value);
            let side = || {
                let side = value
                    .parse()
                    .ok()
                    .filter(|side| (1..=LONGEST_SIDE).contains(side));
                side.ok_or_else(|| refusal(&format!("a whole number from 1 to {LONGEST_SIDE}")))
            };
            match (key, value) {
                ("raw" | "plain", _) => query.is_raw |= is_on,
                ("png", _) => query.is_picture = is_on,
                ("frame", _) => {
                    query.frame = Some(
                        value
                            .parse()
                            .map_err(|_| refusal("a whole number from 0"))?,
                    )
                }
                ("w", _) => query.width = Some(side()?),
                ("h", _) => query.height = Some(side()?),
                ("style", "contain") => query.style = Style::Contain,
                ("style", "cover") => query.style = Style::Cover,
                ("style", "stretch") => query.style = Style::Stretch,
                ("style", _) => return Err(refusal("cover, contain or stretch")),
                ("version", _) => {
                    query.version = Some(
                        value
                            .parse()
                            .map_err(|_| refusal("the hash of a manifest"))?,
                    )
                }
                _ => {}
            }
        }
        Ok(query)
    }
}
