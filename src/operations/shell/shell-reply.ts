import { adapts } from '../../config/learning.ts';
import { HOST_OUTPUT_CHARACTERS } from '../../ledger/deferred.ts';
import { runConfined } from '../../shell/confined-run.ts';
import { RecoveryStore } from '../../shell/recovery.ts';
import { plainText, shortenAndKeep } from '../../shell/shorten.ts';
import { maskSecrets } from '../../support/secrets.ts';
import { MOST_CHARACTERS_A_TOKEN } from '../../tokens/count.ts';
import type { Call } from '../call.ts';
import { learnedFor } from '../learning.ts';
import type { Draft } from '../operation.ts';

interface Input {
  command: string;
  timeout_sec: number;
  repo_id?: string;
}

export async function runAndReply({ command, timeout_sec, repo_id }: Input, call: Call): Promise<Draft> {
  const { root } = call.repositories.find(repo_id);
  const settings = call.config.shell;
  const run = await runConfined(command, {
    root,
    settings,
    timeoutMs: timeout_sec * 1000,
    signal: call.session.signal,
  });
  const { exitCode, isTimedOut } = run;
  const output = maskSecrets(run.output);
  const store = new RecoveryStore(call.engine.paths.state, settings);
  const { shortened, use = {} } = shortenAndKeep(
    { command, output, exitCode, cwd: root, isPartial: isTimedOut },
    store,
    settings.filters,
    adapts(call.config.learning, 'thresholds') ? await learnedFor(call) : undefined,
  );
  call.use = use;
  const body = (shortened?.text ?? plainText(output)).trimEnd();
  const status = isTimedOut ? `[stopped after ${timeout_sec} s, with all that it started]` : `[exit ${exitCode}]`;
  let handle = shortened?.handle;
  return {
    parts: Math.min(body.length, call.budget * MOST_CHARACTERS_A_TOKEN),
    render(shown) {
      const isCut = shown < body.length;
      if (isCut) handle ??= store.save(output);
      const text = isCut ? withoutMiddle(body, shown, handle) : body;
      return {
        text: [status, text].filter(Boolean).join('\n'),
        data: {
          exit_code: exitCode,
          text,
          handle: isCut || shortened ? (handle ?? null) : null,
          timed_out: isTimedOut,
        },
        baseline: (countTokens) => ({ tokens: countTokens(output.slice(0, HOST_OUTPUT_CHARACTERS)) }),
      };
    },
  };
}

/** Keeps whole lines where there are any. The end gets the larger share, because the verdict is there. */
function withoutMiddle(text: string, length: number, handle: string | undefined): string {
  const headLength = Math.floor(length / 3);
  const head = text.slice(0, headLength).replace(/\n[^\n]*$|[\ud800-\udbff]$/, '');
  const tail = text.slice(text.length - length + headLength).replace(/^[^\n]*\n|^[\udc00-\udfff]/, '');
  const way = handle ? `read_source ${handle} has them` : 'they could not be stored';
  return `${head}\n[${text.length - head.length - tail.length} characters over the budget; ${way}]\n${tail}`;
}
