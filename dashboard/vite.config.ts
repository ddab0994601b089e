import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'error',
  build: { license: { fileName: 'THIRD-PARTY-NOTICES.txt' }, modulePreload: { polyfill: false }, assetsInlineLimit: 0 },
});
