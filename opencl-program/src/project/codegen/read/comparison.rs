//! From one combination's readings to an interface that is true of every device.

use super::draft::Draft;
use super::extensions::{EXTENSIONS, Extension, extensions_for, is_on_every_device};
use crate::project::codegen::clang::Value;
use crate::project::codegen::model::{
    Alias, Constant, Found, Interface, Kernel, LeftOut, Origin, OwnType, Place, Scalar, TypeId,
    Types, by_key, by_name,
};
use crate::text::{Dependence, Guard, Outline, is_known_in_constants};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

pub struct Comparison<'a> {
    /// One for each device that can have the program. Rust follows the first.
    drafts: &'a [Draft],
    /// Those of the drafts.
    interfaces: Vec<&'a Interface>,
    /// What the first device gets with other values of the "any" axes.
    second_values: &'a [Interface],
    types: &'a Types,
    outline: &'a Outline,
    /// Those of all readings.
    functions: Vec<Range<usize>>,
    dependence: Dependence<'a>,
    /// The names that differ between any of those.
    differing: HashSet<&'a str>,
    /// For each of the extensions, the macros that need it.
    needing: [HashSet<&'a str>; 2],
    may_be_code: HashSet<&'a str>,
    /// The names that the code uses, and all that those are made from.
    used: HashSet<&'a str>,
}

impl<'a> Comparison<'a> {
    /// `open` are the macros that a device or the user may set. Every device that can have this
    /// combination has the types in `chosen_types`.
    pub fn new(
        drafts: &'a mut [Draft],
        second_values: &'a [Interface],
        open: &[&str],
        chosen_types: &[&str],
        outline: &'a Outline,
        types: &'a Types,
    ) -> Self {
        let declared = drafts
            .iter_mut()
            .flat_map(|draft| std::mem::take(&mut draft.declared));
        let declared: Vec<_> = declared.collect();
        let drafts = &*drafts;
        let interfaces: Vec<_> = drafts.iter().map(|draft| &draft.interface).collect();
        let all: Vec<_> = interfaces.iter().copied().chain(second_values).collect();
        let differing = differing_names(&all, types);
        let changing: HashSet<&str> = open.iter().chain(&differing).copied().collect();
        let dependence = outline.dependence(&changing, &declared);
        let names: HashSet<_> = declared
            .iter()
            .flat_map(|own| &own.names)
            .map(String::as_str)
            .collect();
        let needing = |extension: Extension| match chosen_types.contains(&"double")
            && extension.has("double")
        {
            true => HashSet::new(),
            // `sizeof(half)` needs no extension.
            false => {
                outline.macros_with(|word, is_own| !is_own && word != "half" && extension.has(word))
            }
        };
        Self {
            used: dependence.names_used_in(std::iter::once(0..usize::MAX)),
            dependence,
            needing: EXTENSIONS.map(needing),
            may_be_code: outline.macros_that_may_be_code(|word| {
                is_known_in_constants(word) || names.contains(word)
            }),
            functions: drafts
                .iter()
                .flat_map(|draft| draft.functions.clone())
                .collect(),
            outline,
            drafts,
            interfaces,
            second_values,
            types,
            differing,
        }
    }

    pub fn into_interface(self) -> Interface {
        let mut interface = Interface::default();
        for own in &self.interfaces {
            interface.macros.extend(own.macros.clone());
            interface.left_out.extend(own.left_out.iter().cloned());
        }
        let constants = by_name(&self.interfaces, |own| &own.constants);
        interface.constants = constants
            .iter()
            .filter_map(|found| self.constant(found))
            .collect();
        let takers = self.add_kernels(&mut interface);
        interface.types = self.types(&takers);
        interface.aliases = self.aliases(&interface.kernels);
        let ids: HashSet<TypeId> = interface.types.iter().map(|own| own.id).collect();
        interface
            .aliases
            .retain(|alias| alias.meaning.defined().is_none_or(|id| ids.contains(&id)));
        interface
    }

    fn may_change(&self, name: &str) -> bool {
        self.differing.contains(name) || self.dependence.may_change(name)
    }

    /// `None` if we cannot tell a compiler where it is. There is a place for each reading that has
    /// it.
    fn condition_for(&self, places: impl ExactSizeIterator<Item = &'a Place>) -> Option<String> {
        let is_in_all = places.len() == self.drafts.len();
        match self.dependence.guard_of(places.map(|place| place.offset)) {
            Guard::If(condition) => Some(condition),
            Guard::Always | Guard::Unknown => is_in_all.then(String::new),
        }
    }

    /// `None` for one that no check could find on every device.
    fn constant(&self, found: &Found<'a, Constant>) -> Option<Constant> {
        let mut constant = found[0].1.clone();
        constant.presence.may_change = self.may_change(&constant.name);
        if constant.presence.may_change {
            constant.scalar = Scalar::holding_all(found.iter().map(|(_, own)| own.scalar));
        }
        constant.presence.may_be_missing = found.len() < self.drafts.len();
        if found.iter().all(|(_, own)| own.origin == Origin::Macro) {
            self.as_macro(constant, found.len())
        } else {
            self.as_declared(constant, found)
        }
    }

