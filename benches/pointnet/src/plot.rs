//! Scores against point count, as SVG.

use std::fmt::Write;

const COLOURS: [&str; 6] = ["#d1495b", "#2a9d5c", "#2f6fc0", "#b07d12", "#777777", "#111111"];

/// One named line for each of `lines`, with a score from 0.5 to 1 at each of `counts`, on a log axis.
pub fn curves(
    title: &str,
    counts: &[usize],
    lines: &[(String, Vec<f64>)],
) -> Result<String, std::fmt::Error> {
    let [first, last] = [counts[0], counts[counts.len() - 1]].map(|count| (count as f64).ln());
    let x = |count: usize| 60.0 + 460.0 * ((count as f64).ln() - first) / (last - first);
    let y = |score: f64| 40.0 + 560.0 * (1.0 - score.max(0.5));
    let mut svg = String::from(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 640 370" font-family="sans-serif" font-size="13" text-anchor="middle">"#,
    );
    writeln!(
        svg,
        r#"<rect width="640" height="370" fill="white"/><text x="290" y="22">{title}</text>"#
    )?;
    writeln!(svg, r#"<text x="290" y="360">points</text>"#)?;
    for score in (10..=20).map(|step| f64::from(step) / 20.0) {
        let y = y(score);
        writeln!(
            svg,
            r#"<path d="M60 {y:.0}H520" stroke="gainsboro"/><text x="38" y="{:.0}">{score:.2}</text>"#,
            y + 4.0
        )?;
    }
    for &count in counts {
        writeln!(
            svg,
            r#"<path d="M{0:.0} 40V320" stroke="gainsboro"/><text x="{0:.0}" y="338">{count}</text>"#,
            x(count)
        )?;
    }
    for (row, ((name, scores), colour)) in lines.iter().zip(COLOURS).enumerate() {
        let points: Vec<_> = counts
            .iter()
            .zip(scores)
            .map(|(&count, &score)| format!("{:.1},{:.1}", x(count), y(score)))
            .collect();
        writeln!(
            svg,
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
            points.join(" ")
        )?;
        writeln!(svg, r#"<text x="580" y="{}" fill="{colour}">{name}</text>"#, 50 + 20 * row)?;
    }
    Ok(svg + "</svg>\n")
}
