//! ONNX models, run by an ONNX Runtime library that is loaded when the first one is opened.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use ort::environment::Environment;
use ort::logging::LogLevel;
use ort::session::SessionOutputs;
use ort::value::{Outlet, PrimitiveTensorElementType, TensorRef};
use perception_core::ImageSize;

use super::{ModelError, Shape};

/// The longest side that a model may ask of its input.
const MAX_SIDE: usize = 8192;
const TELEMETRY_SWITCH: &str = "ORT_DISABLE_TELEMETRY";

/// The runtime allows one environment in a process.
fn environment() -> Result<Environment, ModelError> {
    static SHARED: Mutex<Option<Environment>> = Mutex::new(None);
    let mut shared = SHARED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(environment) = &*shared {
        return Ok(environment.clone());
    }
    if std::env::var_os(TELEMETRY_SWITCH).is_none_or(|value| value != "1") {
        #[allow(unsafe_code, reason = "only this variable stops the runtime's first report")]
        // SAFETY: Rust's own readers of the environment take a lock. C code that reads it on another
        // thread at this instant does not; `Session::open` tells such programs to set it themselves.
        unsafe {
            std::env::set_var(TELEMETRY_SWITCH, "1");
        }
    }
    let library = (std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()))
        .unwrap_or_else(|| format!("{DLL_PREFIX}onnxruntime{DLL_SUFFIX}").into());
    let builder =
        ort::init_from(library).map_err(|error| ModelError::NoRuntime(error.to_string()))?;
    let environment = (builder.with_telemetry(false).build())
        .map_err(|error| ModelError::NoRuntime(error.to_string()))?;
    environment.set_log_level(LogLevel::Warning);
    Ok(shared.insert(environment).clone())
}

/// An input or output, as a model declares it.
#[derive(Clone, Debug)]
pub struct Port {
    model: PathBuf,
    name: String,
    /// Its shape, with `None` for the axes that may have any length.
    pub shape: Shape,
}

impl Port {
    /// Refuses a shape that does not fit `expected`.
    pub fn check(&self, expected: &[Option<usize>]) -> Result<(), ModelError> {
        if self.shape.fits(expected) {
            return Ok(());
        }
        let Self { model, name, shape: found } = self.clone();
        Err(ModelError::Shape { model, name, found, expected: Shape(expected.to_vec()) })
    }

    /// The size of the images that it takes, if its last two axes are fixed.
    pub fn image_size(&self) -> Result<Option<ImageSize>, ModelError> {
        let [.., Some(height), Some(width)] = self.shape.0[..] else { return Ok(None) };
        let size = ImageSize::new(width, height);
        if size.area() == 0 || width.max(height) > MAX_SIDE {
            let cause = format!("it takes {size} images, but a side must be from 1 to {MAX_SIDE}");
            return Err(ModelError::invalid(&self.model, cause));
        }
        Ok(Some(size))
    }
}

/// A loaded model that takes one tensor of floats.
#[derive(Debug)]
pub struct Session {
    inner: ort::session::Session,
    input: Port,
    outputs: Vec<Port>,
    time_running: Duration,
}

impl Session {
    /// Loads a model, to run on as many threads as the current rayon pool has.
    ///
    /// The library is the file that `ORT_DYLIB_PATH` names, or else `libonnxruntime` beside the
    /// program or on the system's search path. The first call sets `ORT_DISABLE_TELEMETRY=1` unless
    /// it is set already; a program whose C libraries read the environment on other threads should
    /// start with it set.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        let path = path.as_ref();
        path.metadata().map_err(|error| ModelError::invalid(path, error))?;
        let environment = environment()?;
        let load = || -> ort::Result<_> {
            ort::session::Session::builder(&environment)?
                .with_intra_threads(rayon::current_num_threads())?
                // Between runs the cores belong to the other stages.
                .with_config_entry("session.force_spinning_stop", "1")?
                .commit_from_file(path)
        };
        let inner = load().map_err(|error| {
            ModelError::invalid(path, format_args!("not a usable ONNX model ({error})"))
        })?;
        let port = |outlet: &Outlet| Port {
            model: path.to_owned(),
            name: outlet.name().to_owned(),
            shape: outlet.dtype().tensor_shape().map_or(Shape(Vec::new()), |axes| shape(axes)),
        };
        let ([input], [_, ..]) = (inner.inputs(), inner.outputs()) else {
            let cause =
                format!("it has {} inputs, but must take only an image", inner.inputs().len());
            return Err(ModelError::invalid(path, cause));
        };
        let (input, outputs) = (port(input), inner.outputs().iter().map(port).collect());
        Ok(Self { inner, input, outputs, time_running: Duration::ZERO })
    }

    /// The model's file.
    pub fn path(&self) -> &Path {
        &self.input.model
    }

    /// What the model takes.
    pub fn input(&self) -> &Port {
        &self.input
    }

    /// What the model gives; at least one tensor.
    pub fn outputs(&self) -> &[Port] {
        &self.outputs
    }

    /// The time spent inside the model so far.
    pub fn time_running(&self) -> Duration {
        self.time_running
    }

    /// Runs the model on `values`, which are not copied.
    pub fn run(&mut self, shape: &[usize], values: &[f32]) -> Result<Outputs<'_>, ModelError> {
        let failed = |error: ort::Error| ModelError::invalid(&self.input.model, error);
        let input = TensorRef::from_array_view((shape, values)).map_err(failed)?;
        let start = Instant::now();
        let values = self.inner.run(ort::inputs![input]).map_err(failed)?;
        self.time_running += start.elapsed();
        Ok(Outputs { ports: &self.outputs, values })
    }
}

/// What one run gave.
#[derive(Debug)]
pub struct Outputs<'a> {
    ports: &'a [Port],
    values: SessionOutputs<'a>,
}

impl Outputs<'_> {
    /// The shape and values of output `index`, which must exist, provided that it fits `expected`.
    pub fn tensor<T: PrimitiveTensorElementType, const D: usize>(
        &self,
        index: usize,
        expected: [Option<usize>; D],
    ) -> Result<([usize; D], &[T]), ModelError> {
        let port = &self.ports[index];
        let (axes, values) = self.values[index].try_extract_tensor().map_err(|error| {
            ModelError::invalid(&port.model, format_args!("tensor `{}`: {error}", port.name))
        })?;
        Port { shape: shape(axes), ..port.clone() }.check(&expected)?;
        Ok((std::array::from_fn(|axis| axes[axis] as usize), values))
    }
}

fn shape(axes: &[i64]) -> Shape {
    Shape(axes.iter().map(|&length| usize::try_from(length).ok()).collect())
}