    /// `count` readings have it as a number.
    fn as_macro(&self, mut constant: Constant, count: usize) -> Option<Constant> {
        let Constant {
            name,
            scalar,
            value,
            presence,
            ..
        } = &mut constant;
        // Elsewhere it is defined as something else.
        let defining = self
            .interfaces
            .iter()
            .filter(|own| own.macros.contains_key(name));
        if defining.count() > count
            || presence.may_change && self.may_be_code.contains(name.as_str())
        {
            return None;
        }
        let mut conditions = Vec::new();
        for (extension, needing) in EXTENSIONS.iter().zip(&self.needing) {
            // A literal such as `1.0` is a `float` where there is no `double`, and `1.0h` is an
            // error.
            if needing.contains(name.as_str()) || scalar.c == "half" && extension.has("half") {
                conditions.push(extension.condition.to_owned());
            }
        }
        // Without `double`, `1e300` is infinite. That matters only if the code uses it.
        if conditions.is_empty() && is_beyond_float(*value) {
            presence.may_change |= self.used.contains(name.as_str());
            conditions.extend((!presence.may_change).then(|| EXTENSIONS[0].condition.to_owned()));
        }
        presence.when = conditions.join(" && ");
        presence.may_be_missing |=
            !conditions.is_empty() || presence.may_change && !self.dependence.always_defines(name);
        conditions.push(format!("defined({name})"));
        constant.exists_when = Some(conditions.join(" && "));
        Some(constant)
    }

    /// For a variable or an enum's constant.
    fn as_declared(&self, mut constant: Constant, found: &Found<'a, Constant>) -> Option<Constant> {
        let exact = self.outline.exact_guard_of(&constant.name, &self.functions);
        let seen = self
            .dependence
            .guard_of(found.iter().map(|(_, own)| own.place.offset));
        let may_be_missing = &mut constant.presence.may_be_missing;
        *may_be_missing |= exact != Guard::Always && seen != Guard::Always;
        match exact {
            Guard::If(condition) => constant.exists_when = Some(condition),
            Guard::Always | Guard::Unknown if *may_be_missing => return None,
            Guard::Always | Guard::Unknown => {}
        }
        Some(constant)
    }

    /// Returns each type that a kernel takes, with the `when` of each such kernel.
    fn add_kernels(&self, interface: &mut Interface) -> HashMap<TypeId, BTreeSet<String>> {
        let left_out: HashSet<String> = interface
            .left_out
            .iter()
            .map(|own| own.name.clone())
            .collect();
        let mut takers: HashMap<TypeId, BTreeSet<String>> = HashMap::new();
        let mut taken_by_name = HashMap::new();
        for found in by_name(&self.interfaces, |own| &own.kernels) {
            let kernel = self.kernel(&found);
            if found.len() < self.drafts.len() && left_out.contains(&kernel.name) {
                continue;
            }
            let taken = kernel.taken_types(self.types);
            let named = taken
                .iter()
                .filter_map(|id| Some((self.types[*id].c_name.as_ref()?, *id)));
            let is_another = |(name, id): &(&String, TypeId)| {
                taken_by_name.get(name).is_some_and(|first| first != id)
            };
            if let Some(name) = named.clone().filter(is_another).map(|(name, _)| name).min() {
                let reason =
                    format!("on the devices that have it, `{name}` is not what it is in Rust");
                interface.left_out.push(LeftOut::new(
                    "kernel",
                    &kernel.name,
                    kernel.place,
                    &reason,
                ));
                continue;
            }
            taken_by_name.extend(named);
            for &id in &taken {
                takers
                    .entry(id)
                    .or_default()
                    .insert(kernel.presence.when.clone());
            }
            interface.kernels.push(kernel);
        }
        takers
    }

    fn kernel(&self, found: &Found<'a, Kernel>) -> Kernel {
        let mut kernel = found[0].1.clone();
        let guard = self
            .dependence
            .guard_of(found.iter().map(|(_, own)| own.place.offset));
        if found.len() < self.drafts.len() || guard != Guard::Always {
            kernel.presence.may_be_missing = true;
            (kernel.only, kernel.presence.when) = match guard {
                Guard::If(condition) => (format!("under `#if {condition}`"), condition),
                _ => (
                    "on some devices".to_owned(),
                    extensions_for(&kernel.parameters),
                ),
            };
            if kernel.parameters.iter().all(is_on_every_device) {
                kernel.presence.when.clear();
            }
        }

        let with_second_values = self.second_values.iter().flat_map(|own| &own.kernels);
        let with_second_values = with_second_values.filter(|other| other.name == kernel.name);
        let mut all = found.iter().map(|(_, own)| *own).chain(with_second_values);
        let attributes_may_change = |&(reading, own): &(usize, &Kernel)| {
            let parts = &self.drafts[reading].signatures[&own.name].around;
            parts.iter().any(|part| {
                self.dependence
                    .may_change_in(part.clone(), own.place.offset)
            })
        };
        kernel.presence.may_change = all.any(|other| other.group_size != kernel.group_size)
            || kernel.group_size.is_some() && found.iter().any(attributes_may_change);
        // Whether it has a size at all is then known only from the built program.
        if found.iter().any(|(_, own)| own.group_size.is_none()) {
            kernel.group_size = None;
        }
        kernel
    }

