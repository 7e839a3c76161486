//! Draws a plot. Colours come from classes under `.sa-plot`, and nothing has an id, so several
//! plots can be inlined in one page.

use maud::{Html, html};

use super::axis::{Label, Ticks};
use super::{Layer, Plot, Point};
use crate::text::{one_line, shortened};

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 340.0;
const TOP: f64 = 26.0;
const BOTTOM: f64 = HEIGHT - 48.0;
const RIGHT: f64 = WIDTH - 16.0;
/// A generous width for one character of a tick label or the legend.
const CHARACTER: f64 = 7.4;

impl Plot {
    pub fn svg(&self) -> String {
        let y_ticks = self.y.ticks(8);
        let left = (y_ticks.widest() as f64 * CHARACTER + 34.0)
            .max(68.0)
            .round();
        let room = (RIGHT - left) / ((self.x.ticks(10).widest() + 3) as f64 * CHARACTER);
        let x_ticks = self.x.ticks((room as usize).min(10));
        let canvas = Canvas { plot: self, left };
        let description = one_line(&self.description);
        let (width, height) = (RIGHT - left, BOTTOM - TOP);
        let svg = html! {
            svg.sa-plot xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(HEIGHT)
                viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label=(description) {
                style { (Html::from_already_escaped_const(include_str!("plot.css"))) }
                (canvas.x_axis(&x_ticks))
                (canvas.y_axis(&y_ticks))
                // An inner viewport clips what leaves the axes.
                svg x=(left) y=(TOP) width=(width) height=(height)
                    viewBox={ (left) " " (TOP) " " (width) " " (height) } {
                    @for (_, layer) in &self.layers { (canvas.layer(layer)) }
                }
                (canvas.legend())
                @if let Some(note) = &self.note {
                    text x=(left + 48.0) y=(TOP - 10.0) { (note) }
                }
            }
        };
        svg.into_string()
    }
}

struct Canvas<'a> {
    plot: &'a Plot,
    left: f64,
}

