//! Vectors, tables and halves as source code, and the builder's `undefine` and `language`.

use crate::{assert_refused, first_error, has_doubles, is, queue};
use opencl_program::bytemuck::{self, Pod};
use opencl_program::half::f16;
use opencl_program::{
    Archive, Buffer, BuildFlag, BuildOptions, CacheStatus, LanguageVersion, Program,
    ProgramBuilder, Queue, TableValue, device_info,
};
use opencl_tests::{Folder, context, kernel_writing, need, run, uncached, unsupported};

/// A program that copies each of its tables to the output.
struct Tables {
    builder: ProgramBuilder,
    copies: String,
    bytes: Vec<u8>,
}

impl Tables {
    fn with<T: TableValue + Pod>(mut self, type_name: &str, values: &[T]) -> Self {
        let start = self.bytes.len().next_multiple_of(size_of::<T>());
        self.bytes.resize(start, 0);
        self.bytes.extend(bytemuck::cast_slice::<T, u8>(values));
        let name = format!("T{start}");
        self.copies += &format!(
            "for (uint i = 0; i < sizeof {name} / sizeof *{name}; i++)
                ((global {type_name} *)(out + {start}))[i] = {name}[i];\n"
        );
        self.builder = self.builder.table(name, values);
        self
    }

    fn assert_exact(self, queue: &Queue) {
        let source = format!("kernel void k(global uchar *out) {{\n{}}}", self.copies);
        let builder = self
            .builder
            .source("k.cl", source)
            .flag(BuildFlag::WarningsAsErrors);
        let kernel = builder.build(queue.context()).unwrap().kernel("k").unwrap();
        let out = Buffer::<u8>::zeroed(queue.context(), self.bytes.len()).unwrap();
        // SAFETY: the buffer has room for all the tables.
        unsafe { queue.launch(&kernel, 1, &[&out]) }.unwrap();
        let mut pairs = queue.read(&out).unwrap().into_iter().zip(self.bytes);
        let first_wrong_byte = pairs.position(|(got, expected)| got != expected);
        assert_eq!(first_wrong_byte, None, "{}", self.copies);
    }
}

#[test]
fn table_of_each_type_has_the_hosts_exact_bits() {
    let queue = need!(queue());
    let tables = Tables {
        builder: uncached(),
        copies: String::new(),
        bytes: Vec::new(),
    };
    let floats = [0.1, -0.0, 1e-30, f32::MAX, f32::INFINITY, f32::NEG_INFINITY];
    let mut tables = tables
        .with("char", &[i8::MIN, -1, i8::MAX])
        .with("uchar", &(0..=u8::MAX).collect::<Vec<_>>())
        .with("short", &[i16::MIN, i16::MAX])
        .with("ushort", &[u16::MAX])
        .with("int", &[i32::MIN, i32::MAX])
        .with("uint", &[u32::MAX])
        .with("long", &[i64::MIN, -1, i64::MAX])
        .with("ulong", &[u64::MAX, 1])
        .with("float", &floats)
        .with("uchar4", &[[1_u8, 2, 3, 255], [4; 4]])
        .with("long2", &[[i64::MIN, 7]])
        .with("float16", &[[0.25_f32; 16]]);
    if has_doubles(&queue) {
        tables = tables
            .with("double", &[0.1_f64, 1e300, f64::NEG_INFINITY])
            .with("double2", &[[0.1_f64, 2.0]]);
    }
    tables.assert_exact(&queue);
}

#[test]
fn vectors_are_whole_expressions_and_a_table_may_hold_nan() {
    let context = need!(context());
    let builder = uncached()
        .define("V", [1.5_f32, -2.0, 4.0])
        .define("W", [1_u64 << 40, 3])
        .table("T", &[f32::NAN, 1.0])
        .source(
            "k.cl",
            kernel_writing(
                "(-V).y * 1000 + (W.x >> 40) * 100 + vec_step(V) * 10 + isnan(T[o[0] + 1])",
            ),
        );
    assert_eq!(run(&builder.build(&context).unwrap()), 2141);
}

