import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

const NO_SCHEMAS = JSON.stringify(`${import.meta.dirname}/no-schemas.ts`);

const withoutSchemas: Plugin = {
  name: 'without-schemas',
  enforce: 'pre',
  transform: {
    filter: { code: "from 'zod'" },
    handler: (code) => code.replace("import * as z from 'zod'", `import z from ${NO_SCHEMAS}`),
  },
};

/** The chunks that main.tsx imports as it starts. */
const FIRST_SCREEN = ['render', 'App'];

/** Has Chromium compile a whole file in the background, and not each function on the main thread when first called. */
const COMPILE_EAGERLY = '//# allFunctionsCalledOnLoad';

/** The browser would learn of these only once it had run the entry, and laid the text out in another font. */
const preloadFirstScreen: Plugin = {
  name: 'preload-first-screen',
  transformIndexHtml(_, { bundle = {} }) {
    const chunks = FIRST_SCREEN.map((name) => {
      const chunk = Object.values(bundle).find((file) => file.type === 'chunk' && file.name === name);
      if (chunk?.type !== 'chunk') throw new Error(`${name}.tsx has no chunk of its own.`);
      return chunk;
    });
    const scripts = new Set(chunks.flatMap(({ fileName, imports }) => [fileName, ...imports]));
    const styles = chunks.flatMap(({ viteMetadata }) => [...(viteMetadata?.importedCss ?? [])]);
    const fonts = Object.keys(bundle).filter((file) => file.endsWith('.woff2'));
    const links = (files: Iterable<string>, attrs: Record<string, string>) =>
      [...files].map((file) => ({ tag: 'link', attrs: { ...attrs, href: `/${file}`, crossorigin: true } }));
    return [
      ...links(scripts, { rel: 'modulepreload' }),
      ...links(styles, { rel: 'preload', as: 'style' }),
      ...links(fonts, { rel: 'preload', as: 'font' }),
    ].map((link) => ({ ...link, injectTo: 'head' }));
  },
};

export default defineConfig({
  root: import.meta.dirname,
  plugins: [withoutSchemas, react(), preloadFirstScreen],
  build: {
    outDir: '../dist/panel',
    emptyOutDir: true,
    // The first versions with light-dark(), which every colour of the theme uses.
    target: ['chrome123', 'firefox120', 'safari17.5'],
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // It is read from this machine, not over a network.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      treeshake: { manualPureFunctions: ['z'] },
      output: { postBanner: ({ name }) => (FIRST_SCREEN.includes(name) ? COMPILE_EAGERLY : '') },
    },
  },
});
