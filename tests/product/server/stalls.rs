//! Clients that connect and then do nothing. The one test waits out the server's real limits.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use dungeon_tests::*;

/// What the server sends before it closes the connection.
fn last_words(mut stream: TcpStream) -> String {
    // The bound only keeps a failure from hanging.
    stream
        .set_read_timeout(Some(Duration::from_secs(120)))
        .unwrap();
    let mut words = String::new();
    stream.read_to_string(&mut words).unwrap();
    words
}

#[test]
fn silent_connections_and_stalled_uploads_are_closed_and_a_slow_one_goes_on() {
    let sandbox = Sandbox::served(&[]);
    let (server, token) = (sandbox.server(), sandbox.server().token("joy"));
    let sent = |text: &str| {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        stream.write_all(text.as_bytes()).unwrap();
        stream
    };
    let upload = |route: &str, bytes: usize| {
        sent(&format!(
            "POST {route} HTTP/1.1\r\nHost: x\r\nConnection: close\r\nAuthorization: Bearer {token}\r\nContent-Length: {bytes}\r\n\r\n"
        ))
    };
    let silent: Vec<_> = (0..200)
        .map(|index| sent(["", "GET / HTTP/1.1\r\nHost"][index % 2]))
        .collect();
    let stalled = [(); 2].map(|()| upload("/api/slots/draft/save", 500 << 20));
    assert_eq!(
        server
            .request("GET /api/me")
            .bearer_auth(&token)
            .send()
            .unwrap()
            .status(),
        200
    );

    let body = r#"{"hashes": [], "bytes": 0}"#;
    let mut slow = upload("/api/missing", body.len());
    for part in body.as_bytes().chunks(7) {
        std::thread::sleep(Duration::from_secs(8));
        slow.write_all(part).unwrap();
    }
    assert!(last_words(slow).starts_with("HTTP/1.1 200"));
    for stream in silent {
        assert!(!last_words(stream).contains("200"));
    }
    for stream in stalled {
        assert!(last_words(stream).starts_with("HTTP/1.1 408"));
    }
}
