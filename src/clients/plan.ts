import { structuredPatch } from 'diff';
import { messageOf } from '../support/error.ts';
import { maskSecrets } from '../support/secrets.ts';
import { clip } from '../support/text.ts';
import { relativeInside } from '../workspace/jail.ts';
import type { Edit } from './edits.ts';
import type { Target } from './targets.ts';
import { realLocation, UserFile } from './user-file.ts';

export interface Change {
  file: UserFile;
  /** Nothing deletes the file. */
  text: string | undefined;
  edits: Edit[];
  isInProject: boolean;
}

const MAX_SHOWN_LINE = 1000;

/** The new texts of files, before any is written. Several targets may share a file, or reach it by a link. */
export class Plan {
  /** The targets that can be carried out in full. */
  readonly targets: Target[] = [];
  readonly problems: string[] = [];
  /** What will happen besides changes to files. */
  readonly notes: string[] = [];
  private files = new Map<string, Change>();

  get changes(): Change[] {
    return [...this.files.values()].filter(({ file, text }) => text !== file.text);
  }

  get isEmpty(): boolean {
    return this.changes.length === 0 && this.notes.length === 0;
  }

  /** Takes all of a target's edits, or none. */
  add(target: Target, direction: 'apply' | 'revert'): void {
    if (direction === 'apply' && target.obstacle) {
      this.problems.push(`${target.title} is left as it is. ${target.obstacle}.`);
      return;
    }
    const files = new Map(this.files);
    for (const edit of target.edits) {
      try {
        const path = realLocation(edit.file);
        const file = files.get(path)?.file ?? new UserFile(path);
        const { text: before = '', edits } = files.get(path) ?? { text: file.text, edits: [] };
        const text = edit[direction](before);
        if (text === before) continue;
        // A cloned repository could otherwise aim the write at any file of the user's.
        if (target.project && relativeInside(target.project, path) === undefined)
          throw new Error('it is a link that leads out of the project');
        file.requireWritable();
        files.set(path, { file, text, edits: [...edits, edit], isInProject: !!target.project });
      } catch (error) {
        this.problems.push(`${target.title} is left as it is. ${edit.file}: ${messageOf(error)}.`);
        return;
      }
    }
    this.files = files;
    this.targets.push(target);
  }

  /** Changed lines only, masked, since these files hold other servers' keys. */
  describe(): string {
    const diffs = this.changes.flatMap(({ file, text }) => {
      if (text === undefined) return `Delete ${file.path}`;
      const { hunks } = structuredPatch('', '', maskSecrets(file.text ?? ''), maskSecrets(text), '', '', {
        context: 0,
      });
      const lines = hunks.flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith('\\'));
      return [
        `${file.text === undefined ? 'Create' : 'Change'} ${file.path}`,
        ...lines.map((line) => `  ${clip(line.trimEnd(), MAX_SHOWN_LINE)}`),
      ];
    });
    return [...diffs, ...this.notes].join('\n');
  }
}
