//! Cargo builds a package's binary for `cargo test` only if the package has a test like this one. The tests in
//! `tests/product` run that binary too.

#[test]
fn a_game_that_cannot_start_says_why_before_any_window() -> std::io::Result<()> {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_dungeon-player"))
        .arg("sample:empty")
        .output()?;
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("Party is empty"));
    Ok(())
}
