//! Cargo builds a package's binary for `cargo test` only if the package has a test like this one.

#[test]
fn with_no_game_joined_to_it_the_program_says_so() -> std::io::Result<()> {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_dungeon-game")).output()?;
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("holds no game"));
    Ok(())
}
