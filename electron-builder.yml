# "npm run dist" builds from this. docs/it/install.md says what each installer does.
appId: org.readlift.app
artifactName: ${productName}-${version}-${os}-${arch}.${ext}
directories:
  buildResources: resources
  output: dist
# This has the feed's files written beside the installers. The address is empty: only a policy gives one.
publish: { provider: generic, url: '' }
# Both native modules ship N-API binaries for every system.
npmRebuild: false
electronLanguages: [en-US, en]

files:
  - out/{main,preload,renderer,node}/**
  - '!out/*/.licences'
  - resources/**/*.png
  - '!node_modules/node-addon-api'
  - '!node_modules/**/{src,script,scripts}'
  - '!node_modules/**/*.{md,map,gyp,ts,cts,mts}'
  - '!node_modules/**/prebuilds/!(${platform}-${arch})'
  - '!node_modules/**/*.musl.node'
# The system loads native modules, and Node starts workers and the command line, from real files only.
asarUnpack:
  - out/node/**
  - node_modules/**
extraResources:
  - { from: resources/bin, to: bin }
  - { from: out/THIRD-PARTY-NOTICES.txt, to: THIRD-PARTY-NOTICES.txt }
  - { from: README.md, to: manual/README.md }
  - { from: docs, to: manual/docs }

electronFuses:
  # For the command line in resources/bin. docs/it/install.md says what it costs.
  runAsNode: true
  # Shut, it also removes NODE_EXTRA_CA_CERTS. A packaged window takes no NODE_OPTIONS that load code.
  enableNodeOptionsEnvironmentVariable: true
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  enableCookieEncryption: true
  grantFileProtocolExtraPrivileges: false
  loadBrowserProcessSpecificV8Snapshot: false
  # Changing a fuse breaks the signature that Apple silicon requires even of an unsigned build.
  resetAdHocDarwinSignature: true

win:
  target: [{ target: nsis, arch: x64 }]
  icon: resources/icon.png
nsis:
  perMachine: true
  oneClick: false
  allowToChangeInstallationDirectory: true
  differentialPackage: false
  # The ledger is what stops a run from being sent twice.
  deleteAppDataOnUninstall: false
  include: resources/installers/policy-folder.nsh

mac:
  # An update comes as the zip.
  target: [{ target: dmg, arch: [arm64, x64] }, { target: zip, arch: [arm64, x64] }]
  icon: resources/icon.png
  category: public.app-category.medical
  hardenedRuntime: true
  entitlements: resources/installers/entitlements.plist
  entitlementsInherit: resources/installers/entitlements.plist
  extendInfo:
    NSNetworkVolumesUsageDescription: Readlift reads the sequencing runs that you choose, and saves their results.
    NSRemovableVolumesUsageDescription: Readlift reads the sequencing runs that you choose, and saves their results.
    NSLocalNetworkUsageDescription: Readlift may reach the analysis service through a proxy on your network.
dmg:
  writeUpdateInfo: false

linux:
  target: [tar.gz, deb, AppImage]
  # "readlift" is the command line.
  executableName: readlift-app
  syncDesktopName: true
  icon: resources/icon.png
  category: Science
  maintainer: Readlift
  synopsis: Uploads sequencing runs for analysis
appImage:
  # The default would turn Chromium's sandbox off.
  executableArgs: []
deb:
  # apt updates it, and its feed would overwrite the AppImage's.
  publish: null
  recommends: [gnome-keyring, libayatana-appindicator3-1]
  fpm:
    - --depends=libgbm1
    - --depends=libasound2
    - resources/installers/deb-command=/usr/bin/readlift
extraMetadata:
  desktopName: readlift-app.desktop
