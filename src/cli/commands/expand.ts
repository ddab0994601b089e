import { statePaths } from '../../config/paths.ts';
import { deferEvent } from '../../ledger/deferred.ts';
import { RecoveryStore } from '../../shell/recovery.ts';
import { shellSettings } from '../../shell/settings.ts';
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
      const store = new RecoveryStore(paths.state, await shellSettings(paths));
      if (!handle) {
        store.purge();
        return print('Deleted every kept output.');
      }
      const output = store.read(handle);
      process.stdout.write(output);
      deferEvent(paths, { kind: 'shell', name: 'expand', sentText: output });
    });
