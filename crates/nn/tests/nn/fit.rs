use approx::assert_abs_diff_eq;
use perception_nn::train::burn::tensor::Tensor;
use perception_nn::train::{
    BurnOps, FitError, Parameters, Task, Trained, Workplace, cross_entropy, fit, initial_tensors,
};
use perception_nn::{
    Cpu, Dense, Finish, Layer, Ops, Optimiser, Schedule, Tracer, Weights, WeightsError,
};
use rand::RngExt;
use rand::rngs::StdRng;

use crate::schedule;

fn network<O: Ops>(ops: &mut O, places: &[f32]) -> O::Matrix {
    let input = ops.input(places, 2);
    let hidden = ops.mlp("hidden", &[16, 16], input);
    let hidden = ops.dropout(hidden, 0.1);
    ops.dense(Dense { block: "head", outputs: 2, finish: Finish::Bias }, hidden)
}

/// Exclusive or of two signs, with validation that fails after some epochs, like a run that is stopped.
struct Quadrants {
    layers: Vec<Layer>,
    rows: usize,
    epochs_left: usize,
}

impl Task for Quadrants {
    fn loss(&mut self, parameters: &mut Parameters, rng: &mut StdRng) -> Tensor<1> {
        let places: Vec<f32> = (0..2 * self.rows).map(|_| rng.random_range(-1.0..1.0)).collect();
        let labels: Vec<usize> =
            places.chunks(2).map(|place| usize::from(place[0] * place[1] > 0.0)).collect();
        let logits = network(&mut BurnOps::training(&self.layers, parameters, rng), &places);
        cross_entropy(logits.tensor(), &labels, &[1.0; 2], 0.0)
    }

    /// The least margin at the middles of the quadrants.
    fn validate(&mut self, weights: &Weights) -> Result<f64, WeightsError> {
        self.epochs_left = self.epochs_left.checked_sub(1).ok_or(WeightsError::Foreign)?;
        let (middles, mut logits) = ([0.5, 0.5, 0.5, -0.5, -0.5, -0.5, -0.5, 0.5], Vec::new());
        Cpu::new(&self.layers, weights)?.run(&mut logits, |cpu| network(cpu, &middles));
        let margins = logits
            .chunks(2)
            .zip([1.0, -1.0, 1.0, -1.0])
            .map(|(row, sign)| sign * (row[1] - row[0]));
        Ok(margins.fold(f32::MAX, f32::min).into())
    }
}

fn run(
    schedule: &Schedule,
    workplace: &Workplace,
    rows: usize,
    epochs_left: usize,
) -> Result<Trained, FitError> {
    let mut tracer = Tracer::default();
    network(&mut tracer, &[]);
    let initial = Weights {
        kind: "toy".into(),
        description: ().into(),
        tensors: initial_tensors(&tracer.layers, 0),
    };
    fit(
        &mut Quadrants { layers: tracer.layers, rows, epochs_left },
        initial,
        schedule,
        workplace,
        &mut |_| {},
    )
}

#[test]
fn small_batches_and_large_ones_with_sampled_statistics_both_learn() {
    for rows in [64, 3000] {
        let trained = run(&schedule(), &Workplace::default(), rows, usize::MAX).unwrap();
        assert!(trained.score > 2.0, "{rows} rows: {:?}", trained.scores);
    }
}

#[test]
fn a_stopped_run_resumes_to_exactly_the_same_weights() {
    let folder = tempfile::tempdir().unwrap();
    for optimiser in [Optimiser::Adam, Optimiser::Muon, Optimiser::RmsProp] {
        let schedule = Schedule { optimiser, ..schedule() };
        let workplace =
            Workplace { checkpoint: Some(folder.path().join("run")), ..Workplace::default() };
        run(&schedule, &workplace, 64, 2).unwrap_err();
        let resumed = run(&schedule, &Workplace { resume: true, ..workplace }, 64, 4).unwrap();
        assert_eq!(resumed, run(&schedule, &Workplace::default(), 64, 6).unwrap());
    }
}

#[test]
fn the_loss_weights_classes_and_smooths_labels() {
    let logits = Tensor::<2>::from_data([[0.0, 3.0_f32.ln()]; 2], &Workplace::default().device);
    let loss: f32 = cross_entropy(logits, &[0, 1], &[3.0, 1.0], 0.2).into_scalar();
    let (unlikely, likely) = (-0.25_f32.ln(), -0.75_f32.ln());
    let expected = 0.75 * (0.9 * unlikely + 0.1 * likely) + 0.25 * (0.1 * unlikely + 0.9 * likely);
    assert_abs_diff_eq!(loss, expected, epsilon = 1e-6);
}
