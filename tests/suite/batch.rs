//! Batches, sheets, animations and label files, from the command line. Other decoders judge the files.

use crate::common::Folder;
use image::AnimationDecoder;
use image::codecs::{gif::GifDecoder, png::PngDecoder};
use std::io::Cursor;

const ENTRIES: &str = "../up { .5 0 0 .5 0 0 1 }\nbad { 1 2 }\nline { .5 0 0 .5 0 0\n.5 0 0 .5 1 1 }";

#[test]
fn a_sample_is_the_picture_that_its_values_give_alone_whatever_the_count() {
    let folder = Folder::new();
    folder.run(0, "render fern.ifs -n 3 --seed 7 --vary wind=0..20");
    assert_eq!(folder.names(), "fern-7.png fern-8.png fern-9.png");
    folder.run(0, "render fern.ifs -n 2 --seed 7 --vary wind=0..20 -o {index}.png --threads 1");
    let wind = &folder.record("fern-8.png")["models"][0]["parameters"]["wind"];
    assert_ne!(wind, &folder.record("fern-9.png")["models"][0]["parameters"]["wind"]);
    folder.run(0, &format!("render fern.ifs --seed 8 --set wind={wind}"));
    assert!(
        folder.bytes("fern.png") == folder.bytes("fern-8.png") && folder.bytes("fern.png") == folder.bytes("0001.png")
    );
}

#[test]
fn a_model_s_name_before_a_parameter_varies_it_for_that_model_alone() {
    let folder = Folder::new();
    folder.run(0, "export shrub.easyl acer.easyl --steps 2 --vary shrub.steps=1,3 -o {index}.glb");
    let steps = |file: &str| {
        let extras = gltf::Gltf::from_slice(&folder.bytes(file)).unwrap().document.into_json().asset.extras.unwrap();
        let record: serde_json::Value = serde_json::from_str(extras.get()).unwrap();
        [0, 1].map(|model| record["plantgen"]["models"][model]["parameters"]["steps"].as_f64().unwrap())
    };
    assert_eq!([steps("0000.glb"), steps("0001.glb")], [[1.0, 2.0], [3.0, 2.0]]);
}

#[test]
fn lists_give_every_combination() {
    let folder = Folder::new();
    folder.run(0, "export fern.ifs --points 10 --vary wind=0,5 --vary palette=sage,#ff0000 --sheet");
    let expected = "fern-0-ff0000.glb fern-0-sage.glb fern-5-ff0000.glb fern-5-sage.glb fern-sheet.png";
    assert_eq!(folder.names(), expected);
}

#[test]
fn each_entry_gets_a_safe_name_and_a_broken_one_does_not_stop_the_rest() {
    let folder = Folder::new().with("a.ifs", ENTRIES);
    assert!(folder.run(1, "render a.ifs fern.ifs --each -o {entry}.png").contains("a.ifs:2:7"));
    assert_eq!(folder.names(), "___up.png a.ifs fern.png line.png");
}

#[test]
fn a_wrong_request_is_refused_before_anything_is_written() {
    for (line, message) in [
        ("render fern.ifs -n 2 -o a.png", "two outputs would be named `a.png`"),
        ("export fern.ifs -n 2 -o a.glb", "'{model}-{seed}.glb'"),
        ("render fern.ifs -o a.png --ids x/../A.png", "two outputs"),
        ("render fern.ifs --animate wind=0..9 --ids ids.png", "{frame}"),
        ("render fern.ifs -n 2 -o {sead}.png", "did you mean `seed`?"),
        ("render fern.ifs --vary wnd=1,2", "did you mean `wind`?"),
        ("render fern.ifs --vary wind=1,200", "cannot be `200`"),
        ("render fern.ifs --vary wind=1,2 --vary Wind=3,4", "varied twice"),
        ("render fern.ifs -o a.jpg", "end its name with .png"),
        ("render fern.ifs -n 900 --size 1000 --sheet", "too large"),
        ("render fern.ifs -n 1000000 --animate wind=0..1", "limit of 1,000,000"),
    ] {
        let folder = Folder::new();
        let said = folder.run(2, line);
        assert!(said.contains(message) && folder.names().is_empty(), "{line}\n{said}");
    }
}

#[test]
fn no_job_replaces_another_jobs_input() {
    let table = ".5 0 0 .5 0 0";
    let folder = Folder::new().with("0001", table).with("b", table);
    assert!(folder.run(1, "render 0001 b --each -o {index}").contains("is an input"));
    assert_eq!((folder.names(), folder.bytes("0001")), ("0001 b".into(), table.into()));
}

#[test]
fn a_sheet_holds_each_picture_over_its_caption() {
    let folder = Folder::new();
    folder.run(0, "render fern.ifs dragon.ifs --each --sheet");
    folder.run(0, "render dragon.ifs");
    let sheet = folder.picture("fern-sheet.png");
    assert_eq!(image::imageops::crop_imm(&sheet, 72, 4, 64, 48).to_image(), folder.picture("dragon.png"));
    let caption = image::imageops::crop_imm(&sheet, 72, 52, 64, 20).to_image();
    assert!(caption.pixels().filter(|pixel| pixel[0] > 128).count() > 30);
    assert_eq!(folder.record("fern-sheet.png")["sheet"], serde_json::json!(["fern", "dragon"]));
}

