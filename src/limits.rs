//! Everything that grows has a limit, and the limits stand here.

use std::time::Duration;

const KIB: usize = 1024;
const MIB: usize = 1024 * KIB;
const FILE_BYTES: usize = 256 * MIB;
const LIFE_SIDE: u32 = 8192;

/// How far a file may unpack, and the longest side of a grid and of a pattern.
#[derive(Clone, Copy)]
pub struct FileLimits {
    pub bytes: usize,
    pub side: u32,
    pub pattern_side: u64,
}

/// How large a zip file may be, how many files and folders it may hold, and what its sources may unpack to together.
#[derive(Clone, Copy)]
pub struct ZipLimits {
    pub bytes: usize,
    pub entries: usize,
    pub source_bytes: usize,
}

/// How much of something is allowed at once, and how fast that allowance comes back.
#[derive(Clone, Copy)]
pub struct Rate {
    pub at_once: u32,
    pub per_second: f64,
}

/// What one tick or edit of a user's model may use: so much in any case, and more for each cell and each agent.
#[derive(Clone, Copy)]
pub struct ModelBudget {
    pub steps: u64,
    pub steps_each: u64,
    /// `setup()` has the steps and the time of a tick with so many agents.
    pub setup_agents: usize,
    pub time: Duration,
    pub time_each: Duration,
    pub most_time: Duration,
    pub bytes: u64,
    pub bytes_per_agent: u64,
    pub bytes_per_cell: u64,
    pub most_bytes: u64,
}

/// The bytes that a user's species may take.
#[derive(Clone, Copy)]
pub struct ScriptMemory {
    pub running: usize,
    /// What it may take during a save, which needs room for a copy of everything, and for its text.
    pub saving: usize,
    pub saved: usize,
}

/// Writes a number of bytes in whole MiB or KiB.
pub fn in_words(bytes: usize) -> String {
    if bytes >= MIB { format!("{} MiB", bytes / MIB) } else { format!("{} KiB", bytes / KIB) }
}

