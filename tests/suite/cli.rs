//! What every command promises: exit codes, safe writes, any path, and the same bytes.

use crate::common::Folder;
use std::fs;
use std::io::Read;
use std::process::Stdio;

#[test]
fn the_two_headline_commands_work_in_an_empty_folder() {
    let folder = Folder::new();
    let output = folder.command("").args(["render", "dune.ifs", "-o", "scene.png"]).output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty());
    assert_eq!(folder.picture("scene.png").dimensions(), (1920, 1080));
    assert!(folder.run(0, "export peony.easyl --steps 5").contains("using the bundled peony.easyl"));
    let glb = folder.bytes("peony.glb");
    assert!(glb.len() < 10_000_000 && gltf::Gltf::from_slice(&glb).unwrap().nodes().len() > 200);
    assert_eq!(folder.names(), "peony.glb scene.png");
}

#[test]
fn wrong_usage_is_2_and_suggests_the_nearest() {
    let folder = Folder::new();
    for (line, hint) in [
        ("render peony.easyl --set blom=1", "`bloom`"),
        ("render peony.easyl --set form=crwn", "`crown`"),
        ("render dune.ifs --set season=wintr", "`winter`"),
        ("export peony.easyl -o peony.gbl", "`glb`"),
        ("render fern.ifs --size big", "WIDTHxHEIGHT"),
        ("rendr fern.ifs", "render"),
    ] {
        let said = folder.run(2, line);
        assert!(said.contains(hint), "{line}\n{said}");
    }
    assert!(folder.run(1, "render peoni.easyl").contains("`peony.easyl`"));
    assert_eq!(folder.names(), "");
}

#[test]
fn check_reports_every_error_in_every_file_with_its_place() {
    let folder = Folder::new()
        .with("a.easyl", "axiom F(1 +)\n{A: F(}\n")
        .with("b.ifs", "0.5 0 0 0.5 0 0 1\n0.5 0 0 oops 0 1 1\n");
    let said = folder.run(1, "check a.easyl b.ifs");
    assert!(["a.easyl:1:12", "a.easyl:2:7", "b.ifs:2:9"].iter().all(|place| said.contains(place)), "{said}");
}

#[test]
fn a_failed_run_leaves_the_earlier_output_and_never_replaces_an_input() {
    let folder = Folder::new().with("endless.easyl", "axiom A\ndraw {A: F A}");
    let folder = folder.with("shrub.glb", "earlier").with("table.png", "0.5 0 0 0.5 0 0 1\n0.5 0 0 0.5 1 1 1");
    folder.run(1, "export endless.easyl -o shrub.glb");
    assert!(folder.run(1, "render table.png").contains("is an input"));
    assert!(folder.bytes("shrub.glb") == b"earlier" && folder.bytes("table.png").starts_with(b"0.5"));
    assert_eq!(folder.names(), "endless.easyl shrub.glb table.png");
}

#[test]
fn a_copy_is_the_bundled_model_and_an_edit_is_never_overwritten() {
    let folder = Folder::new();
    folder.run(0, "copy peony-flower.easyl mine");
    folder.run(0, "export peony-flower.easyl -o bundled.glb");
    folder.run(0, "export mine/peony-flower.easyl -o copied.glb");
    assert!(folder.bytes("bundled.glb") == folder.bytes("copied.glb"));
    let folder = folder.with("mine/peony/leaf.easyl", "edited");
    folder.run(1, "copy peony-flower.easyl mine");
    assert_eq!(folder.bytes("mine/peony/leaf.easyl"), b"edited");
}

#[test]
fn every_listed_model_is_free_of_errors_and_warnings() {
    let folder = Folder::new();
    let list = folder.printed("list");
    let names: Vec<&str> = list.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.len() >= 35, "{list}");
    let said = folder.run(0, &format!("check {}", names.join(" ")));
    assert!(!said.contains("warning"), "{said}");
}

