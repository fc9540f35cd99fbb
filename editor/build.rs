fn main() {
    // The ready Granters and the presets of sounds are compiled in, and cargo does not see a file that is added to them.
    println!("cargo::rerun-if-changed=ready");
    println!("cargo::rerun-if-changed=presets");
}
