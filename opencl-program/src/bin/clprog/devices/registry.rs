//! Where drivers are registered on Windows, as the specification of `cl_khr_icd` lists the places.

use super::probe::Driver;
use windows_registry::{HSTRING, LOCAL_MACHINE};
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;

/// Each value's name is a library. Windows gives a 32-bit process its own copy of this key.
const VENDORS: &str = r"SOFTWARE\Khronos\OpenCL\Vendors";
/// Display adapters, and software components. Each has a numbered key below one of these.
const DEVICE_CLASSES: [&str; 2] = [
    r"SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}",
    r"SYSTEM\CurrentControlSet\Control\Class\{5c4c3332-344d-483c-8739-259e934c9cc8}",
];
/// The value there that names its library.
const DRIVER_NAME: &str = if cfg!(target_pointer_width = "64") {
    "OpenCLDriverName"
} else {
    "OpenCLDriverNameWow"
};

pub fn drivers() -> Vec<Driver> {
    let mut drivers = Vec::new();
    for class in DEVICE_CLASSES {
        // A key that is missing, or that we may not read, registers nothing.
        drivers.extend(of_devices(class).unwrap_or_default());
    }
    drivers.extend(of_vendors().unwrap_or_default());
    drivers
}

fn of_devices(class: &str) -> windows_registry::Result<Vec<Driver>> {
    let devices = LOCAL_MACHINE.open(class)?;
    let mut drivers = Vec::new();
    for number in devices.keys()? {
        let Ok(device) = devices.open(&number) else {
            continue;
        };
        // It is a string, or a list whose first string counts.
        let listed = || Some(device.get_multi_string(DRIVER_NAME).ok()?.first()?.clone());
        if let Some(library) = device.get_string(DRIVER_NAME).ok().or_else(listed) {
            drivers.push(Driver::probed(&library, &format!(r"HKLM\{class}\{number}")));
        }
    }
    Ok(drivers)
}

fn of_vendors() -> windows_registry::Result<Vec<Driver>> {
    let registered_in = format!(r"HKLM\{VENDORS}");
    let mut drivers = Vec::new();
    for (library, value) in LOCAL_MACHINE.open(VENDORS)?.values()? {
        drivers.push(match u32::try_from(value) {
            Ok(0) => Driver::probed(&library, &registered_in),
            _ => Driver {
                library,
                registered_in: registered_in.clone(),
                problem: Some("it is switched off, since its value is not the DWORD 0".to_owned()),
            },
        });
    }
    Ok(drivers)
}

pub fn why_loader_may_skip(driver: &Driver) -> &'static str {
    match driver.registered_in.as_str() {
        "OCL_ICD_FILENAMES" => {
            "A loader ignores that variable in a process with an administrator's rights"
        }
        _ => "Its device may be disabled or gone, or OpenCL.dll may be an old one",
    }
}

pub fn is_loaded(library: &str) -> bool {
    // SAFETY: the name ends in a NUL, and nothing is loaded or run.
    !unsafe { GetModuleHandleW(HSTRING::from(library).as_ptr()) }.is_null()
}
