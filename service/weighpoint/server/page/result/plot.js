// What the charts share.
import { svg } from "../dom.js";

export const linear = (low, high, from, to) => (value) => from + ((value - low) / (high - low)) * (to - from);

export const multiples = (step, low, high) =>
  Array.from({ length: Math.floor(high / step) + 1 }, (_, count) => count * step).filter((value) => value >= low);

export const svgText = (words, x, y, anchor, more) => svg("text", { x, y, "text-anchor": anchor, ...more }, words);
