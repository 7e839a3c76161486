//! `toy.evaluate`: work with a known answer, for trying plans, budgets and recovery.

use std::time::{Duration, Instant};

use sa_record::{Digest, JobContext, JobOutput, Problem};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::built_in::{BuiltIn, invalid_input, output};

const MOST_BYTES: usize = 16 << 20;
const NAP: Duration = Duration::from_millis(10);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Toy {
    /// Where to evaluate the loss.
    x: f64,
    /// How long to take.
    #[serde(default)]
    #[schemars(range(min = 0))]
    sleep_seconds: f64,
    /// How much text to put in the output. It differs with `x`.
    #[serde(default)]
    #[schemars(range(max = MOST_BYTES))]
    output_bytes: usize,
}

impl BuiltIn for Toy {
    const NAME: &str = "toy.evaluate";
    const DESCRIPTION: &str = "Evaluates the loss (x - 3)².";
    const METRICS: &[&str] = &["loss"];
    const SECONDS: f64 = 0.0;
    const TAGS: &[&str] = &["toy"];

    fn example() -> Value {
        json!({"x": 3})
    }

    fn run(self, job: &dyn JobContext) -> Result<JobOutput, Problem> {
        if self.output_bytes > MOST_BYTES {
            let hint = format!("Ask for at most {MOST_BYTES}.");
            return Err(invalid_input("`output_bytes` is too large.", hint));
        }
        self.sleep(job)?;
        let mut outputs = json!({"x": self.x});
        if self.output_bytes > 0 {
            outputs["text"] = self.text().into();
        }
        output(outputs, &[("loss", (self.x - 3.0).powi(2))])
    }
}

impl Toy {
    fn sleep(&self, job: &dyn JobContext) -> Result<(), Problem> {
        let started = Instant::now();
        loop {
            let slept = started.elapsed().as_secs_f64();
            let left = self.sleep_seconds - slept;
            if left <= 0.0 {
                return Ok(());
            }
            if job.stop().is_some() {
                return Err(Problem::job_failed(
                    "Time ran out before the sleep was over.",
                    "Lower `sleep_seconds`, or raise the budget's `seconds`.",
                ));
            }
            job.progress(slept / self.sleep_seconds, "Sleeping");
            std::thread::sleep(Duration::from_secs_f64(left.min(NAP.as_secs_f64())));
        }
    }

    /// A chain of digests, so that no two stretches are alike.
    fn text(&self) -> String {
        let mut text = String::with_capacity(self.output_bytes + 64);
        let mut link = Digest::of(self.x.to_le_bytes());
        while text.len() < self.output_bytes {
            text += &link.to_string();
            link = Digest::of(link.0);
        }
        text.truncate(self.output_bytes);
        text
    }
}
