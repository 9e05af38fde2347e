/// Which cluster each point is in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Labels {
    /// For each point its cluster, or `None` for noise. Clusters are numbered from 0 in the order
    /// of their first points.
    pub cluster: Vec<Option<u32>>,
    /// For each point, whether it has enough neighbours to carry its cluster further.
    pub core: Vec<bool>,
    /// The number of clusters.
    pub count: usize,
}

impl Labels {
    /// The indices of each cluster's points, ascending.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members = vec![Vec::new(); self.count];
        for (index, cluster) in (0..).zip(&self.cluster) {
            if let Some(cluster) = cluster {
                members[*cluster as usize].push(index);
            }
        }
        members
    }

    /// Replaces arbitrary names below `bound` by numbers in order of first appearance.
    pub(crate) fn renumber(&mut self, bound: usize, numbers: &mut Vec<Option<u32>>) {
        numbers.clear();
        numbers.resize(bound, None);
        let mut count = 0;
        for name in self.cluster.iter_mut().flatten() {
            *name = *numbers[*name as usize].get_or_insert_with(|| {
                count += 1;
                count - 1
            });
        }
        self.count = count as usize;
    }
}
