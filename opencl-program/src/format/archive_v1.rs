//! Version 1 of an archive's payload. `docs/contributing/formats.md` says what each field means.
//!
//! **Never change this file's types.** Their fields, in this order, are the bytes of users' files.

use super::builder_v1::{Config, SourceTree};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub name: String,
    pub config: Config,
    pub source: Option<SourceTree>,
    pub fingerprint: Option<[u8; 32]>,
    pub binaries: Vec<Binary>,
}

#[derive(Serialize, Deserialize)]
pub struct Binary {
    pub identity: Identity,
    #[serde(with = "serde_bytes")]
    pub code: Vec<u8>,
    #[serde(with = "serde_bytes")]
    pub log: Vec<u8>,
    pub kernels: Vec<Kernel>,
}

#[derive(Serialize, Deserialize)]
pub struct Identity {
    pub platform: String,
    pub platform_version: String,
    pub device: String,
    pub device_version: String,
    pub driver_version: String,
    pub address_bits: u32,
    pub extensions: String,
    pub host: String,
    pub variables: Vec<(String, String)>,
}

#[derive(Serialize, Deserialize)]
pub struct Kernel {
    pub name: String,
    pub parameters: Option<Vec<Parameter>>,
}

#[derive(Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    pub type_name: String,
    pub address: u32,
    pub access: u32,
    pub qualifiers: u64,
}