impl Canvas<'_> {
    fn x(&self, value: f64) -> f64 {
        between(self.left, RIGHT, self.plot.x.share(value))
    }

    fn y(&self, value: f64) -> f64 {
        between(BOTTOM, TOP, self.plot.y.share(value))
    }

    fn x_axis(&self, ticks: &Ticks) -> Html {
        let major = || ticks.labelled.iter().map(|(at, _)| self.x(*at));
        let minor = ticks.minor.iter().map(|at| self.x(*at));
        html! {
            path.grid d={ @for x in major() { "M" (x) " " (TOP) "V" (BOTTOM) } } {}
            path.frame d={
                "M" (self.left) " " (BOTTOM) "H" (RIGHT)
                @for x in major() { "M" (x) " " (BOTTOM) "v5" }
                @for x in minor { "M" (x) " " (BOTTOM) "v2.5" }
            } {}
            @for (at, text) in &ticks.labelled {
                (label(text, self.x(*at), BOTTOM + 19.0, "middle"))
            }
            @if let Some(factor) = &ticks.factor { (label(factor, RIGHT, HEIGHT - 8.0, "end")) }
            text.title x=((self.left + RIGHT) / 2.0) y=(HEIGHT - 8.0) text-anchor="middle" {
                (shortened(&one_line(&self.plot.x.title), 56))
            }
        }
    }

    fn y_axis(&self, ticks: &Ticks) -> Html {
        let major = || ticks.labelled.iter().map(|(at, _)| self.y(*at));
        let minor = ticks.minor.iter().map(|at| self.y(*at));
        let left = self.left;
        html! {
            path.grid d={ @for y in major() { "M" (left) " " (y) "H" (RIGHT) } } {}
            path.frame d={
                "M" (left) " " (TOP) "V" (BOTTOM)
                @for y in major() { "M" (left) " " (y) "h-5" }
                @for y in minor { "M" (left) " " (y) "h-2.5" }
            } {}
            @for (at, text) in &ticks.labelled {
                (label(text, left - 8.0, tenths(self.y(*at) + 4.0), "end"))
            }
            @if let Some(factor) = &ticks.factor { (label(factor, left, TOP - 10.0, "start")) }
            text.title transform="rotate(-90)" x=(-(TOP + BOTTOM) / 2.0) y="15"
                text-anchor="middle" {
                (shortened(&one_line(&self.plot.y.title), 44))
            }
        }
    }

    fn layer(&self, layer: &Layer) -> Html {
        match layer {
            Layer::Points(points) => self.points(points),
            Layer::Trace(points) => html! {
                path.data d=(self.path(points)) fill="none" stroke="currentColor"
                    stroke-width="1.4" stroke-linejoin="round" {}
            },
            Layer::Line(points) => stroke(&self.path(points), false),
            Layer::Guide(points) => stroke(&self.path(points), true),
            Layer::Level(y) => stroke(&format!("M{} {}H{RIGHT}", self.left, self.y(*y)), true),
            Layer::Highlight(x, y) => ring(self.x(*x), self.y(*y)),
            Layer::Bars(bars) => html! {
                path.data fill="currentColor" fill-opacity="0.8" d={
                    @for &(from, to, height) in bars {
                        "M" (tenths(self.x(from) + 0.5)) " " (BOTTOM) "V" (self.y(height))
                        "H" (tenths(self.x(to) - 0.5)) "V" (BOTTOM) "Z"
                    }
                } {}
            },
        }
    }

    fn points(&self, points: &[Point]) -> Html {
        let (radius, opacity, cap) = match points.len() {
            0..=60 => (3.2, 0.9, 2.5),
            61..=400 => (2.4, 0.65, 0.0),
            _ => (1.7, 0.45, 0.0),
        };
        let bar = |point: &Point| {
            let (x, error) = (self.x(point.x), point.error?);
            let (low, high) = (self.y(point.y - error), self.y(point.y + error));
            let (start, width) = (tenths(x - cap), 2.0 * cap);
            let caps = format!("M{start} {low}h{width}M{start} {high}h{width}");
            Some(format!(
                "M{x} {low}V{high}{}",
                if cap > 0.0 { &caps } else { "" }
            ))
        };
        let bars: String = points.iter().filter_map(bar).collect();
        html! {
            g.data fill="currentColor" fill-opacity=(opacity) {
                @if !bars.is_empty() {
                    path d=(bars) fill="none" stroke="currentColor"
                        stroke-opacity=(tenths(opacity * 0.7)) {}
                }
                @for point in points {
                    circle cx=(self.x(point.x)) cy=(self.y(point.y)) r=(radius) {}
                }
            }
        }
    }

    fn path(&self, points: &[(f64, f64)]) -> String {
        let stretches = points.split(|(x, y)| !(x.is_finite() && y.is_finite()));
        let steps = stretches.flat_map(|stretch| stretch.iter().enumerate());
        let step = |(index, &(x, y))| {
            let pen = if index == 0 { 'M' } else { 'L' };
            format!("{pen}{} {}", self.x(x), self.y(y))
        };
        steps.map(step).collect()
    }

    /// One row above the axes, where it can hide no data.
    fn legend(&self) -> Html {
        let layers = self.plot.layers.iter();
        let named = layers.filter_map(|(name, layer)| Some(((*name)?, layer)));
        let entries = named.rev().scan(RIGHT, |edge, (name, layer)| {
            *edge = tenths(*edge - name.chars().count() as f64 * 6.2 - 44.0);
            Some((*edge + 27.0, name, layer))
        });
        let y = TOP - 14.0;
        html! {
            @for (x, name, layer) in entries {
                @match layer {
                    Layer::Line(_) | Layer::Guide(_) => {
                        (stroke(&format!("M{x:.1} {y}m-10 0h18"), matches!(layer, Layer::Guide(_))))
                    }
                    Layer::Highlight(..) => (ring(tenths(x), y)),
                    _ => circle.data cx=(tenths(x + 3.0)) cy=(y) r="3.2" fill="currentColor" {},
                }
                text x=(tenths(x + 13.0)) y=(y + 4.0) { (name) }
            }
        }
    }
}

fn stroke(path: &str, dashed: bool) -> Html {
    html! {
        path.model d=(path) fill="none" stroke="currentColor" stroke-linejoin="round"
            stroke-width=(if dashed { 1.0 } else { 1.5 })
            stroke-dasharray=[dashed.then_some("5 4")] {}
    }
}

fn ring(x: f64, y: f64) -> Html {
    html! { circle.model cx=(x) cy=(y) r="7" fill="none" stroke="currentColor" stroke-width="1.5" {} }
}

fn label(label: &Label, x: f64, y: f64, anchor: &str) -> Html {
    html! {
        text x=(x) y=(y) text-anchor=(anchor) {
            (label.text)
            @if let Some(exponent) = label.exponent {
                tspan dy="-5" font-size="9" { (exponent.to_string().replace('-', "−")) }
            }
        }
    }
}

/// Far-off values are held near the axes, where renderers still clip them rightly.
fn between(start: f64, end: f64, share: f64) -> f64 {
    tenths(start + share.clamp(-20.0, 20.0) * (end - start))
}

fn tenths(pixels: f64) -> f64 {
    (pixels * 10.0).round() / 10.0
}
