//! The peer of `matmul`: ggml's Vulkan back end, from the shared library that the variable `GGML_VULKAN` names.

use std::ffi::{c_int, c_void};

use libloading::Library;
use shader_workloads::Result;

type Pointer = *mut c_void;

const F32: c_int = 0;

/// `ggml_init_params`
#[repr(C)]
struct Settings {
    bytes: usize,
    memory: Pointer,
    allocates_no_data: bool,
}

/// Calls one of the library's functions, or of those that it links, whose signature is written in the call.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $ty:ty),*) -> $result:ty) => {
        $library.get::<unsafe extern "C" fn($($ty),*) -> $result>(stringify!($name).as_bytes())?($($argument),*)
    };
}

/// A graph of one product. What it holds lasts until the process ends.
pub struct Product {
    library: &'static Library,
    backend: Pointer,
    graph: Pointer,
    result: Pointer,
    len: usize,
}

impl Product {
    /// Each number of the result is the dot product of a row of `a` and a row of `b`.
    pub fn new(side: usize, a: &[f32], b: &[f32]) -> Result<Self> {
        assert!(a.len() == side * side && b.len() == a.len());
        let path = std::env::var_os("GGML_VULKAN").ok_or("set GGML_VULKAN to the path of libggml-vulkan.so")?;
        // SAFETY: the signatures are those of ggml's headers, and each tensor is as large as its data.
        unsafe {
            let library = &*Box::leak(Box::new(Library::new(path)?));
            let backend = call!(library, ggml_backend_vk_init(0 => usize) -> Pointer);
            let settings = Settings { bytes: 1 << 20, memory: std::ptr::null_mut(), allocates_no_data: true };
            let context = call!(library, ggml_init(settings => Settings) -> Pointer);
            if backend.is_null() || context.is_null() {
                return Err("ggml could not start".into());
            }
            let (mut tensors, side) = (Vec::new(), side as i64);
            for _ in [a, b] {
                tensors.push(call!(library, ggml_new_tensor_2d(context => Pointer, F32 => c_int, side => i64, side => i64) -> Pointer));
            }
            let result = call!(library, ggml_mul_mat(context => Pointer, tensors[1] => Pointer, tensors[0] => Pointer) -> Pointer);
            let graph = call!(library, ggml_new_graph(context => Pointer) -> Pointer);
            call!(library, ggml_build_forward_expand(graph => Pointer, result => Pointer) -> ());
            call!(library, ggml_backend_alloc_ctx_tensors(context => Pointer, backend => Pointer) -> Pointer);
            for (tensor, data) in tensors.into_iter().zip([a, b]) {
                let (start, bytes) = (data.as_ptr(), size_of_val(data));
                call!(library, ggml_backend_tensor_set(tensor => Pointer, start => *const f32, 0 => usize, bytes => usize) -> ());
            }
            Ok(Self { library, backend, graph, result, len: a.len() })
        }
    }

    /// Returns when the product is done.
    pub fn compute(&self) -> Result {
        // SAFETY: the graph's tensors are the back end's.
        let status = unsafe {
            call!(self.library, ggml_backend_graph_compute(self.backend => Pointer, self.graph => Pointer) -> c_int)
        };
        if status == 0 { Ok(()) } else { Err(format!("ggml failed with {status}").into()) }
    }

    pub fn result(&self) -> Result<Vec<f32>> {
        let mut numbers = vec![0.0; self.len];
        let (start, bytes) = (numbers.as_mut_ptr(), size_of_val(&numbers[..]));
        // SAFETY: the tensor has as many numbers.
        unsafe {
            call!(self.library, ggml_backend_tensor_get(self.result => Pointer, start => *mut f32, 0 => usize, bytes => usize) -> ())
        };
        Ok(numbers)
    }
}
