use perception_core::{
    AsPoints, Cluster, Clusterer, Detection, Point, Prediction, Scan, SettingError, StageError,
    TooManyPoints, check_range,
};
use serde::{Deserialize, Serialize};

use crate::Labels;
use crate::box_fit::fit_members;
use crate::disjoint_sets::DisjointSets;
use crate::grid::{Grid, Reach};
use crate::proximity::{Bounds, any_pair_within, squared_distance};

/// Settings of [`Dbscan`]. The defaults are those of Bernståhle and Lind (2022, section 4.3.2).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DbscanConfig {
    /// Points this far apart or closer are neighbours, in metres.
    pub eps: f64,
    /// A point with this many neighbours, itself among them, is a core point.
    pub min_points: usize,
}

impl Default for DbscanConfig {
    fn default() -> Self {
        Self { eps: 0.5, min_points: 5 }
    }
}

/// Exact DBSCAN in three dimensions, in memory linear in the points.
///
/// Core points and their partition are those of the textbook algorithm. A border point, which the
/// textbook gives to whichever cluster reaches it first, goes to its nearest core point's.
/// Points that are NaN or infinite are noise. Buffers are kept between calls.
#[derive(Clone, Debug)]
pub struct Dbscan {
    config: DbscanConfig,
    grid: Grid,
    /// Whether each of the grid's points is a core point.
    is_core: Vec<bool>,
    /// Each cell's core points, which are moved to its front.
    cores: Vec<CorePoints>,
    cells: DisjointSets,
    numbers: Vec<Option<u32>>,
    labels: Labels,
}

#[derive(Clone, Copy, Debug)]
struct CorePoints {
    start: u32,
    end: u32,
    bounds: Bounds,
}

impl CorePoints {
    fn of<'a>(&self, grid: &'a Grid) -> &'a [Point] {
        &grid.points[self.start as usize..self.end as usize]
    }

    fn is_empty(&self) -> bool {
        self.start == self.end
    }
}

impl Dbscan {
    /// Checks the settings.
    pub fn new(config: DbscanConfig) -> Result<Self, SettingError> {
        check_range("eps", config.eps, 1e-9..=1e9)?;
        check_range("min_points", config.min_points, 1..=perception_core::MAX_POINTS)?;
        Ok(Self {
            config,
            grid: Grid::default(),
            is_core: Vec::new(),
            cores: Vec::new(),
            cells: DisjointSets::default(),
            numbers: Vec::new(),
            labels: Labels::default(),
        })
    }

    /// Clusters `points`.
    pub fn label(&mut self, points: &(impl AsPoints + ?Sized)) -> Result<&Labels, TooManyPoints> {
        self.label_slice(&points.as_points())
    }

    fn label_slice(&mut self, points: &[Point]) -> Result<&Labels, TooManyPoints> {
        TooManyPoints::check(points)?;
        self.grid.fill(points, self.config.eps);
        self.find_core_points();
        self.gather_core_points();
        self.join_cells();
        self.write_labels(points.len());
        Ok(&self.labels)
    }

    fn find_core_points(&mut self) {
        let (grid, min_points) = (&self.grid, self.config.min_points);
        let squared_eps = self.config.eps.powi(2);
        self.is_core.clear();
        self.is_core.resize(grid.points.len(), true);
        let is_sparse = |cell| grid.span(cell..cell + 1).len() < min_points;
        grid.for_each_neighbourhood(Reach::All, is_sparse, |cell, runs| {
            let candidates: usize = runs.iter().map(|run| grid.span(run.clone()).len()).sum();
            for index in grid.span(cell..cell + 1) {
                let point = grid.points[index];
                let mut found = 0;
                self.is_core[index] = candidates >= min_points
                    && runs.iter().any(|run| {
                        // Counting in blocks has no branch a point and still stops early.
                        grid.points[grid.span(run.clone())].chunks(16).any(|block| {
                            let near =
                                |other: &&Point| squared_distance(point, **other) <= squared_eps;
                            found += block.iter().filter(near).count();
                            found >= min_points
                        })
                    });
            }
        });
    }

    fn gather_core_points(&mut self) {
        self.cores.clear();
        for cell in 0..self.grid.cell_count() {
            let span = self.grid.span(cell..cell + 1);
            let mut end = span.end;
            if span.len() < self.config.min_points {
                end = span.start;
                for index in span.clone().filter(|&index| self.is_core[index]) {
                    self.grid.points.swap(index, end);
                    self.grid.source.swap(index, end);
                    end += 1;
                }
            }
            let bounds = Bounds::of(&self.grid.points[span.start..end]);
            self.cores.push(CorePoints { start: span.start as u32, end: end as u32, bounds });
        }
    }

    fn join_cells(&mut self) {
        let (grid, cores) = (&self.grid, &self.cores);
        let squared_eps = self.config.eps.powi(2);
        self.cells.reset(cores.len());
        let has_cores = |cell: usize| !cores[cell].is_empty();
        grid.for_each_neighbourhood(Reach::Earlier, has_cores, |cell, runs| {
            let (own, mut set) = (&cores[cell], self.cells.find(cell));
            for run in runs {
                for (other, theirs) in (run.start..cell).zip(&cores[run.clone()]) {
                    if self.cells.find(other) != set
                        && own.bounds.squared_gap(&theirs.bounds) <= squared_eps
                        && any_pair_within(
                            own.of(grid),
                            theirs.of(grid),
                            &theirs.bounds,
                            squared_eps,
                        )
                    {
                        self.cells.join(set, other);
                        set = self.cells.find(set);
                    }
                }
            }
        });
    }

    fn write_labels(&mut self, point_count: usize) {
        let (grid, cores, labels) = (&self.grid, &self.cores, &mut self.labels);
        labels.cluster.clear();
        labels.cluster.resize(point_count, None);
        labels.core.clear();
        labels.core.resize(point_count, false);
        for (cell, own) in cores.iter().enumerate() {
            let set = Some(self.cells.find(cell) as u32);
            for &source in &grid.source[own.start as usize..own.end as usize] {
                labels.cluster[source as usize] = set;
                labels.core[source as usize] = true;
            }
        }
        let others = |cell: usize| cores[cell].end as usize..grid.span(cell..cell + 1).end;
        let has_others = |cell| !others(cell).is_empty();
        grid.for_each_neighbourhood(Reach::All, has_others, |cell, runs| {
            for index in others(cell) {
                let point = grid.points[index];
                let (mut least, mut nearest) = (self.config.eps.powi(2), None);
                for other in runs.iter().cloned().flatten() {
                    if cores[other].is_empty() || cores[other].bounds.squared_gap_to(point) > least
                    {
                        continue;
                    }
                    for &core in cores[other].of(grid) {
                        let squared = squared_distance(point, core);
                        if squared <= least {
                            (least, nearest) = (squared, Some(other));
                        }
                    }
                }
                labels.cluster[grid.source[index] as usize] =
                    nearest.map(|cell| self.cells.find(cell) as u32);
            }
        });
        labels.renumber(cores.len(), &mut self.numbers);
    }
}

/// Each cluster is one object, whatever is predicted.
impl Clusterer for Dbscan {
    fn cluster(&mut self, scan: &Scan, _: &[Prediction]) -> Result<Vec<Cluster>, StageError> {
        let members = self.label(scan.points)?.members();
        let clusters = members.into_iter().filter_map(|points| {
            Some(Cluster { detection: Detection::new(fit_members(scan.points, &points)?), points })
        });
        Ok(clusters.collect())
    }
}
