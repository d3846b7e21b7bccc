//! What must hold for any bytes. The property tests and the fuzz targets both ask this.

use biotope::internal::formats::grid::{self, GridFile, GridFormat, SavedCells, Target};
use biotope::internal::formats::{Loaded, agents, rule, snapshot};
use biotope::internal::limits::FileLimits;
use biotope::internal::refusal::{Code, Result};
use biotope::internal::script::Game;
use biotope::internal::sim::{Edit, ModelName, Notes, Params, Position, Script, World};

pub fn apply(world: &mut World, file: Loaded<Edit>) -> Result<Notes> {
    let notes = world.apply(&file.value).map_err(|why| file.lines.locate(why))?;
    Ok([file.notes, notes].concat())
}

pub fn load_grid(world: &mut World, file: &[u8]) -> Result<Notes> {
    load_into(world, file, false)
}

/// Loads a file as the page does if `may_switch`, and else as a script does.
pub fn load_into(world: &mut World, file: &[u8], may_switch: bool) -> Result<Notes> {
    let target = Target::of(&**world, may_switch);
    apply(world, grid::read(file)?.and_then(|cells| cells.load(target).map(Loaded::plain))?)
}

pub fn stamp(world: &mut World, file: &[u8], x: i64, y: i64) -> Result<Notes> {
    apply(world, grid::read(file)?.and_then(|cells| cells.stamp(Position { x, y }).map(Loaded::plain))?)
}

fn small(model: ModelName) -> World {
    let side = |name: &str| (name.to_owned(), 40.into());
    World::new(model.blank(), &Params::from_iter(["width", "height"].map(side)), 1).unwrap()
}

/// The world, if the file loads. If not, nothing has changed.
fn loaded(model: ModelName, load: impl FnOnce(&mut World) -> Result<Notes>) -> Option<World> {
    let mut world = small(model);
    let hash = world.hash();
    let Err(refusal) = load(&mut world) else { return Some(world) };
    assert!(refusal.code != Code::Internal && refusal.detail.len() < 1000, "{refusal}");
    assert_eq!(world.hash(), hash, "{refusal}");
    None
}

/// What loads as a grid or a pattern can be stepped, and saved to read back the same.
pub fn of_grids(file: &[u8]) {
    // Larger ones are only slower, unless they are on the plane.
    let room = FileLimits { bytes: 1 << 20, side: 300, pattern_side: u64::MAX };
    let Ok(cells) = grid::read_within(file, room) else { return };
    let (size, has_board) = match &cells.value {
        GridFile::Pattern(pattern) => (pattern.size_from((1, 1)), pattern.border().is_some()),
        GridFile::Grid(grid) => (grid.size(), true),
    };
    if !has_board
        && matches!(&cells.value, GridFile::Pattern(pattern) if size.0.max(size.1) <= 400 || pattern.suits_the_plane())
    {
        of_planes(file);
    }
    if size.0.max(size.1) > 400 {
        return;
    }
    loaded(ModelName::Life, |world| stamp(world, file, 3, 5));
    let Some(mut world) = loaded(ModelName::Life, |world| load_grid(world, file)) else { return };
    world.step();
    for format in [GridFormat::Csv, GridFormat::Rle, GridFormat::Json, GridFormat::Mc] {
        let saved = SavedCells::of(&*world).write(format).unwrap();
        let mut other = small(ModelName::Life);
        other.apply(&Edit::LoadRules(world.rules().unwrap())).unwrap();
        load_grid(&mut other, &saved).unwrap();
        assert!(other.grid() == world.grid(), "{}", String::from_utf8_lossy(&saved));
    }
}

/// A pattern on the plane can be stepped, and saved to read back the same.
fn of_planes(file: &[u8]) {
    let world = loaded(ModelName::Life, |world| load_into(world, file, true));
    let Some(mut world) = world.filter(|world| world.is_endless()) else { return };
    let is_small = world.plane().unwrap().block_count() < 1000;
    for format in [GridFormat::Mc, GridFormat::Rle].into_iter().take(1 + usize::from(is_small)) {
        let (saved, mut other) = (SavedCells::of(&*world).write(format).unwrap(), small(ModelName::Life));
        load_into(&mut other, &saved, true).unwrap();
        assert_eq!((other.plane(), other.is_inverted()), (world.plane(), world.is_inverted()));
    }
    if is_small || world.rules().unwrap().reach() == 1 {
        world.leap(1, None);
    }
    assert_eq!(World::restore(&world.save()).unwrap().hash(), world.hash());
}

/// What loads as a rule reads back the same, and can be played and saved.
pub fn of_rules(file: &[u8]) {
    let Ok(Loaded { value: rules, .. }) = rule::read(file) else { return };
    assert_eq!(rule::read(&rule::write_csv(&rules)).unwrap().value, rules);
    assert_eq!(rules.to_text().parse().as_ref(), Ok(&rules));
    if rules.counted().is_none() {
        let mut world = small(ModelName::Life);
        for edit in [Edit::LoadRules(rules), Edit::Randomize { density: None }] {
            world.apply(&edit).unwrap();
        }
        world.step();
        assert_eq!(world.appearance().palette.len(), usize::from(world.rules().unwrap().states()));
        assert_eq!(World::restore(&world.save()).unwrap().hash(), world.hash());
    }
}

pub fn of_agents(file: &[u8]) {
    let load = |world: &mut World, file: &[u8]| {
        let file = agents::read(file, &world.description().attributes, world.shape().cells())?;
        apply(world, file.map(|agents| Edit::PlaceAgents { agents, replace: true }))
    };
    let saved = |world: &World| agents::write_csv(&world.agents(), &world.description().attributes);
    for model in [ModelName::Life, ModelName::Nature, ModelName::Critters, ModelName::Infection] {
        if let Some(world) = loaded(model, |world| load(world, file)) {
            assert_eq!(saved(&loaded(model, |other| load(other, &saved(&world))).unwrap()), saved(&world));
        }
    }
}

/// The checksum is made right first, or nothing behind it would ever be tried.
pub fn of_snapshots(file: &[u8]) {
    let _ = snapshot::read(file);
    let Ok(mut document @ serde_json::Value::Object(_)) = serde_json::from_slice(file) else { return };
    document["checksum"] = snapshot::checksum(&document).into();
    let is_small =
        ["width", "height"].iter().all(|side| document["params"][side].as_f64().is_some_and(|side| side < 300.0));
    let state = snapshot::read(document.to_string().as_bytes()).ok().filter(|_| is_small);
    if let Some(mut world) = state.and_then(|state| World::restore(&state.value).ok()) {
        let saved = snapshot::read(&snapshot::write(&world.save()).unwrap()).unwrap().value;
        assert_eq!(World::restore(&saved).unwrap().hash(), world.hash());
        world.step();
    }
}

/// The compiler never panics, and a mistake stands on a line of the source.
pub fn of_java(file: &[u8]) {
    let script = Script::new("Fuzzed".to_owned(), None, String::from_utf8_lossy(file).into());
    let lines = script.source.split('\n').count() as u64;
    if let Err(mistake) = Game::Classic.compile_java(&script) {
        assert!(mistake.line.is_none_or(|line| line <= lines), "{mistake}");
    }
}
