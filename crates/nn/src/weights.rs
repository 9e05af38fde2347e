use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const FORMAT_VERSION: u32 = 1;
/// Twenty times a ResNet-50.
const MAX_FILE_BYTES: u64 = 1 << 31;
/// All of our metadata is one JSON text under this key, so that equal weights give equal bytes.
const METADATA_KEY: &str = "perception";

/// Why weights could not be read, written or used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "the messages say it")]
pub enum WeightsError {
    #[error("{}", path.display())]
    File { path: PathBuf, source: Box<dyn std::error::Error + Send + Sync> },
    #[error("not a safetensors file ({0})")]
    NotSafetensors(String),
    #[error("the file does not say which network it holds; was it written by `perception train`?")]
    Foreign,
    #[error("the weights are in format version {0}, but this build reads version {FORMAT_VERSION}")]
    Version(u32),
    #[error("the weights are of a {found}, but a {expected} is needed")]
    Kind { found: String, expected: String },
    #[error("the network's description is not valid: {0}")]
    Description(String),
    #[error("tensor `{0}` is missing")]
    Missing(String),
    #[error("tensor `{name}` has shape {found:?}, but the network needs {expected:?}")]
    Shape { name: String, found: Vec<usize>, expected: Vec<usize> },
    #[error("tensor `{0}` must hold finite 32-bit floats")]
    Values(String),
}

/// Numbers with a shape, the last axis varying fastest.
#[derive(Clone, Debug, PartialEq)]
pub struct Array {
    /// The length of each axis.
    pub shape: Vec<usize>,
    /// As many as the product of the lengths.
    pub values: Vec<f32>,
}

/// A network's named tensors with a description of it, stored as one safetensors file.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    /// What sort of network it is, such as `point classifier`.
    pub kind: String,
    /// Whatever its owner needs to rebuild it, such as the architecture and the classes.
    pub description: Value,
    /// The tensors by name.
    pub tensors: BTreeMap<String, Array>,
}

#[derive(Serialize, Deserialize)]
struct Metadata {
    version: u32,
    #[serde(default)]
    kind: String,
    #[serde(default)]
    description: Value,
}

impl Weights {
    /// Parses the bytes of a weights file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let (_, header) = SafeTensors::read_metadata(bytes).map_err(malformed)?;
        let metadata = header.metadata().as_ref().and_then(|metadata| metadata.get(METADATA_KEY));
        let Metadata { version, kind, description } = metadata
            .and_then(|text| serde_json::from_str(text).ok())
            .ok_or(WeightsError::Foreign)?;
        if version != FORMAT_VERSION {
            return Err(WeightsError::Version(version));
        }
        Ok(Self { kind, description, tensors: read_tensors(bytes, |_| true)? })
    }

    /// The bytes of a weights file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, WeightsError> {
        let bytes: Vec<Vec<u8>> = (self.tensors.values())
            .map(|array| array.values.iter().flat_map(|value| value.to_le_bytes()).collect())
            .collect();
        let mut views = Vec::new();
        for ((name, array), bytes) in self.tensors.iter().zip(&bytes) {
            let view = TensorView::new(Dtype::F32, array.shape.clone(), bytes);
            views.push((name, view.map_err(|_| WeightsError::Values(name.clone()))?));
        }
        let (kind, description) = (self.kind.clone(), self.description.clone());
        let metadata = serde_json::json!(Metadata { version: FORMAT_VERSION, kind, description });
        let metadata = HashMap::from([(METADATA_KEY.to_owned(), metadata.to_string())]);
        safetensors::serialize(views, Some(metadata))
            .map_err(|error| WeightsError::Description(error.to_string()))
    }

    /// Reads a weights file and makes something of it; any error of either step names the file.
    pub fn load<T>(
        path: impl AsRef<Path>,
        build: impl FnOnce(Self) -> Result<T, WeightsError>,
    ) -> Result<T, WeightsError> {
        in_file(path.as_ref(), |path| {
            if path.metadata()?.len() > MAX_FILE_BYTES {
                return Err(format!("larger than the limit of {MAX_FILE_BYTES} bytes").into());
            }
            Ok(build(Self::from_bytes(&std::fs::read(path)?)?)?)
        })
    }

    /// Writes a weights file. On failure an earlier file stays whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), WeightsError> {
        in_file(path.as_ref(), |path| {
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(&self.to_bytes()?)?;
            Ok(file.commit()?)
        })
    }

    /// The description as a `T`, provided that the weights are of this `kind`.
    pub fn describe<T: DeserializeOwned>(&self, kind: &str) -> Result<T, WeightsError> {
        if self.kind != kind {
            return Err(WeightsError::Kind { found: self.kind.clone(), expected: kind.to_owned() });
        }
        T::deserialize(&self.description)
            .map_err(|error| WeightsError::Description(error.to_string()))
    }

    /// The values of tensor `name`, provided that it has this `shape`.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<&[f32], WeightsError> {
        let array = self.tensors.get(name).ok_or_else(|| WeightsError::Missing(name.to_owned()))?;
        if array.shape != shape {
            let (found, expected) = (array.shape.clone(), shape.to_vec());
            return Err(WeightsError::Shape { name: name.to_owned(), found, expected });
        }
        if array.values.len() != shape.iter().product::<usize>() {
            return Err(WeightsError::Values(name.to_owned()));
        }
        Ok(&array.values)
    }
}

fn malformed(error: safetensors::SafeTensorError) -> WeightsError {
    WeightsError::NotSafetensors(error.to_string())
}

/// The tensors of a safetensors file whose type `is_wanted`. They must all hold finite 32-bit floats.
pub(crate) fn read_tensors(
    bytes: &[u8],
    is_wanted: fn(Dtype) -> bool,
) -> Result<BTreeMap<String, Array>, WeightsError> {
    let (file, mut tensors) =
        (SafeTensors::deserialize(bytes).map_err(malformed)?, BTreeMap::new());
    for (name, view) in file.iter().filter(|(_, view)| is_wanted(view.dtype())) {
        let values: Vec<f32> =
            view.data().as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
        if view.dtype() != Dtype::F32 || !values.iter().all(|value| value.is_finite()) {
            return Err(WeightsError::Values(name.to_owned()));
        }
        tensors.insert(name.to_owned(), Array { shape: view.shape().to_vec(), values });
    }
    Ok(tensors)
}

fn in_file<T>(
    path: &Path,
    work: impl FnOnce(&Path) -> Result<T, Box<dyn std::error::Error + Send + Sync>>,
) -> Result<T, WeightsError> {
    work(path).map_err(|source| WeightsError::File { path: path.to_owned(), source })
}
