// What has been entered on a tab. It is held in memory alone, so it ends with the page.

const SHARED = new Map([
  ["Gender", "sex"],
  ["sex", "sex"],
  ["Age", "age"],
  ["age", "age"],
  ["Height", "height"],
  ["height_cm", "height"],
  ["Weight", "weight"],
  ["weight_kg", "weight"],
  ["pregnant", "pregnant"],
]);

/** Every form has the same key for a question about the body, so it is answered once. */
export const keyOf = (name) => SHARED.get(name) ?? Symbol(name);
export const isOfTheBody = ({ name, isExtra }) => !isExtra && SHARED.has(name);

/** All tabs share the person's `own` entries. An example has a set apart, so that two people never blend. */
export class Entries {
  constructor(own) {
    this.own = own;
    this.useExample(undefined);
  }

  /** By its title, or none for the person's own. The `current` entries are by a question's `key`. */
  useExample(title) {
    this.example = title;
    this.current = title ? new Map() : this.own;
  }
}
