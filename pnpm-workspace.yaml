packages:
  - packages/*
  - bench

verifyDepsBeforeRun: install

# Each of these ships prebuilt binaries and needs no install script.
ignoredBuiltDependencies:
  - bufferutil
  - esbuild
  - msgpackr-extract
