//! Warnings about the files that a game carries as they are: tracks and the rest.

use std::collections::HashMap;

use super::Checker;
use crate::file::layout;
use crate::sound::TrackDecoder;
use crate::{GamePath, Problem, Severity, Subject, fold};

impl Checker<'_> {
    pub(super) fn check_files(&mut self) {
        // A recording comes before a recipe.
        let mut tracks: Vec<_> = self.content.tracks().collect();
        tracks.sort_by_key(|(_, path)| layout::recipe_name(path).is_some());
        let mut played = HashMap::new();
        for (name, path) in tracks {
            played.entry(fold(name)).or_insert(path);
        }
        let mut unplayable = Vec::new();
        for (path, kept) in self.content.kept_files() {
            let mut warn = |message: String| {
                self.problems
                    .push(Problem::warning(Subject::File(path.clone()), message));
            };
            let is_loaded = kept.data.fault().is_none();
            if let Some(track) = self.content.track_name(path) {
                if played.get(&fold(track)) != Some(&path) {
                    warn(format!(
                        "another file is the track {track} too, so this one never plays"
                    ));
                } else if let Some(recipe) = self.content.recipe(path) {
                    match recipe {
                        Ok(recipe) => recipe.doubts().into_iter().for_each(&mut warn),
                        Err(problem) if is_loaded => unplayable.push(Problem {
                            severity: Severity::Warning,
                            message: format!("this recipe cannot be played: {}", problem.message),
                            ..*problem
                        }),
                        Err(_) => {}
                    }
                } else if is_loaded && let Err(cause) = TrackDecoder::open(&kept.data) {
                    warn(format!(
                        "this track cannot be played: {cause}. Use an MP3, an Ogg Vorbis or a WAV file"
                    ));
                }
            }
            if layout::recipe_name(path).is_some() && self.content.track_name(path).is_none() {
                warn(
                    "format 1 does not play recipes, and format 2 would make this a track"
                        .to_owned(),
                );
            }
            if !path.suits_windows() {
                warn("Windows cannot hold a file of this name, so it is left out of copies there; rename it".to_owned());
            }
            if let Some(original) = original_of_kept(path) {
                warn(format!(
                    "another program wrote {original} during a save, and this is its version. Take what you need from it, and delete it"
                ));
            }
        }
        self.problems.extend(unplayable);
    }
}

/// The path that a save moved `NAME.kept-N` away from.
fn original_of_kept(path: &GamePath) -> Option<&str> {
    let (original, number) = path.as_str().rsplit_once(".kept-")?;
    number.parse::<u32>().is_ok().then_some(original)
}
