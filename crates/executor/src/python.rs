//! The Python that a program gets.

use sa_plugins::{Plugins, ScriptEnvironment};
use sa_record::{Code, JobContext, Problem, Watcher};

use crate::request::Request;

struct Installing<'a>(&'a dyn JobContext);

/// `None` where there is no Python, and the request does not ask for one.
pub(crate) fn for_request(
    request: &Request,
    plugins: &Plugins,
    job: &dyn JobContext,
) -> Result<Option<ScriptEnvironment>, Problem> {
    match plugins.script_environment(&request.requirements, &Installing(job)) {
        Ok(environment) => Ok(Some(environment)),
        Err(_) if request.requirements.is_empty() && !request.runs_python() => Ok(None),
        Err(problem) if problem.code == Code::Refused => Err(Problem::job_failed(
            in_own_words(&problem.message),
            in_own_words(&problem.hint),
        )),
        Err(problem) => Err(problem),
    }
}

impl Watcher for Installing<'_> {
    fn say(&self, message: &str) {
        self.0.progress(f64::NAN, message);
    }

    fn is_cancelled(&self) -> bool {
        self.0.stop().is_some()
    }
}

/// Environments word their failures for a plugin.
fn in_own_words(text: &str) -> String {
    let text = text.replace(" Or ask the plugin's author.", "");
    let text = text.replace("A plugin's dependencies", "Requirements");
    let text = text.replace("`dependencies`", "`requirements`");
    text.replace("this plugin", "the requirements")
        .replace("the plugin", "the program")
}
