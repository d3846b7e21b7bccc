// Puts the page together. No part of it knows a model: all comes from the world's description.

import { Board } from "./board.js";
import { setUpCreation } from "./creation.js";
import { Dock } from "./dock.js";
import { setUpFiles } from "./files.js";
import { setUpForking } from "./forking.js";
import { Journeys } from "./journeys.js";
import { setUpKeys } from "./keys.js";
import { setUpPopulations } from "./populations.js";
import { setUpSettings } from "./settings.js";
import { setUpShare } from "./share.js";
import { Strokes } from "./strokes.js";
import { Switcher } from "./switcher.js";
import { setUpTheme } from "./theme.js";
import { setUpTimeline } from "./timeline.js";
import { setUpTransport } from "./transport.js";
import { World } from "./world.js";

setUpTheme();
const world = new World();
const dock = new Dock(world);
new Strokes(world, new Board(world), dock);
setUpPopulations(world);
setUpSettings(world);
setUpTransport(world);
setUpFiles(world);
setUpShare(world);
setUpKeys(dock);
const journeys = new Journeys(world);
setUpTimeline(world, journeys);
const switcher = new Switcher(world);
setUpCreation(switcher);
setUpForking(world, switcher);
