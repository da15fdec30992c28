// @generated from the Khronos OpenCL headers by `cargo xtask regen`. Do not edit.
pub const CL_KHR_FP64_EXTENSION_NAME: &CStr = c"cl_khr_fp64";
pub const CL_KHR_FP16_EXTENSION_NAME: &CStr = c"cl_khr_fp16";
pub const CL_APPLE_SETMEMOBJECTDESTRUCTOR_EXTENSION_NAME: &CStr = c"cl_APPLE_SetMemObjectDestructor";
pub const CL_APPLE_CONTEXTLOGGINGFUNCTIONS_EXTENSION_NAME: &CStr = c"cl_APPLE_ContextLoggingFunctions";
pub const CL_KHR_ICD_EXTENSION_NAME: &CStr = c"cl_khr_icd";
pub const CL_KHR_ICD_UNLOADABLE_EXTENSION_NAME: &CStr = c"cl_khr_icd_unloadable";
pub const CL_KHR_IL_PROGRAM_EXTENSION_NAME: &CStr = c"cl_khr_il_program";
pub const CL_KHR_IMAGE2D_FROM_BUFFER_EXTENSION_NAME: &CStr = c"cl_khr_image2d_from_buffer";
pub const CL_KHR_INITIALIZE_MEMORY_EXTENSION_NAME: &CStr = c"cl_khr_initialize_memory";
pub const CL_KHR_TERMINATE_CONTEXT_EXTENSION_NAME: &CStr = c"cl_khr_terminate_context";
pub const CL_KHR_SPIR_EXTENSION_NAME: &CStr = c"cl_khr_spir";
pub const CL_KHR_CREATE_COMMAND_QUEUE_EXTENSION_NAME: &CStr = c"cl_khr_create_command_queue";
pub const CL_NV_DEVICE_ATTRIBUTE_QUERY_EXTENSION_NAME: &CStr = c"cl_nv_device_attribute_query";
pub const CL_AMD_DEVICE_ATTRIBUTE_QUERY_EXTENSION_NAME: &CStr = c"cl_amd_device_attribute_query";
pub const CL_ARM_PRINTF_EXTENSION_NAME: &CStr = c"cl_arm_printf";
pub const CL_EXT_DEVICE_FISSION_EXTENSION_NAME: &CStr = c"cl_ext_device_fission";
pub const CL_EXT_MIGRATE_MEMOBJECT_EXTENSION_NAME: &CStr = c"cl_ext_migrate_memobject";
pub const CL_EXT_CXX_FOR_OPENCL_EXTENSION_NAME: &CStr = c"cl_ext_cxx_for_opencl";
pub const CL_QCOM_EXT_HOST_PTR_EXTENSION_NAME: &CStr = c"cl_qcom_ext_host_ptr";
pub const CL_QCOM_EXT_HOST_PTR_IOCOHERENT_EXTENSION_NAME: &CStr = c"cl_qcom_ext_host_ptr_iocoherent";
pub const CL_QCOM_ION_HOST_PTR_EXTENSION_NAME: &CStr = c"cl_qcom_ion_host_ptr";
pub const CL_QCOM_ANDROID_NATIVE_BUFFER_HOST_PTR_EXTENSION_NAME: &CStr = c"cl_qcom_android_native_buffer_host_ptr";
pub const CL_IMG_YUV_IMAGE_EXTENSION_NAME: &CStr = c"cl_img_yuv_image";
pub const CL_IMG_CACHED_ALLOCATIONS_EXTENSION_NAME: &CStr = c"cl_img_cached_allocations";
pub const CL_IMG_USE_GRALLOC_PTR_EXTENSION_NAME: &CStr = c"cl_img_use_gralloc_ptr";
pub const CL_IMG_GENERATE_MIPMAP_EXTENSION_NAME: &CStr = c"cl_img_generate_mipmap";
pub const CL_IMG_MEM_PROPERTIES_EXTENSION_NAME: &CStr = c"cl_img_mem_properties";
pub const CL_KHR_SUBGROUPS_EXTENSION_NAME: &CStr = c"cl_khr_subgroups";
pub const CL_KHR_MIPMAP_IMAGE_EXTENSION_NAME: &CStr = c"cl_khr_mipmap_image";
pub const CL_KHR_PRIORITY_HINTS_EXTENSION_NAME: &CStr = c"cl_khr_priority_hints";
pub const CL_KHR_THROTTLE_HINTS_EXTENSION_NAME: &CStr = c"cl_khr_throttle_hints";
pub const CL_KHR_SUBGROUP_NAMED_BARRIER_EXTENSION_NAME: &CStr = c"cl_khr_subgroup_named_barrier";
pub const CL_KHR_EXTENDED_VERSIONING_EXTENSION_NAME: &CStr = c"cl_khr_extended_versioning";
pub const CL_KHR_DEVICE_UUID_EXTENSION_NAME: &CStr = c"cl_khr_device_uuid";
pub const CL_KHR_PCI_BUS_INFO_EXTENSION_NAME: &CStr = c"cl_khr_pci_bus_info";
pub const CL_KHR_SUGGESTED_LOCAL_WORK_SIZE_EXTENSION_NAME: &CStr = c"cl_khr_suggested_local_work_size";
pub const CL_KHR_INTEGER_DOT_PRODUCT_EXTENSION_NAME: &CStr = c"cl_khr_integer_dot_product";
pub const CL_KHR_EXTERNAL_MEMORY_EXTENSION_NAME: &CStr = c"cl_khr_external_memory";
pub const CL_KHR_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME: &CStr = c"cl_khr_external_memory_dma_buf";
pub const CL_KHR_EXTERNAL_MEMORY_OPAQUE_FD_EXTENSION_NAME: &CStr = c"cl_khr_external_memory_opaque_fd";
pub const CL_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_NAME: &CStr = c"cl_khr_external_memory_win32";
pub const CL_KHR_EXTERNAL_SEMAPHORE_EXTENSION_NAME: &CStr = c"cl_khr_external_semaphore";
pub const CL_KHR_EXTERNAL_SEMAPHORE_OPAQUE_FD_EXTENSION_NAME: &CStr = c"cl_khr_external_semaphore_opaque_fd";
pub const CL_KHR_EXTERNAL_SEMAPHORE_SYNC_FD_EXTENSION_NAME: &CStr = c"cl_khr_external_semaphore_sync_fd";
pub const CL_KHR_SEMAPHORE_EXTENSION_NAME: &CStr = c"cl_khr_semaphore";
pub const CL_ARM_IMPORT_MEMORY_EXTENSION_NAME: &CStr = c"cl_arm_import_memory";
pub const CL_ARM_SHARED_VIRTUAL_MEMORY_EXTENSION_NAME: &CStr = c"cl_arm_shared_virtual_memory";
pub const CL_ARM_GET_CORE_ID_EXTENSION_NAME: &CStr = c"cl_arm_get_core_id";
pub const CL_ARM_JOB_SLOT_SELECTION_EXTENSION_NAME: &CStr = c"cl_arm_job_slot_selection";
pub const CL_ARM_SCHEDULING_CONTROLS_EXTENSION_NAME: &CStr = c"cl_arm_scheduling_controls";
pub const CL_ARM_CONTROLLED_KERNEL_TERMINATION_EXTENSION_NAME: &CStr = c"cl_arm_controlled_kernel_termination";
pub const CL_ARM_PROTECTED_MEMORY_ALLOCATION_EXTENSION_NAME: &CStr = c"cl_arm_protected_memory_allocation";
pub const CL_INTEL_EXEC_BY_LOCAL_THREAD_EXTENSION_NAME: &CStr = c"cl_intel_exec_by_local_thread";
pub const CL_INTEL_DEVICE_ATTRIBUTE_QUERY_EXTENSION_NAME: &CStr = c"cl_intel_device_attribute_query";
pub const CL_INTEL_DEVICE_PARTITION_BY_NAMES_EXTENSION_NAME: &CStr = c"cl_intel_device_partition_by_names";
pub const CL_INTEL_ACCELERATOR_EXTENSION_NAME: &CStr = c"cl_intel_accelerator";
pub const CL_INTEL_MOTION_ESTIMATION_EXTENSION_NAME: &CStr = c"cl_intel_motion_estimation";
pub const CL_INTEL_ADVANCED_MOTION_ESTIMATION_EXTENSION_NAME: &CStr = c"cl_intel_advanced_motion_estimation";
pub const CL_INTEL_SIMULTANEOUS_SHARING_EXTENSION_NAME: &CStr = c"cl_intel_simultaneous_sharing";
pub const CL_INTEL_EGL_IMAGE_YUV_EXTENSION_NAME: &CStr = c"cl_intel_egl_image_yuv";
pub const CL_INTEL_PACKED_YUV_EXTENSION_NAME: &CStr = c"cl_intel_packed_yuv";
pub const CL_INTEL_REQUIRED_SUBGROUP_SIZE_EXTENSION_NAME: &CStr = c"cl_intel_required_subgroup_size";
pub const CL_INTEL_DRIVER_DIAGNOSTICS_EXTENSION_NAME: &CStr = c"cl_intel_driver_diagnostics";
pub const CL_INTEL_PLANAR_YUV_EXTENSION_NAME: &CStr = c"cl_intel_planar_yuv";
pub const CL_INTEL_DEVICE_SIDE_AVC_MOTION_ESTIMATION_EXTENSION_NAME: &CStr = c"cl_intel_device_side_avc_motion_estimation";
pub const CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_NAME: &CStr = c"cl_intel_unified_shared_memory";
pub const CL_INTEL_MEM_ALLOC_BUFFER_LOCATION_EXTENSION_NAME: &CStr = c"cl_intel_mem_alloc_buffer_location";
pub const CL_INTEL_CREATE_BUFFER_WITH_PROPERTIES_EXTENSION_NAME: &CStr = c"cl_intel_create_buffer_with_properties";
pub const CL_INTEL_PROGRAM_SCOPE_HOST_PIPE_EXTENSION_NAME: &CStr = c"cl_intel_program_scope_host_pipe";
pub const CL_INTEL_MEM_CHANNEL_PROPERTY_EXTENSION_NAME: &CStr = c"cl_intel_mem_channel_property";
pub const CL_INTEL_MEM_FORCE_HOST_MEMORY_EXTENSION_NAME: &CStr = c"cl_intel_mem_force_host_memory";
pub const CL_INTEL_COMMAND_QUEUE_FAMILIES_EXTENSION_NAME: &CStr = c"cl_intel_command_queue_families";
pub const CL_INTEL_QUEUE_NO_SYNC_OPERATIONS_EXTENSION_NAME: &CStr = c"cl_intel_queue_no_sync_operations";
pub const CL_INTEL_SHARING_FORMAT_QUERY_EXTENSION_NAME: &CStr = c"cl_intel_sharing_format_query";
pub const CL_EXT_IMAGE_REQUIREMENTS_INFO_EXTENSION_NAME: &CStr = c"cl_ext_image_requirements_info";
pub const CL_EXT_IMAGE_FROM_BUFFER_EXTENSION_NAME: &CStr = c"cl_ext_image_from_buffer";
pub const CL_LOADER_INFO_EXTENSION_NAME: &CStr = c"cl_loader_info";
pub const CL_KHR_DEPTH_IMAGES_EXTENSION_NAME: &CStr = c"cl_khr_depth_images";
pub const CL_EXT_FLOAT_ATOMICS_EXTENSION_NAME: &CStr = c"cl_ext_float_atomics";
pub const CL_INTEL_CREATE_MEM_OBJECT_PROPERTIES_EXTENSION_NAME: &CStr = c"cl_intel_create_mem_object_properties";
pub const CL_POCL_CONTENT_SIZE_EXTENSION_NAME: &CStr = c"cl_pocl_content_size";
pub const CL_EXT_IMAGE_RAW10_RAW12_EXTENSION_NAME: &CStr = c"cl_ext_image_raw10_raw12";
pub const CL_KHR_3D_IMAGE_WRITES_EXTENSION_NAME: &CStr = c"cl_khr_3d_image_writes";
pub const CL_KHR_ASYNC_WORK_GROUP_COPY_FENCE_EXTENSION_NAME: &CStr = c"cl_khr_async_work_group_copy_fence";
pub const CL_KHR_BYTE_ADDRESSABLE_STORE_EXTENSION_NAME: &CStr = c"cl_khr_byte_addressable_store";
pub const CL_KHR_DEVICE_ENQUEUE_LOCAL_ARG_TYPES_EXTENSION_NAME: &CStr = c"cl_khr_device_enqueue_local_arg_types";
pub const CL_KHR_EXPECT_ASSUME_EXTENSION_NAME: &CStr = c"cl_khr_expect_assume";
pub const CL_KHR_EXTENDED_ASYNC_COPIES_EXTENSION_NAME: &CStr = c"cl_khr_extended_async_copies";
pub const CL_KHR_EXTENDED_BIT_OPS_EXTENSION_NAME: &CStr = c"cl_khr_extended_bit_ops";
pub const CL_KHR_GLOBAL_INT32_BASE_ATOMICS_EXTENSION_NAME: &CStr = c"cl_khr_global_int32_base_atomics";
pub const CL_KHR_GLOBAL_INT32_EXTENDED_ATOMICS_EXTENSION_NAME: &CStr = c"cl_khr_global_int32_extended_atomics";
pub const CL_KHR_INT64_BASE_ATOMICS_EXTENSION_NAME: &CStr = c"cl_khr_int64_base_atomics";
pub const CL_KHR_INT64_EXTENDED_ATOMICS_EXTENSION_NAME: &CStr = c"cl_khr_int64_extended_atomics";
pub const CL_KHR_KERNEL_CLOCK_EXTENSION_NAME: &CStr = c"cl_khr_kernel_clock";
pub const CL_KHR_LOCAL_INT32_BASE_ATOMICS_EXTENSION_NAME: &CStr = c"cl_khr_local_int32_base_atomics";
pub const CL_KHR_LOCAL_INT32_EXTENDED_ATOMICS_EXTENSION_NAME: &CStr = c"cl_khr_local_int32_extended_atomics";
pub const CL_KHR_MIPMAP_IMAGE_WRITES_EXTENSION_NAME: &CStr = c"cl_khr_mipmap_image_writes";
pub const CL_KHR_SELECT_FPROUNDING_MODE_EXTENSION_NAME: &CStr = c"cl_khr_select_fprounding_mode";
pub const CL_KHR_SPIRV_EXTENDED_DEBUG_INFO_EXTENSION_NAME: &CStr = c"cl_khr_spirv_extended_debug_info";
pub const CL_KHR_SPIRV_LINKONCE_ODR_EXTENSION_NAME: &CStr = c"cl_khr_spirv_linkonce_odr";
pub const CL_KHR_SPIRV_NO_INTEGER_WRAP_DECORATION_EXTENSION_NAME: &CStr = c"cl_khr_spirv_no_integer_wrap_decoration";
pub const CL_KHR_SPIRV_QUERIES_EXTENSION_NAME: &CStr = c"cl_khr_spirv_queries";
pub const CL_KHR_SRGB_IMAGE_WRITES_EXTENSION_NAME: &CStr = c"cl_khr_srgb_image_writes";
pub const CL_KHR_SUBGROUP_BALLOT_EXTENSION_NAME: &CStr = c"cl_khr_subgroup_ballot";
pub const CL_KHR_SUBGROUP_CLUSTERED_REDUCE_EXTENSION_NAME: &CStr = c"cl_khr_subgroup_clustered_reduce";
pub const CL_KHR_SUBGROUP_EXTENDED_TYPES_EXTENSION_NAME: &CStr = c"cl_khr_subgroup_extended_types";
pub const CL_KHR_SUBGROUP_NON_UNIFORM_ARITHMETIC_EXTENSION_NAME: &CStr = c"cl_khr_subgroup_non_uniform_arithmetic";
pub const CL_KHR_SUBGROUP_NON_UNIFORM_VOTE_EXTENSION_NAME: &CStr = c"cl_khr_subgroup_non_uniform_vote";
pub const CL_KHR_SUBGROUP_ROTATE_EXTENSION_NAME: &CStr = c"cl_khr_subgroup_rotate";
pub const CL_KHR_SUBGROUP_SHUFFLE_EXTENSION_NAME: &CStr = c"cl_khr_subgroup_shuffle";
pub const CL_KHR_SUBGROUP_SHUFFLE_RELATIVE_EXTENSION_NAME: &CStr = c"cl_khr_subgroup_shuffle_relative";
pub const CL_KHR_WORK_GROUP_UNIFORM_ARITHMETIC_EXTENSION_NAME: &CStr = c"cl_khr_work_group_uniform_arithmetic";
pub const CL_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_NAME: &CStr = c"cl_ext_buffer_device_address";
pub const CL_EXT_IMAGE_UNORM_INT_2_101010_EXTENSION_NAME: &CStr = c"cl_ext_image_unorm_int_2_101010";
pub const CL_EXT_IMAGE_UNSIGNED_10X6_12X4_14X2_EXTENSION_NAME: &CStr = c"cl_ext_image_unsigned_10x6_12x4_14x2";
pub const CL_EXT_IMMUTABLE_MEMORY_OBJECTS_EXTENSION_NAME: &CStr = c"cl_ext_immutable_memory_objects";
pub const CL_IMG_CANCEL_COMMAND_EXTENSION_NAME: &CStr = c"cl_img_cancel_command";
pub const CL_IMG_SAFETY_MECHANISMS_EXTENSION_NAME: &CStr = c"cl_img_safety_mechanisms";
pub const CL_INTEL_KERNEL_ALLOCATIONS_INFO_EXTENSION_NAME: &CStr = c"cl_intel_kernel_allocations_info";
pub const CL_QCOM_PERF_HINT_EXTENSION_NAME: &CStr = c"cl_qcom_perf_hint";
pub const CL_KHR_GL_SHARING_EXTENSION_NAME: &CStr = c"cl_khr_gl_sharing";
pub const CL_KHR_GL_EVENT_EXTENSION_NAME: &CStr = c"cl_khr_gl_event";
pub const CL_KHR_GL_DEPTH_IMAGES_EXTENSION_NAME: &CStr = c"cl_khr_gl_depth_images";
pub const CL_KHR_GL_MSAA_SHARING_EXTENSION_NAME: &CStr = c"cl_khr_gl_msaa_sharing";
pub const CL_INTEL_SHARING_FORMAT_QUERY_GL_EXTENSION_NAME: &CStr = c"cl_intel_sharing_format_query_gl";
pub const CL_KHR_EGL_IMAGE_EXTENSION_NAME: &CStr = c"cl_khr_egl_image";
pub const CL_KHR_EGL_EVENT_EXTENSION_NAME: &CStr = c"cl_khr_egl_event";
pub type clSetMemObjectDestructorAPPLE_t = Option<
    unsafe extern "system" fn(
        memobj: cl_mem,
        pfn_notify: Option<
            unsafe extern "system" fn(memobj: cl_mem, user_data: *mut c_void),
        >,
        user_data: *mut c_void,
    ) -> cl_int,
