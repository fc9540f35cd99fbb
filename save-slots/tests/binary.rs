//! Cargo builds a package's binary for `cargo test` only if the package has a test like this one. The tests in
//! `tests/product` run that binary too.

#[test]
fn the_server_listens_on_loopback_unless_told_otherwise() -> std::io::Result<()> {
    let mut server = std::process::Command::new(env!("CARGO_BIN_EXE_dungeon-server"));
    let help = server.args(["serve", "--help"]).output()?.stdout;
    assert!(String::from_utf8_lossy(&help).contains("[default: 127.0.0.1:7878]"));
    Ok(())
}
