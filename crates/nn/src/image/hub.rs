//! Models on the Hugging Face hub.

use std::path::Path;

/// The owner and name, if `model` reads as `owner/name` and not as the path of a model file.
pub fn hub_name(model: &Path) -> Option<(&str, &str)> {
    let is_word = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    let is_file = (model.extension()).is_some_and(|end| {
        ["onnx", "safetensors"].iter().any(|known| end.eq_ignore_ascii_case(known))
    });
    model
        .to_str()?
        .split_once('/')
        .filter(|(owner, name)| is_word(owner) && is_word(name) && !is_file)
}
