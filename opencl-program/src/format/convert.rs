//! Between the types that the crate works with and those of version 1.
//!
//! Each conversion names every field of the working type, so a new field cannot be forgotten: it
//! fails to compile until it has a value for old files, and a place in new ones.

use super::contents::{ArchiveContents, ArchivedBinary, BuilderContents, Config};
use super::{archive_v1, builder_v1};
use crate::objects::info::{AccessQualifier, AddressQualifier, TypeQualifiers};
use crate::objects::{DeviceBinary, DeviceChoice, DeviceIdentity, KernelSignature, Parameter};
use crate::text::{
    Absence, BuildLog, BuildOptions, FileIndex, Fingerprint, IncludeStyle, Input, Link, NamedText,
    OptionItem, SourceFile, SourceTree, Target,
};
use std::sync::Arc;

fn convert_all<T, U: From<T>>(items: Vec<T>) -> Vec<U> {
    items.into_iter().map(U::from).collect()
}

/// Both conversions for two structs whose fields have the same names and types.
macro_rules! same_fields {
    ($working:path, $stored:path: $($field:ident),*) => {
        impl From<$working> for $stored {
            fn from(working: $working) -> Self {
                let $working { $($field),* } = working;
                Self { $($field),* }
            }
        }

        impl From<$stored> for $working {
            fn from(stored: $stored) -> Self {
                Self { $($field: stored.$field),* }
            }
        }
    };
}

// Builders and options.

impl From<BuilderContents> for builder_v1::ProgramBuilder {
    fn from(BuilderContents { sources, config }: BuilderContents) -> Self {
        Self {
            sources: convert_all(sources),
            config: config.into(),
        }
    }
}

impl From<builder_v1::ProgramBuilder> for BuilderContents {
    fn from(stored: builder_v1::ProgramBuilder) -> Self {
        Self {
            sources: convert_all(stored.sources),
            config: stored.config.into(),
        }
    }
}

impl From<Config> for builder_v1::Config {
    fn from(config: Config) -> Self {
        let Config {
            options,
            headers,
            devices,
            driver_includes,
        } = config;
        Self {
            options: options_to_v1(options),
            headers: headers.iter().cloned().map(Into::into).collect(),
            devices: devices.map(convert_all),
            driver_includes,
        }
    }
}

impl From<builder_v1::Config> for Config {
    fn from(stored: builder_v1::Config) -> Self {
        Self {
            options: options_from_v1(stored.options),
            headers: stored.headers.into_iter().map(NamedText::from).collect(),
            devices: stored.devices.map(convert_all),
            driver_includes: stored.driver_includes,
        }
    }
}

/// A table is stored as a define whose name ends in this, as no macro's can.
const TABLE_SUFFIX: &str = "[]";

/// Unchecked text has no place in the format. Callers refuse it first.
pub fn options_to_v1(options: BuildOptions) -> Vec<builder_v1::Item> {
    let convert = |item| match item {
        OptionItem::Flag(flag) => builder_v1::Item::Flag(flag),
        OptionItem::Define { name, value } => builder_v1::Item::Define { name, value },
        OptionItem::Table { name, declaration } => builder_v1::Item::Define {
            name: name + TABLE_SUFFIX,
            value: declaration,
        },
        OptionItem::Undefine(name) => builder_v1::Item::Undefine(name),
        OptionItem::IncludeDir(folder) => builder_v1::Item::IncludeDir(folder),
    };
    options.into_items().into_iter().map(convert).collect()
}

pub fn options_from_v1(stored: Vec<builder_v1::Item>) -> BuildOptions {
    let convert = |item| match item {
        builder_v1::Item::Flag(flag) => OptionItem::Flag(flag),
        builder_v1::Item::Define { name, value } => match name.strip_suffix(TABLE_SUFFIX) {
            Some(table) => OptionItem::Table {
                name: table.to_owned(),
                declaration: value,
            },
            None => OptionItem::Define { name, value },
        },
        builder_v1::Item::Undefine(name) => OptionItem::Undefine(name),
        builder_v1::Item::IncludeDir(folder) => OptionItem::IncludeDir(folder),
    };
    BuildOptions::from_items(stored.into_iter().map(convert).collect())
}

impl From<DeviceChoice> for builder_v1::DeviceChoice {
    fn from(choice: DeviceChoice) -> Self {
        let DeviceChoice {
            platform,
            name,
            ordinal,
            live: _,
        } = choice;
        Self {
            platform,
            name,
            ordinal,
        }
    }
}

impl From<builder_v1::DeviceChoice> for DeviceChoice {
    fn from(stored: builder_v1::DeviceChoice) -> Self {
        Self {
            platform: stored.platform,
            name: stored.name,
            ordinal: stored.ordinal,
            live: None,
        }
    }
}

// Sources.

same_fields!(NamedText, builder_v1::NamedText: name, text);

impl From<Input> for builder_v1::Input {
    fn from(input: Input) -> Self {
        match input {
            Input::File(path) => Self::File(path),
            Input::Text(text) => Self::Text(text.into()),
            Input::Archived(tree) => Self::Archived(Arc::unwrap_or_clone(tree).into()),
        }
    }
}

impl From<builder_v1::Input> for Input {
    fn from(stored: builder_v1::Input) -> Self {
        match stored {
            builder_v1::Input::File(path) => Self::File(path),
            builder_v1::Input::Text(text) => Self::Text(text.into()),
            builder_v1::Input::Archived(tree) => Self::Archived(Arc::new(tree.into())),
        }
    }
}

impl From<SourceTree> for builder_v1::SourceTree {
    fn from(SourceTree { files, roots }: SourceTree) -> Self {
        Self {
            files: convert_all(files),
            roots: roots.into_iter().map(|root| root.0).collect(),
        }
    }
}

