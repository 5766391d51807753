import { statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

/** The path of the first of these programs that is installed. */
export function which(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names
    .filter(Boolean)
    .flatMap((name) => folders.map((folder) => resolve(folder, name)))
    .find((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}
