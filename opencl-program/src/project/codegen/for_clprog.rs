//! What `clprog` asks of the generator, apart from Rust.

use super::clang::{Bodies, Clang};
use super::files::{Anchor, Paths};
use super::jobs::read_all;
use super::program::{Given, ReadProgram};
use super::read::{MAX_DEVICE_MACROS, MAX_OPERATORS, usual_device};
use crate::error::Result;
use crate::pipeline::ProgramBuilder;
use crate::project::manifest::Manifest;
use crate::project::varies::Varies;
use crate::text::{BuildOptions, CHECKS_NAME, DeviceMacro, Outline, flags_for_clang, folder_of};

/// A combination, as each axis with its value. A switch that is off has none.
pub type NamedCombination = Vec<(String, Option<String>)>;

/// The combinations of the axes that `pinned` says nothing about.
///
/// # Errors
/// As for [`Varies::combinations`].
pub fn combinations_beside(
    varies: &Varies,
    pinned: &BuildOptions,
) -> Result<Vec<NamedCombination>> {
    let mut open = Varies::new();
    for axis in varies.listed() {
        if !pinned.macro_names().contains(axis.name.as_str()) {
            open.add(axis.clone());
        }
    }
    let named = |options: &BuildOptions| {
        let names = open.names().into_iter();
        names
            .map(|name| (name.to_owned(), options.value_of(name).map(str::to_owned)))
            .collect()
    };
    Ok(open.combinations()?.iter().map(named).collect())
}

/// Makes `builder`, which is a manifest's program with any more options, end in the checks of that
/// program's generated module. `Kernels::from_program` accepts what it builds.
///
/// # Errors
/// If no Rust can be generated for the program, or the options are not one of its combinations.
pub fn with_checks(
    manifest: &Manifest,
    name: &str,
    builder: ProgramBuilder,
) -> Result<ProgramBuilder> {
    let given = Given {
        name: name.to_owned(),
        builder: manifest.program(name)?,
        varies: manifest.varies(name)?.clone(),
    };
    let folder = folder_of(manifest.path());
    let paths = Paths::new(Anchor::Package, folder, folder)?;
    // A driver is about to read the bodies.
    let (members, types) = read_all(std::slice::from_ref(&given), Bodies::Skip)?;
    let program = ReadProgram::new(&given, &members[0], &types, &paths)?;

    let generated = BuildOptions::from_items(program.options.clone());
    let checks =
        program.with_claims(|claims| claims.checks(builder.given_options(), &generated))?;
    // The generator may have added one.
    let all = generated.and(builder.given_options()).into_items();
    let language = Vec::from_iter(all.into_iter().rfind(|option| option.language().is_some()));
    Ok(builder
        .options(&BuildOptions::from_items(language))
        .source(CHECKS_NAME, checks))
}

/// The same builder, with a vendor's macro defined if libclang then finds fewer mistakes. Some
/// programs are whole only on one vendor's devices or another's.
pub fn as_for_best_vendor(builder: ProgramBuilder) -> ProgramBuilder {
    match vendor_with_fewest_mistakes(&builder) {
        Ok(Some(name)) => builder.define(name, 1),
        Ok(None) | Err(_) => builder,
    }
}

/// The macro of a vendor's with which the program has fewer mistakes than on the usual device.
fn vendor_with_fewest_mistakes(builder: &ProgramBuilder) -> Result<Option<String>> {
    let source = builder.resolve()?;
    let outline = Outline::new(source.text());
    let macros = outline.device_macros(&[]);
    let vendors: Vec<_> = macros.iter().filter(|own| !own.is_from_khronos()).collect();
    if vendors.is_empty()
        || macros.len() > MAX_DEVICE_MACROS
        || outline.overlong_expression(MAX_OPERATORS).is_some()
    {
        return Ok(None);
    }
    let clang = Clang::load()?;
    let flags = flags_for_clang(&builder.given_options().clone().into_items());
    let count = |flipped: &[&DeviceMacro]| -> Result<usize> {
        let unit = clang.parse(
            &usual_device(&macros, flipped),
            source.text(),
            &flags,
            Bodies::Parse,
        )?;
        Ok(unit.errors().len())
    };
    let (mut fewest, mut best) = (count(&[])?, None);
    for vendor in vendors {
        if fewest == 0 {
            break;
        }
        let own = count(&[vendor])?;
        if own < fewest {
            (fewest, best) = (own, Some(vendor.0.clone()));
        }
    }
    Ok(best)
}
