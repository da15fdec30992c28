//! How clangd is to read each file of a program.
//!
//! A driver reads a program as one text, and clangd reads one file at a time. So each file's
//! command has an `-include` for what a driver has read by the time it gets there.

use super::arguments::{LIKE_A_DRIVER, flags_for_clang, language_of};
use super::outline::Outline;
use crate::error::{Error, Result};
use crate::text::includes::{ResolvedSource, absolute_if_possible};
use crate::text::options::{BuildFlag, BuildOptions};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// The most headers that one command includes ahead. Without a limit, the commands for a file with
/// thousands of includes would fill the memory.
const MAX_EARLIER_HEADERS: usize = 100;

/// Each source's command names all the sources before it, so the commands grow with the square of
/// this.
const MAX_SOURCES: usize = 2000;

/// An entry of `compile_commands.json`, from
/// [`ProgramBuilder::compile_commands`](crate::ProgramBuilder::compile_commands). It needs the
/// feature `codegen`.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct CompileCommand {
    file: PathBuf,
    arguments: Vec<String>,
}

impl CompileCommand {
    /// The source or header, as the builder reaches it.
    #[must_use]
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The command line, `clang` first. Its relative paths start at the working directory.
    #[must_use]
    pub fn arguments(&self) -> &[String] {
        &self.arguments
    }

    /// One for each file of `resolved`. Without that, one for each of `sources`.
    pub(crate) fn for_program<'a>(
        sources: impl Iterator<Item = &'a Path>,
        resolved: Option<&'a ResolvedSource>,
        options: &BuildOptions,
    ) -> Result<Vec<Self>> {
        let shared = shared_arguments(options, resolved)?;
        let mut inclusions: Vec<(&Path, usize)> = Vec::new();
        match resolved.filter(|source| !source.is_left_to_driver()) {
            Some(source) => {
                let on_disk: HashSet<&Path> = source.files().iter().map(AsRef::as_ref).collect();
                let all = source.map.inclusions().into_iter();
                inclusions.extend(all.map(|(name, depth)| (Path::new(name), depth)));
                inclusions.retain(|(file, _)| on_disk.contains(file));
            }
            None => inclusions.extend(sources.map(|file| (file, 0))),
        }

        let source_count = inclusions.iter().filter(|(_, depth)| *depth == 0).count();
        if source_count > MAX_SOURCES {
            return Err(Error::invalid(format!(
                "a program of {source_count} sources has too many for compile commands, which take up \
                 to {MAX_SOURCES}"
            )));
        }
        let absolute: HashMap<&Path, String> = (inclusions.iter())
            .map(|&(file, _)| (file, as_argument(file)))
            .collect();
        let mut commands = Vec::new();
        for (file, earlier_files) in with_earlier_files(&inclusions) {
            let mut arguments = shared.clone();
            for earlier in earlier_files {
                arguments.extend(["-include".to_owned(), absolute[earlier].clone()]);
            }
            arguments.extend(["-c".to_owned(), as_argument(file)]);
            let file = file.to_owned();
            commands.push(Self { file, arguments });
        }
        Ok(commands)
    }
}

/// What the commands for all files start with.
fn shared_arguments(
    options: &BuildOptions,
    resolved: Option<&ResolvedSource>,
) -> Result<Vec<String>> {
    let is_cpp = language_of(options.items()).contains("++");
    let mut arguments = vec!["clang".to_owned()];
    arguments.push(if is_cpp { "-xclcpp" } else { "-xcl" }.to_owned());
    arguments.extend(LIKE_A_DRIVER.map(str::to_owned));
    arguments.extend(flags_for_clang(options.items()));
    if options.has_flag(BuildFlag::NoWarnings) {
        arguments.push(BuildFlag::NoWarnings.to_string());
    }
    // Our target has the extensions of several vendors at once, and lacks their functions.
    let tested = resolved.map(|source| Outline::new(source.text()).device_macros(&[]));
    let vendors = tested.iter().flatten().filter(|own| own.is_a_vendors());
    arguments.extend(vendors.map(|own| format!("-U{}", own.0)));
    arguments.extend(options.preprocessor_arguments()?);
    Ok(arguments)
}

/// Absolute, so that it cannot be taken for a flag or be looked for in the include folders.
fn as_argument(file: &Path) -> String {
    absolute_if_possible(file).display().to_string()
}

/// Each file once, with the files that have ended before it begins. Those that another of them
/// includes are left out. An inclusion is a file with its depth, which is 0 for a source.
fn with_earlier_files<'a>(inclusions: &[(&'a Path, usize)]) -> Vec<(&'a Path, Vec<&'a Path>)> {
    let mut open: Vec<(&Path, usize)> = Vec::new();
    let mut ended: Vec<(&Path, usize)> = Vec::new();
    let mut seen = HashSet::new();
    let mut files = Vec::new();
    for &(file, depth) in inclusions {
        while let Some(closed) = open.pop_if(|(_, own_depth)| *own_depth >= depth) {
            // It stands for the headers that it has included.
            while ended.pop_if(|(_, inner)| *inner > closed.1).is_some() {}
            ended.push(closed);
        }
        if seen.insert(file) {
            let sources = ended.partition_point(|(_, depth)| *depth == 0);
            let earlier = ended.iter().take(sources + MAX_EARLIER_HEADERS);
            files.push((file, earlier.map(|(earlier, _)| *earlier).collect()));
        }
        open.push((file, depth));
    }
    files
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_comes_after_those_that_have_ended_and_not_after_its_includers() {
        let inclusions = [
            ("a", 0),
            ("h", 1),
            ("i", 2),
            ("j", 1),
            ("b", 0),
            ("h", 1),
            ("k", 1),
        ];
        let inclusions = inclusions.map(|(name, depth)| (Path::new(name), depth));
        let described: Vec<String> = with_earlier_files(&inclusions)
            .iter()
            .map(|(file, earlier)| format!("{file:?}{earlier:?}").replace('"', ""))
            .collect();
        assert_eq!(described, ["a[]", "h[]", "i[]", "j[h]", "b[a]", "k[a, h]"]);
    }
}
