//! Reading a release as anyone may: its manifest, and then each file that is not cached, pinned to that manifest so
//! that a publish meanwhile cannot mix two games.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};

use dungeon_content::{Files, GamePath, limits};
use reqwest::Method;

use super::cache::Cache;
use super::http::HttpClient;
use super::url::escape;
use crate::manifest::Contents;
use crate::wire::{LARGEST_GAME, Listing, bundle};
use crate::{Hash, Home, ReleaseUrl, StoreError};

/// How many files are asked for at once.
const PARALLEL_DOWNLOADS: usize = 6;

impl ReleaseUrl {
    pub(crate) fn read(&self, home: &Home) -> Result<Files, StoreError> {
        let http = HttpClient::new(self.server.clone());
        let cache = Cache::new(home, &self.server);
        let listing: Listing = http.json(http.request(Method::GET, &self.route())?)?;
        bundle::check_size(listing.files.0.len(), 0, LARGEST_GAME)?;
        let mut contents = cache.find(&listing.files);
        let wanted = listing
            .files
            .0
            .iter()
            .filter(|(_, hash)| !contents.contains_key(hash));
        let wanted: Vec<_> = wanted
            .map(|(path, hash)| (*hash, path))
            .collect::<BTreeMap<_, _>>()
            .into_iter()
            .collect();

        let total = AtomicU64::new(0);
        let fetch = |(hash, path): &(Hash, &GamePath)| {
            let parts: Vec<_> = path.as_str().split('/').map(escape).collect();
            let route = format!(
                "{}{}?raw&version={}",
                self.route(),
                parts.join("/"),
                listing.hash
            );
            let bytes = http.bytes(http.request(Method::GET, &route)?, limits::FILE_BYTES)?;
            bundle::check_size(
                0,
                total.fetch_add(bytes.len() as u64, Ordering::Relaxed),
                LARGEST_GAME,
            )?;
            if Hash::of(&bytes) != *hash {
                return Err(
                    http.bad_answer(&format!("{path} is not the file that the manifest names"))
                );
            }
            Ok((*hash, bytes.into()))
        };
        let batches: Vec<Result<Contents, StoreError>> = std::thread::scope(|scope| {
            let shares = wanted.chunks(wanted.len().div_ceil(PARALLEL_DOWNLOADS).max(1));
            let batches: Vec<_> = shares
                .map(|share| scope.spawn(|| share.iter().map(fetch).collect()))
                .collect();
            batches
                .into_iter()
                .filter_map(|batch| batch.join().ok())
                .collect()
        });
        for fetched in batches.iter().flatten() {
            cache.keep(fetched);
        }
        for batch in batches {
            contents.extend(batch?);
        }
        let files = super::assemble(&http, &listing.files, &contents)?;
        cache.keep_release(self.release, &listing.files);
        Ok(files)
    }

    /// The release as it was last read, if all of that is still in the cache.
    pub(crate) fn cached(&self, home: &Home) -> Option<Files> {
        let cache = Cache::new(home, &self.server);
        let manifest = cache.release(self.release)?;
        let contents = cache.find(&manifest);
        manifest
            .files(|_, hash| contents.get(&hash).cloned().ok_or(()))
            .ok()
    }
}