#[test]
fn the_bytes_are_the_same_at_any_thread_count_and_vector_width() {
    let folder = Folder::new();
    for (line, file) in [
        ("render dune.ifs --size 300x170", "dune.png"),
        ("render fern.ifs --size 300x170", "fern.png"),
        ("render weed.lsys --size 300x170", "weed.png"),
        ("render peony-flower.easyl --size 150x130", "peony-flower.png"),
        ("render shrub.easyl --size 150x100 --set ground=grass", "shrub.png"),
        ("export acer.easyl --steps 2 --set detail=game", "acer.glb"),
        ("export peony.easyl --steps 1", "peony.glb"),
    ] {
        folder.run(0, &format!("{line} --threads 3"));
        let wide = folder.bytes(file);
        let mut narrow = folder.command(&format!("{line} --threads 1 --quiet"));
        assert!(narrow.env("PLANTGEN_SIMD", "baseline").status().unwrap().success());
        assert!(wide == folder.bytes(file), "{line}");
    }
}

#[test]
fn a_closed_pipe_is_not_an_error() {
    let folder = Folder::new();
    let mut command = folder.command("derive shrub.easyl --steps 9 --quiet");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn two_runs_on_one_output_leave_one_whole_file() {
    let folder = Folder::new();
    let line = |seed: u32, file: &str| format!("export shrub.easyl --quiet --seed {seed} -o {file}");
    let racers = [0, 1, 0, 1].map(|seed| folder.command(&line(seed, "both.glb")).spawn().unwrap());
    assert!(racers.map(|mut racer| racer.wait().unwrap().success()) == [true; 4]);
    assert_eq!(folder.names(), "both.glb");
    let alone = |seed| {
        folder.run(0, &line(seed, "one.glb"));
        folder.bytes("one.glb")
    };
    assert!([0, 1].map(alone).contains(&folder.bytes("both.glb")));
}

#[cfg(target_os = "linux")]
#[test]
fn any_path_will_do() {
    use std::{ffi::OsStr, os::unix::ffi::OsStrExt, path::Path};
    for name in [OsStr::new("my plant"), OsStr::new("牡丹"), OsStr::from_bytes(b"caf\xe9")] {
        let (folder, file) = (Folder::new(), |extension| Path::new(name).with_extension(extension));
        fs::write(folder.path("").join(file("easyl")), "axiom F L").unwrap();
        for (command, extension) in [("render", "png"), ("export", "glb")] {
            assert!(
                folder.command(command).arg(file("easyl")).arg("-qo").arg(file(extension)).status().unwrap().success()
            );
            assert!(folder.path("").join(file(extension)).exists(), "{command} {name:?}");
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_clear_failure() {
    let (folder, full) = (Folder::new(), fs::OpenOptions::new().write(true).open("/dev/full").unwrap());
    let output = folder.command("derive shrub.easyl").stdout(full).output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("No space left"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_leaves_the_earlier_output_and_no_draft() {
    use std::os::unix::process::ExitStatusExt;
    let folder = Folder::new().with("sway.gif", "earlier");
    let mut child = folder.command("render fern.ifs --animate wind=0..9 --frames 9000 -qo sway.gif").spawn().unwrap();
    while folder.names() == "sway.gif" {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::yield_now();
    }
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(2));
    assert!(folder.names() == "sway.gif" && folder.bytes("sway.gif") == b"earlier");
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().printed(&format!("completions {shell}"));
        assert!(["export", "animate", "threads"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn a_name_without_its_extension_or_a_parameter_as_an_option_is_set_right() {
    let folder = Folder::new().with("beds/tulip.easyl", "axiom F").with("beds/tulip.png", "");
    assert!(folder.run(1, "render beds/Tulip").contains("did you mean `tulip.easyl`?"));
    assert!(folder.run(1, "render peony").contains("did you mean `peony.easyl`?"));
    assert!(folder.run(2, "render peony.easyl --bloom 1").contains("'--set bloom=VALUE'"));
}
