import { join, resolve } from 'node:path';

export const SERVICE_MANAGERS = ['systemd', 'launchd'] as const;
export type ServiceManager = (typeof SERVICE_MANAGERS)[number];

export interface ServiceUnit {
  file: string;
  text: string;
  /** The command that starts it now and at every login. */
  enable: string;
}

const LABEL = 'pith.daemon';
// A service manager gives a bare environment. These find git and Pith's state; none is a credential.
const KEPT_VARIABLES = ['PATH', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME', 'XDG_CACHE_HOME', 'XDG_STATE_HOME'];

/** A per-user unit that runs `command`, and runs it again after a crash or an upgrade. */
export function serviceUnit(
  manager: ServiceManager,
  command: string[],
  home: string,
  env: NodeJS.ProcessEnv,
): ServiceUnit {
  const variables = KEPT_VARIABLES.flatMap((name): Variable[] => (env[name] ? [[name, env[name]]] : []));
  if (env.PITH_HOME) variables.push(['PITH_HOME', resolve(env.PITH_HOME)]);
  if (manager === 'systemd') {
    return {
      file: join(env.XDG_CONFIG_HOME || join(home, '.config'), 'systemd', 'user', 'pith.service'),
      text: systemdUnit(command, variables),
      enable: 'systemctl --user enable --now pith',
    };
  }
  return {
    file: join(home, 'Library', 'LaunchAgents', `${LABEL}.plist`),
    text: launchdUnit(command, variables),
    enable: `launchctl bootstrap gui/$UID ~/Library/LaunchAgents/${LABEL}.plist`,
  };
}

type Variable = [name: string, value: string];

function systemdUnit(command: string[], variables: Variable[]): string {
  // systemd reads C escapes inside quotes, `%` anywhere, and `$` in a command's arguments.
  const quote = (text: string): string => JSON.stringify(text).replaceAll('%', '%%');
  const [program, ...args] = command.map(quote);
  return `[Unit]
Description=Pith daemon

[Service]
ExecStart=${program} ${args.join(' ').replace(/\$/g, '$$$$')}
${variables.map(([name, value]) => `Environment=${quote(`${name}=${value}`)}\n`).join('')}Restart=on-failure
RestartSec=2

[Install]
WantedBy=default.target
`;
}

function launchdUnit(command: string[], variables: Variable[]): string {
  const string = (text: string): string =>
    `<string>${text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`)}</string>`;
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(LABEL)}
  <key>ProgramArguments</key>
  <array>${command.map(string).join('')}</array>
  <key>EnvironmentVariables</key>
  <dict>${variables.map(([name, value]) => `<key>${name}</key>${string(value)}`).join('')}</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key>
  <dict><key>SuccessfulExit</key><false/></dict>
</dict>
</plist>
`;
}
