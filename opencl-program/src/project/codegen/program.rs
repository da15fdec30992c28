//! One program, with all that its module is written from.

use super::claims::{FamilyClaims, claims_of};
use super::files::Paths;
use super::merge::{Space, merge};
use super::model::{Family, LeftOut, Macros, Types};
use super::read::Member;
use crate::error::{Error, ErrorKind, Result};
use crate::pipeline::ProgramBuilder;
use crate::project::generated::digest_of;
use crate::project::varies::Varies;
use crate::text::{
    Claims, Diagnostic, OptionItem, Severity, SourceFile, SourceTree, is_word, language_of,
};
use std::collections::HashSet;

/// A program as it was given.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Given {
    pub name: String,
    pub builder: ProgramBuilder,
    pub varies: Varies,
}

pub struct ReadProgram<'a> {
    pub name: &'a str,
    pub varies: &'a Varies,
    pub family: Family,
    pub claims: FamilyClaims,
    /// The files of all combinations.
    pub tree: SourceTree,
    /// Those of the default combination.
    pub options: Vec<OptionItem>,
    /// One for each thing that is left out.
    pub warnings: Vec<Diagnostic>,
}

impl<'a> ReadProgram<'a> {
    /// There is a member for each combination.
    pub fn new(given: &'a Given, members: &[Member], types: &Types, paths: &Paths) -> Result<Self> {
        let Given {
            name,
            builder,
            varies,
        } = given;
        let tree = whole_tree(given)?;
        for axis in varies.listed().into_iter().chain(varies.free()) {
            if !uses(&axis.name, given, &tree) {
                return Err(axis.mistake(&format!(
                    "the source of `{name}` never uses `{}`",
                    axis.name
                )));
            }
        }
        let space = Space::new(varies);
        let interfaces: Vec<_> = members.iter().map(|member| &member.interface).collect();
        let (family, unmerged) = merge(&interfaces, &space, types);
        let macros: Macros = interfaces
            .iter()
            .flat_map(|own| own.macros.clone())
            .collect();

        let unread = interfaces.iter().enumerate();
        let unread = unread
            .flat_map(|(position, own)| own.left_out.iter().map(move |item| (position, item)));
        let left_out = unread.chain(unmerged.iter().map(|(position, item)| (*position, item)));

        let defaults = varies.with_defaults(builder.clone())?;
        let mut options = defaults.given_options().clone().into_items();
        // Each include has been followed.
        options.retain(|option| !matches!(option, OptionItem::IncludeDir(_)));
        // A driver may choose a later language than libclang has read. It keeps that freedom where
        // the source cannot tell, since PoCL 7.1 has no image functions in 1.2.
        if options.iter().all(|option| option.language().is_none())
            && uses("__OPENCL_C_VERSION__", given, &tree)
        {
            options.push(OptionItem::Flag(format!(
                "-cl-std={}",
                language_of(&options)
            )));
        }
        Ok(Self {
            claims: claims_of(&family, &space, &macros, types, paths),
            warnings: warnings_for(left_out, members),
            tree,
            name,
            varies,
            family,
            options,
        })
    }

    /// Calls `user` with all that the module states.
    pub fn with_claims<T>(&self, user: impl FnOnce(&Claims<'_>) -> T) -> T {
        fn borrowed(texts: &[String]) -> Vec<&str> {
            texts.iter().map(String::as_str).collect()
        }
        let listed = self.varies.listed().into_iter();
        let axes: Vec<_> = listed
            .map(|axis| (axis.name.as_str(), borrowed(axis.values())))
            .collect();
        let tables = self.claims.tables.iter();
        let tables: Vec<_> = tables
            .map(|(axes, texts)| (&axes[..], borrowed(texts)))
            .collect();
        let mut claims = Claims {
            program: self.name,
            id: 0,
            axes: &Vec::from_iter(axes.iter().map(|(name, values)| (*name, &values[..]))),
            free: &Vec::from_iter(self.varies.free().iter().map(|axis| axis.name.as_str())),
            tables: &Vec::from_iter(tables.iter().map(|(axes, texts)| (*axes, &texts[..]))),
            rows: &Vec::from_iter(self.claims.rows.iter().map(|row| row.map(String::as_str))),
        };
        claims.id = self.id_of(claims);
        user(&claims)
    }

    /// It is the same wherever the files are, and however they are saved.
    fn id_of(&self, claims: Claims<'_>) -> u64 {
        let files = self.tree.files.iter();
        let digests: Vec<u64> = files.map(|file| digest_of(&file.content.text)).collect();
        let rows = &Vec::from_iter(claims.rows.iter().map(|row| row.without_place()));
        let claims = Claims { rows, ..claims };
        digest_of(format!("{digests:?} {:?} {claims:?}", self.options).as_bytes())
    }
}

/// Whether a file or another define has this word.
fn uses(word: &str, given: &Given, tree: &SourceTree) -> bool {
    let options = given.builder.given_options();
    let values = options
        .macro_names()
        .into_iter()
        .filter_map(|name| options.value_of(name));
    let files = tree.files.iter().map(|file| &file.content.text[..]);
    let mut words = files
        .chain(values.map(str::as_bytes))
        .flat_map(|text| text.split(|&byte| !is_word(byte)));
    words.any(|own| own == word.as_bytes())
}

/// Each comes with the position of the member whose text it is in.
fn warnings_for<'a>(
    left_out: impl Iterator<Item = (usize, &'a LeftOut)>,
    members: &[Member],
) -> Vec<Diagnostic> {
    let mut seen = HashSet::new();
    let once = left_out
        .filter(|(_, item)| seen.insert((&item.place.file, item.place.line, &item.message)));
    let once: Vec<_> = once.collect();
    let locate = |items: &[(usize, &LeftOut)]| {
        let messages = items.iter().map(|(_, item)| {
            (
                Severity::Warning,
                item.message.clone(),
                Some(item.place.in_text),
            )
        });
        members[items[0].0].source.map.diagnostics_in_text(messages)
    };
    once.chunk_by(|one, next| one.0 == next.0)
        .flat_map(locate)
        .collect()
}

/// A macro may name a header, and so each combination may have files of its own.
fn whole_tree(
    Given {
        name,
        builder,
        varies,
    }: &Given,
) -> Result<SourceTree> {
    let mut tree = SourceTree::default();
    for combination in varies.combinations()? {
        tree.unite_with(&builder.clone().options(&combination).source_tree()?);
    }
    let has_odd_name = |file: &&SourceFile| {
        file.links
            .iter()
            .any(|link| str::from_utf8(&link.name).is_err())
    };
    if let Some(file) = tree.files.iter().find(has_odd_name) {
        let summary = format!(
            "the source of `{name}` cannot go into an executable: a header's name in `{}` is not UTF-8",
            file.content.name
        );
        return Err(Error::new(ErrorKind::Source, summary));
    }
    Ok(tree)
}
