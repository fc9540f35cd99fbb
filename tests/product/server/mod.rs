//! The real server on loopback, and its clients.

mod access;
mod assets;
mod stalls;
mod travel;

use std::io::{Read, Write};

use dungeon_tests::*;
use serde_json::{Value, json};

use crate::store::{game_with, put};

/// The status and the body.
fn send(request: reqwest::blocking::RequestBuilder) -> (u16, String) {
    let response = request.send().unwrap();
    (response.status().as_u16(), response.text().unwrap())
}

/// The whole answer to a GET of `path` just as it is written, which an HTTP client would tidy.
fn get_verbatim(server: &Server, path: &str, token: &str) -> String {
    let mut stream = std::net::TcpStream::connect(&server.address).unwrap();
    let mut answer = Vec::new();
    write!(
        stream,
        "GET {path} HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n\r\n"
    )
    .unwrap();
    stream.read_to_end(&mut answer).unwrap();
    String::from_utf8_lossy(&answer).into_owned()
}
