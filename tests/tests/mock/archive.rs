//! Archives on drivers that change, or refuse their own binaries.

use opencl_program::{Archive, ErrorKind, Origin, Program, ProgramBuilder, Result};
use opencl_tests::mock::{Mock, source};
use opencl_tests::{assert_has, run, run_on, uncached};

fn saved_on(mock: &Mock, builder: &ProgramBuilder) -> Archive {
    let mut archive = Archive::new(builder).unwrap();
    archive
        .add_binaries(&builder.build(&mock.context()).unwrap())
        .unwrap();
    Archive::from_bytes(&archive.to_bytes().unwrap()).unwrap()
}

fn load(archive: &Archive, mock: &Mock) -> Result<Program> {
    // SAFETY: these tests made the archive.
    unsafe { archive.builder_with_binaries() }
        .cache(opencl_program::Cache::off())
        .build(&mock.context())
}

#[test]
fn refused_binary_falls_back_to_source() {
    for moment in ["create", "build"] {
        let mock = Mock::new(&[]);
        let archive = saved_on(&mock, &uncached().source("k.cl", source(2)));
        assert_eq!(load(&archive, &mock).unwrap().origin(), Origin::Archive);
        mock.set("refuse_binary", moment);
        let program = load(&archive, &mock).unwrap();
        assert_eq!((program.origin(), run(&program)), (Origin::Source, 2));
        assert_has(&program.notes()[0], "the driver refused them");
        assert_eq!(
            load(&archive.without_source(), &mock).unwrap_err().kind(),
            ErrorKind::Archive
        );
    }
}

#[test]
fn error_names_the_wanted_and_the_held_devices() {
    let (old, new) = (Mock::new(&[("driver", "1")]), Mock::new(&[("driver", "2")]));
    let error = load(
        &saved_on(&old, &uncached().source("k.cl", source(2))).without_source(),
        &new,
    )
    .unwrap_err();
    assert_has(&error, "none is for mock device 0 (Mock, driver 2)");
    assert_has(
        &error,
        "mock device 0 (Mock, driver 1): another version of the driver",
    );
}

#[test]
fn merged_archive_serves_each_device() {
    let mocks = [
        Mock::new(&[("name", "A"), ("devices", "2")]),
        Mock::new(&[("name", "B")]),
    ];
    let builder = uncached().source("k.cl", source(3));
    let mut archive = saved_on(&mocks[0], &builder);
    archive
        .merge(&saved_on(&mocks[1], &builder).without_source())
        .unwrap();
    archive.merge(&saved_on(&mocks[1], &builder)).unwrap();
    assert_eq!(
        archive
            .binaries()
            .iter()
            .map(|binary| binary.platform())
            .collect::<Vec<_>>(),
        ["A", "A", "B"]
    );
    for mock in &mocks {
        assert_eq!(load(&archive, mock).unwrap().origin(), Origin::Archive);
    }
}

#[test]
fn binaries_of_another_program_are_kept_out() {
    let mock = Mock::new(&[]);
    let builder = uncached().source("k.cl", source(1));
    for other in [
        uncached().source("k.cl", source(2)),
        builder.clone().define("A", 1),
    ] {
        for mut archive in [
            Archive::new(&builder).unwrap(),
            saved_on(&mock, &builder).without_source(),
        ] {
            assert!(
                archive
                    .add_binaries(&other.build(&mock.context()).unwrap())
                    .is_err()
            );
            assert!(archive.merge(&saved_on(&mock, &other)).is_err());
            assert!(
                archive
                    .merge(&saved_on(&mock, &other).without_source())
                    .is_err()
            );
        }
    }
}

#[test]
fn changed_builder_does_not_get_the_old_binaries() {
    let mock = Mock::new(&[]);
    let archive = saved_on(
        &mock,
        &uncached()
            .header("v.h", "VALUE=1")
            .source("k.cl", "#include <v.h>\nkernel void k("),
    );
    // SAFETY: we have just made the archive.
    let trusting = unsafe { archive.builder_with_binaries() }.cache(opencl_program::Cache::off());
    assert_eq!(
        run(&trusting
            .clone()
            .header("v.h", "VALUE=2")
            .build(&mock.context())
            .unwrap()),
        2
    );
    assert_eq!(
        trusting
            .define("A", 1)
            .build(&mock.context())
            .unwrap()
            .origin(),
        Origin::Source
    );
    assert_eq!(mock.count("clCreateProgramWithBinary"), 0);
}

#[test]
fn saved_choice_of_devices_is_matched_on_load() {
    let (here, elsewhere) = (
        Mock::new(&[("devices", "2")]),
        Mock::new(&[("name", "Other")]),
    );
    let context = here.context();
    let chosen = ProgramBuilder::new()
        .devices(&context.devices()[1..])
        .define("A", 1);
    let loaded = Archive::from_bytes(&Archive::new(&chosen).unwrap().to_bytes().unwrap())
        .unwrap()
        .builder();
    assert_eq!(loaded, chosen);
    let builder = loaded
        .source("k.cl", source(4))
        .cache(opencl_program::Cache::off());
    let program = builder.build(&context).unwrap();
    assert_eq!(
        context
            .devices()
            .iter()
            .map(|device| run_on(&program, device).ok())
            .collect::<Vec<_>>(),
        [None, Some(4)]
    );
    assert_has(
        &builder.build(&elsewhere.context()).unwrap().notes()[0],
        "none of the saved devices",
    );
}
