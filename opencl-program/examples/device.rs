//! Prints everything that the default device says about itself.

use opencl_program::info::{DeviceInfo, ExtensionInfo, InfoValue};
use opencl_program::{Device, Result};

fn main() -> Result<()> {
    let device = Device::preferred()?;
    for &query in DeviceInfo::ALL {
        print_answer(query.name(), device.info(query));
    }
    for &query in ExtensionInfo::ALL {
        print_answer(query.name(), device.extension_info(query));
    }
    Ok(())
}

fn print_answer(name: &str, answer: Result<InfoValue>) {
    match answer {
        Ok(value) => println!("{name:<52} {value}"),
        Err(error) => println!("{name:<52} ({error})"),
    }
}
