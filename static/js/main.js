// This file puts the page together. No part of the page knows a model: all comes from the world's description.

import { Board } from "./board/board.js";
import { Gestures } from "./board/gestures.js";
import { CodeTab } from "./code/code-tab.js";
import { ModelTab } from "./code/model-tab.js";
import { World } from "./core/world.js";
import { ExportDialog } from "./grading/exports.js";
import { HandInsDialog } from "./grading/hand-ins.js";
import { setUpPlayback } from "./history/playback.js";
import { Stepper } from "./history/stepper.js";
import { TimeTravel } from "./history/time-travel.js";
import { setUpTimeline } from "./history/timeline.js";
import { setUpLab } from "./lab/lab.js";
import { setUpProjectedStandings } from "./lab/projected-standings.js";
import { setUpAbout } from "./panels/about.js";
import { Chart } from "./panels/chart.js";
import { setUpDebug } from "./panels/debug.js";
import { setUpNotes } from "./panels/notes.js";
import { setUpPopulations } from "./panels/populations.js";
import { setUpSettings } from "./panels/settings.js";
import { setUpTabs } from "./panels/tabs.js";
import { setUpClassTab } from "./sharing/class-tab.js";
import { Classes } from "./sharing/classes.js";
import { setUpPeople } from "./sharing/people.js";
import { setUpProjector } from "./sharing/projector.js";
import { setUpReturns } from "./sharing/returns.js";
import { setUpShare } from "./sharing/share.js";
import { Inspector } from "./tools/inspector.js";
import { setUpSelection } from "./tools/selection.js";
import { Stamps } from "./tools/stamps.js";
import { Strokes } from "./tools/strokes.js";
import { Toolbar } from "./tools/toolbar.js";
import { setUpFocus } from "./ui/focus.js";
import { setUpMenus } from "./ui/menus.js";
import { expireErrors } from "./ui/messages.js";
import { ignoreDoubleClicks } from "./ui/presses.js";
import { setUpShortcuts } from "./ui/shortcuts.js";
import { setUpTheme } from "./ui/theme.js";
import { setUpFiles } from "./worlds/files.js";
import { setUpForking } from "./worlds/forking.js";
import { setUpGallery } from "./worlds/gallery.js";
import { Loader } from "./worlds/loader.js";
import { Switcher } from "./worlds/switcher.js";
import { Trash } from "./worlds/trash.js";

setUpTheme();
setUpFocus();
setUpMenus();
ignoreDoubleClicks();
expireErrors();
/** The world that the page shows. It is exported for the benchmark and the tests. */
export const world = new World();
/** The canvas that shows the world. It is exported for the benchmark and the tests. */
export const board = new Board(world);
const toolbar = new Toolbar(world);

new Strokes(world, board, toolbar);
new Inspector(world, board, toolbar);
setUpSelection(world, board, toolbar);
const stamps = new Stamps(world, board, toolbar);
new Gestures(board, toolbar);
setUpShortcuts(toolbar, board);
setUpPeople(world, board);

setUpTabs(world);
setUpPopulations(world, board, new Chart(world, board).redraw);
setUpAbout(world);
setUpSettings(world);
setUpDebug(world);
const stepper = new Stepper(world);
setUpPlayback(world, stepper);
setUpNotes(world);
const timeTravel = new TimeTravel(world, stepper);
setUpTimeline(world, timeTravel);
setUpShare(world, timeTravel);
setUpProjector(world);
setUpReturns();
new Classes(world);

const switcher = new Switcher(world);
const trash = new Trash(world, switcher);
const modelTab = new ModelTab(world, switcher);
setUpGallery(switcher, trash, modelTab);
setUpForking(world, switcher);
const exportDialog = new ExportDialog(setUpLab(world, switcher));
setUpProjectedStandings(world);

const codeTab = new CodeTab(world, switcher);
new HandInsDialog((...code) => codeTab.open(...code));
setUpClassTab(world, codeTab, trash);
setUpFiles(world, new Loader(world, board, stamps, codeTab, modelTab, exportDialog), codeTab, modelTab);
