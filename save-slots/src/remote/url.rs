//! The addresses of a server and of a release on it.

use std::fmt;
use std::str::FromStr;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Url;

use crate::Release;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'-').remove(b'_');

/// The address of a server, such as `https://games.example.com`. Behind a proxy it may have a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerUrl(Url);

/// The address of a release, such as `https://games.example.com/public/alpha/Dungeon/assets/`. The server's address
/// alone means `official`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReleaseUrl {
    pub server: ServerUrl,
    pub release: Release,
}

impl ServerUrl {
    pub(super) fn is_loopback(&self) -> bool {
        let host = self
            .0
            .host_str()
            .unwrap_or_default()
            .trim_matches(['[', ']']);
        host == "localhost"
            || host
                .parse::<std::net::IpAddr>()
                .is_ok_and(|address| address.is_loopback())
    }

    pub(super) fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    /// What to tell someone who is about to send it a password, if others could read that on the way.
    pub fn warning(&self) -> Option<&'static str> {
        (!self.is_encrypted() && !self.is_loopback()).then_some(
            "This address is not https, so the password and your work travel unencrypted.",
        )
    }
}

/// Text as one part of a URL's path.
pub(super) fn escape(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

impl ReleaseUrl {
    /// The path of the release's files after the server's address, with the closing `/`.
    pub(super) fn route(&self) -> String {
        format!("/public/{}/Dungeon/assets/", self.release)
    }
}

impl FromStr for ServerUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let url = Url::parse(text.trim())
            .ok()
            .filter(|url| ["http", "https"].contains(&url.scheme()));
        let url = url.ok_or(
            "a server's address starts with https:// or http://, like https://games.example.com",
        )?;
        if url.query().or(url.fragment()).or(url.password()).is_some() || !url.username().is_empty()
        {
            return Err("a server's address has no user, password, ? or # in it".to_owned());
        }
        Ok(Self(url))
    }
}

impl FromStr for ReleaseUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut server: ServerUrl = text.parse()?;
        let path = server.0.path().to_owned();
        let Some((prefix, rest)) = path.rsplit_once("/public/") else {
            return Ok(Self {
                server,
                release: Release::Official,
            });
        };
        let (release, rest) = rest.split_once('/').unwrap_or((rest, ""));
        if !["", "Dungeon", "Dungeon/assets"].contains(&rest.trim_end_matches('/')) {
            return Err("a release's URL ends in /public/alpha or /public/official, with or without /Dungeon/assets".to_owned());
        }
        server.0.set_path(prefix);
        Ok(Self {
            server,
            release: release.parse()?,
        })
    }
}

impl fmt::Display for ServerUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.as_str().trim_end_matches('/'))
    }
}

impl fmt::Display for ReleaseUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.server, self.route())
    }
}
