//! Warnings about the files that a game carries as they are: tracks, fonts and the rest.

use super::Checker;
use crate::file::layout;
use crate::sound::TrackDecoder;
use crate::{GamePath, Problem, Severity, Subject};

impl Checker<'_> {
    pub(super) fn check_files(&mut self) {
        let fonts = self.content.fonts();
        let mut unplayable = Vec::new();
        for (path, kept) in self.content.kept_files() {
            let mut warn = |message: String| {
                self.problems
                    .push(Problem::warning(Subject::File(path.clone()), message));
            };
            let is_loaded = kept.data.fault().is_none();
            if let Some(track) = self.content.track_name(path) {
                if self
                    .content
                    .track(track)
                    .is_some_and(|(played, _)| played != path)
                {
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
            if is_loaded
                && layout::font_name(path).is_some()
                && fonts.iter().all(|font| font.path != *path)
            {
                warn("this font cannot be read. Use a TrueType or an OpenType file".to_owned());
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