>;
pub type clSetMemObjectDestructorAPPLE_fn = clSetMemObjectDestructorAPPLE_t;
pub type clLogMessagesToSystemLogAPPLE_t = Option<
    unsafe extern "system" fn(
        errstr: *const c_char,
        private_info: *const c_void,
        cb: usize,
        user_data: *mut c_void,
    ),
>;
pub type clLogMessagesToSystemLogAPPLE_fn = clLogMessagesToSystemLogAPPLE_t;
pub type clLogMessagesToStdoutAPPLE_t = Option<
    unsafe extern "system" fn(
        errstr: *const c_char,
        private_info: *const c_void,
        cb: usize,
        user_data: *mut c_void,
    ),
>;
pub type clLogMessagesToStdoutAPPLE_fn = clLogMessagesToStdoutAPPLE_t;
pub type clLogMessagesToStderrAPPLE_t = Option<
    unsafe extern "system" fn(
        errstr: *const c_char,
        private_info: *const c_void,
        cb: usize,
        user_data: *mut c_void,
    ),
>;
pub type clLogMessagesToStderrAPPLE_fn = clLogMessagesToStderrAPPLE_t;
pub type clIcdGetPlatformIDsKHR_t = Option<
    unsafe extern "system" fn(
        num_entries: cl_uint,
        platforms: *mut cl_platform_id,
        num_platforms: *mut cl_uint,
    ) -> cl_int,
>;
pub type clIcdGetPlatformIDsKHR_fn = clIcdGetPlatformIDsKHR_t;
pub type clIcdGetFunctionAddressForPlatformKHR_t = Option<
    unsafe extern "system" fn(
        platform: cl_platform_id,
        func_name: *const c_char,
    ) -> *mut c_void,
>;
pub type clIcdGetFunctionAddressForPlatformKHR_fn = clIcdGetFunctionAddressForPlatformKHR_t;
pub type clIcdSetPlatformDispatchDataKHR_t = Option<
    unsafe extern "system" fn(
        platform: cl_platform_id,
        dispatch_data: *mut c_void,
    ) -> cl_int,
>;
pub type clIcdSetPlatformDispatchDataKHR_fn = clIcdSetPlatformDispatchDataKHR_t;
pub type clCreateProgramWithILKHR_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        il: *const c_void,
        length: usize,
        errcode_ret: *mut cl_int,
    ) -> cl_program,
>;
pub type clCreateProgramWithILKHR_fn = clCreateProgramWithILKHR_t;
pub type cl_context_memory_initialize_khr = cl_bitfield;
pub type cl_device_terminate_capability_khr = cl_bitfield;
pub type clTerminateContextKHR_t = Option<
    unsafe extern "system" fn(context: cl_context) -> cl_int,
>;
pub type clTerminateContextKHR_fn = clTerminateContextKHR_t;
pub type cl_queue_properties_khr = cl_properties;
pub type clCreateCommandQueueWithPropertiesKHR_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        device: cl_device_id,
        properties: *const cl_queue_properties_khr,
        errcode_ret: *mut cl_int,
    ) -> cl_command_queue,
>;
pub type clCreateCommandQueueWithPropertiesKHR_fn = clCreateCommandQueueWithPropertiesKHR_t;
pub type cl_device_partition_property_ext = cl_ulong;
pub type clReleaseDeviceEXT_t = Option<
    unsafe extern "system" fn(device: cl_device_id) -> cl_int,
>;
pub type clReleaseDeviceEXT_fn = clReleaseDeviceEXT_t;
pub type clRetainDeviceEXT_t = Option<
    unsafe extern "system" fn(device: cl_device_id) -> cl_int,
>;
pub type clRetainDeviceEXT_fn = clRetainDeviceEXT_t;
pub type clCreateSubDevicesEXT_t = Option<
    unsafe extern "system" fn(
        in_device: cl_device_id,
        properties: *const cl_device_partition_property_ext,
        num_entries: cl_uint,
        out_devices: *mut cl_device_id,
        num_devices: *mut cl_uint,
    ) -> cl_int,
>;
pub type clCreateSubDevicesEXT_fn = clCreateSubDevicesEXT_t;
pub type cl_mem_migration_flags_ext = cl_bitfield;
pub type clEnqueueMigrateMemObjectEXT_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_mem_objects: cl_uint,
        mem_objects: *const cl_mem,
        flags: cl_mem_migration_flags_ext,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueMigrateMemObjectEXT_fn = clEnqueueMigrateMemObjectEXT_t;
pub type cl_image_pitch_info_qcom = cl_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_mem_ext_host_ptr {
    pub allocation_type: cl_uint,
    pub host_cache_policy: cl_uint,
}
pub type cl_mem_ext_host_ptr = _cl_mem_ext_host_ptr;
pub type clGetDeviceImageInfoQCOM_t = Option<
    unsafe extern "system" fn(
        device: cl_device_id,
        image_width: usize,
        image_height: usize,
        image_format: *const cl_image_format,
        param_name: cl_image_pitch_info_qcom,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetDeviceImageInfoQCOM_fn = clGetDeviceImageInfoQCOM_t;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_mem_ion_host_ptr {
    pub ext_host_ptr: cl_mem_ext_host_ptr,
    pub ion_filedesc: c_int,
    pub ion_hostptr: *mut c_void,
}
pub type cl_mem_ion_host_ptr = _cl_mem_ion_host_ptr;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_mem_android_native_buffer_host_ptr {
    pub ext_host_ptr: cl_mem_ext_host_ptr,
    pub anb_ptr: *mut c_void,
}
pub type cl_mem_android_native_buffer_host_ptr = _cl_mem_android_native_buffer_host_ptr;
pub type clEnqueueAcquireGrallocObjectsIMG_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueAcquireGrallocObjectsIMG_fn = clEnqueueAcquireGrallocObjectsIMG_t;
pub type clEnqueueReleaseGrallocObjectsIMG_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueReleaseGrallocObjectsIMG_fn = clEnqueueReleaseGrallocObjectsIMG_t;
pub type cl_mipmap_filter_mode_img = cl_uint;
pub type clEnqueueGenerateMipmapIMG_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        src_image: cl_mem,
        dst_image: cl_mem,
        mipmap_filter_mode: cl_mipmap_filter_mode_img,
        array_region: *const usize,
        mip_region: *const usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueGenerateMipmapIMG_fn = clEnqueueGenerateMipmapIMG_t;
pub type clGetKernelSubGroupInfoKHR_t = Option<
    unsafe extern "system" fn(
        in_kernel: cl_kernel,
        in_device: cl_device_id,
        param_name: cl_kernel_sub_group_info,
        input_value_size: usize,
        input_value: *const c_void,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetKernelSubGroupInfoKHR_fn = clGetKernelSubGroupInfoKHR_t;
pub type cl_queue_priority_khr = cl_uint;
pub type cl_queue_throttle_khr = cl_uint;
pub type cl_version_khr = cl_uint;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_name_version_khr {
    pub version: cl_version_khr,
    pub name: [c_char; 64usize],
}
pub type cl_name_version_khr = _cl_name_version_khr;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_device_pci_bus_info_khr {
    pub pci_domain: cl_uint,
    pub pci_bus: cl_uint,
    pub pci_device: cl_uint,
    pub pci_function: cl_uint,
}
pub type cl_device_pci_bus_info_khr = _cl_device_pci_bus_info_khr;
pub type clGetKernelSuggestedLocalWorkSizeKHR_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        kernel: cl_kernel,
        work_dim: cl_uint,
        global_work_offset: *const usize,
        global_work_size: *const usize,
        suggested_local_work_size: *mut usize,
    ) -> cl_int,
>;
pub type clGetKernelSuggestedLocalWorkSizeKHR_fn = clGetKernelSuggestedLocalWorkSizeKHR_t;
pub type cl_device_integer_dot_product_capabilities_khr = cl_bitfield;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_device_integer_dot_product_acceleration_properties_khr {
    pub signed_accelerated: cl_bool,
    pub unsigned_accelerated: cl_bool,
    pub mixed_signedness_accelerated: cl_bool,
    pub accumulating_saturating_signed_accelerated: cl_bool,
    pub accumulating_saturating_unsigned_accelerated: cl_bool,
    pub accumulating_saturating_mixed_signedness_accelerated: cl_bool,
}
pub type cl_device_integer_dot_product_acceleration_properties_khr = _cl_device_integer_dot_product_acceleration_properties_khr;
pub type cl_external_memory_handle_type_khr = cl_uint;
pub type clEnqueueAcquireExternalMemObjectsKHR_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_mem_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueAcquireExternalMemObjectsKHR_fn = clEnqueueAcquireExternalMemObjectsKHR_t;
pub type clEnqueueReleaseExternalMemObjectsKHR_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_mem_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueReleaseExternalMemObjectsKHR_fn = clEnqueueReleaseExternalMemObjectsKHR_t;
pub type cl_semaphore_khr = *mut c_void;
pub type cl_external_semaphore_handle_type_khr = cl_uint;
pub type clGetSemaphoreHandleForTypeKHR_t = Option<
    unsafe extern "system" fn(
        sema_object: cl_semaphore_khr,
        device: cl_device_id,
        handle_type: cl_external_semaphore_handle_type_khr,
        handle_size: usize,
        handle_ptr: *mut c_void,
        handle_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetSemaphoreHandleForTypeKHR_fn = clGetSemaphoreHandleForTypeKHR_t;
pub type cl_semaphore_reimport_properties_khr = cl_properties;
pub type clReImportSemaphoreSyncFdKHR_t = Option<
    unsafe extern "system" fn(
        sema_object: cl_semaphore_khr,
        reimport_props: *mut cl_semaphore_reimport_properties_khr,
        fd: c_int,
    ) -> cl_int,
>;
pub type clReImportSemaphoreSyncFdKHR_fn = clReImportSemaphoreSyncFdKHR_t;
pub type cl_semaphore_properties_khr = cl_properties;
pub type cl_semaphore_info_khr = cl_uint;
pub type cl_semaphore_type_khr = cl_uint;
pub type cl_semaphore_payload_khr = cl_ulong;
pub type clCreateSemaphoreWithPropertiesKHR_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        sema_props: *const cl_semaphore_properties_khr,
        errcode_ret: *mut cl_int,
    ) -> cl_semaphore_khr,
>;
pub type clCreateSemaphoreWithPropertiesKHR_fn = clCreateSemaphoreWithPropertiesKHR_t;
pub type clEnqueueWaitSemaphoresKHR_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_sema_objects: cl_uint,
        sema_objects: *const cl_semaphore_khr,
        sema_payload_list: *const cl_semaphore_payload_khr,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueWaitSemaphoresKHR_fn = clEnqueueWaitSemaphoresKHR_t;
pub type clEnqueueSignalSemaphoresKHR_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_sema_objects: cl_uint,
        sema_objects: *const cl_semaphore_khr,
        sema_payload_list: *const cl_semaphore_payload_khr,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueSignalSemaphoresKHR_fn = clEnqueueSignalSemaphoresKHR_t;
pub type clGetSemaphoreInfoKHR_t = Option<
    unsafe extern "system" fn(
        sema_object: cl_semaphore_khr,
        param_name: cl_semaphore_info_khr,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetSemaphoreInfoKHR_fn = clGetSemaphoreInfoKHR_t;
pub type clReleaseSemaphoreKHR_t = Option<
    unsafe extern "system" fn(sema_object: cl_semaphore_khr) -> cl_int,
>;
pub type clReleaseSemaphoreKHR_fn = clReleaseSemaphoreKHR_t;
pub type clRetainSemaphoreKHR_t = Option<
    unsafe extern "system" fn(sema_object: cl_semaphore_khr) -> cl_int,
>;
pub type clRetainSemaphoreKHR_fn = clRetainSemaphoreKHR_t;
pub type cl_import_properties_arm = isize;
pub type clImportMemoryARM_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_mem_flags,
        properties: *const cl_import_properties_arm,
        memory: *mut c_void,
        size: usize,
        errcode_ret: *mut cl_int,
    ) -> cl_mem,
>;
pub type clImportMemoryARM_fn = clImportMemoryARM_t;
pub type cl_svm_mem_flags_arm = cl_bitfield;
pub type cl_kernel_exec_info_arm = cl_uint;
pub type cl_device_svm_capabilities_arm = cl_bitfield;
pub type clSVMAllocARM_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_svm_mem_flags_arm,
        size: usize,
        alignment: cl_uint,
    ) -> *mut c_void,
>;
pub type clSVMAllocARM_fn = clSVMAllocARM_t;
pub type clSVMFreeARM_t = Option<
    unsafe extern "system" fn(context: cl_context, svm_pointer: *mut c_void),
>;
pub type clSVMFreeARM_fn = clSVMFreeARM_t;
pub type clEnqueueSVMFreeARM_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_svm_pointers: cl_uint,
        svm_pointers: *mut *mut c_void,
        pfn_free_func: Option<
            unsafe extern "system" fn(
                queue: cl_command_queue,
                num_svm_pointers: cl_uint,
                svm_pointers: *mut *mut c_void,
                user_data: *mut c_void,
            ),
        >,
        user_data: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueSVMFreeARM_fn = clEnqueueSVMFreeARM_t;
pub type clEnqueueSVMMemcpyARM_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        blocking_copy: cl_bool,
        dst_ptr: *mut c_void,
        src_ptr: *const c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueSVMMemcpyARM_fn = clEnqueueSVMMemcpyARM_t;
