use sa_models::{Outcome, complete, send, test_request, usual_variable};
use sa_record::{ReasonerKind, ReasonerSpec, Secret, Watcher};
use serde_json::{Value, json};

pub fn spec(keys: Value) -> ReasonerSpec {
    let mut all = json!({"provider": "openai", "model": "m"});
    all.as_object_mut()
        .unwrap()
        .extend(keys.as_object().unwrap().clone());
    serde_json::from_value(all).unwrap()
}

#[test]
fn defaults_are_filled_in_and_only_a_loopback_server_is_free() {
    let hosted = complete(&spec(json!({}))).unwrap();
    assert_eq!(
        hosted.base_url.as_deref(),
        Some("https://api.openai.com/v1")
    );
    assert_eq!((hosted.context_tokens, hosted.prices), (Some(65_536), None));
    assert_eq!(complete(&hosted).unwrap(), hosted);
    let local = complete(&spec(json!({"provider": "ollama", "context_tokens": 8000}))).unwrap();
    assert_eq!(local.max_output_tokens, Some(2000));
    assert_eq!(local.prices.unwrap().output, 0.0);
    let codex = complete(&spec(json!({"provider": "codex-cli", "model": null}))).unwrap();
    assert_eq!((codex.base_url, codex.prices), (None, None));
}

#[test]
fn addresses_are_taken_as_people_copy_them() {
    let cases = [
        (
            "openai-compatible",
            "http://localhost:8080",
            "http://localhost:8080/v1",
        ),
        (
            "openai-compatible",
            " http://[::1]:1/x/chat/completions/ ",
            "http://[::1]:1/x",
        ),
        (
            "anthropic",
            "https://lab.test/v1/messages",
            "https://lab.test/v1",
        ),
        (
            "ollama",
            "http://127.0.0.1:11434/v1/",
            "http://127.0.0.1:11434",
        ),
    ];
    for (provider, given, wanted) in cases {
        let done = complete(&spec(json!({"provider": provider, "base_url": given})));
        assert_eq!(done.unwrap().base_url.unwrap(), wanted);
    }
}

#[test]
fn a_key_in_the_wrong_place_is_refused_and_not_repeated() {
    let cases = [
        json!({"auth_env": "sk-proj-hunter2"}),
        json!({"auth_env": "gsk_hunter2Abc9Xy8Zw7Qq6Rr5"}),
        json!({"auth_env": "OPENAI_API_KEY=hunter2"}),
        json!({"model": "sk-hunter2"}),
        json!({"base_url": "https://me:hunter2@lab.test/v1"}),
        json!({"base_url": "https://lab.test/v1?key=hunter2"}),
        json!({"base_url": "hunter2"}),
    ];
    for keys in cases {
        let problem = complete(&spec(keys)).unwrap_err();
        assert!(!format!("{problem:?}").contains("hunter2"), "{problem:?}");
    }
    for name in ["LAB_MODEL_API_KEY", "my_key2", "HUGGINGFACEHUBTOKEN"] {
        complete(&spec(json!({"auth_env": name}))).unwrap();
    }
}

#[test]
fn unusable_settings_name_their_key() {
    let cases = [
        (json!({"model": " "}), "`model`"),
        (json!({"provider": "openai-compatible"}), "`base_url`"),
        (
            json!({"provider": "codex-cli", "auth_env": "KEY"}),
            "own login",
        ),
        (
            json!({"provider": "codex-cli", "base_url": "https://lab.test"}),
            "this machine",
        ),
        (json!({"context_tokens": 100}), "`context_tokens`"),
        (json!({"max_output_tokens": 70_000}), "`max_output_tokens`"),
        (json!({"timeout_seconds": 0}), "`timeout_seconds`"),
        (json!({"prices": {"input": -1, "output": 1}}), "price"),
        (
            json!({"base_url": "http://lab.test", "auth_env": "KEY"}),
            "unencrypted",
        ),
    ];
    for (keys, cause) in cases {
        let message = complete(&spec(keys)).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_usual_variable_is_for_the_providers_own_host_alone() {
    let openai = |url| usual_variable(ReasonerKind::Openai, url);
    assert_eq!(openai(None), Some("OPENAI_API_KEY"));
    assert_eq!(openai(Some("https://api.openai.com.lab.test/v1")), None);
    assert_eq!(openai(Some("http://127.0.0.1:1/v1")), None);
    assert_eq!(usual_variable(ReasonerKind::Ollama, None), None);
}

#[test]
fn a_cancel_ends_the_wait_and_closes_the_connection() {
    use std::io::Read;
    use std::net::TcpListener;
    use std::sync::atomic::{AtomicBool, Ordering};

    struct Flag(AtomicBool);
    impl Watcher for Flag {
        fn say(&self, _: &str) {}
        fn is_cancelled(&self) -> bool {
            self.0.load(Ordering::SeqCst)
        }
    }

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let spec = spec(json!({"base_url": format!("http://{}", listener.local_addr().unwrap())}));
    let (request, flag) = (test_request(&spec), Flag(false.into()));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let (mut stream, _) = listener.accept().unwrap();
            flag.0.store(true, Ordering::SeqCst);
            let _ = stream.read_to_end(&mut Vec::new());
        });
        let reply = send(&spec, Some(&Secret::new("key")), &request, &flag);
        assert_eq!(reply.outcome, Outcome::Cancelled);
        assert_eq!(reply.usage, request.reserve(&spec));
    });
}
