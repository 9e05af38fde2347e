//! `perception lidar` on a live sensor, which the test plays on loopback.
#![cfg(unix)]

#[allow(dead_code, reason = "the readers' tests use more of it")]
#[path = "../../io/tests/io/wire.rs"]
mod wire;

use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use wire::{TURN, velodyne};

/// A live run never ends by itself, so a test that fails must end it.
struct Run(Child);

impl Drop for Run {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn a_sensor_that_stops_is_reported_silent_and_is_tracked_again_when_it_is_back() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_perception"));
    command.current_dir(&folder).args(["lidar", "udp://127.0.0.1:0"]);
    let mut run = Run(command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let mut messages = BufReader::new(run.0.stderr.take().unwrap()).lines().map(Result::unwrap);
    let greeting = messages.next().unwrap();
    let sensor = UdpSocket::bind("127.0.0.1:0").unwrap();
    sensor.connect(greeting.strip_prefix("listening at udp://").unwrap()).unwrap();

    let silences = || -> Vec<Value> {
        let text = std::fs::read_to_string(folder.path().join("out/events.jsonl"));
        let text = text.unwrap_or_default();
        let events = text.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        events.filter(|event| event["event"] == "silent").collect()
    };
    for spell in 0..2 {
        for packet in 3 * TURN * spell..3 * TURN * (spell + 1) {
            sensor.send(&velodyne(packet)).unwrap();
            std::thread::sleep(Duration::from_millis(1));
        }
        let mut waits = (0..1000).inspect(|_| std::thread::sleep(Duration::from_millis(30)));
        assert!(waits.any(|_| silences().len() > spell));
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", run.0.id())]).status().unwrap();
    assert!(run.0.wait().unwrap().success() && folder.path().join("out/replay.html").exists());

    let silences = silences();
    assert!(silences.iter().all(|event| event["seconds"] == 2.0), "{silences:?}");
    assert!(silences[0]["frame"].as_u64() < silences[1]["frame"].as_u64(), "{silences:?}");
    assert_eq!(messages.next().unwrap(), "warning: the sensor has been silent for 2 s");
}
