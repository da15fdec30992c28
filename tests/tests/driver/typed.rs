//! Generated Rust on a real driver. The kernels are in `tests/typed`.

#[path = "../../typed/generated.rs"]
pub mod generated;

use crate::{assert_refused, is, queue};
use generated::{awkward_names, particles, pictures};
use opencl_program::{
    AddressingMode, Archive, Batch, Buffer, BuildOptions, Cache, CacheStatus, ChannelOrder,
    ChannelType, Coordinates, Diagnostic, Error, ErrorCode, ErrorKind, FilterMode, Image2d,
    ImageAccess, ImageFormat, LocalArray, NullBuffer, Queue, Sampler, Severity, Worker,
};
use opencl_tests::{Folder, assert_has, clprog_path, kernel_writing, need, run, uncached};
use particles::{ChangeArgs, Kernels, Kind, Particle, Particle_anonymous0, SumArgs, WeighArgs};

fn particle() -> Particle {
    Particle {
        tag: 1,
        colour: 2,
        position: [3.0, 4.0, 5.0, 0.0],
        mass: 6.0,
        kind: Kind::HEAVY,
        trail: [[7, 8, 9], [10, 11, 12]],
        anonymous0: Particle_anonymous0::from_charge(13.0),
        ..Default::default()
    }
}

/// Runs `sum` on eight ones, which shows the group size that it was built with.
fn group_sums(kernels: &Kernels, queue: &Queue) -> Vec<i32> {
    let sums = Buffer::zeroed(queue.context(), 4).unwrap();
    let args = SumArgs {
        values: &NullBuffer,
        tile: LocalArray::new(8),
        sums: &sums,
    };
    // SAFETY: a group has 2 to 8 work-items, so the tile and the sums have room.
    unsafe { kernels.sum(queue, 8, args) }.unwrap();
    queue.read(&sums).unwrap()
}

#[test]
fn structs_unions_and_enums_arrive_and_return() {
    let queue = need!(queue());
    let context = queue.context();
    let kernels = Kernels::build(context).unwrap();
    let particles = Buffer::from_slice(context, &[particle(); 2]).unwrap();
    let args = ChangeArgs {
        shift: 0.5,
        scale: 2.0,
        kind: Kind::KIND_CHARGED,
        particles: &particles,
    };
    let second = kernels.change_builder(&queue, 1, &args).offset([1]);
    // SAFETY: the one work-item touches the second particle.
    unsafe { second.launch_with_event() }
        .unwrap()
        .wait()
        .unwrap();
    let changed = queue.read(&particles).unwrap();
    let expected = Particle {
        tag: 2,
        position: [3.0, 4.0, 7.0, f32::NAN],
        mass: 12.5,
        kind: Kind::KIND_CHARGED,
        trail: [[7, 8, 9], [10, 11, 8]],
        anonymous0: Particle_anonymous0::from_bits((-13.0_f32).to_bits()),
        ..particle()
    };
    assert_eq!(changed, [particle(), expected]);
    let moved = Particle {
        position: [3.0, 4.0, 0.0, 0.0],
        ..particle()
    };
    assert_ne!(changed[0], moved);
    let mass: particles::real = changed[1].mass;
    let printed = format!("{mass} {:?} {:?}", changed[1].kind, Kind(9));
    assert_eq!(printed, "12.5 KIND_CHARGED Kind(9)");
}

#[test]
fn struct_and_vector_arrive_by_value() {
    let queue = need!(queue());
    let context = queue.context();
    let kernels = Kernels::build(context).unwrap();
    let out = Buffer::zeroed(context, 1).unwrap();
    let args = WeighArgs {
        particle: particle(),
        axis: [1.0, 0.0, 2.0, 0.0],
        amount: 0.25,
        out: &out,
    };
    // SAFETY: the one work-item writes the one element.
    let launched = unsafe { kernels.weigh(&queue, 1, args) };
    let code = launched.as_ref().err().and_then(Error::code);
    if is(context, "rusticl") && code == Some(ErrorCode::INVALID_ARG_SIZE) {
        assert_has(launched.unwrap_err(), "pass the struct in a buffer");
        return opencl_tests::unsupported("a struct by value that ends in padding");
    }
    launched.unwrap();
    assert_eq!(queue.read(&out).unwrap(), [78.25]);
}

