import type { Database, SqlValue } from '../storage/database.ts';
import type { Learned, LearnedFile } from './learned.ts';
import { countFollowUp } from './placement.ts';
import { countBounce, countClean } from './thresholds.ts';
import type { Cut, Draw, Place, Use } from './use.ts';

export const TRIALS_TABLE = 'CREATE TABLE trials (seq INTEGER PRIMARY KEY, time INTEGER NOT NULL, trial TEXT NOT NULL)';

/** Where an event stands in the ledger, and the tokens that it sent. */
export interface Moment {
  seq: number;
  time: number;
  sent: number;
}

/** A reply whose outcome is not known yet. */
interface Trial {
  sent: number;
  cut?: Cut;
  /** A position is taken out once it has been followed up. */
  draw?: Partial<Draw>;
}

interface Row<Form = Trial> {
  seq: number;
  trial: Form;
}

type Lesson = (learned: Learned) => void;

/** "Soon after" is within this many entries of the ledger, and this long. */
const SOON = { entries: 10, ms: 30 * 60_000 };
/** Clean runs are counted once in this many entries, so that few calls write the file. */
const ENTRIES_PER_SWEEP = 8;

/** Matches replies with what the agent did next. The caller holds the database's write lock. */
export class Trials {
  constructor(
    private readonly database: Database,
    private readonly file: LearnedFile,
  ) {}

  observe(use: Use, moment: Moment): void {
    const { cut, draw, asked, failedEdit } = use;
    const id = asked?.id ?? failedEdit;
    const open = id ? this.openAbout(id, moment) : [];
    // Several packs may show one item, and a follow-up tells only about where it was seen last.
    const latestDraw = open.findLast(({ trial }) => trial.draw);
    const lessons = open.flatMap((row) => this.judge(row, use, moment, row === latestDraw));
    if (cut?.gaps.length === 0) lessons.push((learned) => countClean(learned, cut));
    const trial: Trial = { sent: moment.sent, cut: cut?.gaps.length ? cut : undefined, draw };
    if (trial.cut || trial.draw) {
      this.database.run('REPLACE INTO trials VALUES (?, ?, ?)', moment.seq, moment.time, JSON.stringify(trial));
    }
    if (lessons.length || moment.seq % ENTRIES_PER_SWEEP === 0) this.learn([...this.sweep(moment), ...lessons]);
  }

  reset(): void {
    this.database.exec('DELETE FROM trials');
    this.file.remove();
  }

  private openAbout(id: string, { seq, time }: Moment): Row[] {
    const sql = 'SELECT seq, trial FROM trials WHERE seq >= ? AND time > ? AND instr(trial, ?)';
    return this.rows(sql, seq - SOON.entries, time - SOON.ms, id);
  }

  private judge({ seq, trial }: Row, use: Use, { sent }: Moment, isLatestDraw: boolean): Lesson[] {
    const { cut, draw } = trial;
    const lessons: Lesson[] = [];
    if (cut && isBounce(cut, use, sent > trial.sent)) {
      lessons.push((learned) => countBounce(learned, cut));
      delete trial.cut;
    }
    for (const position of ['second', 'last'] as const) {
      if (!draw || !isLatestDraw || !overlaps(draw[position], use.asked)) continue;
      lessons.push(({ placement }) => countFollowUp(placement, position));
      delete draw[position];
    }
    if (lessons.length) this.database.run('UPDATE trials SET trial = ? WHERE seq = ?', JSON.stringify(trial), seq);
    return lessons;
  }

  /** Closes the trials that nothing came of. */
  private sweep({ seq }: Moment): Lesson[] {
    const rows = this.rows('DELETE FROM trials WHERE seq < ? RETURNING seq, trial', seq - SOON.entries);
    return rows.flatMap(({ trial: { cut } }): Lesson[] => (cut ? [(learned) => countClean(learned, cut)] : []));
  }

  /** Oldest first. */
  private rows(sql: string, ...values: SqlValue[]): Row[] {
    return this.database
      .all<Row<string>>(sql, ...values)
      .map(({ seq, trial }) => ({ seq, trial: JSON.parse(trial) as Trial }))
      .sort((a, b) => a.seq - b.seq);
  }

  private learn(lessons: Lesson[]): void {
    if (lessons.length === 0) return;
    try {
      const learned = this.file.read();
      for (const lesson of lessons) lesson(learned);
      this.file.write(learned);
    } catch {
      // A file that is newer or cannot be written loses these lessons, and must not lose the ledger its entry.
    }
  }
}

/** A few lines after an outline are the outline doing its job, so a part of a text counts only if it is the longer reply. */
function isBounce({ gaps, quoted }: Cut, { asked, failedEdit }: Use, isLonger: boolean): boolean {
  if (failedEdit) return !!quoted?.includes(failedEdit);
  return gaps.some((gap) => overlaps(gap, asked) && (gap.lines || asked?.isWhole || isLonger));
}

function overlaps(a: Place | undefined, b: Place | undefined): boolean {
  if (!a || a.id !== b?.id) return false;
  return !a.lines || !b.lines || (a.lines[0] <= b.lines[1] && b.lines[0] <= a.lines[1]);
}
