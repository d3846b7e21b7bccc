//! Workers, on a real NATS.
#![cfg(unix)]

use std::process::{Command, Stdio};

use biotope::internal::limits::LIMITS;
use futures_util::StreamExt;
use serde_json::json;
use tempfile::TempDir;

use crate::common::command::{biotope, command, folder_of, output};
use crate::common::nats::{Nats, Process};
use crate::common::server::{BINARY, PATIENCE, Server, eventually, signal};
use crate::common::{POND, example, husky};

const ENDLESS: &str = "sweep nature --vary herbivores=7 --ticks 1000000000000";

fn begin(nats: &Nats, folder: &TempDir, words: &str) -> Process {
    Process::start(
        command(folder.path(), &format!("{words} --out rows.csv --nats {}", nats.address)).stdout(Stdio::null()),
    )
}

fn written(folder: &TempDir) -> String {
    std::fs::read_to_string(folder.path().join("rows.csv")).unwrap_or_default()
}

/// The lines of a sweep that is under way.
fn lines_so_far(folder: &TempDir) -> usize {
    std::fs::read_to_string(folder.path().join("rows.csv.part")).unwrap_or_default().lines().count()
}

/// How often the queue has handed out a task.
fn deliveries(nats: &Nats) -> u64 {
    nats.visit(async |client| {
        let stream = async_nats::jetstream::new(client).get_stream("biotope-runs").await.unwrap();
        stream.consumers().next().await.unwrap().unwrap().delivered.consumer_sequence
    })
}

/// Returns when workers have told the queue so many more times that a task is still in hand.
fn hear_progress(nats: &Nats, beats: usize) {
    nats.visit(async |client| {
        let acknowledgments = client.subscribe("$JS.ACK.>").await.unwrap();
        let progress = acknowledgments.filter(|message| std::future::ready(message.payload == "+WPI"));
        assert_eq!(tokio::time::timeout(PATIENCE, progress.take(beats).count()).await, Ok(beats));
    });
}

