/** The folders of src/main, from the top down. A folder imports only from the layers below its own. */
const layers = [
  ['index.ts', 'desktop/', 'cli/'],
  ['engine.ts', 'worker.ts', 'lab-files.ts'],
  ['overview/', 'notices/', 'diagnostics/'],
  ['watch/'],
  ['submissions/', 'results/'],
  ['intake/', 'privacy/', 'transfer/', 'jobs/', 'account/', 'presets/', 'records/'],
  ['samples/', 'reads/', 'service/', 'lab-folder/'],
  ['auth/'],
  ['http/'],
  ['ledger/', 'settings/', 'secrets/'],
  ['support/'],
];

const inMain = (names) => `^src/main/(${names.join('|')})`;
const desktop = inMain(['index.ts', 'desktop/']);
const shells = inMain(layers[0]);
const electron = '(^|node_modules/)electron(-store|-updater)?(/|$)';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const layerRules = layers.slice(1).map((layer, above) =>
  forbid(
    'imports-point-down',
    { path: inMain(layer) },
    // $1 is the importing folder: it may import itself, but not its neighbours in the layer.
    { path: inMain(layers.slice(0, above + 2).flat()), pathNot: '^src/main/$1' },
  ),
);

export default {
  forbidden: [
    ...layerRules,
    forbid(
      'every-folder-has-a-layer',
      { path: '^src/' },
      { path: '^src/main/', pathNot: inMain(layers.flat()) },
    ),
    forbid('no-cycles', {}, { circular: true }),
    forbid('imports-resolve', {}, { couldNotResolve: true }),
    forbid('source-stands-alone', { path: '^src/' }, { path: '^(test|scripts)/' }),

    forbid('desktop-never-imports-cli', { path: desktop }, { path: '^src/main/cli/' }),
    forbid('cli-never-imports-desktop', { path: '^src/main/cli/' }, { path: desktop }),
    forbid('cli-never-reaches-electron', { path: '^src/main/cli/' }, { path: electron, reachable: true }),
    forbid(
      'only-desktop-imports-electron',
      { path: '^src/', pathNot: [desktop, '^src/preload/'] },
      { path: electron },
    ),

    forbid(
      'processes-share-only-shared',
      { path: '^src/(main|preload|renderer|shared|practice)/', pathNot: shells },
      { path: '^src/', pathNot: '^src/($1|shared)/' },
    ),
    forbid('shells-stay-out-of-the-window', { path: shells }, { path: '^src/(preload|renderer)/' }),
    forbid(
      'no-node-in-the-window',
      { path: '^src/(shared|preload|renderer)/' },
      { dependencyTypes: ['core'] },
    ),
    forbid(
      'practice-loads-lazily',
      { path: shells },
      { path: '^src/practice/', dynamic: false, dependencyTypesNot: ['type-only', 'type-import'] },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.node.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'svelte', 'default'],
    },
  },
};
