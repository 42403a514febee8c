// A child on the chart of BMI-for-age.
import { svg } from "../dom.js";
import { linear, multiples, svgText as text } from "./plot.js";

const WIDTH = 460;
const HEIGHT = 256;
const PLOT = { left: 30, right: WIDTH - 92, top: 28, bottom: HEIGHT - 38 };
const AREAS = [
  { name: "Underweight", level: 0 },
  { name: "Normal", level: 1 },
  { name: "Overweight", level: 2 },
  { name: "Obesity", level: 4 },
];
const LOWEST_BMI = 10;

/** `curves` has the BMIs at which normal weight, overweight and obesity begin, at each of the `ages`. */
export function growthChart({ ages, curves }, age, bmi) {
  const highestBmi = Math.max(35, 5 * Math.ceil((bmi + 4) / 5));
  const x = linear(ages[0], ages.at(-1), PLOT.left, PLOT.right);
  const y = linear(LOWEST_BMI, highestBmi, PLOT.bottom, PLOT.top);
  const edges = [ages.map(() => LOWEST_BMI), ...curves, ages.map(() => highestBmi)];
  const along = (edge) => edge.map((value, place) => `${x(ages[place])},${y(value)}`);

  const areas = AREAS.map(({ name, level }, place) => {
    const [lower, upper] = edges.slice(place);
    const points = [...along(lower), ...along(upper).reverse()].join(" ");
    const middle = y((lower.at(-1) + upper.at(-1)) / 2);
    return [svg("polygon", { points, class: `level-${level}` }), text(name, PLOT.right + 7, middle, "start")];
  });
  const axes = [
    multiples(2, ages[0], ages.at(-1)).map((year) => text(`${year}`, x(year), PLOT.bottom + 13, "middle")),
    multiples(highestBmi > 50 ? 10 : 5, LOWEST_BMI, highestBmi).map((at) => text(`${at}`, PLOT.left - 6, y(at), "end")),
    text("Age in years", (PLOT.left + PLOT.right) / 2, HEIGHT - 8, "middle"),
    text("BMI", 0, 7, "start"),
  ];
  // A whole number is completed years, and the service takes the middle of that year.
  const [left, top] = [x(Number.isInteger(age) ? age + 0.5 : age), y(bmi)];
  const child = [
    svg("circle", { cx: left, cy: top, r: 6 }),
    text(bmi.toFixed(1), Math.min(left, PLOT.right - 20), top - 17, "middle", { class: "figure" }),
  ];
  const label = `A BMI of ${bmi} at age ${age}, on the chart of BMI for age`;
  return svg(
    "svg",
    { class: "plot growth", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label },
    areas,
    axes,
    child,
  );
}
