//! A real browser, driven with real key presses and clicks: `chromium` on the path, or the one that `$CHROMIUM` names.

use std::env;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use wait_timeout::ChildExt;

const FLAGS: [&str; 8] = [
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--remote-debugging-pipe",
];

/// What each script can use.
const HELPERS: &str = "
    const all = selector => [...document.querySelectorAll(selector)];
    const text = selector => document.querySelector(selector).textContent;
    const isOnScreen = element => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const parent = element.closest('svg') ?? element;
        return [[left + 2, top + 2], [right - 2, bottom - 2]]
            .every(([x, y]) => parent.contains(document.elementFromPoint(x, y)));
    };";

/// One tab, which takes its orders in the DevTools protocol through a pipe.
pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Option<Value>,
    _profile: TempDir,
}

impl Browser {
    /// Starts it with a window of this size.
    pub fn new(width: u32, height: u32) -> Self {
        let profile = tempfile::tempdir().expect("a temporary folder");
        // Chromium reads orders from descriptor 3, and replies on 4.
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]);
        shell.arg(env::var_os("CHROMIUM").unwrap_or("chromium".into())).args(FLAGS);
        // It does not start as root with its sandbox.
        shell.args(profile.path().metadata().is_ok_and(|it| it.uid() == 0).then_some("--no-sandbox"));
        shell.arg(format!("--user-data-dir={}", profile.path().display()));
        let mut process = shell.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("a shell starts");
        let replies = BufReader::new(process.stdout.take().expect("its output is piped"));
        let mut browser = Self { process, replies, session: None, _profile: profile };
        browser.call("Browser.grantPermissions", json!({"permissions": ["clipboardReadWrite"]}));
        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let mut attached = browser.call("Target.attachToTarget", json!({"targetId": tab, "flatten": true}));
        browser.session = Some(attached["sessionId"].take());
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        browser.call("Emulation.setDeviceMetricsOverride", screen);
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser.call("Page.enable", json!({}));
        browser
    }

    /// Loads a file, at an address that ends with `fragment`.
    pub fn open(&mut self, page: &Path, fragment: &str) {
        let url = format!("file://{}{fragment}", page.display());
        self.call("Page.navigate", json!({"url": url}));
        while self.value("location.protocol === 'file:' && document.readyState === 'complete'") != true {}
    }

    /// What an expression gives, once it has settled if it is a promise.
    pub fn value(&mut self, expression: &str) -> Value {
        let expression = format!("(async () => {{ {HELPERS} return {expression}; }})()");
        let order = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut reply = self.call("Runtime.evaluate", order);
        assert_eq!(reply["exceptionDetails"], Value::Null);
        reply["result"]["value"].take()
    }

    /// Presses a key, such as `j` or `PageDown`.
    pub fn press(&mut self, key: &str) {
        let text = if key.chars().count() == 1 { key } else { "" };
        self.call("Input.dispatchKeyEvent", json!({"type": "keyDown", "key": key, "text": text}));
        self.call("Input.dispatchKeyEvent", json!({"type": "keyUp", "key": key}));
    }

    /// Presses a key until a condition holds, which it must within a hundred presses.
    #[track_caller]
    pub fn press_until(&mut self, key: &str, condition: &str) {
        for _ in 0..100 {
            if self.value(condition) == true {
                return;
            }
            self.press(key);
        }
        panic!("{key} does not lead to {condition}");
    }

    /// Scrolls to the first element that a selector matches, and clicks on it.
    pub fn click(&mut self, selector: &str) {
        let element = format!("all({})[0]", json!(selector));
        self.value(&format!("{element}.scrollIntoView({{ block: 'center' }})"));
        let area = self.value(&format!("{element}.getBoundingClientRect().toJSON()"));
        let middle = |from: &str, to: &str| [from, to].iter().filter_map(|edge| area[edge].as_f64()).sum::<f64>() / 2.0;
        let (x, y) = (middle("left", "right"), middle("top", "bottom"));
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Gives an order of the DevTools protocol, and returns its result.
    pub fn call(&mut self, method: &str, parameters: Value) -> Value {
        let mut order = json!({"id": 1, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            order["sessionId"] = session.clone();
        }
        let orders = self.process.stdin.as_mut().expect("its input is piped");
        orders.write_all(format!("{order}\0").as_bytes()).expect("these tests need Chromium");
        loop {
            let mut bytes = Vec::new();
            self.replies.read_until(0, &mut bytes).expect("its reply can be read");
            bytes.pop().expect("these tests need Chromium");
            let mut reply: Value = serde_json::from_slice(&bytes).expect("its reply is JSON");
            if reply["id"] == 1 {
                assert_eq!(reply["error"], Value::Null, "{method}");
                return reply["result"].take();
            }
        }
    }
}

impl Drop for Browser {
    /// Chromium ends when its pipe is closed.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        if !self.process.wait_timeout(Duration::from_secs(20)).is_ok_and(|status| status.is_some()) {
            _ = self.process.kill().and_then(|()| self.process.wait());
        }
    }
}
