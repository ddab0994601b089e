import { createStore } from './store.ts';

export type Theme = 'light' | 'dark';

const KEY = 'theme';
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
const theme = createStore<Theme>('light');

function apply(): void {
  const chosen = (localStorage.getItem(KEY) as Theme | null) ?? (systemIsDark.matches ? 'dark' : 'light');
  document.documentElement.dataset.theme = chosen;
  theme.set(chosen);
}

apply();
systemIsDark.addEventListener('change', apply);

export const useTheme = theme.useValue;

export function toggleTheme(): void {
  localStorage.setItem(KEY, theme.get() === 'dark' ? 'light' : 'dark');
  apply();
}

/** For canvases, which style sheets do not reach. */
export function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