#[test]
fn buffer_is_optional_and_a_define_can_change_the_group() {
    let queue = need!(queue());
    let context = queue.context();
    let kernels = Kernels::build(context).unwrap();
    let group_of = |kernels: &Kernels| {
        let constants = kernels.constants(queue.device()).unwrap();
        (constants.GROUP, constants.SUM_GROUP_SIZE)
    };
    assert_eq!(group_of(&kernels), (4, [4, 1, 1]));
    assert_eq!(group_sums(&kernels, &queue), [4, 4, 0, 0]);

    let values = Buffer::from_slice(context, &[1, 2, 3, 4]).unwrap();
    let sums = Buffer::zeroed(context, 1).unwrap();
    for (values, expected) in [(Some(&values), 10), (None, 4)] {
        let args = SumArgs {
            values: &values,
            tile: LocalArray::new(4),
            sums: &sums,
        };
        // SAFETY: it is one group of four.
        unsafe { kernels.sum(&queue, 4, args) }.unwrap();
        assert_eq!(queue.read(&sums).unwrap(), [expected]);
    }

    let pairs = Kernels::build_with(context, &BuildOptions::new().define("GROUP", 2)).unwrap();
    assert_eq!(group_sums(&pairs, &queue), [2; 4]);
    assert_eq!(group_of(&pairs), (2, [2, 1, 1]));
}

