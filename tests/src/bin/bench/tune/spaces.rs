//! The two matrix products that are tuned. `with_kernel_tuner.py` has the same axes and filters.

use crate::workloads::MATMUL;
use opencl_program::{ProgramBuilder, Tuner, WorkSize};

#[derive(Clone, Copy)]
pub enum Space {
    /// 120 variants.
    Small,
    /// 2,628 variants.
    Large,
}

impl Space {
    pub fn named(name: &str) -> Self {
        let found = [Self::Small, Self::Large]
            .into_iter()
            .find(|space| space.name() == name);
        found.expect("a space's name")
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Small => "small",
            Self::Large => "large",
        }
    }

    pub fn source(self) -> &'static str {
        match self {
            Self::Small => MATMUL,
            Self::Large => include_str!("../../../../bench/blocked.cl"),
        }
    }

    pub fn tuner<'a>(self, builder: ProgramBuilder) -> Tuner<'a> {
        match self {
            Self::Small => Tuner::new(builder)
                .define("TILE", [8, 16, 32])
                .define("WORK", [1, 2, 4, 8])
                .define("UNROLL", [1, 2, 4, 8, 16])
                .define("PAD", [0, 1]),
            Self::Large => Tuner::new(builder)
                .define("GROUP_X", [8, 16, 32])
                .define("GROUP_Y", [4, 8, 16])
                .define("WORK_X", [1, 2, 4, 8])
                .define("WORK_Y", [1, 2, 4, 8])
                .define("DEPTH", [8, 16, 32])
                .define("UNROLL", [1, 8])
                .define("PAD", [0, 4])
                .define("ADJACENT", [0, 1])
                .filter(|own| Ok(own.number("WORK_X")? * own.number("WORK_Y")? >= 2))
                .filter(|own| Ok(own.number("WORK_X")? > 1 || own.number("ADJACENT")? == 0))
                .filter(|own| Ok(own.number("GROUP_X")? * own.number("WORK_X")? <= 128)),
        }
    }

    /// The launch of a variant, as it prints, on matrices that are `size` wide.
    pub fn work_size(self, variant: &str, size: usize) -> WorkSize {
        let value = |axis: usize| defines_of(variant)[axis].1;
        match self {
            Self::Small => {
                let [tile, work] = [0, 1].map(value);
                WorkSize::grouped([size, size / work], [tile, tile / work])
            }
            Self::Large => {
                let [group_x, group_y, work_x, work_y] = [0, 1, 2, 3].map(value);
                WorkSize::grouped([size / work_x, size / work_y], [group_x, group_y])
            }
        }
    }
}

/// Each name and value of a variant, from how it prints.
fn defines_of(variant: &str) -> Vec<(&str, usize)> {
    let pairs = variant.split(' ').map(|pair| pair.split_once('=').unwrap());
    pairs
        .map(|(name, value)| (name, value.parse().unwrap()))
        .collect()
}

pub fn builder_of(base: ProgramBuilder, variant: &str) -> ProgramBuilder {
    let define = |builder: ProgramBuilder, (name, value)| builder.define(name, value);
    defines_of(variant).into_iter().fold(base, define)
}
