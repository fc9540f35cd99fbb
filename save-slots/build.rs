fn main() {
    // The samples are compiled in, and cargo does not see a file that is added to one.
    println!("cargo::rerun-if-changed=../assets");
}
