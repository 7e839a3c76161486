//! Plots as SVG, the same in the report and in the app.

mod axis;
mod svg;

pub use axis::{Axis, Scale};

use crate::sample::{extent, scattered_rows};

/// More would only be drawn over one another.
const MOST_POINTS: usize = 2000;

pub struct Plot {
    /// Read out in place of the picture.
    pub description: String,
    pub x: Axis,
    pub y: Axis,
    /// Drawn in order. Those with a name are listed in the legend.
    pub layers: Vec<(Option<&'static str>, Layer)>,
    /// A line in the corner, such as how many rows are shown.
    pub note: Option<String>,
}

pub enum Layer {
    Points(Vec<Point>),
    /// Data, joined by a line.
    Trace(Vec<(f64, f64)>),
    /// A formula's curve, broken where it is not finite.
    Line(Vec<(f64, f64)>),
    /// A dashed reference.
    Guide(Vec<(f64, f64)>),
    /// A dashed reference right across, at this height.
    Level(f64),
    /// A ring around one point.
    Highlight(f64, f64),
    /// Each with its left edge, right edge and height.
    Bars(Vec<(f64, f64, f64)>),
}

#[derive(Clone, Copy)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    pub error: Option<f64>,
}

/// What an axis shows: finite values, positive on a log scale.
#[derive(Clone, Copy)]
pub struct Series<'a> {
    pub title: &'a str,
    pub scale: Scale,
    pub values: &'a [f64],
}

impl Series<'_> {
    pub fn axis(self) -> Axis {
        Axis::new(self.title, self.scale, self.values)
    }
}

impl Plot {
    /// Points, on axes that hold them and their error bars.
    pub fn scatter(x: Series, y: Series, errors: Option<&[f64]>) -> Self {
        let point = |&row: &usize| Point {
            x: x.values[row],
            y: y.values[row],
            error: errors.map(|errors| errors[row]),
        };
        let points: Vec<Point> = shown_rows(x.values, y.values).iter().map(point).collect();
        let (xs, ys): (Vec<f64>, Vec<f64>) = points.iter().map(|it| (it.x, it.y)).unzip();
        let y_scale = y.scale.suited_to(&ys);
        // On a log axis a bar that nearly reaches zero would squeeze all the rest.
        let floor = |value: f64| {
            if y_scale == Scale::Log {
                0.3 * value
            } else {
                f64::MIN
            }
        };
        let reach = points.iter().flat_map(|point| {
            let error = point.error.unwrap_or(0.0);
            [(point.y - error).max(floor(point.y)), point.y + error]
        });
        let (shown, rows) = (points.len(), x.values.len());
        Self {
            description: format!("{} against {}", y.title, x.title),
            x: Axis::new(x.title, x.scale, &xs),
            y: Axis::new(y.title, y_scale, &reach.collect::<Vec<_>>()),
            note: (shown < rows).then(|| format!("{shown} of {rows} rows")),
            layers: vec![(None, Layer::Points(points))],
        }
    }

    /// The rows joined in order of `x`. Thinning keeps each stretch's peak and trough.
    pub fn line(x: Series, y: Series) -> Self {
        let rows = x.values.iter().copied().zip(y.values.iter().copied());
        let mut rows: Vec<(f64, f64)> = rows.collect();
        rows.sort_by(|a, b| a.0.total_cmp(&b.0));
        let stretches = rows.chunks(rows.len().div_ceil(MOST_POINTS / 2).max(1));
        let outline = stretches.flat_map(|stretch| {
            let by_height = |a: &usize, b: &usize| stretch[*a].1.total_cmp(&stretch[*b].1);
            let places = 0..stretch.len();
            let mut ends = [places.clone().min_by(by_height), places.max_by(by_height)];
            ends.sort();
            ends.into_iter().flatten().map(|place| stretch[place])
        });
        let mut outline: Vec<(f64, f64)> = outline.collect();
        outline.dedup();
        Self {
            description: format!("{} against {}", y.title, x.title),
            x: x.axis(),
            y: y.axis(),
            layers: vec![(None, Layer::Trace(outline))],
            note: None,
        }
    }

    /// Bars of equal width as drawn; by Rice's rule, unless their number is given.
    pub fn histogram(x: Series, bins: Option<usize>) -> Self {
        let rice = (2.0 * (x.values.len() as f64).cbrt()).ceil() as usize;
        let bins = bins.unwrap_or(rice.min(60)).clamp(1, 200);
        let ends = match extent(x.values) {
            (least, most) if least < most => (least, most),
            (0.0, _) => (-0.5, 0.5),
            (only, _) => (only - 0.5 * only.abs(), only + 0.5 * only.abs()),
        };
        let axis = Axis::new(x.title, x.scale.suited_to(x.values), &[ends.0, ends.1]);
        let edges = axis.steps(ends, bins);
        let mut counts = vec![0.0; bins];
        for value in x.values {
            counts[edges[1..bins].partition_point(|edge| edge <= value)] += 1.0;
        }
        let bars = edges.array_windows().zip(&counts);
        let bars = bars.map(|(&[from, to], &count)| (from, to, count));
        Self {
            description: format!("Histogram of {}", x.title),
            x: axis,
            y: Axis::of_counts("Rows", &[0.0, extent(&counts).1]).starting_at_zero(),
            layers: vec![(None, Layer::Bars(bars.collect()))],
            note: None,
        }
    }
}

/// A sample of the rows, which always holds the extremes.
fn shown_rows(x: &[f64], y: &[f64]) -> Vec<usize> {
    let mut rows = scattered_rows(x.len(), MOST_POINTS);
    for values in [x, y] {
        let (least, most) = extent(values);
        let row_of = |end| values.iter().position(|&it| it == end);
        rows.extend([least, most].into_iter().filter_map(row_of));
    }
    rows.sort_unstable();
    rows.dedup();
    rows
}