/// Every limit, by name. [`LIMITS`] has the values.
pub struct Limits {
    /// The longest side of a world, in cells.
    pub life_side: u32,
    pub nature_side: u32,
    pub critters_side: u32,
    /// Any parameter that is counted in ticks or meals.
    pub counted_param: u32,
    pub pattern_chars: usize,
    /// How far a rule of Larger than Life reaches.
    pub rule_range: u32,
    /// For a rule file: its size, its name, a state's name, and the work of compiling its table, which is about a second.
    pub rule_file_bytes: usize,
    pub rule_name_chars: usize,
    pub state_name_chars: usize,
    pub rule_table_work: usize,
    pub glyph_chars: usize,
    /// How deep statements and expressions nest in Java. Each `else if`, and each operator of a chain, counts.
    pub java_nesting: usize,
    /// For one class in Java: its methods, those of one name, and the classes and interfaces that it inherits from.
    pub java_methods: usize,
    pub java_overloads: usize,
    pub java_supertypes: usize,
    /// Users' species in one world. Then, for each: its source, its stack and its memory.
    pub scripts: usize,
    pub script_bytes: usize,
    pub script_stack: usize,
    pub script_memory: ScriptMemory,
    /// The same in a practice world, where `saved` is for all species together: its history holds eight saves.
    pub practice_memory: ScriptMemory,
    /// How often one request starts a script process again after it was killed from outside.
    pub script_restarts: u32,
    /// Sources that one world keeps, of species that are in it or were.
    pub latest_sources: usize,
    /// A step is a call, a branch or a round of a loop. A species has some for a tick, and more for each critter.
    pub call_steps: u64,
    pub tick_steps: (u64, u64),
    /// A species that overruns in this many ticks, one after another or nearly so, is benched.
    pub overruns: u32,
    /// Processor time that a species gets for a tick, and for each critter. It stalls when it owes `stall`.
    pub tick_time: (Duration, Duration),
    pub stall: Duration,
    /// Tick after tick, a species in a served world gets the time of so many steps beside its own, and more for each
    /// critter. A step counts as `least_step_time`, or as long as it takes on a slower machine.
    pub sustained_steps: (u64, u64),
    pub least_step_time: Duration,
    /// Save after save, it may take as long as this many ticks.
    pub sustained_save_ticks: u32,
    /// It is benched when it is this far over either.
    pub sustained_overtime: Duration,
    /// The time for saving or restoring one species' memory.
    pub saving_time: Duration,
    /// What is kept for a species' author.
    pub script_errors: usize,
    pub log_lines: usize,
    pub log_line_chars: usize,
    /// The classes of a server, archived ones included.
    pub classes: usize,
    /// How many players may have a personal key, how fast one address may add them, and how fast each may upload.
    pub players: usize,
    pub sign_ups: Rate,
    pub uploads: Rate,
    /// How many versions of a player's draft a server keeps, in how many bytes, and how fast each may send theirs.
    pub kept_versions: u32,
    pub version_bytes: usize,
    pub drafts: Rate,
    /// The most points that one behavior of a species may be worth.
    pub behavior_points: u32,
    /// How many hand-ins of one species are kept for each player, and how much a class may hand in, on disk and in memory.
    pub kept_hand_ins: u32,
    pub hand_in_bytes: u64,
    pub ephemeral_hand_in_bytes: u64,
    /// Players' species together may start on one cell in this many.
    pub cells_per_players_critter: u64,
    /// What a player's practice world may have.
    pub practice_cells: u64,
    pub practice_fps: f64,
    pub practice_step_ticks: u64,
    /// Seeds, ticks and ids stay below this, so that JavaScript reads them exactly.
    pub exact_number: u64,
    /// The agents of a user's model, which may be more than its cells.
    pub model_agents: usize,
    /// What a user's model may have: cells a side, and how many of each thing that it declares.
    pub model_side: u32,
    pub model_params: usize,
    pub model_layers: usize,
    pub model_states: usize,
    pub model_species: usize,
    pub model_stats: usize,
    /// Further fields of its agents are no columns of its files.
    pub model_fields: usize,
    /// The length of its title, and of its description.
    pub model_text_chars: usize,
    pub model_budget: ModelBudget,
    /// The agents that are shown of one cell.
    pub inspected_agents: usize,
    /// Cells looked at while finding room for the agents of one file.
    pub search_cells: u64,
    pub file_bytes: usize,
    /// A file of source code, as it lies in a folder or a zip file. In UTF-16 a script is twice as long.
    pub source_file_bytes: usize,
    /// A zip file of students' work, with all that is in it. Then each zip file within it.
    pub zip: ZipLimits,
    pub inner_zip: ZipLimits,
    /// How many zip files may lie one in another, and how long a path in one may be.
    pub zip_depth: usize,
    pub zip_path_bytes: usize,
    pub zip_path_parts: usize,
    pub any_file: FileLimits,
    pub guest_stamp: FileLimits,
    pub row_fields: usize,
    /// Lines above a table or a pattern that are not comments.
    pub title_rows: usize,
    /// JSON values in a snapshot, whose bulk is in a few long strings.
    pub snapshot_values: usize,
    pub json_bytes: usize,
    pub name_chars: usize,
    /// These four are defaults, which flags change.
    pub worlds: u32,
    pub viewers: u32,
    pub connections: u32,
    pub memory_mib: u32,
    /// Sockets that the host can still open when the viewers' are all taken.
    pub host_seats: usize,
    /// Connections past the limit that are told so. Any more are just closed.
    pub refused_connections: usize,
    /// Uploads, answers and scripts' frames that are on their way. Guests get half of it.
    pub transfer_bytes: usize,
    pub guest_body_bytes: usize,
    /// Cells in one edit by a player, and what one player may place at once and over time.
    pub player_area: u32,
    pub player_cells: Rate,
    /// What all the players at one address may place.
    pub address_cells: Rate,
    /// Guests' edits with no pause this long are one burst.
    pub burst_pause: Duration,
    /// An edit counts as at least this many cells, since each has a cost of its own.
    pub least_edit_cells: u32,
    /// Tries of the join code, from one address and from all.
    pub joins_from_one: Rate,
    pub joins_from_all: Rate,
    /// In a world with more cells, even reading it takes long enough that guests must take turns.
    pub large_world_cells: u64,
    pub wait_for_turn: Duration,
    /// A world with more cells than this shares each tick among the cores.
    pub one_core_cells: usize,
    /// The ticks in one step of a bounded world, and in one frame of any.
    pub step_ticks: u64,
    pub leap_ticks: u64,
    /// The edits in one step. Its world does nothing else while they are applied.
    pub step_edits: usize,
    /// What a plane may take for HashLife's memory of futures. Less makes it slower, and changes no result.
    pub plane_cache_bytes: usize,
    /// The blocks of 32 x 32 cells that may be handled one by one: to read or write RLE, and under Larger than Life.
    pub plane_blocks: u64,
    pub wide_rule_blocks: u64,
    /// What the cells of a file may take in memory.
    pub plane_file_bytes: usize,
    pub sweep_runs: u64,
    pub rows_per_run: u64,
    pub seed_ranges: usize,
    pub measures: usize,
    /// Notes about a sweep's combinations.
    pub study_notes: usize,
    /// Results that wait for an earlier run to end.
    pub early_runs_bytes: usize,
    /// A sweep keeps means of at most so many combinations, and so many in all.
    pub plotted_points: u64,
    pub plotted_means: u64,
    pub tournament_games: u64,
    /// A tournament's defaults.
    pub usual_games: u64,
    pub usual_game_ticks: u64,
    /// The jobs that a server keeps, and the rows of each.
    pub jobs: usize,
    pub job_rows: u64,
    /// The exports that a class keeps in memory.
    pub exports: usize,
    /// One answer's events, and how many ticks they reach back.
    pub events: usize,
    pub event_ticks: u64,
    pub picture_side: u32,
    pub animation_frames: usize,
    /// Live cells that are listed for a stamp's ghost.
    pub previewed_cells: usize,
    /// What a world's pages are told of one another.
    pub listed_people: usize,
    pub pointers: usize,
    pub followed: usize,
    pub nickname_chars: usize,
    pub slowest_fps: f64,
    pub fastest_fps: f64,
    /// Stats are kept for each of this many latest ticks.
    pub recent_stats: usize,
    /// Older stats are thinned to this many rows.
    pub older_stats: usize,
    /// Memory for each world's history, unless a flag says otherwise.
    pub history_mib: u32,
    pub least_history_mib: u32,
    /// Replaying from one checkpoint to the next takes about this long.
    pub checkpoint_spacing: Duration,
    /// The checkpoints of this many latest ticks are the last to be thinned.
    pub quick_ticks: u64,
    /// A history's checkpoints in each role.
    pub checkpoints: usize,
    pub anchors: usize,
    pub landmarks: usize,
    /// A long seek leaves checkpoints behind only if they are no larger.
    pub waypoint_bytes: usize,
    /// Histories that undoing a restart or a loaded snapshot can bring back, and the present one.
    pub eras: usize,
    /// The trash keeps so many items for so long, in so many bytes on disk, or in memory if there is no data folder.
    pub trash_items: usize,
    pub trash_age: Duration,
    pub trash_bytes: u64,
    pub ephemeral_trash_bytes: u64,
    /// A running world's tick is stored this often.
    pub progress_interval: Duration,
    /// Plain checkpoints that a clean stop stores, so that seeks are quick after it too.
    pub parting_bytes: usize,
    /// The longest side of a viewer's rectangle, in the cells or blocks that it is sent.
    pub json_view_side: u32,
    pub binary_view_side: u32,
    /// The different tiles that guests can watch in one world, on one server or relay. Each may take 64 KiB.
    pub watched_tiles: usize,
    pub frames_per_second: u32,
    /// Frames are spaced out so that the changes of one world stay under this: the first on slow links, and up to the
    /// second on fast ones.
    pub stream_bytes_per_second: (usize, usize),
    pub unacknowledged_weight: u32,
    pub incoming_message_bytes: usize,
    pub incoming_messages_per_second: u32,
    pub request_head: Duration,
    pub request_head_bytes: usize,
    /// A body may pause for this long, and must average this rate.
    pub body_pause: Duration,
    pub body_bytes_per_second: usize,
    pub ping_interval: Duration,
    /// How long a socket may stay silent. It also holds for any connection that takes none of what it is sent.
    pub silent_socket: Duration,
    /// Over NATS, everyone gives a sign of life this often, and counts as gone after this long without one.
    pub nats_beat: Duration,
    pub nats_silence: Duration,
    /// Messages that may wait for one reader in this process. Any more are dropped.
    pub nats_backlog: usize,
    /// A run fails when so many workers have ended while they played it alone.
    pub worker_deaths: u32,
    /// How long a stopping server waits for open requests.
    pub shutdown: Duration,
}

