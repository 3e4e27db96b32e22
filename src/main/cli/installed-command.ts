/** Puts the environment back as the user had it before a command in resources/bin started the app's own Node. */
export function restoreEnvironment(env: NodeJS.ProcessEnv): void {
  // Handed on to a browser or a hook, this would turn any Electron program into Node.
  delete env.ELECTRON_RUN_AS_NODE;
  // On macOS Electron drops Node's variables when another program starts it, so it arrives under another name.
  if (env.READLIFT_KEPT_CA_CERTS) env.NODE_EXTRA_CA_CERTS = env.READLIFT_KEPT_CA_CERTS;
  delete env.READLIFT_KEPT_CA_CERTS;
}
