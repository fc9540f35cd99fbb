//! Pictures and fonts: files that are carried as they are, and that properties and blocks call by name.
//! [`Referent`](crate::property::Referent) cannot grow, so their references are found here.

use bytes::Bytes;
use serde_json::Value as Json;

use crate::file::layout;
use crate::property::{Meaning, Properties};
use crate::rules::{Level, Takes, change_blocks, field_mut};
use crate::{Content, FileData, GamePath, Value, fonts, limits, pictures, same_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Asset {
    Picture,
    Font,
}

impl Asset {
    /// What kind of asset a file is, and its name.
    pub fn at(path: &GamePath) -> Option<(Self, &str)> {
        let picture = layout::picture_name(path).map(|name| (Self::Picture, name));
        picture.or(layout::font_name(path).map(|name| (Self::Font, name)))
    }

    pub fn noun(self) -> &'static str {
        match self {
            Self::Picture => "picture",
            Self::Font => "font",
        }
    }

    pub fn folder(self) -> &'static str {
        match self {
            Self::Picture => "pictures",
            Self::Font => "fonts",
        }
    }

    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Picture => &["png"],
            Self::Font => &["ttf", "otf"],
        }
    }

    /// Whether a reference means the asset of that name. People also write its extension, and its folder.
    pub fn is_called(self, name: &str, reference: &str) -> bool {
        let reference = reference.trim();
        let in_folder = format!("{}/{reference}", self.folder());
        same_name(name, reference)
            || reference.contains('.')
                && [reference, &in_folder].into_iter().any(|path| {
                    Self::at(&GamePath::new(path))
                        .is_some_and(|(kind, stem)| kind == self && same_name(stem, name))
                })
    }

    /// Gives the file's bytes, or why play goes on without it.
    pub fn usable(self, data: &FileData) -> Result<&Bytes, String> {
        if data.size() > limits::ASSET_BYTES {
            let most = limits::ASSET_BYTES >> 20;
            return Err(format!("a {} has {most} MiB at most", self.noun()));
        }
        let bytes = data.bytes()?;
        match self {
            Self::Picture => pictures::inspect(bytes).map(|_| bytes),
            Self::Font => fonts::inspect(bytes).map(|()| bytes),
        }
    }
}

impl Content {
    /// The files of that kind, each with its name, in order of name.
    pub fn assets(&self, kind: Asset) -> impl Iterator<Item = (&str, &GamePath, &FileData)> {
        self.kept_files().filter_map(move |(path, kept)| {
            let (_, name) = Asset::at(path).filter(|(own, _)| *own == kind)?;
            Some((name, path, &kept.data))
        })
    }

    /// The file that a reference means, whether or not it can be used.
    pub fn asset(&self, kind: Asset, reference: &str) -> Option<(&GamePath, &FileData)> {
        if reference.is_empty() {
            return None;
        }
        let (_, path, data) =
            (self.assets(kind)).find(|(name, ..)| kind.is_called(name, reference))?;
        Some((path, data))
    }
}

/// A picture or a font that a record names.
pub(crate) struct AssetReference {
    pub(crate) property: &'static str,
    pub(crate) kind: Asset,
    pub(crate) name: String,
}

impl Properties {
    /// Lets `visit` see and change the name of each asset, with the property that holds it.
    pub(crate) fn visit_assets(&mut self, mut visit: impl FnMut(&'static str, Asset, &mut String)) {
        for (row, value) in self.known_values_mut() {
            match (value, row.meaning()) {
                (Value::Text(name), Some(Meaning::Asset(kind))) if !name.trim().is_empty() => {
                    visit(row.name, kind, name)
                }
                (Value::Raw(rules), _) if row.kind == crate::property::Kind::Rules => {
                    change_blocks(rules, Level::Rules, &mut |kind, block| {
                        let field = &kind.fields()[0];
                        if field.takes == Takes::Picture
                            && let Some(json) = field_mut(block, field.name)
                            && !field.takes.is_worked_out(json)
                            && let Json::String(name) = json
                            && !name.trim().is_empty()
                        {
                            visit(row.name, Asset::Picture, name);
                        }
                    })
                }
                _ => {}
            }
        }
    }

    pub(crate) fn asset_references(&self) -> Vec<AssetReference> {
        let mut found = Vec::new();
        self.clone().visit_assets(|property, kind, name| {
            found.push(AssetReference {
                property,
                kind,
                name: name.clone(),
            })
        });
        found
    }
}