#[test]
fn an_apng_a_gif_and_numbered_files_show_the_same_frames() {
    let folder = Folder::new();
    for name in ["a.png", "a.gif", "{frame:1}.png"] {
        folder.run(0, &format!("render dune.ifs --size 160x90 --animate wind=0..28 --frames 3 --fps 10 -o {name}"));
    }
    let apng = PngDecoder::new(Cursor::new(folder.bytes("a.png"))).unwrap().apng().unwrap().into_frames();
    let gif = GifDecoder::new(Cursor::new(folder.bytes("a.gif"))).unwrap().into_frames();
    let [apng, gif] = [apng, gif].map(|frames| frames.collect_frames().unwrap());
    assert_eq!((apng.len(), gif.len()), (3, 3));
    for index in 0..3 {
        let still = folder.picture(&format!("{index}.png"));
        assert_eq!(apng[index].buffer(), &still);
        let error: usize = gif[index].buffer().iter().zip(&*still).map(|(a, b)| usize::from(a.abs_diff(*b))).sum();
        assert!(error < 3 * still.len(), "{}", error / still.len());
        assert!([&apng, &gif].iter().all(|frames| std::time::Duration::from(frames[index].delay()).as_millis() == 100));
    }
    assert_ne!(gif[0].buffer(), gif[2].buffer());
    // The sky stands still.
    assert_eq!(gif[0].buffer().as_raw()[..160 * 4 * 10], gif[2].buffer().as_raw()[..160 * 4 * 10]);
    assert_eq!(folder.record("a.png")["animate"]["wind"], serde_json::json!([0, 14, 28]));
}

#[test]
fn a_frame_that_fails_leaves_the_earlier_animation() {
    let wide: String = (0..40).map(|index| format!(".9 0 0 .9 {index} 0\n")).collect();
    let folder = Folder::new().with("a.ifs", &wide).with("a.gif", "earlier");
    assert!(folder.run(1, "render a.ifs --animate steps=0,9 -o a.gif").contains("step 9 is over the limit"));
    assert_eq!((folder.names(), folder.bytes("a.gif")), ("a.gif a.ifs".into(), b"earlier".into()));
}

#[test]
fn a_growing_plant_is_seen_by_one_camera() {
    let folder = Folder::new();
    folder.run(0, "render shrub.easyl --animate steps=1..3 --size 128 -o {steps}.png --ids ids-{steps}.png");
    let rows = |name| folder.layer(name).chunks(128).filter(|row| row.iter().any(|&id| id > 0)).count();
    assert!(rows("ids-1.png") > 0 && 4 * rows("ids-1.png") < 3 * rows("ids-3.png"));
}

#[test]
fn ids_count_from_1_and_depth_is_in_its_recorded_unit() {
    let folder = Folder::new();
    folder.run(0, "render dune.ifs --size 320x180 --ids ids.png --depth depth.png");
    let (ids, depth) = (folder.layer("ids.png"), folder.layer("depth.png"));
    let distinct = std::collections::BTreeSet::from_iter(ids.iter().copied());
    let count = folder.record("ids.png")["instances"].as_u64().unwrap() as u16;
    assert!(count > 1 && distinct.into_iter().eq(0..=count));

    let models = [plantgen::Model::open("dune.ifs", None).unwrap()];
    let frame = plantgen::Studio::default().render(&models, plantgen::Canvas { width: 320, height: 180, labels: true });
    let (metres, unit) =
        (frame.unwrap().labels.unwrap().depth, folder.record("depth.png")["depth_unit"].as_f64().unwrap());
    assert!(metres.iter().any(|&metres| metres > 66.0));
    assert!(
        depth.iter().zip(metres).all(|(&units, metres)| (f64::from(units) - f64::from(metres) / unit).abs() <= 0.5)
    );
}

#[test]
fn the_vector_width_never_reaches_an_attractor() {
    let folder = Folder::new();
    let line = |name| format!("render fern.ifs tree.ifs fern-3d.ifs --each --points 2e6 --size 200 --sheet -o {name}");
    folder.run(0, &line("wide.png"));
    assert!(folder.command(&line("narrow.png")).env("PLANTGEN_SIMD", "baseline").output().unwrap().status.success());
    assert!(folder.bytes("wide.png") == folder.bytes("narrow.png"));
}

#[test]
fn a_view_in_a_batch_is_that_view_alone() {
    let folder = Folder::new();
    folder.run(0, "render lupin.easyl --vary seed=0,1 --vary azimuth=0,90,200 --threads 1 -o {seed}-{azimuth}.png");
    folder.run(0, "render lupin.easyl --seed 1 --set azimuth=200 -o alone.png");
    assert!(folder.bytes("1-200.png") == folder.bytes("alone.png"));
    assert!(folder.picture("0-200.png") != folder.picture("alone.png"));
}

#[test]
fn growth_can_start_from_a_step_that_draws_nothing_but_must_come_to_something() {
    let folder = Folder::new().with("bare.easyl", "axiom A\n{A: A}");
    for model in ["weed.lsys", "shrub.easyl", "shrub.easyl --set bed=3", "shrub.easyl acer.easyl --set ground=grass"] {
        folder.run(0, &format!("render {model} --animate steps=0..2 -o {{frame}}.png"));
        assert_ne!(folder.picture("0000.png"), folder.picture("0002.png"));
    }
    folder.run(0, "export shrub.easyl --animate steps=0..2");
    assert!(gltf::Gltf::from_slice(&folder.bytes("shrub.glb")).unwrap().animations().next().is_some());
    assert!(folder.run(1, "render bare.easyl --animate steps=0..2").contains("draws nothing after 2 steps"));
}
