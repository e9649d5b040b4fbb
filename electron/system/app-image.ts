/** The lists that an AppImage's start script puts its own folders in front of. */
const SEARCH_LISTS = ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR'];

/** Verifiers, runs and terminals inherit `env`. They must not load our libraries, which go when we quit. */
export function forgetAppImage(env: NodeJS.ProcessEnv): void {
  for (const name of SEARCH_LISTS) {
    const kept = env[name]?.split(':').filter((folder) => !`${folder}/`.startsWith(`${env.APPDIR}/`));
    if (kept?.length) env[name] = kept.join(':');
    else delete env[name];
  }
}
