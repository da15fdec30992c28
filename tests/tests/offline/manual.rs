//! The links between the README and the pages under `docs`.

use opencl_tests::root;
use std::fs;
use std::path::Path;

/// What a link to each heading ends in, as GitHub makes it.
fn anchors_of(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let headings = text.lines().filter(|line| line.starts_with('#'));
    let anchor = |heading: &str| {
        let title = heading.trim_start_matches('#').trim().to_lowercase();
        let is_dropped = |c: char| !c.is_alphanumeric() && !" -_".contains(c);
        title.replace(is_dropped, "").replace(' ', "-")
    };
    headings.map(anchor).collect()
}

#[test]
fn every_link_leads_somewhere_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(root().join("README.md")).unwrap();
    let mut pages = vec![root().join("README.md"), root().join("CHANGELOG.md")];
    for folder in ["docs", "docs/contributing"] {
        for entry in fs::read_dir(root().join(folder))
            .unwrap()
            .map(Result::unwrap)
        {
            let name = entry.file_name().into_string().unwrap();
            if name.ends_with(".md") {
                assert!(readme.contains(&format!("]({folder}/{name}) |")), "{name}");
                pages.push(entry.path());
            }
        }
    }
    for page in pages {
        let text = fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = match file {
                "" => page.clone(),
                _ => page.with_file_name(file),
            };
            let exists = target.exists()
                && (anchor.is_empty() || anchors_of(&target).iter().any(|own| own == anchor));
            assert!(exists, "{} links to {link}", page.display());
        }
    }
}
