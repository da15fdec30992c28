//! Reading a SPIR-V module far enough to set its specialization constants.
//!
//! We write the values into the module as its defaults, and do not give them to the driver. Rusticl
//! leaves given values out of its binaries, and OpenCL before 2.2 has no call for them.

use super::options::{BuildFlag, BuildOptions, OptionItem};
use std::collections::{BTreeMap, HashMap, HashSet};

/// The values of specialization constants, by their IDs.
pub type Constants = BTreeMap<u32, Vec<u8>>;

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

// The numbers of the SPIR-V specification.
const MEMORY_MODEL: u32 = 14;
const ENTRY_POINT: u32 = 15;
const TYPE_INT: u32 = 21;
const TYPE_FLOAT: u32 = 22;
const SPEC_CONSTANT_TRUE: u32 = 48;
const SPEC_CONSTANT_FALSE: u32 = 49;
const SPEC_CONSTANT: u32 = 50;
const FUNCTION: u32 = 54;
const FUNCTION_END: u32 = 56;
const FUNCTION_CALL: u32 = 57;
const DECORATE: u32 = 71;
const SPEC_ID: u32 = 1;

/// Whether these first bytes of a file are those of a module.
#[must_use]
pub fn starts_as_spirv(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_ne_bytes())
}

struct Instruction<'a> {
    /// Its position in the module, in words.
    at: usize,
    opcode: u32,
    operands: &'a [u32],
}

/// One specialization constant of a module.
struct Slot {
    id: u32,
    /// The position of its instruction, in words.
    at: usize,
    /// `None` for a boolean.
    bytes: Option<usize>,
}

/// The module with the `constants` set. The error follows the module's name.
pub fn specialize(module: &[u8], constants: &Constants) -> Result<Vec<u8>, String> {
    if !starts_as_spirv(module) {
        return Err("is not a SPIR-V module in this machine's byte order".to_owned());
    }
    let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(module);
    let slots = instructions(&words)
        .filter(|instructions| module.len().is_multiple_of(4) && is_whole(instructions))
        .and_then(|instructions| find_slots(&instructions))
        .ok_or("is cut short or damaged")?;
    if let Some(id) = constants.keys().find(|id| !slots.contains_key(id)) {
        let known: Vec<_> = slots.keys().collect();
        return Err(format!(
            "has no specialization constant {id}. It has {known:?}"
        ));
    }
    for (id, value) in constants {
        for slot in &slots[id] {
            slot.set(&mut words, value)?;
        }
    }
    Ok(bytemuck::cast_slice(&words).to_vec())
}

/// `None` unless they fill the module exactly.
fn instructions(words: &[u32]) -> Option<Vec<Instruction<'_>>> {
    let mut all = Vec::new();
    let mut at = HEADER_WORDS;
    while let Some(&first) = words.get(at) {
        let end = at + (first >> 16) as usize;
        all.push(Instruction {
            at,
            opcode: first & 0xffff,
            operands: words.get(at + 1..end)?,
        });
        at = end;
    }
    Some(all)
}

