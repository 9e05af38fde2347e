/// The methods by which a filter that learns nothing takes part in a saved state.
macro_rules! stateless {
    ($name:literal) => {
        fn snapshot(&self) -> Result<perception_core::Snapshot, StageError> {
            Ok(perception_core::Snapshot::new($name, &())?)
        }

        fn resume(&mut self, snapshot: &perception_core::Snapshot) -> Result<(), StageError> {
            Ok(snapshot.open($name)?)
        }
    };
}
pub(crate) use stateless;
