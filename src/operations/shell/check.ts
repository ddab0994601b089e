import type { StatePaths } from '../../config/paths.ts';

const PROGRAMS_NAMED = 5;

/** For `diagnose`: where a filter of the user's own would pay. */
export async function describeMisses(paths: StatePaths): Promise<string> {
  const { missCounts } = await import('../../shell/record.ts');
  const counts = Object.entries(missCounts(paths)).slice(0, PROGRAMS_NAMED);
  if (counts.length === 0) return 'no command has passed through for want of a filter';
  return `passed through most often: ${counts.map(([program, count]) => `${program} ×${count}`).join(', ')}`;
}
