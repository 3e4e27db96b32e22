// A developer's own service, proxy, certificates and keychain must play no part in a test.
const personal =
  /^(READLIFT_.*|(HTTPS?|ALL|NO)_PROXY|ELECTRON_RUN_AS_NODE|ELECTRON_RENDERER_URL|NODE_EXTRA_CA_CERTS)$/i;

for (const name of Object.keys(process.env)) {
  if (personal.test(name)) Reflect.deleteProperty(process.env, name);
}
// Where GNOME's file services are installed, GTK would start them on a test's own bus, and they would outlive it.
process.env.GIO_USE_VFS = 'local';
if (process.platform === 'linux') process.env.DBUS_SESSION_BUS_ADDRESS = 'disabled:';
