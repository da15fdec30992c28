use opencl_program_derive::InfoTable;

#[derive(InfoTable)]
#[info(module = m)]
struct NotAnEnum;

#[derive(InfoTable)]
enum NoModule {}

#[derive(InfoTable)]
#[info(module = m)]
enum NoColumns {
    Row,
}

#[derive(InfoTable)]
#[info(module = m)]
enum MissingColumn {
    #[info(CL_A, "1.0")]
    Row,
}

#[derive(InfoTable)]
#[info(module = m)]
enum NotAConstant {
    #[info(Name, u32, "1.0")]
    Row,
}

#[derive(InfoTable)]
#[info(module = m)]
enum BadVersion {
    #[info(CL_A, u32, "120")]
    Row,
}

#[derive(InfoTable)]
#[info(module = m)]
enum WithFields {
    #[info(CL_A, u32, "1.0")]
    Row(u32),
}

#[derive(InfoTable)]
#[info(module = m)]
enum Repeated {
    #[info(CL_A, u32, "1.0")]
    First,
    #[info(CL_A, u32, "1.0")]
    Second,
}

#[derive(InfoTable)]
#[info(module = m)]
enum Mixed {
    #[info(CL_A, u32, "1.0")]
    First,
    #[info(CL_B, u32, "cl_khr_b")]
    Second,
}

fn main() {}
