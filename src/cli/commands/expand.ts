import { statePaths } from '../../config/paths.ts';
import { deferEvent } from '../../ledger/deferred.ts';
import { settleAll } from '../../ledger/settle.ts';
import { RecoveryStore } from '../../shell/recovery.ts';
import { adaptsThresholds, shellSettings } from '../../shell/settings.ts';
import { PithError } from '../../support/error.ts';
import type { DefineCommand } from '../commands.ts';
import { print } from '../output.ts';

export const expand: DefineCommand = (command) =>
  command
    .argument('[handle]', 'From the last line of a shortened output, such as sh:123456789012')
    .option('--purge', 'Delete every kept output')
    .action(async (handle: string | undefined, { purge }: { purge?: boolean }) => {
      if (!handle === !purge) throw new PithError('invalid_argument', 'Give either a handle or --purge.');
      const paths = statePaths();
      const settings = await shellSettings(paths);
      const store = new RecoveryStore(paths.state, settings);
      if (!handle) {
        store.purge();
        await settleAll(paths);
        return print('Deleted every kept output.');
      }
      const output = store.read(handle);
      process.stdout.write(output);
      const use = adaptsThresholds(settings) ? { asked: { id: handle, isWhole: true } } : undefined;
      deferEvent(paths, { kind: 'shell', name: 'expand', sentText: output, use });
      // The next command may come before any process that would settle. On a failure, that one tries again.
      if (use) await settleAll(paths).catch(() => {});
    });
