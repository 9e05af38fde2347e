//! ResNet (He et al. 2016), with the tensor names and strides of torchvision and timm.

use burn::tensor::Tensor;
use burn::tensor::activation::relu;
use burn::tensor::module::{conv2d, max_pool2d};
use burn::tensor::ops::{ConvOptions, MaxPoolOptions};

use super::Tensors;
use crate::layer::NORM_EPSILON;
use crate::{Weights, WeightsError};

const STEM_WIDTH: usize = 64;
/// How much wider a bottleneck block's output is than its middle.
const EXPANSION: usize = 4;

/// Which ResNet some weights are of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ResNetLayout {
    /// Whether a block has three convolutions, as from ResNet-50 on, or two.
    pub bottleneck: bool,
    /// The blocks in each stage.
    pub blocks: [usize; 4],
}

impl ResNetLayout {
    /// Reads the layout off the names of the tensors that start with `prefix`.
    pub fn of(weights: &Weights, prefix: &str) -> Self {
        let has = |name: String| weights.tensors.contains_key(&format!("{prefix}{name}.weight"));
        let blocks = |stage| {
            1 + (1..).take_while(|block| has(format!("layer{stage}.{block}.conv1"))).count()
        };
        Self { bottleneck: has("layer1.0.conv3".into()), blocks: [1, 2, 3, 4].map(blocks) }
    }

    /// The number of channels that come out.
    pub fn channels(self) -> usize {
        8 * STEM_WIDTH * if self.bottleneck { EXPANSION } else { 1 }
    }
}

/// A ResNet without its classifier. Normalisation uses the stored statistics, in training too, and
/// is folded into the convolutions.
#[derive(Clone, Debug)]
pub struct ResNet {
    stem: Convolution,
    blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
struct Block {
    path: Vec<Convolution>,
    shortcut: Option<Convolution>,
}

#[derive(Clone, Debug)]
struct Convolution {
    weight: Tensor<4>,
    bias: Tensor<1>,
    options: ConvOptions<2>,
}

impl ResNet {
    /// Builds the network from the tensors whose names start with `prefix`.
    pub fn new(
        layout: ResNetLayout,
        tensors: &impl Tensors,
        prefix: &str,
    ) -> Result<Self, WeightsError> {
        let names = [format!("{prefix}conv1"), format!("{prefix}bn1")];
        let stem = Convolution::new(tensors, names, [3, STEM_WIDTH, 7, 2])?;
        let (mut blocks, mut inputs) = (Vec::new(), STEM_WIDTH);
        for (stage, count) in layout.blocks.into_iter().enumerate() {
            let width = STEM_WIDTH << stage;
            let outputs = if layout.bottleneck { EXPANSION * width } else { width };
            for index in 0..count {
                let name = format!("{prefix}layer{}.{index}", stage + 1);
                let stride = if stage > 0 && index == 0 { 2 } else { 1 };
                let steps: &[_] = if layout.bottleneck {
                    &[[inputs, width, 1, 1], [width, width, 3, stride], [width, outputs, 1, 1]]
                } else {
                    &[[inputs, width, 3, stride], [width, width, 3, 1]]
                };
                let path = (1..).zip(steps).map(|(step, &sizes)| {
                    Convolution::new(
                        tensors,
                        [format!("{name}.conv{step}"), format!("{name}.bn{step}")],
                        sizes,
                    )
                });
                let shortcut = (inputs != outputs).then(|| {
                    let names = [0, 1].map(|part| format!("{name}.downsample.{part}"));
                    Convolution::new(tensors, names, [inputs, outputs, 1, stride])
                });
                blocks.push(Block {
                    path: path.collect::<Result<_, _>>()?,
                    shortcut: shortcut.transpose()?,
                });
                inputs = outputs;
            }
        }
        Ok(Self { stem, blocks })
    }

    /// The last feature map, a 32nd as wide and high as `images`.
    pub fn features(&self, images: Tensor<4>) -> Tensor<4> {
        let pooling = MaxPoolOptions::new([3, 3]).with_stride([2, 2]).with_padding([1, 1]);
        let start = relu(max_pool2d(self.stem.apply(images), pooling));
        self.blocks.iter().fold(start, |input, Block { path, shortcut }| {
            let change =
                path[1..].iter().fold(path[0].apply(input.clone()), |x, step| step.apply(relu(x)));
            relu(change + shortcut.iter().fold(input, |input, step| step.apply(input)))
        })
    }

    /// The mean of each channel of the [`features`](Self::features): `[images, channels]`.
    pub fn pooled(&self, images: Tensor<4>) -> Tensor<2> {
        let features = self.features(images);
        let [images, channels, height, width] = features.dims();
        features
            .reshape([images * channels, height * width])
            .mean_dim(1)
            .reshape([images, channels])
    }
}

impl Convolution {
    fn new(
        tensors: &impl Tensors,
        [convolution, norm]: [String; 2],
        [inputs, outputs, kernel, stride]: [usize; 4],
    ) -> Result<Self, WeightsError> {
        let weight =
            tensors.named(&format!("{convolution}.weight"), [outputs, inputs, kernel, kernel])?;
        let vector = |part| tensors.named(&format!("{norm}.{part}"), [outputs]);
        let gain = vector("weight")? / (vector("running_var")?.detach() + NORM_EPSILON).sqrt();
        let bias = vector("bias")? - vector("running_mean")?.detach() * gain.clone();
        let options = ConvOptions::new([stride; 2], [kernel / 2; 2], [1, 1], 1);
        Ok(Self { weight: weight * gain.reshape([outputs, 1, 1, 1]), bias, options })
    }

    fn apply(&self, input: Tensor<4>) -> Tensor<4> {
        conv2d(input, self.weight.clone(), Some(self.bias.clone()), self.options.clone())
    }
}
