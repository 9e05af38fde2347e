//! The wiring of PointNet++, written once for the CPU and for burn.

use perception_nn::{Dense, Finish, Layer, Ops, Tracer};

use crate::{Batch, Design, Output};

impl Design {
    /// The logits of `classes` classes: a row for each cloud of `batch`, or for each of its
    /// [`sources`](Batch::sources) if this is a segmenter. The batch must hold a cloud.
    pub fn forward<O: Ops>(&self, ops: &mut O, batch: &Batch, classes: usize) -> O::Matrix {
        let columns = Batch::feature_columns(self);
        let mut features = (columns > 0).then(|| ops.input(&batch.features, columns));
        let mut finer = Vec::with_capacity(self.abstractions.len());
        for (abstraction, level) in self.abstractions.iter().zip(&batch.levels) {
            let coarser = abstraction.forward(ops, features.as_ref(), &level.neighbourhoods);
            finer.push(features.replace(coarser));
        }
        let mut features = features.expect("a design has a level");

        match &self.output {
            Output::Cloud(widths) => {
                let last = &batch.levels[self.abstractions.len() - 1];
                let places = ops.input(last.centres.as_flattened(), 3);
                let joined = ops.concat(vec![features, places]);
                let centres = ops.mlp("global", widths, joined);
                features = ops.max_pool(centres, &batch.cloud_ends);
            }
            Output::Points(propagations) => {
                for (propagation, level) in propagations.iter().zip(batch.levels.iter().rev()) {
                    features = propagation.forward(
                        ops,
                        features,
                        finer.pop().flatten(),
                        &level.interpolation,
                    );
                }
            }
        }

        for &outputs in &self.head {
            features =
                ops.dense(Dense { block: "head", outputs, finish: Finish::BiasRelu }, features);
            features = ops.dropout(features, self.dropout);
        }
        let mut logits =
            ops.dense(Dense { block: "head", outputs: classes, finish: Finish::Bias }, features);
        if self.segments() && !finer.is_empty() {
            logits = batch.levels[0].interpolation.apply(ops, logits);
        }
        finer.into_iter().flatten().for_each(|unused| ops.discard(unused));
        logits
    }

    /// Its dense layers, in the order in which they run.
    pub fn layers(&self, classes: usize) -> Vec<Layer> {
        let mut batch = Batch::default();
        batch.push(self, &[[0.0; 3]], &vec![0.0; self.features]);
        let mut tracer = Tracer::default();
        self.forward(&mut tracer, &batch, classes);
        tracer.layers
    }

    /// How many numbers its weights hold, counting four a channel for batch normalisation.
    pub fn parameter_count(&self, classes: usize) -> usize {
        self.layers(classes).iter().map(Layer::parameter_count).sum()
    }
}
