use pc_cluster::{Dbscan, DbscanConfig};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A hundred cubes of a thousand points.
    let place = |i: u32| [i % 10 + 50 * (i / 1000), i / 10 % 10, i / 100 % 10];
    let points: Vec<_> = (0..100_000).map(|i| place(i).map(|steps| 0.1 * steps as f32)).collect();
    let mut dbscan = Dbscan::new(DbscanConfig::default())?;
    let start = std::time::Instant::now();
    assert_eq!(dbscan.label(&points)?.members().len(), 100);
    println!("100,000 points in {:.1?}", start.elapsed());
    Ok(())
}