/// Whether every kernel, and every function that is called, is there to its end.
fn is_whole(instructions: &[Instruction<'_>]) -> bool {
    let (mut needed, mut ended) = (HashSet::new(), HashSet::new());
    let mut current = None;
    for instruction in instructions {
        match (instruction.opcode, instruction.operands) {
            (ENTRY_POINT, &[_, function, ..]) | (FUNCTION_CALL, &[_, _, function, ..]) => {
                needed.insert(function);
            }
            (FUNCTION, &[_, function, ..]) => current = Some(function),
            (FUNCTION_END, _) => ended.extend(current.take()),
            _ => {}
        }
    }
    let has_start = (instructions.iter()).any(|instruction| instruction.opcode == MEMORY_MODEL);
    has_start && current.is_none() && needed.is_subset(&ended)
}

/// By their IDs. `None` if a constant does not fit its type.
fn find_slots(instructions: &[Instruction<'_>]) -> Option<BTreeMap<u32, Vec<Slot>>> {
    let mut spec_ids = HashMap::new();
    let mut bytes_of_types = HashMap::new();
    let mut slots = BTreeMap::<_, Vec<_>>::new();
    for &Instruction {
        at,
        opcode,
        operands,
    } in instructions
    {
        let (result, bytes) = match (opcode, operands) {
            (DECORATE, &[target, SPEC_ID, id]) => {
                spec_ids.insert(target, id);
                continue;
            }
            (TYPE_INT | TYPE_FLOAT, &[result, bits, ..]) => {
                bytes_of_types.insert(result, bits as usize / 8);
                continue;
            }
            (SPEC_CONSTANT_TRUE | SPEC_CONSTANT_FALSE, &[_, result]) => (result, None),
            (SPEC_CONSTANT, &[of_type, result, ref value @ ..]) => {
                let bytes = bytes_of_types.get(&of_type).copied();
                (
                    result,
                    Some(bytes.filter(|bytes| bytes.div_ceil(4) == value.len())?),
                )
            }
            _ => continue,
        };
        if let Some(&id) = spec_ids.get(&result) {
            slots.entry(id).or_default().push(Slot { id, at, bytes });
        }
    }
    Some(slots)
}

impl Slot {
    fn set(&self, words: &mut [u32], value: &[u8]) -> Result<(), String> {
        let Self { id, at, bytes } = *self;
        let expected = bytes.unwrap_or(1);
        if value.len() != expected {
            return Err(format!(
                "has a specialization constant {id} of {expected} bytes, and was given {}",
                value.len()
            ));
        }
        if bytes.is_none() {
            let opcode = match value {
                [0] => SPEC_CONSTANT_FALSE,
                _ => SPEC_CONSTANT_TRUE,
            };
            words[at] = words[at] & !0xffff | opcode;
            return Ok(());
        }
        // A number starts with its lowest word, and a narrow one has zeros above it.
        let mut lowest_first = value.to_vec();
        if cfg!(target_endian = "big") {
            lowest_first.reverse();
        }
        for (word, part) in words[at + 3..].iter_mut().zip(lowest_first.chunks(4)) {
            *word = (part.iter().rev()).fold(0, |word, &byte| word << 8 | u32::from(byte));
        }
        Ok(())
    }
}

/// The first of the options that only a source can follow, in words. A driver would ignore it.
pub fn option_for_sources(options: &BuildOptions) -> Option<String> {
    let single_precision = BuildFlag::SinglePrecisionConstant.to_string();
    options.items().iter().find_map(|item| match item {
        OptionItem::Flag(flag) if item.language().is_some() || *flag == single_precision => {
            Some(format!("the option `{flag}`"))
        }
        OptionItem::Flag(_) => None,
        OptionItem::Define { name, .. } => Some(format!("the define `{name}`")),
        OptionItem::Undefine(name) => Some(format!("undefining `{name}`")),
        OptionItem::Table { name, .. } => Some(format!("the table `{name}`")),
        OptionItem::IncludeDir(folder) => {
            Some(format!("the include folder `{}`", folder.display()))
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Constants 1 to 3 are a `bool`, a `short` and a `long`.
    fn module(boolean: u32, short: u32, long: [u32; 2]) -> Vec<u8> {
        let instructions: [&[u32]; 12] = [
            &[MEMORY_MODEL, 2, 2],
            &[ENTRY_POINT, 6, 1, 0],
            &[DECORATE, 11, SPEC_ID, 1],
            &[DECORATE, 12, SPEC_ID, 2],
            &[DECORATE, 13, SPEC_ID, 3],
            &[TYPE_INT, 7, 16, 0],
            &[TYPE_INT, 8, 64, 0],
            &[boolean, 6, 11],
            &[SPEC_CONSTANT, 7, 12, short],
            &[SPEC_CONSTANT, 8, 13, long[0], long[1]],
            &[FUNCTION, 2, 1, 0, 3],
            &[FUNCTION_END],
        ];
        let mut words = vec![MAGIC, 0x1_0000, 0, 14, 0];
        for instruction in instructions {
            words.push((instruction.len() as u32) << 16 | instruction[0]);
            words.extend(&instruction[1..]);
        }
        bytemuck::cast_slice(&words).to_vec()
    }

    #[test]
    fn values_of_each_width_become_the_defaults() {
        let constants = Constants::from([
            (1, vec![2]),
            (2, (-2_i16).to_ne_bytes().to_vec()),
            (3, (5_u64 << 32 | 4).to_ne_bytes().to_vec()),
        ]);
        let set = specialize(&module(SPEC_CONSTANT_FALSE, 9, [9, 9]), &constants);
        assert_eq!(set, Ok(module(SPEC_CONSTANT_TRUE, 0xfffe, [4, 5])));
    }

    #[test]
    fn every_cut_is_refused_and_no_damage_panics() {
        let whole = module(SPEC_CONSTANT_TRUE, 1, [2, 3]);
        let constants = Constants::from([(1, vec![0]), (3, vec![0; 8])]);
        for at in 0..whole.len() {
            assert!(specialize(&whole[..at], &constants).is_err(), "{at}");
            for byte in [0, 1, 4, 50, 255] {
                let mut damaged = whole.clone();
                damaged[at] = byte;
                let set = specialize(&damaged, &constants);
                assert!(set.map_or(true, |set| set.len() == whole.len()));
            }
        }
    }
}