impl From<builder_v1::SourceTree> for SourceTree {
    fn from(stored: builder_v1::SourceTree) -> Self {
        Self {
            files: convert_all(stored.files),
            roots: stored.roots.into_iter().map(FileIndex).collect(),
        }
    }
}

impl From<SourceFile> for builder_v1::SourceFile {
    fn from(file: SourceFile) -> Self {
        let SourceFile {
            content,
            original,
            links,
        } = file;
        Self {
            content: content.into(),
            original: original.0,
            links: convert_all(links),
        }
    }
}

impl From<builder_v1::SourceFile> for SourceFile {
    fn from(stored: builder_v1::SourceFile) -> Self {
        Self {
            content: stored.content.into(),
            original: FileIndex(stored.original),
            links: convert_all(stored.links),
        }
    }
}

impl From<Link> for builder_v1::Link {
    fn from(link: Link) -> Self {
        let Link {
            name,
            style,
            target,
        } = link;
        let target = match target {
            Target::File(file) => builder_v1::Target::File(file.0),
            Target::Unavailable(absence) => {
                builder_v1::Target::Unavailable(absence_to_v1(&absence))
            }
        };
        Self {
            name,
            quoted: style == IncludeStyle::Quoted,
            target,
        }
    }
}

impl From<builder_v1::Link> for Link {
    fn from(stored: builder_v1::Link) -> Self {
        let style = if stored.quoted {
            IncludeStyle::Quoted
        } else {
            IncludeStyle::Angled
        };
        let target = match stored.target {
            builder_v1::Target::File(file) => Target::File(FileIndex(file)),
            builder_v1::Target::Unavailable(reason) => {
                Target::Unavailable(absence_from_v1(&stored.name, reason).into())
            }
        };
        Self {
            name: stored.name,
            style,
            target,
        }
    }
}

/// Version 1 has one string for every absence. For a header that was not found, that is this mark,
/// the name, a backtick and the remark, however messages may be worded.
const NOT_FOUND_IN_V1: &str = "cannot find `";

fn absence_to_v1(absence: &Absence) -> String {
    match absence {
        Absence::NotFound { name, remark } => format!("{NOT_FOUND_IN_V1}{name}`{remark}"),
        Absence::Unreadable(reason) => reason.clone(),
    }
}

fn absence_from_v1(name: &[u8], stored: String) -> Absence {
    let name = String::from_utf8_lossy(name).into_owned();
    match stored.strip_prefix(&format!("{NOT_FOUND_IN_V1}{name}`")) {
        Some(remark) => Absence::NotFound {
            name,
            remark: remark.to_owned(),
        },
        None => Absence::Unreadable(stored),
    }
}

// Archives and binaries.

impl From<ArchiveContents> for archive_v1::Contents {
    fn from(contents: ArchiveContents) -> Self {
        let ArchiveContents {
            name,
            config,
            source,
            fingerprint,
            binaries,
        } = contents;
        Self {
            name,
            config: config.into(),
            source: source.map(|tree| Arc::unwrap_or_clone(tree).into()),
            fingerprint: fingerprint.map(|fingerprint| fingerprint.0),
            binaries: binaries.into_iter().map(|binary| binary.0.into()).collect(),
        }
    }
}

impl From<archive_v1::Contents> for ArchiveContents {
    fn from(stored: archive_v1::Contents) -> Self {
        let binaries = stored.binaries.into_iter().map(DeviceBinary::from);
        Self {
            name: stored.name,
            config: stored.config.into(),
            source: stored.source.map(|tree| Arc::new(tree.into())),
            fingerprint: stored.fingerprint.map(Fingerprint),
            binaries: binaries.map(ArchivedBinary).collect(),
        }
    }
}

impl From<DeviceBinary> for archive_v1::Binary {
    fn from(binary: DeviceBinary) -> Self {
        let DeviceBinary {
            identity,
            code,
            log,
            kernels,
        } = binary;
        Self {
            identity: identity.into(),
            code,
            log: log.as_bytes().to_vec(),
            kernels: convert_all(kernels),
        }
    }
}

impl From<archive_v1::Binary> for DeviceBinary {
    fn from(stored: archive_v1::Binary) -> Self {
        Self {
            identity: stored.identity.into(),
            code: stored.code,
            log: BuildLog::new(stored.log),
            kernels: convert_all(stored.kernels),
        }
    }
}

same_fields!(DeviceIdentity, archive_v1::Identity:
    platform, platform_version, device, device_version, driver_version, address_bits, extensions,
    host, variables
);

impl From<KernelSignature> for archive_v1::Kernel {
    fn from(KernelSignature { name, parameters }: KernelSignature) -> Self {
        Self {
            name,
            parameters: parameters.map(convert_all),
        }
    }
}

impl From<archive_v1::Kernel> for KernelSignature {
    fn from(stored: archive_v1::Kernel) -> Self {
        Self {
            name: stored.name,
            parameters: stored.parameters.map(convert_all),
        }
    }
}

impl From<Parameter> for archive_v1::Parameter {
    fn from(parameter: Parameter) -> Self {
        let Parameter {
            name,
            type_name,
            address,
            access,
            qualifiers,
        } = parameter;
        Self {
            name,
            type_name,
            address: address.to_raw(),
            access: access.to_raw(),
            qualifiers: qualifiers.bits(),
        }
    }
}

impl From<archive_v1::Parameter> for Parameter {
    fn from(stored: archive_v1::Parameter) -> Self {
        Self {
            name: stored.name,
            type_name: stored.type_name,
            address: AddressQualifier::from_raw(stored.address),
            access: AccessQualifier::from_raw(stored.access),
            qualifiers: TypeQualifiers::from_bits_retain(stored.qualifiers),
        }
    }
}
