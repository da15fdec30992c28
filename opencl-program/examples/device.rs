//! Prints everything that the default device says about itself.

use opencl_program::info::DeviceInfo;
use opencl_program::{Device, Result};

fn main() -> Result<()> {
    let device = Device::preferred()?;
    for &query in DeviceInfo::ALL {
        match device.info(query) {
            Ok(value) => println!("{query:<52} {value}"),
            Err(error) => println!("{query:<52} ({error})"),
        }
    }
    Ok(())
}
