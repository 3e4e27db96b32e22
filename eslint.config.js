import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const rawIpc = 'Use the typed contract in src/shared/ipc/, whose sender and arguments are checked.';

export default defineConfig(
  globalIgnores(['out', 'dist', '.cache', 'src/**/assembly']),
  js.configs.recommended,
  { rules: { eqeqeq: 'error' } },

  {
    files: ['test/**', 'scripts/**', '*.{js,ts}', '.*.js'],
    extends: [ts.configs.recommended],
    languageOptions: { globals: globals.node },
  },

  {
    files: ['src/**/*.{ts,svelte}'],
    extends: [ts.configs.strictTypeChecked],
    languageOptions: {
      parserOptions: {
        projectService: true,
        tsconfigRootDir: import.meta.dirname,
        extraFileExtensions: ['.svelte'],
      },
    },
    rules: {
      // The compiler finds undefined names, and knows each runtime's globals.
      'no-undef': 'off',
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
      '@typescript-eslint/restrict-template-expressions': [
        'error',
        { allowNumber: true, allowAny: false, allowBoolean: false, allowNullish: false, allowRegExp: false },
      ],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },

  {
    files: ['src/**/*.svelte', 'src/**/*.svelte.ts'],
    extends: [svelte.configs.recommended],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },

  {
    files: ['src/**/*.{ts,svelte}'],
    ignores: ['src/main/desktop/ipc/register.ts', 'src/preload/**'],
    rules: {
      'no-restricted-syntax': [
        'error',
        { selector: 'Identifier[name=/^ipc(Main|Renderer)$/]', message: rawIpc },
        {
          selector: 'MemberExpression[property.name="ipc"][object.property.name="webContents"]',
          message: rawIpc,
        },
      ],
    },
  },
);
