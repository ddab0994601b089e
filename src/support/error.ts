/** A failure that the caller can act on. Its message names the cause and is safe to show. */
export class PithError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/** A full disk, a spent quota, or the limit on a file's size. */
export const NO_ROOM_CODES = ['ENOSPC', 'EDQUOT', 'EFBIG'] as const;

const NO_RIGHT_CODES = ['EACCES', 'EROFS'];

export function diskFull(cause: string): PithError {
  return new PithError('disk_full', `The disk is full, or a quota is reached: ${cause}. Make room, then try again.`);
}

/** Any failure, with the code that a reply gives it. */
export function asPithError(error: unknown): PithError {
  if (error instanceof PithError) return error;
  if (NO_ROOM_CODES.some((code) => code === codeOf(error))) return diskFull(messageOf(error));
  if (NO_RIGHT_CODES.includes(codeOf(error) ?? '')) {
    const fix = "If that is Pith's own state, as in a sandbox, allow writing there or set PITH_HOME to another folder.";
    return new PithError('permission_denied', `${messageOf(error)}. ${fix}`);
  }
  if (codeOf(error) === 'ENOENT' && messageOf(error).includes('uv_cwd')) {
    return new PithError('not_found', 'The working directory has been deleted. Change to one that exists.');
  }
  return new PithError('internal_error', messageOf(error));
}

const FILE_PROBLEMS: Record<string, string | undefined> = {
  ENOENT: 'does not exist',
  EEXIST: 'exists already',
  EISDIR: 'is a folder, not a file',
  EACCES: 'may not be opened by this user',
};

/** Why a file could not be opened or read, in words that follow its name. */
export function fileProblem(error: unknown): string {
  return FILE_PROBLEMS[codeOf(error) ?? ''] ?? `cannot be opened (${codeOf(error)})`;
}
