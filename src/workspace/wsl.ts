/** Files on the other side of the Windows and WSL boundary are slow to read and cannot be watched. */
export function wslAdvice(
  root: string,
  platform: string,
  kernel: string,
): { problem: string; fix: string } | undefined {
  if (platform === 'linux' && /microsoft/i.test(kernel) && /^\/mnt\/[a-z](\/|$)/.test(root)) {
    return {
      problem: 'The repository is on a Windows drive and Pith runs in WSL, so every call rescans it slowly.',
      fix: 'Clone it into the Linux file system, or run Pith on Windows.',
    };
  }
  if (platform === 'win32' && /^\\\\wsl(\$|\.localhost)\\/i.test(root)) {
    return {
      problem: 'The repository is in WSL and Pith runs on Windows, so every call rescans it slowly.',
      fix: 'Install Pith in WSL and have the client start it with: wsl pith serve',
    };
  }
  return undefined;
}
