import { Option } from 'commander';
import { OUTPUT_MODES, type OutputMode, SCHEMA_PROFILES, type SchemaProfile } from '../../config/schema.ts';
import { serveOnStdio } from '../../mcp/stdio.ts';
import { Engine } from '../../operations/engine.ts';
import { parseToolsets } from '../../operations/registry.ts';
import type { DefineCommand } from '../commands.ts';

interface Options {
  tools?: string;
  outputMode?: OutputMode;
  schemaProfile?: SchemaProfile;
}

export const serve: DefineCommand = (command) =>
  command
    .option('--tools <sets>', 'The tool sets to list, such as core,navigate or all (default: core)')
    .addOption(new Option('--output-mode <mode>', 'The forms that replies take').choices(OUTPUT_MODES))
    .addOption(
      new Option('--schema-profile <profile>', 'The JSON Schema dialect of the tool list').choices(SCHEMA_PROFILES),
    )
    .action(({ tools, outputMode, schemaProfile }: Options) => {
      const engine = new Engine({ longLived: true });
      const { server } = engine.configFile.current();
      serveOnStdio(engine, {
        folder: process.env.CLAUDE_PROJECT_DIR || process.cwd(),
        toolsets: parseToolsets(tools?.split(',').map((name) => name.trim()) ?? server.tools),
        outputMode: outputMode ?? server.output_mode,
        schemaProfile: schemaProfile ?? server.schema_profile,
        patienceMs: server.index_wait_ms,
      });
    });
