import { rmSync } from 'node:fs';
import { basename } from 'node:path';
import { defineConfig, type RolldownOptions } from 'rolldown';
import license from 'rollup-plugin-license';
import { globSync } from 'tinyglobby';
import manifest from './package.json' with { type: 'json' };
import { compactPriceTable } from './scripts/compact-price-table.ts';

/** Each `NAME.entry.ts` is a program of its own, built as `dist/NAME.mjs`. */
const entries = Object.fromEntries(
  globSync('{engine,electron}/**/*.entry.ts').map((file) => [basename(file, '.entry.ts'), file]),
);

// Everything else is bundled: it starts faster, and users do not install it.
const packagesLeftOut = [...Object.keys(manifest.dependencies), 'electron'];

const shared: RolldownOptions = {
  platform: 'node',
  external: (id) => packagesLeftOut.some((name) => id === name || id.startsWith(`${name}/`)),
  resolve: { mainFields: ['module', 'main'] },
  // The engine also runs on the Node inside Electron, which is older than the one that the command needs.
  transform: { target: 'node24' },
  // The build is run silently, so a warning would go unseen.
  onLog: (level, log, handle) => handle(level === 'warn' ? 'error' : level, log),
};

// Chunk names hold a hash, so an earlier build's would pile up.
for (const file of globSync('dist/*.mjs')) rmSync(file);

export default defineConfig([
  {
    ...shared,
    input: { index: 'engine/index.ts', ...entries },
    plugins: [compactPriceTable, license({ thirdParty: { output: 'dist/third-party-licenses.txt' } })],
    output: { dir: 'dist', entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' },
  },
  // A sandboxed renderer loads its preload only as CommonJS.
  { ...shared, input: 'electron/preload.ts', output: { file: 'dist/preload.cjs', format: 'cjs' } },
  // A container is sent this as one script.
  {
    ...shared,
    input: 'engine/sandbox/container/guest.ts',
    output: { file: 'dist/container-guest.cjs', format: 'cjs' },
  },
]);