pub type clEnqueueSVMMemFillARM_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        svm_ptr: *mut c_void,
        pattern: *const c_void,
        pattern_size: usize,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueSVMMemFillARM_fn = clEnqueueSVMMemFillARM_t;
pub type clEnqueueSVMMapARM_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        blocking_map: cl_bool,
        flags: cl_map_flags,
        svm_ptr: *mut c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueSVMMapARM_fn = clEnqueueSVMMapARM_t;
pub type clEnqueueSVMUnmapARM_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        svm_ptr: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueSVMUnmapARM_fn = clEnqueueSVMUnmapARM_t;
pub type clSetKernelArgSVMPointerARM_t = Option<
    unsafe extern "system" fn(
        kernel: cl_kernel,
        arg_index: cl_uint,
        arg_value: *const c_void,
    ) -> cl_int,
>;
pub type clSetKernelArgSVMPointerARM_fn = clSetKernelArgSVMPointerARM_t;
pub type clSetKernelExecInfoARM_t = Option<
    unsafe extern "system" fn(
        kernel: cl_kernel,
        param_name: cl_kernel_exec_info_arm,
        param_value_size: usize,
        param_value: *const c_void,
    ) -> cl_int,
>;
pub type clSetKernelExecInfoARM_fn = clSetKernelExecInfoARM_t;
pub type cl_device_scheduling_controls_capabilities_arm = cl_bitfield;
pub type cl_device_controlled_termination_capabilities_arm = cl_bitfield;
pub type cl_device_feature_capabilities_intel = cl_bitfield;
pub type cl_accelerator_intel = *mut c_void;
pub type cl_accelerator_type_intel = cl_uint;
pub type cl_accelerator_info_intel = cl_uint;
pub type clCreateAcceleratorINTEL_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        accelerator_type: cl_accelerator_type_intel,
        descriptor_size: usize,
        descriptor: *const c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_accelerator_intel,
>;
pub type clCreateAcceleratorINTEL_fn = clCreateAcceleratorINTEL_t;
pub type clGetAcceleratorInfoINTEL_t = Option<
    unsafe extern "system" fn(
        accelerator: cl_accelerator_intel,
        param_name: cl_accelerator_info_intel,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetAcceleratorInfoINTEL_fn = clGetAcceleratorInfoINTEL_t;
pub type clRetainAcceleratorINTEL_t = Option<
    unsafe extern "system" fn(accelerator: cl_accelerator_intel) -> cl_int,
>;
pub type clRetainAcceleratorINTEL_fn = clRetainAcceleratorINTEL_t;
pub type clReleaseAcceleratorINTEL_t = Option<
    unsafe extern "system" fn(accelerator: cl_accelerator_intel) -> cl_int,
>;
pub type clReleaseAcceleratorINTEL_fn = clReleaseAcceleratorINTEL_t;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_motion_estimation_desc_intel {
    pub mb_block_type: cl_uint,
    pub subpixel_mode: cl_uint,
    pub sad_adjust_mode: cl_uint,
    pub search_path_type: cl_uint,
}
pub type cl_motion_estimation_desc_intel = _cl_motion_estimation_desc_intel;
pub type cl_diagnostic_verbose_level_intel = cl_bitfield;
pub type cl_device_unified_shared_memory_capabilities_intel = cl_bitfield;
pub type cl_mem_properties_intel = cl_properties;
pub type cl_mem_alloc_flags_intel = cl_bitfield;
pub type cl_mem_info_intel = cl_uint;
pub type cl_unified_shared_memory_type_intel = cl_uint;
pub type cl_mem_advice_intel = cl_uint;
pub type clHostMemAllocINTEL_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        properties: *const cl_mem_properties_intel,
        size: usize,
        alignment: cl_uint,
        errcode_ret: *mut cl_int,
    ) -> *mut c_void,
>;
pub type clHostMemAllocINTEL_fn = clHostMemAllocINTEL_t;
pub type clDeviceMemAllocINTEL_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        device: cl_device_id,
        properties: *const cl_mem_properties_intel,
        size: usize,
        alignment: cl_uint,
        errcode_ret: *mut cl_int,
    ) -> *mut c_void,
>;
pub type clDeviceMemAllocINTEL_fn = clDeviceMemAllocINTEL_t;
pub type clSharedMemAllocINTEL_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        device: cl_device_id,
        properties: *const cl_mem_properties_intel,
        size: usize,
        alignment: cl_uint,
        errcode_ret: *mut cl_int,
    ) -> *mut c_void,
>;
pub type clSharedMemAllocINTEL_fn = clSharedMemAllocINTEL_t;
pub type clMemFreeINTEL_t = Option<
    unsafe extern "system" fn(context: cl_context, ptr: *mut c_void) -> cl_int,
>;
pub type clMemFreeINTEL_fn = clMemFreeINTEL_t;
pub type clMemBlockingFreeINTEL_t = Option<
    unsafe extern "system" fn(context: cl_context, ptr: *mut c_void) -> cl_int,
>;
pub type clMemBlockingFreeINTEL_fn = clMemBlockingFreeINTEL_t;
pub type clGetMemAllocInfoINTEL_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        ptr: *const c_void,
        param_name: cl_mem_info_intel,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetMemAllocInfoINTEL_fn = clGetMemAllocInfoINTEL_t;
pub type clSetKernelArgMemPointerINTEL_t = Option<
    unsafe extern "system" fn(
        kernel: cl_kernel,
        arg_index: cl_uint,
        arg_value: *const c_void,
    ) -> cl_int,
>;
pub type clSetKernelArgMemPointerINTEL_fn = clSetKernelArgMemPointerINTEL_t;
pub type clEnqueueMemFillINTEL_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        dst_ptr: *mut c_void,
        pattern: *const c_void,
        pattern_size: usize,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueMemFillINTEL_fn = clEnqueueMemFillINTEL_t;
pub type clEnqueueMemcpyINTEL_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        blocking: cl_bool,
        dst_ptr: *mut c_void,
        src_ptr: *const c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueMemcpyINTEL_fn = clEnqueueMemcpyINTEL_t;
pub type clEnqueueMemAdviseINTEL_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        ptr: *const c_void,
        size: usize,
        advice: cl_mem_advice_intel,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueMemAdviseINTEL_fn = clEnqueueMemAdviseINTEL_t;
pub type clEnqueueMigrateMemINTEL_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        ptr: *const c_void,
        size: usize,
        flags: cl_mem_migration_flags,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueMigrateMemINTEL_fn = clEnqueueMigrateMemINTEL_t;
pub type clEnqueueMemsetINTEL_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        dst_ptr: *mut c_void,
        value: cl_int,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueMemsetINTEL_fn = clEnqueueMemsetINTEL_t;
pub type clCreateBufferWithPropertiesINTEL_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        properties: *const cl_mem_properties_intel,
        flags: cl_mem_flags,
        size: usize,
        host_ptr: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem,
>;
pub type clCreateBufferWithPropertiesINTEL_fn = clCreateBufferWithPropertiesINTEL_t;
pub type clEnqueueReadHostPipeINTEL_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        program: cl_program,
        pipe_symbol: *const c_char,
        blocking_read: cl_bool,
        ptr: *mut c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueReadHostPipeINTEL_fn = clEnqueueReadHostPipeINTEL_t;
pub type clEnqueueWriteHostPipeINTEL_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        program: cl_program,
        pipe_symbol: *const c_char,
        blocking_write: cl_bool,
        ptr: *const c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueWriteHostPipeINTEL_fn = clEnqueueWriteHostPipeINTEL_t;
pub type cl_command_queue_capabilities_intel = cl_bitfield;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_queue_family_properties_intel {
    pub properties: cl_command_queue_properties,
    pub capabilities: cl_command_queue_capabilities_intel,
    pub count: cl_uint,
    pub name: [c_char; 64usize],
}
pub type cl_queue_family_properties_intel = _cl_queue_family_properties_intel;
pub type cl_image_requirements_info_ext = cl_uint;
pub type clGetImageRequirementsInfoEXT_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        properties: *const cl_mem_properties,
        flags: cl_mem_flags,
        image_format: *const cl_image_format,
        image_desc: *const cl_image_desc,
        param_name: cl_image_requirements_info_ext,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetImageRequirementsInfoEXT_fn = clGetImageRequirementsInfoEXT_t;
pub type cl_icdl_info = cl_uint;
pub type clGetICDLoaderInfoOCLICD_t = Option<
    unsafe extern "system" fn(
        param_name: cl_icdl_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetICDLoaderInfoOCLICD_fn = clGetICDLoaderInfoOCLICD_t;
pub type cl_device_fp_atomic_capabilities_ext = cl_bitfield;
pub type clSetContentSizeBufferPoCL_t = Option<
    unsafe extern "system" fn(buffer: cl_mem, content_size_buffer: cl_mem) -> cl_int,
>;
pub type clSetContentSizeBufferPoCL_fn = clSetContentSizeBufferPoCL_t;
pub type cl_device_kernel_clock_capabilities_khr = cl_bitfield;
pub type cl_mem_device_address_ext = cl_ulong;
pub type clSetKernelArgDevicePointerEXT_t = Option<
    unsafe extern "system" fn(
        kernel: cl_kernel,
        arg_index: cl_uint,
        arg_value: cl_mem_device_address_ext,
    ) -> cl_int,
>;
pub type clSetKernelArgDevicePointerEXT_fn = clSetKernelArgDevicePointerEXT_t;
pub type clCancelCommandsIMG_t = Option<
    unsafe extern "system" fn(
        event_list: *const cl_event,
        num_events_in_list: usize,
    ) -> cl_int,
>;
pub type clCancelCommandsIMG_fn = clCancelCommandsIMG_t;
pub type cl_context_safety_properties_img = cl_bitfield;
#[repr(C)]
#[derive(Debug, Copy, Clone)]
pub struct _cl_kernel_allocation_info_intel {
    pub base: *mut c_void,
    pub size: usize,
    pub type_: cl_unified_shared_memory_type_intel,
    pub arg_index: cl_int,
}
pub type cl_kernel_allocation_info_intel = _cl_kernel_allocation_info_intel;
pub type cl_perf_hint_qcom = cl_uint;
pub type clSetPerfHintQCOM_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        perf_hint: cl_perf_hint_qcom,
    ) -> cl_int,
>;
pub type clSetPerfHintQCOM_fn = clSetPerfHintQCOM_t;
pub type cl_GLint = c_int;
pub type cl_GLenum = c_uint;
pub type cl_GLuint = c_uint;
pub type cl_gl_context_info = cl_uint;
pub type cl_gl_object_type = cl_uint;
pub type cl_gl_texture_info = cl_uint;
pub type cl_gl_platform_info = cl_uint;
pub type clGetGLContextInfoKHR_t = Option<
    unsafe extern "system" fn(
        properties: *const cl_context_properties,
        param_name: cl_gl_context_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetGLContextInfoKHR_fn = clGetGLContextInfoKHR_t;
pub type clCreateFromGLBuffer_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_mem_flags,
        bufobj: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem,
>;
pub type clCreateFromGLBuffer_fn = clCreateFromGLBuffer_t;
pub type clCreateFromGLTexture_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_mem_flags,
        target: cl_GLenum,
        miplevel: cl_GLint,
        texture: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem,
>;
pub type clCreateFromGLTexture_fn = clCreateFromGLTexture_t;
pub type clCreateFromGLRenderbuffer_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_mem_flags,
        renderbuffer: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem,
>;
pub type clCreateFromGLRenderbuffer_fn = clCreateFromGLRenderbuffer_t;
pub type clGetGLObjectInfo_t = Option<
    unsafe extern "system" fn(
        memobj: cl_mem,
        gl_object_type: *mut cl_gl_object_type,
        gl_object_name: *mut cl_GLuint,
    ) -> cl_int,
>;
pub type clGetGLObjectInfo_fn = clGetGLObjectInfo_t;
pub type clGetGLTextureInfo_t = Option<
    unsafe extern "system" fn(
        memobj: cl_mem,
        param_name: cl_gl_texture_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int,
>;
pub type clGetGLTextureInfo_fn = clGetGLTextureInfo_t;
pub type clEnqueueAcquireGLObjects_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueAcquireGLObjects_fn = clEnqueueAcquireGLObjects_t;
pub type clEnqueueReleaseGLObjects_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueReleaseGLObjects_fn = clEnqueueReleaseGLObjects_t;
pub type clCreateFromGLTexture2D_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_mem_flags,
        target: cl_GLenum,
        miplevel: cl_GLint,
        texture: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem,
>;
pub type clCreateFromGLTexture2D_fn = clCreateFromGLTexture2D_t;
pub type clCreateFromGLTexture3D_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_mem_flags,
        target: cl_GLenum,
        miplevel: cl_GLint,
        texture: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem,
>;
pub type clCreateFromGLTexture3D_fn = clCreateFromGLTexture3D_t;
pub type cl_GLsync = *mut c_void;
pub type clCreateEventFromGLsyncKHR_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        sync: cl_GLsync,
        errcode_ret: *mut cl_int,
    ) -> cl_event,
>;
pub type clCreateEventFromGLsyncKHR_fn = clCreateEventFromGLsyncKHR_t;
pub type clGetSupportedGLTextureFormatsINTEL_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        flags: cl_mem_flags,
        image_type: cl_mem_object_type,
        num_entries: cl_uint,
        gl_formats: *mut cl_GLenum,
        num_texture_formats: *mut cl_uint,
    ) -> cl_int,
>;
pub type clGetSupportedGLTextureFormatsINTEL_fn = clGetSupportedGLTextureFormatsINTEL_t;
pub type CLeglImageKHR = *mut c_void;
pub type CLeglDisplayKHR = *mut c_void;
pub type cl_egl_image_properties_khr = isize;
pub type clCreateFromEGLImageKHR_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        egldisplay: CLeglDisplayKHR,
        eglimage: CLeglImageKHR,
        flags: cl_mem_flags,
        properties: *const cl_egl_image_properties_khr,
        errcode_ret: *mut cl_int,
    ) -> cl_mem,
