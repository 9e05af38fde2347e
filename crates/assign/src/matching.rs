/// Which row goes with which column. Each has at most one partner.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Matching {
    columns: Vec<Option<usize>>,
    rows: Vec<Option<usize>>,
}

impl Matching {
    /// The column matched with `row`.
    #[inline]
    pub fn column_of(&self, row: usize) -> Option<usize> {
        *self.columns.get(row)?
    }

    /// The row matched with `column`.
    #[inline]
    pub fn row_of(&self, column: usize) -> Option<usize> {
        *self.rows.get(column)?
    }

    /// Each `(row, column)`, by ascending row.
    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.columns.iter().enumerate().filter_map(|(row, column)| Some((row, (*column)?)))
    }

    pub(crate) fn reset(&mut self, rows: usize, columns: usize) {
        self.columns.clear();
        self.columns.resize(rows, None);
        self.rows.clear();
        self.rows.resize(columns, None);
    }

    /// Matches the two, and returns the column that `row` had before.
    #[inline]
    pub(crate) fn join(&mut self, row: usize, column: usize) -> Option<usize> {
        self.rows[column] = Some(row);
        self.columns[row].replace(column)
    }

    /// Takes `row`'s column away and returns it, to be joined with another row.
    pub(crate) fn release(&mut self, row: usize) -> Option<usize> {
        self.columns[row].take()
    }

    pub(crate) fn transpose(&mut self) {
        std::mem::swap(&mut self.rows, &mut self.columns);
    }
}