#[test]
fn edited_table_is_recompiled_and_a_stored_one_comes_back() {
    let context = need!(context());
    let folder = Folder::with(&[("k.cl", &kernel_writing("T[1]"))]);
    let with = |value: i32| {
        folder
            .builder("k.cl")
            .table("T", &[9])
            .table("T", &[0, value])
    };
    let outcome = |program: Program| (run(&program), program.cache_status());
    assert_eq!(
        outcome(with(1).build(&context).unwrap()),
        (1, CacheStatus::Miss)
    );
    assert_eq!(
        outcome(with(2).build(&context).unwrap()),
        (2, CacheStatus::Miss)
    );
    assert_eq!(
        outcome(with(1).build(&context).unwrap()),
        (1, CacheStatus::Hit)
    );
    assert_eq!(
        run(&with(3).driver_includes(true).build(&context).unwrap()),
        3
    );
    // On PoCL 3.1 this sends the defines as options, which a table cannot be.
    assert_eq!(
        run(&with(4).define("max", "max").build(&context).unwrap()),
        4
    );

    Archive::new(&with(5))
        .unwrap()
        .save(folder.path("k.clar"))
        .unwrap();
    let stored = Archive::open(folder.path("k.clar")).unwrap();
    assert_eq!(
        run(&stored
            .builder()
            .cache(folder.cache())
            .build(&context)
            .unwrap()),
        5
    );
    let thin = Program::from_sources(&context, &[kernel_writing(1)]).unwrap();
    assert_refused(thin.build(None, stored.options()), "the table `T`");
}

#[test]
fn wrong_table_is_named_and_later_errors_keep_their_lines() {
    let context = need!(context());
    let builder = uncached().source("k.cl", format!("\n{}", kernel_writing("missing")));
    let build = |name: &str, values: &[i32]| builder.clone().table(name, values).build(&context);
    assert_refused(build("T", &[]), "the table `T` has no values");
    let both = builder.clone().define("T", 1).table("T", &[0.5]);
    assert_eq!(both.to_string(), "k.cl -D T=1 [constant double T[1]]");
    assert_refused(both.build(&context), "`T` is both a define and a table");
    assert_refused(build("T[2]", &[1]), "the table `T[2]` needs a name");
    assert_eq!(
        first_error(&build("T", &[1; 100]).unwrap_err()),
        ("k.cl".to_owned(), 2)
    );
}

#[test]
fn half_is_a_define_where_the_device_computes_with_it() {
    let context = need!(context());
    let extensions = context.device().info(device_info::Extensions).unwrap();
    if !extensions.iter().any(|name| name == "cl_khr_fp16") {
        return unsupported("cl_khr_fp16");
    }
    let source = kernel_writing("H * V.y + sizeof H * 100 + sizeof V * 1000");
    let builder = uncached()
        .define("H", f16::from_f32(1.5))
        .define("V", [f16::ZERO, f16::from_f32(8.0)])
        .source(
            "k.cl",
            format!("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n{source}"),
        );
    assert_eq!(run(&builder.build(&context).unwrap()), 4212);
}

#[test]
fn undefine_removes_our_macros_and_the_drivers_and_language_replaces_the_earlier() {
    let context = need!(context());
    let source = "#if defined A || defined M_PI_F\n#error still defined\n#endif\n";
    let builder = uncached()
        .source(
            "k.cl",
            source.to_owned() + &kernel_writing("__OPENCL_C_VERSION__ + B"),
        )
        .defines([("A", 1), ("B", 2)])
        .undefine("A")
        .undefine("M_PI_F")
        .language(LanguageVersion::Cl2_0)
        .language(LanguageVersion::Cl1_2);
    assert_eq!(run(&builder.build(&context).unwrap()), 122);
    assert_refused(builder.undefine("A B").build(&context), "not a macro name");
}

#[test]
fn last_of_two_languages_counts() {
    let context = need!(context());
    let [old, new] =
        ["-cl-std=CL1.1", "-cl-std=CL1.2"].map(|text| text.parse::<BuildOptions>().unwrap());
    let source = kernel_writing("__OPENCL_C_VERSION__");
    for (options, version) in [
        (old.clone().and(&new), 120),
        ("-cl-std=CL1.2 -cl-std=CL1.1".parse().unwrap(), 110),
    ] {
        let thin = Program::from_sources(&context, &[&source]).unwrap();
        let built = uncached()
            .source("k.cl", source.clone())
            .options(&options)
            .build(&context);
        if version == 120 && is(&context, "Clover") {
            opencl_tests::assert_has(
                built.unwrap_err(),
                "has OpenCL 1.1, which is too old for `-cl-std=CL1.2`",
            );
            continue;
        }
        thin.build(None, &options).unwrap();
        assert_eq!([run(&thin), run(&built.unwrap())], [version; 2]);
    }
}