#[test]
fn keywords_and_names_that_collide_reach_the_right_place() {
    use awkward_names::{BuildArgs, BuildBuilderArgs, Kernels_, LoopArgs, StepArgs, u32_};
    let queue = need!(queue());
    let context = queue.context();
    let kernels = awkward_names::Kernels::build(context).unwrap();

    let option = Buffer::zeroed(context, 1).unwrap();
    let args = BuildArgs {
        r#match: &option,
        self__: 1,
        self_: 2,
        r#fn: 3,
    };
    // SAFETY: the one work-item writes the one element.
    unsafe { kernels.build_(&queue, 1, args) }.unwrap();
    let option = queue.read(&option).unwrap()[0];
    assert_eq!((option.r#type, option.length), (123, 5));

    let late = Kernels_ {
        late: 9,
        ..Default::default()
    };
    let shapes = Buffer::from_slice(context, &[late]).unwrap();
    let packed = Buffer::<u32_>::zeroed(context, 1).unwrap();
    let args = BuildBuilderArgs {
        args: &shapes,
        queue: &packed,
        rows: &Buffer::from_slice(context, &[[1, 2], [3, 4]]).unwrap(),
    };
    // SAFETY: the one work-item touches the one element of each, and the second row.
    unsafe { kernels.build_builder(&queue, 1, args) }.unwrap();
    assert_eq!(queue.read(&shapes).unwrap()[0].corners[2].y, 3);
    // The header's struct is one type in both modules.
    let inner: particles::Particle = queue.read(&packed).unwrap()[0].inner;
    assert_eq!(inner.tag, 9);

    let bytes = Buffer::zeroed(context, 1).unwrap();
    // SAFETY: the one work-item writes the one byte.
    unsafe { kernels.r#loop(&queue, 1, LoopArgs { bytes: &bytes }) }.unwrap();
    assert_eq!(
        i32::from(queue.read(&bytes).unwrap()[0]),
        awkward_names::size_
    );

    let range = awkward_names::Range {
        max: [[1.0, 2.0, 3.0, 4.0]; 2],
        edge: awkward_names::Edge::clamp,
        ..Default::default()
    };
    let ranges = Buffer::from_slice(context, &[range]).unwrap();
    let args = awkward_names::BoundArgs { range: &&ranges };
    // SAFETY: the one work-item touches the one element.
    unsafe { kernels.bound(&queue, 1, args) }.unwrap();
    let bounded = queue.read(&ranges).unwrap()[0];
    assert_ne!(bounded, range);
    assert_eq!(bounded, awkward_names::Range { min: 3.0, ..range });

    let length = Buffer::zeroed(context, 1).unwrap();
    // SAFETY: the one work-item writes the one element.
    unsafe { kernels.step(&queue, 1, StepArgs { length: &length }) }.unwrap();
    assert_eq!(queue.read(&length).unwrap(), [awkward_names::late]);
}

#[test]
fn images_samplers_and_halves_are_arguments() {
    let queue = need!(queue());
    let context = queue.context();
    let kernels = pictures::Kernels::build(context).unwrap();
    let format = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);
    let from = Image2d::from_slice(
        context,
        ImageAccess::ReadOnly,
        format,
        [3, 1],
        &[1_u32, 2, 3],
    );
    let to = Image2d::<[u8; 4]>::zeroed(context, ImageAccess::WriteOnly, format, [3, 1]).unwrap();
    let edges = AddressingMode::CLAMP_TO_EDGE;
    let edges = Sampler::new(context, Coordinates::Pixels, edges, FilterMode::NEAREST);
    let args = pictures::ShiftArgs {
        from: &from.unwrap(),
        edges: &edges.unwrap(),
        to: &to,
    };
    // SAFETY: each work-item writes its own pixel, and reads are clamped.
    unsafe { kernels.shift(&queue, [3, 1], args) }.unwrap();
    let pixels = queue.read_image(&to).unwrap();
    assert_eq!(pixels, [2_u32, 3, 3].map(u32::to_ne_bytes));

    let wide = Buffer::zeroed(context, 1).unwrap();
    let args = pictures::WidenArgs {
        narrow: &Buffer::from_slice(context, &[0x3e00]).unwrap(),
        wide: &wide,
    };
    // SAFETY: the one work-item touches the one element of each.
    unsafe { kernels.widen(&queue, 1, args) }.unwrap();
    assert_eq!(queue.read(&wide).unwrap(), [1.5]);
}

#[test]
fn kernels_come_from_a_batch_the_cache_and_an_archive() {
    let queue = need!(queue());
    let context = queue.context();
    let folder = Folder::with(&[]);
    let builder = Kernels::builder().cache(folder.cache());
    let other = pictures::Kernels::builder().cache(Cache::off());
    let programs = Batch::new().build(context, [&builder, &other]);
    let [own, other] = [0, 1].map(|index| programs[index].as_ref().unwrap().clone());
    let hit = builder.build(context).unwrap();
    assert_eq!(hit.cache_status(), CacheStatus::Hit);

    let mut archive = Archive::new(&builder).unwrap();
    archive.add_binaries(&hit).unwrap();
    // SAFETY: the binaries have just come from this driver.
    let shipped = unsafe { archive.without_source().builder_with_binaries() };
    for program in [own, hit, shipped.build(context).unwrap()] {
        let kernels = Kernels::from_program(program).unwrap();
        assert_eq!(group_sums(&kernels, &queue), [4, 4, 0, 0]);
    }

    let unchecked = uncached().source("k.cl", "kernel void sum(int n) {}");
    for program in [other, unchecked.build(context).unwrap()] {
        let words = "not built from the `Kernels::builder` of `particles`";
        assert_refused(Kernels::from_program(program), words);
    }
}

#[test]
fn define_that_changes_a_declaration_is_told_in_plain_words() {
    const HEADER: &str = "kernels/include/particle.h";
    let context = need!(opencl_tests::context());
    let cases = [
        (
            "REAL=int",
            HEADER,
            16,
            "the field `mass` of `Particle` is not the `float`",
        ),
        (
            "TRAIL=3",
            HEADER,
            16,
            "the field `trail` of `Particle` is not the `short[2][3]`",
        ),
        (
            "EXTRA_FIELD",
            HEADER,
            16,
            "the field `colour` of `Particle` is not at byte 1",
        ),
        (
            "EXTRA_TAIL",
            HEADER,
            16,
            "`Particle` does not have the 64 bytes",
        ),
        (
            "IN_THE_GAP",
            HEADER,
            16,
            "`Particle` has a field where Rust has padding",
        ),
        ("short=ushort", HEADER, 16, "the field `trail`"),
        ("CHARGED=5", HEADER, 11, "constant `KIND_CHARGED` is not 4"),
        (
            "AMOUNT=int",
            "kernels/particles.cl",
            40,
            "the kernel `weigh` does not take",
        ),
    ];
    for (index, (define, file, line, words)) in cases.into_iter().enumerate() {
        let mut builder = Kernels::builder().options(&format!("-D{define}").parse().unwrap());
        if index == 0 {
            builder = builder.worker(Worker::at(clprog_path()));
        }
        let error = builder.build(&context).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Build);
        assert_has(&error, "a define that was given at run time");
        let mut errors = error.diagnostics().to_vec();
        errors.retain(|own| own.severity() == Severity::Error && own.location().is_some());
        // A constant or a `typedef` that has changed too is an error of its own.
        let is_its_own = |own: &Diagnostic| {
            let name = &define[..define.find('=').unwrap_or(0)];
            own.message()
                .to_uppercase()
                .contains(&format!("`{name}` IS NOT"))
        };
        errors.retain(|own| !is_its_own(own));
        let [only] = &errors[..] else {
            panic!("{error}");
        };
        assert_has(only.message(), words);
        assert_has(only.location().unwrap(), &format!("{file}:{line}"));
    }
}

#[test]
fn define_that_breaks_the_source_shows_only_that() {
    let context = need!(opencl_tests::context());
    let options = BuildOptions::new().define("TRAIL", "nope");
    let error = Kernels::build_with(&context, &options).unwrap_err();
    assert_has(&error, "nope");
    assert!(!error.to_string().contains("Rust"), "{error}");
}

#[test]
fn define_that_swaps_parameters_or_removes_a_kernel_is_refused() {
    let context = need!(opencl_tests::context());
    let with = |name: &str, value: &str| {
        Kernels::build_with(&context, &BuildOptions::new().define(name, value))
    };
    assert_refused(
        with("FACTORS", "float shift, float scale"),
        "`change` takes `shift` where Rust passes `scale`",
    );
    assert_refused(with("NO_WEIGH", ""), "has no kernel `weigh`");
}

#[test]
fn define_that_changes_a_constant_gets_its_line_for_the_manifest() {
    let context = need!(opencl_tests::context());
    for (name, value, words) in [
        ("STEPS", "4", "`STEPS` is not 8"),
        ("DAMPING", "0.25f", "`damping` is not 0.5f"),
    ] {
        let error =
            Kernels::build_with(&context, &BuildOptions::new().define(name, value)).unwrap_err();
        assert_has(&error, words);
        assert_has(&error, "under `[programs.particles.varies]`");
    }
    let error = Kernels::build_with(&context, &BuildOptions::new().define("STEPS", 4)).unwrap_err();
    assert_has(error, "add `STEPS = \"any\"`");
    // A define that changes nothing in Rust needs no line.
    Kernels::build_with(
        &context,
        &BuildOptions::new()
            .define("STEPS", "2 * 4")
            .define("UNKNOWN", 1),
    )
    .unwrap();
    assert_eq!((particles::STEPS, particles::damping), (8, 0.5));
}

#[test]
fn added_source_can_include_an_embedded_header() {
    let context = need!(opencl_tests::context());
    let builder = Kernels::builder()
        .header(
            "user.h",
            "#include \"particle.h\"\n#define BYTES sizeof(Particle)",
        )
        .source(
            "more.cl",
            format!("#include \"user.h\"\n{}", kernel_writing("BYTES")),
        );
    let kernels = Kernels::from_program(builder.build(&context).unwrap()).unwrap();
    assert_eq!(run(kernels.program()) as usize, size_of::<Particle>());
}
