use approx::assert_abs_diff_eq;
use perception_nn::{Array, Cpu, Dense, Finish, Gathered, Ops, Tracer, Weights, softmax};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn noise(count: usize, seed: usize) -> Vec<f32> {
    (0..count).map(|index| ((index * 7919 + seed * 104_729) % 2003) as f32 / 1000.0 - 1.0).collect()
}

/// Every operation once: `rows` rows are gathered twice over, pooled in pairs, blended and joined.
fn network<O: Ops>(ops: &mut O, [rows, inputs, outputs]: [usize; 3]) -> O::Matrix {
    let shared = ops.input(&noise(rows * inputs, 1), inputs);
    let starts: Vec<u32> = (0..2 * rows).map(|row| (row * 3 % rows) as u32).collect();
    let gathered =
        Gathered { shared: Some(&shared), rows: &starts, own: &noise(4 * rows, 2), own_columns: 2 };
    let pairs =
        ops.dense_gathered(Dense { block: "a", outputs, finish: Finish::NormRelu }, gathered);
    let pooled = ops.max_pool(pairs, &(1..=rows as u32).map(|run| 2 * run).collect::<Vec<_>>());
    let sources: Vec<[u32; 2]> = (0..rows as u32).map(|row| [row, 0]).collect();
    let blended = ops.blend(pooled, &sources, &vec![[0.75, 0.25]; rows]);
    let joined = ops.concat(vec![blended, shared]);
    ops.dense(Dense { block: "b", outputs, finish: Finish::Bias }, joined)
}

/// The same operations on lists of rows, straight from their definitions.
struct Plain<'a>(&'a Weights, usize);

impl Ops for Plain<'_> {
    type Matrix = Vec<Vec<f32>>;

    fn input(&mut self, values: &[f32], columns: usize) -> Self::Matrix {
        values.chunks(columns).map(Vec::from).collect()
    }

    fn dense(
        &mut self,
        Dense { block, outputs, finish }: Dense,
        input: Self::Matrix,
    ) -> Self::Matrix {
        self.1 += 1;
        let get = |part: &str, index: usize| {
            self.0.tensors[&format!("{:02}.{block}.{part}", self.1 - 1)].values[index]
        };
        let output = |row: &[f32], j| {
            let sum: f32 =
                row.iter().enumerate().map(|(i, x)| x * get("weight", i * outputs + j)).sum();
            if finish == Finish::Bias {
                return sum + get("bias", j);
            }
            let normalised = (sum - get("mean", j)) / (get("variance", j) + 1e-5).sqrt();
            (normalised * get("scale", j) + get("shift", j)).max(0.0)
        };
        input.iter().map(|row| (0..outputs).map(|j| output(row, j)).collect()).collect()
    }

    fn dense_gathered(&mut self, layer: Dense, input: Gathered<Self::Matrix>) -> Self::Matrix {
        let starts =
            input.rows.iter().map(|&row| input.shared.unwrap()[row as usize].clone()).collect();
        let own = self.input(input.own, input.own_columns);
        let joined = self.concat(vec![starts, own]);
        self.dense(layer, joined)
    }

    fn concat(&mut self, parts: Vec<Self::Matrix>) -> Self::Matrix {
        (0..parts[0].len())
            .map(|row| parts.iter().flat_map(|part| part[row].clone()).collect())
            .collect()
    }

    fn max_pool(&mut self, input: Self::Matrix, ends: &[u32]) -> Self::Matrix {
        let runs = [0]
            .iter()
            .chain(ends)
            .zip(ends)
            .map(|(&start, &end)| &input[start as usize..end as usize]);
        let highest =
            |run: &[Vec<f32>], j: usize| run.iter().map(|row| row[j]).fold(f32::MIN, f32::max);
        runs.map(|run| (0..run[0].len()).map(|j| highest(run, j)).collect()).collect()
    }

    fn blend<const N: usize>(
        &mut self,
        input: Self::Matrix,
        rows: &[[u32; N]],
        weights: &[[f32; N]],
    ) -> Self::Matrix {
        let sum = |i: usize, j: usize| {
            (0..N).map(|n| weights[i][n] * input[rows[i][n] as usize][j]).sum()
        };
        (0..rows.len()).map(|i| (0..input[0].len()).map(|j| sum(i, j)).collect()).collect()
    }
}

proptest! {
    #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_kernels_equal_the_definitions_at_any_size(sizes in [1..20_usize, 1..40_usize, 1..70_usize]) {
        let mut tracer = Tracer::default();
        network(&mut tracer, sizes);
        let mut weights = Weights { kind: String::new(), description: ().into(), tensors: Default::default() };
        for layer in &tracer.layers {
            for (seed, part) in ["weight", "bias", "scale", "shift", "mean", "variance"].into_iter().enumerate() {
                let shape = if part == "weight" { vec![layer.inputs, layer.outputs] } else { vec![layer.outputs] };
                let lift = if part == "variance" { 1.5 } else { 0.0 };
                let values = noise(shape.iter().product(), seed).iter().map(|value| value + lift).collect();
                weights.tensors.insert(format!("{}.{part}", layer.name), Array { shape, values });
            }
        }
        let (mut cpu, mut output) = (Cpu::new(&tracer.layers, &weights).unwrap(), Vec::new());
        // The second run finds the first one's values in its memory.
        cpu.run(&mut output, |cpu| network(cpu, [sizes[0] + 9, sizes[1], sizes[2]]));
        cpu.run(&mut output, |cpu| network(cpu, sizes));
        assert_abs_diff_eq!(output[..], network(&mut Plain(&weights, 0), sizes).concat()[..], epsilon = 1e-3);
    }
}

#[test]
fn softmax_is_finite_whatever_comes_in() {
    let mut logits = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0];
    softmax(&mut logits);
    assert_eq!(logits, [0.5, 0.5, 0.0, 0.0]);
}
