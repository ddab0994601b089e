import { type Filter, matchesAny, type Section } from './filter.ts';
import { SHAPES } from './shapes/index.ts';

/** Removes what the filters call noise. Within one filter's section, the others' patterns do not apply. */
export function selectLines(lines: string[], filters: Filter[]): string[] {
  const sections = filters.flatMap((filter) => filter.sections ?? []);
  const shapeNoise = [...new Set(filters.flatMap(({ shape }) => SHAPES[shape].noise ?? []))];
  const keep = filters.flatMap((filter) => filter.keep ?? []);
  const drop = filters.flatMap((filter) => filter.drop ?? []);
  let section: Section | undefined;
  return lines.filter((line) => {
    const started = sections.find(({ from }) => from.test(line));
    if (started || section?.until?.test(line)) section = started;
    return matchesAny(keep, line) || !(matchesAny(section ? section.drop : drop, line) || matchesAny(shapeNoise, line));
  });
}
