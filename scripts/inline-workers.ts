import type { Plugin } from 'vite';

const NEW_WORKER = /new Worker\(\s*new URL\('([^']+)', import\.meta\.url\),/g;

/**
 * Puts each worker's code inside the script that starts it, as a classic worker. A page on disk may
 * load no other file, and a library cannot know how its user's bundler treats workers.
 */
export function inlineWorkers(): Plugin {
  return {
    name: 'keymoot:inline-workers',
    enforce: 'pre',
    transform: {
      filter: { id: /\/src\/platform\/.*\.ts$/, code: 'new Worker(' },
      handler(code) {
        const imports: string[] = [];
        const body = code.replace(NEW_WORKER, (_, path: string) => {
          const name = `InlineWorker${imports.length}`;
          imports.push(`import ${name} from '${path}?worker&inline';`);
          return `new ${name}(`;
        });
        return { code: [...imports, body].join(''), map: null };
      },
    },
  };
}
