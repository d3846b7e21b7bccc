// Reads a QR code from a screenshot, as a phone's camera would.

import jsQR from "jsqr";
import { PNG } from "pngjs";

/** The text of the QR code in a PNG file's bytes, if there is one that can be read. */
export function readQr(png) {
  const { data, width, height } = PNG.sync.read(png);
  return jsQR(data, width, height, { inversionAttempts: "dontInvert" })?.data;
}
