// Numbers as a person would say them.

/** No chance is shown as a certainty. */
export function percent(share, digits = 0) {
  if (share < 0.01) return "under 1%";
  return share > 0.99 ? "over 99%" : `${(100 * share).toFixed(digits)}%`;
}

export function inHundred(share) {
  if (share < 0.01) return "fewer than 1 in 100";
  return share > 0.99 ? "more than 99 in 100" : `about ${Math.round(100 * share)} in 100`;
}

/** From "13:30" to "1:30 pm", which the service reads too. Any other text is left alone. */
export const clockTime = (time) =>
  time.replace(
    /^(\d\d):(\d\d)(:\d\d)?$/,
    (_, hour, minute) => `${hour % 12 || 12}:${minute} ${hour < 12 ? "am" : "pm"}`,
  );

export const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const uncapitalised = (text) => text.charAt(0).toLowerCase() + text.slice(1);
export const all = (texts) => new Intl.ListFormat("en-GB").format(texts);
export const quoted = (text) => `“${text}”`;
