import { dirname } from 'node:path';
import * as z from 'zod';
import { realLocation, UserFile } from '../../../clients/user-file.ts';
import { parseConfig } from '../../../config/load.ts';
import { settleAll } from '../../../ledger/settle.ts';
import { PURGEABLE, purgeStorage, storageUse, vacuumStorage } from '../../../operations/manage/storage.ts';
import { makePrivateFolder } from '../../../storage/private-files.ts';
import { messageOf, PithError } from '../../../support/error.ts';
import { type Context, governed, quickAction, slowAction } from '../action.ts';

const CONFIG_NAME = 'config.toml';

const configText = z.string().max(256 * 1024);

export const storage = slowAction(z.object({}), (_, { engine }) => storageUse(engine.paths));

export const vacuum = slowAction(
  z.object({}),
  (_, context) => governed(context, { name: 'vacuum' }, () => vacuumStorage(context.engine.paths)),
  { isLong: true },
);

export const purge = quickAction(z.object({ what: z.enum(PURGEABLE) }), ({ what }, context) =>
  governed(context, { name: `purge_${what}` }, async () => {
    if (context.jobs.state.queue.length) throw new PithError('busy', 'Indexing is under way. Wait, or cancel it.');
    // It holds the files open.
    await context.background.stop();
    if (what === 'outputs') await settleAll(context.engine.paths);
    return purgeStorage(context.engine.paths, what);
  }),
);

export const config = quickAction(z.object({}), (_, context) => ({
  path: context.engine.paths.configFile,
  text: configFile(context).text ?? '',
}));

export const checkConfig = quickAction(z.object({ text: configText }), ({ text }): { problem?: string } => {
  try {
    parseConfig(text, CONFIG_NAME);
    return {};
  } catch (error) {
    return { problem: messageOf(error) };
  }
});

/** `previous` is the text that the edit began from. */
export const saveConfig = quickAction(
  z.object({ text: configText, previous: configText }),
  ({ text, previous }, context) => {
    parseConfig(text, CONFIG_NAME);
    const save = (): void => {
      const file = configFile(context);
      if ((file.text ?? '') !== previous) {
        throw new PithError('conflict', `${CONFIG_NAME} has changed on disk since it was opened, and was not saved.`);
      }
      makePrivateFolder(dirname(file.path));
      // A text area gives LF, whatever it was given.
      file.write(previous.includes('\r\n') ? text.replace(/\r?\n/g, '\r\n') : text, { isPrivate: true });
    };
    return governed(context, { name: 'save_config' }, save);
  },
);

function configFile({ engine }: Context): UserFile {
  try {
    return new UserFile(realLocation(engine.paths.configFile));
  } catch (error) {
    throw new PithError('unreadable', `${CONFIG_NAME} cannot be edited here: ${messageOf(error)}.`);
  }
}