#[test]
#[ignore = "needs nats-server"]
fn workers_give_the_same_bytes_and_leave_nothing_behind() {
    let late = husky("n = 0; getMove() { if (++this.n > 70) for (;;); return 'EAST'; }");
    let (nats, folder) =
        (Nats::start(), folder_of(&[("Anna.js", &example("Scholar")), ("Late.js", &late), ("Pond.js", POND)]));
    let _workers = [nats.worker(&[]), nats.worker(&[])];
    output(folder.path(), "run life --set width=400 --set height=400 --save large.json");
    for words in [
        "sweep pasture --vary wolf_hunger=5:40:5 --seeds 30 --ticks 20 --until wolves=0",
        "sweep nature --vary herbivores=5:50 --sample lhs --points 4 --seeds 7:9 --ticks 20 --measure sd(plants)",
        "sweep large.json --vary border=open,closed --ticks 400 --every 1",
        "sweep Pond.js --vary fate=stillborn,throw,stop,none --ticks 5 --every 1",
        "tournament Anna.js Late.js --games 4 --ticks 100 --set per_species=5 --set species=Stone",
    ] {
        let remote = output(folder.path(), &format!("{words} --nats {}", nats.address));
        assert!(remote == output(folder.path(), words), "{words}");
        assert_eq!(nats.tasks(), 0);
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_killed_workers_runs_go_to_another() {
    let (nats, folder, words) = (Nats::start(), folder_of(&[]), "sweep nature --seeds 300 --ticks 300");
    let (killed, mut sweep) = (nats.worker(&[]), begin(&nats, &folder, words));
    killed.until_it_says("working");
    drop(killed);
    let _other = nats.worker(&[]);
    assert_eq!(sweep.ended(), Some(0), "{}", sweep.log());
    assert!(written(&folder) == output(folder.path(), words));
}

#[test]
#[ignore = "needs nats-server"]
fn no_row_is_lost_or_doubled_whoever_is_killed() {
    let (mut nats, folder) = (Nats::start(), folder_of(&[]));
    let words = "sweep nature --seeds 1500 --ticks 150";
    let mut sweep = begin(&nats, &folder, words);
    sweep.until_it_says("Waiting for a worker");
    let killed = nats.worker(&[]);
    eventually("rows come", || lines_so_far(&folder) > 1);
    drop(killed);
    // Not until more rows come: those wait for the killed worker's task, and all others would be played meanwhile.
    let mut leaving = nats.worker(&[]);
    leaving.until_it_says("working");
    signal(leaving.child.id(), "TERM");
    assert_eq!(leaving.ended(), Some(0));
    let last = nats.worker(&[]);
    last.until_it_says("working");
    assert!((2..1500).contains(&lines_so_far(&folder)), "it ended before NATS could be killed");
    nats.kill();
    nats.revive();
    assert_eq!(sweep.ended(), Some(0), "{}", sweep.log());
    assert!(written(&folder) == output(folder.path(), words));
}

#[test]
#[ignore = "needs nats-server"]
fn a_long_run_is_handed_out_once_and_a_cancelled_one_is_dropped() {
    let (nats, folder) = (Nats::start(), folder_of(&[]));
    let (worker, mut sweep) = (nats.worker(&[]), begin(&nats, &folder, ENDLESS));
    worker.until_it_says("working");
    let idle = nats.worker(&[]);
    // So many beats span more than the queue waits for an acknowledgment.
    hear_progress(&nats, (1.5 * LIMITS.nats_silence.div_duration_f64(LIMITS.nats_beat)).ceil() as usize + 1);
    assert_eq!((deliveries(&nats), idle.log().contains("working")), (1, false));
    drop(idle);
    signal(sweep.child.id(), "INT");
    assert_eq!((sweep.ended(), nats.tasks()), (Some(1), 0));
    // The one thread is free again.
    assert_eq!(begin(&nats, &folder, "sweep nature --ticks 1").ended(), Some(0));
}

#[test]
#[ignore = "needs nats-server"]
fn cancelling_one_study_leaves_another_whole() {
    let (nats, folders) = (Nats::start(), [folder_of(&[]), folder_of(&[])]);
    let words = "sweep nature --seeds 20 --ticks 10";
    let mut kept = begin(&nats, &folders[0], words);
    // The consumer is there, and nobody takes from it.
    let mut worker = nats.worker(&[]);
    assert_eq!(kept.ended(), Some(0));
    signal(worker.child.id(), "TERM");
    worker.ended();
    kept = begin(&nats, &folders[0], words);
    kept.until_it_says("Waiting for a worker");
    let mut cancelled = begin(&nats, &folders[1], words);
    cancelled.until_it_says("Waiting for a worker");
    signal(cancelled.child.id(), "INT");
    assert_eq!(cancelled.ended(), Some(1));
    let _worker = nats.worker(&[]);
    assert_eq!((kept.ended(), nats.tasks()), (Some(0), 0));
    assert_eq!(written(&folders[0]), output(folders[0].path(), words));
}

#[test]
#[ignore = "needs nats-server"]
fn workers_clear_up_after_a_study_that_was_killed() {
    let (nats, folder) = (Nats::start(), folder_of(&[]));
    let sweep = begin(&nats, &folder, &format!("{ENDLESS} --seeds 9"));
    eventually("it has queued tasks", || nats.tasks() > 1);
    let worker = nats.worker(&[]);
    worker.until_it_says("working");
    drop(sweep);
    eventually("the queue is empty", || nats.tasks() == 0);
}

#[test]
#[ignore = "needs nats-server"]
fn they_do_so_too_while_someone_listens_to_everything() {
    let (nats, folder) = (Nats::start(), folder_of(&[]));
    let _listener = nats.listen_to_everything();
    let (worker, sweep) = (nats.worker(&[]), begin(&nats, &folder, &format!("{ENDLESS} --seeds 9")));
    worker.until_it_says("working");
    drop(sweep);
    eventually("the queue is empty", || nats.tasks() == 0);
    assert_eq!(begin(&nats, &folder, "sweep nature --ticks 1").ended(), Some(0));
}

#[test]
#[ignore = "needs nats-server"]
fn a_run_that_keeps_killing_workers_fails_by_name() {
    let (nats, folder) = (Nats::start(), folder_of(&[]));
    let mut sweep = begin(&nats, &folder, ENDLESS);
    for _ in 0..4 {
        nats.worker(&[]).until_it_says("working");
    }
    let _spared = nats.worker(&[]);
    assert_eq!(sweep.ended(), Some(1));
    assert!(sweep.log().contains("Run 1 (seed 1, herbivores=7) keeps killing workers"), "{}", sweep.log());
    assert_eq!(nats.tasks(), 0);
}

#[test]
#[ignore = "needs nats-server"]
fn a_worker_with_other_rules_is_turned_away() {
    let (nats, folder) = (Nats::start(), folder_of(&[]));
    let (sweep, elsewhere) = (begin(&nats, &folder, ENDLESS), nats.worker(&["--nats-prefix", "other"]));
    let badge = rmp_serde::to_vec_named(&json!({"engine_version": 77, "version": 1, "threads": 1})).unwrap();
    nats.visit(async |client| {
        let mut calls = client.subscribe("biotope.workers").await.unwrap();
        for _ in 0..60 {
            client.publish(calls.next().await.unwrap().reply.unwrap(), badge.clone().into()).await.unwrap();
            if sweep.log().contains("were turned away") {
                break;
            }
        }
        client.request("other.workers", badge.into()).await.unwrap();
    });
    sweep.until_it_says("were turned away");
    elsewhere.until_it_says("its engine_version is 77");
    assert!(!elsewhere.log().contains("working"));
}

#[test]
#[ignore = "needs nats-server"]
fn a_servers_jobs_go_to_workers_and_outlast_the_owner() {
    let (nats, data) = (Nats::start(), folder_of(&[]));
    let start = || Server::start_with(&["--data", data.path().to_str().unwrap(), "--nats", &nats.address]);
    let server = start();
    let job = server.start_job(json!({"preset": "nature", "seeds": 400, "ticks": 150}));
    eventually("it says what it waits for", || server.text(&job).contains("Waiting for a worker"));
    let _worker = nats.worker(&[]);
    eventually("it moves", || server.ok("GET", &job, "")["done"] != 0);
    drop(server);
    let server = start();
    assert_eq!(server.ended(&job)["notes"], json!([]));
    assert!(server.text(&format!("{job}/results")) == output(data.path(), "sweep nature --seeds 400 --ticks 150"));

    let endless = server.start_job(json!({"preset": "nature", "seeds": 9, "ticks": 1_000_000_000_000u64}));
    eventually("it has queued tasks", || nats.tasks() > 1);
    server.ok("DELETE", &endless, "");
    eventually("the queue is empty", || nats.tasks() == 0);
}

/// Whether a worker and a sweep get their work done with these flags. No secret may be in what they say.
fn logs_in(folder: &TempDir, flags: &str) -> bool {
    let worker = Process::start(&mut command(folder.path(), &format!("worker --log debug {flags}")));
    let (status, said) = biotope(folder.path(), &format!("sweep nature --ticks 1 {flags}"));
    assert!(status == 0 || said.contains("NATS cannot be used"), "{said}");
    let all = said + &worker.log();
    assert!(!all.contains("s3cr") && !all.contains("SUA"), "{all}");
    status == 0
}

#[test]
#[ignore = "needs nats-server"]
fn passwords_tokens_and_nkeys_work_and_reach_no_log() {
    // The seed is the bytes 0 to 31.
    let (seed, user) = (
        "SUAAAAICAMCAKBQHBAEQUCYMBUHA6EARCIJRIFIWC4MBSGQ3DQOR4H776Y",
        "UAB2CB576PHBBPQ5ODORRZ2LYCMWPZGWGCN2KDK7DXOIMZASKUY3RLKK",
    );
    let folder = folder_of(&[("user.nk", seed)]);
    for (settings, good, bad) in [
        ("user: anna, password: \"s3cr@t\"", "nats://anna:s3cr%40t@HOST", "nats://anna:s3crap@HOST"),
        ("token: s3cret", "nats://s3cret@HOST", "nats://s3cret:/@:HOST"),
        (&format!("users: [{{nkey: {user}}}]"), "HOST --nats-nkey user.nk", "HOST --nats-creds user.nk"),
    ] {
        let nats = Nats::with(&format!("authorization {{ {settings} }}"));
        let flags = |url: &str| format!("--nats {}", url.replace("HOST", &nats.address));
        assert_eq!([good, bad, "HOST"].map(|url| logs_in(&folder, &flags(url))), [true, false, false], "{settings}");
    }
    let help =
        Command::new(BINARY).args(["worker", "--help"]).env("BIOTOPE_NATS", "nats://s3cret@host").output().unwrap();
    assert!(!String::from_utf8_lossy(&help.stdout).contains("s3cret"));
}

#[test]
#[ignore = "needs nats-server and openssl"]
fn tls_checks_both_sides() {
    let folder = folder_of(&[]);
    let new = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
    let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    for words in [
        "-subj /CN=ca -keyout ca.key -out ca.pem".to_owned(),
        format!("-subj /CN=leaf -keyout leaf.key -out leaf.pem {leaf}"),
    ] {
        let made =
            Command::new("openssl").args(new.split(' ')).args(words.split(' ')).current_dir(&folder).output().unwrap();
        assert!(made.status.success(), "{made:?}");
    }
    let at = folder.path().display();
    let nats = Nats::with(&format!(
        "tls {{ cert_file: \"{at}/leaf.pem\", key_file: \"{at}/leaf.key\", ca_file: \"{at}/ca.pem\", verify: true }}"
    ));
    let (authority, own) = (" --nats-ca ca.pem", " --nats-cert leaf.pem --nats-key leaf.key");
    let works = |more: &str| logs_in(&folder, &format!("--nats tls://{}{more}", nats.address));
    assert_eq!([&format!("{authority}{own}"), authority, own].map(works), [true, false, false]);
    assert!(!logs_in(&folder, &format!("--nats tls://{}", Nats::start().address)));
}