pub const LIMITS: Limits = Limits {
    life_side: LIFE_SIDE,
    nature_side: 2048,
    critters_side: 1024,
    counted_param: 1_000_000,
    pattern_chars: 10_000,
    rule_range: 500,
    rule_file_bytes: 4 * MIB,
    rule_name_chars: 100,
    state_name_chars: 32,
    rule_table_work: 100_000_000,
    glyph_chars: 16,
    java_nesting: 400,
    java_methods: 1000,
    java_overloads: 32,
    java_supertypes: 32,
    scripts: 200,
    script_bytes: 64 * KIB,
    script_stack: 2 * MIB,
    script_memory: ScriptMemory { running: 16 * MIB, saving: 256 * MIB, saved: 32 * MIB },
    practice_memory: ScriptMemory { running: 2 * MIB, saving: 8 * MIB, saved: MIB },
    script_restarts: 5,
    latest_sources: 1000,
    call_steps: 100_000,
    tick_steps: (500_000, 500),
    overruns: 10,
    tick_time: (Duration::from_millis(100), Duration::from_micros(50)),
    stall: Duration::from_millis(300),
    sustained_steps: (400_000, 3000),
    least_step_time: Duration::from_nanos(30),
    sustained_save_ticks: 16,
    sustained_overtime: Duration::from_secs(1),
    saving_time: Duration::from_millis(1500),
    script_errors: 20,
    log_lines: 200,
    log_line_chars: 500,
    classes: 50,
    players: 1000,
    sign_ups: Rate { at_once: 60, per_second: 0.2 },
    uploads: Rate { at_once: 20, per_second: 1.0 },
    kept_versions: 100,
    version_bytes: 256 * KIB,
    drafts: Rate { at_once: 120, per_second: 2.0 },
    behavior_points: 1000,
    kept_hand_ins: 50,
    hand_in_bytes: 1024 * MIB as u64,
    ephemeral_hand_in_bytes: 64 * MIB as u64,
    cells_per_players_critter: 2,
    practice_cells: 128 * 128,
    practice_fps: 60.0,
    practice_step_ticks: 1000,
    exact_number: 1 << 53,
    model_agents: 4_000_000,
    model_side: 4096,
    model_params: 64,
    model_layers: 16,
    model_states: 64,
    model_species: 60,
    model_stats: 64,
    model_fields: 64,
    model_text_chars: 2000,
    model_budget: ModelBudget {
        steps: 20_000_000,
        steps_each: 1000,
        setup_agents: 200_000,
        time: Duration::from_secs(5),
        time_each: Duration::from_micros(50),
        most_time: Duration::from_secs(55),
        bytes: 256 * MIB as u64,
        bytes_per_agent: 2 * KIB as u64,
        bytes_per_cell: 512,
        most_bytes: 3072 * MIB as u64,
    },
    inspected_agents: 100,
    search_cells: 50_000_000,
    file_bytes: FILE_BYTES,
    source_file_bytes: 256 * KIB,
    zip: ZipLimits { bytes: FILE_BYTES, entries: 50_000, source_bytes: 64 * MIB },
    inner_zip: ZipLimits { bytes: 64 * MIB, entries: 5000, source_bytes: 8 * MIB },
    zip_depth: 4,
    zip_path_bytes: KIB,
    zip_path_parts: 64,
    any_file: FileLimits { bytes: FILE_BYTES, side: LIFE_SIDE, pattern_side: u64::MAX },
    guest_stamp: FileLimits { bytes: 256 * KIB, side: 256, pattern_side: 256 },
    row_fields: 4 * MIB,
    title_rows: 100,
    snapshot_values: 200_000,
    json_bytes: 16 * MIB,
    name_chars: 64,
    worlds: 2_000,
    viewers: 10_000,
    connections: 10_000,
    // A 32-bit process has 3 GiB of addresses at most.
    memory_mib: if usize::BITS < 64 { 1024 } else { 4096 },
    host_seats: 16,
    refused_connections: 256,
    transfer_bytes: 1024 * MIB,
    guest_body_bytes: 64 * KIB,
    player_area: 1024,
    player_cells: Rate { at_once: 1536, per_second: 500.0 },
    address_cells: Rate { at_once: 5000, per_second: 2000.0 },
    burst_pause: Duration::from_secs(15),
    least_edit_cells: 8,
    joins_from_one: Rate { at_once: 100, per_second: 1.0 },
    joins_from_all: Rate { at_once: 500, per_second: 5.0 },
    large_world_cells: 512 * 512,
    wait_for_turn: Duration::from_secs(10),
    one_core_cells: 2048 * 2048,
    step_ticks: 1_000_000,
    leap_ticks: 1 << 40,
    step_edits: 10_000,
    plane_cache_bytes: 256 * MIB,
    plane_blocks: 1 << 21,
    wide_rule_blocks: 1 << 16,
    plane_file_bytes: 512 * MIB,
    sweep_runs: 1_000_000_000,
    rows_per_run: 100_000,
    seed_ranges: 100,
    measures: 100,
    study_notes: 20,
    early_runs_bytes: 16 * MIB,
    plotted_points: 10_000,
    plotted_means: 200_000,
    tournament_games: 10_000,
    usual_games: 50,
    usual_game_ticks: 1000,
    jobs: 100,
    job_rows: 1_000_000,
    exports: 4,
    events: 100_000,
    event_ticks: 1000,
    picture_side: 4096,
    animation_frames: 400,
    previewed_cells: 50_000,
    listed_people: 60,
    pointers: 32,
    followed: 64,
    nickname_chars: 24,
    slowest_fps: 0.1,
    fastest_fps: 1000.0,
    recent_stats: 10_000,
    older_stats: 2_000,
    history_mib: 64,
    least_history_mib: 8,
    checkpoint_spacing: Duration::from_millis(15),
    quick_ticks: 100_000,
    checkpoints: 1024,
    anchors: 32,
    landmarks: 64,
    waypoint_bytes: 2 * MIB,
    eras: 16,
    trash_items: 1000,
    trash_age: Duration::from_secs(30 * 24 * 60 * 60),
    trash_bytes: 1024 * MIB as u64,
    ephemeral_trash_bytes: 256 * MIB as u64,
    progress_interval: Duration::from_secs(2),
    parting_bytes: 16 * MIB,
    json_view_side: 1024,
    binary_view_side: 2048,
    watched_tiles: 4096,
    frames_per_second: 30,
    stream_bytes_per_second: (4 * MIB, 32 * MIB),
    unacknowledged_weight: 32,
    incoming_message_bytes: 4 * KIB,
    incoming_messages_per_second: 200,
    request_head: Duration::from_secs(10),
    request_head_bytes: 64 * KIB,
    body_pause: Duration::from_secs(10),
    body_bytes_per_second: 8 * KIB,
    ping_interval: Duration::from_secs(20),
    silent_socket: Duration::from_secs(60),
    nats_beat: Duration::from_secs(1),
    nats_silence: Duration::from_secs(5),
    nats_backlog: 16 * 1024,
    worker_deaths: 3,
    shutdown: Duration::from_secs(3),
};
