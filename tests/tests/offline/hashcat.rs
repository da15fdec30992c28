//! A real code base whose includes all go through macros.

use crate::clang::{clang, preprocess, words};
use opencl_program::{Archive, BuildOptions, ProgramBuilder};
use opencl_tests::{Folder, hashcat, need, provided, quick_or_full};

#[test]
fn hashcat_resolves_and_archives_to_the_tokens_of_its_originals() {
    let clang = need!(clang());
    let kernels = need!(provided("OPENCL_TEST_HASHCAT"));
    let arguments = hashcat::options(&kernels);
    let options: BuildOptions = arguments.join(" ").parse().unwrap();
    let programs = hashcat::programs(&kernels);
    assert!(programs.len() > 1000, "{} programs", programs.len());

    let elsewhere = Folder::with(&[]);
    for program in programs.iter().step_by(quick_or_full(250, 1)) {
        let builder = ProgramBuilder::new().file(program).options(&options);
        let resolved = builder.resolve().unwrap();
        // Only a program that needs no driver for its includes can be archived.
        let archived = Archive::new(&builder).unwrap().builder().resolve().unwrap();
        assert!(archived.text() == resolved.text(), "{program:?}");

        let flat = elsewhere.write("flat.cl", resolved.text());
        let ours = preprocess(&clang, &flat, &[]).unwrap();
        let theirs = preprocess(&clang, program, &arguments).unwrap();
        assert!(words(&ours) == words(&theirs), "{program:?}");
    }
}
