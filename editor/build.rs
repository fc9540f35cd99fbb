fn main() {
    // The ready Granters are compiled in, and cargo does not see a file that is added to them.
    println!("cargo::rerun-if-changed=ready");
}
