import type { LineRange } from '../context/rows.ts';

/** What has a threshold of its own: reads or packs in one language, or one shell filter. */
export type Topic = `${'read' | 'pack' | 'shell'}:${string}`;

/** A text or some of its lines. The id is a hash of a file or a query, or a recovery handle; never a path. */
export interface Place {
  id: string;
  lines?: LineRange;
}

/** A reply whose length was Pith's choice. */
export interface Cut {
  topic: Topic;
  /** The step that it was made at. */
  step: number;
  /** What it left out. None where only a learned step kept it whole. */
  gaps: Place[];
  /** The files that it quotes. */
  quoted?: string[];
}

/** Two items of a pack, of like worth, whose positions were drawn by lot. */
export interface Draw {
  second: Place;
  last: Place;
}

/** What one event has to teach. */
export interface Use {
  cut?: Cut;
  draw?: Draw;
  /** What the agent asked to see. */
  asked?: Place & { isWhole?: boolean };
  /** The file that the host could not edit. */
  failedEdit?: string;
}