>;
pub type clCreateFromEGLImageKHR_fn = clCreateFromEGLImageKHR_t;
pub type clEnqueueAcquireEGLObjectsKHR_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueAcquireEGLObjectsKHR_fn = clEnqueueAcquireEGLObjectsKHR_t;
pub type clEnqueueReleaseEGLObjectsKHR_t = Option<
    unsafe extern "system" fn(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int,
>;
pub type clEnqueueReleaseEGLObjectsKHR_fn = clEnqueueReleaseEGLObjectsKHR_t;
pub type CLeglSyncKHR = *mut c_void;
pub type clCreateEventFromEGLSyncKHR_t = Option<
    unsafe extern "system" fn(
        context: cl_context,
        sync: CLeglSyncKHR,
        display: CLeglDisplayKHR,
        errcode_ret: *mut cl_int,
    ) -> cl_event,
>;
pub type clCreateEventFromEGLSyncKHR_fn = clCreateEventFromEGLSyncKHR_t;
pub const CL_KHR_FP64_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_FP16_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_HALF_FP_CONFIG: cl_device_info = 4147;
pub const CL_APPLE_SETMEMOBJECTDESTRUCTOR_EXTENSION_VERSION: cl_version = 0;
pub const CL_APPLE_CONTEXTLOGGINGFUNCTIONS_EXTENSION_VERSION: cl_version = 0;
pub const CL_KHR_ICD_EXTENSION_VERSION: cl_version = 8388609;
pub const CL_PLATFORM_ICD_SUFFIX_KHR: cl_platform_info = 2336;
pub const CL_PLATFORM_NOT_FOUND_KHR: cl_int = -1001;
pub const CL_KHR_ICD_UNLOADABLE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_PLATFORM_UNLOADABLE_KHR: cl_platform_info = 2337;
pub const CL_KHR_IL_PROGRAM_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_IL_VERSION_KHR: cl_device_info = 4187;
pub const CL_PROGRAM_IL_KHR: cl_program_info = 4457;
pub const CL_KHR_IMAGE2D_FROM_BUFFER_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_IMAGE_PITCH_ALIGNMENT_KHR: cl_device_info = 4170;
pub const CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT_KHR: cl_device_info = 4171;
pub const CL_KHR_INITIALIZE_MEMORY_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_CONTEXT_MEMORY_INITIALIZE_KHR: cl_context_properties = 8240;
pub const CL_CONTEXT_MEMORY_INITIALIZE_LOCAL_KHR: cl_context_memory_initialize_khr = 1;
pub const CL_CONTEXT_MEMORY_INITIALIZE_PRIVATE_KHR: cl_context_memory_initialize_khr = 2;
pub const CL_KHR_TERMINATE_CONTEXT_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_TERMINATE_CAPABILITY_KHR: cl_device_info = 8241;
pub const CL_CONTEXT_TERMINATE_KHR: cl_context_properties = 8242;
pub const CL_DEVICE_TERMINATE_CAPABILITY_CONTEXT_KHR: cl_device_terminate_capability_khr = 1;
pub const CL_CONTEXT_TERMINATED_KHR: cl_int = -1121;
pub const CL_KHR_SPIR_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_SPIR_VERSIONS: cl_device_info = 16608;
pub const CL_PROGRAM_BINARY_TYPE_INTERMEDIATE: cl_program_binary_type = 16609;
pub const CL_KHR_CREATE_COMMAND_QUEUE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_NV_DEVICE_ATTRIBUTE_QUERY_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV: cl_device_info = 16384;
pub const CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV: cl_device_info = 16385;
pub const CL_DEVICE_REGISTERS_PER_BLOCK_NV: cl_device_info = 16386;
pub const CL_DEVICE_WARP_SIZE_NV: cl_device_info = 16387;
pub const CL_DEVICE_GPU_OVERLAP_NV: cl_device_info = 16388;
pub const CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV: cl_device_info = 16389;
pub const CL_DEVICE_INTEGRATED_MEMORY_NV: cl_device_info = 16390;
pub const CL_AMD_DEVICE_ATTRIBUTE_QUERY_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_PROFILING_TIMER_OFFSET_AMD: cl_device_info = 16438;
pub const CL_DEVICE_TOPOLOGY_AMD: cl_device_info = 16439;
pub const CL_DEVICE_BOARD_NAME_AMD: cl_device_info = 16440;
pub const CL_DEVICE_GLOBAL_FREE_MEMORY_AMD: cl_device_info = 16441;
pub const CL_DEVICE_SIMD_PER_COMPUTE_UNIT_AMD: cl_device_info = 16448;
pub const CL_DEVICE_SIMD_WIDTH_AMD: cl_device_info = 16449;
pub const CL_DEVICE_SIMD_INSTRUCTION_WIDTH_AMD: cl_device_info = 16450;
pub const CL_DEVICE_WAVEFRONT_WIDTH_AMD: cl_device_info = 16451;
pub const CL_DEVICE_GLOBAL_MEM_CHANNELS_AMD: cl_device_info = 16452;
pub const CL_DEVICE_GLOBAL_MEM_CHANNEL_BANKS_AMD: cl_device_info = 16453;
pub const CL_DEVICE_GLOBAL_MEM_CHANNEL_BANK_WIDTH_AMD: cl_device_info = 16454;
pub const CL_DEVICE_LOCAL_MEM_SIZE_PER_COMPUTE_UNIT_AMD: cl_device_info = 16455;
pub const CL_DEVICE_LOCAL_MEM_BANKS_AMD: cl_device_info = 16456;
pub const CL_DEVICE_THREAD_TRACE_SUPPORTED_AMD: cl_device_info = 16457;
pub const CL_DEVICE_GFXIP_MAJOR_AMD: cl_device_info = 16458;
pub const CL_DEVICE_GFXIP_MINOR_AMD: cl_device_info = 16459;
pub const CL_DEVICE_AVAILABLE_ASYNC_QUEUES_AMD: cl_device_info = 16460;
pub const CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_AMD: cl_device_info = 16432;
pub const CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD: cl_device_info = 16433;
pub const CL_DEVICE_PREFERRED_CONSTANT_BUFFER_SIZE_AMD: cl_device_info = 16435;
pub const CL_DEVICE_PCIE_ID_AMD: cl_device_info = 16436;
pub const CL_ARM_PRINTF_EXTENSION_VERSION: cl_version = 0;
pub const CL_PRINTF_CALLBACK_ARM: cl_context_properties = 16560;
pub const CL_PRINTF_BUFFERSIZE_ARM: cl_context_properties = 16561;
pub const CL_EXT_DEVICE_FISSION_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_PARTITION_FAILED_EXT: cl_int = -1057;
pub const CL_INVALID_PARTITION_COUNT_EXT: cl_int = -1058;
pub const CL_INVALID_PARTITION_NAME_EXT: cl_int = -1059;
pub const CL_DEVICE_PARENT_DEVICE_EXT: cl_device_info = 16468;
pub const CL_DEVICE_PARTITION_TYPES_EXT: cl_device_info = 16469;
pub const CL_DEVICE_AFFINITY_DOMAINS_EXT: cl_device_info = 16470;
pub const CL_DEVICE_REFERENCE_COUNT_EXT: cl_device_info = 16471;
pub const CL_DEVICE_PARTITION_STYLE_EXT: cl_device_info = 16472;
pub const CL_DEVICE_PARTITION_EQUALLY_EXT: cl_device_partition_property_ext = 16464;
pub const CL_DEVICE_PARTITION_BY_COUNTS_EXT: cl_device_partition_property_ext = 16465;
pub const CL_DEVICE_PARTITION_BY_NAMES_EXT: cl_device_partition_property_ext = 16466;
pub const CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN_EXT: cl_device_partition_property_ext = 16467;
pub const CL_AFFINITY_DOMAIN_L1_CACHE_EXT: cl_device_partition_property_ext = 1;
pub const CL_AFFINITY_DOMAIN_L2_CACHE_EXT: cl_device_partition_property_ext = 2;
pub const CL_AFFINITY_DOMAIN_L3_CACHE_EXT: cl_device_partition_property_ext = 3;
pub const CL_AFFINITY_DOMAIN_L4_CACHE_EXT: cl_device_partition_property_ext = 4;
pub const CL_AFFINITY_DOMAIN_NUMA_EXT: cl_device_partition_property_ext = 16;
pub const CL_AFFINITY_DOMAIN_NEXT_FISSIONABLE_EXT: cl_device_partition_property_ext = 256;
pub const CL_PROPERTIES_LIST_END_EXT: cl_device_partition_property_ext = 0;
pub const CL_PARTITION_BY_COUNTS_LIST_END_EXT: cl_device_partition_property_ext = 0;
pub const CL_PARTITION_BY_NAMES_LIST_END_EXT: cl_device_partition_property_ext = 18446744073709551615;
pub const CL_EXT_MIGRATE_MEMOBJECT_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_MIGRATE_MEM_OBJECT_HOST_EXT: cl_mem_migration_flags_ext = 1;
pub const CL_COMMAND_MIGRATE_MEM_OBJECT_EXT: cl_command_type = 16448;
pub const CL_EXT_CXX_FOR_OPENCL_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT: cl_device_info = 16944;
pub const CL_QCOM_EXT_HOST_PTR_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_EXT_HOST_PTR_QCOM: cl_mem_flags = 536870912;
pub const CL_DEVICE_EXT_MEM_PADDING_IN_BYTES_QCOM: cl_device_info = 16544;
pub const CL_DEVICE_PAGE_SIZE_QCOM: cl_device_info = 16545;
pub const CL_IMAGE_ROW_ALIGNMENT_QCOM: cl_image_pitch_info_qcom = 16546;
pub const CL_IMAGE_SLICE_ALIGNMENT_QCOM: cl_image_pitch_info_qcom = 16547;
pub const CL_MEM_HOST_UNCACHED_QCOM: cl_uint = 16548;
pub const CL_MEM_HOST_WRITEBACK_QCOM: cl_uint = 16549;
pub const CL_MEM_HOST_WRITETHROUGH_QCOM: cl_uint = 16550;
pub const CL_MEM_HOST_WRITE_COMBINING_QCOM: cl_uint = 16551;
pub const CL_QCOM_EXT_HOST_PTR_IOCOHERENT_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_HOST_IOCOHERENT_QCOM: cl_uint = 16553;
pub const CL_QCOM_ION_HOST_PTR_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_ION_HOST_PTR_QCOM: cl_uint = 16552;
pub const CL_QCOM_ANDROID_NATIVE_BUFFER_HOST_PTR_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_ANDROID_NATIVE_BUFFER_HOST_PTR_QCOM: cl_uint = 16582;
pub const CL_IMG_YUV_IMAGE_EXTENSION_VERSION: cl_version = 0;
pub const CL_NV21_IMG: cl_channel_order = 16592;
pub const CL_YV12_IMG: cl_channel_order = 16593;
pub const CL_IMG_CACHED_ALLOCATIONS_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_USE_UNCACHED_CPU_MEMORY_IMG: cl_mem_flags = 67108864;
pub const CL_MEM_USE_CACHED_CPU_MEMORY_IMG: cl_mem_flags = 134217728;
pub const CL_IMG_USE_GRALLOC_PTR_EXTENSION_VERSION: cl_version = 0;
pub const CL_GRALLOC_RESOURCE_NOT_ACQUIRED_IMG: cl_int = 16596;
pub const CL_INVALID_GRALLOC_OBJECT_IMG: cl_int = 16597;
pub const CL_MEM_USE_GRALLOC_PTR_IMG: cl_mem_flags = 268435456;
pub const CL_COMMAND_ACQUIRE_GRALLOC_OBJECTS_IMG: cl_command_type = 16594;
pub const CL_COMMAND_RELEASE_GRALLOC_OBJECTS_IMG: cl_command_type = 16595;
pub const CL_IMG_GENERATE_MIPMAP_EXTENSION_VERSION: cl_version = 0;
pub const CL_MIPMAP_FILTER_ANY_IMG: cl_mipmap_filter_mode_img = 0;
pub const CL_MIPMAP_FILTER_BOX_IMG: cl_mipmap_filter_mode_img = 1;
pub const CL_COMMAND_GENERATE_MIPMAP_IMG: cl_command_type = 16598;
pub const CL_IMG_MEM_PROPERTIES_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_ALLOC_FLAGS_IMG: cl_mem_properties = 16599;
pub const CL_MEM_ALLOC_RELAX_REQUIREMENTS_IMG: cl_bitfield = 1;
pub const CL_MEM_ALLOC_GPU_WRITE_COMBINE_IMG: cl_bitfield = 2;
pub const CL_MEM_ALLOC_GPU_CACHED_IMG: cl_bitfield = 4;
pub const CL_MEM_ALLOC_CPU_LOCAL_IMG: cl_bitfield = 8;
pub const CL_MEM_ALLOC_GPU_LOCAL_IMG: cl_bitfield = 16;
pub const CL_MEM_ALLOC_GPU_PRIVATE_IMG: cl_bitfield = 32;
pub const CL_DEVICE_MEMORY_CAPABILITIES_IMG: cl_device_info = 16600;
pub const CL_KHR_SUBGROUPS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE_KHR: cl_kernel_sub_group_info = 8243;
pub const CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE_KHR: cl_kernel_sub_group_info = 8244;
pub const CL_KHR_MIPMAP_IMAGE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_SAMPLER_MIP_FILTER_MODE_KHR: cl_sampler_properties = 4437;
pub const CL_SAMPLER_LOD_MIN_KHR: cl_sampler_properties = 4438;
pub const CL_SAMPLER_LOD_MAX_KHR: cl_sampler_properties = 4439;
pub const CL_KHR_PRIORITY_HINTS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_QUEUE_PRIORITY_KHR: cl_queue_properties = 4246;
pub const CL_QUEUE_PRIORITY_HIGH_KHR: cl_queue_priority_khr = 1;
pub const CL_QUEUE_PRIORITY_MED_KHR: cl_queue_priority_khr = 2;
pub const CL_QUEUE_PRIORITY_LOW_KHR: cl_queue_priority_khr = 4;
pub const CL_KHR_THROTTLE_HINTS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_QUEUE_THROTTLE_KHR: cl_queue_properties = 4247;
pub const CL_QUEUE_THROTTLE_HIGH_KHR: cl_queue_throttle_khr = 1;
pub const CL_QUEUE_THROTTLE_MED_KHR: cl_queue_throttle_khr = 2;
pub const CL_QUEUE_THROTTLE_LOW_KHR: cl_queue_throttle_khr = 4;
pub const CL_KHR_SUBGROUP_NAMED_BARRIER_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_MAX_NAMED_BARRIER_COUNT_KHR: cl_device_info = 8245;
pub const CL_KHR_EXTENDED_VERSIONING_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_VERSION_MAJOR_BITS_KHR: cl_uint = 10;
pub const CL_VERSION_MINOR_BITS_KHR: cl_uint = 10;
pub const CL_VERSION_PATCH_BITS_KHR: cl_uint = 12;
pub const CL_VERSION_MAJOR_MASK_KHR: cl_uint = 1023;
pub const CL_VERSION_MINOR_MASK_KHR: cl_uint = 1023;
pub const CL_VERSION_PATCH_MASK_KHR: cl_uint = 4095;
pub const CL_NAME_VERSION_MAX_NAME_SIZE_KHR: usize = 64;
pub const CL_PLATFORM_NUMERIC_VERSION_KHR: cl_platform_info = 2310;
pub const CL_PLATFORM_EXTENSIONS_WITH_VERSION_KHR: cl_platform_info = 2311;
pub const CL_DEVICE_NUMERIC_VERSION_KHR: cl_device_info = 4190;
pub const CL_DEVICE_OPENCL_C_NUMERIC_VERSION_KHR: cl_device_info = 4191;
pub const CL_DEVICE_EXTENSIONS_WITH_VERSION_KHR: cl_device_info = 4192;
pub const CL_DEVICE_ILS_WITH_VERSION_KHR: cl_device_info = 4193;
pub const CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION_KHR: cl_device_info = 4194;
pub const CL_KHR_DEVICE_UUID_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_UUID_SIZE_KHR: usize = 16;
pub const CL_LUID_SIZE_KHR: usize = 8;
pub const CL_DEVICE_UUID_KHR: cl_device_info = 4202;
pub const CL_DRIVER_UUID_KHR: cl_device_info = 4203;
pub const CL_DEVICE_LUID_VALID_KHR: cl_device_info = 4204;
pub const CL_DEVICE_LUID_KHR: cl_device_info = 4205;
pub const CL_DEVICE_NODE_MASK_KHR: cl_device_info = 4206;
pub const CL_KHR_PCI_BUS_INFO_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_PCI_BUS_INFO_KHR: cl_device_info = 16655;
pub const CL_KHR_SUGGESTED_LOCAL_WORK_SIZE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_INTEGER_DOT_PRODUCT_EXTENSION_VERSION: cl_version = 8388608;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR: cl_device_integer_dot_product_capabilities_khr = 1;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR: cl_device_integer_dot_product_capabilities_khr = 2;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR: cl_device_info = 4211;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR: cl_device_info = 4212;
pub const CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR: cl_device_info = 4213;
pub const CL_KHR_EXTERNAL_MEMORY_EXTENSION_VERSION: cl_version = 4194305;
pub const CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR: cl_platform_info = 8260;
pub const CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR: cl_device_info = 8271;
pub const CL_DEVICE_EXTERNAL_MEMORY_IMPORT_ASSUME_LINEAR_IMAGES_HANDLE_TYPES_KHR: cl_device_info = 8274;
pub const CL_MEM_DEVICE_HANDLE_LIST_KHR: cl_mem_properties = 8273;
pub const CL_MEM_DEVICE_HANDLE_LIST_END_KHR: cl_mem_properties = 0;
pub const CL_COMMAND_ACQUIRE_EXTERNAL_MEM_OBJECTS_KHR: cl_command_type = 8263;
pub const CL_COMMAND_RELEASE_EXTERNAL_MEM_OBJECTS_KHR: cl_command_type = 8264;
pub const CL_KHR_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR: cl_external_memory_handle_type_khr = 8295;
pub const CL_KHR_EXTERNAL_MEMORY_OPAQUE_FD_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR: cl_external_memory_handle_type_khr = 8288;
pub const CL_KHR_EXTERNAL_MEMORY_WIN32_EXTENSION_VERSION: cl_version = 4198400;
pub const CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KHR: cl_external_memory_handle_type_khr = 8289;
pub const CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_KMT_KHR: cl_external_memory_handle_type_khr = 8290;
pub const CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_WIN32_NAME_KHR: cl_external_memory_handle_type_khr = 8297;
pub const CL_KHR_EXTERNAL_SEMAPHORE_EXTENSION_VERSION: cl_version = 4194305;
pub const CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR: cl_platform_info = 8247;
pub const CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: cl_platform_info = 8248;
pub const CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR: cl_device_info = 8269;
pub const CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: cl_device_info = 8270;
pub const CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR: cl_semaphore_properties_khr = 8255;
pub const CL_SEMAPHORE_EXPORT_HANDLE_TYPES_LIST_END_KHR: cl_semaphore_properties_khr = 0;
pub const CL_SEMAPHORE_EXPORTABLE_KHR: cl_semaphore_info_khr = 8276;
pub const CL_KHR_EXTERNAL_SEMAPHORE_OPAQUE_FD_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR: cl_external_semaphore_handle_type_khr = 8277;
pub const CL_KHR_EXTERNAL_SEMAPHORE_SYNC_FD_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_SEMAPHORE_HANDLE_SYNC_FD_KHR: cl_external_semaphore_handle_type_khr = 8280;
pub const CL_KHR_SEMAPHORE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_SEMAPHORE_TYPE_BINARY_KHR: cl_semaphore_type_khr = 1;
pub const CL_PLATFORM_SEMAPHORE_TYPES_KHR: cl_platform_info = 8246;
pub const CL_DEVICE_SEMAPHORE_TYPES_KHR: cl_device_info = 8268;
pub const CL_SEMAPHORE_CONTEXT_KHR: cl_semaphore_info_khr = 8249;
pub const CL_SEMAPHORE_REFERENCE_COUNT_KHR: cl_semaphore_info_khr = 8250;
pub const CL_SEMAPHORE_PROPERTIES_KHR: cl_semaphore_info_khr = 8251;
pub const CL_SEMAPHORE_PAYLOAD_KHR: cl_semaphore_info_khr = 8252;
pub const CL_SEMAPHORE_TYPE_KHR: cl_semaphore_info_khr = 8253;
pub const CL_SEMAPHORE_DEVICE_HANDLE_LIST_KHR: cl_semaphore_info_khr = 8275;
pub const CL_SEMAPHORE_DEVICE_HANDLE_LIST_END_KHR: cl_semaphore_info_khr = 0;
pub const CL_COMMAND_SEMAPHORE_WAIT_KHR: cl_command_type = 8258;
pub const CL_COMMAND_SEMAPHORE_SIGNAL_KHR: cl_command_type = 8259;
pub const CL_INVALID_SEMAPHORE_KHR: cl_int = -1142;
pub const CL_ARM_IMPORT_MEMORY_EXTENSION_VERSION: cl_version = 0;
pub const CL_IMPORT_TYPE_ARM: cl_import_properties_arm = 16562;
pub const CL_IMPORT_TYPE_HOST_ARM: cl_import_properties_arm = 16563;
pub const CL_IMPORT_TYPE_DMA_BUF_ARM: cl_import_properties_arm = 16564;
pub const CL_IMPORT_TYPE_PROTECTED_ARM: cl_import_properties_arm = 16565;
pub const CL_IMPORT_TYPE_ANDROID_HARDWARE_BUFFER_ARM: cl_import_properties_arm = 16866;
pub const CL_IMPORT_DMA_BUF_DATA_CONSISTENCY_WITH_HOST_ARM: cl_import_properties_arm = 16867;
pub const CL_IMPORT_ANDROID_HARDWARE_BUFFER_PLANE_INDEX_ARM: cl_import_properties_arm = 16879;
pub const CL_IMPORT_ANDROID_HARDWARE_BUFFER_LAYER_INDEX_ARM: cl_import_properties_arm = 16880;
pub const CL_ARM_SHARED_VIRTUAL_MEMORY_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_SVM_CAPABILITIES_ARM: cl_device_info = 16566;
pub const CL_MEM_USES_SVM_POINTER_ARM: cl_mem_info = 16567;
pub const CL_KERNEL_EXEC_INFO_SVM_PTRS_ARM: cl_kernel_exec_info_arm = 16568;
pub const CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM_ARM: cl_kernel_exec_info_arm = 16569;
pub const CL_COMMAND_SVM_FREE_ARM: cl_command_type = 16570;
pub const CL_COMMAND_SVM_MEMCPY_ARM: cl_command_type = 16571;
pub const CL_COMMAND_SVM_MEMFILL_ARM: cl_command_type = 16572;
pub const CL_COMMAND_SVM_MAP_ARM: cl_command_type = 16573;
pub const CL_COMMAND_SVM_UNMAP_ARM: cl_command_type = 16574;
pub const CL_DEVICE_SVM_COARSE_GRAIN_BUFFER_ARM: cl_device_svm_capabilities_arm = 1;
pub const CL_DEVICE_SVM_FINE_GRAIN_BUFFER_ARM: cl_device_svm_capabilities_arm = 2;
pub const CL_DEVICE_SVM_FINE_GRAIN_SYSTEM_ARM: cl_device_svm_capabilities_arm = 4;
pub const CL_DEVICE_SVM_ATOMICS_ARM: cl_device_svm_capabilities_arm = 8;
pub const CL_MEM_SVM_FINE_GRAIN_BUFFER_ARM: cl_svm_mem_flags_arm = 1024;
pub const CL_MEM_SVM_ATOMICS_ARM: cl_svm_mem_flags_arm = 2048;
pub const CL_ARM_GET_CORE_ID_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_COMPUTE_UNITS_BITFIELD_ARM: cl_device_info = 16575;
pub const CL_ARM_JOB_SLOT_SELECTION_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_JOB_SLOTS_ARM: cl_device_info = 16864;
pub const CL_QUEUE_JOB_SLOT_ARM: cl_queue_properties = 16865;
pub const CL_ARM_SCHEDULING_CONTROLS_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_SCHEDULING_KERNEL_BATCHING_ARM: cl_device_scheduling_controls_capabilities_arm = 1;
pub const CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_ARM: cl_device_scheduling_controls_capabilities_arm = 2;
pub const CL_DEVICE_SCHEDULING_WORKGROUP_BATCH_SIZE_MODIFIER_ARM: cl_device_scheduling_controls_capabilities_arm = 4;
pub const CL_DEVICE_SCHEDULING_DEFERRED_FLUSH_ARM: cl_device_scheduling_controls_capabilities_arm = 8;
pub const CL_DEVICE_SCHEDULING_REGISTER_ALLOCATION_ARM: cl_device_scheduling_controls_capabilities_arm = 16;
pub const CL_DEVICE_SCHEDULING_WARP_THROTTLING_ARM: cl_device_scheduling_controls_capabilities_arm = 32;
pub const CL_DEVICE_SCHEDULING_COMPUTE_UNIT_BATCH_QUEUE_SIZE_ARM: cl_device_scheduling_controls_capabilities_arm = 64;
pub const CL_DEVICE_SCHEDULING_COMPUTE_UNIT_LIMIT_ARM: cl_device_scheduling_controls_capabilities_arm = 128;
pub const CL_DEVICE_SCHEDULING_CONTROLS_CAPABILITIES_ARM: cl_device_info = 16868;
pub const CL_DEVICE_SUPPORTED_REGISTER_ALLOCATIONS_ARM: cl_device_info = 16875;
pub const CL_DEVICE_MAX_WARP_COUNT_ARM: cl_device_info = 16874;
pub const CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_ARM: cl_kernel_exec_info = 16869;
pub const CL_KERNEL_EXEC_INFO_WORKGROUP_BATCH_SIZE_MODIFIER_ARM: cl_kernel_exec_info = 16870;
pub const CL_KERNEL_EXEC_INFO_WARP_COUNT_LIMIT_ARM: cl_kernel_exec_info = 16872;
pub const CL_KERNEL_EXEC_INFO_COMPUTE_UNIT_MAX_QUEUED_BATCHES_ARM: cl_kernel_exec_info = 16881;
pub const CL_KERNEL_MAX_WARP_COUNT_ARM: cl_kernel_info = 16873;
pub const CL_QUEUE_KERNEL_BATCHING_ARM: cl_queue_properties = 16871;
pub const CL_QUEUE_DEFERRED_FLUSH_ARM: cl_queue_properties = 16876;
pub const CL_QUEUE_COMPUTE_UNIT_LIMIT_ARM: cl_queue_properties = 16883;
pub const CL_ARM_CONTROLLED_KERNEL_TERMINATION_EXTENSION_VERSION: cl_version = 0;
pub const CL_COMMAND_TERMINATED_ITSELF_WITH_FAILURE_ARM: cl_int = -1108;
pub const CL_DEVICE_CONTROLLED_TERMINATION_SUCCESS_ARM: cl_device_controlled_termination_capabilities_arm = 1;
pub const CL_DEVICE_CONTROLLED_TERMINATION_FAILURE_ARM: cl_device_controlled_termination_capabilities_arm = 2;
pub const CL_DEVICE_CONTROLLED_TERMINATION_QUERY_ARM: cl_device_controlled_termination_capabilities_arm = 4;
pub const CL_DEVICE_CONTROLLED_TERMINATION_CAPABILITIES_ARM: cl_device_info = 16878;
pub const CL_EVENT_COMMAND_TERMINATION_REASON_ARM: cl_event_info = 16877;
pub const CL_COMMAND_TERMINATION_COMPLETION_ARM: cl_uint = 0;
pub const CL_COMMAND_TERMINATION_CONTROLLED_SUCCESS_ARM: cl_uint = 1;
pub const CL_COMMAND_TERMINATION_CONTROLLED_FAILURE_ARM: cl_uint = 2;
pub const CL_COMMAND_TERMINATION_ERROR_ARM: cl_uint = 3;
pub const CL_ARM_PROTECTED_MEMORY_ALLOCATION_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_PROTECTED_ALLOC_ARM: cl_mem_flags = 68719476736;
pub const CL_INTEL_EXEC_BY_LOCAL_THREAD_EXTENSION_VERSION: cl_version = 0;
pub const CL_QUEUE_THREAD_LOCAL_EXEC_ENABLE_INTEL: cl_command_queue_properties = 2147483648;
pub const CL_INTEL_DEVICE_ATTRIBUTE_QUERY_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_FEATURE_FLAG_DP4A_INTEL: cl_device_feature_capabilities_intel = 1;
pub const CL_DEVICE_FEATURE_FLAG_DPAS_INTEL: cl_device_feature_capabilities_intel = 2;
pub const CL_DEVICE_IP_VERSION_INTEL: cl_device_info = 16976;
pub const CL_DEVICE_ID_INTEL: cl_device_info = 16977;
pub const CL_DEVICE_NUM_SLICES_INTEL: cl_device_info = 16978;
pub const CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL: cl_device_info = 16979;
pub const CL_DEVICE_NUM_EUS_PER_SUB_SLICE_INTEL: cl_device_info = 16980;
pub const CL_DEVICE_NUM_THREADS_PER_EU_INTEL: cl_device_info = 16981;
pub const CL_DEVICE_FEATURE_CAPABILITIES_INTEL: cl_device_info = 16982;
pub const CL_INTEL_DEVICE_PARTITION_BY_NAMES_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_PARTITION_BY_NAMES_INTEL: cl_device_partition_property = 16466;
pub const CL_PARTITION_BY_NAMES_LIST_END_INTEL: cl_device_partition_property = -1;
pub const CL_INTEL_ACCELERATOR_EXTENSION_VERSION: cl_version = 0;
pub const CL_ACCELERATOR_DESCRIPTOR_INTEL: cl_accelerator_info_intel = 16528;
pub const CL_ACCELERATOR_REFERENCE_COUNT_INTEL: cl_accelerator_info_intel = 16529;
pub const CL_ACCELERATOR_CONTEXT_INTEL: cl_accelerator_info_intel = 16530;
pub const CL_ACCELERATOR_TYPE_INTEL: cl_accelerator_info_intel = 16531;
pub const CL_INVALID_ACCELERATOR_INTEL: cl_int = -1094;
pub const CL_INVALID_ACCELERATOR_TYPE_INTEL: cl_int = -1095;
pub const CL_INVALID_ACCELERATOR_DESCRIPTOR_INTEL: cl_int = -1096;
pub const CL_ACCELERATOR_TYPE_NOT_SUPPORTED_INTEL: cl_int = -1097;
pub const CL_INTEL_MOTION_ESTIMATION_EXTENSION_VERSION: cl_version = 0;
pub const CL_ACCELERATOR_TYPE_MOTION_ESTIMATION_INTEL: cl_accelerator_type_intel = 0;
pub const CL_ME_MB_TYPE_16x16_INTEL: cl_uint = 0;
pub const CL_ME_MB_TYPE_8x8_INTEL: cl_uint = 1;
pub const CL_ME_MB_TYPE_4x4_INTEL: cl_uint = 2;
pub const CL_ME_SUBPIXEL_MODE_INTEGER_INTEL: cl_uint = 0;
pub const CL_ME_SUBPIXEL_MODE_HPEL_INTEL: cl_uint = 1;
pub const CL_ME_SUBPIXEL_MODE_QPEL_INTEL: cl_uint = 2;
pub const CL_ME_SAD_ADJUST_MODE_NONE_INTEL: cl_uint = 0;
pub const CL_ME_SAD_ADJUST_MODE_HAAR_INTEL: cl_uint = 1;
pub const CL_ME_SEARCH_PATH_RADIUS_2_2_INTEL: cl_uint = 0;
pub const CL_ME_SEARCH_PATH_RADIUS_4_4_INTEL: cl_uint = 1;
pub const CL_ME_SEARCH_PATH_RADIUS_16_12_INTEL: cl_uint = 5;
pub const CL_INTEL_ADVANCED_MOTION_ESTIMATION_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_ME_VERSION_INTEL: cl_device_info = 16510;
pub const CL_ME_VERSION_LEGACY_INTEL: cl_device_info = 0;
pub const CL_ME_VERSION_ADVANCED_VER_1_INTEL: cl_device_info = 1;
pub const CL_ME_VERSION_ADVANCED_VER_2_INTEL: cl_device_info = 2;
pub const CL_ME_CHROMA_INTRA_PREDICT_ENABLED_INTEL: cl_device_info = 1;
pub const CL_ME_LUMA_INTRA_PREDICT_ENABLED_INTEL: cl_device_info = 2;
pub const CL_ME_SKIP_BLOCK_TYPE_16x16_INTEL: cl_device_info = 0;
pub const CL_ME_SKIP_BLOCK_TYPE_8x8_INTEL: cl_device_info = 4;
pub const CL_ME_COST_PENALTY_NONE_INTEL: cl_device_info = 0;
pub const CL_ME_COST_PENALTY_LOW_INTEL: cl_device_info = 1;
pub const CL_ME_COST_PENALTY_NORMAL_INTEL: cl_device_info = 2;
pub const CL_ME_COST_PENALTY_HIGH_INTEL: cl_device_info = 3;
pub const CL_ME_COST_PRECISION_QPEL_INTEL: cl_device_info = 0;
pub const CL_ME_COST_PRECISION_HPEL_INTEL: cl_device_info = 1;
pub const CL_ME_COST_PRECISION_PEL_INTEL: cl_device_info = 2;
pub const CL_ME_COST_PRECISION_DPEL_INTEL: cl_device_info = 3;
pub const CL_ME_LUMA_PREDICTOR_MODE_VERTICAL_INTEL: cl_device_info = 0;
pub const CL_ME_LUMA_PREDICTOR_MODE_HORIZONTAL_INTEL: cl_device_info = 1;
pub const CL_ME_LUMA_PREDICTOR_MODE_DC_INTEL: cl_device_info = 2;
pub const CL_ME_LUMA_PREDICTOR_MODE_DIAGONAL_DOWN_LEFT_INTEL: cl_device_info = 3;
pub const CL_ME_LUMA_PREDICTOR_MODE_DIAGONAL_DOWN_RIGHT_INTEL: cl_device_info = 4;
pub const CL_ME_LUMA_PREDICTOR_MODE_PLANE_INTEL: cl_device_info = 4;
pub const CL_ME_LUMA_PREDICTOR_MODE_VERTICAL_RIGHT_INTEL: cl_device_info = 5;
pub const CL_ME_LUMA_PREDICTOR_MODE_HORIZONTAL_DOWN_INTEL: cl_device_info = 6;
pub const CL_ME_LUMA_PREDICTOR_MODE_VERTICAL_LEFT_INTEL: cl_device_info = 7;
pub const CL_ME_LUMA_PREDICTOR_MODE_HORIZONTAL_UP_INTEL: cl_device_info = 8;
pub const CL_ME_CHROMA_PREDICTOR_MODE_DC_INTEL: cl_device_info = 0;
pub const CL_ME_CHROMA_PREDICTOR_MODE_HORIZONTAL_INTEL: cl_device_info = 1;
pub const CL_ME_CHROMA_PREDICTOR_MODE_VERTICAL_INTEL: cl_device_info = 2;
pub const CL_ME_CHROMA_PREDICTOR_MODE_PLANE_INTEL: cl_device_info = 3;
pub const CL_ME_FORWARD_INPUT_MODE_INTEL: cl_device_info = 1;
pub const CL_ME_BACKWARD_INPUT_MODE_INTEL: cl_device_info = 2;
pub const CL_ME_BIDIRECTION_INPUT_MODE_INTEL: cl_device_info = 3;
pub const CL_ME_BIDIR_WEIGHT_QUARTER_INTEL: cl_device_info = 16;
pub const CL_ME_BIDIR_WEIGHT_THIRD_INTEL: cl_device_info = 21;
pub const CL_ME_BIDIR_WEIGHT_HALF_INTEL: cl_device_info = 32;
pub const CL_ME_BIDIR_WEIGHT_TWO_THIRD_INTEL: cl_device_info = 43;
pub const CL_ME_BIDIR_WEIGHT_THREE_QUARTER_INTEL: cl_device_info = 48;
pub const CL_INTEL_SIMULTANEOUS_SHARING_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_SIMULTANEOUS_INTEROPS_INTEL: cl_device_info = 16644;
pub const CL_DEVICE_NUM_SIMULTANEOUS_INTEROPS_INTEL: cl_device_info = 16645;
pub const CL_INTEL_EGL_IMAGE_YUV_EXTENSION_VERSION: cl_version = 0;
pub const CL_EGL_YUV_PLANE_INTEL: cl_egl_image_properties_khr = 16647;
pub const CL_INTEL_PACKED_YUV_EXTENSION_VERSION: cl_version = 0;
pub const CL_YUYV_INTEL: cl_channel_order = 16502;
pub const CL_UYVY_INTEL: cl_channel_order = 16503;
pub const CL_YVYU_INTEL: cl_channel_order = 16504;
pub const CL_VYUY_INTEL: cl_channel_order = 16505;
pub const CL_INTEL_REQUIRED_SUBGROUP_SIZE_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_SUB_GROUP_SIZES_INTEL: cl_device_info = 16648;
pub const CL_KERNEL_SPILL_MEM_SIZE_INTEL: cl_kernel_work_group_info = 16649;
pub const CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL: cl_kernel_sub_group_info = 16650;
pub const CL_INTEL_DRIVER_DIAGNOSTICS_EXTENSION_VERSION: cl_version = 0;
pub const CL_CONTEXT_SHOW_DIAGNOSTICS_INTEL: cl_context_properties = 16646;
pub const CL_CONTEXT_DIAGNOSTICS_LEVEL_ALL_INTEL: cl_diagnostic_verbose_level_intel = 255;
pub const CL_CONTEXT_DIAGNOSTICS_LEVEL_GOOD_INTEL: cl_diagnostic_verbose_level_intel = 1;
pub const CL_CONTEXT_DIAGNOSTICS_LEVEL_BAD_INTEL: cl_diagnostic_verbose_level_intel = 2;
pub const CL_CONTEXT_DIAGNOSTICS_LEVEL_NEUTRAL_INTEL: cl_diagnostic_verbose_level_intel = 4;
pub const CL_INTEL_PLANAR_YUV_EXTENSION_VERSION: cl_version = 0;
pub const CL_NV12_INTEL: cl_channel_order = 16654;
pub const CL_MEM_NO_ACCESS_INTEL: cl_mem_flags = 16777216;
pub const CL_MEM_ACCESS_FLAGS_UNRESTRICTED_INTEL: cl_mem_flags = 33554432;
pub const CL_DEVICE_PLANAR_YUV_MAX_WIDTH_INTEL: cl_device_info = 16766;
pub const CL_DEVICE_PLANAR_YUV_MAX_HEIGHT_INTEL: cl_device_info = 16767;
pub const CL_INTEL_DEVICE_SIDE_AVC_MOTION_ESTIMATION_EXTENSION_VERSION: cl_version = 0;
pub const CL_DEVICE_AVC_ME_VERSION_INTEL: cl_device_info = 16651;
pub const CL_DEVICE_AVC_ME_SUPPORTS_TEXTURE_SAMPLER_USE_INTEL: cl_device_info = 16652;
pub const CL_DEVICE_AVC_ME_SUPPORTS_PREEMPTION_INTEL: cl_device_info = 16653;
pub const CL_AVC_ME_VERSION_0_INTEL: cl_uint = 0;
pub const CL_AVC_ME_VERSION_1_INTEL: cl_uint = 1;
pub const CL_AVC_ME_MAJOR_16x16_INTEL: cl_uint = 0;
pub const CL_AVC_ME_MAJOR_16x8_INTEL: cl_uint = 1;
pub const CL_AVC_ME_MAJOR_8x16_INTEL: cl_uint = 2;
pub const CL_AVC_ME_MAJOR_8x8_INTEL: cl_uint = 3;
pub const CL_AVC_ME_MINOR_8x8_INTEL: cl_uint = 0;
pub const CL_AVC_ME_MINOR_8x4_INTEL: cl_uint = 1;
pub const CL_AVC_ME_MINOR_4x8_INTEL: cl_uint = 2;
pub const CL_AVC_ME_MINOR_4x4_INTEL: cl_uint = 3;
pub const CL_AVC_ME_MAJOR_FORWARD_INTEL: cl_uint = 0;
pub const CL_AVC_ME_MAJOR_BACKWARD_INTEL: cl_uint = 1;
pub const CL_AVC_ME_MAJOR_BIDIRECTIONAL_INTEL: cl_uint = 2;
pub const CL_AVC_ME_PARTITION_MASK_ALL_INTEL: cl_uint = 0;
pub const CL_AVC_ME_PARTITION_MASK_16x16_INTEL: cl_uint = 126;
pub const CL_AVC_ME_PARTITION_MASK_16x8_INTEL: cl_uint = 125;
pub const CL_AVC_ME_PARTITION_MASK_8x16_INTEL: cl_uint = 123;
pub const CL_AVC_ME_PARTITION_MASK_8x8_INTEL: cl_uint = 119;
pub const CL_AVC_ME_PARTITION_MASK_8x4_INTEL: cl_uint = 111;
pub const CL_AVC_ME_PARTITION_MASK_4x8_INTEL: cl_uint = 95;
pub const CL_AVC_ME_PARTITION_MASK_4x4_INTEL: cl_uint = 63;
pub const CL_AVC_ME_SEARCH_WINDOW_EXHAUSTIVE_INTEL: cl_uint = 0;
pub const CL_AVC_ME_SEARCH_WINDOW_SMALL_INTEL: cl_uint = 1;
pub const CL_AVC_ME_SEARCH_WINDOW_TINY_INTEL: cl_uint = 2;
pub const CL_AVC_ME_SEARCH_WINDOW_EXTRA_TINY_INTEL: cl_uint = 3;
pub const CL_AVC_ME_SEARCH_WINDOW_DIAMOND_INTEL: cl_uint = 4;
pub const CL_AVC_ME_SEARCH_WINDOW_LARGE_DIAMOND_INTEL: cl_uint = 5;
pub const CL_AVC_ME_SEARCH_WINDOW_RESERVED0_INTEL: cl_uint = 6;
pub const CL_AVC_ME_SEARCH_WINDOW_RESERVED1_INTEL: cl_uint = 7;
pub const CL_AVC_ME_SEARCH_WINDOW_CUSTOM_INTEL: cl_uint = 8;
pub const CL_AVC_ME_SEARCH_WINDOW_16x12_RADIUS_INTEL: cl_uint = 9;
pub const CL_AVC_ME_SEARCH_WINDOW_4x4_RADIUS_INTEL: cl_uint = 2;
pub const CL_AVC_ME_SEARCH_WINDOW_2x2_RADIUS_INTEL: cl_uint = 10;
pub const CL_AVC_ME_SAD_ADJUST_MODE_NONE_INTEL: cl_uint = 0;
pub const CL_AVC_ME_SAD_ADJUST_MODE_HAAR_INTEL: cl_uint = 2;
pub const CL_AVC_ME_SUBPIXEL_MODE_INTEGER_INTEL: cl_uint = 0;
pub const CL_AVC_ME_SUBPIXEL_MODE_HPEL_INTEL: cl_uint = 1;
pub const CL_AVC_ME_SUBPIXEL_MODE_QPEL_INTEL: cl_uint = 3;
pub const CL_AVC_ME_COST_PRECISION_QPEL_INTEL: cl_uint = 0;
pub const CL_AVC_ME_COST_PRECISION_HPEL_INTEL: cl_uint = 1;
pub const CL_AVC_ME_COST_PRECISION_PEL_INTEL: cl_uint = 2;
pub const CL_AVC_ME_COST_PRECISION_DPEL_INTEL: cl_uint = 3;
pub const CL_AVC_ME_BIDIR_WEIGHT_QUARTER_INTEL: cl_uint = 16;
pub const CL_AVC_ME_BIDIR_WEIGHT_THIRD_INTEL: cl_uint = 21;
pub const CL_AVC_ME_BIDIR_WEIGHT_HALF_INTEL: cl_uint = 32;
pub const CL_AVC_ME_BIDIR_WEIGHT_TWO_THIRD_INTEL: cl_uint = 43;
pub const CL_AVC_ME_BIDIR_WEIGHT_THREE_QUARTER_INTEL: cl_uint = 48;
pub const CL_AVC_ME_BORDER_REACHED_LEFT_INTEL: cl_uint = 0;
pub const CL_AVC_ME_BORDER_REACHED_RIGHT_INTEL: cl_uint = 2;
pub const CL_AVC_ME_BORDER_REACHED_TOP_INTEL: cl_uint = 4;
pub const CL_AVC_ME_BORDER_REACHED_BOTTOM_INTEL: cl_uint = 8;
pub const CL_AVC_ME_SKIP_BLOCK_PARTITION_16x16_INTEL: cl_uint = 0;
pub const CL_AVC_ME_SKIP_BLOCK_PARTITION_8x8_INTEL: cl_uint = 16384;
pub const CL_AVC_ME_SKIP_BLOCK_16x16_FORWARD_ENABLE_INTEL: cl_uint = 16777216;
pub const CL_AVC_ME_SKIP_BLOCK_16x16_BACKWARD_ENABLE_INTEL: cl_uint = 33554432;
pub const CL_AVC_ME_SKIP_BLOCK_16x16_DUAL_ENABLE_INTEL: cl_uint = 50331648;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_FORWARD_ENABLE_INTEL: cl_uint = 1426063360;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_BACKWARD_ENABLE_INTEL: cl_uint = 2852126720;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_DUAL_ENABLE_INTEL: cl_uint = 4278190080;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_0_FORWARD_ENABLE_INTEL: cl_uint = 16777216;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_0_BACKWARD_ENABLE_INTEL: cl_uint = 33554432;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_1_FORWARD_ENABLE_INTEL: cl_uint = 67108864;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_1_BACKWARD_ENABLE_INTEL: cl_uint = 134217728;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_2_FORWARD_ENABLE_INTEL: cl_uint = 268435456;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_2_BACKWARD_ENABLE_INTEL: cl_uint = 536870912;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_3_FORWARD_ENABLE_INTEL: cl_uint = 1073741824;
pub const CL_AVC_ME_SKIP_BLOCK_8x8_3_BACKWARD_ENABLE_INTEL: cl_uint = 2147483648;
pub const CL_AVC_ME_BLOCK_BASED_SKIP_4x4_INTEL: cl_uint = 0;
pub const CL_AVC_ME_BLOCK_BASED_SKIP_8x8_INTEL: cl_uint = 128;
pub const CL_AVC_ME_INTRA_16x16_INTEL: cl_uint = 0;
pub const CL_AVC_ME_INTRA_8x8_INTEL: cl_uint = 1;
pub const CL_AVC_ME_INTRA_4x4_INTEL: cl_uint = 2;
pub const CL_AVC_ME_INTRA_LUMA_PARTITION_MASK_16x16_INTEL: cl_uint = 6;
pub const CL_AVC_ME_INTRA_LUMA_PARTITION_MASK_8x8_INTEL: cl_uint = 5;
pub const CL_AVC_ME_INTRA_LUMA_PARTITION_MASK_4x4_INTEL: cl_uint = 3;
pub const CL_AVC_ME_INTRA_NEIGHBOR_LEFT_MASK_ENABLE_INTEL: cl_uint = 96;
pub const CL_AVC_ME_INTRA_NEIGHBOR_UPPER_MASK_ENABLE_INTEL: cl_uint = 16;
pub const CL_AVC_ME_INTRA_NEIGHBOR_UPPER_RIGHT_MASK_ENABLE_INTEL: cl_uint = 8;
pub const CL_AVC_ME_INTRA_NEIGHBOR_UPPER_LEFT_MASK_ENABLE_INTEL: cl_uint = 4;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_VERTICAL_INTEL: cl_uint = 0;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_HORIZONTAL_INTEL: cl_uint = 1;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_DC_INTEL: cl_uint = 2;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_DIAGONAL_DOWN_LEFT_INTEL: cl_uint = 3;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_DIAGONAL_DOWN_RIGHT_INTEL: cl_uint = 4;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_PLANE_INTEL: cl_uint = 4;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_VERTICAL_RIGHT_INTEL: cl_uint = 5;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_HORIZONTAL_DOWN_INTEL: cl_uint = 6;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_VERTICAL_LEFT_INTEL: cl_uint = 7;
pub const CL_AVC_ME_LUMA_PREDICTOR_MODE_HORIZONTAL_UP_INTEL: cl_uint = 8;
pub const CL_AVC_ME_CHROMA_PREDICTOR_MODE_DC_INTEL: cl_uint = 0;
pub const CL_AVC_ME_CHROMA_PREDICTOR_MODE_HORIZONTAL_INTEL: cl_uint = 1;
pub const CL_AVC_ME_CHROMA_PREDICTOR_MODE_VERTICAL_INTEL: cl_uint = 2;
pub const CL_AVC_ME_CHROMA_PREDICTOR_MODE_PLANE_INTEL: cl_uint = 3;
pub const CL_AVC_ME_FRAME_FORWARD_INTEL: cl_uint = 1;
pub const CL_AVC_ME_FRAME_BACKWARD_INTEL: cl_uint = 2;
pub const CL_AVC_ME_FRAME_DUAL_INTEL: cl_uint = 3;
pub const CL_AVC_ME_SLICE_TYPE_PRED_INTEL: cl_uint = 0;
pub const CL_AVC_ME_SLICE_TYPE_BPRED_INTEL: cl_uint = 1;
pub const CL_AVC_ME_SLICE_TYPE_INTRA_INTEL: cl_uint = 2;
pub const CL_AVC_ME_INTERLACED_SCAN_TOP_FIELD_INTEL: cl_uint = 0;
pub const CL_AVC_ME_INTERLACED_SCAN_BOTTOM_FIELD_INTEL: cl_uint = 1;
pub const CL_INTEL_UNIFIED_SHARED_MEMORY_EXTENSION_VERSION: cl_version = 4198400;
pub const CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL: cl_device_info = 16784;
pub const CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL: cl_device_info = 16785;
pub const CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL: cl_device_info = 16786;
pub const CL_DEVICE_CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL: cl_device_info = 16787;
pub const CL_DEVICE_SHARED_SYSTEM_MEM_CAPABILITIES_INTEL: cl_device_info = 16788;
pub const CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL: cl_device_unified_shared_memory_capabilities_intel = 1;
pub const CL_UNIFIED_SHARED_MEMORY_ATOMIC_ACCESS_INTEL: cl_device_unified_shared_memory_capabilities_intel = 2;
pub const CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL: cl_device_unified_shared_memory_capabilities_intel = 4;
pub const CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ATOMIC_ACCESS_INTEL: cl_device_unified_shared_memory_capabilities_intel = 8;
pub const CL_MEM_ALLOC_FLAGS_INTEL: cl_mem_properties_intel = 16789;
pub const CL_MEM_ALLOC_WRITE_COMBINED_INTEL: cl_mem_alloc_flags_intel = 1;
pub const CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL: cl_mem_alloc_flags_intel = 2;
pub const CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL: cl_mem_alloc_flags_intel = 4;
pub const CL_MEM_ALLOC_TYPE_INTEL: cl_uint = 16794;
pub const CL_MEM_ALLOC_BASE_PTR_INTEL: cl_uint = 16795;
pub const CL_MEM_ALLOC_SIZE_INTEL: cl_uint = 16796;
pub const CL_MEM_ALLOC_DEVICE_INTEL: cl_uint = 16797;
pub const CL_MEM_TYPE_UNKNOWN_INTEL: cl_unified_shared_memory_type_intel = 16790;
pub const CL_MEM_TYPE_HOST_INTEL: cl_unified_shared_memory_type_intel = 16791;
pub const CL_MEM_TYPE_DEVICE_INTEL: cl_unified_shared_memory_type_intel = 16792;
pub const CL_MEM_TYPE_SHARED_INTEL: cl_unified_shared_memory_type_intel = 16793;
pub const CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL: cl_kernel_exec_info = 16896;
pub const CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL: cl_kernel_exec_info = 16897;
pub const CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL: cl_kernel_exec_info = 16898;
pub const CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL: cl_kernel_exec_info = 16899;
pub const CL_COMMAND_MEMFILL_INTEL: cl_command_type = 16900;
pub const CL_COMMAND_MEMCPY_INTEL: cl_command_type = 16901;
pub const CL_COMMAND_MIGRATEMEM_INTEL: cl_command_type = 16902;
pub const CL_COMMAND_MEMADVISE_INTEL: cl_command_type = 16903;
pub const CL_INTEL_MEM_ALLOC_BUFFER_LOCATION_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_ALLOC_BUFFER_LOCATION_INTEL: cl_mem_properties_intel = 16798;
pub const CL_INTEL_CREATE_BUFFER_WITH_PROPERTIES_EXTENSION_VERSION: cl_version = 0;
pub const CL_INTEL_PROGRAM_SCOPE_HOST_PIPE_EXTENSION_VERSION: cl_version = 0;
pub const CL_COMMAND_READ_HOST_PIPE_INTEL: cl_uint = 16916;
pub const CL_COMMAND_WRITE_HOST_PIPE_INTEL: cl_uint = 16917;
pub const CL_PROGRAM_NUM_HOST_PIPES_INTEL: cl_uint = 16918;
pub const CL_PROGRAM_HOST_PIPE_NAMES_INTEL: cl_uint = 16919;
pub const CL_INTEL_MEM_CHANNEL_PROPERTY_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_CHANNEL_INTEL: cl_mem_properties_intel = 16915;
pub const CL_INTEL_MEM_FORCE_HOST_MEMORY_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_FORCE_HOST_MEMORY_INTEL: cl_mem_flags = 1048576;
pub const CL_INTEL_COMMAND_QUEUE_FAMILIES_EXTENSION_VERSION: cl_version = 0;
pub const CL_QUEUE_FAMILY_MAX_NAME_SIZE_INTEL: usize = 64;
pub const CL_DEVICE_QUEUE_FAMILY_PROPERTIES_INTEL: cl_device_info = 16779;
pub const CL_QUEUE_FAMILY_INTEL: cl_queue_properties = 16780;
pub const CL_QUEUE_INDEX_INTEL: cl_queue_properties = 16781;
pub const CL_QUEUE_DEFAULT_CAPABILITIES_INTEL: cl_command_queue_capabilities_intel = 0;
pub const CL_QUEUE_CAPABILITY_CREATE_SINGLE_QUEUE_EVENTS_INTEL: cl_command_queue_capabilities_intel = 1;
pub const CL_QUEUE_CAPABILITY_CREATE_CROSS_QUEUE_EVENTS_INTEL: cl_command_queue_capabilities_intel = 2;
pub const CL_QUEUE_CAPABILITY_SINGLE_QUEUE_EVENT_WAIT_LIST_INTEL: cl_command_queue_capabilities_intel = 4;
pub const CL_QUEUE_CAPABILITY_CROSS_QUEUE_EVENT_WAIT_LIST_INTEL: cl_command_queue_capabilities_intel = 8;
pub const CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL: cl_command_queue_capabilities_intel = 256;
pub const CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_RECT_INTEL: cl_command_queue_capabilities_intel = 512;
pub const CL_QUEUE_CAPABILITY_MAP_BUFFER_INTEL: cl_command_queue_capabilities_intel = 1024;
pub const CL_QUEUE_CAPABILITY_FILL_BUFFER_INTEL: cl_command_queue_capabilities_intel = 2048;
pub const CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_INTEL: cl_command_queue_capabilities_intel = 4096;
pub const CL_QUEUE_CAPABILITY_MAP_IMAGE_INTEL: cl_command_queue_capabilities_intel = 8192;
pub const CL_QUEUE_CAPABILITY_FILL_IMAGE_INTEL: cl_command_queue_capabilities_intel = 16384;
pub const CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_IMAGE_INTEL: cl_command_queue_capabilities_intel = 32768;
pub const CL_QUEUE_CAPABILITY_TRANSFER_IMAGE_BUFFER_INTEL: cl_command_queue_capabilities_intel = 65536;
pub const CL_QUEUE_CAPABILITY_MARKER_INTEL: cl_command_queue_capabilities_intel = 16777216;
pub const CL_QUEUE_CAPABILITY_BARRIER_INTEL: cl_command_queue_capabilities_intel = 33554432;
pub const CL_QUEUE_CAPABILITY_KERNEL_INTEL: cl_command_queue_capabilities_intel = 67108864;
pub const CL_INTEL_QUEUE_NO_SYNC_OPERATIONS_EXTENSION_VERSION: cl_version = 0;
pub const CL_QUEUE_NO_SYNC_OPERATIONS_INTEL: cl_command_queue_properties = 536870912;
pub const CL_INTEL_SHARING_FORMAT_QUERY_EXTENSION_VERSION: cl_version = 0;
pub const CL_EXT_IMAGE_REQUIREMENTS_INFO_EXTENSION_VERSION: cl_version = 20480;
pub const CL_IMAGE_REQUIREMENTS_BASE_ADDRESS_ALIGNMENT_EXT: cl_image_requirements_info_ext = 4754;
pub const CL_IMAGE_REQUIREMENTS_ROW_PITCH_ALIGNMENT_EXT: cl_image_requirements_info_ext = 4752;
pub const CL_IMAGE_REQUIREMENTS_SIZE_EXT: cl_image_requirements_info_ext = 4786;
pub const CL_IMAGE_REQUIREMENTS_MAX_WIDTH_EXT: cl_image_requirements_info_ext = 4787;
pub const CL_IMAGE_REQUIREMENTS_MAX_HEIGHT_EXT: cl_image_requirements_info_ext = 4788;
pub const CL_IMAGE_REQUIREMENTS_MAX_DEPTH_EXT: cl_image_requirements_info_ext = 4789;
pub const CL_IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT: cl_image_requirements_info_ext = 4790;
pub const CL_EXT_IMAGE_FROM_BUFFER_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_IMAGE_REQUIREMENTS_SLICE_PITCH_ALIGNMENT_EXT: cl_image_requirements_info_ext = 4753;
pub const CL_LOADER_INFO_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_ICDL_OCL_VERSION: cl_icdl_info = 1;
pub const CL_ICDL_VERSION: cl_icdl_info = 2;
pub const CL_ICDL_NAME: cl_icdl_info = 3;
pub const CL_ICDL_VENDOR: cl_icdl_info = 4;
pub const CL_KHR_DEPTH_IMAGES_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_EXT_FLOAT_ATOMICS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_GLOBAL_FP_ATOMIC_LOAD_STORE_EXT: cl_device_fp_atomic_capabilities_ext = 1;
pub const CL_DEVICE_GLOBAL_FP_ATOMIC_ADD_EXT: cl_device_fp_atomic_capabilities_ext = 2;
pub const CL_DEVICE_GLOBAL_FP_ATOMIC_MIN_MAX_EXT: cl_device_fp_atomic_capabilities_ext = 4;
pub const CL_DEVICE_LOCAL_FP_ATOMIC_LOAD_STORE_EXT: cl_device_fp_atomic_capabilities_ext = 65536;
pub const CL_DEVICE_LOCAL_FP_ATOMIC_ADD_EXT: cl_device_fp_atomic_capabilities_ext = 131072;
pub const CL_DEVICE_LOCAL_FP_ATOMIC_MIN_MAX_EXT: cl_device_fp_atomic_capabilities_ext = 262144;
pub const CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT: cl_device_info = 16945;
pub const CL_DEVICE_DOUBLE_FP_ATOMIC_CAPABILITIES_EXT: cl_device_info = 16946;
pub const CL_DEVICE_HALF_FP_ATOMIC_CAPABILITIES_EXT: cl_device_info = 16947;
pub const CL_INTEL_CREATE_MEM_OBJECT_PROPERTIES_EXTENSION_VERSION: cl_version = 0;
pub const CL_MEM_LOCALLY_UNCACHED_RESOURCE_INTEL: cl_mem_properties = 16920;
pub const CL_MEM_DEVICE_ID_INTEL: cl_mem_properties = 16921;
pub const CL_POCL_CONTENT_SIZE_EXTENSION_VERSION: cl_version = 0;
pub const CL_EXT_IMAGE_RAW10_RAW12_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_UNSIGNED_INT_RAW10_EXT: cl_channel_type = 4323;
pub const CL_UNSIGNED_INT_RAW12_EXT: cl_channel_type = 4324;
pub const CL_KHR_3D_IMAGE_WRITES_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_ASYNC_WORK_GROUP_COPY_FENCE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_BYTE_ADDRESSABLE_STORE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_DEVICE_ENQUEUE_LOCAL_ARG_TYPES_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_EXPECT_ASSUME_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_EXTENDED_ASYNC_COPIES_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_EXTENDED_BIT_OPS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_GLOBAL_INT32_BASE_ATOMICS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_GLOBAL_INT32_EXTENDED_ATOMICS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_INT64_BASE_ATOMICS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_INT64_EXTENDED_ATOMICS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_KERNEL_CLOCK_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_KERNEL_CLOCK_CAPABILITIES_KHR: cl_device_info = 4214;
pub const CL_DEVICE_KERNEL_CLOCK_SCOPE_DEVICE_KHR: cl_device_kernel_clock_capabilities_khr = 1;
pub const CL_DEVICE_KERNEL_CLOCK_SCOPE_WORK_GROUP_KHR: cl_device_kernel_clock_capabilities_khr = 2;
pub const CL_DEVICE_KERNEL_CLOCK_SCOPE_SUB_GROUP_KHR: cl_device_kernel_clock_capabilities_khr = 4;
pub const CL_KHR_LOCAL_INT32_BASE_ATOMICS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_LOCAL_INT32_EXTENDED_ATOMICS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_MIPMAP_IMAGE_WRITES_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SELECT_FPROUNDING_MODE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SPIRV_EXTENDED_DEBUG_INFO_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SPIRV_LINKONCE_ODR_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SPIRV_NO_INTEGER_WRAP_DECORATION_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SPIRV_QUERIES_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS_KHR: cl_device_info = 4793;
pub const CL_DEVICE_SPIRV_EXTENSIONS_KHR: cl_device_info = 4794;
pub const CL_DEVICE_SPIRV_CAPABILITIES_KHR: cl_device_info = 4795;
pub const CL_KHR_SRGB_IMAGE_WRITES_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SUBGROUP_BALLOT_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SUBGROUP_CLUSTERED_REDUCE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SUBGROUP_EXTENDED_TYPES_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SUBGROUP_NON_UNIFORM_ARITHMETIC_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SUBGROUP_NON_UNIFORM_VOTE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SUBGROUP_ROTATE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SUBGROUP_SHUFFLE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_SUBGROUP_SHUFFLE_RELATIVE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KHR_WORK_GROUP_UNIFORM_ARITHMETIC_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_EXT_BUFFER_DEVICE_ADDRESS_EXTENSION_VERSION: cl_version = 4194306;
pub const CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT: cl_mem_properties = 20480;
pub const CL_MEM_DEVICE_ADDRESS_EXT: cl_mem_info = 20481;
pub const CL_KERNEL_EXEC_INFO_DEVICE_PTRS_EXT: cl_kernel_exec_info = 20482;
pub const CL_EXT_IMAGE_UNORM_INT_2_101010_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_UNORM_INT_2_101010_EXT: cl_channel_type = 4325;
pub const CL_EXT_IMAGE_UNSIGNED_10X6_12X4_14X2_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_UNSIGNED_INT10X6_EXT: cl_channel_type = 4326;
pub const CL_UNSIGNED_INT12X4_EXT: cl_channel_type = 4327;
pub const CL_UNSIGNED_INT14X2_EXT: cl_channel_type = 4328;
pub const CL_UNORM_INT10X6_EXT: cl_channel_type = 4321;
pub const CL_UNORM_INT12X4_EXT: cl_channel_type = 4329;
pub const CL_UNORM_INT14X2_EXT: cl_channel_type = 4330;
pub const CL_EXT_IMMUTABLE_MEMORY_OBJECTS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_MEM_IMMUTABLE_EXT: cl_mem_flags = 64;
pub const CL_IMG_CANCEL_COMMAND_EXTENSION_VERSION: cl_version = 0;
pub const CL_CANCELLED_IMG: cl_int = -1126;
pub const CL_IMG_SAFETY_MECHANISMS_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_CONTEXT_SAFETY_PROPERTIES_IMG: cl_context_properties = 16601;
pub const CL_CONTEXT_WORKGROUP_PROTECTION_IMG: cl_context_safety_properties_img = 1;
pub const CL_CONTEXT_ENHANCED_EVENT_EXECUTION_STATUS_IMG: cl_context_safety_properties_img = 2;
pub const CL_DEVICE_WORKGROUP_PROTECTION_SVM_CAPABILITIES_IMG: cl_device_info = 16602;
pub const CL_DEVICE_WORKGROUP_PROTECTION_DEVICE_ENQUEUE_CAPABILITIES_IMG: cl_device_info = 16603;
pub const CL_DEVICE_SAFETY_MEM_SIZE_IMG: cl_device_info = 16604;
pub const CL_ECC_RECOVERED_IMG: cl_uint = 16605;
pub const CL_PAGE_FAULT_IMG: cl_int = -1127;
pub const CL_SAFETY_FAULT_IMG: cl_int = -1128;
pub const CL_GENERAL_FAULT_IMG: cl_int = -1129;
pub const CL_ECC_UNRECOVERED_IMG: cl_int = -1130;
pub const CL_INTEL_KERNEL_ALLOCATIONS_INFO_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_KERNEL_ALLOCATIONS_INFO_INTEL: cl_uint = 16986;
pub const CL_QCOM_PERF_HINT_EXTENSION_VERSION: cl_version = 4194309;
pub const CL_PERF_HINT_HIGH_QCOM: cl_perf_hint_qcom = 16579;
pub const CL_PERF_HINT_NORMAL_QCOM: cl_perf_hint_qcom = 16580;
pub const CL_PERF_HINT_LOW_QCOM: cl_perf_hint_qcom = 16581;
pub const CL_CONTEXT_PERF_HINT_QCOM: cl_context_info = 16578;
pub const CL_KHR_GL_SHARING_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR: cl_int = -1000;
pub const CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR: cl_gl_context_info = 8198;
pub const CL_DEVICES_FOR_GL_CONTEXT_KHR: cl_gl_context_info = 8199;
pub const CL_GL_CONTEXT_KHR: cl_context_properties = 8200;
pub const CL_EGL_DISPLAY_KHR: cl_context_properties = 8201;
pub const CL_GLX_DISPLAY_KHR: cl_context_properties = 8202;
pub const CL_WGL_HDC_KHR: cl_context_properties = 8203;
pub const CL_CGL_SHAREGROUP_KHR: cl_context_properties = 8204;
pub const CL_GL_OBJECT_BUFFER: cl_gl_object_type = 8192;
pub const CL_GL_OBJECT_TEXTURE2D: cl_gl_object_type = 8193;
pub const CL_GL_OBJECT_TEXTURE3D: cl_gl_object_type = 8194;
pub const CL_GL_OBJECT_RENDERBUFFER: cl_gl_object_type = 8195;
pub const CL_GL_OBJECT_TEXTURE2D_ARRAY: cl_gl_object_type = 8206;
pub const CL_GL_OBJECT_TEXTURE1D: cl_gl_object_type = 8207;
pub const CL_GL_OBJECT_TEXTURE1D_ARRAY: cl_gl_object_type = 8208;
pub const CL_GL_OBJECT_TEXTURE_BUFFER: cl_gl_object_type = 8209;
pub const CL_GL_TEXTURE_TARGET: cl_gl_texture_info = 8196;
pub const CL_GL_MIPMAP_LEVEL: cl_gl_texture_info = 8197;
pub const CL_KHR_GL_EVENT_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR: cl_command_type = 8205;
pub const CL_KHR_GL_DEPTH_IMAGES_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_DEPTH_STENCIL: cl_channel_order = 4286;
pub const CL_UNORM_INT24: cl_channel_type = 4319;
pub const CL_KHR_GL_MSAA_SHARING_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_GL_NUM_SAMPLES: cl_gl_texture_info = 8210;
pub const CL_INTEL_SHARING_FORMAT_QUERY_GL_EXTENSION_VERSION: cl_version = 0;
pub const CL_KHR_EGL_IMAGE_EXTENSION_VERSION: cl_version = 4194304;
pub const CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR: cl_uint = 8239;
pub const CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR: cl_uint = 8237;
pub const CL_COMMAND_RELEASE_EGL_OBJECTS_KHR: cl_uint = 8238;
pub const CL_INVALID_EGL_OBJECT_KHR: cl_int = -1093;
pub const CL_EGL_RESOURCE_NOT_ACQUIRED_KHR: cl_int = -1092;
pub const CL_KHR_EGL_EVENT_EXTENSION_VERSION: cl_version = 4194304;
functions! {
    pub fn clSetMemObjectDestructorAPPLE(
        memobj: cl_mem,
        pfn_notify: Option<
            unsafe extern "system" fn(memobj: cl_mem, user_data: *mut c_void),
        >,
        user_data: *mut c_void,
    ) -> cl_int;
    pub fn clLogMessagesToSystemLogAPPLE(
        errstr: *const c_char,
        private_info: *const c_void,
        cb: usize,
        user_data: *mut c_void,
    );
    pub fn clLogMessagesToStdoutAPPLE(
        errstr: *const c_char,
        private_info: *const c_void,
        cb: usize,
        user_data: *mut c_void,
    );
    pub fn clLogMessagesToStderrAPPLE(
        errstr: *const c_char,
        private_info: *const c_void,
        cb: usize,
        user_data: *mut c_void,
    );
    pub fn clIcdGetPlatformIDsKHR(
        num_entries: cl_uint,
        platforms: *mut cl_platform_id,
        num_platforms: *mut cl_uint,
    ) -> cl_int;
    pub fn clIcdGetFunctionAddressForPlatformKHR(
        platform: cl_platform_id,
        func_name: *const c_char,
    ) -> *mut c_void;
    pub fn clIcdSetPlatformDispatchDataKHR(
        platform: cl_platform_id,
        dispatch_data: *mut c_void,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateProgramWithILKHR(
        context: cl_context,
        il: *const c_void,
        length: usize,
        errcode_ret: *mut cl_int,
    ) -> cl_program;
    pub fn clTerminateContextKHR(context: cl_context) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateCommandQueueWithPropertiesKHR(
        context: cl_context,
        device: cl_device_id,
        properties: *const cl_queue_properties_khr,
        errcode_ret: *mut cl_int,
    ) -> cl_command_queue;
    pub fn clReleaseDeviceEXT(device: cl_device_id) -> cl_int;
    pub fn clRetainDeviceEXT(device: cl_device_id) -> cl_int;
    pub fn clCreateSubDevicesEXT(
        in_device: cl_device_id,
        properties: *const cl_device_partition_property_ext,
        num_entries: cl_uint,
        out_devices: *mut cl_device_id,
        num_devices: *mut cl_uint,
    ) -> cl_int;
    pub fn clEnqueueMigrateMemObjectEXT(
        command_queue: cl_command_queue,
        num_mem_objects: cl_uint,
        mem_objects: *const cl_mem,
        flags: cl_mem_migration_flags_ext,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clGetDeviceImageInfoQCOM(
        device: cl_device_id,
        image_width: usize,
        image_height: usize,
        image_format: *const cl_image_format,
        param_name: cl_image_pitch_info_qcom,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clEnqueueAcquireGrallocObjectsIMG(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueReleaseGrallocObjectsIMG(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueGenerateMipmapIMG(
        command_queue: cl_command_queue,
        src_image: cl_mem,
        dst_image: cl_mem,
        mipmap_filter_mode: cl_mipmap_filter_mode_img,
        array_region: *const usize,
        mip_region: *const usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clGetKernelSubGroupInfoKHR(
        in_kernel: cl_kernel,
        in_device: cl_device_id,
        param_name: cl_kernel_sub_group_info,
        input_value_size: usize,
        input_value: *const c_void,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clGetKernelSuggestedLocalWorkSizeKHR(
        command_queue: cl_command_queue,
        kernel: cl_kernel,
        work_dim: cl_uint,
        global_work_offset: *const usize,
        global_work_size: *const usize,
        suggested_local_work_size: *mut usize,
    ) -> cl_int;
    pub fn clEnqueueAcquireExternalMemObjectsKHR(
        command_queue: cl_command_queue,
        num_mem_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueReleaseExternalMemObjectsKHR(
        command_queue: cl_command_queue,
        num_mem_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clGetSemaphoreHandleForTypeKHR(
        sema_object: cl_semaphore_khr,
        device: cl_device_id,
        handle_type: cl_external_semaphore_handle_type_khr,
        handle_size: usize,
        handle_ptr: *mut c_void,
        handle_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clReImportSemaphoreSyncFdKHR(
        sema_object: cl_semaphore_khr,
        reimport_props: *mut cl_semaphore_reimport_properties_khr,
        fd: c_int,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateSemaphoreWithPropertiesKHR(
        context: cl_context,
        sema_props: *const cl_semaphore_properties_khr,
        errcode_ret: *mut cl_int,
    ) -> cl_semaphore_khr;
    pub fn clEnqueueWaitSemaphoresKHR(
        command_queue: cl_command_queue,
        num_sema_objects: cl_uint,
        sema_objects: *const cl_semaphore_khr,
        sema_payload_list: *const cl_semaphore_payload_khr,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSignalSemaphoresKHR(
        command_queue: cl_command_queue,
        num_sema_objects: cl_uint,
        sema_objects: *const cl_semaphore_khr,
        sema_payload_list: *const cl_semaphore_payload_khr,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clGetSemaphoreInfoKHR(
        sema_object: cl_semaphore_khr,
        param_name: cl_semaphore_info_khr,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clReleaseSemaphoreKHR(sema_object: cl_semaphore_khr) -> cl_int;
    pub fn clRetainSemaphoreKHR(sema_object: cl_semaphore_khr) -> cl_int;
    #[status(errcode_ret)]
    pub fn clImportMemoryARM(
        context: cl_context,
        flags: cl_mem_flags,
        properties: *const cl_import_properties_arm,
        memory: *mut c_void,
        size: usize,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    pub fn clSVMAllocARM(
        context: cl_context,
        flags: cl_svm_mem_flags_arm,
        size: usize,
        alignment: cl_uint,
    ) -> *mut c_void;
    pub fn clSVMFreeARM(context: cl_context, svm_pointer: *mut c_void);
    pub fn clEnqueueSVMFreeARM(
        command_queue: cl_command_queue,
        num_svm_pointers: cl_uint,
        svm_pointers: *mut *mut c_void,
        pfn_free_func: Option<
            unsafe extern "system" fn(
                queue: cl_command_queue,
                num_svm_pointers: cl_uint,
                svm_pointers: *mut *mut c_void,
                user_data: *mut c_void,
            ),
        >,
        user_data: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMMemcpyARM(
        command_queue: cl_command_queue,
        blocking_copy: cl_bool,
        dst_ptr: *mut c_void,
        src_ptr: *const c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMMemFillARM(
        command_queue: cl_command_queue,
        svm_ptr: *mut c_void,
        pattern: *const c_void,
        pattern_size: usize,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMMapARM(
        command_queue: cl_command_queue,
        blocking_map: cl_bool,
        flags: cl_map_flags,
        svm_ptr: *mut c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueSVMUnmapARM(
        command_queue: cl_command_queue,
        svm_ptr: *mut c_void,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clSetKernelArgSVMPointerARM(
        kernel: cl_kernel,
        arg_index: cl_uint,
        arg_value: *const c_void,
    ) -> cl_int;
    pub fn clSetKernelExecInfoARM(
        kernel: cl_kernel,
        param_name: cl_kernel_exec_info_arm,
        param_value_size: usize,
        param_value: *const c_void,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateAcceleratorINTEL(
        context: cl_context,
        accelerator_type: cl_accelerator_type_intel,
        descriptor_size: usize,
        descriptor: *const c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_accelerator_intel;
    pub fn clGetAcceleratorInfoINTEL(
        accelerator: cl_accelerator_intel,
        param_name: cl_accelerator_info_intel,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clRetainAcceleratorINTEL(accelerator: cl_accelerator_intel) -> cl_int;
    pub fn clReleaseAcceleratorINTEL(accelerator: cl_accelerator_intel) -> cl_int;
    #[status(errcode_ret)]
    pub fn clHostMemAllocINTEL(
        context: cl_context,
        properties: *const cl_mem_properties_intel,
        size: usize,
        alignment: cl_uint,
        errcode_ret: *mut cl_int,
    ) -> *mut c_void;
    #[status(errcode_ret)]
    pub fn clDeviceMemAllocINTEL(
        context: cl_context,
        device: cl_device_id,
        properties: *const cl_mem_properties_intel,
        size: usize,
        alignment: cl_uint,
        errcode_ret: *mut cl_int,
    ) -> *mut c_void;
    #[status(errcode_ret)]
    pub fn clSharedMemAllocINTEL(
        context: cl_context,
        device: cl_device_id,
        properties: *const cl_mem_properties_intel,
        size: usize,
        alignment: cl_uint,
        errcode_ret: *mut cl_int,
    ) -> *mut c_void;
    pub fn clMemFreeINTEL(context: cl_context, ptr: *mut c_void) -> cl_int;
    pub fn clMemBlockingFreeINTEL(context: cl_context, ptr: *mut c_void) -> cl_int;
    pub fn clGetMemAllocInfoINTEL(
        context: cl_context,
        ptr: *const c_void,
        param_name: cl_mem_info_intel,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clSetKernelArgMemPointerINTEL(
        kernel: cl_kernel,
        arg_index: cl_uint,
        arg_value: *const c_void,
    ) -> cl_int;
    pub fn clEnqueueMemFillINTEL(
        command_queue: cl_command_queue,
        dst_ptr: *mut c_void,
        pattern: *const c_void,
        pattern_size: usize,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueMemcpyINTEL(
        command_queue: cl_command_queue,
        blocking: cl_bool,
        dst_ptr: *mut c_void,
        src_ptr: *const c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueMemAdviseINTEL(
        command_queue: cl_command_queue,
        ptr: *const c_void,
        size: usize,
        advice: cl_mem_advice_intel,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueMigrateMemINTEL(
        command_queue: cl_command_queue,
        ptr: *const c_void,
        size: usize,
        flags: cl_mem_migration_flags,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueMemsetINTEL(
        command_queue: cl_command_queue,
        dst_ptr: *mut c_void,
        value: cl_int,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateBufferWithPropertiesINTEL(
        context: cl_context,
        properties: *const cl_mem_properties_intel,
        flags: cl_mem_flags,
        size: usize,
        host_ptr: *mut c_void,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    pub fn clEnqueueReadHostPipeINTEL(
        command_queue: cl_command_queue,
        program: cl_program,
        pipe_symbol: *const c_char,
        blocking_read: cl_bool,
        ptr: *mut c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueWriteHostPipeINTEL(
        command_queue: cl_command_queue,
        program: cl_program,
        pipe_symbol: *const c_char,
        blocking_write: cl_bool,
        ptr: *const c_void,
        size: usize,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clGetImageRequirementsInfoEXT(
        context: cl_context,
        properties: *const cl_mem_properties,
        flags: cl_mem_flags,
        image_format: *const cl_image_format,
        image_desc: *const cl_image_desc,
        param_name: cl_image_requirements_info_ext,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clGetICDLoaderInfoOCLICD(
        param_name: cl_icdl_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clSetContentSizeBufferPoCL(
        buffer: cl_mem,
        content_size_buffer: cl_mem,
    ) -> cl_int;
    pub fn clSetKernelArgDevicePointerEXT(
        kernel: cl_kernel,
        arg_index: cl_uint,
        arg_value: cl_mem_device_address_ext,
    ) -> cl_int;
    pub fn clCancelCommandsIMG(
        event_list: *const cl_event,
        num_events_in_list: usize,
    ) -> cl_int;
    pub fn clSetPerfHintQCOM(
        context: cl_context,
        perf_hint: cl_perf_hint_qcom,
    ) -> cl_int;
    pub fn clGetGLContextInfoKHR(
        properties: *const cl_context_properties,
        param_name: cl_gl_context_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateFromGLBuffer(
        context: cl_context,
        flags: cl_mem_flags,
        bufobj: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreateFromGLTexture(
        context: cl_context,
        flags: cl_mem_flags,
        target: cl_GLenum,
        miplevel: cl_GLint,
        texture: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreateFromGLRenderbuffer(
        context: cl_context,
        flags: cl_mem_flags,
        renderbuffer: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    pub fn clGetGLObjectInfo(
        memobj: cl_mem,
        gl_object_type: *mut cl_gl_object_type,
        gl_object_name: *mut cl_GLuint,
    ) -> cl_int;
    pub fn clGetGLTextureInfo(
        memobj: cl_mem,
        param_name: cl_gl_texture_info,
        param_value_size: usize,
        param_value: *mut c_void,
        param_value_size_ret: *mut usize,
    ) -> cl_int;
    pub fn clEnqueueAcquireGLObjects(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueReleaseGLObjects(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateFromGLTexture2D(
        context: cl_context,
        flags: cl_mem_flags,
        target: cl_GLenum,
        miplevel: cl_GLint,
        texture: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreateFromGLTexture3D(
        context: cl_context,
        flags: cl_mem_flags,
        target: cl_GLenum,
        miplevel: cl_GLint,
        texture: cl_GLuint,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    #[status(errcode_ret)]
    pub fn clCreateEventFromGLsyncKHR(
        context: cl_context,
        sync: cl_GLsync,
        errcode_ret: *mut cl_int,
    ) -> cl_event;
    pub fn clGetSupportedGLTextureFormatsINTEL(
        context: cl_context,
        flags: cl_mem_flags,
        image_type: cl_mem_object_type,
        num_entries: cl_uint,
        gl_formats: *mut cl_GLenum,
        num_texture_formats: *mut cl_uint,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateFromEGLImageKHR(
        context: cl_context,
        egldisplay: CLeglDisplayKHR,
        eglimage: CLeglImageKHR,
        flags: cl_mem_flags,
        properties: *const cl_egl_image_properties_khr,
        errcode_ret: *mut cl_int,
    ) -> cl_mem;
    pub fn clEnqueueAcquireEGLObjectsKHR(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    pub fn clEnqueueReleaseEGLObjectsKHR(
        command_queue: cl_command_queue,
        num_objects: cl_uint,
        mem_objects: *const cl_mem,
        num_events_in_wait_list: cl_uint,
        event_wait_list: *const cl_event,
        event: *mut cl_event,
    ) -> cl_int;
    #[status(errcode_ret)]
    pub fn clCreateEventFromEGLSyncKHR(
        context: cl_context,
        sync: CLeglSyncKHR,
        display: CLeglDisplayKHR,
        errcode_ret: *mut cl_int,
    ) -> cl_event;
}
