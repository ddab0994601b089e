import type { Snapshot } from '../../index/snapshot.ts';
import { type Place, placeName } from '../../memory/markers.ts';
import { PithError } from '../../support/error.ts';
import { clip } from '../../support/text.ts';
import { relativeInside, spelledAsOnDisk } from '../../workspace/jail.ts';
import type { OpenRepository } from '../call.ts';

const CANDIDATES_NAMED = 5;

/** From the root, with its accents as the disk has them. Nothing if it lies outside. */
export function pathAsIndexed(root: string, name: string): string | undefined {
  return relativeInside(root, spelledAsOnDisk(root, name));
}

/** The one indexed file or symbol that a name means. */
export async function placeOf({ repository, snapshot }: OpenRepository, name: string): Promise<Place> {
  const file = snapshot.fileAt(pathAsIndexed(repository.root, name) ?? '');
  if (file) return { path: file.path, symbol: '' };
  const places = await symbolsNamed(snapshot, name);
  if (places.length === 1) return places[0];
  if (places.length === 0) throw new PithError('not_found', `No indexed file or symbol is named "${clip(name, 100)}".`);
  const candidates = places.slice(0, CANDIDATES_NAMED).map(placeName).join(', ');
  throw new PithError(
    'ambiguous_symbol',
    `"${clip(name, 100)}" names ${places.length} symbols. Give one, such as: ${candidates}`,
  );
}

async function symbolsNamed(snapshot: Snapshot, name: string): Promise<Place[]> {
  const { lookUpSymbol } = await import('../../graph/lookup.ts');
  const places = lookUpSymbol(snapshot, name).map((unit) => ({
    path: snapshot.fileOf(unit).path,
    symbol: snapshot.nameOf(unit),
  }));
  // Overloads are one place.
  return [...new Map(places.map((place) => [placeName(place), place])).values()];
}
