//! Cargo builds a package's binary for `cargo test` only if the package has a test like this one. The tests in
//! `tests/product` run that binary too.

#[test]
fn help_lists_the_commands_with_examples() -> std::io::Result<()> {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_dungeon"))
        .arg("--help")
        .output()?;
    let help = String::from_utf8_lossy(&output.stdout);
    for word in [
        "edit",
        "copy",
        "check",
        "dump",
        "run",
        "test",
        "render",
        "tile",
        "slots",
        "publish",
        "Examples:",
    ] {
        assert!(help.contains(word), "{word} is missing from:\n{help}");
    }
    Ok(())
}
