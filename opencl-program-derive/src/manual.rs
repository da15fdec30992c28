//! Turns the manual's Markdown files into modules, with their links rewritten for rustdoc.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The section of the README that lists the pages.
const INDEX_HEADING: &str = "## The manual\n";
const SOURCES: &str = "../opencl-program/src/";
const EXAMPLES: &str = "../opencl-program/examples/";

/// The items of the module `manual`, for the crate in `package`.
pub fn modules(package: &Path) -> io::Result<TokenStream> {
    // A published package has its own README and docs. In the repository they are one folder up.
    let root = match package.join("README.md").exists() {
        true => package.to_owned(),
        false => package.join(".."),
    };
    let mut manual = Manual {
        docs: root.join("docs"),
        examples: BTreeMap::new(),
        files_read: Vec::new(),
    };
    let readme = manual.read(root.join("README.md"))?;
    let index = readme.split_once(INDEX_HEADING).and_then(|(_, rest)| {
        let section = rest.split("\n## ").next()?;
        Some(section[section.find('|')?..].replace("](docs/", "]("))
    });
    let index = index.ok_or_else(|| io::Error::other("the README does not list the pages"))?;

    let mut pages = TokenStream::new();
    for link in index.split("](").skip(1) {
        let file = link.split(')').next().unwrap_or_default();
        let text = manual.read(manual.docs.join(file))?;
        let (name, text) = (format_ident!("{}", module_of(file)), manual.rewrite(&text)?);
        pages.extend(quote!(#[doc = #text] pub mod #name {}));
    }
    let index = format!("The manual.\n\n{}", manual.rewrite(&index)?);

    let mut examples = TokenStream::new();
    for (name, file) in manual.examples.clone() {
        let code = manual.read(package.join("examples").join(&file))?;
        let text = format!("The source of `examples/{file}`.\n\n```rust\n{code}```");
        let name = format_ident!("{name}");
        examples.extend(quote!(#[doc = #text] pub mod #name {}));
    }
    let files = manual.files_read.iter().map(|path| path.to_string_lossy());
    Ok(quote! {
        #[doc = #index]
        pub mod manual {
            #pages
            /// The examples that the manual links to.
            pub mod examples { #examples }
            // So cargo makes the documentation again when one of them changes.
            #(const _: &str = include_str!(#files);)*
        }
    })
}

struct Manual {
    docs: PathBuf,
    /// The name and file of each example that a page links to.
    examples: BTreeMap<String, String>,
    files_read: Vec<PathBuf>,
}

impl Manual {
    fn read(&mut self, path: PathBuf) -> io::Result<String> {
        let named = |cause| io::Error::other(format!("cannot read {}: {cause}", path.display()));
        let text = fs::read_to_string(&path).map_err(named)?;
        self.files_read.push(path);
        Ok(text.replace("\r\n", "\n"))
    }

    fn rewrite(&mut self, page: &str) -> io::Result<String> {
        // Rustdoc would call such a block untested, but our own tests compile it.
        let page = page.replace("```rust,ignore", "```rust");
        let (mut text, mut rest) = (String::new(), page.as_str());
        while let Some((before, after)) = rest.split_once("](")
            && let Some((before, label)) = before.rsplit_once('[')
            && let Some((target, after)) = after.split_once(')')
        {
            text += before;
            text += &self.link(label, target)?;
            rest = after;
        }
        Ok(text + rest)
    }

    fn link(&mut self, label: &str, target: &str) -> io::Result<String> {
        let (file, anchor) = target.split_at(target.find('#').unwrap_or(target.len()));
        let target = if file.is_empty() || file.starts_with("https:") {
            target.to_owned()
        } else if file.starts_with(SOURCES) {
            format!("crate::{}", label.trim_matches('`'))
        } else if let Some(example) = file.strip_prefix(EXAMPLES) {
            let name = module_of(example);
            self.examples.insert(name.clone(), example.to_owned());
            format!("crate::manual::examples::{name}")
        } else if file.contains('/') {
            let path = file.strip_prefix("../").unwrap_or(file);
            return Ok(format!("{label} (`{path}` in the repository)"));
        } else if file.ends_with(".svg") {
            let picture = self.read(self.docs.join(file))?;
            let escaped: String = picture.bytes().map(|byte| format!("%{byte:02x}")).collect();
            format!("data:image/svg+xml,{escaped}")
        } else {
            format!("crate::manual::{}{anchor}", module_of(file))
        };
        Ok(format!("[{label}]({target})"))
    }
}

/// `moving-data.md` gives `moving_data`, and `nbody/main.rs` gives `nbody`.
fn module_of(file: &str) -> String {
    let stem = file.split(['.', '/']).next().unwrap_or_default();
    stem.replace('-', "_")
}