    /// The first reading's, and those that other devices' kernels take.
    fn types(&self, takers: &HashMap<TypeId, BTreeSet<String>>) -> Vec<OwnType> {
        let key = |id: TypeId| (&self.types[id].name, &self.types[id].c_name);
        let taken_names: HashSet<_> = takers.keys().map(|id| key(*id)).collect();
        let mut places: HashMap<_, Vec<&Place>> = HashMap::new();
        for own in self.interfaces.iter().flat_map(|own| &own.types) {
            places.entry(key(own.id)).or_default().push(&own.place);
        }
        let mut kept = Vec::new();
        for found in by_key(&self.interfaces, |own| &own.types, |_, own| own.id) {
            let (reading, first) = found[0];
            let taken_when = takers.get(&first.id);
            if taken_when.is_none() && (reading > 0 || taken_names.contains(&key(first.id))) {
                continue;
            }
            let mut own = first.clone();
            own.presence.may_change = self.may_change(&self.types[own.id].name);
            if own.presence.may_change {
                // It must be confirmed wherever it is, and at least wherever a kernel takes it.
                let mut conditions = taken_when.cloned().unwrap_or_default();
                conditions.extend(self.condition_for(places[&key(own.id)].iter().copied()));
                own.presence.when = any_of(&conditions);
            }
            kept.push(own);
        }
        kept
    }

    /// Those of the first reading.
    fn aliases(&self, kernels: &[Kernel]) -> Vec<Alias> {
        let used_by = |is_counted: fn(&Kernel) -> bool| {
            let counted = kernels.iter().filter(|kernel| is_counted(kernel));
            let signatures =
                counted.filter_map(|kernel| self.drafts[0].signatures.get(&kernel.name));
            self.dependence
                .names_used_in(signatures.map(|signature| signature.parameters.clone()))
        };
        let used_anywhere = used_by(|_| true);
        let used_everywhere = used_by(|kernel| !kernel.presence.may_be_missing);
        let alias = |found: &Found<'a, Alias>| {
            let mut alias = found[0].1.clone();
            let name = alias.name.as_str();
            if self.may_change(name) {
                let is_alike = found.iter().all(|(_, own)| own.meaning == alias.meaning);
                let when = self.condition_for(found.iter().map(|(_, own)| &own.place))?;
                alias.is_taken =
                    used_everywhere.contains(name) || is_alike && used_anywhere.contains(name);
                alias.presence.may_change = true;
                alias.presence.when = when;
            }
            Some(alias)
        };
        let all = by_name(&self.interfaces, |own| &own.aliases);
        all.iter()
            .filter(|found| found[0].0 == 0)
            .filter_map(alias)
            .collect()
    }
}

/// The constants, aliases and types that are not the same in all `interfaces`.
fn differing_names<'a>(interfaces: &[&'a Interface], types: &'a Types) -> HashSet<&'a str> {
    fn differs<T>(found: &Found<'_, T>, count: usize, is_same: fn(&T, &T) -> bool) -> bool {
        found.len() < count || found.iter().any(|(_, own)| !is_same(own, found[0].1))
    }
    let count = interfaces.len();
    let mut names = HashSet::new();
    for found in by_name(interfaces, |own| &own.constants) {
        if differs(&found, count, |a, b| {
            (a.scalar, a.value) == (b.scalar, b.value)
        }) {
            names.insert(found[0].1.name.as_str());
        }
    }
    for found in by_name(interfaces, |own| &own.aliases) {
        if differs(&found, count, |a, b| a.meaning == b.meaning) {
            names.insert(found[0].1.name.as_str());
        }
    }
    for found in by_key(interfaces, |own| &own.types, |_, own| own.id) {
        if found.len() < count {
            names.insert(types[found[0].1.id].name.as_str());
        }
    }
    names
}

fn is_beyond_float(value: Value) -> bool {
    matches!(value, Value::Float(double) if double.is_normal() && !(double as f32).is_normal() && f64::from(double as f32) != double)
}

/// An empty condition always holds, and `0` never.
fn any_of(conditions: &BTreeSet<String>) -> String {
    match conditions.first() {
        None => "0".to_owned(),
        Some(first) if first.is_empty() => String::new(),
        Some(_) => Vec::from_iter(conditions.iter().map(String::as_str)).join(" || "),
    }
}
