/// Union-find over `0..len`. A set is named by its smallest member.
#[derive(Clone, Debug, Default)]
pub(crate) struct DisjointSets {
    parent: Vec<u32>,
}

impl DisjointSets {
    pub fn reset(&mut self, len: usize) {
        self.parent.clear();
        self.parent.extend(0..len as u32);
    }

    #[inline]
    pub fn find(&mut self, mut member: usize) -> usize {
        loop {
            let parent = self.parent[member] as usize;
            let grandparent = self.parent[parent];
            if grandparent as usize == parent {
                return parent;
            }
            self.parent[member] = grandparent;
            member = grandparent as usize;
        }
    }

    #[inline]
    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.find(a), self.find(b));
        self.parent[a.max(b)] = a.min(b) as u32;
    }
}
