//! Compiles the protocol, with no need for `protoc`.

use std::path::PathBuf;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=sprouts");
    let mut compiler = protox::Compiler::new(["."])?;
    compiler.include_imports(true).include_source_info(true);
    compiler.open_files(["sprouts/v1/work.proto", "sprouts/v1/control.proto"])?;

    let descriptors = PathBuf::from(std::env::var("OUT_DIR")?).join("descriptors.bin");
    std::fs::write(descriptors, compiler.encode_file_descriptor_set())?;
    // Large payloads are shared between the many workers that they go to.
    tonic_prost_build::configure()
        .bytes(".sprouts.v1.News")
        .bytes(".sprouts.v1.Census")
        .bytes(".sprouts.v1.Page.facts")
        .bytes(".sprouts.v1.Report.presence")
        .bytes(".sprouts.v1.Fragment")
        .bytes(".sprouts.v1.Model")
        .compile_fds(compiler.file_descriptor_set())?;
    Ok(())
}
